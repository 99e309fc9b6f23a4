"""The schema, as numbered steps. A released step is never edited: add another."""

import os

from youju.errors import LibraryUnavailable
from youju.store.database import Database


def m001_sources(db: Database) -> None:
    for statement in (
        "CREATE TABLE library (identity TEXT NOT NULL)",
        # Ids are never reused, so that the index can tell from two numbers what it has yet to see.
        "CREATE TABLE counters (name TEXT PRIMARY KEY, last INTEGER NOT NULL)",
        "INSERT INTO counters VALUES ('files', 0), ('sources', 0), ('passages', 0), ('removals', 0)",
        """CREATE TABLE roots (
            collection TEXT NOT NULL, path TEXT NOT NULL, label TEXT NOT NULL, PRIMARY KEY (collection, path))""",
        """CREATE TABLE files (
            id INTEGER PRIMARY KEY, collection TEXT NOT NULL, path TEXT NOT NULL, label TEXT NOT NULL,
            stamp TEXT NOT NULL, problems TEXT NOT NULL, UNIQUE (path, collection))""",
        """CREATE TABLE sources (
            id INTEGER PRIMARY KEY, file_id INTEGER NOT NULL REFERENCES files (id), row_id TEXT NOT NULL,
            label TEXT NOT NULL, title TEXT NOT NULL, heading TEXT NOT NULL, metadata TEXT NOT NULL,
            pages TEXT NOT NULL, characters INTEGER NOT NULL, digest TEXT NOT NULL,
            first_passage INTEGER NOT NULL, last_passage INTEGER NOT NULL, UNIQUE (file_id, row_id))""",
        "CREATE INDEX sources_by_label ON sources (label)",
        # A source's passages have consecutive ids, and joined in order they are its text.
        """CREATE TABLE passages (
            id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL, start INTEGER NOT NULL, line INTEGER,
            ahead TEXT NOT NULL, text TEXT NOT NULL)""",
        "CREATE TABLE removals (id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL)",
    ):
        db.rows(statement)
    db.rows("INSERT INTO library VALUES (?)", [os.urandom(8).hex()])


MIGRATIONS = (m001_sources,)


def migrate(db: Database) -> None:
    if _version(db) == len(MIGRATIONS):
        return
    with db.writing():
        # Read again: another process may have migrated while this one waited.
        for step in MIGRATIONS[_version(db) :]:
            step(db)
        db.rows(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(db: Database) -> int:
    version: int = db.value("PRAGMA user_version")
    if version > len(MIGRATIONS):
        raise LibraryUnavailable(
            f"The library at {db.path.parent} is from a newer youju (format {version}). Upgrade youju to open it.",
            f"文库 {db.path.parent} 由更新版本的 youju 写成（格式 {version}）。请先升级 youju。",
        )
    return version
