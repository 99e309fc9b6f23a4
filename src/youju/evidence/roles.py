"""Who does what to whom. Word overlap cannot tell "A taught B" from "B taught A"."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from youju.evidence.alignment import Alignment
from youju.evidence.findings import Finding
from youju.evidence.lexicon import (
    CAUSE_AFTER,
    CAUSE_BEFORE,
    COMPARING,
    FRAMING,
    JOINING,
    KINSHIP,
    NOT_AGENT,
    PASSIVE,
    RELATION_WORDS,
    SYMMETRIC,
    WHENCE,
    WHITHER,
    wordings,
)
from youju.evidence.reading import Reading, Term, keys_of
from youju.text.terms import key_of

_BY, _OF = key_of("by"), key_of("of")
_COPULAS = frozenset(map(key_of, "是 为 即 is was are were".split()))
_MOST_WORDS_BETWEEN = 4


class Party(NamedTuple):
    here: range  # Its tokens in the claim.
    there: list[range]  # Wherever the anchor sentence has it.
    is_name: bool


def directions(aligned: Alignment) -> Iterator[Finding]:
    claim = aligned.claim
    is_verbatim = any(block.length == len(claim.keys) for block in aligned.blocks)
    for word in () if is_verbatim else claim.terms:
        if word.kind not in ("verb", "noun") and word.key not in RELATION_WORDS:
            continue
        stated = [
            (place, is_turned)
            for key, is_turned in wordings(word.key).items()
            for place in _in_anchor(aligned, claim.keys[word.first : word.stop] if key == word.key else keys_of(key))
        ]
        if stated and word.key not in SYMMETRIC:
            parties = _parties(aligned, word)
            reversals = [_reversal(aligned, word.places, place, is_turned, parties) for place, is_turned in stated]
            if all(reversals):
                yield Finding("direction", *(claim.said(one.here.start, one.here.stop) for one in reversals[0]))
        elif word.key in RELATION_WORDS and word in aligned.content and aligned.is_absent(word):
            others = [one for one in aligned.content if one.kind not in ("name", "number")]
            if word.key in KINSHIP or sum(aligned.where[one.first] != "title" for one in others) <= 2:
                yield Finding("relation", claim.written(word))


def _in_anchor(aligned: Alignment, keys: list[str]) -> list[range]:
    return [range(at, at + len(keys)) for at in aligned.source.find(keys) if not aligned.distance(at)]


def _parties(aligned: Alignment, word: Term) -> list[Party]:
    """Runs of words that stay together in the source. The segmenter misses too many names to go by its word alone."""
    keys = aligned.claim.keys
    parties: list[Party] = []
    for term in aligned.content:
        if term == word or term.kind == "number":
            continue
        last = parties[-1] if parties and parties[-1].here.stop == term.first else None
        is_scrap = last and (len(last.here) == 1 or len(term.key) == 1 or term.kind in ("name", "noun"))
        if last and is_scrap and (there := _in_anchor(aligned, keys[last.here.start : term.stop])):
            parties[-1] = Party(range(last.here.start, term.stop), there, last.is_name or term.kind == "name")
        elif there := _in_anchor(aligned, keys[term.first : term.stop]):
            parties.append(Party(term.places, there, term.kind == "name"))
    parties = [one for one in parties if len(one.here) > 1 or len(keys[one.here.start]) > 1]
    named = [one for one in parties if one.is_name]
    is_plain = len(parties) == 2 or (len(parties) == 3 and word.key in RELATION_WORDS)
    return (
        named if len(named) > 1 else parties if is_plain and (word.kind == "verb" or word.key in RELATION_WORDS) else []
    )


def _reversal(aligned: Alignment, word: range, place: range, is_turned: bool, parties: list[Party]) -> list[Party]:
    """Two parties, of whom the claim makes one the holder of the word, and the source the other."""
    claim, source = aligned.claim, aligned.source
    if _form(claim, word) != _form(source, place):
        return []
    ours = _holder(claim, word, [(party, party.here) for party in parties])
    theirs = _holder(source, place, [(party, one) for party in parties for one in party.there])
    if not ours or not theirs or (ours.there == theirs.there) != is_turned:
        return []
    for rival in parties if is_turned else [theirs]:
        # In each text, the party that is not the holder must stand at the word's other end.
        patient = rival if is_turned else ours
        if (
            rival.there != ours.there
            and _is_other_end(claim, word, ours.here, rival.here)
            and any(_is_other_end(source, place, one, other) for one in theirs.there for other in patient.there)
        ):
            return [ours, rival]
    return []


def _form(text: Reading, word: range) -> str:
    """A doer ("designer") and a passive with no agent ("is contained in") place the parties unlike the plain verb."""
    said = text.said(word.start, word.stop).lower()
    if said.endswith("ed") and text.key(word.start - 1, word.start) in _COPULAS:
        return "" if _BY in text.keys[word.stop : text.clause_of(word.start).stop] else "passive"
    return "doer" if said.endswith(("er", "or")) and said != text.keys[word.start].strip() else ""


def _holder(text: Reading, word: range, parties: list[tuple[Party, range]]) -> Party | None:
    """Who acts in a verb, or to whom a noun belongs."""
    clause = text.clause_of(word.start)
    for party, place in sorted(parties, key=lambda one: one[1].start):
        link = [key for key in text.keys[word.stop : place.start] if key in (_BY, _OF) or key not in FRAMING]
        if word.stop <= place.start < clause.stop and (link[-1:] == [_BY] or link == [_OF]):
            return party
    for party, place in sorted(parties, key=lambda one: -one[1].stop):
        if place.stop <= word.start and text.key(place.start - 1, place.start) not in NOT_AGENT:
            return None if "被" in text.keys[place.stop : word.start] else party
    return None


def _is_other_end(text: Reading, word: range, holder: range, other: range) -> bool:
    first, middle, last = sorted((word, holder, other), key=lambda one: one.start)
    links = [text.keys[first.stop : middle.start], text.keys[middle.stop : last.start]]
    if any(sum(key not in FRAMING for key in link) > _MOST_WORDS_BETWEEN for link in links):
        return False
    if text.tokens[last.start].clause - text.tokens[first.start].clause > (first != holder or middle == word):
        return False
    between = links[0] if last == word else links[1]
    is_tied = last != word or not (_COPULAS | PASSIVE | NOT_AGENT).isdisjoint(between)
    return is_tied and JOINING.isdisjoint(between)


def exchanges(aligned: Alignment) -> Iterator[Finding]:
    """Two names or numbers that fit the source's wording only when they change places."""
    claim = aligned.claim
    movable = [term for term in aligned.content if term.kind in ("name", "number") and term not in aligned.missing]
    anchor = [key for at, key in enumerate(aligned.source.keys) if not aligned.distance(at)]
    pairs = set(zip(["^", *anchor], [*anchor, "$"], strict=True))
    keys = ["^", *claim.keys, "$"]

    def fit(term: Term, place: Term) -> int:
        return ((keys[place.first], keys[term.first + 1]) in pairs) + ((keys[term.stop], keys[place.stop + 1]) in pairs)

    for one, other in combinations(movable, 2):
        is_pair = one.kind == other.kind and not JOINING.issuperset(claim.keys[one.stop : other.first])
        if is_pair and fit(one, other) + fit(other, one) >= max(3, fit(one, one) + fit(other, other) + 2):
            yield Finding("direction", claim.written(one), claim.written(other))


