"""A table reads the same in every format."""

import docx
import openpyxl
import pptx
import pytest
from sample_files import written

from youju.ingest.readers import read_file

MERGING = ("docx", "pptx", "html", "xlsx")
FORMATS = (*MERGING, "md", "csv")


def saved(folder, kind, table):
    """A cell `^` is merged with the one above it, and `<` with the one before."""
    rows, path = [line.split(",") for line in table.split()], str(folder / f"a.{kind}")
    if kind == "csv":
        return written(folder / "a.csv", table.replace(" ", "\n"))
    if kind == "md":
        return written(folder / "a.md", "\n".join(map(" | ".join, [rows[0], ["---"] * len(rows[0]), *rows[1:]])))
    cells = [
        (y, x, text, run_of("^", [one[x] for one in rows[y + 1 :]]), run_of("<", row[x + 1 :]))
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
        if text not in ("^", "<")
    ]
    if kind == "html":
        tags = (
            "".join(
                f"<td rowspan={down + 1} colspan={across + 1}>{text}" for y, _, text, down, across in cells if y == at
            )
            for at in range(len(rows))
        )
        return written(folder / "a.html", f"<table><tr>{'<tr>'.join(tags)}</table>")
    if kind == "xlsx":
        file = openpyxl.Workbook()
        for y, x, text, down, across in cells:
            file.active.cell(y + 2, x + 2, text or None)
            if down or across:
                file.active.merge_cells(None, y + 2, x + 2, y + 2 + down, x + 2 + across)
    else:
        file, size = docx.Document() if kind == "docx" else pptx.Presentation(), (len(rows), len(rows[0]))
        grid = (
            file.add_table(*size)
            if kind == "docx"
            else file.slides.add_slide(file.slide_layouts[6]).shapes.add_table(*size, 0, 0, 99, 99).table
        )
        for y, x, text, down, across in cells:
            if down or across:
                grid.cell(y, x).merge(grid.cell(y + down, x + across))
            grid.cell(y, x).text = text
    file.save(path)
    return path


def run_of(mark, cells):
    return next((at for at, cell in enumerate(cells) if cell != mark), len(cells))


def rows_in(path):
    return [line for line in read_file(path).text.split("\n") if line.startswith("| ")]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_question_about_a_column_is_answered_by_its_row(tmp_path, library, kind):
    library.add(path := saved(tmp_path, kind, "寺院,住持,藏经 云溪寺,,420 白石寺,道远,310 青莲寺,法海,95"))
    assert rows_in(path)[:2] == ["| 寺院 | 住持 | 藏经 |", "| 寺院: 云溪寺 | 藏经: 420 |"]
    quotes = [one.text for one in library.ask("白石寺的住持是谁？").sentences]
    assert quotes == ["| 寺院: 白石寺 | 住持: 道远 | 藏经: 310 |"]
    assert library.verify("白石寺的住持是道远。").status == "supported"
    assert library.verify("白石寺的住持是法海。").status != "supported"


@pytest.mark.parametrize("kind", MERGING)
def test_merged_cells_keep_each_value_under_its_own_name(tmp_path, kind):
    table = "州,寺院,去年,<,今年,< ^,^,收,支,收,支 洛州,白石寺,1,2,3,4 ^,云溪寺,停办,<,7,8"
    assert rows_in(saved(tmp_path, kind, table))[1:] == [
        "| 州: 洛州 | 寺院: 白石寺 | 去年 收: 1 | 去年 支: 2 | 今年 收: 3 | 今年 支: 4 |",
        "| 州: 洛州 | 寺院: 云溪寺 | 去年 收: 停办 | 今年 收: 7 | 今年 支: 8 |",
    ]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_form_s_first_row_names_no_columns(tmp_path, kind):
    rows = rows_in(saved(tmp_path, kind, "姓名,玄奘,俗姓,陈 籍贯,洛州,生年,602"))
    assert rows == ["| 姓名 | 玄奘 | 俗姓 | 陈 |", "| 籍贯 | 洛州 | 生年 | 602 |"]


@pytest.mark.parametrize(
    ("markup", "last"),
    [
        ("<tr><td>玄奘<td>602<tr><td>义净<td>635", "| 义净 | 635 |"),
        ("<tr><td>甲<td>1990<tr><td>乙<td>1991", "| 乙 | 1991 |"),
        ("<tr><td>寺<td>2023<tr><td>白石<td>12", "| 寺: 白石 | 2023: 12 |"),
        ("<tr><th>师承<td>戒贤<tr><th>宗派<td>法相", "| 宗派 | 法相 |"),
        ("<tr><th>名<th>州<tr><td>玄奘<td>洛州<tr><td colspan=2>东晋", "| 东晋 |"),
        ("<tr><th>名<th>州<tr><td>玄奘<td>洛州</table><table><tr><td>甲<td>乙", "| 甲 | 乙 |"),
        ("<tr><td><table><tr><th>名<th>州<tr><td>玄奘<td>洛州</table>", "| 名: 玄奘 | 州: 洛州 |"),
    ],
)
def test_only_a_header_lends_its_names(tmp_path, markup, last):
    assert rows_in(written(tmp_path / "a.html", f"<table>{markup}</table>"))[-1] == last


def test_markdown_rows_stay_on_their_lines_and_code_stays_as_written(tmp_path):
    table = "| 名 | 见 |\n|:-|-:|\n| 玄奘 | [[西域记|记]] a\\|b |\n"
    text = read_file(written(tmp_path / "a.md", f"```\n{table}```\n{table}完")).text
    assert text == f"```\n{table}```\n| 名 | 见 |\n|:-|-:|\n| 名: 玄奘 | 见: [[西域记|记]] a\\|b |\n完"
