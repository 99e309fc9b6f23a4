"""The tables of HTML, DOCX and PPTX. Unlike a CSV file's, their cells may be merged, or only lay out a page."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from youju.ingest.readers.headers import LONGEST_REPEATED, MOST_COLUMNS, NUMBER, Row, Table, lines_of, table_of
from youju.ingest.readers.layout import one_line, row_line

_MOST_BLOCKS_IN_A_CELL = 3
_LONGEST_UNMARKED_NAME = 40
_YEAR = re.compile(r"(?:19|20)\d\d")


class Cell(NamedTuple):
    blocks: list[str]
    columns: int = 1
    rows: int = 1
    is_continued: bool = False  # It is the lower part of the cell above.
    is_head: bool = False  # The file marks it as a heading.


def span_of(attribute: str | None) -> int:
    found = re.match(r"\s*([0-9]{1,5})", attribute or "")
    return max(int(found[1]), 1) if found else 1


def table_blocks(rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    """A line for each row. A row that only lays out a page gives the blocks in its cells."""
    labelled = _labelled(rows)
    for number, row in enumerate(rows):
        if _is_layout(row):
            yield from (block for cell in row for block in cell.blocks)
        else:
            yield labelled.get(number) or row_line(map(_text, row))


def _is_layout(row: Sequence[Cell]) -> bool:
    cells = ([block for block in cell.blocks if block.strip()] for cell in row)
    return any(len(cell) > _MOST_BLOCKS_IN_A_CELL or any(block.startswith("| ") for block in cell) for cell in cells)


def _text(cell: Cell) -> str:
    return one_line(" ".join(cell.blocks))


def _labelled(rows: Sequence[Sequence[Cell]]) -> dict[int, str]:
    """The lines by row, or none when the table has no header."""
    if len(rows) < 2 or _is_layout(rows[0]):
        return {}
    aligned: list[Row] = []
    for number, cells in enumerate(_aligned(rows)):
        if len(cells) > MOST_COLUMNS:
            return {}
        # One cell across the columns heads a section, and is no value of the first.
        is_banner = len(rows[number]) == 1 and rows[number][0].columns >= len(cells) > 1
        if any(cells) and not (is_banner and aligned):
            aligned.append(Row(number, tuple(cells)))
    if not aligned:
        return {}
    table = table_of("", aligned)
    return dict(lines_of(table)) if _has_header(table, rows[table.header.number]) else {}


def _aligned(rows: Sequence[Sequence[Cell]]) -> Iterator[list[str]]:
    """Each row's text by column. A cell that is merged down the rows speaks for each of them."""
    above: list[str] = []
    last_rows: dict[int, int] = {}  # By column, where a merged cell ends.
    for number, row in enumerate(rows):
        repeated = {column: text for column, text in enumerate(above) if len(text) <= LONGEST_REPEATED}
        texts: list[str] = []
        for cell in (*row, None):
            while last_rows.get(len(texts), -1) >= number:
                texts.append(repeated.get(len(texts), ""))
            if cell and len(texts) <= MOST_COLUMNS:
                start, width = len(texts), min(cell.columns, MOST_COLUMNS)
                texts += [_text(cell) or repeated.get(start, "") * cell.is_continued, *[""] * (width - 1)]
                last_rows.update(dict.fromkeys(range(start, start + width), number + cell.rows - 1))
        yield texts if any(map(_text, row)) else []
        above = texts


def _has_header(table: Table, first: Sequence[Cell]) -> bool:
    filled = [cell for cell in first if _text(cell)]
    if len(table.header.cells) < 2:
        return False
    if any(cell.is_head for cell in filled):
        return all(cell.is_head for cell in filled)
    for column, name in enumerate(table.header.cells):
        # A year may name a column, but not a column of years.
        is_year = _YEAR.fullmatch(name) and not any(_YEAR.fullmatch(row.cells[column]) for row in table.rows)
        if len(name) > _LONGEST_UNMARKED_NAME or (NUMBER.fullmatch(name) and not is_year):
            return False
    return True
