"""The real command in real locales. Names and arguments are bytes, so the tests' own locale does not matter."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest

pytestmark = pytest.mark.skipif(not os.path.isdir("/usr/share/i18n/charmaps"), reason="needs Debian's locales")

TEXT = "玄奘生於洛州，是唐代的译经家𠮷。"
# Each locale's encoding, and that of Chinese which is typed in it.
LOCALES = {"GBK": "gbk", "BIG5": "big5", "ISO-8859-1": "utf-8", "ASCII": "utf-8"}


@pytest.fixture(scope="session")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    for name in LOCALES.keys() - {"ASCII"}:
        subprocess.run(["localedef", "-i", "C", "-f", name, folder / f"xx.{name}"], check=True)
    return folder


@pytest.fixture
def run(locales, tmp_path):
    def run_in(locale, *arguments, stdin=b"", stdout=subprocess.PIPE):
        named = {"ASCII": "C", "UTF-8": "C.UTF-8"}.get(locale, f"xx.{locale}")
        chosen = {"LC_ALL": named, "LOCPATH": str(locales), "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        if locale == "UTF-8":
            chosen["PYTHONUTF8"] = "1"
        typed = [one if isinstance(one, bytes) else one.encode(LOCALES.get(locale, "utf-8")) for one in arguments]
        pipes = {"input": stdin, "stdout": stdout, "stderr": subprocess.PIPE}
        done = subprocess.run([sys.executable, "-m", "youju", *typed], cwd=tmp_path, env=os.environ | chosen, **pipes)
        assert done.returncode == 0 or b"skipped" in done.stdout, done.stderr.decode()
        return json.loads(done.stdout.decode()) if "--json" in arguments and done.stdout else done.stdout

    return run_in


def put(tmp_path, name, text=TEXT):
    os.makedirs(os.path.dirname(path := os.path.join(bytes(tmp_path), name)), exist_ok=True)
    with open(path, "wb") as file:
        file.write(text.encode())


@pytest.mark.parametrize("locale", LOCALES)
def test_a_library_made_in_utf_8_works_in_another_locale(run, tmp_path, locale):
    library = "--library", "文库".encode()
    put(tmp_path, "书/玄奘传.txt".encode())
    put(tmp_path, "文库/宪法.md".encode(), "- [礼貌] 称呼对方为您。\n")
    run("UTF-8", *library, "add", "--no-graph", "书")
    put(tmp_path, "书/道安传.txt".encode(), "道安是常山人。")
    report = run(locale, *library, "add", "--no-graph", "--json")
    assert (report["added"], report["unchanged"], report["removed"], report["skipped"]) == (1, 1, 0, [])
    [hit] = run(locale, *library, "search", "洛州", "--json")
    assert (hit["source"], hit["quote"]) == ("书/玄奘传.txt", TEXT)
    # Its bytes include 0x80, on which the C library and Python disagree.
    assert (
        run(locale, *library, "locate", "玄奘生於洛州，是一代的译经家".encode(), "--json")[0]["source"] == hit["source"]
    )
    assert "称呼对方为您" in run(locale, *library, "files", "show", "宪法.md".encode()).decode()


@pytest.mark.parametrize("locale", ["GBK", "BIG5"])
def test_names_in_the_locales_own_encoding_outlast_a_sync_in_another(run, tmp_path, locale):
    library = "--library", "文庫".encode(locale)
    put(tmp_path, "books/支謙.txt".encode(locale))
    put(tmp_path, b"books/other.txt", "Faxian went to India.")
    assert run(locale, *library, "add", "--no-graph", "books", "--json")["added"] == 2
    os.rename(os.path.join(bytes(tmp_path), library[1]), tmp_path / "library")
    assert b"0 removed" in run("UTF-8", "add", "--no-graph")
    assert [hit["source"] for hit in run("UTF-8", "search", "洛州", "--json")] == ["books/支謙.txt"]


@pytest.mark.parametrize("locale", LOCALES)
def test_the_hook_finds_a_chinese_projects_memory(run, tmp_path, locale):
    put(tmp_path, "项目/.git/HEAD".encode())
    run("UTF-8", "memory", "store", "发布前要先备份数据库。", "--project", "项目", "--layer", "project")
    event = {"hook_event_name": "UserPromptSubmit", "prompt": "发布前要备份数据库吗？", "cwd": f"{tmp_path}/项目"}
    reply = json.loads(run(locale, "hook", stdin=json.dumps(event, ensure_ascii=False).encode()).decode())
    assert "发布前要先备份数据库。" in reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    ("locale", "expected"), [("BIG5", "唐代的\\u8bd1".encode("big5")), ("ISO-8859-1", b"\\u7384\\u5958")]
)
def test_a_terminal_gets_what_it_can_show(run, tmp_path, locale, expected):
    def on_terminal(*arguments):
        screen, terminal = os.openpty()
        run(locale, *arguments, stdout=terminal)
        os.close(terminal)
        shown = b""
        with suppress(OSError), open(screen, "rb", buffering=0) as file:
            while more := file.read(4096):
                shown += more
        return shown

    put(tmp_path, b"a.txt")
    run(locale, "add", "--no-graph", "a.txt")
    assert expected in on_terminal("show", "a.txt")
    assert json.loads(on_terminal("search", "洛州", "--json").decode())[0]["quote"] == TEXT
