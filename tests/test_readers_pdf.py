"""A PDF reads as its author typed it, wherever the typesetter put the glyphs."""

import pytest
from sample_files import lines_from, pdf, written

from youju.ingest.readers import read_file

WRAPPED = "林若水生于泉州。林若水在\n1911年创办了海滨书院，书\n院共有学生一百二十人，后\n来迁往厦门。"
WHOLE = WRAPPED.replace("\n", "")


@pytest.fixture
def read(tmp_path):
    return lambda *pages: read_file(written(tmp_path / "a.pdf", pdf(pages)))


@pytest.mark.parametrize(
    ("rise", "size", "mark", "text"),
    [
        (4, 7, "1", "in 645¹ and"),
        (5.5, 8, "12", "in 645¹² and"),
        (4, 7, "-3", "in 645⁻³ and"),
        (4, 7, "1,4", "in 645¹,⁴ and"),
        (4, 7, "th", "in 645th and"),
        (-2, 7, "2", "in 645₂ and"),
        (0, 7, "1", "in 6451 and"),
        (0.4, 10, "1", "in 6451 and"),
    ],
)
def test_only_small_type_off_the_baseline_is_kept_apart(read, rise, size, mark, text):
    after = 76 + 0.6 * size * len(mark)
    assert read([(40, 700, 10, "in 645"), (76, 700 + rise, size, mark), (after, 700, 10, " and")]).text == text


def test_a_note_s_mark_ends_with_its_sentence(library, write):
    page = [(40, 700, 10, "Faxian sailed in 412."), (166, 704, 7, "3"), (170.2, 700, 10, " Rain fell on the hills.")]
    library.add(write({"a.pdf": pdf([page])}))
    assert [one.text for one in library.ask("When did Faxian sail?").sentences] == ["Faxian sailed in 412.³"]


def test_a_chinese_paragraph_is_whole_across_lines_columns_and_pages(read, library, tmp_path):
    lines = WRAPPED.split("\n")
    assert read(f"海滨书院志\n{WRAPPED}\n附记").text == f"海滨书院志\n{WHOLE}\n附记"
    assert read(lines_from(700, "\n".join(lines[:2])) + lines_from(700, "\n".join(lines[2:]), x=300)).text == WHOLE
    document = read("\n".join(lines[:2]), "\n".join(lines[2:]))
    assert (document.text, document.pages) == (WHOLE, (0, WHOLE.index("院共有")))
    library.add(tmp_path / "a.pdf")
    [found] = library.locate("书院共有学生一百二十人")
    assert (found.match, found.quote) == ("exact", "书院共有学生一百二十人")


@pytest.mark.parametrize(
    "text",
    [
        "玄奘，唐代僧人，洛州人\n义净，唐代僧人，齐州人\n法显，东晋僧人，平阳人",
        "一、整理历年所藏的经卷\n二、编写全部经卷的目录。",
        "白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。",
    ],
)
def test_lists_and_verse_keep_their_lines(read, text):
    assert read(text).text == text


def test_a_table_s_cells_and_rows_stay_apart(read):
    rows = [("寺院名称", "历任住持"), ("白石禅寺", "道远法师。")]
    page = [(40 + 100 * x, 700 - 14 * y, 10, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert read(page).text == "寺院名称 历任住持\n白石禅寺 道远法师。"


def test_a_line_drawn_font_by_font_is_read_in_its_order(read):
    # One text object with a hole in it, and then what fills the hole.
    page = [(40, 700, 10, "他说\t色即是空\t一句"), (60, 700, 10, "“"), (106, 700, 10, "”")]
    assert read(page).text == "他说“色即是空”一句"


@pytest.mark.parametrize("text", ["带回佛经657部，藏于长安", "NOTES ON TRANSLATION"])
def test_letter_spacing_makes_no_spaces(read, text):
    page, x = [], 40
    for character in text:
        page.append((x, 700, 10, character))
        x += (6 if character.isascii() else 10) + 3.5
    assert read(page).text == text


def framed(number, body):
    return [(40, 780, 8, f"书院研究 {number + 44}"), *lines_from(740, body), (40, 30, 8, f"第 {number} 页 共 2 页")]


def test_running_heads_and_feet_do_not_cut_a_sentence(read):
    lines = WRAPPED.split("\n")
    assert read(framed(1, "\n".join(lines[:2])), framed(2, "\n".join(lines[2:]))).text == WHOLE


def test_a_hyphenated_word_is_joined_across_a_page_number(read):
    text = read("He began the long and hard trans-\n7", "lation of the book in winter.\n8").text
    assert text == "He began the long and hard translation\nof the book in winter."


def test_a_form_keeps_the_line_that_heads_each_page(read):
    pages = [
        [(40, 780, 10, f"Receipt {number}"), *lines_from(700, f"Paid by {name}.")]
        for number, name in ((7, "A"), (8, "B"))
    ]
    assert read(*pages).text == "Receipt 7\nPaid by A.\nReceipt 8\nPaid by B."


def test_a_rare_character_does_not_shift_the_marks_after_it(read):
    assert read([(40, 700, 10, "𠀀𠀀共300"), (88, 704, 7, "2"), (92.2, 700, 10, "卷")]).text == "𠀀𠀀共300²卷"
