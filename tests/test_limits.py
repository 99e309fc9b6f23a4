"""Input past a limit is refused, and awkward input within one is dealt with, in little memory and time."""

import gzip
import http.client
import http.server
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
import zipfile
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

import pytest
from sample_files import zipped
from scripted import Server

from youju import Library, settings
from youju.errors import YoujuError
from youju.models.failures import CallFailed
from youju.models.replies import read_reply

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory and time")

MORE_BYTES, SECONDS = 400 * 2**20, 6
LONG = "玄奘" * 5_000_000
DEEP = "[" * 100_000


def file(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def sparse(name):
    os.truncate(file(name, "x"), settings.MAX_FILE_BYTES + 1)
    return name


def zip_bomb(name):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(2**20))
        archive.filelist *= settings.MAX_UNPACKED_BYTES // 2**20 + 1  # Its entries overlap.
    return name


def gzip_bomb():
    (path := Path("a.jsonl.gz")).write_bytes(gzip.compress(bytes(2**20)) * (settings.MAX_UNPACKED_BYTES // 2**20 + 1))
    return path


def far_cell():
    from openpyxl import Workbook

    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save("far.xlsx")
    return "far.xlsx"


def call(method, *arguments, **options):
    """An argument that is a function is called first, in the child."""
    return lambda library: attrgetter(method)(library)(
        *(one() if callable(one) else one for one in arguments), **options
    )


def skipping(make, *arguments):
    return lambda library: [one.reason for one in library.add(make(*arguments)).skipped]


def adding(name, text):
    return lambda library: "read" * library.add(file(name, text)).added * library.remove(name)


def with_file(name, text, use):
    def run(library):
        library.files.put(name, text.encode())
        try:
            return use(library)
        finally:
            library.files.remove(name)

    return run


def asking(text):
    methods = ("search", "locate", "ask", "verify", "graph.deep", "memory.recall")
    return lambda library: [call(method, text)(library) for method in methods] and "read"


def dimensions(library):
    return library.agent().dimensions()


def running(*steps, files=(), options=""):
    """Runs a task whose plan is these (tool, arguments), and gives the end of each thing that its record says."""

    def run(library):
        server, workspace = Server(), Path(tempfile.mkdtemp(dir="."))
        server.script["plan"] = [{"steps": [{"tool": tool, "args": arguments} for tool, arguments in steps]}]
        own = file(f"{workspace}.toml", f"[agent]\n{options() if callable(options) else options}")
        os.environ.update(YOUJU_BASE_URL=server.url, YOUJU_MODEL="scripted", YOUJU_SETTINGS=own)
        for name, make in dict(files).items():
            make(workspace / name)
        task = library.agent().run("Do the task.", workspace=workspace)
        events = map(json.loads, library.agent().record(task.id).splitlines())
        return "\n".join([*(one.get("fault") or one.get("text", "")[-200:] for one in events), task.note])

    return run


def reading(make, *steps, name="a.txt"):
    return running(("read_file", {"path": name}), *steps, files={name: make})


def holding(text):
    return lambda path: file(path, text)


def packed_document(path):
    link = '<Relationships><Relationship Id="a" Type="a/officeDocument" Target="a.xml"/></Relationships>'
    body = "<document><body>" + "<p><r><t>x</t></r></p>" * 3_000_000 + "</body></document>"
    path.write_bytes(zipped({"_rels/.rels": link, "a.xml": body}))
    return path


def endless_search():
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
            with suppress(OSError):
                while True:
                    self.wfile.write(b" " * 2**16)

    server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f'search_url = "http://127.0.0.1:{server.server_port}/"'


def many_dimensions(library):
    for number in range(65):
        library.files.put(
            f"dimensions/d{number}.yaml", f"name: d{number}\ntitle: t\ndescription: d\nmetaprompts: [m]\n".encode()
        )
    return dimensions(library)


def in_a_new_library(use):
    def run(_):
        with Library(tempfile.mkdtemp(dir=".")) as library:
            return use(library)

    return run


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
QUERIES = """search concordance locate ask verify graph.resolve graph.deep graph.neighbours memory.recall memory.search
    memory.respond memory.verify federation.read""".split()
TABLES = ("graph.import_", "memory.import_")
# What is run, and words of what it returns or raises.
CASES = {
    **{f"long query: {method}": (call(method, LONG), "2,000") for method in QUERIES},
    "query just too long": (call("search", LONG[:2001]), "2,000"),
    "long name of a page": (lambda library: library.pages().page(LONG), "2,000"),
    "long task": (lambda library: library.agent().run(LONG), "2,000"),
    "long history": (call("ask", "他是谁？", history=[LONG]), "2,000"),
    **{f"results: {one}": (call(one, "玄奘", 10_001), "10,000") for one in ("search", "locate", "memory.recall")},
    "hops": (call("graph.neighbours", "玄奘", hops=4), "3"),
    "memory just too long": (call("memory.store", LONG[:20_001]), "20,000"),
    "long memory from an agent": (lambda library: library.memory.of(agent=True).store(LONG), "20,000"),
    "long title": (call("memory.store", "x", title=LONG), "500"),
    "long date": (call("memory.store", "x", at=LONG), "not a date"),
    "long update": (call("memory.update", 1, LONG), "20,000"),
    "long imported memory": (call("memory.import_", lambda: file("a.json", f'{{"text": "{LONG}"}}')), "20,000"),
    "long prompt": (lambda library: f"cue: {library.memory.cues(LONG)!r}", "cue: ''"),
    "draft just too long": (call("verify_text", LONG[:500_001]), "500,000"),
    "long draft": (call("verify_text", LONG), "500,000"),
    "long profile": (lambda library: library.pages().edit("玄奘", LONG), "4,000"),
    "long reply": (lambda _: read_reply(LONG, "stop", {"a": dict}), "truncated"),
    "large own file": (call("files.put", "relations.toml", bytes(2**20 + 1)), "1 MB"),
    **{f"large {one}": (skipping(sparse, f"big.{one}"), "512 MiB") for one in ("txt", "pdf", "jsonl", "xlsx")},
    **{
        f"large: {one}": (call(one, lambda: sparse("big.csv")), "512 MiB")
        for one in (*TABLES, "evaluate", "verify_draft")
    },
    **{f"{one} bomb": (skipping(zip_bomb, f"a.{one}"), "1,024 MiB") for one in ("docx", "pptx", "xlsx", "epub")},
    "imported bomb": (call("graph.import_", lambda: zip_bomb("b.xlsx")), "1,024 MiB"),
    "gzip bomb": (skipping(gzip_bomb), "1,024 MiB"),
    "wide sheet": (skipping(far_cell), "too many cells"),
    "deep row": (skipping(file, "deep.jsonl", DEEP), "JSON"),
    **{f"deep JSON: {one}": (call(one, lambda: file("deep.json", DEEP)), "JSON") for one in TABLES},
    "deep reply": (lambda _: read_reply('{"a":' * 30_000, "stop", {"a": dict}), "not the JSON"),
    "deep front matter": (adding("deep.md", f"---\na: {DEEP}\n---\ntext"), "read"),
    "deep list in front matter": (adding("list.md", "---\n" + "- " * 100_000 + "\n---\ntext"), "read"),
    "aliases in front matter": (adding("aliases.md", f"---\n{ALIASES}aliases: *a12\n---\ntext"), "read"),
    "deep HTML": (adding("deep.html", "<div>" * 100_000 + "text"), "read"),
    "deep tables": (adding("tables.html", "<table><tr><td>a" * 30_000), "read"),
    "deep dimension": (with_file("dimensions/a.yaml", DEEP[:2000], dimensions), "a.yaml"),
    "aliases in a dimension": (with_file("dimensions/a.yaml", ALIASES + "cues: *a12", dimensions), "a.yaml"),
    "deep patterns": (with_file("relations.toml", f"a = {DEEP}", adding("a.txt", "x")), "relations"),
    "deep relations": (with_file("relations.toml", f"a = {DEEP}", call("graph.relations", relation="x")), "relations"),
    "wide Markdown table": (adding("wide.md", "|a" * 20_000 + "\n|-|\n" + "|b\n" * 20_000), "read"),
    "brackets in a Markdown table": (adding("links.md", "|a|b|\n|-|-|\n|" + "[[" * 50_000 + "\\" * 50_001), "read"),
    "merged cells": (adding("merged.html", "<table>" + "<tr><td rowspan=99999 colspan=99999>a" * 10_000), "read"),
    "agent: large file": (reading(lambda path: os.truncate(file(path, "x"), 8 * 2**20 + 1)), "over 8 MB"),
    "agent: packed file": (reading(packed_document, name="a.docx"), "32 MB unpacked"),
    "document too large for memory": (skipping(packed_document, Path("packed.docx")), "not enough memory"),
    "agent: pipe": (reading(os.mkfifo), "not a plain file"),
    **{
        f"agent: long result of {one!a}": (
            reading(holding(one * (2**21 // len(one)) + "x")),
            "[cut: only the beginning",
        )
        for one in ("玄", "a", "sk-", " ")
    },
    "agent: cut result": (
        reading(holding(LONG[:100_001]), ("write_file", {"path": "b.txt", "content": "{{1}}"})),
        "too long to read whole",
    ),
    "agent: filled argument": (
        reading(holding(LONG[:100_000]), ("write_file", {"path": "b.txt", "content": "{{1}}" * 10_000})),
        "over a million",
    ),
    **{
        f"agent: long {tool}": (reading(holding(LONG[:100_000]), (tool, {name: "{{1}}" * 10})), words)
        for tool, name, words in [
            ("ask", "question", "2,000"),
            ("recall", "query", "2,000"),
            ("查档案", "query", "2,000"),
            ("查知识", "query", "2,000"),
            ("remember", "content", "20,000"),
        ]
    },
    "agent: long argument": (running(("write_file", {"path": "a", "content": "x" * 100_001})), "100,000"),
    "agent: many steps": (running(*[("recall", {"query": "x"})] * 13), "1 to 12 steps"),
    "agent: much output": (running(("run_command", {"command": ["cat", "a"]}), files={"a": sparse}), "too much output"),
    "agent: slow command": (
        running(
            ("run_command", {"command": ["sleep", "600"]}), options='harmless = ["sleep 600"]\ncommand_seconds = 0.2'
        ),
        "stopped after 0.2 s",
    ),
    "agent: slow task": (running(("recall", {"query": "x"}), options="task_seconds = 1e-6"), "ran for over"),
    "agent: endless search reply": (running(("web_search", {"query": "x"}), options=endless_search), "over 8 MB"),
    "agent: many dimensions": (in_a_new_library(many_dimensions), "at most 64"),
    "agent: long constitution": (call("files.put", "宪法.md", b"x" * 8001), "8,000"),
    **{f"query of {one!a}": (asking(f"玄{(one * 2000)[:1998]}x"), "read") for one in ("吗", "1,", " ", "《")},
    **{
        f"memory of {one!a}": (lambda library, one=one: library.memory.store(f"我{one * 19_998}x").status, "current")
        for one in " 1一["
    },
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    home = tmp_path_factory.mktemp("limits")
    environment = os.environ | {"YOUJU_SETTINGS": file(str(home / "settings.toml"), ""), "YOUJU_LANG": "en"}
    environment["MALLOC_ARENA_MAX"] = "1"  # Each thread would reserve address space that it never uses.
    done = subprocess.run([sys.executable, __file__], cwd=home, env=environment, stdout=subprocess.PIPE, check=True)
    return dict(map(json.loads, done.stdout.splitlines()))


@pytest.mark.parametrize("case", CASES)
def test_under_a_cap(outcomes, case):
    assert not outcomes[case].startswith("Failed"), outcomes[case]
    assert CASES[case][1] in outcomes[case]


def test_the_command_refuses_under_a_cap(tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    for arguments, words in [
        (["search", LONG[:2001]], "2,000"),
        (["search", "玄奘", "--limit", "10001"], "10,000"),
        (["memory", "store", LONG[:20_001]], "20,000"),
        (["graph", "import", sparse(str(tmp_path / "big.csv"))], "512 MiB"),
    ]:
        done = subprocess.run(
            [sys.executable, "-m", "youju", *arguments], capture_output=True, text=True, preexec_fn=cap
        )
        assert (done.returncode, words in done.stderr) == (2, True), done.stderr


def test_the_server_refuses_under_a_cap_and_goes_on(serve):
    client = serve()
    resource.prlimit(client.process.pid, resource.RLIMIT_CPU, (5 * SECONDS, 5 * SECONDS))
    resource.prlimit(client.process.pid, resource.RLIMIT_DATA, (2**31, 2**31))
    for path, body, words in [
        ("ask", json.dumps({"query": LONG[:2001]}), "2,000"),
        ("verify/draft", json.dumps({"text": LONG[:500_001]}), "500,000"),
        ("memory", json.dumps({"text": LONG[:20_001]}), "20,000"),
        ("ask", DEEP, ""),
        ("ask", '{"query": ' + "[" * 900 + "]" * 900 + "}", "query"),
    ]:
        response = client.post(f"/api/v1/{path}", content=body, headers={"content-type": "application/json"})
        assert (response.status_code // 100, words in response.text) == (4, True), response.text
    # Refused on the header alone, before any of the body is sent.
    for method, path, most in [("POST", "ask", 4 * 2**20), ("PUT", "sources/a.txt", settings.MAX_FILE_BYTES)]:
        connection = http.client.HTTPConnection(client.url.removeprefix("http://"), timeout=60)
        headers = {"authorization": f"Bearer {client.token}", "content-length": str(most + 1)}
        connection.request(method, f"/api/v1/{path}", headers=headers)
        assert connection.getresponse().status == 413
        connection.close()
    assert client.get("/api/v1/health").status_code == 200


def run_capped(case):
    most = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + MORE_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (most, most))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    signal.alarm(10 * SECONDS)  # Waiting for ever uses no processor time.
    try:
        with Library("library") as library:
            return str(CASES[case][0](library))
    except (YoujuError, CallFailed) as error:
        return str(error)
    except BaseException:
        return f"Failed: {traceback.format_exc(-3)}"


if __name__ == "__main__":
    with Library("library") as first:
        first.add(Path(__file__).parents[1] / "examples" / "translators" / "玄奘.md")
        first.memory.store("我住在北京。")
        asking("玄奘生于哪里？")(first)
        first.agent()
    for one in CASES:
        if not (child := os.fork()):
            os.write(1, json.dumps([one, run_capped(one)[-2000:]]).encode() + b"\n")
            os._exit(0)
        if status := os.waitpid(child, 0)[1]:
            os.write(1, json.dumps([one, f"Failed: stopped by signal {status & 127}"]).encode() + b"\n")
