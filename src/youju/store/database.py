"""Connections and transactions on the SQLite file that holds the truth."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from youju.errors import LibraryUnavailable

# SQLite's own back-off sleeps so long that a small write never finds the gap between two bulk batches.
_POLL_SECONDS = 0.002
_VALUES_AT_ONCE = 500
_PRAGMAS = (
    "page_size = 16384",
    "journal_mode = WAL",
    "synchronous = FULL",  # The index must never be ahead of the rows after a power cut.
    "foreign_keys = ON",
    "cache_size = -24000",  # Holds the index of names, whose pages every batch touches.
)
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)

Row = tuple[Any, ...]


class Database:
    """One connection for each thread that uses it."""

    def __init__(self, path: Path, patience: float) -> None:
        self.path = path
        self.patience = patience  # Seconds to wait for another writer.
        self._after_commit: dict[int, dict[str, Callable[[], None]]] = {}
        self._connections: dict[int, sqlite3.Connection] = {}

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        try:
            return self._patiently(self._connection(), sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    def rows_among(self, sql: str, values: Iterable[object], parameters: Sequence[object] = ()) -> list[Row]:
        """Fills the `{}` of an IN list with any number of values. Other placeholders must come after it."""
        listed = list(values)
        lists = (listed[at : at + _VALUES_AT_ONCE] for at in range(0, len(listed), _VALUES_AT_ONCE))
        return [row for some in lists for row in self.rows(sql.format(marks(some)), [*some, *parameters])]

    def next_id(self, counter: str) -> int:
        last: int = self.value("UPDATE counters SET last = last + 1 WHERE name = ? RETURNING last", [counter])
        return last

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        """Only inside `writing`, which explains its errors."""
        self._connection().executemany(sql, rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All that is written inside is kept, or none of it. An inner one joins the outer."""
        yield from self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All that is read inside comes from one moment."""
        yield from self._transaction("BEGIN")

    def write_if_free(self, sql: str, parameters: Sequence[object]) -> list[Row]:
        """For a count that may be lost: it waits neither for another writer nor for the disk."""
        connection = self._connection()
        if connection.in_transaction:
            return []
        connection.execute("PRAGMA synchronous = NORMAL")
        try:
            return connection.execute(sql, parameters).fetchall()
        except sqlite3.OperationalError:
            return []
        finally:
            connection.execute("PRAGMA synchronous = FULL")

    def scrub(self) -> None:
        """Leaves no trace of deleted rows in the file or in its log."""
        self.rows("VACUUM")
        deadline = time.monotonic() + self.patience
        while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            if time.monotonic() > deadline:
                raise LibraryUnavailable(
                    "It is erased, but another process keeps a copy on disk. Stop that one, and run `youju doctor`.",
                    "已删除，但另一个进程仍使磁盘上留有副本。请结束该进程后运行 `youju doctor`。",
                )
            time.sleep(10 * _POLL_SECONDS)

    def after_commit(self, name: str, action: Callable[[], None]) -> None:
        """Only inside `writing`. It replaces an earlier one of its name, and is dropped if the transaction is."""
        self._after_commit.setdefault(threading.get_ident(), {})[name] = action

    def in_transaction(self) -> bool:
        return self._connection().in_transaction

    def verify(self) -> None:
        if (finding := self.value("PRAGMA integrity_check(1)")) != "ok":
            raise self._damaged(finding)
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def back_up(self, path: Path) -> None:
        """Inside `reading`, it holds that moment."""
        with closing(sqlite3.connect(path)) as target:
            self._connection().backup(target)

    def contents(self) -> dict[str, tuple[int, int]]:
        """Each table's number of rows, and a checksum of them that is comparable within one process."""
        contents = {}
        for (table,) in self.rows("SELECT name FROM sqlite_schema WHERE type = 'table'"):
            checksum = sum(map(hash, self._connection().execute(f'SELECT * FROM "{table}"')))
            contents[table] = self.value(f'SELECT count(*) FROM "{table}"'), checksum
        return contents

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def _transaction(self, begin: str) -> Iterator[None]:
        try:
            connection = self._connection()
            if connection.in_transaction:
                yield
                return
            self._patiently(connection, begin)
            try:
                with connection:
                    yield
            finally:
                waiting = self._after_commit.pop(threading.get_ident(), {})
            for action in waiting.values():
                action()
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    def _connection(self) -> sqlite3.Connection:
        thread = threading.get_ident()
        if thread not in self._connections:
            is_writable = os.access(self.path.parent, os.W_OK)
            # SQLite cannot make its WAL files in a read-only folder, and needs none where nobody is writing.
            mode = "" if is_writable else "?mode=ro" if os.path.exists(f"{self.path}-wal") else "?immutable=1"
            connection = sqlite3.connect(
                self.path.absolute().as_uri() + mode if mode else self.path,
                timeout=0,
                isolation_level=None,
                check_same_thread=False,
                uri=bool(mode),
            )
            for pragma in _PRAGMAS if is_writable else ():
                self._patiently(connection, f"PRAGMA {pragma}")
            self._connections[thread] = connection
        return self._connections[thread]

    def _patiently(self, connection: sqlite3.Connection, sql: str, parameters: Sequence[object] = ()) -> sqlite3.Cursor:
        deadline = time.monotonic() + self.patience
        while True:
            try:
                return connection.execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF not in _BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(_POLL_SECONDS)

    def _damaged(self, cause: object) -> LibraryUnavailable:
        return LibraryUnavailable(
            f"{self.path} is damaged ({cause}). Restore it from a backup, or add your folders to a new library.",
            f"{self.path} 已损坏（{cause}）。请从备份恢复，或把资料重新加入一个新的文库。",
        )

    def _explain(self, error: sqlite3.DatabaseError) -> Exception:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        folder = self.path.parent
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return cannot_write(folder, error)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return self._damaged(error)
        if code in _BUSY:
            return LibraryUnavailable(
                f"Another process has kept the library at {folder} locked. Let it finish, then try again.",
                f"另一个进程一直占用着文库 {folder}。请等它结束后再试。",
            )
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            return cannot_open(folder, error)
        return error


def cannot_write(folder: Path, cause: BaseException) -> LibraryUnavailable:
    return LibraryUnavailable(
        f"Cannot write to the library at {folder} ({cause}). Free some disk space and run the command again; "
        "what was stored is safe.",
        f"无法写入文库 {folder}（{cause}）。请腾出磁盘空间后重新运行；已存入的内容不受影响。",
    )


def cannot_open(folder: Path, cause: object) -> LibraryUnavailable:
    return LibraryUnavailable(
        f"Cannot use {folder} as a library ({cause}). Name a folder that you may write to with --library.",
        f"无法把 {folder} 用作文库（{cause}）。请用 --library 指定一个可写入的文件夹。",
    )


def marks(values: Sequence[object]) -> str:
    """Placeholders for an IN list."""
    return ",".join("?" * len(values))
