"""A library in one folder."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from youju.errors import InvalidInput
from youju.store.database import cannot_write
from youju.store.embedded.shelf import FolderShelf
from youju.store.embedded.sqlite import SQLite, cannot_open
from youju.store.embedded.text_index import TextIndex
from youju.store.index import LAYOUT

if TYPE_CHECKING:
    from youju.store.embedded.vector_index import VectorIndex

_ROWS = "library.sqlite"


class Folder:
    is_shared = False

    def __init__(self, folder: Path, patience: float) -> None:
        self.db = SQLite(folder / _ROWS, patience)
        self.shelf = FolderShelf(folder, self.db)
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
        self.shelf.settle()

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
