"""The cells of CSV, TSV and XLSX files, as text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import islice

from youju import settings
from youju.errors import UnreadableFile
from youju.ingest.readers import problems
from youju.ingest.readers.headers import LONGEST_REPEATED, Row

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ \t,;]*\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 2**18
_SAMPLE_ROWS = 100
_NO_DELIMITER = "\x1f"  # The unit separator, which nobody types.
_END = "\0"  # A last line, which an unclosed quotation mark would swallow. Text never holds it.


def delimited_rows(text: str, *, likeliest: str, delimiter: str = "") -> Iterator[Row]:
    csv.field_size_limit(settings.MAX_FILE_BYTES)
    if stated := _SEPARATOR_LINE.match(text):
        delimiter, text = stated[1], "\n" + text[stated.end() :]
    else:
        delimiter = delimiter or _delimiter(text[:_SAMPLE_CHARACTERS], likeliest)
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
    number = 1
    for cells in reader:
        if cells == [_END]:
            return
        if cells and cells[-1].endswith(_END):
            raise UnreadableFile(
                f'Line {number}: a quotation mark (") opens a cell and is never closed. Close or remove it.',
                f'第 {number} 行：单元格开头的引号（"）没有闭合。请补全或删除。',
            )
        yield Row(number, tuple(map(str.strip, cells)))
        number = reader.line_num + 1


def _delimiter(sample: str, likeliest: str) -> str:
    """The one that cuts most rows into the same number of cells. `csv.Sniffer` fails on title lines."""
    widths = {}
    for candidate in likeliest + "\t;,":
        rows = csv.reader(io.StringIO(sample), delimiter=candidate, skipinitialspace=True)
        widths[candidate] = [len(row) for row in islice(filter(None, rows), _SAMPLE_ROWS)]
    regular = {
        candidate: max(Counter(width for width in found if width > 1).values(), default=0)
        for candidate, found in widths.items()
    }
    best = max(regular, key=regular.__getitem__)
    cut = [width > 1 for width in widths[best]]
    # Missing from the first row and from most others, it is only punctuation in a list of one column.
    return _NO_DELIMITER if any(cut) and not cut[0] and 3 * sum(cut) < len(cut) else best


def workbook_sheets(path: str) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each sheet's name and rows."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    from youju.ingest.readers.archives import check_archive

    check_archive(path)
    with open(path, "rb") as file, CalamineWorkbook.from_filelike(file) as book:
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            try:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            except CalamineError as error:
                raise _too_many_cells(about.name) if "limit" in str(error) else problems.corrupt() from None
            if sheet.start is not None:
                rows = (tuple(map(_written, cells)) for cells in sheet.iter_rows())
                yield about.name, _merged_down(rows, sheet.merged_cell_ranges, first_column=sheet.start[1])


def _merged_down(
    rows: Iterator[tuple[str, ...]], merged: list[tuple[tuple[int, int], tuple[int, int]]], *, first_column: int
) -> Iterator[Row]:
    """A sheet holds a merged cell's value in its first row only, though it speaks for each."""
    beginning: dict[int, dict[int, int]] = {}
    for (top, left), (bottom, _) in merged:
        beginning.setdefault(top, {})[left - first_column] = bottom
    held: dict[int, tuple[int, str]] = {}
    for at, cells in enumerate(rows):
        if held := {column: one for column, one in held.items() if one[0] >= at}:
            cells = tuple(cell or held.get(column, (0, ""))[1] for column, cell in enumerate(cells)) * any(cells)
        for column, bottom in beginning.get(at, {}).items():
            if 0 <= column < len(cells) and len(cells[column]) <= LONGEST_REPEATED:
                held[column] = bottom, cells[column]
        yield Row(at + 1, cells)


def _too_many_cells(sheet: str) -> UnreadableFile:
    return UnreadableFile(
        f"The sheet {sheet!r} spans too many cells. Clear any stray cells far from the table, or split it.",
        f"工作表 {sheet!r} 的范围过大。请清除远离表格的零散单元格，或拆分表格。",
    )


def _written(value: object) -> str:
    """A cell's value as a person would write it."""
    match value:
        case str():
            return value.replace("\r\n", "\n").replace("\r", "\n").strip()
        case bool():
            return str(value).upper()
        case float():
            # Fifteen digits are all that a spreadsheet shows; the rest is rounding noise.
            return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case time():
            return value.isoformat("seconds")
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)
