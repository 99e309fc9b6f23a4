"""One memory in full, the links that it might have, and the state of them all."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from youju.errors import SearchUnavailable
from youju.memory.context import Context, layer_of
from youju.memory.keeping import Ref, readable, standing, versions_of
from youju.memory.links import linked
from youju.memory.ranking import units_held
from youju.memory.recall import matching
from youju.memory.types import Memory, described, memory_of
from youju.settings import MAX_QUERY_CHARACTERS
from youju.store.memories import MemoryRow
from youju.store.store import Store

_SUGGESTIONS = 3
_LEAST_WORTH = 1.0


@dataclass(frozen=True)
class LinkedMemory:
    kind: str
    direction: str  # "to" the other memory, or "from" it.
    memory: Memory


@dataclass(frozen=True)
class Opened:
    memory: Memory
    links: tuple[LinkedMemory, ...]
    history: tuple[Memory, ...]  # Its other versions, oldest first.


@dataclass(frozen=True)
class Status:
    project: str
    session: str
    layers: dict[str, int]  # Of the memories that can be recalled, as is `kinds`.
    kinds: dict[str, int]
    pending: int
    removed: int
    gaps: dict[str, int]  # What was asked and not known, and how often.
    wordings: dict[str, str]  # Each learnt wording, and the term that it leads to.


class Saved(Memory):
    """A memory just stored. Its suggestions take a recall, so they are found when first asked for."""

    def __init__(self, row: MemoryRow, store: Store, context: Context) -> None:
        vars(self).update(vars(memory_of(row)), _row=row, _store=store, _context=context)

    @cached_property
    def suggestions(self) -> tuple[Memory, ...]:
        """Memories that it might be linked to. Nothing is linked until the caller says so."""
        row, store, sight = vars(self)["_row"], vars(self)["_store"], vars(self)["_context"].sight()
        try:
            found = matching(store, sight, f"{row.title} {row.text}".strip()[: MAX_QUERY_CHARACTERS // 4], 10)
        except SearchUnavailable:  # The memory is stored, and that must not look like a failure.
            return ()
        taken = {row.ref, *(end.ref for link in linked(store, [row], sight) for end in (link.origin, link.target))}
        rarity = found.asking.rarity
        near = [
            one.row
            for one in found.matches
            if sum(map(rarity.__getitem__, units_held(one, found.asking))) >= _LEAST_WORTH
        ]
        return tuple(described(store, [one for one in near if one.ref not in taken][:_SUGGESTIONS], sight))


def opened(store: Store, context: Context, ref: Ref) -> Opened:
    versions, sight = versions_of(store, context, ref), context.sight()
    versions = readable(versions, context)
    row = standing(versions)
    links = [
        LinkedMemory(
            link.kind,
            *(("to", memory_of(link.target)) if link.origin.ref == row.ref else ("from", memory_of(link.origin))),
        )
        for link in linked(store, [row], sight)
    ]
    store.memories.note_use(row.id, sight.now)
    history = [memory_of(one) for one in versions if one.id != row.id and one.role != "removal"]
    return Opened(described(store, [row], sight)[0], tuple(links), tuple(history))


def status(store: Store, context: Context) -> Status:
    sight = context.sight()
    layers, kinds, states = Counter[str](), Counter[str](), Counter[str]()
    for place, state, kind, count in store.memories.counts(sight):
        states[state] += count
        if state == "active":
            layers[layer_of(place)] += count
            kinds[kind] += count
    gaps = {gap.text: gap.misses for gap in store.memory_notes.gaps(sight.places)[:20]}
    wordings = {one.wording.strip(): one.standard.strip() for one in store.memory_notes.bridges(sight.places)}
    return Status(
        context.project,
        context.session,
        dict(layers),
        dict(kinds),
        states["pending"],
        states["removed"],
        gaps,
        wordings,
    )
