import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
from conftest import EXAMPLES
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

pytestmark = pytest.mark.both


@pytest.fixture
def stocked(library):
    library.add(EXAMPLES / "translators")
    return library


def test_asking_exporting_and_health(stocked, serve):
    guest = serve().guest
    answer = guest.post(
        "/api/v1/ask", json={"query": "他生于哪里？", "history": [{"role": "user", "content": "玄奘是谁？"}]}
    ).json()
    span = answer["sentences"][0]["evidence"][0]
    assert "洛州" in span["quote"]
    excerpt = guest.get("/api/v1/excerpt", params={name: span[name] for name in ("source", "start", "end")}).json()
    assert excerpt["span"]["quote"] == span["quote"]
    assert excerpt["before"] + span["quote"] + excerpt["after"] == stocked.source(span["source"]).text
    assert span["quote"] in guest.post("/api/v1/export", json={"query": "玄奘生于哪里？"}).text
    health = guest.get("/api/v1/health").json()
    assert (health["corpus"]["sources"], health["models"]["write"], health["vectors"]["passages"]) == (17, [], 0)
    assert health["graph"]["statements"] > 0


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "named"),
    [
        ("POST", "/ask", b"{", 422, "JSON"),
        ("POST", "/ask", b'{"question": "x"}', 422, "query"),
        ("POST", "/ask", b'{"query": "\\ud800"}', 422, "query"),
        ("POST", "/ask", b'{"query": " "}', 400, "empty"),
        ("POST", "/ask", b" " * 5_000_000, 413, "4 MB"),
        ("GET", "/search?query=x&collection=nowhere", None, 400, "no collection"),
        ("GET", "/search?query=x&limit=0", None, 400, "limit"),
        ("GET", "/excerpt?source=/etc/passwd", None, 404, "No single source"),
        ("PUT", "/sources/a.exe", b"MZ\0", 400, "a.exe"),
        ("POST", "/models/probe", None, 409, "No model"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_is_4xx_with_a_reason(serve, method, path, body, status, named):
    response = serve().request(method, f"/api/v1{path}", content=body, headers={"content-type": "application/json"})
    assert (response.status_code, named in response.json()["error"]) == (status, True)


def test_a_guest_on_loopback_reads_documents_and_nothing_else(stocked, serve):
    stocked.memory.store("玄奘的私人笔记 zzqx")
    client = serve()
    private = [
        (method.upper(), path.replace("{ref}", "1").replace("{action}", "remove").replace("{name}", "a.txt"))
        for path, methods in client.get("/openapi.json").json()["paths"].items()
        for method in methods
        if any(part in path for part in ("/memory", "/review", "/models")) or method in ("put", "delete")
    ]
    bodies = {"/api/v1/review": {"ids": ["x"], "action": "confirm"}, "/api/v1/pages": {"name": "玄奘", "text": "x"}}
    statuses = {
        one: client.guest.request(*one, params={"source": "x"}, json=bodies.get(one[1], {})).status_code
        for one in private
    }
    assert len(statuses) > 20
    assert {one for one, status in statuses.items() if status != 401} == set()
    assert [client.guest.get(page).status_code for page in ("/review", "/memory", "/models")] == [401] * 3
    assert client.guest.post("/mcp", json={}).status_code == 401
    assert ["zzqx" in one.get("/entity?name=玄奘").text for one in (client.guest, client)] == [False, True]
    client.guest.post("/api/v1/ask", json={"query": "不对，玄奘生于长安", "history": ["玄奘生于哪里？"]})
    assert stocked.review.waiting() == []


def test_host_and_origin_are_checked(serve):
    client = serve()
    assert client.get("/", headers={"host": "evil.example"}).status_code == 421
    for headers in (
        {"origin": "http://evil.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site"},
    ):
        assert client.post("/api/v1/memory", json={"text": "x"}, headers=headers).status_code == 403
    assert client.post("/api/v1/memory", json={"text": "x"}, headers={"origin": client.url}).status_code == 200
    assert client.guest.get("/api/v1/health", headers={"authorization": "Bearer wrong"}).status_code == 401


def test_behind_a_public_name_everything_needs_a_token(serve):
    client = serve("--public-host", "library.example.org")
    proxied = {"host": "library.example.org", "origin": "https://library.example.org"}
    assert [client.guest.get("/api/v1/health", headers=headers).status_code for headers in ({}, proxied)] == [401, 401]
    assert client.guest.get("/", headers={"accept": "text/html"}).headers["location"] == "/sign-in"
    assert client.get("/api/v1/health", headers=proxied).status_code == 200


def test_upload_review_memory_and_removal(library, serve):
    client = serve()
    assert (
        client.put(
            "/api/v1/sources/玄奘.txt", content="玄奘翻译了《心经》。".encode("gbk"), params={"collection": "新"}
        ).json()["added"]
        == 1
    )
    assert library.add().removed == 0
    (item,) = client.get("/api/v1/review").json()
    client.post("/api/v1/review", json={"ids": [item["id"]], "action": "confirm"})
    assert (
        client.get("/api/v1/graph/neighbours", params={"name": "玄奘"}).json()["neighbours"][0]["relation"]["tier"]
        == "A"
    )
    saved = client.post("/api/v1/memory", json={"text": "周五闭馆"}).json()
    assert client.get("/api/v1/memory", params={"query": "哪天闭馆"}).json()[0]["id"] == saved["id"]
    assert client.delete("/api/v1/sources", params={"source": "uploads/玄奘.txt"}).json() == {"removed": 1}


def test_mcp_is_mounted(stocked, serve):
    served = serve()

    async def run():
        async with (
            httpx2.AsyncClient(headers=served.headers, trust_env=False) as http,
            Client(streamable_http_client(f"{served.url}/mcp", http_client=http)) as client,
        ):
            return await client.call_tool("search", {"query": "龟兹"})

    assert "龟兹" in asyncio.run(run()).content[0].text


def test_sixteen_clients_see_no_error_during_an_add(stocked, write, serve):
    client, text = serve(), (EXAMPLES / os.fsdecode("translators/玄奘.md".encode())).read_text("utf-8")
    rows = write({"rows.jsonl": [{"id": str(number), "text": f"第{number}篇。{text}"} for number in range(600)]})
    pages = ["/?q=玄奘生于哪里", "/search?q=长安", "/entity?name=玄奘", "/entities", "/review", "/api/v1/health"]
    with subprocess.Popen([sys.executable, "-m", "youju", "add", rows], stdout=subprocess.DEVNULL) as adding:

        def browse(number):
            statuses = {client.get(pages[number % len(pages)]).status_code}
            while adding.poll() is None:
                statuses.add(client.get(pages[number % len(pages)]).status_code)
            return statuses

        with ThreadPoolExecutor(16) as pool:
            assert set().union(*pool.map(browse, range(16))) == {200}
    assert adding.returncode == 0


def test_schemathesis_finds_no_server_error(stocked, serve, tmp_path):
    client = serve()
    stocked.memory.store("一条记忆")
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{client.url}/openapi.json",
        "-H",
        f"Authorization: Bearer {client.token}",
    ]
    # Choosing a model, and then asking, would call that provider's real address.
    command += [
        "--exclude-path-regex",
        "/models",
        "--checks",
        "not_a_server_error",
        "--seed",
        "1",
        "--max-examples",
        "15",
    ]
    done = subprocess.run([*command, "--phases", "coverage,fuzzing"], capture_output=True, text=True, cwd=tmp_path)
    client.errors.seek(0)
    assert (done.returncode, "Traceback" in client.errors.read()) == (0, False), done.stdout[-3000:]


def test_a_guest_is_shown_no_path_of_the_server(stocked, serve, tmp_path):
    client, said = serve(), "玄奘生于洛州缑氏。"
    fields = {"query": "玄奘", "q": "玄奘", "name": "玄奘", "source": "玄奘.md"}
    routes = client.get("/openapi.json").json()["paths"]
    pages = ["/", "/search", "/locate", "/sources", "/entity", "/entities", "/health", "/source"]
    replies = [client.guest.get(path, params=fields) for path in [*pages, *routes]] + [
        client.guest.get("/api/v1/graph/path", params={"start": "僧肇", "end": "金刚经"}),
        client.guest.post("/api/v1/ask", json={"query": "玄奘生于哪里？"}),
        client.guest.post("/api/v1/export?format=json", json={"query": "玄奘生于哪里？"}),
        client.guest.post("/api/v1/verify", json={"claim": said}),
        client.guest.post("/api/v1/verify/draft", json={"text": said}),
    ]
    assert sum('"玄奘.md"' in one.text for one in replies) > 8
    assert [one.url for one in replies if str(EXAMPLES) in one.text or str(tmp_path) in one.text] == []
    span = client.guest.get("/api/v1/search", params=fields).json()[0]
    assert client.guest.get("/api/v1/excerpt", params={name: span[name] for name in ("source", "file")}).is_success
    assert Path(client.get("/api/v1/search", params=fields).json()[0]["path"]).is_absolute()


def test_nor_does_an_error_show_a_guest_a_path(stocked, serve, tmp_path):
    client = serve()
    (tmp_path / "settings.toml").write_text("[broken", encoding="utf-8")
    for path in ("/api/v1/health", "/health"):
        assert [str(tmp_path) in one.get(path).text for one in (client, client.guest)] == [True, False]


@pytest.mark.parametrize(("suffix", "body"), [(".txt", "{}"), (".jsonl", '{{"text": "{}"}}')])
def test_an_upload_replaces_nothing_unasked(library, serve, suffix, body):
    client = serve()

    def put(text, **params):
        return client.put(f"/api/v1/sources/a{suffix}", content=body.format(text), params=params)

    assert [put(text).status_code for text in ("first", "second")] == [200, 409]
    assert put("third", existing="keep").json()["name"] == f"a (2){suffix}"
    assert [len(library.search(word)) for word in ("first", "second", "third")] == [1, 0, 1]
    assert put("fourth", existing="replace").json()["changed"] == 1
    assert put("fifth", collection="other").json()["added"] == 1


def test_a_collection_may_be_one_string(stocked, serve):
    guest = serve().guest
    for path, field in (("ask", "query"), ("export", "query"), ("verify", "claim"), ("verify/draft", "text")):
        good, bad = (
            guest.post(f"/api/v1/{path}", json={field: "玄奘生于洛州。", "collection": name})
            for name in ("default", "nope")
        )
        assert (good.status_code, bad.status_code, "no collection" in bad.text) == (200, 400, True)


@pytest.mark.parametrize("existing, statuses", [("refuse", [200, 409]), ("keep", [200, 200])])
def test_two_servers_sent_one_name_at_once_lose_neither_text(library, serve, existing, statuses):
    hosts, stored = [serve(), serve()], []

    def send(host, name):
        text = f"{name} by way of {host.url}"
        row = json.dumps({"id": text, "text": text}) if name.endswith(".jsonl") else text
        reply = host.put(f"/api/v1/sources/{name}", params={"existing": existing}, content=row.encode())
        stored.extend([text] * reply.is_success)
        return reply.status_code

    with ThreadPoolExecutor(2) as pool:
        for name in ("a.txt", "b.txt", "c.txt", "d.jsonl", "e.jsonl"):
            assert sorted(pool.map(send, hosts, [name] * 2)) == statuses
    assert sorted(library.source(one.source).text for one in library.sources()) == sorted(stored)
    assert hosts[0].put("/api/v1/sources/f.pdf?collection=new", content=b"no PDF").status_code == 400
    assert library.collections() == ["default"]
