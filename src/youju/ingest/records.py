"""Read a person's list of records, however it was saved, into fields with known names."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from youju.errors import InvalidInput, UnreadableFile
from youju.ingest.readers import problems, suffix_of
from youju.ingest.readers.files import check_file
from youju.ingest.readers.plain import read_text
from youju.ingest.readers.tables import ROWS_SEARCHED_FOR_HEADER, Table, read_tables
from youju.paths import on_disk
from youju.text.fold import fold

_HEADER_CHARACTERS = 20_000
_FENCE = re.compile(r"\A\s*?^```\w*$|^```(?=\s*\Z)", re.MULTILINE)  # Around what was copied from a chat.
_NO_DATA = re.compile(r"```\w*|:?-[-:]*")  # A fence, or the rule under a Markdown table's header.
_TOTAL = re.compile(r"(?:(?:grand )?total|sum|[合总總小][计計])[:：]?(?:\t-?[\d.,]+)+", re.IGNORECASE)
_INSTRUCTIONS = re.compile(r"readme|about|instructions|.{0,4}说明")
_YES_OR_NO = dict.fromkeys("true yes y 1 1.0 是".split(), True) | dict.fromkeys("false no n 0 0.0 否".split(), False)


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]  # By header, as written.

    def pick(self, headers: str) -> Any:
        """The first of these space-separated headers that has a value, else None."""
        values = map(self.fields.get, _matching(headers, tuple(self.fields)))
        return next((value for value in values if value not in (None, "")), None)

    def has(self, headers: str) -> bool:
        return bool(_matching(headers, tuple(self.fields)))


@contextmanager
def at_line(path: str, record: Record) -> Iterator[None]:
    """Makes a refusal name the record's file and line."""
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(
            f"{path}, line {record.line}: {error.english}", f"{path} 第 {record.line} 行：{error.chinese}"
        ) from None


def yes_or_no(value: object) -> bool | None:
    """None for anything else."""
    return _YES_OR_NO.get(fold(str(value)).strip())


def whole_number(text: str) -> str:
    """A spreadsheet may have saved 12 as 12.0 or 1.20E+01."""
    if re.fullmatch(r"-?\d\.\d+E\+0\d", text) and float(text).is_integer():
        return str(int(float(text)))
    return re.sub(r"^(\d+)\.0+$", r"\1", text)


@lru_cache(maxsize=1000)
def _matching(headers: str, written: tuple[str, ...]) -> list[str]:
    return [one for header in headers.split() for one in written if header_key(one) == header_key(header)]


def header_key(header: str) -> str:
    """The same for every script, case and spacing of a header."""
    return re.sub(r"[\W_]+", "", fold(header))


def read_records(path: str, headers: str = "", *, lines_as: str | None = None) -> Iterator[Record]:
    """From CSV, TSV, XLSX, JSON Lines or a JSON array. The expected `headers` tell the header from titles above it.

    With `lines_as`, a file with no such header is a list: each line is a record with that one field.
    """
    known, suffix, spelt = set(map(header_key, headers.split())), suffix_of(path), on_disk(path)
    try:
        delimiter = ""
        if suffix not in (".xlsx", ".xls", ".ods"):
            with problems.explained():
                check_file(spelt)
                text = _FENCE.sub("", read_text(spelt))
            if suffix in (".json", ".jsonl", ".ndjson"):
                yield from _json_records(path, text)
                return
            delimiter = _delimiter_of_header(text, known, 1 if lines_as else ROWS_SEARCHED_FOR_HEADER)
            if lines_as and not delimiter:
                lines = enumerate(map(str.strip, text.split("\n")), 1)
                yield from (Record(number, {lines_as: line}) for number, line in lines if line)
                return
        tables = list(read_tables(spelt, delimiter=delimiter))
        for table in [one for one in tables if not _is_about_the_others(one)] or tables:
            yield from _table_records(table, known)
    except UnreadableFile as problem:
        raise InvalidInput(f"{path}: {problem.english}", f"{path}：{problem.chinese}") from problem


def _known_among(cells: Iterable[str], known: set[str]) -> int:
    return len(known.intersection(map(header_key, cells)))


def _delimiter_of_header(text: str, known: set[str], rows: int) -> str:
    """What parts two expected headers in the first line that has any; else ""."""
    for line in [line for line in text[:_HEADER_CHARACTERS].split("\n") if line.strip()][:rows]:
        found = {one: _known_among(line.split(one), known) for one in "\t,;，；|"}
        if most := max(found.values()):
            return max(found, key=found.__getitem__) if most > 1 else ""
    return ""


def _is_about_the_others(table: Table) -> bool:
    return len(table.header.cells) == 1 and bool(_INSTRUCTIONS.fullmatch(header_key(table.name)))


def _table_records(table: Table, known: set[str]) -> Iterator[Record]:
    rows = [row for row in (table.header, *table.rows) if not _NO_DATA.fullmatch("".join(row.cells))]
    if not rows:
        return
    counts = (_known_among(row.cells, known) for row in rows[:ROWS_SEARCHED_FOR_HEADER])
    at, count = next(((at, count) for at, count in enumerate(counts) if count), (0, 0))
    # A title with a comma in it is as wide as a narrow table's header.
    header, *body = rows[at if count > 1 else 0 :]
    keys = [name or str(number) for number, name in enumerate(header.cells, 1)]
    if twice := next((key for key in keys if keys.count(key) > 1 and header_key(key) in known), None):
        raise UnreadableFile(
            f"Line {header.number}: two columns are called {twice}. Merge them, or rename one.",
            f"第 {header.number} 行：有两列都叫“{twice}”。请合并，或给其中一列改名。",
        )
    if body and _TOTAL.fullmatch("\t".join(filter(None, body[-1].cells))):
        body.pop()
    for number, cells in body:
        # Tables that were joined together repeat their header.
        if cells != header.cells or len(cells) == 1:
            yield Record(number, dict(zip(keys, cells, strict=True)))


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
