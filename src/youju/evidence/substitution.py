"""Find a part of a claim that stands where the source has something else: the commonest way to be nearly right."""

from collections.abc import Iterator
from typing import NamedTuple

from youju.evidence.alignment import Alignment
from youju.evidence.findings import Finding
from youju.evidence.lexicon import FRAMING, JOINING
from youju.evidence.reading import Term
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
    for number, term in enumerate(content):
        if aligned.where[term.first] in ("title", "alike") and not aligned.is_absent(term):
            continue
        rivals = []
        for step in (-1, 1):
            at = number + step
            # What is foreign to the source may run to several words.
            while 0 <= at < len(content) and aligned.is_absent(term) and aligned.is_absent(content[at]):
                at += step
            if 0 <= at < len(content) and (rival := _rival(aligned, term, content[at], -step)):
                rivals.append(rival)
        if rivals:
            places = [rival.first for rival, _ in rivals]
            is_enclosed = len(rivals) == 2 and aligned.source.clause_of(places[0]) == aligned.source.clause_of(
                places[1]
            )
            is_enclosed = is_enclosed and 0 <= places[1] - places[0] <= 8
            theirs = max(rivals, key=lambda one: (one[0].kind == term.kind, one[1]))
            support = sum(one[1] for one in rivals) if is_enclosed else theirs[1]
            found.append(Substitution(term, theirs[0], 1 + is_enclosed, support, term in aligned.missing))
    return found


def _rival(aligned: Alignment, term: Term, neighbour: Term, step: int) -> tuple[Term, int] | None:
    """What the source has beside the neighbour, on the side where the claim has the term, and the neighbour's length."""
    claim, source = aligned.claim, aligned.source
    edge = neighbour.stop - 1 if step > 0 else neighbour.first
    there = aligned.to[edge]
    if there is None or claim.tokens[edge].clause != claim.tokens[term.first].clause:
        return None
    clause = source.clause_of(there)
    own = [place for at in term.places if (place := aligned.to[at]) is not None]
    if len(own) == len(term.places) and own[0] in clause:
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
    if link != their_link and (link or their_link) and not (_LIGHT.issuperset(link + their_link)):
        return rival, 1
    keys = claim.keys[edge - shared + 1 : edge + 1] if step > 0 else claim.keys[edge : edge + shared]
    return rival, sum(1 + (len(key) > 1) for key in keys) + (len(link) if link == their_link else 0)


def replacements(aligned: Alignment) -> Iterator[Finding]:
    claim, source = aligned.claim, aligned.source
    for one in substitutions(aligned):
        is_thing = one.ours.kind in THINGS and one.theirs.kind in THINGS
        is_named = one.is_like_for_like and one.ours.kind in ("name", "number")
        if (one.sides == 2 and one.support >= 4 and is_thing) or (is_named and one.support >= 3):
            yield Finding(
                "replaced", claim.said(one.ours.first, one.ours.stop), source.said(one.theirs.first, one.theirs.stop)
            )
    for term in aligned.missing:
        beside = (claim.key(term.first - 1, term.first), claim.key(term.stop, term.stop + 1))
        if (
            term.kind == "noun"
            and aligned.is_absent(term)
            and not JOINING.isdisjoint(beside)
            and term.key not in FRAMING
        ):
            yield Finding("words", claim.said(term.first, term.stop))
