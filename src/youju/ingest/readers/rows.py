"""JSON Lines: one source in each row."""

import gzip
import json
import re
from collections.abc import Iterator
from typing import Any

from youju import settings
from youju.errors import EmptyFile, UnreadableFile
from youju.ingest.readers import problems
from youju.ingest.readers.document import Document
from youju.ingest.readers.metadata import metadata_of, scalar
from youju.text.encoding import decode, with_newlines

_BLOCK_BYTES = 2**20
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_JSON = json.JSONDecoder(strict=False)  # Lets raw tabs inside strings through.


def read(path: str) -> Iterator[Document | UnreadableFile]:
    seen: dict[str, int] = {}
    # Faults wait for the first good row: a file with none is one problem, not thousands.
    waiting: list[UnreadableFile] = []
    for number, line in enumerate(_lines(path), 1):
        if not line or line.isspace():
            continue
        try:
            row = _row(line, number)
            if (first := seen.setdefault(row.row_id, number)) != number:
                raise UnreadableFile(
                    f"The id {row.row_id!r} was already used on line {first}. Give each row its own id.",
                    f"id {row.row_id!r} 已在第 {first} 行用过。请为每行指定不同的 id。",
                )
        except UnreadableFile as problem:
            fault = type(problem)(f"Line {number}: {problem.english}", f"第 {number} 行：{problem.chinese}")
            if seen:
                yield fault
            else:
                waiting.append(fault)
            continue
        yield from waiting
        waiting.clear()
        yield row
    if not seen:
        faults = [fault for fault in waiting if not isinstance(fault, EmptyFile)]
        raise _no_rows(faults[0]) if faults else problems.empty()


def _no_rows(first: UnreadableFile) -> UnreadableFile:
    return UnreadableFile(f"No row can be read. {first.english}", f"没有可读取的行。{first.chinese}")


def _lines(path: str) -> Iterator[str]:
    packed = path.lower().endswith(".gz")
    if packed:
        _check_unpacked_size(path)
    with gzip.open(path) if packed else open(path, "rb") as file:
        block = file.read(_BLOCK_BYTES)
        while block:
            # UTF-16 cannot be cut at a newline byte, so it is read whole.
            block += file.read() if block.startswith(_UTF_16_MARKS) else file.readline()
            yield from with_newlines(decode(block)).removesuffix("\n").split("\n")
            block = file.read(_BLOCK_BYTES)


def _check_unpacked_size(path: str) -> None:
    """A gzip file's stated size wraps round at 4 GiB and covers only its last part, so count instead."""
    with gzip.open(path) as file:
        while file.read(_BLOCK_BYTES):
            if file.tell() > settings.MAX_UNPACKED_BYTES:
                raise problems.too_large_unpacked()


def _row(line: str, number: int) -> Document:
    fields = _fields(line)
    text, row_id = fields.get("text"), fields.get("id")
    if not isinstance(text, str):
        raise UnreadableFile(
            'The row has no text. Put it in a string named "text".', '该行没有文字。请把文字写在字符串字段 "text" 中。'
        )
    if not text or text.isspace():
        raise EmptyFile(
            "The row's text is empty. Fill it in or remove the row.", "该行的文字是空的。请补上或删除该行。"
        )
    if isinstance(row_id, bool | list | dict):
        raise UnreadableFile("The id is not a string or a number. Make it one.", "id 不是字符串或数字。请改正。")
    if not isinstance(row_id, str):
        row_id = scalar(row_id)
    row = Document(text, scalar(fields.get("title")), row_id or str(number), metadata_of(fields))
    if _ESCAPED_SURROGATE.search(line):
        try:
            json.dumps([row.text, row.title, row.row_id, row.metadata], ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            half = f"\\u{ord(error.object[error.start]):04x}"
            raise UnreadableFile(
                f"{half} is half a character (a lone surrogate) and cannot be stored. Complete or remove it.",
                f"{half} 只是半个字符（孤立代理项），无法保存。请补全或删除。",
            ) from None
    return row


def _fields(line: str) -> dict[str, Any]:
    try:
        # Files that were joined together keep a byte order mark at each seam.
        parsed = _JSON.decode(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        parsed = None
    if not isinstance(parsed, dict):
        raise UnreadableFile(
            'It is not a JSON object. Write one {"id": …, "title": …, "text": …} on each line.',
            '该行不是 JSON 对象。请每行写一个 {"id": …, "title": …, "text": …}。',
        )
    return {key.strip().lower(): value for key, value in parsed.items()}
