"""The library's own files, in its folder. They change with the transaction that changes them, or not at all."""

import os
from contextlib import suppress
from pathlib import Path

from youju.errors import InvalidInput, LibraryUnavailable
from youju.paths import as_text, on_disk
from youju.store.database import Database, cannot_write

_NOT_ON_THE_SHELF = ("library.sqlite*", "youju*-index", "*.lock")
_PARTIAL = ".partial"


class FolderShelf:
    """A change is committed to the table `unwritten`, which exists only until its files have been written."""

    def __init__(self, folder: Path, db: Database) -> None:
        self._folder = folder
        self._db = db

    def names(self, folder: str = "") -> list[str]:
        changes = {name: data for name, data in self._unwritten().items() if name.startswith(folder and f"{folder}/")}
        return sorted(
            name for name in {*map(as_text, self._on_disk(folder)), *changes} if changes.get(name, b"") is not None
        )

    def read(self, name: str) -> bytes | None:
        if name in (changes := self._unwritten()):
            return changes[name]
        try:
            return self._path(name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InvalidInput(
                f"Cannot read {self.shown(name)} ({error.strerror}). Mend its permissions.",
                f"无法读取 {self.shown(name)}（{error.strerror}）。请检查其权限。",
            ) from error

    def write(self, name: str, data: bytes | None) -> None:
        path = self._path(name)
        with self._db.writing():
            try:  # What would stop the file being written must stop the commit.
                self.read(name)
                _written_beside(path, data or b"").unlink()
            except OSError as error:
                raise cannot_write(self._folder, error) from error
            self._db.rows("CREATE TABLE IF NOT EXISTS unwritten (name TEXT PRIMARY KEY, data BLOB)")
            self._db.rows("INSERT OR REPLACE INTO unwritten VALUES (?, ?)", [name, data])
            self._db.after_commit("shelf", self.settle)

    def settle(self) -> None:
        """Writes what was committed. If it cannot, reads still see it, and the next opening tries again."""
        if not self._unwritten():
            return
        with suppress(LibraryUnavailable, OSError), self._db.writing():
            for name, data in self._unwritten().items():
                path = self._path(name)
                path.unlink(missing_ok=True) if data is None else _written_beside(path, data).replace(path)
            self._db.rows("DROP TABLE IF EXISTS unwritten")

    def shown(self, name: str) -> str:
        return os.path.join(as_text(str(self._folder)), *name.split("/"))

    def _path(self, name: str) -> Path:
        """A new file's name is in UTF-8, so that every locale finds it."""
        return Path(on_disk(self.shown(name), new_in_utf_8=True))

    def _unwritten(self) -> dict[str, bytes | None]:
        with self._db.reading():
            exists = self._db.value("SELECT 1 FROM sqlite_schema WHERE name = 'unwritten'")
            return dict(self._db.rows("SELECT name, data FROM unwritten")) if exists else {}

    def _on_disk(self, folder: str) -> list[str]:
        if not folder:
            own = [one for one in self._folder.iterdir() if not any(map(one.match, (*_NOT_ON_THE_SHELF, _PARTIAL)))]
            return [name for one in own for name in ([one.name] if one.is_file() else self._on_disk(one.name))]
        below = self._path(as_text(folder))
        # A link out of the folder would let it show any file.
        files = [one for one in below.rglob("*") if one.is_file() and one.resolve().is_relative_to(below.resolve())]
        return [one.relative_to(self._folder).as_posix() for one in files if one.name != _PARTIAL]


def _written_beside(path: Path, data: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with (partial := path.with_name(_PARTIAL)).open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return partial
