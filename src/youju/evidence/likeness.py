"""How likely it is that a source states a claim, from the way the claim lies over it."""

from itertools import groupby, pairwise
from math import exp, log1p
from typing import NamedTuple

from youju.evidence.alignment import Alignment, Block
from youju.evidence.lexicon import FRAMING
from youju.evidence.substitution import THINGS, substitutions
from youju.search.weights import MODELS
from youju.text.terms import key_of

_LINKING = frozenset(map(key_of, "是 为 在 于 叫 做 作 由 被 有 is was are were in by at called".split()))


class ClaimFeatures(NamedTuple):
    """Shares are of the claim's content. Nothing here depends on the rest of the collection."""

    in_anchor: float
    in_title: float
    near: float
    far: float
    missing: float
    log_length: float
    pairs_kept: float
    absent_nouns: float
    absent_verbs: float
    absent_others: float
    broken_terms: float
    longest_missing: float
    missing_in_slot: float
    replaced: float
    longest_outside: float
    outside_in_slot: float
    outside_topic: float
    outside_once: float
    outside_number: float
    outside_name: float
    outside_displaces: float
    sentences: float
    clause_jumps: float
    longest_jump: float
    lone_clauses: float
    reorderings: float
    unused_beside: float
    anchor_used: float
    nothing_said: float
    in_chinese: float
    thing_for_thing: float
    moved_for_thing: float
    word_for_word: float
    kinds_apart: float
    news_apart: float
    news_in_next_clause: float
    news_beside_other_verb: float
    subject_apart: float
    subject_displaced: float


def claim_features(aligned: Alignment) -> ClaimFeatures:
    claim, source, where = aligned.claim, aligned.source, aligned.where
    content = {at: 1 + (len(claim.keys[at]) > 1) for term in aligned.content for at in term.places}
    total = sum(content.values()) or 1

    def share(*kinds: str) -> float:
        return sum(weight for at, weight in content.items() if where[at] in kinds) / total

    def weight(places: range) -> int:
        return sum(content.get(at, 0) for at in places)

    absent = [term for term in aligned.missing if aligned.is_absent(term)]
    gaps, outside = (_stretches(aligned, kinds) for kinds in (("missing",), ("near", "far")))
    gaps = [one for one in gaps if weight(one)]
    blocks = [one for one in aligned.blocks if weight(_places(one)) > 1 and aligned.to[one.first] is not None]
    away = [one for one in blocks if aligned.distance(one.at)]
    inside = [one for one in blocks if not aligned.distance(one.at)]
    is_topic = {one: _is_topic(aligned, one) for one in away}
    jumps = [_clauses_apart(aligned, one, other) for one, other in pairwise(inside)]
    anchor = [at for at, token in enumerate(source.tokens) if token.sentence == aligned.anchor]
    clauses = [source.tokens[one.at].clause for one in inside]
    kinds_away = {
        term.kind for term in aligned.content for one in away if not is_topic[one] and term.first in _places(one)
    }
    predicates = [
        term for term in aligned.content if term.kind not in ("name", "number") and where[term.first] != "title"
    ]
    kept = [one is not None and other == one + 1 for one, other in pairwise(aligned.to)]
    return ClaimFeatures(
        share("anchor", "alike"),
        share("title"),
        share("near"),
        share("far"),
        share("missing"),
        log1p(total),
        sum(kept) / max(len(kept), 1),
        *(min(3, sum(term.kind == kind for term in absent)) for kind in ("noun", "verb", "other")),
        min(3, len(aligned.missing) - len(absent)),
        log1p(max(map(weight, gaps), default=0)),
        log1p(sum(weight(one) for one in gaps if _is_slot(aligned, one))),
        min(2, sum(_displaced(aligned, one) == 2 for one in gaps)),
        log1p(max(map(weight, outside), default=0)),
        log1p(sum(weight(_places(one)) for one in away if not is_topic[one] and _is_slot(aligned, _places(one)))),
        log1p(sum(weight(_places(one)) for one in away if is_topic[one])),
        log1p(sum(weight(_places(one)) for one in away if not is_topic[one])),
        "number" in kinds_away,
        "name" in kinds_away,
        max((_displaced(aligned, one) for one in outside if weight(one) > 1), default=0),
        min(4, len(aligned.sentences)),
        log1p(sum(jumps)),
        log1p(max(jumps, default=0)),
        min(3, sum(clauses.count(one) == 1 for one in clauses)) * (len(set(clauses)) > 1),
        min(3, sum(one.at > other.at for one, other in pairwise(inside))),
        log1p(
            sum(_unused_between(aligned, one, other) for one, other in pairwise(sorted(inside, key=lambda one: one.at)))
        ),
        sum(at in aligned.used for at in anchor) / max(len(anchor), 1),
        bool(predicates) and not any(where[at] in ("anchor", "alike") for term in predicates for at in term.places),
        2 * sum(len(key) == 1 for key in claim.keys) > len(claim.keys),
        *_substitution_features(aligned),
        *_end_features(aligned),
    )


