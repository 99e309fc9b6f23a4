"""A library in PostgreSQL and OpenSearch. Nothing of it is kept on this machine."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from urllib.parse import quote, unquote

import psycopg
from opensearchpy import OpenSearch

from youju.addresses import host_of, is_private_line
from youju.errors import InvalidInput
from youju.settings_file import section, settings_path
from youju.store.cluster.opensearch import SearchIndex
from youju.store.cluster.postgresql import Connection, PostgreSQL, with_schema
from youju.store.cluster.vector_index import VectorIndex

_SEARCH_SECONDS = 20
_PASSING = (429, 502, 503, 504)  # A small heap answers 429 while it collects garbage.
_NOW = "date_part('epoch', now())"
_ADMIT = f"""INSERT INTO rates VALUES (?, {_NOW} + ?) ON CONFLICT (token_id) DO UPDATE
    SET paid_until = excluded.paid_until + greatest(rates.paid_until - {_NOW}, 0)
    WHERE excluded.paid_until + greatest(rates.paid_until - {_NOW}, 0) <= {_NOW} + 60 RETURNING 1"""


class _Shelf:
    def __init__(self, db: PostgreSQL) -> None:
        self._db = db

    def names(self, folder: str = "") -> list[str]:
        sql = "SELECT name FROM shelf WHERE starts_with(name, ?) ORDER BY name"
        return [name for (name,) in self._db.rows(sql, [folder and f"{folder}/"])]

    def read(self, name: str) -> bytes | None:
        data: bytes | None = self._db.value("SELECT data FROM shelf WHERE name = ?", [name])
        return data

    def write(self, name: str, data: bytes | None) -> None:
        with self._db.writing():
            self._db.rows("DELETE FROM shelf WHERE name = ?", [name])
            if data is not None:
                self._db.rows("INSERT INTO shelf VALUES (?, ?)", [name, data])

    def shown(self, name: str) -> str:
        return f"{name} (`youju files`)"


class _Lock:
    """It goes with its connection. If PostgreSQL restarts two may hold it, which only does the work twice."""

    def __init__(self, db: PostgreSQL, name: str) -> None:
        self._db = db
        self._key = db.lock_key(name)
        self._connection: Connection | None = None

    def take(self) -> bool:
        try:
            self._connection = self._connection or self._db.connect()
            return self._connection.execute(f"SELECT pg_try_advisory_lock({self._key})").fetchone() == (True,)
        except psycopg.OperationalError:
            self.release()
            return False

    def release(self) -> None:
        if connection := self._connection:
            self._connection = None
            with suppress(psycopg.Error), connection:  # Closing alone would free it a moment too late for the next.
                connection.execute("SELECT pg_advisory_unlock_all()")


def _as_sent(credentials: re.Match[str]) -> str:
    """The client sends Latin-1 and the server reads UTF-8, so each byte is written as a character."""
    return quote(unquote(credentials[0].encode(), "latin-1"), safe=":")


def _opensearch() -> tuple[OpenSearch, str]:
    """The client, and its addresses without their passwords."""
    settings = section("cluster", {"opensearch": (str, list), "certificate_authority": str})
    named = os.environ.get("YOUJU_OPENSEARCH") or settings.get("opensearch") or ""
    listed = re.split(r",(?=\s*https?://)", named) if isinstance(named, str) else named
    addresses = [re.sub(r"(?<=//).*(?=@)", _as_sent, str(one).strip()) for one in listed]
    if not all(one.lower().startswith(("http://", "https://")) and host_of(one) for one in addresses):
        raise InvalidInput(
            f'A PostgreSQL library needs OpenSearch. In {settings_path()}, put opensearch = "https://HOST:9200" '
            "under [cluster], or set YOUJU_OPENSEARCH.",
            f'PostgreSQL 文库需要 OpenSearch。请在 {settings_path()} 的 [cluster] 下写 opensearch = "https://主机:9200"，'
            "或设置 YOUJU_OPENSEARCH。",
        )
    if any("@" in one and not is_private_line(one) for one in addresses):
        raise InvalidInput(
            "OpenSearch's password would travel in clear. Use https://.",
            "OpenSearch 的密码将以明文传送。请改用 https://。",
        )
    authority = os.path.expanduser(settings.get("certificate_authority", "")) or None
    if authority and not os.path.isfile(authority):
        raise InvalidInput(
            f"There is no file {authority}. Correct certificate_authority in {settings_path()}.",
            f"没有 {authority} 这个文件。请更正 {settings_path()} 中的 certificate_authority。",
        )
    try:
        client = OpenSearch(
            addresses, ca_certs=authority, timeout=_SEARCH_SECONDS, pool_maxsize=40, retry_on_status=_PASSING
        )
    except ValueError:
        raise InvalidInput(
            "OpenSearch's address cannot be read. Write https://USER:PASSWORD@HOST:9200, with the password "
            "URL-encoded.",
            "无法解析 OpenSearch 的地址。请写成 https://用户:密码@主机:9200，密码须经 URL 编码。",
        ) from None
    return client, ", ".join(re.sub(r"//.*@", "//", one) for one in addresses)


class Servers:
    is_shared = True

    def __init__(self, address: str, patience: float) -> None:
        self.db = PostgreSQL(address, patience)
        self.shelf = _Shelf(self.db)
        self.trial = with_schema(address, f"{self.db.schema[:58]}_test")
        self._client, self._search_place = _opensearch()

    def index(self, kind: str, identity: str) -> SearchIndex:
        home, table = self._whereabouts
        return SearchIndex(
            self._client,
            self._search_place,
            f"youju-{home}-{kind.replace('-', '_')}",
            f"{identity}-{table}",
            lambda: _Lock(self.db, kind),
        )

    def neighbours(self, identity: str) -> VectorIndex:
        return VectorIndex(self.db)

    def admit(self, token_id: str, seconds: float) -> bool:
        return bool(self.db.out_of_turn(_ADMIT, [token_id, seconds]))

    def exists(self) -> bool:
        return self.db.version() > 0

    def create(self) -> None:
        self.db.set_up()

    @contextmanager
    def filled_anew(self) -> Iterator["Servers"]:
        with self.db.writing():
            # One that was only opened, to try the connection, may be filled.
            if self.exists() and (self.db.value("SELECT sum(last) FROM counters") or self.shelf.names()):
                raise InvalidInput(
                    f"{self.db.place} holds a library already. Name another database, or add ?schema=NAME.",
                    f"{self.db.place} 中已有文库。请另选一个数据库，或加上 ?schema=名称。",
                )
            self.create()
            yield self

    def close(self) -> None:
        self._client.close()
        self.db.close()

    @cached_property
    def _whereabouts(self) -> tuple[str, int]:
        """A copy has its original's identity, and must not share its index. A restored dump has new tables."""
        sql = (
            "SELECT system_identifier, current_database(), CAST(to_regclass('counters') AS oid) FROM "
            "pg_control_system()"
        )
        system, database, table = self.db.rows(sql)[0]
        return f"{system:x}-{zlib.crc32(f'{database} {self.db.schema}'.encode()):08x}", table
