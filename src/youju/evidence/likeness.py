"""How likely it is that a source states a claim, from the way the claim lies over it."""

from itertools import groupby, pairwise
from math import log1p
from typing import NamedTuple

from youju.evidence.alignment import Alignment, Block
from youju.evidence.lexicon import FRAMING
from youju.evidence.reading import Reading
from youju.evidence.substitution import THINGS, beside, substitutions
from youju.search.weights import MODELS
from youju.text.terms import key_of

_LINKING = frozenset(map(key_of, "是 为 在 于 叫 做 作 由 被 有 is was are were in by at called".split()))
_NAMING = frozenset(map(key_of, "名 称 叫 called named known name term".split()))
_PRONOUNS = frozenset(map(key_of, "他 她 它 其 该 此 这 he she it they his her its their this these".split()))


class ClaimFeatures(NamedTuple):
    """Shares are of the claim's content. Nothing here depends on the rest of the collection."""

    in_anchor: float
    in_title: float
    near: float
    missing: float
    log_length: float
    brevity: float
    in_chinese: float
    absent_nouns: float
    broken_terms: float
    missing_in_slot: float
    longest_outside: float
    outside_once: float
    pronoun_for_outside: float
    clause_jumps: float
    longest_jump: float
    lone_clauses: float
    reorderings: float
    anchor_used: float
    untied_pairs: float
    widest_pair: float
    # Scattered words tell less against a claim that is reworded, and more against a short one.
    missing_in_english: float
    missing_by_widest_pair: float
    missing_by_outside: float
    in_anchor_by_brevity: float
    thing_for_thing: float
    word_for_word: float
    kinds_apart: float
    news_clause_used: float
    news_before_lead: float
    news_in_title: float
    lead_has_other: float
    naming_unmatched: float
    date_without_verb: float
    nearer_date: float
    nearer_name: float
    date_is_nearest: float


def claim_features(aligned: Alignment) -> ClaimFeatures:
    claim, source, where = aligned.claim, aligned.source, aligned.where
    content = {at: 1 + (len(claim.keys[at]) > 1) for term in aligned.content for at in term.places}
    total = sum(content.values()) or 1

    def share(*kinds: str) -> float:
        return sum(weight for at, weight in content.items() if where[at] in kinds) / total

    def weight(places: range) -> int:
        return sum(content.get(at, 0) for at in places)

    absent = [term for term in aligned.missing if aligned.is_absent(term)]
    blocks = [one for one in aligned.blocks if weight(_places(one)) > 1 and aligned.to[one.first] is not None]
    away = [one for one in blocks if aligned.distance(one.at) and where[one.first] != "alike"]
    inside = [one for one in blocks if not aligned.distance(one.at)]
    jumps = [_clauses_apart(aligned, one, other) for one, other in pairwise(inside)]
    anchor = [at for at, token in enumerate(source.tokens) if token.sentence == aligned.anchor]
    clauses = [source.tokens[one.at].clause for one in inside]
    in_anchor, missing = share("anchor", "alike"), share("missing")
    brevity = 1 / max(1, sum(where[term.first] != "title" for term in aligned.content))
    in_chinese = 2 * sum(len(key) == 1 for key in claim.keys) > len(claim.keys)
    outside = log1p(max(map(weight, _stretches(aligned, ("near", "far"))), default=0))
    untied, widest = _ties(aligned)
    return ClaimFeatures(
        in_anchor,
        share("title"),
        share("near"),
        missing,
        log1p(total),
        brevity,
        in_chinese,
        min(3, sum(term.kind == "noun" for term in absent)),
        min(3, len(aligned.missing) - len(absent)),
        log1p(sum(weight(one) for one in _stretches(aligned, ("missing",)) if _is_slot(aligned, one))),
        outside,
        log1p(sum(weight(_places(one)) for one in away if not _is_topic(aligned, one))),
        bool(away) and away[0].first < 3 and any(source.keys[at] in _PRONOUNS for at in anchor[:6]),
        log1p(sum(jumps)),
        log1p(max(jumps, default=0)),
        min(3, sum(clauses.count(one) == 1 for one in clauses)) * (len(set(clauses)) > 1),
        min(3, sum(one.at > other.at for one, other in pairwise(inside))),
        sum(at in aligned.used for at in anchor) / max(len(anchor), 1),
        untied,
        widest,
        missing * (not in_chinese),
        # Capped, so that losing more words never makes a claim likelier.
        min(missing, 0.2) * widest,
        min(missing, 0.2) * outside,
        in_anchor * brevity,
        *_substitution_features(aligned),
        *_news_features(aligned),
        *_rival_features(aligned),
    )


