"""Looking behind a library's back, on either back end."""

import os
import shutil
import sqlite3
import zlib
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import psycopg
from engines import Engines


def indexes_of(address, kind="*"):
    home = zlib.crc32(f"postgres {address.partition('?schema=')[2]}".encode())
    return f"youju-*-{home:08x}-{kind.replace('-', '_')}-*"


@contextmanager
def cluster_places():
    """Makes addresses of new libraries, and drops them afterwards."""
    engines, made = Engines.running(), []

    def make():
        made.append(f"{engines.postgresql}?schema=test_{os.urandom(6).hex()}")
        return made[-1]

    yield make
    with psycopg.connect(engines.postgresql, autocommit=True) as connection:
        for address in [*made, *(f"{one}_test" for one in made)]:
            connection.execute(f"DROP SCHEMA IF EXISTS {address.partition('?schema=')[2]} CASCADE")
            httpx2.delete(f"{engines.opensearch}/{indexes_of(address)}", trust_env=False, timeout=60)


@contextmanager
def rows_of(library):
    if isinstance(library.path, Path):
        with closing(sqlite3.connect(library.path / "library.sqlite")) as connection, connection:
            yield connection
    else:
        address, schema = library.path.split("?schema=")
        with psycopg.connect(address, options=f"-csearch_path={schema}") as connection:
            yield connection


def on_disk(library):
    """All of a folder's files, or those of PostgreSQL's tables and their indexes."""
    if isinstance(library.path, Path):
        return b"".join(path.read_bytes() for path in library.path.rglob("*") if path.is_file())
    with rows_of(library) as connection:
        connection.execute("CHECKPOINT")
        files = connection.execute(
            """SELECT pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class
            WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'i')"""
        )
        return b"".join(data for (data,) in files)


def lose_index(library, kind):
    if isinstance(library.path, str):
        httpx2.delete(f"{os.environ['YOUJU_OPENSEARCH']}/{indexes_of(library.path, kind)}", trust_env=False)
    elif kind == "index":
        shutil.rmtree(library.path / "youju-index")
    else:
        for file in (library.path / f"youju-{kind}").rglob("*.term"):
            file.write_bytes(b"damaged")
