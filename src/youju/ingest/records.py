"""Read a person's list of records, however it was saved, into fields with known names."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from youju.errors import InvalidInput, UnreadableFile
from youju.ingest.readers import problems, suffix_of
from youju.ingest.readers.files import check_file
from youju.ingest.readers.plain import read_text
from youju.ingest.readers.tables import read_tables
from youju.text.fold import fold


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]  # By header, as written.

    def pick(self, headers: str) -> Any:
        """The first of these space-separated headers that has a value, else None."""
        values = map(self.fields.get, _matching(headers, tuple(self.fields)))
        return next((value for value in values if value not in (None, "")), None)

    def has(self, headers: str) -> bool:
        return bool(_matching(headers, tuple(self.fields)))


@lru_cache(maxsize=1000)
def _matching(headers: str, written: tuple[str, ...]) -> list[str]:
    return [one for header in headers.split() for one in written if header_key(one) == header_key(header)]


def header_key(header: str) -> str:
    """The same for every script, case and spacing of a header."""
    return re.sub(r"[\W_]+", "", fold(header))


def read_records(path: str, *, lines_as: str | None = None) -> Iterator[Record]:
    """From CSV, TSV, XLSX, JSON Lines or a JSON array. With `lines_as`, each line is a record with that one field."""
    try:
        if lines_as or suffix_of(path) in (".json", ".jsonl", ".ndjson"):
            with problems.explained():
                check_file(path)
                text = read_text(path)
            if lines_as:
                lines = enumerate(map(str.strip, text.split("\n")), 1)
                yield from (Record(number, {lines_as: line}) for number, line in lines if line)
            else:
                yield from _json_records(path, text)
            return
        for table in read_tables(path):
            keys = [header or str(number) for number, header in enumerate(table.header.cells, 1)]
            yield from (
                Record(number, dict(zip(keys, map(str.strip, cells), strict=True))) for number, cells in table.rows
            )
    except UnreadableFile as problem:
        raise InvalidInput(f"{path}: {problem.english}", f"{path}：{problem.chinese}") from problem


def _json_records(path: str, text: str) -> Iterator[Record]:
    is_whole = text.lstrip().startswith("[") or (suffix_of(path) == ".json" and not re.search(r"}\s*\n\s*{", text))
    for number, piece in enumerate([text] if is_whole else text.split("\n"), 1):
        if not piece.strip():
            continue
        try:
            parsed = json.loads(piece)
            json.dumps(parsed, ensure_ascii=False).encode()  # Refuses half a character.
        except (ValueError, RecursionError) as error:
            raise _not_an_object(path, number - 1 + getattr(error, "lineno", 1)) from error
        if is_whole and isinstance(parsed, dict):
            # As in {"nodes": […], "links": […]}.
            parsed = [
                row for rows in parsed.values() if isinstance(rows, list) for row in rows if isinstance(row, dict)
            ] or [parsed]
        for line, row in enumerate(parsed if is_whole and isinstance(parsed, list) else [parsed], number):
            if not isinstance(row, Mapping):
                raise _not_an_object(path, line)
            yield Record(line, dict(row))


def _not_an_object(path: str, line: int) -> InvalidInput:
    return InvalidInput(
        f"{path}, line {line}: this is not a JSON object. Write one {{…}} on each line.",
        f"{path} 第 {line} 行不是 JSON 对象。请每行写一个 {{…}}。",
    )
