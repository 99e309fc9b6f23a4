"""The vectors' index, in pgvector. Its rows go when their vectors do."""

from functools import cached_property
from typing import TYPE_CHECKING

import psycopg

from youju.errors import LibraryUnavailable
from youju.store.cluster.postgresql import PostgreSQL
from youju.store.vectors import dimensions_in, last_vector, vectors_between

if TYPE_CHECKING:
    from youju.store.vectors import Matrix

# pgvector's own limits. Past either, every vector is compared.
_MOST_DIMENSIONS, _MOST_CANDIDATES = 4000, 1000
_HOME = "SELECT CAST(CAST(extnamespace AS regnamespace) AS TEXT) FROM pg_extension WHERE extname = 'vector'"


class VectorIndex:
    def __init__(self, db: PostgreSQL) -> None:
        self._db = db

    def nearest(self, vector: "Matrix", wanted: int) -> tuple[dict[int, float], bool]:
        distance = f"embedding OPERATOR({self._home}.<=>) CAST(? AS {self._home}.halfvec)"
        is_exact = wanted > _MOST_CANDIDATES
        sql = f"SELECT id, ({distance}){' + 0' * is_exact} FROM vector_index ORDER BY 2 LIMIT ?"
        with self._db.reading():
            self._db.rows(f"SET LOCAL hnsw.ef_search = {min(max(wanted, 128), _MOST_CANDIDATES):d}")
            rows = self._db.rows(sql, [str(vector.tolist()), wanted])
        return dict(rows), is_exact and len(rows) < wanted

    def follow(self) -> None:
        db, dimensions = self._db, dimensions_in(self._db)
        home = db.value(_HOME) or self._install()
        if is_new := "vector_index" not in db.all_tables():
            db.rows(
                f"""CREATE TABLE vector_index (id INTEGER NOT NULL UNIQUE REFERENCES vectors (id) ON DELETE CASCADE,
                embedding {home}.halfvec({dimensions:d}) NOT NULL)"""
            )
        for ids, matrix in vectors_between(db, db.value("SELECT max(id) FROM vector_index") or 0, last_vector(db)):
            db.insert("vector_index", list(zip(ids, map(str, matrix.tolist()), strict=True)))
        if is_new and dimensions <= _MOST_DIMENSIONS:
            db.rows(f"CREATE INDEX ON vector_index USING hnsw (embedding {home}.halfvec_cosine_ops)")

    def update(self) -> None:
        """Nothing is left to do: it is written with the vectors."""

    def drop(self) -> None:
        self._db.rows("DROP TABLE IF EXISTS vector_index")

    @cached_property
    def _home(self) -> str:
        """The extension's schema."""
        return str(self._db.value(_HOME))

    def _install(self) -> str:
        try:
            self._db.rows("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
        except (psycopg.Error, LibraryUnavailable) as error:
            raise LibraryUnavailable(
                "Vectors need pgvector. Install it, and have a superuser run `CREATE EXTENSION vector` in "
                "the database.",
                "向量检索需要 pgvector。请先安装，再由超级用户在该数据库中执行 `CREATE EXTENSION vector`。",
            ) from error
        return "public"
