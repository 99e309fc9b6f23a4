"""Tokens, roles and collections, through a real server."""

import asyncio
import json
import random
import re
import zlib
from collections import defaultdict
from itertools import product
from pathlib import Path

import httpx2
import pytest
from backends import on_disk
from conftest import EXAMPLES
from fastapi.routing import iter_route_contexts
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from scripted import written

from youju import Library
from youju.errors import InvalidInput, NotAllowed
from youju.governance.people import Person
from youju.paths import as_text
from youju.server.app import build_app
from youju.store import memories

pytestmark = pytest.mark.both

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
# Every other route must answer the property test at least once. These must refuse it every time.
FOR_ADMINISTRATORS = {
    "GET /models", "PUT /api/v1/models", "POST /api/v1/models/probe", "GET /tasks", "GET /api/v1/tasks",
    "GET /api/v1/tasks/{task_id}", "POST /api/v1/tasks/{task_id}/answer",
}  # fmt: skip
FOR_LIBRARIANS = {
    "PUT /api/v1/sources/{name}", "DELETE /api/v1/sources", "GET /review", "GET /api/v1/review", "POST /api/v1/review",
    "POST /api/v1/review/undo", "GET /api/v1/review/history",
}  # fmt: skip


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@pytest.fixture
def two_collections(library, write):
    for name, text in (("open", "玄奘生于洛州。"), ("closed", "法显生于平阳。")):
        library.add(write({f"{name}.txt": text}, name), collection=name)


def requests_of(draw, shown, ref):
    """`ref` is a memory that the token has just stored."""
    name, other = draw.choice(NAMES), draw.choice(NAMES)
    article = as_text(draw.choice(draw.choice([shown, ARTICLES])).name)
    question = draw.choice(QUESTIONS).format(name)
    asked = {"query": question, "collection": draw.choice([[], [], ["open"], ["closed"]])}
    api = {
        "search": {"query": name}, "concordance": {"query": name}, "locate": {"query": f"{name}生于"}, "health": {},
        "sources": {"containing": name}, "excerpt": {"source": article}, "pages": {"name": name},
        "graph/resolve": {"name": name}, "graph/neighbours": {"name": name, "hops": 2}, "graph/deep": {"query": name},
        "graph/path": {"start": name, "end": other}, "graph/rank": {}, "graph/health": {}, "review": {},
        "review/history": {}, "memory": {"query": name}, "memory/status": {"project": draw.choice(["", ".", "~"])},
        "memory/clusters": {}, "memory/9": {}, f"memory/{ref}": {}, "tasks": {}, "tasks/a": {},
    }  # fmt: skip
    pages = {
        "/": {"q": question}, "/search": {"q": name}, "/sources": {}, "/source": {"name": article}, "/entities": {},
        "/entity": {"name": name}, "/health": {}, "/memory": {"q": name, "open": ref}, "/review": {}, "/graph": {},
        "/locate": {"q": f"{name}生于"}, "/check": {}, "/tasks": {}, "/models": {}, "/sign-in": {}, "/healthz": {},
        "/static/icon.svg": {},
    }  # fmt: skip
    claim = f"{name}生于{other}。"
    bodies = {
        "ask": asked, "export": asked, "verify": {"claim": claim}, "verify/draft": {"text": claim},
        "memory/verify": {"text": claim}, "memory/cues": {"text": question}, "memory/respond": {"text": question},
        "memory": {"text": claim, "pending": True}, f"memory/{ref}/links": {"to": draw.choice(["传记", "传记", 9])},
        f"memory/{ref + 1}/{draw.choice(['confirm', 'reject'])}": {}, f"memory/{ref}/promote": {},
        "review": {"ids": ["a"], "action": "confirm"}, "review/undo": {}, "models/probe": {},
        "tasks/a/answer": {"agree": True, "question": "a"},
    }  # fmt: skip
    yield from (("GET", f"/api/v1/{path}", {"params": params}) for path, params in api.items())
    yield from (("GET", path, {"params": params}) for path, params in pages.items())
    yield from (("POST", f"/api/v1/{path}", {"json": body}) for path, body in bodies.items())
    yield from (("POST", path, {"data": {"text": claim}}) for path in ("/check", "/sign-in", "/sign-out"))
    yield "PATCH", f"/api/v1/memory/{ref}", {"json": {"text": f"{other}住在长安。"}}
    yield "DELETE", f"/api/v1/memory/{draw.choice([9, ref + 1])}", {}
    yield "PUT", "/api/v1/models", {"json": {}}
    yield "PUT", "/api/v1/pages", {"json": {"name": other, "text": "[说明]馆员的按语"}}
    yield "PUT", "/api/v1/sources/note.txt", {"content": claim.encode()}
    yield "DELETE", "/api/v1/sources", {"params": {"source": "uploads/note.txt"}}


