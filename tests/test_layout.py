"""Claims and phrases against tables, sections, struck-out text and the marks of notes."""

import docx
import pptx
import pytest

MONKS = "序号,姓名,籍贯,生年,卒年,师父\n1,了因,苏州,1801,1870,明照\n2,常寂,扬州,1830,1902,了因\n"
SUTRAS = "Title,Translator,Year,Fascicles\nPearl Sutra,Dharmamitra,424,3\nCloud Sutra,Gunavarman,431,7\n"


def statuses(library, *claims):
    return {claim: library.verify(claim).status for claim in claims}


def test_a_value_holds_only_for_its_own_row_and_column(library, write):
    library.add(write({"a.csv": MONKS, "b.csv": SUTRAS}))
    true = [
        "了因的生年是1801。", "常寂的籍贯是扬州。", "常寂的师父是了因。", "了因是常寂的师父。",
        "常寂的生年是1830，卒年是1902。", "The Cloud Sutra has 7 fascicles.",
        "The translator of the Cloud Sutra is Gunavarman.",
    ]  # fmt: skip
    assert statuses(library, *true) == dict.fromkeys(true, "supported")
    assert "does not give" not in library.verify("The Cloud Sutra was translated in 431.").reason
    assert "contradicted" not in statuses(library, "了因生于1801年。", "常寂生于1830年。").values()
    false = [
        "常寂的生年是1902。", "常寂的卒年是1830年。", "常寂生于1902年。", "常寂的生年是1902，卒年是1830。",
        "明照的籍贯是苏州。", "明照的师父是了因。", "了因的师父是常寂。", "了因的籍贯是扬州。",
        "The Cloud Sutra has 431 fascicles.", "The translator of Gunavarman is the Cloud Sutra.",
    ]  # fmt: skip
    assert [claim for claim, status in statuses(library, *false).items() if status == "supported"] == []
    (evidence,) = library.verify(true[0]).evidence
    assert "卒年: 1870" in evidence.quote == library.source("a.csv").text[evidence.start : evidence.end]


def test_a_person_s_section_says_nothing_of_the_one_before(library, write):
    folder = write({"a.md": "# 悟因法师\n\n生于成都。\n\n# 空如法师\n\n生于武汉，卒于1966年。\n"})
    deck = pptx.Presentation()
    for title, body in (
        ("Master Wuyin", "Born in Chengdu in 1880"),
        ("Master Kongru", "Studied under Wuyin\nDied in 1966"),
    ):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
    deck.save(folder / "b.pptx")
    library.add(folder)
    assert set(statuses(library, "悟因生于成都。", "空如卒于1966年。", "Kongru died in 1966.").values()) == {
        "supported"
    }
    assert set(statuses(library, "悟因卒于1966年。", "Wuyin died in 1966.").values()) == {"unknown"}


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.docx", "a.pptx"])
def test_what_is_struck_out_is_found_but_supports_nothing(library, write, name):
    pieces = [("普照寺的塔高", False), ("三", True), ("十", True), ("四十二米。", False)]
    folder = write(
        {"a.md": "普照寺的塔高~~三十~~四十二米。", "a.html": "<p>普照寺的塔高<del>三<b>十</b></del>四十二米。"}
    )
    document, deck = docx.Document(), pptx.Presentation()
    paragraph = document.add_paragraph()
    line = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame.paragraphs[0]
    for text, is_struck in pieces:
        paragraph.add_run(text).font.strike = is_struck
        (run := line.add_run()).text = text
        run.font._rPr.set("strike", "sngStrike" if is_struck else "noStrike")
    document.save(folder / "a.docx")
    deck.save(folder / "a.pptx")
    library.add(folder / name)
    assert library.search("三十")[0].quote == "普照寺的塔高~~三十~~四十二米。"
    assert [*statuses(library, "普照寺的塔高四十二米。", "普照寺的塔高三十米。").values()] == [
        "supported",
        "contradicted",
    ]


def test_a_phrase_is_found_across_the_mark_of_a_note(library, write):
    text = "藏经300²卷。广慈禅师³，学习禅法¹²多年。藏书10⁵册。He returned with 45⁵ texts.¹ Then he left."
    library.add(write({"a.txt": text}))
    phrases = ["300卷", "300²卷", "广慈禅师，学习", "禅法多年", "with 45 texts", "texts. Then", "10⁵册", "10册", "3002"]
    assert [library.concordance(one).total for one in phrases] == [1] * 7 + [0] * 2
