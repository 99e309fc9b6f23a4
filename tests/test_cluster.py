import base64
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
from backends import indexes_of, lose_index
from conftest import EXAMPLES
from hypothesis import given, settings
from hypothesis import strategies as st

from youju import Library
from youju.errors import InvalidInput, LibraryUnavailable

pytestmark = pytest.mark.cluster

QUESTIONS = [json.loads(line)["question"] for line in (EXAMPLES / "questions.jsonl").read_bytes().splitlines()]


def bearer(token):
    return {"authorization": f"Bearer {token}"}


def test_a_library_goes_to_the_servers_and_back_and_answers_the_same(library, tmp_path):
    with Library(tmp_path / "first") as first:
        first.add(EXAMPLES / "translators")
        first.review.confirm(first.review.items()[0].id)
        first.memory.store("我住在北京。")
        first.files.put("知识库/馆史.md", "建于 1950 年。".encode())
        rows = first.copy(library.path)
        with Library() as served:
            assert served.copy(tmp_path / "last") == rows
            with Library(tmp_path / "last") as last:
                for copy in (served, last):
                    assert [copy.ask(one).sentences for one in QUESTIONS] == [
                        first.ask(one).sentences for one in QUESTIONS
                    ]
                    assert copy.graph.relations() == first.graph.relations()
                    assert copy.review.verify() == first.review.verify()
                    assert copy.files.read("知识库/馆史.md").decode() == "建于 1950 年。"
            # New rows take ids after the copied ones.
            assert served.receive("新.txt", iter(["僧肇师从竺道生。".encode()])).added == 1
            assert served.graph.relations(source="uploads/新.txt")


@settings(max_examples=15)
@given(st.text("\0\uffff01\\\t\n\r'%$?", min_size=1))
def test_any_text_comes_back_unchanged(library, write, marks):
    text = f"玄奘{marks}西行"
    library.add(write({"rows.jsonl": [{"id": "one", "text": text}]}))
    assert library.source("one").text == text
    assert library.sources(containing=marks) == []


def test_an_id_too_long_to_index_is_named_and_a_long_title_is_kept(library, write):
    noise = os.urandom(3000).hex()
    library.add(write({"a.jsonl": [{"id": "one", "title": noise, "text": "玄奘西行。"}]}))
    assert library.search("玄奘")[0].title[:100] == noise[:100]
    with pytest.raises(InvalidInput, match="2,700 bytes"):
        library.add(write({"b.jsonl": [{"id": noise, "text": "法显渡海。"}]}))


def test_a_phrase_is_counted_past_the_servers_window_and_a_long_query_fits(library, write):
    library.add(write({"rows.jsonl": [{"id": str(n), "text": f"共生 {n}"} for n in range(10_050)]}), graph=False)
    assert library.concordance("共生", limit=1).total == 10_050
    assert library.search("".join(map(chr, range(0x5400, 0x5400 + 1990)))) == []


def test_hosts_share_one_chain_one_rate_and_the_librarys_files(library, serve, youju, write, tmp_path):
    library.add(EXAMPLES / "translators")
    token, slow = library.tokens.add("甲", "librarian", per_minute=10**5), library.tokens.add("乙", per_minute=6)
    hosts = [serve(HOME=str(tmp_path / name)) for name in "ab"]
    replies = [hosts[n % 2].get("/api/v1/health", headers=bearer(slow)).status_code for n in range(8)]
    assert replies == [200] * 6 + [429] * 2

    def remember(number):
        return hosts[number % 2].post("/api/v1/memory", json={"text": f"第{number}件事"}, headers=bearer(token))

    def decide(item):
        return youju("review", "confirm", item.id).returncode

    with ThreadPoolExecutor(4) as pool:
        items = library.review.items()[:4]
        assert len({reply.json()["id"] for reply in pool.map(remember, range(40))}) == 40
        assert list(pool.map(decide, items)) == [0] * 4
    assert library.review.verify().ok and len(library.review.history()) >= 4
    kinds = write({"kinds.toml": "[admired]\nen = 'admired'"}) / "kinds.toml"
    assert youju("files", "put", "relations.toml", kinds).returncode == 0
    assert library.graph.path("玄奘", "戒贤", relation="admired").paths == ()


def test_a_host_without_the_key_does_not_write_to_a_sealed_log(library, youju, write, monkeypatch):
    monkeypatch.setenv("YOUJU_EDITION", "organisation")
    library.tokens.add("甲")
    other = write({"settings.toml": ""}, "other") / "settings.toml"
    refused = youju("tokens", "add", "乙", YOUJU_SETTINGS=str(other), YOUJU_EDITION="personal")
    assert (refused.returncode, "Copy that key" in refused.stderr) == (2, True)
    key = other.parents[1] / "audit" / "key"
    write({"audit/key": key.read_bytes()}, "other")
    assert youju("tokens", "add", "乙", YOUJU_SETTINGS=str(other), YOUJU_EDITION="personal").returncode == 0
    assert library.review.verify().ok


