"""A memory as callers get it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from youju.memory.context import layer_of
from youju.memory.superseding import Found, with_successors
from youju.store.memories import MemoryRow, Sight
from youju.store.store import Store
from youju.text.spans import Evidence


@dataclass(frozen=True)
class Memory:
    id: int
    text: str
    title: str
    summary: str
    kind: str
    layer: str
    origin: str
    speaker: str
    at: str
    thread: str
    status: str  # current, earlier, pending, replaced, removed or rejected.
    confirmed: bool  # A person stored it, or has vouched for it.
    dates: tuple[dict[str, str], ...]  # The `words`, `first` day and `last` day of each date that it speaks of.
    outdated: tuple[str, ...] = ()  # Its words that a later memory has superseded.
    superseded_by: int | None = None
    score: float = 0.0
    via: str = ""  # How it was reached, if not by the query's own words.

    # A memory is its own source, and is quoted whole.
    start = 0
    source = property(lambda self: f"memory:{self.id}")
    quote = property(lambda self: self.text)
    end = property(lambda self: len(self.text))


def memory_of(found: Found | MemoryRow) -> Memory:
    row, score, via, outdated, superseded_by, is_earlier = found if isinstance(found, Found) else Found(found)
    dates = tuple(dict(zip(("words", "first", "last"), one, strict=True)) for one in json.loads(row.periods))
    status = "earlier" if is_earlier else "current" if row.state == "active" else row.state
    said = (row.ref, row.text, row.title, row.summary, row.kind, layer_of(row.place), row.origin, row.speaker, row.at)
    return Memory(*said, row.thread, status, bool(row.confirmed), dates, outdated, superseded_by, round(score, 3), via)


def described(store: Store, rows: Sequence[MemoryRow], sight: Sight) -> list[Memory]:
    return list(map(memory_of, with_successors(store, rows, sight)))


def evidence_in(memory: Memory, start: int, end: int) -> Evidence:
    """A confirmed memory is a person's note."""
    title = memory.title or " ".join(filter(None, (memory.speaker, memory.at[:10])))
    return Evidence(
        memory.source,
        start,
        end,
        memory.text[start:end],
        title,
        memory.layer,
        "",
        None,
        None,
        "A" if memory.confirmed else "C",
    )
