"""Recall: the best matches, what they are linked to, and what has superseded them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from youju.memory.links import linked
from youju.memory.ranking import Asking, Scored, rank, units_held
from youju.memory.types import Context, Memory, memory_of
from youju.search.query import FUNCTION_TOKENS
from youju.store.memories import MemoryRow, Sight
from youju.store.store import Store
from youju.text.terms import BAR, is_word, tokens_of

_SPREAD_FROM = 3
# Scores are log odds. A linked memory stands this far below the one that led to it.
_LINK_COST = 1.5
_LEAST_SHARE = 0.25
# A term that more memories than this have ties none of them together.
_TYING_MEMORIES = 4
_MOST_TYING_TERMS = 60


class Recalled(NamedTuple):
    asking: Asking
    matches: list[Scored]


def matching(store: Store, sight: Sight, query: str, limit: int, *, not_thread: str = "") -> Recalled:
    bridges: dict[str, list[str]] = {}
    for one in store.memory_notes.bridges(sight.places):
        bridges.setdefault(one.wording, []).append(one.standard)
    asking = Asking(query, store.memory_index.view(sight), bridges, date.today())
    return Recalled(asking, [one for one in rank(asking, limit, not_thread) if _is_match(one, asking)])


def _is_match(one: Scored, asking: Asking) -> bool:
    """More than stray characters."""
    features = one.features
    has_context = features.said_then or features.speaks_of_then or features.share_nearby > features.share or features.speaker_named
    return bool(has_context or features.related or features.share >= _LEAST_SHARE or units_held(one, asking))


def recall(store: Store, context: Context, query: str, limit: int, layer: str | None, *, spreads: bool) -> list[Memory]:
    sight = context.sight(layer)
    found = matching(store, sight, query, limit)
    memories = gathered(store, found, limit, spreads=spreads)
    if spreads and found.matches:
        from youju.memory.wordings import learn_from

        learn_from(store, found)
    return memories


def gathered(store: Store, found: Recalled, limit: int, *, spreads: bool = True, not_thread: str = "") -> list[Memory]:
    sight = found.asking.view.sight
    scores = {one.row.id: (one.score, "", one.row) for one in found.matches}
    if spreads:
        best = {one.row.ref: one.score for one in found.matches[:_SPREAD_FROM]}
        for link in linked(store, [one.row for one in found.matches[:_SPREAD_FROM]], sight):
            for near, far in ((link.origin, link.target), (link.target, link.origin)):
                if near.ref in best and best[near.ref] - _LINK_COST > scores.get(far.id, (-1e9,))[0]:
                    scores[far.id] = best[near.ref] - _LINK_COST, f"{link.kind} #{near.ref}", far
        if found.matches and len(scores) < limit:
            lowest = min(score for score, *_ in scores.values())
            for row, term in _tied(found):
                scores.setdefault(row.id, (lowest - _LINK_COST, f"{term.strip()} #{found.matches[0].row.ref}", row))
    distinct: dict[tuple[str, str], tuple[float, str, MemoryRow]] = {}
    for score, via, row in sorted(scores.values(), key=lambda one: -one[0]):
        if not not_thread or row.thread != not_thread:
            distinct.setdefault((row.text, row.speaker), (score, via, row))
    chosen = list(distinct.values())[:limit]
    memories: dict[int, Memory] = {}
    for (score, via, _), memory in zip(chosen, described(store, [row for *_, row in chosen], sight), strict=True):
        # What holds now stands before what it superseded, even if only the old words matched.
        for newer in store.memories.current([memory.superseded_by], sight) if memory.superseded_by else ():
            if not not_thread or newer.thread != not_thread:
                memories.setdefault(newer.ref, replace(memory_of(newer), score=round(score, 3), via=f"supersedes #{memory.id}"))
        memories.setdefault(memory.id, replace(memory, score=round(score, 3), via=via))
    return list(memories.values())[:limit]


def _tied(found: Recalled) -> list[tuple[MemoryRow, str]]:
    """Memories that share a rare term with the best match."""
    view, best = found.asking.view, found.matches[0].row
    counts = view.frequencies(units_of(best.key)[:_MOST_TYING_TERMS])
    rare = [term for term, count in counts.items() if 1 < count <= _TYING_MEMORIES]
    tied = [(row, [term for term in rare if term in row.key]) for row in (view.best(rare, _TYING_MEMORIES) if rare else ())]
    # One pair of characters is often chance.
    return [(row, terms[0]) for row, terms in tied if row.id != best.id and sum(1 + is_word(term) for term in terms) > 1]


def units_of(key: str) -> list[str]:
    """A key's words and pairs of characters, without function words."""
    tokens = [BAR if token in FUNCTION_TOKENS or token == "我" else token for token in tokens_of(key)]
    pairs = (first + second for first, second in pairwise(tokens) if len(first + second) == 2 and BAR not in (first, second))
    return list(dict.fromkeys([*filter(is_word, tokens), *pairs]))


def described(store: Store, rows: Sequence[MemoryRow], sight: Sight) -> list[Memory]:
    """Superseding is worked out when asked, so that removing the later memory undoes it."""
    memories = {row.id: memory_of(row) for row in rows}
    by_id = {row.id: row for row in rows if row.state == "active"}
    for fact in store.memories.facts(by_id):
        later = store.memories.later_facts(fact, by_id[fact.memory_id], sight.now)
        # 北京 and 北京海淀 are one place.
        changes = [one for one in later if one[1] not in fact.value and fact.value not in one[1]]
        if later and changes[:1] == later[:1] and any(replaces for *_, replaces in changes):
            memory = memories[fact.memory_id]
            memories[fact.memory_id] = replace(
                memory,
                status="earlier" if fact.is_whole else memory.status,
                outdated=(*memory.outdated, fact.words),
                superseded_by=next((row.ref for row in store.memories.active([later[0][0]], sight)), None),
            )
    return [memories[row.id] for row in rows]