def tool_calls(name, other):
    title, draft = f"关于{name}", f"{name}的草稿"
    return {
        "ask": {"question": f"{name}是谁？"}, "search": {"query": name}, "locate": {"quotation": f"{name}生于"},
        "graph": {"entity": name}, "engram_store": {"content": f"{name}见过{other}。", "title": title},
        "engram_propose": {"content": f"{name}去过敦煌。", "title": draft}, "engram_recall": {"query": name},
        "engram_search": {"query": name}, "engram_link": {"from": title, "to": "传记"}, "engram_open": {"title": title},
        "engram_update": {"ref": title, "summary": other}, "engram_status": {"resolution": 1},
        "engram_verify": {"claim": f"{name}住在敦煌。"}, "engram_confirm": {"ref": draft},
        "engram_reject": {"ref": draft}, "engram_promote": {"ref": title}, "engram_remove": {"ref": title},
        "engram_respond": {"condition": f"{name}住在哪里？"},
    }  # fmt: skip


async def tool_replies(url, token, calls):
    """The names of all the tools, and for each call its tool, whether it failed, and its reply."""
    async with (
        httpx2.AsyncClient(headers=bearer(token), trust_env=False, timeout=60) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
    ):
        results = [(tool, await client.call_tool(tool, arguments)) for tool, arguments in calls]
        names = {tool.name for tool in (await client.list_tools()).tools}
        return names, [(tool, one.is_error, one.content[0].text) for tool, one in results]


def by_characters(call):
    """Texts that share characters are near, and no two passages are equally so."""
    vectors = [[0.01] * 64 for _ in call.body["input"]]
    for vector, text in zip(vectors, call.body["input"], strict=True):
        for character in set(text):
            code = zlib.crc32(character.encode())
            vector[code % 64] += code // 64 % 1000 / 500 - 1
    return vectors


def timeless(text):
    """In pieces, so that a failure shows the field that differs."""
    return re.sub(r"\d{4}-\d\d-\d\d[T ][\d:+]+|(?<=\d\.\d\d)\d+", "", text).split(", ")


def add_what_is_hidden(library, draw, shown, has_model):
    library.add(*sorted(set(ARTICLES) - set(shown[2:])), collection="closed")
    hidden = {as_text(path.name) for path in ARTICLES if path not in shown}
    library.review.confirm(
        *(one.id for one in library.graph.relations() if {at.source for at in one.evidence} <= hidden)
    )
    colleague = library.seen_by(library.tokens.holder(library.tokens.add("乙")))
    for name in NAMES * 15:  # Enough to be indexed.
        draw.choice([library, colleague]).memory.store(f"{name}住在敦煌第{draw.random()}窟。", layer="global")
    if has_model:
        library.models.embed()
        for question, name in product(QUESTIONS, NAMES):
            library.ask(question.format(name), collection="open")
    # So that the caches hold what the owner saw.
    library.graph.rank(), library.graph.health()
    for name in ("玄奘", "鸠摩罗什", "道安"):
        library.pages().page(name)


