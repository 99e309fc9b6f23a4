"""Check a claim against the whole collection."""

from dataclasses import dataclass

from youju.evidence.checker import Check, Status, check, merit
from youju.language import say, speaking
from youju.search.matching import Match
from youju.search.query import language_of, parse_query
from youju.search.ranking import rank
from youju.search.terms import Terms
from youju.store.records import Passage
from youju.store.store import View
from youju.text.spans import Evidence

_PASSAGES = 4
# A passage that holds this much less of the claim than the best one does is not worth reading closely.
_WORTH_READING = 0.75


@dataclass(frozen=True)
class Verdict:
    claim: str
    status: Status
    reason: str
    evidence: tuple[Evidence, ...]  # When unknown, the nearest sentences, which do not settle it.


def candidates(claim: str, view: View) -> list[Passage]:
    terms = Terms(parse_query(claim, is_claim=True), view)
    matches = rank(terms, view, _PASSAGES)[:_PASSAGES] if terms.query.tokens else []

    def held(match: Match) -> float:
        return terms.cover(match.in_heading.union(match.counts))

    most = max(map(held, matches), default=0.0)
    return [match.passage for match in matches if held(match) >= _WORTH_READING * most]


def verify(claim: str, view: View) -> Verdict:
    with speaking(language_of(claim)):
        checks = [(check(claim, one.text, one.heading), one) for one in candidates(claim, view)]
        checks.sort(key=lambda pair: merit(pair[0]), reverse=True)
        if not checks or not checks[0][0].sentences:
            return Verdict(claim, "unknown", say("No source speaks of this.", "没有资料谈到这件事。") + view.caveat, ())
        best, passage = checks[0]
        against = next((pair for pair in checks if pair[0].status == "contradicted"), None)
        if best.status == "supported" and against and against[0].finding:
            reason = say("The sources disagree. ", "各资料说法不一。") + against[0].finding.reason
            return Verdict(claim, "unknown", reason, evidence_of(best, passage) + evidence_of(*against))
        reason = best.finding.reason if best.finding else say("The source states it.", "原文是这样说的。")
        return Verdict(claim, best.status, reason, evidence_of(best, passage))


def evidence_of(checked: Check, passage: Passage) -> tuple[Evidence, ...]:
    return tuple(Evidence(**passage.span(*sentence), tier="C") for sentence in checked.sentences)
