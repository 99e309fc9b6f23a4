"""Read a person's list of records, however it was saved, into fields with known names."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from youju.errors import InvalidInput, UnreadableFile
from youju.ingest.readers import problems, suffix_of
from youju.ingest.readers.files import check_file
from youju.ingest.readers.plain import read_text
from youju.ingest.readers.tables import read_tables
from youju.text.fold import fold


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]  # By header, as `header_key` writes it.

    def pick(self, headers: str) -> Any:
        """The first of these space-separated headers that has a value, else None."""
        values = (self.fields.get(header_key(header)) for header in headers.split())
        return next((value for value in values if value not in (None, "")), None)

    def has(self, headers: str) -> bool:
        return any(header_key(header) in self.fields for header in headers.split())


def header_key(header: str) -> str:
    return re.sub(r"[\W_]+", "", fold(header))


def read_records(path: str) -> Iterator[Record]:
    """From CSV, TSV, XLSX, JSON Lines or a JSON array."""
    try:
        if suffix_of(path) in (".json", ".jsonl", ".ndjson"):
            with problems.explained():
                check_file(path)
                text = read_text(path)
            yield from _json_records(path, text)
            return
        for table in read_tables(path):
            keys = list(map(header_key, table.header.cells))
            yield from (
                Record(number, dict(zip(keys, map(str.strip, cells), strict=True))) for number, cells in table.rows
            )
    except UnreadableFile as problem:
        raise InvalidInput(f"{path}: {problem.english}", f"{path}：{problem.chinese}") from problem


def _json_records(path: str, text: str) -> Iterator[Record]:
    is_array = text.lstrip().startswith("[")
    for number, piece in enumerate([text] if is_array else text.split("\n"), 1):
        if not piece.strip():
            continue
        try:
            parsed = json.loads(piece)
            json.dumps(parsed, ensure_ascii=False).encode()  # Refuses half a character.
        except (ValueError, RecursionError) as error:
            raise _not_an_object(path, number - 1 + getattr(error, "lineno", 1)) from error
        for line, row in enumerate(parsed if is_array else [parsed], number):
            if not isinstance(row, Mapping):
                raise _not_an_object(path, line)
            yield Record(line, {header_key(key): value for key, value in row.items()})


def _not_an_object(path: str, line: int) -> InvalidInput:
    return InvalidInput(
        f"{path}, line {line}: this is not a JSON object. Write one {{…}} on each line.",
        f"{path} 第 {line} 行不是 JSON 对象。请每行写一个 {{…}}。",
    )
