"""Turn files and rows into what the store keeps. It depends on the one source alone, and runs in workers."""

import hashlib
import json
import os
import re
from typing import NamedTuple

from youju.errors import UnreadableFile
from youju.graph.settings import Extraction
from youju.ingest.readers import read_file
from youju.ingest.readers.document import Document
from youju.ingest.readers.metadata import own_title
from youju.settings import OWN_OUTPUT_MARK
from youju.store.records import AHEAD_TOKENS, CONTENT_DIGITS, FileState, NewPassage, NewSource, SourceGraph
from youju.text.fold import HAN, INVISIBLE
from youju.text.sentences import passages

_LONGEST_TITLE = 200
# A first line with no sentence in it, set off by a blank line or by being much shorter than the next.
_HEADING_LINE = re.compile(r"\s*([^\W_][^\n。！？；，]{0,59}(?<![-.,;:：、]))[ \t]*\n(\s*)(\S.{0,120})")
_AHEAD = re.compile(rf"(?:\W{{0,40}}+(?:[{HAN}]|(?:[^\W{HAN}]|[{INVISIBLE}]){{1,64}})){{0,{AHEAD_TOKENS}}}")


class Outcome(NamedTuple):
    file: FileState
    source: NewSource | None
    problem: UnreadableFile | None = None


def prepare_files(extraction: Extraction, files: list[FileState]) -> list[Outcome]:
    outcomes = []
    for file in files:
        try:
            name = os.path.splitext(os.path.basename(file.path))[0]
            document = read_file(file.path)
            outcomes.append(Outcome(file, None if is_own_output(document) else prepare(document, name, extraction)))
        except UnreadableFile as problem:
            # A fault of the disk or the network may pass, so such a file is tried again next time.
            passing = isinstance(problem.__cause__, OSError)
            outcomes.append(Outcome(file._replace(stamp="") if passing else file, None, problem))
    return outcomes


def is_own_output(document: Document) -> bool:
    """Someone may have written above the mark."""
    return f"\n{OWN_OUTPUT_MARK}\n" in f"\n{document.text[:20_000]}\n"


def prepare_rows(extraction: Extraction, rows: list[Document]) -> list[NewSource]:
    return [prepare(row, "", extraction) for row in rows]


def digest_of(document: Document, extraction: Extraction) -> str:
    about = repr((document.title, document.metadata, document.first_line, document.pages))
    return (
        hashlib.sha256(f"{about}{document.text}".encode("utf-16-le")).hexdigest()[:CONTENT_DIGITS]
        + extraction.signature
    )


def prepare(document: Document, file_name: str, extraction: Extraction) -> NewSource:
    text = document.text
    title = " ".join((document.title or _first_line(text) or file_name).split())[:_LONGEST_TITLE]
    aliases, author = list(document.metadata.get("aliases", ())), str(document.metadata.get("author", ""))
    heading = "。".join(dict.fromkeys(filter(None, [title, *aliases, file_name, author])))
    cut, line = [], document.first_line
    for start, end in passages(text):
        ahead = _AHEAD.match(text, end)
        cut.append(NewPassage(start, line, ahead[0] if ahead else "", "", text[start:end]))
        line = line and line + text.count("\n", start, end)
    graph = SourceGraph()
    if extraction.patterns is not None:
        from youju.graph.extract import About, extract

        graph, cut = extract(About(title, aliases, author, document.pages), text, cut, extraction.patterns)
    return NewSource(
        row_id=document.row_id,
        title=title or document.row_id,
        heading=heading,
        metadata=json.dumps(document.metadata, ensure_ascii=False) if document.metadata else "",
        pages=json.dumps(document.pages) if document.pages else "",
        characters=len(text),
        digest=digest_of(document, extraction),
        passages=cut,
        graph=graph,
    )


def _first_line(text: str) -> str:
    found = _HEADING_LINE.match(text)
    return own_title(found[1]) if found and ("\n" in found[2] or len(found[1]) < 0.7 * len(found[3])) else ""
