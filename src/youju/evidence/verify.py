"""Check a claim against the whole collection."""

from dataclasses import dataclass

from youju.evidence.checker import Check, Status, check, merit
from youju.evidence.curated import ruling
from youju.evidence.findings import Finding
from youju.evidence.phrases import is_only_a_name
from youju.evidence.reading import read
from youju.evidence.ties import subject_of
from youju.graph.network import Network
from youju.language import say, speaking
from youju.search.matching import Match
from youju.search.query import checked, language_of, parse_query
from youju.search.ranking import rank
from youju.search.terms import Terms
from youju.store.records import Passage
from youju.store.store import View
from youju.text.fold import fold
from youju.text.sentences import sentences
from youju.text.spans import Evidence

_PASSAGES = 4
# A passage that holds this much less of the claim than the best one does is not worth reading closely.
_WORTH_READING = 0.75
# How far down the ranking to look for a passage that names the claim's subject.
_FURTHER = 30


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
    with speaking(language_of(checked(claim))), view.store.reading():
        network = Network(view.store, view.scope)
        curated = None if claim.rstrip().endswith(("?", "？")) else ruling(claim, network)
        if not curated and is_only_a_name(claim, network):
            return Verdict(claim, "unknown", Finding("empty").reason, ())
        text = _by_text(claim, view)
        if not curated:
            return text
        evidence = curated.relation.evidence[:1]
        if {text.status, curated.status} == {"supported", "contradicted"}:
            return Verdict(claim, "unknown", _disagreeing() + curated.reason, evidence + text.evidence)
        if curated.status == "unknown" and text.status != "unknown":
            return text
        return Verdict(claim, curated.status, curated.reason, evidence)


def _disagreeing() -> str:
    return say("The sources disagree. ", "各资料说法不一。")


def _by_text(claim: str, view: View) -> Verdict:
    checks = [(check(claim, one.text, one.heading), one) for one in candidates(claim, view)]
    checks.sort(key=lambda pair: merit(pair[0]), reverse=True)
    if not checks or not checks[0][0].sentences:
        reason = say("No source speaks of this. ", "没有资料谈到这件事。") + view.caveat
        return Verdict(claim, "unknown", reason.rstrip(), ())
    best, passage = checks[0]
    if best.status == "unknown" and not best.has_subject:
        best, passage = _of_subject(claim, view) or checks[0]
    against = next((pair for pair in checks if pair[0].status == "contradicted"), None)
    if best.status == "supported" and against and against[0].finding:
        reason = _disagreeing() + against[0].finding.reason
        return Verdict(claim, "unknown", reason, evidence_of(best, passage) + evidence_of(*against))
    reason = best.finding.reason if best.finding else say("The source states it.", "原文是这样说的。")
    return Verdict(claim, best.status, reason, evidence_of(best, passage))


def _of_subject(claim: str, view: View) -> tuple[Check, Passage] | None:
    """The nearest sentence that names the claim's subject. It is only shown, and settles nothing."""
    said = read(claim)
    if (subject := subject_of(said)) is None:
        return None
    name = fold(said.written(subject))
    matches = rank(Terms(parse_query(claim, is_claim=True), view), view, _FURTHER)[:_FURTHER]
    checks = []
    for passage in [match.passage for match in matches if name in fold(match.passage.text)][:_PASSAGES]:
        cited = [(start, end) for start, end in sentences(passage.text) if name in fold(passage.text[start:end])]
        checks.append((check(claim, passage.text, passage.heading, cited=cited), passage))
    undecided = [pair for pair in checks if pair[0].status == "unknown" and pair[0].has_subject]
    return max(undecided, key=lambda pair: merit(pair[0]), default=None)


def evidence_of(found: Check, passage: Passage) -> tuple[Evidence, ...]:
    return tuple(Evidence(**passage.span(*sentence), tier="C") for sentence in found.sentences)
