"""Links between memories. A link is seen and followed only when both of its ends are in sight."""

from collections.abc import Sequence
from typing import NamedTuple

from youju.store.memories import MemoryRow, Sight
from youju.store.store import Store


class Link(NamedTuple):
    origin: MemoryRow
    kind: str
    target: MemoryRow


def linked(store: Store, rows: Sequence[MemoryRow], sight: Sight) -> list[Link]:
    """The links from and to these memories."""
    if not (links := store.memories.links(rows)):
        return []
    by_ref = {
        row.ref: row for row in store.memories.current({ref for one in links for ref in (one.ref, one.target)}, sight)
    }
    titled = store.memories.titled({one.title_key for one in links}, sight)
    # The nearest layer has a title, and then the newest memory.
    titled.sort(key=lambda row: (-sight.places.index(row.place), row.id))
    by_title = {row.title_key: row for row in titled if row.state == "active"}
    ends = [(by_ref.get(one.ref), one.kind, by_ref.get(one.target) or by_title.get(one.title_key)) for one in links]
    refs = {row.ref for row in rows}
    found = [Link(origin, kind, target) for origin, kind, target in ends if origin and target and origin != target]
    return [link for link in dict.fromkeys(found) if link.origin.ref in refs or link.target.ref in refs]
