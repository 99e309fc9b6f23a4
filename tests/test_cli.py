import json

import pytest

QUESTION = "白塔寺的钟楼哪一年毁于大火？"
SENTENCE = "白塔寺的鐘樓在一九二三年毀於一場大火。"


def test_a_session_from_add_to_remove(youju, write):
    done = youju("add", write({"a.txt": SENTENCE, "b.pdf": b"%PDF-"}), "--collection", "寺")
    assert done.returncode == 1
    assert "b.pdf" in done.stdout
    assert "1 added" in done.stdout
    assert youju("list").stdout == "books/a.txt\ta\t寺\n"
    assert SENTENCE in youju("show", "a.txt").stdout
    assert (
        youju("search", "钟楼").stdout
        == "1. a  books/a.txt, line 1 (寺)\n   白塔寺的【鐘樓】在一九二三年毀於一場大火。\n"
    )
    assert "Occurrences: 2" in youju("search", "--all", "一").stdout
    assert "“四” is “三” in the source" in youju("locate", "钟楼在一九二四年毁于").stdout
    assert json.loads(youju("search", "钟楼", "--json").stdout)[0]["quote"] == SENTENCE
    assert youju("remove", "a.txt").stdout == "1 removed\n"
    assert json.loads(youju("search", "钟楼", "--json").stdout) == []


def test_ask_in_folder_ignores_the_rest_and_no_evidence_is_a_result(youju, write):
    assert f"[1] {SENTENCE}" in youju("ask", QUESTION, "--in", write({"a.txt": SENTENCE})).stdout
    done = youju("ask", QUESTION, "--json", "--in", write({"b.txt": "青龙寺在长安城东。"}, "other"))
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "no_evidence")


def test_evidence_packs_keep_text_as_text_and_replace_no_file(youju, write, tmp_path):
    folder = write({"a.txt": SENTENCE[:-1] + "<b>[x](y)\x1b[2J。"})
    assert "\x1b" not in youju("ask", QUESTION, "--in", folder, "--export", tmp_path / "pack.md").stdout
    assert r"\<b\>\[x\](y)" in (tmp_path / "pack.md").read_text(encoding="utf-8")
    youju("ask", QUESTION, "--export", tmp_path / "pack.json")
    pack = json.loads((tmp_path / "pack.json").read_bytes())
    assert pack["sentences"][0]["evidence"][0]["source"] == "books/a.txt"
    assert youju("ask", "别的问题", "--export", tmp_path / "pack.json").returncode == 2
    assert json.loads((tmp_path / "pack.json").read_bytes()) == pack


@pytest.mark.parametrize(
    "arguments",
    [
        ["ask", " "],
        ["ask"],
        ["search", "x", "--limit", "0"],
        ["search", "x", "--bogus"],
        ["search", "x", "--collection", "none"],
        ["frobnicate"],
        ["add", "no-such-folder"],
        ["show", "nothing"],
        ["eval", "no-such-file.csv"],
        ["list", "--library", __file__],
    ],
)
def test_bad_input_gets_one_line(youju, arguments):
    done = youju(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_messages_in_chinese(youju):
    assert "查询是空的" in youju("ask", "", YOUJU_LANG="zh").stderr


def test_a_pack_saved_among_the_sources_is_not_read_back(youju, write):
    folder = write({"a.txt": SENTENCE})
    youju("ask", "白塔寺的住持是谁？", "--in", folder, "--export", folder / "pack.md")
    assert youju("add").returncode == 0
    assert "pack.md" not in youju("list").stdout


def test_search_in_an_empty_library_says_that_it_is_empty(youju):
    assert "has no documents" in youju("search", "玄奘").stderr
