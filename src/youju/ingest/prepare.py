"""Turn files and rows into what the store keeps. It depends on the one source alone, and runs in workers."""

import hashlib
import json
import os
import re
from typing import NamedTuple

from youju.errors import UnreadableFile
from youju.ingest.readers import read_file
from youju.ingest.readers.document import Document
from youju.store.records import AHEAD_TOKENS, FileState, NewPassage, NewSource
from youju.text.fold import HAN, INVISIBLE
from youju.text.sentences import passages

_LONGEST_TITLE = 200
_HEADING_LINE = re.compile(r"\s*([^\W_][^\n。！？；，]{0,59}(?<![.,;:：、]))[ \t]*\n\s*\S")
_AHEAD = re.compile(rf"(?:\W{{0,40}}+(?:[{HAN}]|(?:[^\W{HAN}]|[{INVISIBLE}]){{1,64}})){{0,{AHEAD_TOKENS}}}")


class Outcome(NamedTuple):
    file: FileState
    source: NewSource | None
    problem: UnreadableFile | None = None


def prepare_files(files: list[FileState]) -> list[Outcome]:
    outcomes = []
    for file in files:
        try:
            name = os.path.splitext(os.path.basename(file.path))[0]
            outcomes.append(Outcome(file, _prepare(read_file(file.path), name)))
        except UnreadableFile as problem:
            # A fault of the disk or the network may pass, so such a file is tried again next time.
            passing = isinstance(problem.__cause__, OSError)
            outcomes.append(Outcome(file._replace(stamp="") if passing else file, None, problem))
    return outcomes


def prepare_rows(rows: list[Document]) -> list[NewSource]:
    return [_prepare(row, "") for row in rows]


def digest_of(document: Document) -> str:
    about = repr((document.title, document.metadata, document.first_line, document.pages))
    return hashlib.sha256(f"{about}{document.text}".encode("utf-16-le")).hexdigest()[:32]


def _prepare(document: Document, file_name: str) -> NewSource:
    text = document.text
    title = document.title or ((first := _HEADING_LINE.match(text)) and first[1].strip()) or file_name
    title = " ".join(title.split())[:_LONGEST_TITLE]
    heading = "。".join(dict.fromkeys(filter(None, [title, *document.metadata.get("aliases", ()), file_name])))
    cut, line = [], document.first_line
    for start, end in passages(text):
        ahead = _AHEAD.match(text, end)
        cut.append(NewPassage(start, line, ahead[0] if ahead else "", text[start:end]))
        line = line and line + text.count("\n", start, end)
    return NewSource(
        row_id=document.row_id,
        title=title or document.row_id,
        heading=heading,
        metadata=json.dumps(document.metadata, ensure_ascii=False) if document.metadata else "",
        pages=json.dumps(document.pages) if document.pages else "",
        characters=len(text),
        digest=digest_of(document),
        passages=cut,
    )
