"""Keeps the index level with the rows. One process writes it at a time; the others leave their rows to that one."""

import errno
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import TracebackType
from typing import Protocol

from youju.errors import DamagedIndex, SearchUnavailable
from youju.store.database import cannot_write
from youju.store.index import Index, Writer, entry_of
from youju.store.passages import Watermark
from youju.store.records import TAIL_PASSAGES, Passage

_PASSAGES_AT_ONCE = 500
# Each commit cuts a segment for later merging, so a long run commits seldom.
_COMMIT_SECONDS = 30
_RETRY_SECONDS = 5


class Rows(Protocol):
    def watermark(self) -> Watermark: ...

    def between(self, after: int, through: int) -> list[Passage]: ...

    def removed_sources(self, after: int, through: int) -> list[int]: ...

    def count(self) -> int: ...


class Indexer:
    """Use as a context manager, and call `follow` after each batch of rows."""

    def __init__(self, index: Index, passages: Rows, *, wait: bool, threads: int) -> None:
        self.outage: SearchUnavailable | None = None  # Why the index was left behind the rows, if it was.
        self._index = index
        self._passages = passages
        self._wait = wait
        self._threads = threads
        self._lock = index.lock()
        self._is_locked = False
        self._writer: Writer | None = None
        self._seen = Watermark()
        self._committed_at = self._retry_at = time.monotonic()

    def __enter__(self) -> "Indexer":
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        try:
            if kind is None:
                with self._outlasting():
                    self._finish()
        finally:
            self._let_go()

    def follow(self) -> None:
        if time.monotonic() >= self._retry_at:
            with self._outlasting():
                if self._take_lock():
                    self._catch_up()

    def rebuild(self) -> None:
        with self._writing():
            self._wait_for_lock()
            self._start_anew()
            self._catch_up()

    def rebuild_if(self, is_due: Callable[[], bool]) -> bool:
        """Asks once any other writer has finished, so that its work is not done twice or taken for damage."""
        with self._writing():
            self._wait_for_lock()
            was_due = is_due()
            self._start_anew() if was_due else self._resume()
        return was_due

    def is_behind_removals(self) -> bool:
        return bool(self._lag().removal)

    def is_damaged(self) -> bool:
        before, count = self._passages.watermark(), self._passages.count()
        if not self._index.is_intact():
            return True
        snapshot = self._index.snapshot()
        # The sizes say nothing if rows were written meanwhile.
        return snapshot.watermark == before == self._passages.watermark() and snapshot.size != count

    def _catch_up(self) -> None:
        self._writer = writer = self._writer or self._index.writer(self._threads)
        while self._seen != (target := self._passages.watermark()):
            for source_id in self._passages.removed_sources(self._seen.removal, target.removal):
                writer.delete_source(source_id)
            through = min(target.passage, self._seen.passage + _PASSAGES_AT_ONCE)
            for passage in self._passages.between(self._seen.passage, through):
                writer.add(entry_of(passage))
            self._seen = Watermark(through, target.removal)
            if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
                writer.commit(self._seen)
                self._committed_at = time.monotonic()

    def _finish(self) -> None:
        if not self._writer and self._lag() == Watermark():
            return
        # A process that holds the lock will index these rows too; wait only while too many are unseen.
        while not self._take_lock():
            if self._index.exists() and (not self._wait or self._lag().passage <= TAIL_PASSAGES):
                return
            time.sleep(0.05)
        self._catch_up()
        if self._writer:
            self._writer.commit(self._seen)
            self._writer.close()

    def _lag(self) -> Watermark:
        with suppress(DamagedIndex):
            seen, target = self._index.snapshot().watermark, self._passages.watermark()
            return Watermark(target.passage - seen.passage, target.removal - seen.removal)
        return Watermark(TAIL_PASSAGES + 1)

    def _take_lock(self) -> bool:
        if not self._is_locked and self._lock.take():
            self._is_locked = True
            self._resume()
        return self._is_locked

    def _wait_for_lock(self) -> None:
        while not (self._is_locked or self._lock.take()):
            time.sleep(0.05)
        self._is_locked = True

    def _let_go(self) -> None:
        """Dropping the writer discards what was not committed; the next finds it past the watermark."""
        self._writer, self._is_locked = None, False
        self._lock.release()

    def _resume(self) -> None:
        with suppress(DamagedIndex):
            self._seen, target = self._index.snapshot().watermark, self._passages.watermark()
            # An index ahead of the rows belongs to a later state than a restored backup.
            if self._seen.passage <= target.passage and self._seen.removal <= target.removal:
                return
        self._start_anew()

    def _start_anew(self) -> None:
        self._index.start_anew()
        self._seen = Watermark(0, self._passages.watermark().removal)

    @contextmanager
    def _outlasting(self) -> Iterator[None]:
        """Rows go on being stored while the search server is away."""
        try:
            with self._writing():
                yield
            self.outage = None
        except SearchUnavailable as error:
            self.outage, self._retry_at = error, time.monotonic() + _RETRY_SECONDS
            self._let_go()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, OSError) as error:
            place = self._index.place
            if isinstance(error, OSError) and error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
                raise DamagedIndex(
                    f"The index needs work, and {place} is read-only. Use a copy: `youju copy {place} NEW`.",
                    f"索引需要更新，但 {place} 是只读的。请改用副本：`youju copy {place} 新位置`。",
                ) from error
            raise cannot_write(place, error) from error
