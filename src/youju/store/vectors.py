"""Vectors of pieces of passages. The rows are the truth, and a usearch index beside them finds candidates."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from youju.store.database import Database
from youju.store.records import Scope
from youju.store.scope import scope_clause

if TYPE_CHECKING:
    import numpy
    from usearch.index import Index

    Matrix = numpy.ndarray[Any, Any]

_ROWS_AT_ONCE = 20_000
_SAMPLED = 64
_IN_SCOPE = "CROSS JOIN sources s CROSS JOIN files f WHERE s.id = v.source_id AND f.id = s.file_id"


class Embedder(NamedTuple):
    name: str
    dimensions: int


class Near(NamedTuple):
    passage_id: int
    start: int  # Offsets into the passage.
    end: int
    similarity: float


class Vectors:
    def __init__(self, db: Database, folder: Path) -> None:
        self._db = db
        self._folder = folder
        self._latest: tuple[Path, Index] | None = None

    def embedder(self) -> Embedder | None:
        """The model that made every vector here."""
        return next((Embedder(*row) for row in self._db.rows("SELECT name, dimensions FROM embedder")), None)

    def clear(self) -> None:
        with self._db.writing():
            self._db.rows("DELETE FROM vectors")
            self._db.rows("DELETE FROM embedder")
        self.drop_index()

    def embedded(self) -> set[int]:
        return {passage_id for (passage_id,) in self._db.rows("SELECT DISTINCT passage_id FROM vectors")}

    def count(self, scope: Scope) -> int:
        """Of the passages that have vectors."""
        condition, parameters = scope_clause(scope)
        count: int = self._db.value(
            f"SELECT count(DISTINCT passage_id) FROM vectors v {_IN_SCOPE} AND {condition}", parameters
        )
        return count

    def add(self, embedder: Embedder, pieces: Sequence[tuple[int, int, int]], vectors: "Matrix") -> bool:
        """Each piece is a passage's id and offsets into it. False when the library holds another model's vectors."""
        with self._db.writing():
            if self.embedder() is None:
                self._db.rows("INSERT INTO embedder VALUES (?, ?)", embedder)
            elif self.embedder() != embedder:
                return False
            sql = (
                "INSERT INTO vectors SELECT ?, id, source_id, ?, ?, ? FROM passages WHERE id = ? ON CONFLICT DO NOTHING"
            )
            rows = [
                (self._db.next_id("vectors"), start, end, vector.tobytes(), passage_id)
                for (passage_id, start, end), vector in zip(pieces, vectors.astype("<f2"), strict=True)
            ]
            self._db.run_many(sql, rows)
        return True

    def nearest(self, vector: "Matrix", scope: Scope, limit: int) -> list[Near]:
        """The nearest piece of each of the nearest passages."""
        index, wanted = self.index(), 2 * limit
        condition, parameters = scope_clause(scope)
        sql = f"SELECT v.id, passage_id, v.start, v.stop FROM vectors v {_IN_SCOPE} AND v.id IN ({{}}) AND {condition}"
        while True:
            # The index also holds what is out of scope or removed, so the look widens until enough is left.
            found: Any = index.search(vector, min(wanted, max(len(index), 1)), exact=wanted >= len(index), threads=1)
            distances = dict(zip(found.keys.tolist(), found.distances.tolist(), strict=True))
            near: dict[int, Near] = {}
            for id_, *piece in sorted(
                self._db.rows_among(sql, distances, parameters), key=lambda row: distances[row[0]]
            ):
                near.setdefault(piece[0], Near(piece[0], piece[1], piece[2], 1 - distances[id_]))
            if len(near) >= limit or wanted >= len(index):
                return list(near.values())[:limit]
            wanted *= 8

    def within(self, vector: "Matrix", passage_ids: Sequence[int]) -> list[Near]:
        """Every piece of these passages."""
        rows = self._db.rows_among(
            "SELECT passage_id, start, stop, vector FROM vectors WHERE passage_id IN ({})", passage_ids
        )
        similarities = (_matrix(rows) @ vector).tolist() if rows else []
        return [Near(row[0], row[1], row[2], one) for row, one in zip(rows, similarities, strict=True)]

    def usual_similarity(self, vector: "Matrix") -> float:
        """To pieces taken at even steps. Some models give 0.1 to unrelated texts, and others 0.8."""
        first, last = self._db.rows("SELECT (SELECT min(id) FROM vectors), (SELECT max(id) FROM vectors)")[0]
        ids = range(first, last + 1, (last - first) // _SAMPLED + 1) if last else ()
        rows = self._db.rows_among("SELECT vector FROM vectors WHERE id IN ({})", ids)
        # Zeros are counted in, so that the few passages of a tiny library are not measured against themselves.
        return float((_matrix(rows) @ vector).sum()) / max(len(rows), 8) if rows else 0.0

    def index(self) -> "Index":
        """Each file is named for the last vector in it, and never changes."""
        from usearch.index import Index

        last = self._db.value("SELECT last FROM counters WHERE name = 'vectors'")
        path = self._folder / f"{last}.usearch"
        if not self._latest or self._latest[0] != path:
            index = None
            with suppress(RuntimeError, ValueError, OSError):
                index = Index.restore(str(path), view=True, expansion_search=128) if path.exists() else None
            index = self._build(last, path) if index is None else index
            self._latest = path, index
        return self._latest[1]

    def drop_index(self, keep: Path | None = None) -> None:
        self._latest = None
        for file in self._folder.glob("*.usearch"):
            if file != keep:
                with suppress(OSError):
                    file.unlink()

    def _build(self, last: int, path: Path) -> "Index":
        import numpy
        from usearch.index import Index

        index, seen = Index(ndim=(self.embedder() or Embedder("", 1)).dimensions, metric="cos", dtype="f16"), 0
        living = self._db.value("SELECT count(*) FROM vectors")
        for earlier in self._folder.glob("*.usearch"):
            with suppress(RuntimeError, ValueError, OSError):
                old = Index.restore(str(earlier)) if seen < int(earlier.stem) < last else None
                if old is not None and old.ndim == index.ndim and len(old) <= 1.25 * living:
                    index, seen = old, int(earlier.stem)
        sql = "SELECT id, vector FROM vectors WHERE id > ? AND id <= ? ORDER BY id LIMIT ?"
        while rows := self._db.rows(sql, [seen, last, _ROWS_AT_ONCE]):
            index.add(numpy.array([row[0] for row in rows]), _matrix(rows))
            seen = rows[-1][0]
        with suppress(RuntimeError, OSError):  # Unsaved, it still serves this process.
            self._folder.mkdir(parents=True, exist_ok=True)
            index.save(str(partial := path.with_suffix(f".{os.urandom(4).hex()}")))
            partial.replace(path)
            self.drop_index(keep=path)
        return index


def _matrix(rows: Sequence[Sequence[Any]]) -> "Matrix":
    import numpy

    return numpy.frombuffer(b"".join(row[-1] for row in rows), "<f2").reshape(len(rows), -1).astype(numpy.float32)