@pytest.mark.parametrize("seed, role, has_model", [(1, "reader", False), (2, "librarian", False), (3, "reader", True)])
def test_what_a_token_may_not_see_changes_no_reply(new_place, serve, tmp_path, request, seed, role, has_model):
    """Two libraries differ only in a closed collection, its curation and other people's memories."""
    draw, served = random.Random(seed), []
    shown = draw.sample(ARTICLES, 8)
    if has_model:
        model = request.getfixturevalue("model")
        # It repeats what it is sent, so that what reaches a prompt reaches the reply.
        model.script |= {
            "embed": [by_characters],
            "write": [lambda call: written(call.data["evidence"][0]["text"])],
            "describe": [lambda call: {"description": json.dumps(call.data, ensure_ascii=False)}],
            "card": [lambda call: {"card": call.data["request"]}],
        }
    for folder in ("with", "without"):
        with Library(new_place()) as library:
            library.add(*shown, collection="open")
            token = library.tokens.add("甲", role, collections="open", per_minute=10**5)
            if folder == "with":
                add_what_is_hidden(library, draw, shown, has_model)
            elif has_model:
                library.models.embed()
        served.append((serve("--library", library.path), token))
    routes = list(iter_route_contexts(build_app(library, None).routes))
    statuses, paths = defaultdict(set), (str(EXAMPLES.parent), str(tmp_path), str(Path.cwd()), str(Path.home()) + "/")
    prompts = ([], [])

    def compare(method, path, options):
        replies = []
        for (client, token), sent in zip(served, prompts, strict=True):
            replies.append(client.request(method, path, headers=bearer(token), **options))
            while has_model and model.calls:
                sent.append(model.calls.pop(0).body)
        first, second = replies
        assert [first.status_code, *timeless(first.text)] == [second.status_code, *timeless(second.text)], (
            path,
            options,
        )
        assert prompts[0] == prompts[1], (path, options)
        assert not any(one in first.text for one in paths), path
        route = next(one for one in routes if method in (one.methods or [method]) and one.path_regex.match(path))
        statuses[f"{method} {route.path}"].add(first.status_code)
        return first

    if has_model:
        model.calls.clear()
    compare("GET", "/openapi.json", {})
    compare("POST", "/api/v1/memory", {"json": {"text": "我在读玄奘的传记。", "title": "传记", "at": "2026-05-08"}})
    for name in draw.sample(NAMES, 10):
        ref = compare("POST", "/api/v1/memory", {"json": {"text": f"{name}值得一读。"}}).json()["id"]
        for item in compare("GET", "/api/v1/review", {}).json()[-3:] if role == "librarian" else ():
            change = draw.choice([{"action": "confirm"}, {"action": "reject"}, {"quote": "法显"}, {"object": name}])
            compare("POST", "/api/v1/review", {"json": {"ids": [item["id"]], "action": "correct"} | change})
        for one in requests_of(draw, shown, ref):
            compare(*one)
    calls = [one for name in NAMES[:6] for one in tool_calls(name, draw.choice(NAMES)).items()]
    (tools, first), (_, second) = (asyncio.run(tool_replies(client.url, token, calls)) for client, token in served)
    for one, other in zip(first, second, strict=True):
        assert timeless(str(one)) == timeless(str(other)) and not any(path in one[2] for path in paths)

    # A new tool or route fails here until `tool_calls` or `requests_of` has it.
    assert {tool for tool, has_failed, _ in first if not has_failed} == tools
    every = {f"{method} {one.path}" for one in routes if one.path != "/mcp" for method in one.methods or ["GET"]}
    refused = FOR_ADMINISTRATORS | (FOR_LIBRARIANS if role == "reader" else set())
    assert {name for name, seen in statuses.items() if min(seen) < 400} == every - refused - {"HEAD /openapi.json"}
    assert all(403 in statuses[name] for name in refused)
    if has_model:
        assert {"embed", "write", "review"} <= {call.task for call in model.calls}


def memory_of(library, name):
    return library.seen_by(Person(name, "librarian")).memory


def test_each_person_s_ids_follow_their_own_and_are_never_used_again(library, monkeypatch):
    monkeypatch.setattr(memories, "_BLOCKS", 3)  # So that names meet in one block.
    people = [memory_of(library, "甲"), library.memory, memory_of(library, "乙")]
    ids = [[one.store(f"第{number}条").id for one in people] for number in range(2)]
    for person, ref in zip(people, ids[1], strict=True):
        person.update(ref, "改过的")
        person.erase(ref)
    ids.append([one.store("又一条").id for one in people])
    assert [[ref - first for ref, first in zip(row, ids[0], strict=True)] for row in ids] == [[n] * 3 for n in range(3)]
    assert ids[0][1] == 1 and len({ref for row in ids for ref in row}) == 9


def test_the_longest_id_can_be_opened_and_read_by_javascript(library):
    ids = {name: memory_of(library, name).store("一条").id for name in NAMES}
    assert 10**15 < max(ids.values()) < 2**53
    assert all(memory_of(library, name).open(f"#{ref}").memory.id == ref for name, ref in ids.items())


