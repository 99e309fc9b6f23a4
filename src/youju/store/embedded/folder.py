"""A library in one folder."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from youju.errors import InvalidInput
from youju.store.database import cannot_write
from youju.store.embedded.sqlite import SQLite, cannot_open
from youju.store.embedded.text_index import TextIndex
from youju.store.index import LAYOUT

if TYPE_CHECKING:
    from youju.store.embedded.vector_index import VectorIndex

_ROWS = "library.sqlite"
_NOT_ON_THE_SHELF = (f"{_ROWS}*", "youju*-index", "*.lock")


class FolderShelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self, folder: str = "") -> list[str]:
        if not folder:
            own = [one for one in self._folder.iterdir() if not any(map(one.match, _NOT_ON_THE_SHELF))]
            return sorted(name for one in own for name in ([one.name] if one.is_file() else self.names(one.name)))
        below = self._folder / folder
        # A link out of the folder would let it show any file.
        files = [one for one in below.rglob("*") if one.is_file() and one.resolve().is_relative_to(below.resolve())]
        return sorted(one.relative_to(self._folder).as_posix() for one in files)

    def read(self, name: str) -> bytes | None:
        try:
            return (self._folder / name).read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InvalidInput(
                f"Cannot read {self.shown(name)} ({error.strerror}). Mend its permissions.",
                f"无法读取 {self.shown(name)}（{error.strerror}）。请检查其权限。",
            ) from error

    def write(self, name: str, data: bytes | None) -> None:
        path = self._folder / name
        try:
            if data is None:
                path.unlink(missing_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                (partial := path.with_name(f"{os.urandom(4).hex()}.partial")).write_bytes(data)
                partial.replace(path)
        except OSError as error:
            raise cannot_write(self._folder, error) from error

    def shown(self, name: str) -> str:
        return str(self._folder / name)


class Folder:
    is_shared = False

    def __init__(self, folder: Path, patience: float) -> None:
        self.db = SQLite(folder / _ROWS, patience)
        self.shelf = FolderShelf(folder)
        self.trial = Path(f"{folder}-test")
        self._folder = folder
        self._paid_until: dict[str, float] = {}

    def index(self, kind: str, identity: str) -> TextIndex:
        return TextIndex(self._folder / f"youju-{kind}" / f"{LAYOUT}-{identity}", self._folder / f"{kind}.lock")

    def neighbours(self, identity: str) -> "VectorIndex":
        from youju.store.embedded.vector_index import VectorIndex

        return VectorIndex(self.db, self._folder / "youju-index" / f"vectors-{identity}")

    def admit(self, token_id: str, seconds: float) -> bool:
        """Counted in this process, so that reading writes nothing."""
        now = time.monotonic()
        owed = max(self._paid_until.get(token_id, now) - now, 0) + seconds
        if owed <= 60:
            self._paid_until[token_id] = now + owed
        return owed <= 60

    def exists(self) -> bool:
        return self.db.path.is_file()

    def create(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_open(self._folder, error.strerror) from error

    @contextmanager
    def filled_anew(self) -> Iterator["Folder"]:
        from tempfile import TemporaryDirectory

        target = self._folder
        is_inside = any((parent / _ROWS).exists() for parent in target.parents)
        if is_inside or (target.exists() and (target.is_file() or any(target.iterdir()))):
            raise InvalidInput(
                f"Cannot copy to {target}. Name a new or empty folder outside the library.",
                f"无法复制到 {target}。请指定文库之外的新文件夹或空文件夹。",
            )
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=target.parent, prefix=".youju-copy-") as scratch:
                # Only its owner may read a copy, whoever could read the original.
                (partial := Path(scratch, "library")).mkdir(0o700)
                with closing(Folder(partial, self.db.patience)) as filled:
                    with filled.db.writing():
                        yield filled
                    filled.db.verify()
                if target.exists():
                    target.rmdir()
                partial.rename(target)
        except OSError as error:
            raise cannot_write(target, error) from error

    def close(self) -> None:
        self.db.close()
