"""Copy a library, which may be in use, to a new place of either kind."""

from collections.abc import Iterable

from youju.errors import LibraryUnavailable
from youju.store.database import Row
from youju.store.engines import Engines
from youju.store.migrations import migrate


def copy_library(origin: Engines, place: Engines) -> int:
    """Returns the number of rows. The copy appears only once it has been read back and compared with the original."""
    total = 0
    with place.filled_anew() as target, origin.db.reading():
        migrate(target.db)
        for table in target.db.tables():
            target.db.rows(f"DELETE FROM {table}")
            original = 0
            for batch in origin.db.batches(table):
                target.db.insert(table, batch)
                original += _checksum([batch])
                total += len(batch)
            if original != _checksum(target.db.batches(table)):
                raise _differed(table)
        for name in origin.shelf.names():
            target.shelf.write(name, data := origin.shelf.read(name))
            if target.shelf.read(name) != data:
                raise _differed(name)
        if target.db.value("SELECT 1 FROM embedder"):
            target.neighbours(target.db.value("SELECT identity FROM library")).follow()
        target.db.after_bulk()
    return total


def _checksum(batches: Iterable[list[Row]]) -> int:
    """The same in any order, and comparable within one process."""
    return sum(sum(map(hash, batch)) for batch in batches)


def _differed(part: str) -> LibraryUnavailable:
    return LibraryUnavailable(
        f"The copy of {part} differed from the library, so all was discarded. Check the disk.",
        f"副本中的 {part} 与文库不一致，已全部丢弃。请检查磁盘。",
    )
