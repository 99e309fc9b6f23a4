"""The vectors' index, in a usearch file."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from youju.store.database import Database
from youju.store.vectors import dimensions_in, last_vector, vectors_between

if TYPE_CHECKING:
    from usearch.index import Index

    from youju.store.vectors import Matrix


class VectorIndex:
    def __init__(self, db: Database, folder: Path) -> None:
        self._db = db
        self._folder = folder
        self._latest: tuple[Path, Index] | None = None

    def nearest(self, vector: "Matrix", wanted: int) -> tuple[dict[int, float], bool]:
        index = self._index()
        is_all = wanted >= len(index)
        found: Any = index.search(vector, min(wanted, max(len(index), 1)), exact=is_all, threads=1)
        return dict(zip(found.keys.tolist(), found.distances.tolist(), strict=True)), is_all

    def follow(self) -> None:
        """A file is written whole, so it waits for `update` or the next search."""

    def update(self) -> None:
        self._index()

    def drop(self, keep: Path | None = None) -> None:
        self._latest = None
        for file in self._folder.glob("*.usearch"):
            if file != keep:
                with suppress(OSError):
                    file.unlink()

    def _index(self) -> "Index":
        """Each file is named for the last vector in it, and never changes."""
        from usearch.index import Index

        last = last_vector(self._db)
        path = self._folder / f"{last}.usearch"
        if not self._latest or self._latest[0] != path:
            index = None
            with suppress(RuntimeError, ValueError, OSError):
                index = Index.restore(str(path), view=True, expansion_search=128) if path.exists() else None
            index = self._build(last, path) if index is None else index
            self._latest = path, index
        return self._latest[1]

    def _build(self, last: int, path: Path) -> "Index":
        import numpy
        from usearch.index import Index

        index, seen = Index(ndim=dimensions_in(self._db), metric="cos", dtype="f16"), 0
        living = self._db.value("SELECT count(*) FROM vectors")
        for earlier in self._folder.glob("*.usearch"):
            with suppress(RuntimeError, ValueError, OSError):
                old = Index.restore(str(earlier)) if seen < int(earlier.stem) < last else None
                if old is not None and old.ndim == index.ndim and len(old) <= 1.25 * living:
                    index, seen = old, int(earlier.stem)
        for ids, matrix in vectors_between(self._db, seen, last):
            index.add(numpy.array(ids), matrix)
        with suppress(RuntimeError, OSError):  # Unsaved, it still serves this process.
            self._folder.mkdir(parents=True, exist_ok=True)
            index.save(str(partial := path.with_suffix(f".{os.urandom(4).hex()}")))
            partial.replace(path)
            self.drop(keep=path)
        return index
