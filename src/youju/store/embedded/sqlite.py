"""The rows, in one SQLite file."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from youju.errors import LibraryUnavailable
from youju.store.database import Database, Row, cannot_write, damaged, kept_locked, marks

# SQLite's own back-off sleeps so long that a small write never finds the gap between two bulk batches.
_POLL_SECONDS = 0.002
_VALUES_AT_ONCE = 500
_ROWS_AT_ONCE = 2000
_PRAGMAS = (
    "page_size = 16384",
    "journal_mode = WAL",
    "synchronous = FULL",  # The index must never be ahead of the rows after a power cut.
    "foreign_keys = ON",
    "secure_delete = ON",  # An erasure may be cut off before its VACUUM.
    "cache_size = -24000",  # Holds the index of names, whose pages every batch touches.
)
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


class SQLite(Database):
    """One connection for each thread that uses it."""

    def __init__(self, path: Path, patience: float) -> None:
        super().__init__(str(path.parent), patience)
        self.path = path
        self._connections: dict[int, sqlite3.Connection] = {}

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        try:
            return self._patiently(self._connection(), sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    def rows_among(self, sql: str, values: Iterable[object], parameters: Sequence[object] = ()) -> list[Row]:
        listed = list(values)
        lists = (listed[at : at + _VALUES_AT_ONCE] for at in range(0, len(listed), _VALUES_AT_ONCE))
        return [row for some in lists for row in self.rows(sql.format(marks(some)), [*some, *parameters])]

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        self._connection().executemany(sql, rows)

    def insert(self, into: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self.run_many(f"INSERT INTO {into} VALUES ({marks(rows[0])})", rows)

    def write_if_free(self, sql: str, parameters: Sequence[object]) -> list[Row]:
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
        try:
            self.rows("VACUUM")
        except LibraryUnavailable as error:
            raise LibraryUnavailable(
                f"It is erased, but the disk may keep a copy for now. {error.english}",
                f"已删除，但磁盘上可能暂时留有副本。{error.chinese}",
            ) from error
        deadline = time.monotonic() + self.patience
        while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            if time.monotonic() > deadline:
                raise LibraryUnavailable(
                    "It is erased, but another process keeps a copy on disk. Stop that one, and run `youju doctor`.",
                    "已删除，但另一个进程仍使磁盘上留有副本。请结束该进程后运行 `youju doctor`。",
                )
            time.sleep(10 * _POLL_SECONDS)

    def in_transaction(self) -> bool:
        connection = self._connections.get(threading.get_ident())
        return connection is not None and connection.in_transaction

    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def set_version(self, version: int) -> None:
        self.rows(f"PRAGMA user_version = {version:d}")

    def tables(self) -> list[str]:
        sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid"
        return [name for (name,) in self.rows(sql)]

    def batches(self, table: str) -> Iterator[list[Row]]:
        cursor = self._connection().execute(f"SELECT * FROM {table}")
        return iter(lambda: cursor.fetchmany(_ROWS_AT_ONCE), [])

    def after_bulk(self) -> None:
        """Its plans are fixed by the queries' hints, and need no statistics."""

    def verify(self) -> None:
        if (finding := self.value("PRAGMA integrity_check(1)")) != "ok":
            raise damaged(self.path, finding)
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    @contextmanager
    def _transaction(self, *, is_writing: bool) -> Iterator[None]:
        try:
            connection = self._connection()
            self._patiently(connection, "BEGIN IMMEDIATE" if is_writing else "BEGIN")
            with connection:
                yield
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

    def _explain(self, error: sqlite3.DatabaseError) -> Exception:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return cannot_write(self.place, error)
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return damaged(self.path, error)
        if code in _BUSY:
            return kept_locked(self.place)
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            return cannot_open(self.path.parent, error)
        return error


def cannot_open(folder: Path, cause: object) -> LibraryUnavailable:
    return LibraryUnavailable(
        f"Cannot use {folder} as a library ({cause}). Name a folder that you may write to with --library.",
        f"无法把 {folder} 用作文库（{cause}）。请用 --library 指定一个可写入的文件夹。",
    )
