"""The vectors' index, in a usearch file."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from youju.store.database import Database
from youju.store.embedded.checksums import crc_of, is_sound, stamp_of
from youju.store.vectors import dimensions_in, last_vector, vectors_between

if TYPE_CHECKING:
    from usearch.index import Index

    from youju.store.vectors import Matrix


class _Opened(NamedTuple):
    last: int
    vectors: "Index"
    stamps: dict[Path, object]  # Of the file that it reads from, if any.


class VectorIndex:
    def __init__(self, db: Database, folder: Path) -> None:
        self._db = db
        self._folder = folder
        self._latest: _Opened | None = None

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
        from usearch.index import Index

        last, opened = last_vector(self._db), self._latest
        if opened and opened.last == last and all(stamp_of(file) == stamp for file, stamp in opened.stamps.items()):
            return opened.vectors
        opened = None
        for file in self._folder.glob(f"{last}.*.usearch"):
            with suppress(RuntimeError, ValueError, OSError):
                if is_sound(file, _matches_name) and (
                    index := Index.restore(str(file), view=True, expansion_search=128)
                ):
                    opened = _Opened(last, index, {file: stamp_of(file)})
        self._latest = opened = opened or _Opened(last, self._build(last), {})
        return opened.vectors

    def _build(self, last: int) -> "Index":
        import numpy
        from usearch.index import Index

        index, seen = Index(ndim=dimensions_in(self._db), metric="cos", dtype="f16"), 0
        living = self._db.value("SELECT count(*) FROM vectors")
        for earlier in self._folder.glob("*.usearch"):
            with suppress(RuntimeError, ValueError, OSError):
                through = int(earlier.name.partition(".")[0])
                old = Index.restore(str(earlier)) if seen < through < last and _matches_name(earlier) else None
                if old is not None and old.ndim == index.ndim and len(old) <= 1.25 * living:
                    index, seen = old, through
        for ids, matrix in vectors_between(self._db, seen, last):
            index.add(numpy.array(ids), matrix)
        partial = self._folder / f"{os.urandom(4).hex()}.partial"
        with suppress(RuntimeError, OSError):  # Unsaved, it still serves this process.
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                index.save(str(partial))
                # usearch does not notice a disk that fills during its last write.
                if partial.stat().st_size >= index.serialized_length:
                    self.drop(keep=partial.replace(self._folder / f"{last}.{_checksum(partial)}.usearch"))
            finally:
                partial.unlink(missing_ok=True)
        return index


def _checksum(file: Path) -> str:
    return f"{crc_of(file, file.stat().st_size):08x}"


def _matches_name(file: Path) -> bool:
    """Each file is named for the last vector in it and for its checksum, and never changes."""
    return file.name.split(".")[1] == _checksum(file)
