"""Find a table's header, and write each row so that it explains itself. Every format's tables come through here."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from typing import NamedTuple

from youju.ingest.readers.layout import one_line, row_line
from youju.text.fold import fold

ROWS_SEARCHED_FOR_HEADER = 30
MOST_COLUMNS = 100  # Of a table inside a document. A wider one keeps its rows as they are.
NUMBER = re.compile(r"-?\d[\d.,:/ -]*")
LONGEST_REPEATED = 80  # A label stands in every row, and a merged cell in each that it spans.
# What a form asks for, in the cell before each answer.
_FIELD = re.compile(
    r".{0,30}:|.{0,4}(?:姓名|名称|别名|性别|年龄|籍贯|民族|国籍|[生卒]年|年[月代]|朝代|日期|时间|地[点址]|电话|邮箱|编号"
    r"|单位|职[务称业]|学历|[作译]者|负责人|联系人|金额|面积|类[型别]|状态|版本|[标主]题|备注)"
    r"|(?:\w+ )?(?:name|title|author|date|time|born|died|age|sex|gender|nationality|occupation|address|location|phone"
    r"|e-?mail|owner|status|version|type|subject)"
)


class Row(NamedTuple):
    number: int  # From 1: the line on which a CSV row begins, or the row's number in its sheet.
    cells: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """Empty rows and columns are left out. The header and every row have the same number of cells."""

    name: str  # The sheet's name, or the file's without its suffix.
    titles: tuple[Row, ...]  # The lines above the header, with their filled cells only.
    header: Row
    rows: tuple[Row, ...]


def table_of(name: str, rows: list[Row]) -> Table:
    at = _header_index(rows[:ROWS_SEARCHED_FOR_HEADER])
    titles = tuple(Row(row.number, tuple(filter(None, row.cells))) for row in rows[:at])
    used = sorted({column for row in rows[at:] for column, cell in enumerate(row.cells) if cell})
    header, *body = (
        Row(number, tuple(cells[column] if column < len(cells) else "" for column in used))
        for number, cells in rows[at:]
    )
    names = [*filter(None, header.cells)]
    if titles and len(titles[-1].cells) > 1 and len(set(names)) < len(names):
        above = dict(enumerate(rows[at - 1].cells))
        header = _under_groups(header, [above.get(column, "") for column in used])
    return Table(name, titles, header, tuple(body))


def _under_groups(header: Row, groups: list[str]) -> Row:
    """Columns of one name are told apart by the group above each, which is written over its first column."""
    spread: Iterator[str] = accumulate(groups, lambda before, group: group or before)
    pairs = zip_longest(spread, header.cells, fillvalue="")
    return Row(header.number, tuple(name if group in ("", name) else f"{group} {name}" for group, name in pairs))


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
    """A row of group names has gaps that the second row fills with words, and only the third has numbers.

    A name that is merged down both rows shows it too.
    """
    has_gaps = any(below and not above for above, below in zip_longest(row, second))
    is_merged = any(above and above == below for above, below in zip(row, second, strict=False))
    has_numbers = any(name and NUMBER.fullmatch(value) for name, value in zip(second, third, strict=False))
    return has_gaps and not any(map(NUMBER.fullmatch, second)) and (has_numbers or is_merged)


def lines_of(table: Table) -> Iterator[tuple[int, str]]:
    """Each row's number and text."""
    for number, cells in table.titles:
        yield number, one_line(" ".join(cells))
    yield table.header.number, row_line(table.header.cells)
    labels = [f"{one_line(name)[:LONGEST_REPEATED]}: " if name else "" for name in table.header.cells]
    is_form = _is_form(table)
    for number, cells in table.rows:
        if is_form or cells == table.header.cells:
            yield number, row_line(cells)
        else:
            yield number, row_line(label + cell for label, cell in zip(labels, cells, strict=True) if cell)


def _is_form(table: Table) -> bool:
    """Whether names and values alternate along each row, so that the first row names no columns."""
    if len(table.header.cells) not in (2, 4, 6):
        return False
    names = [cell for row in table.rows[:ROWS_SEARCHED_FOR_HEADER] for cell in row.cells[::2] if cell]
    names = list(dict.fromkeys(names))  # A column that repeats 负责人 or "author" holds values.
    return 2 * sum(bool(_FIELD.fullmatch(fold(name))) for name in names) >= max(len(names), len(table.rows[:4]), 1)