def reversals(aligned: Alignment) -> Iterator[Finding]:
    """A cause and its effect, or the two sides of a comparison, that have changed places."""
    claim, source = aligned.claim, aligned.source
    pairs = [(at, there) for there, at in aligned.used.items() if not aligned.distance(there)]
    for before, after in ((CAUSE_BEFORE, CAUSE_AFTER), (COMPARING, frozenset[str]())):
        stated = [one for one in _links(source, before, after) if not aligned.distance(one.word.start)]
        for ours in _links(claim, before, after) if stated else ():
            kept, moved = (
                max((_sides(ours, one, pairs, is_same) for one in stated), key=_fewest) for is_same in (True, False)
            )
            if _fewest(moved) > _fewest(kept):
                terms = (claim.term_at(side[0]) for side in moved)
                yield Finding("direction", *(claim.written(term) for term in terms))


class Link(NamedTuple):
    word: range
    leading: range  # The cause, or what is compared.


def _links(text: Reading, before: frozenset[str], after: frozenset[str]) -> Iterator[Link]:
    words = {key: keys_of(key) for key in sorted(before | after)}
    found = [(range(at, at + len(keys)), key) for key, keys in words.items() for at in text.find(keys)]
    for word, key in found:
        if any(other.start == word.start and len(other) > len(word) for other, _ in found):
            continue
        clause = text.clause_of(word.start)
        if key in after:
            yield Link(word, range(word.stop, clause.stop))
        elif text.term_at(word.start).places == word or len(key) > 1:
            # In 饥荒是战乱导致的 the cause stands between the copula and the word.
            is_cleft = text.key(word.stop, word.stop + 1) == "的" or word.stop == clause.stop
            copulas = [at for at in range(clause.start, word.start) if is_cleft and text.keys[at] in ("是", "由")]
            yield Link(word, range(max(copulas, default=0), word.start))


def _sides(ours: Link, theirs: Link, pairs: list[tuple[int, int]], is_same: bool) -> list[list[int]]:
    """Of the claim's tokens on each side of its link, those that the source has on the same side, or on the other."""
    found = [
        at
        for at, there in pairs
        if at not in ours.word
        and there not in theirs.word
        and ((at in ours.leading) == (there in theirs.leading)) == is_same
    ]
    return [[at for at in found if (at in ours.leading) == leads] for leads in (True, False)]


def _fewest(sides: list[list[int]]) -> int:
    return min(map(len, sides))


def movements(aligned: Alignment) -> Iterator[Finding]:
    """To a place is not from it."""
    claim, source = aligned.claim, aligned.source
    for term in aligned.content:
        if term.kind == "name" and term.first and (keys := claim.keys[term.first : term.stop]):
            ours = claim.keys[term.first - 1]
            against = WHITHER if ours in WHENCE else WHENCE if ours in WHITHER else ()
            places = _in_anchor(aligned, keys)
            if places and all(source.key(one.start - 1, one.start) in against for one in places):
                theirs = source.said(places[0].start - 1, places[0].stop)
                yield Finding("replaced", claim.said(term.first - 1, term.stop), theirs)
