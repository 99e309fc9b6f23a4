"""Find a part of a claim that stands where the source has something else: the commonest way to be nearly right."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from youju.evidence.alignment import Alignment
from youju.evidence.findings import Finding
from youju.evidence.lexicon import FRAMING, JOINING, NOT_AGENT, OPPOSITE, wordings
from youju.evidence.reading import Reading, Term
from youju.text.terms import key_of

_LIGHT = frozenset(map(key_of, "的 了 之 所 在 于 the a an of in".split()))
THINGS = ("name", "number", "noun")


class Substitution(NamedTuple):
    ours: Term
    theirs: Term
    sides: int  # On how many sides the two have the same neighbour.
    support: int  # How many tokens those neighbours share with the source.
    is_absent: bool  # Or else the source has our word elsewhere.

    @property
    def is_like_for_like(self) -> bool:
        return self.ours.kind == self.theirs.kind


def substitutions(aligned: Alignment) -> list[Substitution]:
    found = []
    content = aligned.content
    present = [-1, *(at for at, term in enumerate(content) if not aligned.is_absent(term)), len(content)]
    for number, term in enumerate(content):
        if aligned.where[term.first] in ("title", "alike") and not aligned.is_absent(term):
            continue
        rivals = []
        for step in (-1, 1):
            # What is foreign to the source may run to several words.
            at = present[bisect(present, number) - (step < 0)] if aligned.is_absent(term) else number + step
            if 0 <= at < len(content) and (rival := _rival(aligned, term, content[at], -step)):
                rivals.append(rival)
        if rivals and not (term.kind == "number" and _is_tied(aligned, term, content[number + 1 : number + 3])):
            places = [rival.first for rival, _ in rivals]
            is_enclosed = len(rivals) == 2 and aligned.source.clause_of(places[0]) == aligned.source.clause_of(
                places[1]
            )
            is_enclosed = is_enclosed and 0 <= places[1] - places[0] <= 8
            theirs = max(rivals, key=lambda one: (one[0].kind == term.kind, one[1]))
            support = sum(one[1] for one in rivals) if is_enclosed else theirs[1]
            found.append(Substitution(term, theirs[0], 1 + is_enclosed, support, term in aligned.missing))
    return found


def _is_tied(aligned: Alignment, term: Term, following: list[Term]) -> bool:
    """A date belongs to what follows it, though the subject of several clauses stands beside the first date only."""
    places = [aligned.to[one.stop - 1] for one in (term, *following)]
    clauses = {aligned.source.tokens[there].clause if there is not None else None for there in places}
    return len(following) > 1 and term not in aligned.missing and len(clauses) == 1


def _has_own_phrase(aligned: Alignment, name: Term, there: int, neighbour: int) -> bool:
    """In "born in Bremen and studied in Vienna" each place has an "in" of its own, and so a verb of its own."""
    link, keys = aligned.claim.key(name.first - 1, name.first), aligned.source.keys
    is_repeated = aligned.source.key(there - 1, there) == link == aligned.source.key(neighbour + 1, neighbour + 2)
    between = keys[min(there, neighbour) + 1 : max(there, neighbour)]
    return (
        name.kind == "name"
        and link in NOT_AGENT
        and is_repeated
        and there != neighbour + 2
        and not JOINING.isdisjoint(between)
    )


def _rival(aligned: Alignment, term: Term, neighbour: Term, step: int) -> tuple[Term, int] | None:
    """What the source has beside the neighbour where the claim has the term, and the neighbour's length."""
    claim, source = aligned.claim, aligned.source
    edge = neighbour.stop - 1 if step > 0 else neighbour.first
    there = aligned.to[edge]
    if there is None or claim.tokens[edge].clause != claim.tokens[term.first].clause:
        return None
    clause = source.clause_of(there)
    own = [place for at in term.places if (place := aligned.to[at]) is not None]
    if len(own) == len(term.places) and own[0] in clause and not _has_own_phrase(aligned, term, own[0], there):
        return None
    at = there + step
    while at in clause and (
        source.term_at(at).kind == "framing"
        or at in source.term_at(there).places
        or source.tokens[at].is_aside > source.tokens[there].is_aside
    ):
        at += step
    if at not in clause or any(place in aligned.used for place in source.term_at(at).places):
        return None
    rival = source.term_at(at)
    if term.key in rival.key or rival.key in term.key:
        return None
    if (
        term.kind != "name"
        and term.kind != "number"
        and set(source.keys[rival.first : rival.stop]) & set(claim.keys[term.first : term.stop])
    ):
        return None
    shared = 0
    while 0 <= edge - step * shared < len(aligned.to) and aligned.to[edge - step * shared] == there - step * shared:
        shared += 1
    # The same linking words on the way make the place more surely the same.
    link = claim.keys[edge + 1 : term.first] if step > 0 else claim.keys[term.stop : edge]
    their_link = source.keys[there + 1 : rival.first] if step > 0 else source.keys[rival.stop : there]
    if link != their_link and not _LIGHT.issuperset(link + their_link):
        return rival, 1
    keys = claim.keys[edge - shared + 1 : edge + 1] if step > 0 else claim.keys[edge : edge + shared]
    return rival, sum(1 + (len(key) > 1) for key in keys) + (len(link) if link == their_link else 0)