def test_a_waiting_memory_tells_nothing_of_others(tmp_path):
    seen = []
    for others in (0, 3):
        with Library(tmp_path / str(others)) as library:
            for _ in range(others):
                memory_of(library, "乙").store("乙的", pending=True)
            person = library.seen_by(Person("甲", "librarian"))
            ref = person.memory.store("甲的").id
            for text in ("改一次", "改两次"):
                person.memory.of(agent=True).update(ref, text)
            seen.append((person.review.waiting(), person.memory.question(ref)))
    assert seen[0] == seen[1] and len({item.id for item in seen[0][0]}) == 2


def test_another_s_memory_is_as_missing_as_one_that_never_was(library, serve):
    client, token = serve(), bearer(library.tokens.add("甲"))
    ref = memory_of(library, "乙").store("乙的", layer="global").id

    def replies():
        calls = [("GET", ""), ("PATCH", ""), ("POST", "/remove"), ("DELETE", "")]
        found = [client.request(m, f"/api/v1/memory/{ref}{end}", json={"text": "x"}, headers=token) for m, end in calls]
        return [(one.status_code, one.text) for one in (*found, client.get(f"/memory?open={ref}", headers=token))]

    before = replies()
    assert memory_of(library, "乙").erase(ref) == 1
    assert before == replies() and {status for status, _ in before} == {404}


def test_a_person_s_project_is_a_name_and_not_a_folder_of_the_server(library, monkeypatch, tmp_path):
    memory_of(library, "甲").store("默认项目里的")
    memory_of(library, "甲").of(project="~").store("另一个项目里的")
    monkeypatch.chdir(tmp_path)
    memory = memory_of(library, "甲")
    assert [one.text for one in memory.latest()] == ["默认项目里的"]
    assert (memory.status().project, memory.projects()) == ("", ["", "~"])


def test_a_tool_s_note_names_the_server_s_folders_only_to_those_who_may_know(
    two_collections, library, model, serve, tmp_path
):
    model.script["embed"] = [by_characters]
    library.models.embed()
    url = serve(YOUJU_BASE_URL="", YOUJU_MODEL="").url  # The note now says where to name an embedder.
    for collections, may_know in (((), True), ("open", False)):
        token = library.tokens.add("甲", "librarian", collections=collections)
        _, replies = asyncio.run(tool_replies(url, token, [("search", {"query": "玄奘"})]))
        assert "settings.toml" in replies[0][2] and (str(tmp_path) in replies[0][2]) == may_know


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


def test_a_limited_librarian_s_decisions_hold_only_in_their_collections(two_collections, library, write):
    library.add(write({"copy.txt": "玄奘生于洛州。"}, "more"), collection="closed")
    library.seen_by(Person("甲", "librarian")).review.confirm(library.review.items(entity="法显")[0].id)
    review = library.seen_by(Person("甲", "librarian", ("open",))).review

    def stating():
        return sorted(at.collection for one in library.graph.relations(entity="玄奘") for at in one.evidence)

    (item,) = review.items()
    with pytest.raises(InvalidInput, match="No source has those words"):
        review.correct(item.id, quote="法显生于平阳")
    with pytest.raises(NotAllowed):
        review.merge("玄奘", "洛州")
    assert [one.id for one in review.reject(item.id)] == [one.id for one in review.history()] == [1]
    assert (review.items(), stating()) == ([], ["closed"])
    review.undo(1)
    assert stating() == ["closed", "open"] and library.review.verify().ok
    assert [(one.id, one.undone) for one in library.review.history()] == [(1, False), (2, True)]


def test_the_log_names_who_decided_and_nobody_undoes_anothers(two_collections, library, serve):
    client, (first, second) = serve(), (bearer(library.tokens.add(name, "librarian")) for name in "甲乙")
    client.post("/api/v1/review", json={"ids": [library.review.items()[0].id], "action": "confirm"}, headers=first)
    assert client.post("/api/v1/review/undo", json={}, headers=second).status_code == 400
    assert [(one.person, one.undone) for one in library.review.history()] == [("甲", False)]


def test_a_token_is_kept_hashed_limited_and_revoked_at_once(library, serve, youju):
    client, token = serve(), youju("tokens", "add", "甲", "--per-minute", 3).stdout.strip()
    assert token.encode() not in on_disk(library)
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
