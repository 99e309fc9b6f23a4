"""Write the pages to a folder. Each file ends with its own checksum, which tells ours from one that someone edited."""

import hashlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from youju.errors import InvalidInput
from youju.graph.model import Entity
from youju.ingest.report import Progress
from youju.language import say
from youju.pages.book import Book
from youju.pages.markup import as_markdown, templates
from youju.pages.profile import type_name
from youju.paths import as_text, on_disk
from youju.settings import OWN_OUTPUT_MARK
from youju.text.markdown import plain

_FOLDER = "entities"
_SEAL = re.compile(rb"<!-- ([0-9a-f]{16}) -->\n\Z")
# What some file system or Obsidian's links cannot take.
_UNUSABLE = re.compile(
    r"""[\0-\x1f\x7f<>:"/\\|?*#^\[\]`$%&=~]|^[. ]+|[. ]+$|^(?:con|prn|aux|nul|com\d|lpt\d|index)(?=\.|$)""", re.I
)
_LONGEST_NAME = 50


@dataclass
class ExportReport:
    written: int = 0
    unchanged: int = 0
    removed: int = 0
    kept: list[str] = field(default_factory=list)  # Files in the way, which someone else wrote or edited.


def export(book: Book, folder: Path, *, html: bool, limit: int | None, progress: Progress | None) -> ExportReport:
    entities, report = book.entities(limit), ExportReport()
    names, suffix = _file_names(entities), ".html" if html else ".md"
    try:
        (folder / _FOLDER).mkdir(parents=True, exist_ok=True)
        stale = {path for path in (folder / _FOLDER).iterdir() if path.suffix == suffix}
        stale -= {_file(folder, f"{_FOLDER}/{name}{suffix}") for name in names.values()}
        # First, as a name that only changed its case may be the same file.
        for path in stale:
            if _is_ours(_bytes(path)):
                path.unlink()
                report.removed += 1
        for name, text in _files(book, entities, names, html, progress):
            _put(_file(folder, name + suffix), text, report)
    except OSError as error:
        raise InvalidInput(
            f"Cannot write to {folder} ({error.strerror}). Name a folder that you may write to.",
            f"无法写入 {folder}（{error.strerror}）。请指定一个可写入的文件夹。",
        ) from error
    return report


def _file(folder: Path, name: str) -> Path:
    """A new one is named in UTF-8 whatever the locale, as the links between the pages are."""
    return Path(on_disk(os.path.join(as_text(str(folder)), name), new_in_utf_8=True))


def _file_names(entities: list[Entity]) -> dict[str, str]:
    usable = {one.id: _UNUSABLE.sub("_", one.name[:_LONGEST_NAME]) for one in entities}
    uses = Counter(name.casefold() for name in usable.values())
    return {
        one.id: usable[one.id]
        + f" {_checksum(one.id.encode())[:6]}"
        * ("#" in one.id or usable[one.id] != one.name or uses[one.name.casefold()] > 1)
        for one in entities
    }


def _files(
    book: Book, entities: list[Entity], names: dict[str, str], html: bool, progress: Progress | None
) -> Iterator[tuple[str, str]]:
    groups = defaultdict(list)
    for entity in entities:
        groups[entity.type].append(entity)
    title, site = say("Index", "目录"), templates().get_template("site.html") if html else None

    def address(entity: Entity) -> str | None:
        name = names.get(entity.id)
        return name and (f"{quote(name)}.html" if html else name)

    for page in book.pages(entities, progress):
        text = (
            site.render(page=page, address=address, title=str(page.entity), mark=OWN_OUTPUT_MARK)
            if site
            else as_markdown(page, address)
        )
        yield f"{_FOLDER}/{names[page.entity.id]}", text
    if site:
        yield (
            "index",
            site.render(
                groups=groups, address=lambda one: f"{_FOLDER}/{address(one)}", title=title, mark=OWN_OUTPUT_MARK
            ),
        )
    else:
        lists = [
            f"## {plain(type_name(kind))}\n\n" + " · ".join(f"[[{names[one.id]}]]" for one in some)
            for kind, some in groups.items()
        ]
        yield "index", "\n\n".join([OWN_OUTPUT_MARK, f"# {title}", *lists]) + "\n"


def _put(path: Path, text: str, report: ExportReport) -> None:
    body = text.encode().replace(b"\r", b"") + b"\n"
    new, old = body + f"<!-- {_checksum(body)} -->\n".encode(), _bytes(path)
    if old == new:
        report.unchanged += 1
    elif old is None or _is_ours(old):
        # Whole or not at all: half a file would pass for someone's edit.
        (partial := path.with_name(".youju-partial")).write_bytes(new)
        os.replace(partial, path)
        report.written += 1
    else:
        report.kept.append(as_text(str(path)))


def _bytes(path: Path) -> bytes | None:
    """Git may have changed the line ends, which is no edit. A link or a folder is never ours."""
    if not os.path.lexists(path):
        return None
    return path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() and not path.is_symlink() else b""


def _is_ours(data: bytes | None) -> bool:
    seal = _SEAL.search(data, max(len(data) - 40, 0)) if data else None
    return bool(data and seal and seal[1].decode() == _checksum(data[: seal.start()]))


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
