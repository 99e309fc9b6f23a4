"""Plain text, encodings, Markdown, HTML and JSON Lines."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from sample_files import written

from youju.errors import EmptyFile, UnreadableFile
from youju.ingest.readers import Document, read_file, read_rows, suffix_of
from youju.text.encoding import decode

TRADITIONAL = "鳩摩羅什生於龜茲，後來在長安翻譯佛經。"
ENGLISH = "The monk crossed the desert and reached the capital in winter.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp950"])
@pytest.mark.parametrize(
    "text", [TRADITIONAL, f"{TRADITIONAL}\n" * 200, ENGLISH * 200 + TRADITIONAL * 5], ids=["short", "long", "late"]
)
def test_every_encoding_reads_the_same(tmp_path: Path, text: str, encoding: str) -> None:
    path = written(tmp_path / "譯 經.TXT", text.replace("\n", "\r\n").encode(encoding))
    assert read_file(path) == Document(text, first_line=1)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("玄奘生于洛州，后来西行求法。", "gb18030"),
        ("\ufeff玄奘生于洛州，后来西行求法。", "gb18030"),
        ("\ufeff玄奘生于洛州。", "utf-16-be"),
        ("唵𤙖㘕，𡁠囉𭌆，嚩日囉䭾。" * 40, "utf-8"),
        ("“A café,” he said, “isn’t a temple.”", "cp1252"),
    ],
)
def test_decode_is_exact(text: str, encoding: str) -> None:
    assert decode(text.encode(encoding)) == text.removeprefix("\ufeff")


def test_suffixes() -> None:
    names = ["a.b.PDF", "rows.JSONL.gz", "a.tar.gz", "README", "v1.2/README"]
    assert [suffix_of(name) for name in names] == [".pdf", ".jsonl.gz", ".gz", "", ""]


def test_no_format_library_loads_before_it_is_needed() -> None:
    script = "import sys, youju.ingest.readers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"charset_normalizer", "lxml", "yaml", "pypdfium2", "docx", "pptx", "python_calamine"} & set(loaded)


def test_front_matter_gives_metadata_and_keeps_line_numbers_true(tmp_path: Path) -> None:
    source = "---\rTitle: No\raliases: [罗什, 童寿]\rauthor: [甲, 乙]\rdate: 0401\rurl: null\r---\r# 生平\r见[[长安]]。"
    metadata = {"aliases": ["罗什", "童寿"], "author": "甲, 乙", "date": "0401"}
    document = read_file(written(tmp_path / "a.md", source))
    assert document == Document("# 生平\n见[[长安]]。", "No", metadata=metadata, first_line=8)


@pytest.mark.parametrize(
    "source",
    ["---\ntitle: [broken\n---\n# 玄奘\n", "---\nJust prose.\n---\n# 玄奘 #\n", "```sh\n# comment\n```\n## 二\n# 玄奘"],
)
def test_without_front_matter_the_first_heading_is_the_title(tmp_path: Path, source: str) -> None:
    assert read_file(written(tmp_path / "a.md", source)) == Document(source, "玄奘", first_line=1)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<nav><a>首页</a></nav><script>a<b</script><style>p{}</style><p hidden>藏</p><p>正文", "正文"),
        ("<p>鸠<b>摩</b><!-- x -->罗\n   什 and <i>his</i>\n pupils &amp; kin", "鸠摩罗什 and his pupils & kin"),
        ("<ruby>般<rp>(</rp><rt>bō</rt><rp>)</rp>若<rt>rě</ruby>经", "般若经"),
        ("<h2>一</h2><ul><li>二<li>三</ul>四<br>五<br> <br>六", "一\n\n二\n\n三\n\n四\n五\n\n六"),
        ("<table><tr><th>名<th>年<tr><td><p>玄奘<td>602</table>", "| 名 | 年 |\n\n| 名: 玄奘 | 年: 602 |"),
        ("645<sup>1–3</sup> 7<sup>th</sup> 101<sub>2</sub> H<sub>2</sub>O", "645¹⁻³ 7th 101₂ H2O"),
        ("<table><tr><td><p>一<p>二<p>三<p>四</table>", "一\n\n二\n\n三\n\n四"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ("<font>" * 3000 + "深处</body></html><p>之后", "深处\n\n之后"),
    ],
    ids=["noise", "inline", "ruby", "blocks", "table", "shifted", "layout", "pre", "soup"],
)
def test_html_text(tmp_path: Path, markup: str, text: str) -> None:
    assert read_file(written(tmp_path / "a.html", markup)).text == text


def test_html_title_and_metadata_survive_a_wrong_charset(tmp_path: Path) -> None:
    markup = f'<meta charset="gb2312"><meta name="Author" content="慧皎"><title>Untitled</title><h1>{TRADITIONAL}</h1>'
    document = read_file(written(tmp_path / "a.htm", markup))
    assert document == Document(TRADITIONAL, TRADITIONAL, metadata={"author": "慧皎"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_rows_keep_their_text_exactly(tmp_path: Path, encoding: str) -> None:
    text = f" {TRADITIONAL}\r\n{TRADITIONAL}\u2028{TRADITIONAL} "
    rows = [{"ID": 7, "Title": "传", "Text": text, "aliases": ["什"], "date": 401}, {"text": TRADITIONAL}]
    lines = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    assert list(read_rows(written(tmp_path / "a.jsonl", lines.encode(encoding)))) == [
        Document(text, "传", "7", {"aliases": ["什"], "date": "401"}),
        Document(TRADITIONAL, row_id="3"),
    ]


def test_bad_rows_are_named_by_line_and_the_rest_are_read(tmp_path: Path) -> None:
    lines = ["{oops", '{"id": "a", "text": "x"}', '{"id": "a", "text": "y"}', "[]", '{"id": "b"}']
    lines += [r'{"text": "\ud800"}', '{"text": " "}', r'{"id": 0, "text": "\ud840\udc00"}']
    rows = list(read_rows(written(tmp_path / "a.ndjson", "\n".join(lines))))
    assert [(row.row_id, row.text) for row in rows if isinstance(row, Document)] == [("a", "x"), ("0", "𠀀")]
    faults = [row.english for row in rows if isinstance(row, UnreadableFile)]
    causes = {1: "JSON", 3: "used on line 2", 4: "JSON", 5: "no text", 6: "surrogate", 7: "empty"}
    for fault, (line, cause) in zip(faults, causes.items(), strict=True):
        assert fault.startswith(f"Line {line}: ") and cause in fault
    assert isinstance(rows[6], EmptyFile)


def test_a_large_packed_file_keeps_its_line_numbers(tmp_path: Path) -> None:
    line = json.dumps({"text": TRADITIONAL * 20}, ensure_ascii=False) + "\n"
    rows = read_rows(written(tmp_path / "a.jsonl.gz", gzip.compress(line.encode() * 3000)))
    assert list(rows) == [Document(TRADITIONAL * 20, row_id=str(number)) for number in range(1, 3001)]


def test_a_file_with_no_good_row_is_one_problem(tmp_path: Path) -> None:
    with pytest.raises(UnreadableFile, match=r"No row can be read\. Line 1"):
        next(read_rows(written(tmp_path / "a.jsonl", json.dumps([{"text": "x"}], indent=1))))


@pytest.mark.parametrize(
    ("heading", "title"),
    [("1 Introduction", ""), ("第一章 绪论", ""), ("Abstract", ""), ("Introduction to Logic", "Introduction to Logic")],
)
def test_a_section_s_heading_is_no_title(tmp_path: Path, heading: str, title: str) -> None:
    assert read_file(written(tmp_path / "a.md", f"# {heading}\n\nText.")).title == title
