"""Answer a question with the sources' own sentences, or say that they hold no answer."""

from youju.answer.question import Question, held_share, language_of
from youju.answer.selection import Candidate, candidates
from youju.answer.types import Answer, Coverage, Sentence, Step
from youju.answer.verdict import confidence
from youju.evidence.tiers import Evidence
from youju.language import current_language, say, speaking
from youju.search.hits import hits_of
from youju.search.matching import Terms
from youju.search.query import Query, parse_query
from youju.search.ranking import rank
from youju.store.store import View
from youju.text.terms import BAR

ENOUGH_CONFIDENCE = 0.55
# More than a search reads: where many passages mention the subject, few of them state the answer.
CANDIDATES_FOR_A_QUESTION = 36
_MOST_SENTENCES = 3
# Scores are log odds: a sentence this far below the best is fifty times less likely to be the answer.
_WORTH_SHOWING = 3.9
_LEADS = 3


def ask(text: str, view: View) -> Answer:
    query = parse_query(text, is_question=True)
    with speaking(language_of(query.text)):
        return _answer(query, view)


def _answer(query: Query, view: View) -> Answer:
    question = Question(Terms(query, view))
    matches = rank(question.terms, view, CANDIDATES_FOR_A_QUESTION)
    found = candidates(question, matches)
    chance = confidence(question, found[0]) if found and question.words else 0.0
    nearest = found[0].match.heading_key + BAR + found[0].match.key if found else ""
    missing = tuple(word.text for word in question.words if held_share(word.key, nearest) < 1)
    answered = chance >= ENOUGH_CONFIDENCE
    sentences = _quotes(found) if answered else ()
    trace = (
        Step("question", " ".join(word.text for word in question.words) + f" ({question.kind})"),
        Step("search", say(f"{len(matches)} passages read", f"细读 {len(matches)} 段")),
        Step("select", say(f"{len(found)} sentences weighed", f"比较 {len(found)} 句")),
        Step("decide", say(f"confidence {chance:.2f}", f"把握 {chance:.2f}")),
    )
    return Answer(
        question=query.text,
        language=current_language(),
        status="answered" if answered else "no_evidence",
        route="corpus_retrieve",
        sentences=sentences,
        coverage=Coverage(_note(sentences, missing, view, has_lead=bool(found)), missing, round(chance, 3)),
        leads=() if answered else tuple(hits_of(matches, question.terms, view, _LEADS)),
        trace=trace,
    )


def _quotes(found: list[Candidate]) -> tuple[Sentence, ...]:
    distinct: dict[str, Candidate] = {}
    for candidate in found:
        if found[0].score - candidate.score <= _WORTH_SHOWING:
            distinct.setdefault(candidate.match.keys[candidate.number], candidate)
    chosen = list(distinct.values())[:_MOST_SENTENCES]
    evidence = [Evidence(**one.match.passage.span(*one.match.sentences[one.number]), tier="C") for one in chosen]
    return tuple(Sentence(one.quote, (one,)) for one in evidence)


def _note(sentences: tuple[Sentence, ...], missing: tuple[str, ...], view: View, *, has_lead: bool) -> str:
    lacking = say(", ", "、").join(missing)
    if sentences:
        parts = [say("These are the sources' own words, found by full-text search.", "以上是全文检索所得的原文。")]
        if missing:
            parts.append(
                say(f"The first one's passage does not mention: {lacking}.", f"第一条所在段落未提到：{lacking}。")
            )
    elif not view.size and not has_lead and not view.pending:
        parts = [
            say("The library is empty. Add documents with `youju add`.", "文库是空的。请先用 `youju add` 加入资料。")
        ]
    else:
        parts = [say("The answer is not in this collection.", "这批资料中没有答案。")]
        if missing and has_lead:
            parts.append(say(f"The nearest passage does not mention: {lacking}.", f"最接近的段落未提到：{lacking}。"))
        elif missing:
            parts.append(say(f"Nothing mentions: {lacking}.", f"没有任何资料提到：{lacking}。"))
    if view.pending:
        parts.append(
            say(
                f"{view.pending:,} new passages are still being indexed and were not searched.",
                f"另有 {view.pending:,} 段新文本正在建立索引，尚未检索。",
            )
        )
    return say(" ", "").join(parts)
