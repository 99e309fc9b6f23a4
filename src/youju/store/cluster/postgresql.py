"""The rows, in one schema of a PostgreSQL database."""

import re
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import quote

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import IntLoader

from youju.errors import ConnectionLost, InvalidInput, LibraryUnavailable
from youju.store.cluster.dialect import BoolAsNumber, escaped, escaped_rows, in_dialect, unescaped_rows
from youju.store.database import Database, Row, cannot_write, damaged, kept_locked

Connection = psycopg.Connection[Row]
Result = TypeVar("Result")

DEFAULT_SCHEMA = "youju"
_MOST_CONNECTIONS = 12
_RESTART_SECONDS = 15
_ROWS_AT_ONCE = 2000
_SCHEMA_PARAMETER = re.compile(r"(?<=[?&])schema=([^&]*)&?")
# A host that dies with a lock loses it within a minute.
_SESSION = """SET jit = off; SET random_page_cost = 1.1; SET client_min_messages = warning;
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"""
_OWN_TABLES = ("format", "shelf", "rates", "vector_index")
_SET_UP = (
    "CREATE TABLE format (version INTEGER NOT NULL)",
    "INSERT INTO format VALUES (0)",
    "CREATE TABLE shelf (name TEXT PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE UNLOGGED TABLE rates (token_id TEXT PRIMARY KEY, paid_until DOUBLE PRECISION NOT NULL)",
    "CREATE FUNCTION instr(text, text) RETURNS integer LANGUAGE sql IMMUTABLE AS 'SELECT strpos($1, $2)'",
)
# They hold only documents, which erasing never reaches, and rewriting them would stop every search for minutes.
_BULK_TABLES = {"files", "sources", "passages", "names", "mentions", "aliases", "relations", "vectors"}


def with_schema(address: str, schema: str) -> str:
    bare = _SCHEMA_PARAMETER.sub("", address).rstrip("?&")
    return bare if schema == DEFAULT_SCHEMA else f"{bare}{'&' if '?' in bare else '?'}schema={schema}"


def _without_password(parts: dict[str, Any]) -> str:
    hosts, ports = (str(parts.pop(name, "")).split(",") for name in ("host", "port"))
    servers = ",".join(
        (f"[{host}]" if ":" in host else quote(host, safe="")) + f":{port}" * bool(port)
        for host, port in zip(hosts, ports * len(hosts), strict=False)
    )
    user, name = (quote(parts.pop(key, ""), safe="") for key in ("user", "dbname"))
    rest = "&".join(f"{key}={quote(value)}" for key, value in parts.items() if "password" not in key)
    return f"postgresql://{user}{'@' * bool(user)}{servers}/{name}?{rest}"


