"""CSV, TSV and XLSX, as tables and as text."""

import os
from collections.abc import Iterable, Iterator

from youju.ingest.readers import problems
from youju.ingest.readers.document import Document
from youju.ingest.readers.files import check_file, suffix_of
from youju.ingest.readers.headers import ROWS_SEARCHED_FOR_HEADER, Row, Table, lines_of, table_of
from youju.ingest.readers.layout import joined, one_line
from youju.ingest.readers.plain import read_text
from youju.ingest.readers.sheets import delimited_rows, workbook_sheets
from youju.paths import as_text

__all__ = ["ROWS_SEARCHED_FOR_HEADER", "Row", "Table", "read", "read_tables"]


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
                yield table_of(name, filled)


def read(path: str) -> Document:
    tables = list(read_tables(path))
    if not tables:
        raise problems.empty()
    titles = (cells[0] for _, cells in tables[0].titles if len(cells) == 1 and not cells[0].startswith("#"))
    title = one_line(next(titles, "")) if len(tables) == 1 else ""
    if suffix_of(path) == ".xlsx":
        # The colon makes the sheet's name a label: a bare first line would be taken for the file's title.
        blocks = (block for table in tables for block in (f"{table.name}:", *(line for _, line in lines_of(table))))
        return Document(joined(blocks), title)
    # Each row stays on the line where the file has it.
    lines = dict(lines_of(tables[0]))
    first, last = min(lines), max(lines)
    return Document("\n".join(lines.get(number, "") for number in range(first, last + 1)), title, first_line=first)
