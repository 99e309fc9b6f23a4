"""Keeps the index level with the rows. One process writes it at a time; the others leave their rows to that one."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Protocol

from filelock import FileLock, Timeout

from youju.errors import DamagedIndex
from youju.store.database import cannot_write
from youju.store.index import Index, Writer
from youju.store.passages import Watermark
from youju.store.records import TAIL_PASSAGES, Passage

_PASSAGES_AT_ONCE = 500
# Each commit cuts a segment for later merging, so a long run commits seldom.
_COMMIT_SECONDS = 30


class Rows(Protocol):
    def watermark(self) -> Watermark: ...

    def between(self, after: int, through: int) -> list[Passage]: ...

    def removed_sources(self, after: int, through: int) -> list[int]: ...

    def count(self) -> int: ...


class Indexer:
    """Use as a context manager, and call `follow` after each batch of rows."""

    def __init__(self, lock: Path, index: Index, passages: Rows, *, wait: bool, threads: int) -> None:
        self._folder = lock.parent
        self._index = index
        self._passages = passages
        self._wait = wait
        self._threads = threads
        self._lock = FileLock(lock)
        self._writer: Writer | None = None
        self._seen = Watermark()
        self._committed_at = time.monotonic()

    def __enter__(self) -> "Indexer":
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        try:
            if kind is None:
                self._finish()
        finally:
            # Dropping the writer discards what was not committed; the next run finds it past the watermark.
            self._writer = None
            self._lock.release(force=True)

    def follow(self) -> None:
        with self._writing():
            if not self._take_lock():
                return
            self._writer = writer = self._writer or self._index.writer(self._threads)
            while self._seen != (target := self._passages.watermark()):
                for source_id in self._passages.removed_sources(self._seen.removal, target.removal):
                    writer.delete_source(source_id)
                through = min(target.passage, self._seen.passage + _PASSAGES_AT_ONCE)
                for passage in self._passages.between(self._seen.passage, through):
                    writer.add(passage)
                self._seen = Watermark(through, target.removal)
                if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
                    writer.commit(self._seen)
                    self._committed_at = time.monotonic()

    def rebuild(self) -> None:
        with self._writing():
            self._lock.acquire()
            self._start_anew()
            self._seen = Watermark(0, self._passages.watermark().removal)
            self.follow()

    def rebuild_unless_intact(self) -> bool:
        """Waits for any other writer, so that its half-written files are not taken for damage."""
        with self._writing():
            self._lock.acquire()
            expected = self._passages.watermark()
            intact = self._index.is_intact()
            if intact and self._index.snapshot().watermark == expected:
                intact = self._index.snapshot().size == self._passages.count()
            if not intact:
                self._start_anew()
            self._seen = self._resume()
        return not intact

    def _finish(self) -> None:
        if not self._writer and self._lag() == Watermark():
            return
        with self._writing():
            # A process that holds the lock will index these rows too; wait only while too many are unseen.
            while not self._take_lock():
                if self._index.exists() and (not self._wait or self._lag().passage <= TAIL_PASSAGES):
                    return
                time.sleep(0.05)
            self.follow()
            if self._writer:
                self._writer.commit(self._seen)
                self._writer.close()

    def _lag(self) -> Watermark:
        with suppress(DamagedIndex):
            seen, target = self._index.snapshot().watermark, self._passages.watermark()
            return Watermark(target.passage - seen.passage, target.removal - seen.removal)
        return Watermark(TAIL_PASSAGES + 1)

    def _take_lock(self) -> bool:
        if not self._lock.is_locked:
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                return False
            self._seen = self._resume()
        return True

    def _resume(self) -> Watermark:
        with suppress(DamagedIndex):
            seen, target = self._index.snapshot().watermark, self._passages.watermark()
            # An index ahead of the rows belongs to a later state than a restored backup.
            if seen.passage <= target.passage and seen.removal <= target.removal:
                return seen
        self._start_anew()
        return Watermark(0, self._passages.watermark().removal)

    def _start_anew(self) -> None:
        self._index.close()
        shutil.rmtree(self._index.folder.parent, ignore_errors=True)
        self._index.create()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, OSError) as error:
            raise cannot_write(self._folder, error) from error