def test_refused_entries_are_noticed_and_indexed_later(library, write):
    def refuse_writes(is_on):
        url = f"{os.environ['YOUJU_OPENSEARCH']}/{indexes_of(library.path, 'index')}/_settings"
        httpx2.put(url, json={"index.blocks.write": is_on}, trust_env=False).raise_for_status()

    library.add(write({"a.txt": "玄奘西行。"}))
    refuse_writes(True)
    report = library.add(write({"b.jsonl": [{"id": str(n), "text": "法显渡海。"} for n in range(150)]}))
    assert (report.added, "cluster_block_exception" in report.note) == (150, True)
    assert "not indexed yet" in library.search("法显").note
    refuse_writes(False)
    assert library.concordance("法显").total == 150 and not library.doctor().index_rebuilt


def test_a_deleted_index_is_never_taken_for_an_empty_one(library, write):
    library.add(write({"a.txt": "玄奘西行。"}))
    assert library.search("玄奘")
    lose_index(library, "index")
    with pytest.raises(LibraryUnavailable, match="Try again"):
        library.search("玄奘")
    assert library.search("玄奘")


def test_an_index_that_another_process_is_still_making_is_no_outage(library, write):
    server = os.environ["YOUJU_OPENSEARCH"]
    library.add(write({"a.txt": "玄奘西行。"}))
    library.memory.store("玄奘的笔记")
    (name,) = httpx2.get(f"{server}/{indexes_of(library.path, 'index')}", trust_env=False).json()
    with Library(library.path) as other:
        for kind in ("index", "memory_index"):
            # With no node to hold it, it stays as every new index is for a moment.
            httpx2.put(
                f"{server}/{name.replace('-index-', f'-{kind}-')}0",
                params={"wait_for_active_shards": 0},
                json={"settings": {"index.routing.allocation.require._name": "none"}},
                trust_env=False,
            ).raise_for_status()
        assert other.memory.recall("玄奘") and other.search("玄奘")


def test_mistakes_are_named_and_no_password_is_shown(library, youju):
    address = library.path.replace("youju@", "youju:s3cret@")
    for place, environment, expected in [
        (address.replace("/postgres?", "/absent?"), {}, '"absent" does not exist'),
        (address.replace("s3cret", "s3@cret"), {}, "cannot be read"),
        (address + "&nonsense", {}, "cannot be read"),
        (address, {"YOUJU_OPENSEARCH": ""}, "needs OpenSearch"),
        (address, {"YOUJU_OPENSEARCH": "http://admin:s3cret@search.example"}, "in clear"),
    ]:
        done = youju("search", "玄奘", "--library", place, **environment)
        assert (done.returncode, expected in done.stderr, "cret" in done.stderr) == (2, True, False), done.stderr
    for command in (["doctor"], ["search", "玄奘"], ["connect", "claude-code"]):
        done = youju(*command, "--library", address)
        assert done.returncode == 0 and "s3cret" not in done.stdout + done.stderr


class Refusing(BaseHTTPRequestHandler):
    def refuse(self):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.offered.add(base64.b64decode(self.headers["authorization"].split()[1]).decode())
        self.send_error(401)

    do_GET = do_POST = refuse

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("written", ["密,[码]/#", "%E5%AF%86%2C%5B%E7%A0%81%5D%2F%23"])
def test_a_refused_password_is_named_and_writes_are_still_acknowledged(
    library, write, serve, new_place, monkeypatch, written
):
    library.add(folder := write({"a.txt": "玄奘翻译了《心经》。", "b.txt": "法显渡海。"}))
    library.review.confirm(library.review.items()[0].id)
    library.remove(folder / "a.txt")  # So that each write looks for the lost quote.
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        server.offered = set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("YOUJU_OPENSEARCH", f"http://youju:{written}@127.0.0.1:{server.server_port}")
        with Library(library.path) as refused:
            report = refused.receive("c.txt", iter(["义净西行。".encode()]))
            assert (report.added, "Correct the user and password" in report.note) == (1, True)
            with pytest.raises(LibraryUnavailable, match="The copy is whole"):
                refused.copy(new_place())
        told = serve().get("/api/v1/search?query=a", headers=bearer(library.tokens.add("甲"))).text
        server.shutdown()
    assert "OpenSearch failed (HTTP 401)" in told and server.offered == {"youju:密,[码]/#"}
