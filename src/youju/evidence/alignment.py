"""Lay a claim over a source: each run of its tokens on the place that says it, as near one sentence as can be."""

import heapq
import re
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from youju.evidence.lexicon import FRAMING, kindred, wordings
from youju.evidence.reading import Reading, Term, keys_of
from youju.text.terms import is_word, key_of

Where = Literal["anchor", "title", "near", "far", "alike", "missing"]

# What a token is worth in the anchor sentence, in its neighbours, and anywhere else.
_WORTH = (1.0, 0.6, 0.5)
_HYPHENATED = re.compile(r"\b[a-z]+-[a-z]+")
_NAME_BREAK = re.compile("[ ·‧・]")


class Block(NamedTuple):
    first: int  # In the claim.
    at: int  # In the source.
    length: int


class Alignment:
    def __init__(self, claim: Reading, source: Reading, title: Reading, anchor: int, allowed: Container[int]) -> None:
        """`anchor` and `allowed` are numbers of the source's sentences."""
        self.claim = claim
        self.source = source
        self.title = title
        self.anchor = anchor
        self.allowed = _without_other_rows(source, anchor, allowed)
        self.to: list[int | None] = [None] * len(claim.tokens)  # The source's token for each of the claim's.
        self.blocks: list[Block] = []
        self.where: list[Where] = ["missing"] * len(claim.tokens)
        self._tile()
        for term in claim.terms:
            self._complete(term)

    def distance(self, at: int) -> int:
        return abs(self.source.tokens[at].sentence - self.anchor)

    @cached_property
    def content(self) -> list[Term]:
        """The claim's terms that a source must account for."""
        return [term for term in self.claim.terms if term.kind != "framing" and any(map(self._counts, term.places))]

    @cached_property
    def missing(self) -> list[Term]:
        return [
            one for one in self.content if any(self.where[at] == "missing" and self._counts(at) for at in one.places)
        ]

    @cached_property
    def used(self) -> dict[int, int]:
        """The claim's token for each of the source's that carries content."""
        pairs = ((self.to[at], at) for term in self.content for at in term.places)
        return {there: at for there, at in pairs if there is not None}

    @cached_property
    def sentences(self) -> list[int]:
        return sorted({self.anchor, *(self.source.tokens[at].sentence for at in self.used)})

    def is_absent(self, term: Term) -> bool:
        return all(self.where[at] == "missing" for at in term.places)

    def _counts(self, at: int) -> bool:
        """Markers of stance have rules of their own, and so has the bound in 两万多."""
        if at and self.claim.tokens[at - 1].is_number and self.claim.keys[at] in ("多", "余"):
            return False
        return self.claim.keys[at] not in FRAMING and not any(one.first <= at < one.stop for one in self.claim.marks)

    def _tile(self) -> None:
        """Longest and nearest runs first. Between equals, the one nearest to what is already placed."""
        keys, theirs, tokens = self.claim.keys, self.source.keys, self.source.tokens
        waiting = []
        for first, key in enumerate(keys):
            for at in self.source.places.get(key, ()):
                sentence = tokens[at].sentence
                continues = first and at and keys[first - 1] == theirs[at - 1] and tokens[at - 1].sentence == sentence
                if sentence in self.allowed and not continues:
                    length = 1
                    while (
                        first + length < len(keys)
                        and at + length < len(theirs)
                        and keys[first + length] == theirs[at + length]
                        and tokens[at + length].sentence == sentence
                    ):
                        length += 1
                    if worth := self._worth(block := Block(first, at, length)):
                        waiting.append((-worth, block))
        heapq.heapify(waiting)
        while waiting:
            worth, block = heapq.heappop(waiting)
            free = self._free_parts(block)
            if free != [block]:
                for part in free:
                    if left := self._worth(part):
                        heapq.heappush(waiting, (-left, part))
                continue
            rivals = [one for other, one in waiting if other == worth and (one.first, one.length) == block[::2]]
            self._place(min([block, *rivals], key=self._strain))
        self.blocks.sort()

    def _worth(self, block: Block) -> float:
        """Nothing for a scrap that two texts may share by chance."""
        keys = self.claim.keys[block.first : block.first + block.length]
        distance = min(self.distance(block.at), 2)
        weight = sum(0.3 if key in FRAMING else 1 + (len(key) > 1) for key in keys)
        if distance:
            stop = block.first + block.length
            terms = set(map(self.claim.term_at, range(block.first, stop)))
            whole = [one for one in terms if one.kind != "framing" and block.first <= one.first and one.stop <= stop]
            if weight < 2 and not any(len(one.key) > 1 for one in whole):
                return 0.0
        return weight * _WORTH[distance]

    def _free_parts(self, block: Block) -> list[Block]:
        parts: list[Block] = []
        for step in range(block.length):
            if self.to[block.first + step] is None:
                if parts and parts[-1].first + parts[-1].length == block.first + step:
                    parts[-1] = parts[-1]._replace(length=parts[-1].length + 1)
                else:
                    parts.append(Block(block.first + step, block.at + step, 1))
        return parts

    def _strain(self, block: Block) -> int:
        nearest = min(
            self.blocks, key=lambda one: _apart(one.first, one.length, block.first, block.length), default=None
        )
        if nearest is None:
            return block.at
        taken = any(one.at <= block.at < one.at + one.length for one in self.blocks)
        clauses = abs(self.source.tokens[nearest.at].clause - self.source.tokens[block.at].clause)
        return 1000 * taken + 10 * clauses + _apart(nearest.at, nearest.length, block.at, block.length)

    def _place(self, block: Block) -> None:
        self.blocks.append(block)
        where: Where = ("anchor", "near", "far")[min(self.distance(block.at), 2)]
        for step in range(block.length):
            self.to[block.first + step], self.where[block.first + step] = block.at + step, where

    def _complete(self, term: Term) -> None:
        """What the anchor lacks may be in the title, or be said there in another word."""
        if all(self.where[at] == "anchor" for at in term.places):
            return
        if term.key in self.title.key(0, len(self.title.keys)) and (len(term.key) > 1 or self._beside_title(term)):
            for at in term.places:
                self.to[at], self.where[at] = None, "title"
            return
        places = [place for place in self._other_forms(term) if not self.distance(place.start)]
        # A verb may come twice, each time with an object of its own.
        following = next(
            (self.to[one.stop - 1] for one in self.claim.terms if one.first >= term.stop and one.kind != "framing"),
            None,
        )
        clause = self.source.clause_of(following) if following is not None else range(0)
        if place := min(places, key=lambda one: one.start not in clause, default=None):
            for step, at in enumerate(term.places):
                self.to[at], self.where[at] = place[min(step, len(place) - 1)], "alike"

    def _other_forms(self, term: Term) -> Iterator[range]:
        source = self.source
        for other in [*wordings(term.key), *(kindred(term.key) if term.kind != "name" else ())][1:]:
            wanted = keys_of(other)
            yield from (range(there, there + len(wanted)) for there in source.find(wanted))
        if term.kind == "name":
            yield from self._short_names(term)
        elif is_word(term.key):
            for match in _HYPHENATED.finditer(source.folded):
                if key_of(match[0].replace("-", "")) == term.key:
                    yield range(*source.between(*match.span()))

    def _short_names(self, name: Term) -> Iterator[range]:
        """A name by its initials, or by its last part if the source gives that to no one else."""
        source, said = self.source, self.claim.written(name)
        names = {one: source.written(one) for one in source.terms if one.kind == "name"}
        if said.isascii() and said.isupper() and len(said) > 2:
            yield from (one.places for one, full in names.items() if "".join(filter(str.isupper, full)) == said)
        last = _NAME_BREAK.split(said)[-1]
        if {one.key for one, full in names.items() if _NAME_BREAK.split(full)[1:][-1:] == [last]} == {name.key}:
            is_cited = all(self.where[at] != "missing" for at in name.places)
            yield from (one.places for one, full in names.items() if full == last and is_cited)

    def _beside_title(self, term: Term) -> bool:
        pairs = (self.claim.keys[max(at, 0) : at + 2] for at in (term.first - 1, term.first))
        return any(len(pair) == 2 and self.title.find(pair) for pair in pairs)


def _without_other_rows(source: Reading, anchor: int, allowed: Container[int]) -> Container[int]:
    """A table's row says nothing of the subject of another."""
    text = source.text
    if "|" not in text:
        return allowed
    lines = [text.rfind("\n", 0, start) + 1 for start, _ in source.sentences]
    if text[lines[anchor]] != "|":
        return allowed
    return {at for at, line in enumerate(lines) if at in allowed and (line == lines[anchor] or text[line] != "|")}


def _apart(first: int, length: int, other: int, other_length: int) -> int:
    return max(other - first - length, first - other - other_length, 0)
