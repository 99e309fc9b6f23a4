"""Roots, files and sources: what the library holds and where it came from."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from youju.store.database import Database, Row
from youju.store.graph_writer import GraphWriter
from youju.store.model_work import ModelWork
from youju.store.records import CONTENT_DIGITS, FileState, NewSource, Root, Scope
from youju.store.scope import scope_clause

Change = Literal["added", "changed", "unchanged"]

_CLAIMED = "claimed until "
_CLAIM_SECONDS = 600  # For a process that died before it wrote the file.
_SOURCES = "FROM sources s JOIN files f ON f.id = s.file_id"
_SOURCE_FIELDS = "s.label, s.title, f.collection, f.path, s.characters, s.metadata"


@dataclass(frozen=True)
class Source:
    source: str
    title: str
    collection: str
    path: str
    characters: int
    metadata: dict[str, str | list[str]]


@dataclass(frozen=True)
class SourceText(Source):
    text: str


def _source(row: Row) -> Source:
    label, title, collection, path, characters, metadata = row[:6]
    return Source(label, title, collection, path, characters, json.loads(metadata or "{}"))


class Catalogue:
    def __init__(self, db: Database, graph: GraphWriter, model_work: ModelWork) -> None:
        self._db = db
        self._graph = graph
        self._model_work = model_work

    def roots(self) -> list[Root]:
        return [Root(*row) for row in self._db.rows("SELECT collection, path, label FROM roots ORDER BY path")]

    def put_roots(self, roots: Sequence[Root]) -> None:
        with self._db.writing():
            self._db.run_many("INSERT INTO roots VALUES (?, ?, ?) ON CONFLICT DO NOTHING", roots)

    def collections(self) -> list[str]:
        return [
            name
            for (name,) in self._db.rows(
                "SELECT collection FROM roots UNION SELECT collection FROM files WHERE kind <> 'synced' ORDER BY 1"
            )
        ]

    def files(self, scope: Scope) -> list[FileState]:
        condition, parameters = scope_clause(scope)
        sql = f"SELECT collection, path, kind, label, stamp, problems FROM files f WHERE {condition}"
        return [FileState(*row) for row in self._db.rows(sql, parameters)]

    def row_digests(self, file: FileState) -> dict[str, str]:
        sql = f"SELECT s.row_id, s.digest {_SOURCES} WHERE f.collection = ? AND f.path = ? AND f.kind = ?"
        return dict(self._db.rows(sql, file[:3]))

    def count(self, scope: Scope, *, only_synced: bool = False) -> int:
        condition, parameters = scope_clause(scope)
        condition += " AND f.kind = 'synced'" * only_synced
        count: int = self._db.value(f"SELECT count(*) {_SOURCES} WHERE {condition}", parameters)
        return count

    def sources(self, scope: Scope, containing: str = "", offset: int = 0, limit: int = 2**62) -> list[Source]:
        condition, parameters = scope_clause(scope)
        sql = (
            f"SELECT {_SOURCE_FIELDS} {_SOURCES} WHERE {condition} AND (instr(s.label, ?) > 0 OR instr(s.title, ?) > 0)"
        )
        sql += " ORDER BY f.collection, f.label, s.id LIMIT ? OFFSET ?"
        return [_source(row) for row in self._db.rows(sql, [*parameters, containing, containing, limit, offset])]

    def source(self, source_id: int) -> Source:
        return _source(self._db.rows(f"SELECT {_SOURCE_FIELDS} {_SOURCES} WHERE s.id = ?", [source_id])[0])

    def labels(self, source_ids: Iterable[int]) -> dict[int, tuple[str, str, str, str]]:
        """The label, title, collection and path of each."""
        sql = f"SELECT s.id, s.label, s.title, f.collection, f.path {_SOURCES} WHERE s.id IN ({{}})"
        return {row[0]: row[1:] for row in self._db.rows_among(sql, source_ids)}

    def named(self, label: str, scope: Scope) -> list[tuple[int, str, str]]:
        """Id, collection and path of the sources with this label, or else of those whose label ends with it."""
        condition, parameters = scope_clause(scope)
        sql = f"SELECT s.id, f.collection, f.path {_SOURCES} WHERE {condition} AND "
        return self._db.rows(sql + "s.label = ?", [*parameters, label]) or self._db.rows(
            sql + "s.row_id = '' AND substr(s.label, length(s.label) - ?) = ?", [*parameters, len(label), f"/{label}"]
        )

    def located(self, scope: Scope) -> list[tuple[int, str, str]]:
        condition, parameters = scope_clause(scope)
        return self._db.rows(f"SELECT s.id, f.collection, f.path {_SOURCES} WHERE {condition}", parameters)

    def fingerprint(self, source_id: int) -> tuple[str, str, str]:
        """Collection, label and content: by either of the last two a decision finds its source again."""
        sql = f"SELECT f.collection, s.label, substr(s.digest, 1, {CONTENT_DIGITS}) {_SOURCES} WHERE s.id = ?"
        collection, label, digest = self._db.rows(sql, [source_id])[0]
        return collection, label, digest

    def same_as(self, collection: str, label: str, digest: str = "") -> list[int]:
        sql = f"SELECT s.id {_SOURCES} WHERE f.collection = ? AND "
        rows = self._db.rows(sql + "s.label = ?", [collection, label])
        if digest and not rows:
            rows = self._db.rows(sql + f"substr(s.digest, 1, {CONTENT_DIGITS}) = ?", [collection, digest])
        return [source_id for (source_id,) in rows]

    def whole(self, source_id: int) -> SourceText:
        with self._db.reading():
            sql = f"SELECT {_SOURCE_FIELDS}, s.first_passage, s.last_passage {_SOURCES} WHERE s.id = ?"
            row = self._db.rows(sql, [source_id])[0]
            texts = self._db.rows("SELECT text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id", row[-2:])
        return SourceText(**vars(_source(row)), text="".join(text for (text,) in texts))

    def write(self, batch: Sequence[tuple[FileState, Sequence[NewSource]]]) -> Counter[Change]:
        """Store files with the sources read from them, in one transaction. An edit gets new ids."""
        return self._db.surely(lambda: self._write(batch))

    def _write(self, batch: Sequence[tuple[FileState, Sequence[NewSource]]]) -> Counter[Change]:
        changes: Counter[Change] = Counter()
        sources, passages, graphs = [], [], []
        last: dict[str, int] = dict(
            self._db.rows("SELECT name, last FROM counters WHERE name IN ('files', 'sources', 'passages')")
        )
        for file, read in batch:
            file_id = self._put_file(file, last["files"] + 1)
            is_new = file_id > last["files"]
            last["files"] = max(file_id, last["files"])
            held = {} if is_new else self._held(file_id, read)
            for source in read:
                label = source.row_id or file.label
                change = (
                    self._make_room(*held[source.row_id], label, source, last) if source.row_id in held else "added"
                )
                changes[change] += 1
                if change == "unchanged":
                    continue
                last["sources"] += 1
                graphs.append((last["sources"], file.collection, source.graph))
                first = last["passages"] + 1
                last["passages"] += len(source.passages)
                sources.append((last["sources"], file_id, label, *source[:-2], first, last["passages"]))
                passages += [(id_, last["sources"], *passage) for id_, passage in enumerate(source.passages, first)]
        self._db.insert(
            """sources (id, file_id, label, row_id, title, heading, metadata, pages, characters, digest,
            first_passage, last_passage)""",
            sources,
        )
        self._graph.insert(graphs)
        self._db.insert("passages", passages)
        self._db.run_many("UPDATE counters SET last = ? WHERE name = ?", [(n, name) for name, n in last.items()])
        return changes

    def claim(self, collection: str, path: str) -> bool:
        """Takes an upload's path, unless it has sources or is on its way. Writing the file ends the claim."""
        file = FileState(collection, path, "imported", path, f"{_CLAIMED}{time.time() + _CLAIM_SECONDS:.0f}")
        with self._db.writing():
            sql = "SELECT id, stamp FROM files WHERE collection = ? AND path = ? AND kind = ?"
            for file_id, stamp in self._db.rows(sql, file[:3]):
                is_on_its_way = stamp.startswith(_CLAIMED) and int(stamp.removeprefix(_CLAIMED)) > time.time()
                if is_on_its_way or self._db.value("SELECT 1 FROM sources WHERE file_id = ? LIMIT 1", [file_id]):
                    return False
            self._put_file(file, self._db.next_id("files"))
        return True

    def drop_claim(self, collection: str, path: str) -> None:
        with self._db.writing():
            self._db.rows(
                """DELETE FROM files WHERE collection = ? AND path = ? AND kind = 'imported'
                AND NOT EXISTS (SELECT 1 FROM sources WHERE file_id = files.id)""",
                [collection, path],
            )

    def remove_rows(self, file: FileState, row_ids: Sequence[str]) -> int:
        sql = f"SELECT s.id {_SOURCES} WHERE f.collection = ? AND f.path = ? AND f.kind = ? AND s.row_id = ?"
        with self._db.writing():
            return self._delete([id_ for row_id in row_ids for (id_,) in self._db.rows(sql, [*file[:3], row_id])])

    def remove_files(self, files: Sequence[FileState], roots: Sequence[Root]) -> int:
        """Returns how many sources left with them."""
        sql = f"SELECT s.id {_SOURCES} WHERE f.collection = ? AND f.path = ? AND f.kind = ?"
        with self._db.writing():
            removed = self._delete([id_ for file in files for (id_,) in self._db.rows(sql, file[:3])])
            self._db.run_many(
                "DELETE FROM files WHERE collection = ? AND path = ? AND kind = ?", [file[:3] for file in files]
            )
            self._db.run_many("DELETE FROM roots WHERE collection = ? AND path = ?", [root[:2] for root in roots])
        return removed

    def remove_source(self, source_id: int) -> int:
        """Its file is marked unread, so that adding it again brings the source back."""
        with self._db.writing():
            sql = "UPDATE files SET stamp = '' WHERE id = (SELECT file_id FROM sources WHERE id = ?)"
            self._db.rows(sql, [source_id])
            return self._delete([source_id])

    def _put_file(self, file: FileState, next_id: int) -> int:
        file_id: int = self._db.value(
            """INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (path, collection, kind) DO UPDATE
            SET label = excluded.label, stamp = excluded.stamp, problems = excluded.problems RETURNING id""",
            [next_id, *file],
        )
        return file_id

    def _held(self, file_id: int, read: Sequence[NewSource]) -> dict[str, tuple[int, str, str]]:
        sql = "SELECT row_id, id, digest, label FROM sources WHERE row_id IN ({}) AND file_id = ?"
        return {row[0]: row[1:] for row in self._db.rows_among(sql, [one.row_id for one in read], [file_id])}

    def _make_room(
        self, old_id: int, old_digest: str, old_label: str, label: str, source: NewSource, last: dict[str, int]
    ) -> Change:
        if old_digest.startswith(source.digest) and old_label == label:
            return "unchanged"
        self._model_work.carry_quotes(old_id, last["sources"] + 1, (one.text for one in source.passages))
        if old_digest[:CONTENT_DIGITS] == source.digest[:CONTENT_DIGITS]:
            self._model_work.carry(old_id, last["sources"] + 1, last["passages"] + 1)
        self._delete([old_id])
        return "changed"

    def _delete(self, source_ids: Sequence[int]) -> int:
        deleted = 0
        for source_id in source_ids:
            for ends in self._db.rows(
                "DELETE FROM sources WHERE id = ? RETURNING first_passage, last_passage", [source_id]
            ):
                self._db.rows("DELETE FROM passages WHERE id BETWEEN ? AND ?", ends)
                self._db.rows("INSERT INTO removals VALUES (?, ?)", [self._db.next_id("removals"), source_id])
                self._graph.delete(source_id)
                self._model_work.forget(source_id)
                deleted += 1
        return deleted
