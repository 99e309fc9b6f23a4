"""A library's storage: the rows, and the index beside them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from youju.errors import DamagedIndex, LibraryUnavailable
from youju.language import say
from youju.store.engines import Location, engines_at
from youju.store.index import Snapshot
from youju.store.memories import Memories
from youju.store.memory_index import MemoryIndex
from youju.store.memory_notes import MemoryNotes
from youju.store.migrations import migrate
from youju.store.passages import Passages, Watermark
from youju.store.records import TAIL_PASSAGES, Passage, Scope

if TYPE_CHECKING:
    from youju.store.caches import Caches
    from youju.store.catalogue import Catalogue
    from youju.store.graph_reader import GraphReader
    from youju.store.graph_writer import GraphWriter
    from youju.store.health import Health
    from youju.store.indexer import Indexer
    from youju.store.model_work import ModelWork
    from youju.store.peers import Peers
    from youju.store.profiles import Profiles
    from youju.store.review import ReviewRecords
    from youju.store.tasks import Tasks
    from youju.store.tokens import Tokens
    from youju.store.vectors import Matrix, Vectors

_PASSAGES_AT_ONCE = 500
_FIRST_CANDIDATES = 224


class View:
    """The passages that one query may see."""

    def __init__(self, store: "Store", snapshot: Snapshot, scope: Scope, rows_at: Watermark) -> None:
        unseen = rows_at.passage - snapshot.watermark.passage
        self.store = store
        self.passages = passages = store.passages
        self.graph = store.graph(scope)
        self.scope = scope
        self.han_passages = snapshot.han_passages
        self.word_passages = snapshot.word_passages
        self.size = snapshot.size
        self.hidden_path = ""  # A file whose passages are not candidates.
        self.embed: Callable[[str], Matrix | None] | None = None  # Gives a query its vector.
        self.notes: list[str] = []  # What went wrong on the way, for the reader.
        # Passages that another process has stored and is still indexing.
        self._pending = max(0, unseen - TAIL_PASSAGES)
        self._snapshot = snapshot
        self._tail = passages.newest(snapshot.watermark.passage, scope, TAIL_PASSAGES) if unseen > 0 else []

    @property
    def caveat(self) -> str:
        if self._pending and self.scope.collections:  # The count would tell of other collections.
            return say("Indexing is under way, so new text may be missed.", "正在建立索引，新文本可能未被检索。")
        if self._pending:
            return say(
                f"{self._pending:,} new passages are not indexed yet, and were not searched.",
                f"另有 {self._pending:,} 段新文本尚未建立索引，未被检索。",
            )
        if self.size or self._tail or self.scope.collections:
            return ""
        return say(
            f"The library at {self.store.place} has no documents. Add some with `youju add`.",
            f"文库 {self.store.place} 中还没有文档。请先用 `youju add` 加入。",
        )

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many passages hold each term."""
        return self._snapshot.frequencies(terms)

    def best(self, any_of: Sequence[str], limit: int, *, all_of: Sequence[str] = ()) -> list[Passage]:
        """Candidates for the terms, likeliest first. The caller checks each against the text."""
        found = self.passages.get(self._not_in_tail(any_of, all_of, limit)) + self._tail
        return [one for one in found if one.path != self.hidden_path] if self.hidden_path else found

    def linked(self, one_of: Sequence[str], any_of: Sequence[str], limit: int) -> list[int]:
        """The ids of passages that have one of the first terms, best by both."""
        return self._snapshot.best(any_of, (), self.scope, limit, one_of=one_of)

    def each(self, all_of: Sequence[str], any_of: Sequence[str] = ()) -> Iterator[Passage]:
        """Every candidate that has all the terms, likeliest first."""
        yield from self._tail
        # Most callers stop early, so the index is asked for all only when the first are used up.
        first = self._not_in_tail(any_of, all_of, _FIRST_CANDIDATES)
        yield from self._in_steps(first)
        if len(first) + len(self._tail) >= _FIRST_CANDIDATES:
            seen = set(first)
            yield from self._in_steps([id_ for id_ in self._not_in_tail(any_of, all_of, self.size) if id_ not in seen])

    def _in_steps(self, ids: list[int]) -> Iterator[Passage]:
        at, step = 0, 32
        while at < len(ids):
            yield from self.passages.get(ids[at : at + step])
            at, step = at + step, min(2 * step, _PASSAGES_AT_ONCE)

    def _not_in_tail(self, any_of: Sequence[str], all_of: Sequence[str], limit: int) -> list[int]:
        ids, tail = self._snapshot.best(any_of, all_of, self.scope, limit), {one.id for one in self._tail}
        return [id_ for id_ in ids if id_ not in tail] if tail else ids


