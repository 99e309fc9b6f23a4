import json

import docx
import pytest

DRAFT = """# 玄奘小传

玄奘生于洛州[^1]。他**十三岁**出家。玄奘于646年回到长安。

他是怎么想的？玄奘说：“宁可就西而死。岂归东而生。”玄奘又说：“宁可向西而死。”

> 一切众生皆有佛性，何必西行

```
玄奘 = 1
```

[^1]: 见本传。
"""


@pytest.fixture
def folder(library, write):
    source = "玄奘生於洛州，十三歲出家。玄奘於645年回到長安。玄奘說：「寧可就西而死，豈歸東而生。」"
    library.add(folder := write({"玄奘.txt": source, "draft.md": DRAFT}))
    return folder


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("gbk")])
def test_each_sentence_and_quotation_is_marked_and_a_draft_never_supports_itself(library, folder, encode):
    (folder / "draft.md").write_bytes(encode(DRAFT))
    report = library.verify_draft(folder / "draft.md")
    assert [(one.line, one.verdict.status, [each.match for each in one.quotations]) for one in report.sentences] == [
        (3, "supported", []),
        (3, "supported", []),
        (3, "contradicted", []),
        (5, "supported", ["equivalent"]),
        (5, "unknown", ["approximate"]),
        (7, "unknown", ["not_found"]),
    ]


def test_the_command_prints_and_exports_the_report(folder, youju, tmp_path):
    done = youju("verify", "--file", folder / "draft.md", "--export", tmp_path / "report.md")
    for text in (done.stdout, (tmp_path / "report.md").read_text(encoding="utf-8")):
        assert "3 supported, 1 contradicted, 2 unknown" in text
        assert "寧可就西而死" in text
    assert json.loads(youju("verify", "玄奘13岁出家", "--json").stdout)["status"] == "supported"
    assert youju("verify", "--file", tmp_path / "absent.md").returncode == youju("verify").returncode == 2


def verdicts(library, path):
    return [(one.text, one.verdict.status) for one in library.verify_draft(path).sentences]


def test_short_sentences_get_a_verdict_each(samples, write):
    draft = write({"d.md": "玄奘生于洛州缑氏。他在646年去世。"}) / "d.md"
    first, second = verdicts(samples, draft)
    assert first == ("玄奘生于洛州缑氏。", "supported")
    assert second[1] != "supported"


@pytest.mark.parametrize(
    "sentence",
    [
        "玄奘生于洛州缑氏（王，2003，第12页）。",
        "玄奘生于洛州缑氏（王邦维 2003）。",
        "Faxian left Chang'an in 399 (Legge 1886, p. 12).",
        "Faxian left Chang'an in 399 (Legge et al. 1886: 12; Giles 1923).",
    ],
)
def test_a_citation_is_no_part_of_the_claim(samples, write, sentence):
    assert [status for _, status in verdicts(samples, write({"d.md": sentence}) / "d.md")] == ["supported"]


@pytest.mark.parametrize("sentence", ["玄奘（生于1602年）回到长安。", "Faxian (born 1886) left Chang'an in 399."])
def test_a_fact_in_brackets_is_checked(samples, write, sentence):
    [(text, status)] = verdicts(samples, write({"d.md": sentence}) / "d.md")
    assert (text, status == "supported") == (sentence, False)


def test_word_styles_tell_headings_and_quotations_from_claims(library, folder, tmp_path):
    document = docx.Document()
    for style, text in (
        ("Title", "玄奘小传"),
        ("Heading 1", "早年"),
        ("Normal", "玄奘生于洛州。"),
        ("Caption", "图一 玄奘像"),
        ("Quote", "宁可就西而死，岂归东而生。"),
    ):
        document.add_paragraph(text, style)
    document.save(tmp_path / "d.docx")
    library.remove("draft.md")
    report = library.verify_draft(tmp_path / "d.docx")
    assert [(one.verdict.status, len(one.quotations)) for one in report.sentences] == [
        ("supported", 0),
        ("supported", 1),
    ]


def test_a_file_given_as_a_claim_is_pointed_to_the_option(folder, youju):
    done = youju("verify", folder / "draft.md")
    assert (done.returncode, "use --file" in done.stderr) == (2, True)
