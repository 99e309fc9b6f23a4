"""List the files below a path, without reading them."""

import os
import stat
from dataclasses import dataclass, field
from typing import NamedTuple

from youju.ingest.readers import SUFFIXES, suffix_of
from youju.ingest.report import Skipped
from youju.language import say
from youju.paths import as_text, on_disk, printable

_NOT_DOCUMENTS = frozenset(
    """.png .jpg .jpeg .gif .webp .svg .bmp .ico .heic .tif .tiff .mp3 .m4a .wav .flac .mp4 .mov .mkv .avi
    .css .js .woff .woff2 .ttf .otf .canvas .lnk .tmp .bak .swp .part .crdownload""".split()
)
_SYSTEM_NAMES = frozenset(["__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini", "$RECYCLE.BIN"])


class FoundFile(NamedTuple):
    path: str
    size: int
    stamp: str


@dataclass
class Listing:
    files: list[FoundFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)  # What is stored from below these paths must stay.


def discover(path: str, *, excluding: str) -> Listing:
    """Raises OSError when the path itself cannot be read."""
    listing = Listing()
    status = os.stat(path := on_disk(path))
    if stat.S_ISDIR(status.st_mode):
        _walk(path, listing, {on_disk(excluding), os.path.realpath(path)})
    else:
        _note_file(as_text(path), status, listing)
    return listing


def _walk(folder: str, listing: Listing, visited: set[str]) -> None:
    with os.scandir(folder) as found:
        # Links go last, so that a folder which is also linked to keeps its own name.
        entries = sorted(found, key=lambda entry: (entry.is_symlink(), entry.name))
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name.endswith("~") or entry.name in _SYSTEM_NAMES:
            continue
        path = as_text(entry.path)
        if printable(path) != path:
            # It may have been added in a locale that could read its name.
            names = (os.fsencode(entry.name).decode(one, "replace") for one in ("gb18030", "big5", "latin-1"))
            listing.unreadable += [os.path.join(as_text(folder), name) for name in names]
        try:
            if entry.is_dir():
                if (real := os.path.realpath(entry.path)) not in visited:
                    visited.add(real)
                    _walk(entry.path, listing, visited)
            elif suffix_of(entry.name) in _NOT_DOCUMENTS:
                listing.ignored.append(printable(path))
            else:
                _note_file(path, entry.stat(), listing)
        except OSError as error:
            listing.unreadable.append(path)
            reason = say(
                f"Cannot be opened ({error.strerror}). Check that it exists and that you may read it.",
                f"无法打开（{error.strerror}）。请确认它存在，且你有读取权限。",
            )
            listing.skipped.append(Skipped(printable(path), reason))


def _note_file(path: str, status: os.stat_result, listing: Listing) -> None:
    if not stat.S_ISREG(status.st_mode):
        reason = say("Not an ordinary file. Save its contents to one.", "不是普通文件。请先把内容存成文件。")
    elif suffix_of(path) not in SUFFIXES:
        reason = say(
            "Not a format that youju reads. Save it as text, Markdown, HTML, PDF, DOCX, EPUB, PPTX, CSV or XLSX.",
            "不是 youju 能读的格式。请另存为文本、Markdown、HTML、PDF、DOCX、EPUB、PPTX、CSV 或 XLSX。",
        )
    elif printable(path) != path:
        reason = say(
            "Its name is not valid Unicode. Rename it, or use the locale in which it was named.",
            "文件名不是有效的 Unicode。请重新命名，或改用命名时的区域设置（locale）。",
        )
    else:
        # The change time shows an edit even when a copying tool has put the old modification time back.
        stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        listing.files.append(FoundFile(path, status.st_size, stamp))
        return
    listing.skipped.append(Skipped(printable(path), reason))
