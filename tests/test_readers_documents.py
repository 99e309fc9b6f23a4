"""PDF, DOCX, EPUB and PPTX."""

from pathlib import Path

import docx
import pptx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from sample_files import epub, pdf, written

from youju.ingest.readers import Document, read_file


def test_pdf_pages_begin_where_their_text_does(tmp_path: Path) -> None:
    content = pdf(["First line\nsecond line", "", "玄奘西行。", ""], title="西域记")
    document = read_file(written(tmp_path / "a.pdf", content))
    assert document == Document("First line\nsecond line\n玄奘西行。", "西域记", pages=(0, 23, 23, 28))


@pytest.mark.parametrize(
    ("printed", "text"),
    [
        ("The ﬁrst trans-\nlation of it", "The first translation\nof it"),
        ("A well-known and well-\nknown Sino-\nTibetan text", "A well-known and well-known\nSino-Tibetan\ntext"),
        ("An out-of-\ndate list of it", "An out-of-date\nlist of it"),
        ("A question he is able to call question-\nable", "A question he is able to call questionable"),
        ("鸠 摩 罗 什 ，⻄域⼈ was here", "鸠摩罗什，西域人 was here"),
    ],
)
def test_pdf_typesetting_is_undone(tmp_path: Path, printed: str, text: str) -> None:
    assert read_file(written(tmp_path / "a.pdf", pdf([printed]))).text == text


@pytest.mark.parametrize("title", ["untitled", "Microsoft Word - 稿子", "draft3.dvi", "无标题文档"])
def test_a_title_that_a_program_filled_in_is_no_title(tmp_path: Path, title: str) -> None:
    assert read_file(written(tmp_path / "a.pdf", pdf(["Text"], title=title))).title == ""


def test_a_pdf_with_only_an_owner_password_is_read(tmp_path: Path) -> None:
    assert read_file(written(tmp_path / "a.pdf", pdf(["Open to all"], password=""))).text == "Open to all"


def test_docx_has_tables_in_order_insertions_text_boxes_and_footnotes(tmp_path: Path) -> None:
    def run(text: str) -> str:
        return f"<w:r><w:t>{text}</w:t></w:r>"

    document = docx.Document()
    document.add_heading("玄奘传", 0)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["生年", "602"], strict=True):
        cell.text = text
    box = f"<w:txbxContent><w:p>{run('框中')}</w:p></w:txbxContent>"
    paragraph = parse_xml(
        f'<w:p {nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f"{run('生于')}<w:del><w:r><w:delText>长安</w:delText></w:r></w:del><w:moveFrom>{run('旧')}</w:moveFrom>"
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
        f"</w:r><w:ins>{run('洛州')}</w:ins><w:r><w:instrText>PAGE</w:instrText></w:r></w:p>"
    )
    document.element.body.sectPr.addprevious(paragraph)
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p>{run('见本传。')}</w:p></w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(path := str(tmp_path / "a.docx"))
    assert read_file(path) == Document("玄奘传\n\n| 生年 | 602 |\n\n生于洛州\n\n框中\n\n见本传。", "玄奘传")


def test_epub_follows_its_spine_and_an_obfuscated_font_is_not_drm(tmp_path: Path) -> None:
    content = epub({"b": "<h1>卷一</h1><p>譯經上</p>", "a": "<p>卷二</p>"}, encrypted="book/font.otf")
    document = read_file(written(tmp_path / "a.epub", content))
    assert document == Document("卷一\n\n譯經上\n\n卷二", "高僧傳", metadata={"author": "慧皎"})


def test_pptx_slides_are_pages_with_tables_groups_and_notes(tmp_path: Path) -> None:
    deck = pptx.Presentation()
    first, _, last = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3))
    first.shapes.title.text = "译场"
    first.notes_slide.notes_text_frame.text = "讲稿"
    table = last.shapes.add_table(1, 2, 0, 0, 100, 100).table
    table.cell(0, 0).text, table.cell(0, 1).text = "译主", "罗什"
    last.shapes.add_group_shape().shapes.add_textbox(0, 0, 100, 100).text = "组内\v换行"
    deck.save(path := str(tmp_path / "a.pptx"))
    document = read_file(path)
    assert document.text == "译场\n\n讲稿\n\n| 译主 | 罗什 |\n\n组内\n换行"
    assert (document.title, document.pages) == ("译场", (0, 8, 8))


def test_a_raised_number_does_not_join_the_number_before_it(tmp_path, library):
    word, deck = docx.Document(), pptx.Presentation()
    on_a_slide = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame.paragraphs[0]
    in_word = word.add_paragraph()
    for text in ("寺中藏经共300", "2", "卷。"):
        in_word.add_run(text).font.superscript = text == "2"
        (run := on_a_slide.add_run()).text = text
        run.font._element.set("baseline", "30000" if text == "2" else "0")
    word.save(tmp_path / "a.docx"), deck.save(tmp_path / "a.pptx")
    written(tmp_path / "a.html", "<p>寺中藏经共300<sup><a href='#n'>2</a></sup>卷。</p>")
    written(tmp_path / "a.htm", "<p>寺中藏经共300<span style='vertical-align: super'><b>2</b></span>卷。</p>")
    written(tmp_path / "a.pdf", pdf([[(40, 700, 10, "寺中藏经共300"), (108, 704, 7, "2"), (112.2, 700, 10, "卷。")]]))
    files = sorted(tmp_path.glob("a.*"))
    assert [read_file(str(path)).text.strip() for path in files] == ["寺中藏经共300²卷。"] * 5
    library.add(*files)
    assert library.verify("寺中藏经共3002卷。").status != "supported"
    assert library.verify("寺中藏经共300卷。").status == "supported"