class Store:
    def __init__(self, location: Location, patience: float = 60) -> None:
        self.location = location
        self.engines = engines_at(location, patience)
        self.shelf = self.engines.shelf
        self._db = self.engines.db
        self.place = self._db.place
        self.engines.create()
        migrate(self._db)
        self.passages = Passages(self._db)
        self.identity = identity = self._db.value("SELECT identity FROM library")
        self._index = self.engines.index("index", identity)
        self.memories = Memories(self._db)
        self.memory_notes = MemoryNotes(self._db)
        self.memory_index = MemoryIndex(self._db, self.memories, self.engines.index("memory-index", identity))

    # These load on use, since the hook needs none of them.

    @cached_property
    def graph_writer(self) -> "GraphWriter":
        from youju.store.graph_writer import GraphWriter

        return GraphWriter(self._db)

    @cached_property
    def model_work(self) -> "ModelWork":
        from youju.store.model_work import ModelWork

        return ModelWork(self._db)

    @cached_property
    def catalogue(self) -> "Catalogue":
        from youju.store.catalogue import Catalogue

        return Catalogue(self._db, self.graph_writer, self.model_work)

    @cached_property
    def records(self) -> "ReviewRecords":
        from youju.store.review import ReviewRecords

        return ReviewRecords(self._db)

    @cached_property
    def caches(self) -> "Caches":
        from youju.store.caches import Caches

        return Caches(self._db)

    @cached_property
    def profiles(self) -> "Profiles":
        from youju.store.profiles import Profiles

        return Profiles(self._db)

    @cached_property
    def peers(self) -> "Peers":
        from youju.store.peers import Peers

        return Peers(self._db)

    @cached_property
    def tokens(self) -> "Tokens":
        from youju.store.tokens import Tokens

        return Tokens(self._db)

    @cached_property
    def tasks(self) -> "Tasks":
        from youju.store.tasks import Tasks

        return Tasks(self._db)

    @cached_property
    def vectors(self) -> "Vectors":
        from youju.store.vectors import Vectors

        return Vectors(self._db, self.engines.neighbours(self.identity))

    def view(self, scope: Scope) -> View:
        """Brings the index up to date first if it is missing, damaged or far behind, and nobody else is doing so."""
        rows_at, snapshot = self.passages.watermark(), None
        with suppress(DamagedIndex):
            snapshot = self._index.snapshot(rows_at) if self._index.exists() else None
        if snapshot is None or _is_stale(snapshot.watermark, rows_at):
            try:
                with self.indexing(wait=False):
                    pass
            except LibraryUnavailable:
                # On a full disk, what is indexed can still be searched, and the view says what is not.
                if not (snapshot and snapshot.size):
                    raise
            snapshot = self._index.snapshot()
        return View(self, snapshot.of(scope.collections), scope, rows_at)

    def catch_up(self) -> None:
        """Indexes what was stored while the search server was away, if it is back."""
        with suppress(LibraryUnavailable):
            with self.indexing(wait=False):
                pass
            self.memory_index.catch_up(TAIL_PASSAGES)

    def after_bulk(self) -> None:
        self._db.after_bulk()

    def graph(self, scope: Scope) -> "GraphReader":
        from youju.store.graph_reader import GraphReader

        return GraphReader(self._db, scope)

    def writing(self) -> AbstractContextManager[None]:
        """One transaction round several writes."""
        return self._db.writing()

    def reading(self) -> AbstractContextManager[None]:
        """One moment for several reads."""
        return self.caches.reading()

    def indexing(self, *, wait: bool = True, threads: int = 2) -> "Indexer":
        from youju.store.indexer import Indexer

        return Indexer(self._index, self.passages, wait=wait, threads=threads)

    def check(self) -> "Health":
        from youju.store.health import Health

        self._db.verify()
        problems = [
            say(f"{label} has lost text. Remove it and add it again.", f"{label} 的文本不完整。请移除后重新加入。")
            for label in self.passages.incomplete_sources()
        ]
        with self.indexing() as indexer:
            rebuilt = indexer.rebuild_if(indexer.is_damaged)
        if indexer.outage:
            raise indexer.outage
        rebuilt |= self.memory_index.check()
        return Health(self.place, self.catalogue.count(Scope()), self.passages.count(), rebuilt, tuple(problems))

    def copy_to(self, location: Location) -> int:
        from youju.store.copying import copy_library

        with closing(engines_at(location, self._db.patience)) as target:
            return copy_library(self.engines, target)

    def scrub(self) -> None:
        """After an erasure, takes its words off the disk too."""
        try:
            self.memory_index.rebuild()
        except LibraryUnavailable as error:
            raise type(error)(
                f"It is erased, but the index keeps its words for now. {error.english}",
                f"已删除，但索引中暂时还留有其中的字词。{error.chinese}",
            ) from error
        finally:
            self._db.scrub()

    def close(self) -> None:
        self.memory_index.close()
        self._index.close()
        self.engines.close()


def _is_stale(seen: Watermark, target: Watermark) -> bool:
    return seen.removal != target.removal or not 0 <= target.passage - seen.passage <= TAIL_PASSAGES