def likelihood(aligned: Alignment) -> float:
    return MODELS["claim"].chance(claim_features(aligned))


def _substitution_features(aligned: Alignment) -> tuple[float, float, float]:
    strongest = [0.0] * 3
    for one in substitutions(aligned):
        is_thing = one.ours.kind in THINGS and one.theirs.kind in THINGS
        sort = 0 if is_thing else 1 if one.is_like_for_like else 2
        strongest[sort] = max(strongest[sort], log1p(min(one.support, 8)) * one.sides)
    return strongest[0], strongest[1], strongest[2]


def _ties(aligned: Alignment) -> tuple[int, float]:
    """How many neighbours in the claim share no clause of the source, and the widest gap, at any of their places."""
    claim, source = aligned.claim, aligned.source
    places = []
    for term in aligned.content:
        found = source.find(claim.keys[term.first : term.stop])
        found = [at for at in found if source.tokens[at].sentence in aligned.allowed]
        found += [there for at in term.places if (there := aligned.to[at]) is not None]
        if found and aligned.where[term.first] != "title":
            places.append(found)
    clauses = [{source.tokens[at].clause for at in found} for found in places]
    gaps = [min(abs(at - other) for at in one for other in two) for one, two in pairwise(places)]
    return min(3, sum(one.isdisjoint(other) for one, other in pairwise(clauses))), log1p(max(gaps, default=0))


def _news_features(aligned: Alignment) -> tuple[float, float, float, float, float]:
    """A claim's news is mostly its last run of words, and the word before is its lead. Does the source tie the two?"""
    claim, source, content = aligned.claim, aligned.source, aligned.content
    if not content:
        return 0, 0, 0, 0, 0
    block = next((one for one in reversed(aligned.blocks) if one.first < content[-1].stop), None)
    news = [term for term in content if block and term.stop > block.first] or content[-1:]
    placed = [there for term in news for at in term.places if (there := aligned.to[at]) is not None]
    lead = next((aligned.to[term.stop - 1] for term in reversed(content) if term.first < news[0].first), None)
    follower = beside(source, lead, 1) if lead is not None else None
    clause = [at for at in source.clause_of(placed[0]) if source.keys[at] not in FRAMING] if placed else []
    last = next(
        (source.clause_of(there) for there in reversed(aligned.to) if there and there in aligned.used), range(0)
    )
    is_naming = any(
        key in _NAMING and aligned.where[at] != "title" and claim.term_at(at).kind != "name"
        for at, key in enumerate(claim.keys)
    )
    return (
        sum(at in aligned.used for at in clause) / max(len(clause), 1),
        bool(placed) and lead is not None and placed[0] < lead,
        aligned.where[content[-1].first] == "title",
        follower is not None and lead not in clause and not any(at in aligned.used for at in follower.places),
        is_naming and _NAMING.isdisjoint(source.keys[last.start : last.stop]),
    )


def _rival_features(aligned: Alignment) -> tuple[float, float, float, float]:
    """Has the source another date or name that stands nearer to the claim's verbs than the claim's own does?"""
    source, content = aligned.source, aligned.content

    def placed(kind: str) -> list[int]:
        return [there for term in content if term.kind == kind and (there := aligned.to[term.first]) is not None]

    verbs = placed("verb") or placed("noun")

    def reach(at: int) -> float:
        clause = source.tokens[at].clause
        return sum(log1p(abs(at - one)) + 2 * (source.tokens[one].clause != clause) for one in verbs) / len(verbs)

    def handicap(own: list[int], rivals: list[int]) -> float:
        return max(0.0, max(map(reach, own)) - min(map(reach, rivals))) if own and rivals and verbs else 0.0

    dates = [there for at, there in enumerate(aligned.to) if there is not None and _is_year(aligned.claim, at)]
    by_date = handicap(dates, [at for at in range(len(source.keys)) if _is_year(source, at) and at not in aligned.used])
    names = [one.first for one in source.terms if one.kind == "name" and aligned.used.keys().isdisjoint(one.places)]
    has_verb = any(term.kind == "verb" and aligned.where[term.first] != "title" for term in content)
    return bool(dates) and not has_verb, by_date, handicap(placed("name"), names), bool(dates) and not by_date


def _is_year(text: Reading, at: int) -> bool:
    return text.tokens[at].is_number and (text.key(at + 1, at + 2) == "年" or len(text.keys[at]) == len("#1900 "))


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


def _clauses_apart(aligned: Alignment, one: Block, other: Block) -> int:
    first, second = sorted((one, other), key=lambda block: block.at)
    tokens = aligned.source.tokens
    return max(tokens[second.at].clause - tokens[first.at + first.length - 1].clause, 0)
