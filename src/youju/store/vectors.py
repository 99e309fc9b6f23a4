"""Vectors of pieces of passages. The rows are the truth, and an index beside them finds candidates."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from youju.store.database import Database
from youju.store.records import Scope
from youju.store.scope import scope_clause

if TYPE_CHECKING:
    import numpy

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


class Neighbours(Protocol):
    def nearest(self, vector: "Matrix", wanted: int) -> tuple[dict[int, float], bool]:
        """The cosine distances of the nearest vectors by id, and whether there are no more."""

    def follow(self) -> None:
        """Inside the transaction that adds vectors."""

    def update(self) -> None:
        """After a pass that added many."""

    def drop(self) -> None: ...


class Vectors:
    def __init__(self, db: Database, index: Neighbours) -> None:
        self.index = index
        self._db = db
        self._samples: dict[tuple[str, ...], tuple[object, Sequence[int]]] = {}

    def embedder(self) -> Embedder | None:
        """The model that made every vector here."""
        return next((Embedder(*row) for row in self._db.rows("SELECT name, dimensions FROM embedder")), None)

    def clear(self) -> None:
        with self._db.writing():
            self.index.drop()
            self._db.rows("DELETE FROM vectors")
            self._db.rows("DELETE FROM embedder")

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
            self.index.follow()
        return True

    def nearest(self, vector: "Matrix", scope: Scope, limit: int) -> list[Near]:
        """The nearest piece of each of the nearest passages."""
        wanted = 2 * limit
        condition, parameters = scope_clause(scope)
        sql = f"SELECT v.id, passage_id, v.start, v.stop FROM vectors v {_IN_SCOPE} AND v.id IN ({{}}) AND {condition}"
        while True:
            # The index also holds what is out of scope or removed, so the look widens until enough is left.
            distances, is_all = self.index.nearest(vector, wanted)
            near: dict[int, Near] = {}
            for id_, *piece in sorted(
                self._db.rows_among(sql, distances, parameters), key=lambda row: distances[row[0]]
            ):
                near.setdefault(piece[0], Near(piece[0], piece[1], piece[2], 1 - distances[id_]))
            if len(near) >= limit or is_all:
                return list(near.values())[:limit]
            wanted *= 8

    def within(self, vector: "Matrix", passage_ids: Sequence[int]) -> list[Near]:
        """Every piece of these passages."""
        rows = self._db.rows_among(
            "SELECT passage_id, start, stop, vector FROM vectors WHERE passage_id IN ({})", passage_ids
        )
        similarities = (_matrix(rows) @ vector).tolist() if rows else []
        return [Near(row[0], row[1], row[2], one) for row, one in zip(rows, similarities, strict=True)]

    def usual_similarity(self, vector: "Matrix", collections: tuple[str, ...]) -> float:
        """To pieces taken at even steps. Some models give 0.1 to unrelated texts, and others 0.8."""
        rows = self._db.rows_among("SELECT vector FROM vectors WHERE id IN ({}) ORDER BY id", self._sample(collections))
        # Zeros are counted in, so that the few passages of a tiny library are not measured against themselves.
        return float((_matrix(rows) @ vector).sum()) / max(len(rows), 8) if rows else 0.0

    def _sample(self, collections: tuple[str, ...]) -> Sequence[int]:
        if not collections:
            first, last = self._db.rows("SELECT (SELECT min(id) FROM vectors), (SELECT max(id) FROM vectors)")[0]
            return range(first, last + 1, (last - first) // _SAMPLED + 1) if last else ()
        state = self._db.rows("SELECT last FROM counters WHERE name IN ('removals', 'vectors') ORDER BY name")
        if (kept := self._samples.get(collections)) is None or kept[0] != state:
            condition, parameters = scope_clause(Scope(collections))
            rows = self._db.rows(f"SELECT v.id FROM vectors v {_IN_SCOPE} AND {condition} ORDER BY v.id", parameters)
            kept = self._samples[collections] = state, [id_ for (id_,) in rows[:: len(rows) // _SAMPLED + 1]]
        return kept[1]


def last_vector(db: Database) -> int:
    return int(db.value("SELECT last FROM counters WHERE name = 'vectors'"))


def dimensions_in(db: Database) -> int:
    return int(db.value("SELECT dimensions FROM embedder") or 1)


def vectors_between(db: Database, after: int, through: int) -> Iterator[tuple[list[int], "Matrix"]]:
    """In batches, each with its ids."""
    sql = "SELECT id, vector FROM vectors WHERE id > ? AND id <= ? ORDER BY id LIMIT ?"
    while rows := db.rows(sql, [after, through, _ROWS_AT_ONCE]):
        yield [row[0] for row in rows], _matrix(rows)
        after = rows[-1][0]


def _matrix(rows: Sequence[Sequence[Any]]) -> "Matrix":
    import numpy

    return numpy.frombuffer(b"".join(row[-1] for row in rows), "<f2").reshape(len(rows), -1).astype(numpy.float32)
