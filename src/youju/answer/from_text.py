"""Answer with sentences found by full-text search."""

import re
from dataclasses import dataclass

from youju.answer.attribution import is_of_another
from youju.answer.frame import Frame
from youju.answer.question import Question, held_share
from youju.answer.relevance import speaks_to
from youju.answer.selection import Candidate, candidates, is_heading
from youju.answer.types import Sentence, Step
from youju.answer.verdict import confidence
from youju.language import say
from youju.search.hits import Hit, hits_of
from youju.search.matching import Match
from youju.search.ranking import rank
from youju.store.store import View
from youju.text.spans import Evidence
from youju.text.terms import BAR

ENOUGH_CONFIDENCE = 0.54
# More than a search reads: where many passages mention the subject, few of them state the answer.
CANDIDATES_FOR_A_QUESTION = 36
_MOST_SENTENCES = 3
# Scores are log odds: a sentence this far below the best is fifty times less likely to be the answer.
_WORTH_SHOWING = 3.9
_LEADS = 3
_CONSEQUENCE = re.compile(
    "^[^|]{0,8}(?:因此|所以|因而|于是|为此|故而)|^(?: [^ ]+ ){0,4} (?:therefor|thus|henc|consequ) "
)
_EXPLANATION = re.compile("^(?:这|主要|其|据说)?是?(?:因为|原因|由于)|^ (?:this|that)  (?:is|was)  (?:becaus|due) ")


@dataclass(frozen=True)
class TextAnswer:
    sentences: list[Sentence]  # Empty when the text holds no answer.
    leads: list[Hit]
    missing: tuple[str, ...]
    confidence: float
    steps: list[Step]


def answer_from_text(question: Question, frame: Frame, view: View) -> TextAnswer:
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
    likely = [one for one in found if found[0].score - one.score <= _WORTH_SHOWING] * (chance >= ENOUGH_CONFIDENCE)
    telling = [one for one in likely if speaks_to(question, frame, one) and not is_of_another(question, frame, one)]
    # The verdict was on the best sentence's passage, and vouches for no other.
    while telling and telling[0].match is not found[0].match and confidence(question, telling[0]) < ENOUGH_CONFIDENCE:
        del telling[0]
    if telling:
        return TextAnswer(_quotes(question, telling), [], missing, chance, steps)
    originals = [match for at, match in enumerate(matches) if all(match.key != other.key for other in matches[:at])]
    return TextAnswer([], hits_of(originals, question.terms, view, _LEADS), missing, chance, steps)


def _cause_of(best: Candidate) -> tuple[Match, int] | None:
    """The reason for "So he left" is in the sentence before, and "This is because" gives that of the one before it."""
    match, number = best.match, best.number
    if number and _CONSEQUENCE.search(match.keys[number]) and not is_heading(match, number - 1):
        return match, number - 1
    return (match, number + 1) if any(map(_EXPLANATION.search, match.keys[number + 1 : number + 2])) else None


def _quotes(question: Question, found: list[Candidate]) -> list[Sentence]:
    distinct: dict[str, Candidate] = {}
    for candidate in found:
        distinct.setdefault(candidate.match.keys[candidate.number], candidate)
    chosen = list(distinct.values())[:_MOST_SENTENCES]
    places = [(one.match, one.number) for one in chosen]
    if question.kind == "reason" and (cause := _cause_of(chosen[0])) and cause not in places:
        places = [places[0], cause, *places[1:]][:_MOST_SENTENCES]
    evidence = [Evidence(**match.passage.span(*match.sentences[number]), tier="C") for match, number in places]
    return [Sentence(one.quote, (one,)) for one in evidence]
