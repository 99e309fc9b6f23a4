"""Tokens, roles and collections, through a real server."""

import asyncio
import random
import re

import httpx2
import pytest
from conftest import EXAMPLES
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from plans import files_in

from youju import Library
from youju.errors import InvalidInput

ARTICLES = sorted((EXAMPLES / "translators").iterdir())
NAMES = "玄奘 陈祎 鸠摩罗什 罗什 道安 僧肇 慧远 支谦 金刚经 维摩诘经 长安 译场 Faxian Yijing Nagarjuna".split()
QUESTIONS = [
    "{}是谁？",
    "{}生于哪里？",
    "{}翻译了什么？",
    "{}的老师是谁？",
    "哪些资料提到{}？",
    "Who was {}?",
    "{}和玄奘有什么关系？",
    "谁最重要？",
    "文库里有多少资料？",
]


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@pytest.fixture
def two_collections(library, write):
    for name, text in (("open", "玄奘生于洛州。"), ("closed", "法显生于平阳。")):
        library.add(write({f"{name}.txt": text}, name), collection=name)


def requests_of(draw):
    name, other, article = draw.choice(NAMES), draw.choice(NAMES), draw.choice(ARTICLES).name
    question = draw.choice(QUESTIONS).format(name)
    asked = {"query": question, "collection": draw.choice([[], [], ["open"], ["closed"]])}
    api = {
        "search": {"query": name}, "concordance": {"query": name}, "locate": {"query": f"{name}生于"}, "health": {},
        "sources": {"containing": name}, "excerpt": {"source": article}, "pages": {"name": name},
        "graph/resolve": {"name": name}, "graph/neighbours": {"name": name, "hops": 2}, "graph/deep": {"query": name},
        "graph/path": {"start": name, "end": other}, "graph/rank": {}, "graph/health": {}, "review": {},
        "review/history": {}, "memory": {"query": name}, "memory/status": {}, "memory/clusters": {}, "memory/9": {},
    }  # fmt: skip
    pages = {
        "/": {"q": question}, "/search": {"q": name}, "/sources": {}, "/source": {"name": article}, "/entities": {},
        "/entity": {"name": name}, "/health": {}, "/memory": {"q": name}, "/review": {},
    }  # fmt: skip
    claim = f"{name}生于{other}。"
    bodies = {
        "ask": asked, "export": asked, "verify": {"claim": claim}, "verify/draft": {"text": claim},
        "memory/verify": {"text": claim}, "memory/cues": {"text": question}, "memory/respond": {"text": question},
    }  # fmt: skip
    yield from (("GET", f"/api/v1/{path}", {"params": params}) for path, params in api.items())
    yield from (("GET", path, {"params": params}) for path, params in pages.items())
    yield from (("POST", f"/api/v1/{path}", {"json": body}) for path, body in bodies.items())


async def tool_replies(url, token):
    async with (
        httpx2.AsyncClient(headers=bearer(token), trust_env=False, timeout=60) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
    ):
        replies = []
        for tool in (await client.list_tools()).tools:
            required = tool.input_schema.get("required", [])
            if tool.annotations and tool.annotations.read_only_hint:
                for name in NAMES[:6]:
                    replies.append(
                        (tool.name, str((await client.call_tool(tool.name, dict.fromkeys(required, name))).content))
                    )
        return replies


