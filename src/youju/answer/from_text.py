"""Answer with sentences found by full-text search."""

from dataclasses import dataclass

from youju.answer.question import Question, held_share
from youju.answer.selection import Candidate, candidates
from youju.answer.types import Sentence, Step
from youju.answer.verdict import confidence
from youju.language import say
from youju.search.hits import Hit, hits_of
from youju.search.ranking import rank
from youju.store.store import View
from youju.text.spans import Evidence
from youju.text.terms import BAR

ENOUGH_CONFIDENCE = 0.55
# More than a search reads: where many passages mention the subject, few of them state the answer.
CANDIDATES_FOR_A_QUESTION = 36
_MOST_SENTENCES = 3
# Scores are log odds: a sentence this far below the best is fifty times less likely to be the answer.
_WORTH_SHOWING = 3.9
_LEADS = 3


@dataclass(frozen=True)
class TextAnswer:
    sentences: list[Sentence]  # Empty when the text holds no answer.
    leads: list[Hit]
    missing: tuple[str, ...]
    confidence: float
    steps: list[Step]


def answer_from_text(question: Question, view: View) -> TextAnswer:
    matches = rank(question.terms, view, CANDIDATES_FOR_A_QUESTION)
    found = candidates(question, matches)
    chance = confidence(question, found[0]) if found and question.words else 0.0
    nearest = found[0].match.heading_key + BAR + found[0].match.key if found else ""
    missing = tuple(word.text for word in question.words if held_share(word.key, nearest) < 1)
    steps = [
        Step("search", say(f"{len(matches)} passages read", f"细读 {len(matches)} 段")),
        Step("select", say(f"{len(found)} sentences weighed", f"比较 {len(found)} 句")),
        Step("decide", say(f"confidence {chance:.2f}", f"把握 {chance:.2f}")),
    ]
    if chance >= ENOUGH_CONFIDENCE:
        return TextAnswer(_quotes(found), [], missing, chance, steps)
    return TextAnswer([], hits_of(matches, question.terms, view, _LEADS), missing, chance, steps)


def _quotes(found: list[Candidate]) -> list[Sentence]:
    distinct: dict[str, Candidate] = {}
    for candidate in found:
        if found[0].score - candidate.score <= _WORTH_SHOWING:
            distinct.setdefault(candidate.match.keys[candidate.number], candidate)
    chosen = list(distinct.values())[:_MOST_SENTENCES]
    evidence = [Evidence(**one.match.passage.span(*one.match.sentences[one.number]), tier="C") for one in chosen]
    return [Sentence(one.quote, (one,)) for one in evidence]
