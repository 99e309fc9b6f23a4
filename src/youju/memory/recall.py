"""Recall: the best matches, what they are linked to, and what has superseded them."""

from datetime import date
from typing import NamedTuple

from youju.memory.context import KINDS, one_of
from youju.memory.links import linked
from youju.memory.ranking import Asking, Scored, rank, units_held, units_of
from youju.memory.superseding import Found, with_successors
from youju.store.memories import MemoryRow, Sight
from youju.store.store import Store
from youju.text.terms import is_word

_WIDE_LOOK = 200
_SPREAD_FROM = 3
# Scores are log odds. A linked memory stands this far below the one that led to it.
_LINK_COST = 1.5
_LEAST_SHARE, _RARE = 0.25, 0.5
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
    has_context = (
        features.said_then
        or features.speaks_of_then
        or features.share_nearby > features.share
        or features.speaker_named
    )
    return bool(
        has_context
        or features.related
        or features.share >= _LEAST_SHARE
        or features.rarest >= _RARE
        or units_held(one, asking)
    )


def recall(store: Store, sight: Sight, query: str, limit: int) -> list[Found]:
    from youju.memory.wordings import learn_from

    found = matching(store, sight, query, limit)
    if found.matches:
        learn_from(store, found)
    return gathered(store, found, limit)


def search(store: Store, sight: Sight, query: str, limit: int, kind: str | None) -> list[Found]:
    found = matching(store, sight, query, limit if kind is None else max(limit, _WIDE_LOOK))
    matches = [one for one in found.matches if kind is None or one.row.kind == one_of("kind", kind, KINDS)]
    return gathered(store, found._replace(matches=matches), limit, spreads=False)


def gathered(store: Store, found: Recalled, limit: int, *, spreads: bool = True, not_thread: str = "") -> list[Found]:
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
    memories: dict[int, Found] = {}
    for (score, via, row), one in zip(chosen, with_successors(store, [row for *_, row in chosen], sight), strict=True):
        # What holds now stands before what it superseded, even if only the old words matched.
        for newer in store.memories.current([one.superseded_by], sight) if one.superseded_by else ():
            if not not_thread or newer.thread != not_thread:
                memories.setdefault(newer.ref, with_successors(store, [newer], sight)[0]._replace(score=score))
        memories.setdefault(row.ref, one._replace(score=score, via=via))
    return list(memories.values())[:limit]


def _tied(found: Recalled) -> list[tuple[MemoryRow, str]]:
    """Memories that share a rare term with the best match."""
    view, best = found.asking.view, found.matches[0].row
    counts = view.frequencies(units_of(best.key)[:_MOST_TYING_TERMS])
    rare = [term for term, count in counts.items() if 1 < count <= _TYING_MEMORIES]
    newest_first = sorted(view.best(rare, _TYING_MEMORIES), reverse=True) if rare else ()
    tied = [(row, [term for term in rare if term in row.key]) for row in newest_first]
    # One pair of characters is often chance.
    return [
        (row, terms[0]) for row, terms in tied if row.id != best.id and sum(1 + is_word(term) for term in terms) > 1
    ]
