"""The memories' own index. It is the documents' kind, and reads each row as one passage in its place."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from youju.errors import DamagedIndex, LibraryUnavailable
from youju.store.database import Database
from youju.store.index import Index, Snapshot
from youju.store.memories import Memories, MemoryRow, Sight
from youju.store.passages import Watermark
from youju.store.records import TAIL_PASSAGES, Passage, Scope

if TYPE_CHECKING:
    from youju.store.indexer import Indexer

_MOST_UNINDEXED = 5000


class _Rows:
    """What the indexer follows. An erasure counts as a removal, and has the index built anew."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def watermark(self) -> Watermark:
        last: dict[str, int] = dict(
            self._db.rows("SELECT name, last FROM counters WHERE name IN ('memories', 'erasures')")
        )
        return Watermark(last["memories"], last["erasures"])

    def between(self, after: int, through: int) -> list[Passage]:
        sql = "SELECT id, key, speaker, place FROM memories WHERE id > ? AND id <= ? ORDER BY id"
        rows = self._db.rows(sql, [after, through])
        return [
            Passage(id_, id_, 0, None, "", "", key, "", "", speaker, "", place, "") for id_, key, speaker, place in rows
        ]

    def removed_sources(self, after: int, through: int) -> list[int]:
        return []

    def count(self) -> int:
        count: int = self._db.value("SELECT count(*) FROM memories")
        return count


class MemoryView:
    """The memories that one query may see."""

    def __init__(self, memories: Memories, snapshot: Snapshot | None, sight: Sight) -> None:
        self.memories = memories
        self.sight = sight
        self._snapshot = snapshot
        self._tail = memories.newer(snapshot.watermark.passage if snapshot else 0, sight, _MOST_UNINDEXED + 1)
        if len(self._tail) > _MOST_UNINDEXED:
            raise DamagedIndex(
                "The memories' index is being built, or cannot be written. Try again, or run `youju doctor`.",
                "记忆的索引正在建立，或无法写入。请稍后再试，或运行 `youju doctor`。",
            )
        self.han_passages = self.word_passages = (snapshot.size if snapshot else 0) + len(self._tail)

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        counts = self._snapshot.frequencies(terms) if self._snapshot else dict.fromkeys(terms, 0)
        keys = [row.key for row in self._tail]
        joined = "\n".join(keys)
        return {
            term: count + (sum(term in key for key in keys) if term in joined else 0) for term, count in counts.items()
        }

    def best(self, any_of: Sequence[str], limit: int, *, not_thread: str = "") -> list[MemoryRow]:
        """Candidates for the terms. The index also holds rows that are no longer active, so the look may widen."""
        rows, wanted = list[MemoryRow](), limit
        while self._snapshot and any_of:
            ids = self._snapshot.best(any_of, (), Scope(self.sight.places), wanted)
            rows = [row for row in self.memories.active(ids, self.sight) if not not_thread or row.thread != not_thread]
            if 2 * len(rows) >= limit or len(ids) < wanted:
                break
            wanted *= 4
        newest = [row for row in self._tail if not not_thread or row.thread != not_thread]
        return [row for row in rows if not self._tail or row.id < self._tail[-1].id] + newest


class MemoryIndex:
    def __init__(self, db: Database, memories: Memories, index: Index) -> None:
        self._db = db
        self._rows = _Rows(db)
        self._memories = memories
        self._index = index

    def view(self, sight: Sight) -> MemoryView:
        snapshot = self._caught_up(2 * TAIL_PASSAGES)
        return MemoryView(self._memories, snapshot.of(sight.places) if snapshot and sight.is_apart else snapshot, sight)

    def catch_up(self, least: int) -> None:
        """Indexes the newest rows once there are so many. Until then they are read at every recall."""
        with suppress(LibraryUnavailable):  # The rows are safe whatever becomes of the index.
            self._caught_up(least)

    def _caught_up(self, least: int) -> Snapshot | None:
        snapshot, target = self._snapshot(), self._rows.watermark()
        seen = snapshot.watermark if snapshot else Watermark(0, target.removal)
        is_due = not 0 <= target.passage - seen.passage < least or seen.removal != target.removal
        # Inside a transaction the newest rows may yet be rolled back, and their ids given out again.
        if is_due and not self._db.in_transaction():
            with suppress(LibraryUnavailable), self._indexer(wait=False) as indexer:
                if seen.removal != target.removal:
                    indexer.rebuild_if(indexer.is_behind_removals)
            snapshot = self._snapshot()
        return snapshot

    def rebuild(self) -> None:
        with self._indexer(wait=True) as indexer:
            indexer.rebuild()

    def check(self) -> bool:
        """Whether it had to be rebuilt."""
        if not self._is_damaged():
            return False
        with self._indexer(wait=True) as indexer:
            return indexer.rebuild_if(self._is_damaged)

    def note_erasure(self) -> None:
        self._db.next_id("erasures")

    def close(self) -> None:
        self._index.close()

    def _is_damaged(self) -> bool:
        return self._index.exists() and not self._index.is_intact()

    def _snapshot(self) -> Snapshot | None:
        with suppress(DamagedIndex):
            return self._index.snapshot()
        return None

    def _indexer(self, *, wait: bool) -> "Indexer":
        from youju.store.indexer import Indexer

        return Indexer(self._index, self._rows, wait=wait, threads=1)
