"""The corpus of a benchmark: a folder of UTF-8 text files, or JSONL rows that are written out as one."""

import argparse
import gzip
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

TEXT_SUFFIXES = (".txt", ".md")
# For use inside a regular expression's brackets: the unified ideographs, their extensions and compatibility forms.
HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"


class Document(NamedTuple):
    name: str  # The path below the folder, with forward slashes.
    text: str


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus", type=Path, help="a folder of UTF-8 text files, or a .jsonl or .jsonl.gz file of rows {id, text}"
    )
    parser.add_argument("--seed", type=int, default=0, help="seeds what is drawn from the corpus (default: 0)")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError(f"must be 1 or more, not {number}")
    return number


@contextmanager
def corpus_folder(corpus: Path) -> Iterator[Path]:
    """The folder itself, or a temporary one with a file for each row."""
    if corpus.is_dir():
        yield corpus.resolve()
        return
    with tempfile.TemporaryDirectory(prefix="youju-corpus-") as temporary:
        folder = Path(temporary).resolve()
        for row in read_rows(corpus, "id", "text"):
            _write(folder, str(row["id"]), row["text"])
        yield folder


def read_rows(path: Path, *keys: str) -> Iterator[dict[str, Any]]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for line in filter(str.strip, lines):
                row = json.loads(line)
                yield {key: row[key] for key in keys}
    except OSError as error:
        raise SystemExit(f"Cannot read {path}: {error.strerror or error}.") from None
    except (EOFError, KeyError, TypeError, ValueError):
        raise SystemExit(f"Each line of {path} must be a JSON object with {' and '.join(keys)}.") from None


def text_files(folder: Path) -> list[Path]:
    """Sorted, so that a seed draws the same sample on every file system."""
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() in TEXT_SUFFIXES and path.is_file())
    if not files:
        raise SystemExit(f"{folder} holds no {' or '.join(TEXT_SUFFIXES)} files.")
    return files


def documents(folder: Path) -> Iterator[Document]:
    for path in text_files(folder):
        try:
            yield Document(path.relative_to(folder).as_posix(), path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise SystemExit(f"{path} is not UTF-8. Convert it, or leave it out of the corpus.") from None


def _write(folder: Path, row_id: str, text: str) -> None:
    path = (folder / (row_id if row_id.lower().endswith(TEXT_SUFFIXES) else f"{row_id}.txt")).resolve()
    if not path.is_relative_to(folder) or path.exists():
        raise SystemExit(f"The id {row_id!r} must be a relative file name that no other row has.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
