"""CSV, TSV and XLSX: find each table's header, and write each row so that it explains itself."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from youju.ingest.readers import problems
from youju.ingest.readers.document import Document
from youju.ingest.readers.files import check_file, suffix_of
from youju.ingest.readers.layout import joined, one_line, row_line
from youju.ingest.readers.plain import read_text
from youju.ingest.readers.sheets import Row, delimited_rows, workbook_sheets
from youju.paths import as_text

__all__ = ["ROWS_SEARCHED_FOR_HEADER", "Row", "Table", "read", "read_tables"]

ROWS_SEARCHED_FOR_HEADER = 30
_NUMBER = re.compile(r"-?\d[\d.,:/ -]*")
_LONGEST_LABEL = 80  # A label is repeated in every row.


@dataclass(frozen=True, slots=True)
class Table:
    """Empty rows and columns are left out. The header and every row have the same number of cells."""

    name: str  # The sheet's name, or the file's without its suffix.
    titles: tuple[Row, ...]  # The lines above the header, with their filled cells only.
    header: Row
    rows: tuple[Row, ...]


def read_tables(path: str, *, delimiter: str = "") -> Iterator[Table]:
    """Each sheet that holds anything. Raises `UnreadableFile` and nothing else."""
    suffix = suffix_of(path)
    if suffix in (".xls", ".ods"):
        raise problems.unsupported(suffix)
    with problems.explained():
        check_file(path)
        if suffix == ".xlsx":
            sheets: Iterable[tuple[str, Iterator[Row]]] = workbook_sheets(path)
        else:
            rows = delimited_rows(read_text(path), likeliest="\t" if suffix == ".tsv" else ",", delimiter=delimiter)
            sheets = [(os.path.splitext(as_text(os.path.basename(path)))[0], rows)]
        for name, rows in sheets:
            if filled := [row for row in rows if any(row.cells)]:
                yield _table(name, filled)


def _table(name: str, rows: list[Row]) -> Table:
    at = _header_index(rows[:ROWS_SEARCHED_FOR_HEADER])
    titles = tuple(Row(row.number, tuple(filter(None, row.cells))) for row in rows[:at])
    used = sorted({column for row in rows[at:] for column, cell in enumerate(row.cells) if cell})
    header, *body = (
        Row(number, tuple(cells[column] if column < len(cells) else "" for column in used))
        for number, cells in rows[at:]
    )
    return Table(name, titles, header, tuple(body))


def _header_index(rows: list[Row]) -> int:
    """The first row that is most of the table's width. The narrower ones above it are titles and notes."""
    widths = [sum(map(bool, row.cells)) for row in rows]
    counts = Counter(width for width in widths if width > 1)
    usual = max(counts, key=lambda width: (counts[width], width), default=1)
    at = next(index for index, width in enumerate(widths) if 2 * width > usual)
    if at + 2 < len(rows) and _is_above_header(*(row.cells for row in rows[at : at + 3])):
        at += 1
    # A wide row far down a narrow list is an entry with a remark, and not the header.
    return at if at <= 2 * counts.total() and at < len(rows) - 1 else 0


def _is_above_header(row: tuple[str, ...], second: tuple[str, ...], third: tuple[str, ...]) -> bool:
    """A row of group names has gaps that the second row fills with words, and only the third has numbers."""
    has_gaps = any(below and not above for above, below in zip_longest(row, second))
    return (
        has_gaps
        and not any(map(_NUMBER.fullmatch, second))
        and any(name and _NUMBER.fullmatch(value) for name, value in zip(second, third, strict=False))
    )


def read(path: str) -> Document:
    tables = list(read_tables(path))
    if not tables:
        raise problems.empty()
    titles = (cells[0] for _, cells in tables[0].titles if len(cells) == 1 and not cells[0].startswith("#"))
    title = one_line(next(titles, "")) if len(tables) == 1 else ""
    if suffix_of(path) == ".xlsx":
        # The colon makes the sheet's name a label: a bare first line would be taken for the file's title.
        blocks = (block for table in tables for block in (f"{table.name}:", *(line for _, line in _lines(table))))
        return Document(joined(blocks), title)
    # Each row stays on the line where the file has it.
    lines = dict(_lines(tables[0]))
    first, last = min(lines), max(lines)
    return Document("\n".join(lines.get(number, "") for number in range(first, last + 1)), title, first_line=first)


def _lines(table: Table) -> Iterator[tuple[int, str]]:
    for number, cells in table.titles:
        yield number, one_line(" ".join(cells))
    yield table.header.number, row_line(table.header.cells)
    labels = [f"{one_line(name)[:_LONGEST_LABEL]}: " if name else "" for name in table.header.cells]
    for number, cells in table.rows:
        yield number, row_line(label + cell for label, cell in zip(labels, cells, strict=True) if cell)
