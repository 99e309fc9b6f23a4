"""Read a file into text. Each format's library is imported when the first such file is read."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from youju.errors import UnreadableFile
from youju.ingest.readers import problems
from youju.ingest.readers.document import Document
from youju.ingest.readers.files import check_file, suffix_of
from youju.paths import on_disk

__all__ = ["ROW_SUFFIXES", "SUFFIXES", "Document", "read_file", "read_rows", "suffix_of"]

# The module whose `read(path)` takes each suffix.
_MODULES = {
    ".txt": "plain",
    ".text": "plain",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".docx": "word",
    ".epub": "epub",
    ".pptx": "slides",
    ".csv": "tables",
    ".tsv": "tables",
    ".xlsx": "tables",
}
ROW_SUFFIXES = frozenset({".jsonl", ".ndjson", ".jsonl.gz"})
SUFFIXES = ROW_SUFFIXES.union(_MODULES)


def read_file(path: str) -> Document:
    """The text of a file in any format but JSON Lines. Raises `UnreadableFile` and nothing else."""
    read = _reader(suffix_of(path))
    with problems.explained():
        check_file(path := on_disk(path))
        document = read(path)
    if not document.text or document.text.isspace():
        raise problems.textless()
    return document


def read_rows(path: str) -> Iterator[Document | UnreadableFile]:
    """Each row of a JSON Lines file, or what is wrong with it. Raises `UnreadableFile` for a fault of the file."""
    from youju.ingest.readers import rows

    with problems.explained():
        check_file(path := on_disk(path))
        yield from rows.read(path)


@cache
def _reader(suffix: str) -> Callable[[str], Document]:
    if suffix not in _MODULES:
        raise problems.unsupported(suffix)
    read: Callable[[str], Document] = import_module(f"{__name__}.{_MODULES[suffix]}").read
    return read