class PostgreSQL(Database):
    """A transaction keeps one connection, and any other statement borrows one."""

    def __init__(self, address: str, patience: float) -> None:
        named = _SCHEMA_PARAMETER.search(address)
        self.schema = named[1] if named else DEFAULT_SCHEMA
        try:
            parts = conninfo_to_dict(with_schema(address, DEFAULT_SCHEMA))
        except psycopg.Error:
            parts = {"host": "@"}
        # An @ in the host is the rest of a password.
        if "@" in str(parts.get("host")) or not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", self.schema):
            raise InvalidInput(
                "The library's address cannot be read. Write postgresql://USER@HOST/DATABASE, with ?schema=NAME in "
                "lower case if wanted, and give the password in PGPASSWORD.",
                "无法解析文库地址。请写成 postgresql://用户@主机/数据库，可加 ?schema=小写名称，密码请放在 "
                "PGPASSWORD 中。",
            )
        super().__init__(with_schema(_without_password(dict(parts)), self.schema), patience)
        self._options: dict[str, Any] = {
            "connect_timeout": 5,
            "application_name": "youju",
            "keepalives_idle": 30,
        } | parts
        self._options.pop("client_encoding", None)
        self._idle: list[Connection] = []
        self._held: dict[int, Connection] = {}
        self._room = threading.Semaphore(_MOST_CONNECTIONS)
        self._was_reached = False

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        if connection := self._held.get(threading.get_ident()):
            with self._explaining():
                return _run(connection, sql, parameters)
        if not sql.startswith("SELECT"):
            with self.writing():
                return self.rows(sql, parameters)
        return self.out_of_turn(sql, parameters)

    def out_of_turn(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        """One statement, outside any transaction and without the writers' lock. It may run twice."""
        with self._explaining(), self._borrowed(lambda connection: _run(connection, sql, parameters)) as (_, rows):
            return rows

    def rows_among(self, sql: str, values: Iterable[object], parameters: Sequence[object] = ()) -> list[Row]:
        listed = list(map(escaped, values))
        return self.rows(sql.replace("IN ({})", "= ANY(?)"), [listed, *parameters]) if listed else []

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self._held[threading.get_ident()].cursor().executemany(in_dialect(sql), escaped_rows(rows))

    def insert(self, into: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            with self._held[threading.get_ident()].cursor().copy(f"COPY {into} FROM STDIN") as copy:
                for row in escaped_rows(rows):
                    copy.write_row(row)

    def write_if_free(self, sql: str, parameters: Sequence[object]) -> list[Row]:
        with suppress(LibraryUnavailable, InvalidInput):
            return [] if self.in_transaction() else self.out_of_turn(sql, parameters)
        return []

    def in_transaction(self) -> bool:
        return threading.get_ident() in self._held

    def version(self) -> int:
        return int(self.value("SELECT version FROM format")) if "format" in self.all_tables() else 0

    def set_up(self) -> None:
        if not self.all_tables():
            with self.writing():
                # An administrator may have made it, for a user who may not.
                if not self.value("SELECT 1 FROM pg_namespace WHERE nspname = ?", [self.schema]):
                    self.rows(f'CREATE SCHEMA "{self.schema}"')
                for statement in () if self.all_tables() else _SET_UP:
                    self.rows(statement)
        if "format" not in self.all_tables():
            raise InvalidInput(
                f"The schema {self.schema} holds other tables. Name a new one with ?schema=NAME.",
                f"模式 {self.schema} 中已有别的表。请用 ?schema=名称 另选一个。",
            )

    def set_version(self, version: int) -> None:
        self.rows("UPDATE format SET version = ?", [version])

    def all_tables(self) -> list[str]:
        sql = """SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname = ? AND relkind = 'r' ORDER BY c.oid"""
        return [name for (name,) in self.rows(sql, [self.schema])]

    def tables(self) -> list[str]:
        own = [name for name in self.all_tables() if name not in _OWN_TABLES]
        # A restored dump has them in another order, so those that others refer to are put first.
        sql = "SELECT relname FROM pg_constraint JOIN pg_class c ON c.oid = confrelid WHERE pg_table_is_visible(c.oid)"
        parents = {name for (name,) in self.rows(sql)}
        return sorted(own, key=lambda name: name not in parents)

    def batches(self, table: str) -> Iterator[list[Row]]:
        self.rows(f"DECLARE all_{table} CURSOR FOR SELECT * FROM {table}")
        yield from iter(lambda: self.rows(f"FETCH {_ROWS_AT_ONCE} FROM all_{table}"), [])
        self.rows(f"CLOSE all_{table}")

    def after_bulk(self) -> None:
        sql = "SELECT table_name FROM information_schema.columns WHERE table_schema = ? AND is_identity = 'YES'"
        with self.writing():
            # Copied rows bring their own ids.
            for (table,) in self.rows(sql, [self.schema]):
                self.rows(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")
        # The default sample has text sorted for seconds, and no plan here needs it.
        analyse = f"SET LOCAL default_statistics_target = 10; ANALYZE {', '.join(self.tables())}"
        self.rows(analyse) if self.in_transaction() else self.out_of_turn(analyse)

    def scrub(self) -> None:
        """The write-ahead log and backups are the operator's. The planner's samples are taken again."""
        for table in set(self.tables()) - _BULK_TABLES:
            if self.value("SELECT pg_relation_size(?)", [table]):
                self.out_of_turn(f"VACUUM (FULL, ANALYZE) {table}")

    def verify(self) -> None:
        """PostgreSQL checks each page as it reads it."""

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def lock_key(self, name: str) -> int:
        return zlib.crc32(b"youju " + name.encode()) // 2 << 32 | zlib.crc32(self.schema.encode())

    def connect(self) -> Connection:
        """Waits for a server that is restarting, but not for one that never answered."""
        deadline = time.monotonic() + min(self.patience, _RESTART_SECONDS) * self._was_reached
        while True:
            try:
                connection = psycopg.connect(
                    **self._options, client_encoding="UTF8", autocommit=True, cursor_factory=psycopg.RawCursor
                )
                break
            except psycopg.OperationalError as error:
                if time.monotonic() >= deadline:
                    raise self._explained(error) from None
                time.sleep(0.2)
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            connection.close()
            raise InvalidInput(
                f"The database's encoding is {encoding}. Make one with `createdb -E UTF8 -T template0`.",
                f"数据库的编码是 {encoding}。请用 `createdb -E UTF8 -T template0` 另建一个。",
            )
        self._was_reached = True
        connection.adapters.register_dumper(bool, BoolAsNumber)
        connection.adapters.register_loader("numeric", IntLoader)  # Of sums.
        milliseconds = max(1, int(1000 * self.patience))
        with self._explaining():
            connection.execute(f'{_SESSION}; SET search_path = "{self.schema}"; SET lock_timeout = {milliseconds}')
        return connection

    @contextmanager
    def _transaction(self, *, is_writing: bool) -> Iterator[None]:
        # Writers take turns, as in SQLite. Ids then rise in the order of commits, and the log stays one chain.
        begin = (
            f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({self.lock_key('rows')})"
            if is_writing
            else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        )
        with self._explaining(), self._borrowed(lambda one: one.execute(begin)) as (connection, _):
            self._held[thread := threading.get_ident()] = connection
            try:
                yield
                if connection.info.transaction_status.name != "INTRANS":  # COMMIT would roll back in silence.
                    raise errors.OperationalError("the transaction failed")
                connection.commit()
            finally:
                del self._held[thread]

    @contextmanager
    def _borrowed(self, first: Callable[[Connection], Result]) -> Iterator[tuple[Connection, Result]]:
        """A connection on which `first` has run. One that died while it was idle is replaced."""
        with self._room:
            while True:
                try:
                    connection, is_new = self._idle.pop(), False
                except IndexError:
                    connection, is_new = self.connect(), True
                try:
                    try:
                        result = first(connection)
                    except psycopg.OperationalError:
                        if connection.broken and not is_new:
                            continue
                        raise
                    yield connection, result
                    return
                finally:
                    self._give_back(connection)

    def _give_back(self, connection: Connection) -> None:
        try:
            connection.rollback()
        except psycopg.Error:
            connection.close()
        else:
            self._idle.append(connection)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            raise self._explained(error) from error

    def _explained(self, error: psycopg.Error) -> Exception:
        cause = error.diag.message_primary or " ".join(str(error).partition("\n")[0].split())
        match error:
            case errors.LockNotAvailable() | errors.DeadlockDetected():
                return kept_locked(self.place)
            case errors.DiskFull():
                return cannot_write(self.place, cause)
            case errors.DataCorrupted() | errors.IndexCorrupted() | errors.UndefinedTable():
                return damaged(self.place, cause)
            case errors.ProgramLimitExceeded():
                return InvalidInput(
                    "An id, name or path is over 2,700 bytes, which PostgreSQL cannot index. Shorten it.",
                    "有编号、名称或路径超过 2,700 字节，PostgreSQL 无法为其建立索引。请缩短。",
                )
            case errors.InsufficientPrivilege() | errors.ReadOnlySqlTransaction():
                return LibraryUnavailable(
                    f"Cannot use {self.place} ({cause}). Connect to the primary, as the database's owner.",
                    f"无法使用 {self.place}（{cause}）。请以数据库所有者的身份连接主库。",
                )
            case errors.OperationalError():
                return ConnectionLost(
                    f"Cannot connect to PostgreSQL at {self.place} ({cause}). Check the address, the password and that "
                    "it is running, then try again; what was stored is safe.",
                    f"无法连接 PostgreSQL {self.place}（{cause}）。请检查地址、密码以及服务是否在运行，"
                    "然后重试；已存入的内容不受影响。",
                )
        return error


def _run(connection: Connection, sql: str, parameters: Sequence[object]) -> list[Row]:
    cursor = connection.execute(in_dialect(sql), list(map(escaped, parameters)) or None)
    return unescaped_rows(cursor.fetchall()) if cursor.pgresult and cursor.pgresult.nfields else []
