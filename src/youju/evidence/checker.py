"""The one checker: does this text state this sentence?"""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

from youju.evidence import attribution, qualifiers, roles, rules, subjects, ties
from youju.evidence.abridgement import is_abridged
from youju.evidence.alignment import Alignment
from youju.evidence.findings import CONFLICTS, DIFFERENCES, Finding
from youju.evidence.layout import narrowed, section_of
from youju.evidence.lexicon import FRAMING
from youju.evidence.likeness import likelihood
from youju.evidence.reading import Reading, read
from youju.evidence.substitution import contrasts, replacements, splices
from youju.language import say
from youju.text.sentences import Range

Status = Literal["supported", "contradicted", "unknown"]

LIKELY_ENOUGH = 0.63
_ANCHORS = 2
# A conflict brings these with it.
_ECHOES = ("replaced", "scattered")
_RULES = (
    rules.negations,
    rules.numbers,
    roles.directions,
    roles.exchanges,
    roles.reversals,
    subjects.objects,
    rules.opposites,
    rules.names,
    rules.strangers,
    rules.quotations,
    rules.hedges,
    replacements,
    rules.predicates,
    rules.bounds,
    rules.overstatements,
    roles.movements,
    splices,
    contrasts,
    rules.insertions,
    subjects.doers,
    subjects.bystanders,
    subjects.receivers,
    subjects.identities,
    qualifiers.questions,
    qualifiers.reports,
    qualifiers.lead_ins,
    qualifiers.eras,
    qualifiers.superlatives,
    ties.ties,
    ties.deeds,
    attribution.attributions,
    attribution.parallels,
    attribution.holders,
    attribution.afterthoughts,
    attribution.exclusions,
    attribution.scraps,
)


@dataclass(frozen=True)
class Check:
    status: Status
    finding: Finding | None  # What stands against the claim.
    likelihood: float
    sentences: tuple[Range, ...]  # Of the text; the one that says most comes first.
    has_subject: bool = False  # Whether they, or the title, name whom the claim is about.


def check(claim: str, text: str, title: str = "", *, cited: list[Range] | None = None, strict: bool = False) -> Check:
    """Only the `cited` parts of the text can support the claim, though a hedge outside them still counts against it.

    When `strict`, the claim must also be one of the text's sentences, whole or abridged.
    """
    checks = [_judge(aligned, strict) for aligned in alignments(claim, text, title, cited)]
    return max(checks, key=merit, default=Check("unknown", None, 0.0, ()))


def merit(one: Check) -> tuple[bool, bool, bool, float]:
    return one.status == "supported", one.status == "contradicted", one.has_subject, one.likelihood


def alignments(claim: str, text: str, title: str, cited: list[Range] | None = None) -> Iterator[Alignment]:
    """One for each of the sentences that share most with the claim."""
    said, source = read(claim), read(narrowed(read(claim), text))
    allowed = {
        number
        for number, (start, end) in enumerate(source.sentences)
        if cited is None or any(first < end and start < last for first, last in cited)
    }
    for anchor in _anchors(said, source, read(title), allowed):
        section, heading = section_of(said, text, source.sentences[anchor], title)
        within = {number for number in allowed if source.sentences[number][0] in section}
        yield Alignment(said, source, read(heading), anchor, within)


def objections(aligned: Alignment) -> list[Finding]:
    return [finding for rule in _RULES for finding in rule(aligned)]


def _anchors(claim: Reading, source: Reading, title: Reading, allowed: Container[int]) -> list[int]:
    shared: dict[int, float] = {}
    for at, key in enumerate(claim.keys):
        counts = key not in FRAMING or (len(key) == 1 and claim.term_at(at).kind == "name")
        for keys in ([key], claim.keys[at : at + 2]) if counts else ():
            worth = len(keys) * (1 + (len(key) > 1)) * (0.3 if title.find(keys) else 1)
            for number in {source.tokens[there].sentence for there in source.find(keys)}:
                if number in allowed:
                    shared[number] = shared.get(number, 0) + worth
    best = sorted(shared, key=lambda number: (-shared[number], number))[:_ANCHORS]
    return [number for number in best if shared[number] >= 0.6 * shared[best[0]]]


def _judge(aligned: Alignment, strict: bool) -> Check:
    findings, chance = objections(aligned), likelihood(aligned)
    if strict:
        findings += rules.generalizations(aligned)
    numbers = sorted(aligned.sentences, key=lambda number: number != aligned.anchor)
    sentences = tuple(aligned.source.sentences[number] for number in numbers)
    lacking = say(", ", "、").join(aligned.claim.written(term) for term in aligned.missing)
    if not findings and (chance < LIKELY_ENOUGH or (strict and lacking)):
        findings = [Finding("words", lacking) if lacking else Finding("scattered")]
    if not findings and len(aligned.content) < 2 and not aligned.claim.marks:
        findings = [Finding("empty")]
    if not findings and strict and not is_abridged(aligned):
        findings = [Finding("reworded")]
    if not findings:
        return Check("supported", None, chance, sentences, has_subject=True)
    telling = [one for one in findings if one.cause not in DIFFERENCES or ties.is_about(aligned, one)]
    finding = telling[0] if telling else Finding("words", lacking) if lacking else Finding("scattered")
    status: Status = "contradicted" if finding == findings[0] and _conflicts(aligned, findings) else "unknown"
    return Check(status, finding, chance, sentences, ties.has_subject(aligned))


def _conflicts(aligned: Alignment, findings: list[Finding]) -> bool:
    """One sentence says all the rest of the claim, and differs in just one thing."""
    cause = findings[0].cause
    # Unless the parties have changed places, what is said of another contradicts nothing.
    echoes = (cause, *_ECHOES, *(["subject"] if cause == "direction" else []))
    if cause not in CONFLICTS or any(one.cause not in echoes for one in findings):
        return False
    claim = aligned.claim
    for term in aligned.content:
        said = claim.written(term)
        is_the_difference = said in findings[0].words or findings[0].words in said or term.kind == "number"
        if not is_the_difference and any(aligned.where[at] in ("near", "far", "missing") for at in term.places):
            return False
    return len(aligned.content) > 1 + (findings[0].cause == "other_number")
