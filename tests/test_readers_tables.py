"""CSV, TSV and XLSX."""

from datetime import date, datetime, time
from pathlib import Path

import pytest
from openpyxl import Workbook
from sample_files import written

from youju.errors import UnreadableFile
from youju.ingest.readers import Document, read_file
from youju.ingest.readers.tables import Row, Table, read_tables


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("stated", [True, False])
def test_header_is_found_below_titles_whatever_the_delimiter(tmp_path: Path, delimiter: str, stated: bool) -> None:
    lines = ["sep=|" if stated else "", "Translators, a list", "||", "|name||born", '|"A, B; C"||344', "", "|玄奘"]
    [table] = read_tables(written(tmp_path / "people.csv", "\r\n".join([*lines, "|D||1"]).replace("|", delimiter)))
    assert [row.number for row in table.titles] == [2]
    assert (table.name, table.header) == ("people", Row(4, ("name", "born")))
    assert table.rows == (Row(5, ("A, B; C", "344")), Row(7, ("玄奘", "")), Row(8, ("D", "1")))


def test_csv_rows_explain_themselves_and_stay_on_their_lines(tmp_path: Path) -> None:
    source = '\n译师表\n姓名,事迹\n玄奘,"西行\n求法"\n\n义净,\n法显,渡海\n'
    text = "译师表\n| 姓名 | 事迹 |\n| 姓名: 玄奘 | 事迹: 西行求法 |\n\n\n| 姓名: 义净 |\n| 姓名: 法显 | 事迹: 渡海 |"
    assert read_file(written(tmp_path / "a.csv", source)) == Document(text, "译师表", first_line=2)


@pytest.mark.parametrize("stray", ["Smith, John", "Smith; John"])
def test_a_list_of_one_column_keeps_its_header_and_its_cells(tmp_path: Path, stray: str) -> None:
    [table] = read_tables(written(tmp_path / "a.csv", f"name\n{stray}\n玄奘\n义净\n法显\n"))
    assert table.header == Row(1, ("name",))
    assert [row.cells for row in table.rows] == [(stray,), ("玄奘",), ("义净",), ("法显",)]


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("Person,,Work\nname,born,text\n玄奘,602,西域记", ("name", "born", "text")),
        (",a,b\nx,y,z\nu,v,w", ("", "a", "b")),
    ],
)
def test_group_names_are_not_the_header_but_a_blank_corner_is(
    tmp_path: Path, source: str, header: tuple[str, ...]
) -> None:
    [table] = read_tables(written(tmp_path / "a.csv", source))
    assert table.header.cells == header


def test_a_huge_field_is_read(tmp_path: Path) -> None:
    [table] = read_tables(written(tmp_path / "a.tsv", f"id\ttext\n1\t{'word, ' * 100_000}end"))
    assert table.rows == (Row(2, ("1", "word, " * 100_000 + "end")),)


def test_xlsx_values_are_written_naturally(tmp_path: Path) -> None:
    book = Workbook()
    book.active.title = "空"
    sheet = book.create_sheet("译师")
    sheet["B3"] = "名录"
    sheet.append([None, "项", "值"])
    values = [602.0, 0.1 + 0.2, date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), time(5, 6), True]
    for value in values:
        sheet.append([None, "甲", value])
    book.save(path := str(tmp_path / "a.xlsx"))
    expected = ["602", "0.3", "2024-01-02", "2024-01-02 03:04:00", "05:06:00", "TRUE"]
    rows = tuple(Row(number, ("甲", value)) for number, value in enumerate(expected, 5))
    assert list(read_tables(path)) == [Table("译师", (Row(3, ("名录",)),), Row(4, ("项", "值")), rows)]
    document = read_file(path)
    assert document.text.startswith("译师:\n\n名录\n\n| 项 | 值 |\n\n| 项: 甲 | 值: 602 |\n\n")
    assert (document.title, document.first_line) == ("名录", None)


def test_a_stray_cell_in_the_far_corner_is_explained(tmp_path: Path) -> None:
    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(path := str(tmp_path / "a.xlsx"))
    with pytest.raises(UnreadableFile, match="stray cells"):
        read_file(path)


def test_a_sheet_s_name_is_no_title(tmp_path: Path, library) -> None:
    book = Workbook()
    for row in (["name", "born"], ["玄奘", 602]):
        book.active.append(row)
    book.save(path := tmp_path / "people.xlsx")
    library.add(path)
    library.receive("sent.xlsx", iter([path.read_bytes()]))
    assert {one.title for one in library.sources()} == {"people", "sent"}