@pytest.mark.parametrize("seed, role", [(1, "reader"), (2, "librarian")])
def test_what_a_token_may_not_see_changes_no_reply(serve, tmp_path, seed, role):
    """Two libraries differ only in a closed collection, its curation and other people's memories."""
    draw, served = random.Random(seed), []
    shown = draw.sample(ARTICLES, 8)
    for folder in ("with", "without"):
        with Library(tmp_path / folder) as library:
            library.add(*shown, collection="open")
            token = library.tokens.add("甲", role, collections="open", per_minute=10**5)
            library.seen_by(library.tokens.holder(token)).memory.store("我在读玄奘的传记。", at="2026-05-08")
            if folder == "with":
                library.add(*(set(ARTICLES) - set(shown[2:])), collection="closed")
                hidden = {path.name for path in ARTICLES} - {path.name for path in shown}
                relations = library.graph.relations()
                library.review.confirm(*(one.id for one in relations if {at.source for at in one.evidence} <= hidden))
                colleague = library.seen_by(library.tokens.holder(library.tokens.add("乙")))
                for name in NAMES * 15:  # Enough to be indexed.
                    draw.choice([library, colleague]).memory.store(
                        f"{name}住在敦煌第{draw.random()}窟。", layer="global"
                    )
                # So that the caches hold what the owner saw.
                library.graph.rank(), library.graph.health(), library.pages().page("玄奘")
        served.append((serve("--library", tmp_path / folder), token))

    def timeless(text):
        """Memories are numbered in one sequence for everyone, so a new one's number is left out too."""
        return re.sub(r"\d{4}-\d\d-\d\d[T ][\d:+]+|(?<=\d\.\d\d)\d+|(?<=pending\": )\d+(?=, \"note)", "", text)

    answered = 0
    for method, path, options in (one for _ in range(12) for one in requests_of(draw)):
        first, second = (client.request(method, path, headers=bearer(token), **options) for client, token in served)
        assert (first.status_code, timeless(first.text)) == (second.status_code, timeless(second.text)), (path, options)
        assert role != "reader" or str(EXAMPLES) not in first.text, path
        answered += first.status_code == 200
    first, second = (asyncio.run(tool_replies(client.url, token)) for client, token in served)
    assert timeless(str(first)) == timeless(str(second)) and len(first) > 20 and answered > 250
    assert str(EXAMPLES) not in str(first)


def test_roles(two_collections, library, serve):
    client = serve()
    assert client.guest.get("/api/v1/health").status_code == 200
    tokens = [library.tokens.add(role, role) for role in ("reader", "librarian", "administrator")]

    def statuses(method, path, **options):
        return [client.request(method, f"/api/v1/{path}", headers=bearer(one), **options).status_code for one in tokens]

    assert client.guest.get("/api/v1/health").status_code == 401
    assert statuses("GET", "memory") == [200, 200, 200]
    assert statuses("PUT", "sources/a.txt?existing=keep", content=b"A note.") == [403, 200, 200]
    assert statuses("GET", "tasks") == [403, 403, 200]


def test_a_limited_librarian_changes_only_their_collections(two_collections, library, serve):
    client = serve()
    client.headers.update(bearer(library.tokens.add("甲", "librarian", collections="open")))
    assert client.put("/api/v1/sources/a.txt", content=b"A note.").status_code == 200
    assert client.put("/api/v1/sources/b.txt?collection=closed", content=b"A note.").status_code == 400
    assert client.delete("/api/v1/sources?source=closed.txt").status_code == 404
    assert sorted(one.collection for one in library.sources()) == ["closed", "open", "open"]


def test_the_log_names_who_decided_and_nobody_undoes_anothers(two_collections, library, serve):
    client, (first, second) = serve(), (bearer(library.tokens.add(name, "librarian")) for name in "甲乙")
    client.post("/api/v1/review", json={"ids": [library.review.items()[0].id], "action": "confirm"}, headers=first)
    assert client.post("/api/v1/review/undo", json={}, headers=second).status_code == 400
    assert [(one.person, one.undone) for one in library.review.history()] == [("甲", False)]


def test_a_token_is_kept_hashed_limited_and_revoked_at_once(library, serve, youju):
    client, token = serve(), youju("tokens", "add", "甲", "--per-minute", 3).stdout.strip()
    assert not any(token.encode() in data for data in files_in(library.path).values())
    replies = [client.get("/api/v1/health", headers=bearer(token)) for _ in range(4)]
    assert [one.status_code for one in replies] == [200, 200, 200, 429] and int(replies[3].headers["retry-after"]) > 0
    youju("tokens", "revoke", "甲")
    assert client.get("/api/v1/health", headers=bearer(token)).status_code == 401
    assert "revoked" in youju("tokens", "list").stdout and library.review.verify().ok
    assert client.guest.get("/api/v1/health").status_code == 401


@pytest.mark.parametrize(
    "name, role, collections",
    [
        ("", "reader", ()),
        ("peer:x", "reader", ()),
        ("甲", "guest", ()),
        ("甲", "reader", "typo"),
        ("甲", "administrator", "open"),
    ],
)
def test_a_bad_token_is_not_issued(two_collections, library, name, role, collections):
    with pytest.raises(InvalidInput):
        library.tokens.add(name, role, collections=collections)
