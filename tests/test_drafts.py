import json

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