def replacements(aligned: Alignment) -> Iterator[Finding]:
    claim, source = aligned.claim, aligned.source
    for one in substitutions(aligned):
        is_thing = one.ours.kind in THINGS and one.theirs.kind in THINGS
        is_named = one.is_like_for_like and one.ours.kind in ("name", "number")
        is_enclosed = one.sides == 2 and one.support >= 4
        # The subject may be the title's, which leaves a verb only one side to be told by.
        is_first_verb = one.ours.kind == "verb" and all(
            aligned.where[term.first] == "title" for term in aligned.content if term.first < one.ours.first
        )
        is_foreign = aligned.is_absent(one.ours) and (
            (one.is_like_for_like and (is_enclosed or (is_first_verb and one.support >= 6)))
            or (is_enclosed and one.support >= 12)
        )
        if (is_enclosed and is_thing) or is_foreign or (is_named and one.support >= 3):
            yield Finding("replaced", claim.written(one.ours), source.written(one.theirs))
    for term in aligned.missing:
        sides = (claim.key(term.first - 1, term.first), claim.key(term.stop, term.stop + 1))
        if (
            term.kind == "noun"
            and aligned.is_absent(term)
            and not JOINING.isdisjoint(sides)
            and term.key not in FRAMING
        ):
            yield Finding("words", claim.written(term))


def splices(aligned: Alignment) -> Iterator[Finding]:
    """Two clauses share a word, and the claim takes what precedes it from one and what follows from the other."""
    claim, source = aligned.claim, aligned.source
    for one, other in pairwise(aligned.blocks):
        joint, end, start = other.first, one.at + one.length, other.at
        left, right = source.clause_of(end - 1), source.clause_of(start)
        if (
            one.first + one.length != joint
            or left == right
            or claim.tokens[joint - 1].clause != claim.tokens[joint].clause
        ):
            continue
        first = stop = joint
        while stop < len(claim.keys) and end in left and source.keys[end] == claim.keys[stop]:
            stop, end = stop + 1, end + 1
        while first and start - 1 in right and source.keys[start - 1] == claim.keys[first - 1]:
            first, start = first - 1, start - 1
        if not (first and stop < len(claim.keys) and end in left and start - 1 in right):
            continue
        is_named = claim.term_at(first - 1).kind == source.term_at(start - 1).kind == "name"
        if (
            is_named
            and aligned.used.keys().isdisjoint((end, start - 1))
            and not FRAMING.issuperset(claim.keys[first:stop])
        ):
            ours, theirs = claim.term_at(stop), source.term_at(end)
            yield Finding("replaced", claim.written(ours), source.written(theirs))


def contrasts(aligned: Alignment) -> Iterator[Finding]:
    """Of "profit fell while revenue rose", the claim joins one subject to the other's verb."""
    claim, source = aligned.claim, aligned.source
    for subject, verb in pairwise(aligned.content):
        places = source.find(claim.keys[subject.first : subject.stop])
        said = [term for at in places if (term := beside(source, at + len(subject.places) - 1, 1))]
        if said and all(OPPOSITE.get(verb.key, frozenset()) & wordings(term.key).keys() for term in said):
            there = aligned.to[verb.first]
            if there is not None and beside(source, there, -1) and there not in source.clause_of(places[0]):
                yield Finding("replaced", claim.written(verb), source.written(said[0]))


def beside(text: Reading, at: int, step: int) -> Term | None:
    """The nearest word of substance on one side, within the clause."""
    clause, at = text.clause_of(at), at + step
    while at in clause and text.term_at(at).kind == "framing":
        at += step
    return text.term_at(at) if at in clause else None
