"""The rows that hold the truth, in either engine.

Queries are written once, with `?` for parameters. A `+` before a column or EXISTS is a hint for SQLite's planner.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from youju.errors import ConnectionLost, LibraryUnavailable

Row = tuple[Any, ...]
Result = TypeVar("Result")


class Database(ABC):
    def __init__(self, place: str, patience: float) -> None:
        self.place = place  # For messages, so it holds no password.
        self.patience = patience  # Seconds to wait for another writer.
        self._writers: set[int] = set()
        self._after_commit: dict[int, dict[Hashable, Callable[[], None]]] = {}

    @abstractmethod
    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]: ...

    @abstractmethod
    def rows_among(self, sql: str, values: Iterable[object], parameters: Sequence[object] = ()) -> list[Row]:
        """Fills `IN ({})` with any number of values. Other placeholders must come after it."""

    def next_id(self, counter: str) -> int:
        last: int = self.value("UPDATE counters SET last = last + 1 WHERE name = ? RETURNING last", [counter])
        return last

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    @abstractmethod
    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        """Only inside `writing`, which explains its errors."""

    @abstractmethod
    def insert(self, into: str, rows: Sequence[Sequence[object]]) -> None:
        """The engine's bulk path, only inside `writing`. `into` is a table, perhaps with a list of columns."""

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All that is written inside is kept, or none of it. Writers take turns. An inner one joins the outer."""
        yield from self._joined(is_writing=True)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All that is read inside comes from one moment."""
        yield from self._joined(is_writing=False)

    def surely(self, write: Callable[[], Result]) -> Result:
        """Outlasts a restart of the engine. The first try may have been kept, so a second must do no harm."""
        try:
            with self.writing():
                return write()
        except ConnectionLost:
            if self.in_transaction():
                raise
        with self.writing():
            return write()

    @abstractmethod
    def write_if_free(self, sql: str, parameters: Sequence[object]) -> list[Row]:
        """For a count that may be lost: it does not wait its turn among the writers."""

    def after_commit(self, name: Hashable, action: Callable[[], None]) -> None:
        """Only inside a transaction. It replaces an earlier one of its name, and is dropped if the transaction is."""
        self._after_commit.setdefault(threading.get_ident(), {})[name] = action

    @abstractmethod
    def in_transaction(self) -> bool: ...

    def is_writing(self) -> bool:
        return threading.get_ident() in self._writers

    @abstractmethod
    def version(self) -> int:
        """How many migrations have run."""

    @abstractmethod
    def set_version(self, version: int) -> None: ...

    @abstractmethod
    def tables(self) -> list[str]:
        """Those that the migrations made, in that order."""

    @abstractmethod
    def batches(self, table: str) -> Iterator[list[Row]]:
        """All of its rows. Only inside a transaction."""

    @abstractmethod
    def after_bulk(self) -> None:
        """Lets the engine take stock of many new rows."""

    @abstractmethod
    def scrub(self) -> None:
        """Leaves no trace of deleted rows in the engine's files."""

    @abstractmethod
    def verify(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _transaction(self, *, is_writing: bool) -> AbstractContextManager[None]: ...

    def _joined(self, *, is_writing: bool) -> Iterator[None]:
        if self.in_transaction():
            yield
            return
        if is_writing:
            self._writers.add(threading.get_ident())
        try:
            with self._transaction(is_writing=is_writing):
                yield
        finally:
            self._writers.discard(threading.get_ident())
            waiting = self._after_commit.pop(threading.get_ident(), {})
        for action in waiting.values():
            action()


def kept_locked(place: str) -> LibraryUnavailable:
    return LibraryUnavailable(
        f"Another process has kept the library at {place} locked. Let it finish, then try again.",
        f"另一个进程一直占用着文库 {place}。请等它结束后再试。",
    )


def damaged(place: object, cause: object) -> LibraryUnavailable:
    return LibraryUnavailable(
        f"{place} is damaged ({cause}). Restore it from a backup, or add your folders to a new library.",
        f"{place} 已损坏（{cause}）。请从备份恢复，或把资料重新加入一个新的文库。",
    )


def cannot_write(place: object, cause: object) -> LibraryUnavailable:
    return LibraryUnavailable(
        f"Cannot write to the library at {place} ({cause}). Free some disk space and run the command again; "
        "what was stored is safe.",
        f"无法写入文库 {place}（{cause}）。请腾出磁盘空间后重新运行；已存入的内容不受影响。",
    )


def marks(values: Sequence[object]) -> str:
    """Placeholders for an IN list."""
    return ",".join("?" * len(values)) or "NULL"