def _substitution_features(aligned: Alignment) -> tuple[float, float, float, float]:
    strongest = [0.0] * 4
    for one in substitutions(aligned):
        is_thing = one.ours.kind in THINGS and one.theirs.kind in THINGS
        sort = int(not one.is_absent) if is_thing else 2 if one.is_like_for_like else 3
        strongest[sort] = max(strongest[sort], log1p(min(one.support, 8)) * one.sides)
    return strongest[0], strongest[1], strongest[2], strongest[3]


def _end_features(aligned: Alignment) -> tuple[float, float, float, float, float]:
    """A sentence's news is mostly at one of its ends. Does the source tie each end to the words beside it?"""
    tokens = aligned.source.tokens
    placed = [(term, there) for term in aligned.content if (there := aligned.to[term.stop - 1]) is not None]
    breaks = [
        (one, other, tokens[second].clause - tokens[first].clause, second)
        for (one, first), (other, second) in pairwise(placed)
        if tokens[second].clause != tokens[first].clause
    ]
    if not breaks:
        return 0, 0, 0, 0, 0
    _, news, step, there = breaks[-1]
    is_thing = all(term.kind in THINGS for term, _ in placed if term.first >= news.first)
    unused = [at for at in aligned.source.clause_of(there) if at not in aligned.used]
    has_verb = any(aligned.source.term_at(at).kind == "verb" for at in unused)
    subject, _, step_on, verb = breaks[0]
    is_subject = subject.kind == "name" and all(term.kind in THINGS for term, _ in placed if term.first < subject.first)
    before = [at for at in aligned.source.clause_of(verb) if at < verb and at not in aligned.used]
    return (
        is_thing and step != 1,
        is_thing and step == 1,
        is_thing and has_verb,
        is_subject and not 0 < step_on <= 2,
        is_subject and any(aligned.source.term_at(at).kind == "name" for at in before),
    )


def likelihood(aligned: Alignment) -> float:
    return 1 / (1 + exp(-max(-30.0, MODELS["claim"](claim_features(aligned)))))


def _places(block: Block) -> range:
    return range(block.first, block.first + block.length)


def _stretches(aligned: Alignment, kinds: tuple[str, ...]) -> list[range]:
    runs = (
        list(run)
        for is_kind, run in groupby(range(len(aligned.where)), lambda at: aligned.where[at] in kinds)
        if is_kind
    )
    return [range(run[0], run[-1] + 1) for run in runs]


def _is_slot(aligned: Alignment, places: range) -> bool:
    """Whether the words stand where a sentence puts its news: at its end, or after 是, 在 or "by"."""
    keys = aligned.claim.keys
    return FRAMING.issuperset(keys[places.stop :]) or not _LINKING.isdisjoint(
        keys[max(places.start - 1, 0) : places.start + 1]
    )


def _is_topic(aligned: Alignment, block: Block) -> bool:
    """A source leaves out what it has been speaking of: what it named first, or names again and again."""
    keys = aligned.claim.keys[block.first : block.first + block.length]
    while keys and keys[-1] in FRAMING:
        keys.pop()
    places = aligned.source.find(keys)
    return len(places) > 2 or (bool(places) and places[0] < 3)


def _displaced(aligned: Alignment, places: range) -> int:
    """On how many sides the words' neighbours are followed, in the anchor, by something else that the claim lacks."""
    source, sides = aligned.source, 0
    for neighbour, step in ((places.start - 1, 1), (places.stop, -1)):
        there = aligned.to[neighbour] if 0 <= neighbour < len(aligned.to) else None
        if there is not None and not aligned.distance(there):
            clause, there = source.clause_of(there), there + step
            while there in clause and source.keys[there] in FRAMING:
                there += step
            sides += there in clause and there not in aligned.used
    return sides


def _clauses_apart(aligned: Alignment, one: Block, other: Block) -> int:
    first, second = sorted((one, other), key=lambda block: block.at)
    tokens = aligned.source.tokens
    return max(tokens[second.at].clause - tokens[first.at + first.length - 1].clause, 0)


def _unused_between(aligned: Alignment, one: Block, other: Block) -> int:
    return sum(aligned.source.keys[at] not in FRAMING for at in range(one.at + one.length, other.at))
