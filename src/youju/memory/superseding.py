"""Which memories a later one has superseded. It is worked out when asked, so removing the later one undoes it."""

from collections.abc import Sequence
from typing import NamedTuple

from youju.store.memories import MemoryRow, Sight
from youju.store.store import Store


class Found(NamedTuple):
    row: MemoryRow
    score: float = 0.0
    via: str = ""
    outdated: tuple[str, ...] = ()
    superseded_by: int | None = None
    is_earlier: bool = False  # All that it says is outdated.


def with_successors(store: Store, rows: Sequence[MemoryRow], sight: Sight) -> list[Found]:
    found = {row.id: Found(row) for row in rows}
    for fact in store.memories.facts(row.id for row in rows if row.state == "active"):
        one = found[fact.memory_id]
        later = store.memories.later_facts(fact, one.row, sight.now) if fact.words else []
        # 北京 and 北京海淀 are one place.
        changes = [each for each in later if each.value not in fact.value and fact.value not in each.value]
        if later and changes[:1] == later[:1] and any(each.replaces for each in changes):
            outdated = (*one.outdated, fact.words)
            found[fact.memory_id] = one._replace(
                outdated=outdated, superseded_by=later[0].ref, is_earlier=bool(fact.is_whole)
            )
    return [found[row.id] for row in rows]
