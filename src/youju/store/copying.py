"""Copy a library, which may be in use, to a new folder."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from youju.errors import InvalidInput, LibraryUnavailable
from youju.store.database import Database, cannot_write

_ROWS = "library.sqlite"
# The rows are copied from one moment, and the indexes are built anew from the copy.
_LEFT_BEHIND = shutil.ignore_patterns(f"{_ROWS}*", "youju*-index", "*.lock")


def copy_library(db: Database, target: Path) -> int:
    """Returns the number of rows. The target appears only once every table has been compared with the original."""
    folder = db.path.parent
    if target.is_relative_to(folder) or (target.exists() and (target.is_file() or any(target.iterdir()))):
        raise InvalidInput(
            f"Cannot copy to {target}. Name a new or empty folder outside the library.",
            f"无法复制到 {target}。请指定文库之外的新文件夹或空文件夹。",
        )
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".youju-copy-") as scratch:
            partial = Path(shutil.copytree(folder, Path(scratch, "library"), ignore=_LEFT_BEHIND))
            with db.reading():
                original = db.contents()
                db.back_up(partial / _ROWS)
            shutil.copymode(db.path, partial / _ROWS)
            with closing(Database(partial / _ROWS, db.patience)) as copied:
                copied.verify()
                if copied.contents() != original:
                    raise LibraryUnavailable(
                        "The copy differed from the library, and was discarded. Check the disk.",
                        "副本与文库不一致，已丢弃。请检查磁盘。",
                    )
            if target.exists():
                target.rmdir()
            os.rename(partial, target)
    except OSError as error:
        raise cannot_write(target, error) from error
    return sum(count for count, _ in original.values())
