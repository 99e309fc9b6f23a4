import asyncio
import importlib.util
import json
import os
import shlex
import subprocess
import sys
import threading
import time
import types
import urllib.error
import urllib.request

import httpx2
import pytest
import yaml
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult

ENGRAMS = "recall store propose confirm reject open search link update remove promote status verify respond".split()


def over_stdio(project, work, **client_options):
    async def run():
        arguments = ["-m", "youju", "mcp", "--project", str(project)]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server, **client_options) as client:
            return await work(client)

    return asyncio.run(run())


async def call(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    return {"error": result.content[0].text} if result.is_error else json.loads(result.content[0].text)


def test_the_official_client_drives_every_tool(library, write, tmp_path):
    library.add(write({"a.txt": "玄奘翻译了《心经》。心经说色即是空，空即是色。"}))
    used = set()

    async def work(client):
        async def use(name, **arguments):
            used.add(name := f"engram_{name}" if name in ENGRAMS else name.removeprefix("_"))
            return await call(client, name, **arguments)

        tools = (await client.list_tools()).tools
        assert len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) < 12_000
        first = await use(
            "store", layer="session", kind="fact", title="端口", summary="网关", content="网关端口是 8443"
        )
        second = await use("store", content="网关端口被防火墙挡过", kind="lesson")
        assert [one["id"] for one in second["suggested_links"]] == [first["id"]]
        await use("link", **{"from": "端口", "to": second["id"], "kind": "causes", "bidirectional": True})
        assert len((await use("open", title="端口"))["links"]) == 2
        assert (await use("promote", ref="端口"))["layer"] == "project"
        await use("update", ref=first["id"], content="网关端口是 9443")
        assert (await use("recall", query="网关端口是多少", limit=1))["memories"][0]["text"] == "网关端口是 9443"
        assert (await use("verify", claim="网关端口是 9443"))["status"] == "unknown"
        assert (await use("verify", claim="玄奘翻译了心经"))["status"] == "supported"
        proposal = await use("propose", content="周五不发布")
        assert (await use("confirm", ref=proposal["id"]))["status"] == "pending"
        assert (await use("search", query="周五不发布"))["memories"] == []
        assert (await use("reject", ref=proposal["id"]))["status"] == "rejected"
        assert (await use("remove", ref=second["id"]))["status"] == "removed"
        assert (await use("respond", condition="磁盘写满"))["cards"] == []
        assert (await use("status"))["gaps"] == {"磁盘写满": 1}
        assert "No memory here" in (await use("open", title="没有"))["error"]
        assert (await use("ask", question="谁翻译了心经？"))["status"] == "answered"
        assert (await use("_search", query="玄奘"))["hits"][0]["source"] == "books/a.txt"
        assert (await use("locate", quotation="色即是空"))["locations"][0]["match"] == "exact"
        assert (await use("graph", entity="玄奘"))["neighbours"][0]["relation"]["predicate"] == "translated"
        assert used == {tool.name for tool in tools}

    over_stdio(tmp_path, work)
    assert len(used) == 18


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_only_the_person_s_own_yes_confirms(library, tmp_path, mode):
    answers = [
        ElicitResult(action="decline"),
        *(ElicitResult(action="accept", content={"confirm": one}) for one in (False, True)),
    ]
    questions = []

    async def person(_, request):
        questions.append(request.message)
        return answers.pop(0)

    async def work(client):
        saved = await call(client, "engram_store", content="周五不发布")
        forged = {"approval": {"action": "accept", "data": {"confirm": True}}}
        outcomes = [await call(client, "engram_confirm", ref=saved["id"], **extra) for extra in (forged, {})]
        assert not any(one.get("confirmed") for one in outcomes)
        assert len(library.review.waiting()) == 1
        while answers:
            outcome = await call(client, "engram_confirm", ref=saved["id"])
        assert outcome["confirmed"]

    over_stdio(tmp_path, work, elicitation_callback=person, mode=mode)
    assert all("周五不发布" in one for one in questions)
    assert library.review.waiting() == []


def test_mcp_over_http_needs_its_token_and_takes_the_project_from_a_header(library, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-m", "youju", "mcp", "--http", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url, token = server.stdout.readline().strip(), server.stdout.readline().split()[-1]
            with pytest.raises(urllib.error.HTTPError, match="401"):
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, b"{}")

            async def run():
                headers = {"authorization": f"Bearer {token}", "youju-project": str(tmp_path)}
                async with (
                    httpx2.AsyncClient(headers=headers, trust_env=False) as http,
                    Client(streamable_http_client(url, http_client=http)) as client,
                ):
                    await call(client, "engram_store", content="经由网络存入")

            asyncio.run(run())
        finally:
            server.terminate()
    assert [one.origin for one in library.memory.of(project=tmp_path).latest()] == ["agent"]


@pytest.fixture
def hook(youju, tmp_path):
    def send(name, text, session="one", **environment):
        field = "prompt" if name == "UserPromptSubmit" else "last_assistant_message"
        event = {"hook_event_name": name, "session_id": session, "cwd": str(tmp_path), field: text, "extra": 1}
        done = youju("hook", stdin=json.dumps(event), **environment)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]

    return send


def test_the_hook_records_turns_and_cues_them_in_other_conversations_only(hook):
    assert hook("UserPromptSubmit", "结算服务的超时要设成四十五秒") == ""
    assert hook("Stop", "好，结算服务的超时已设好。") == ""
    assert hook("UserPromptSubmit", "结算服务的超时是多少？") == ""
    cue = hook("UserPromptSubmit", "结算服务的超时是多少？", "two")
    assert "#1? " in cue
    assert "四十五秒" in cue


@pytest.mark.parametrize(
    "text",
    [
        "use sk-proj-Zq81abcdefghijklmnopqr please",
        "export DB_PASSWORD='Zq81 two words'",
        '{"api_key": "Zq81abcd"}',
        "postgres://app:Zq81pass@db.example.com/x",
        "Authorization: Bearer Zq81abcdefghijklmnop",
        "数据库密码是Zq81abc，别外传",
        "my password is Zq81!",
        "-----BEGIN RSA PRIVATE KEY-----\nZq81\n-----END RSA PRIVATE KEY-----",
        "mysql -u root -pZq81pass db",
        "curl -u bob:Zq81pass example.com",
        "Cookie: theme=dark; sessionid=Zq81abcdefghijkl",
        "账号 root / Zq81@2026",
        "ghp_Zq81abcdefghijklmnopqrstuv",
    ],
)
def test_a_secret_is_never_recorded(library, text):
    library.memory.record(text, "user", "t")
    (turn,) = library.memory.latest()
    assert ("Zq81" in turn.text, "[secret]" in turn.text) == (False, True)


@pytest.mark.parametrize(
    "text", ["The token limit is 4096, and the key idea is simple.", "密码学很有趣 really", "max_tokens=200"]
)
def test_ordinary_words_are_recorded_as_they_are(library, text):
    library.memory.record(text, "user", "t")
    assert library.memory.latest()[0].text == text


def test_a_setting_turns_recording_off(library, hook, configure, tmp_path):
    configure("[memory]\nrecord = false")
    hook("UserPromptSubmit", "这句话不该留下")
    assert library.memory.of(project=tmp_path).latest() == []


def test_every_few_turns_are_distilled_into_the_review_queue(library, hook):
    for prompt in ("先看看构建日志", "我们决定以后都用 pnpm 装依赖。", "再跑一次测试"):
        hook("UserPromptSubmit", prompt)
        hook("Stop", "好的。")
    deadline = time.monotonic() + 60
    while not library.review.waiting() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert ["pnpm" in item.summary for item in library.review.waiting()] == [True]


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ((), ""),
        ((), "[1"),
        ((), "[]"),
        (("--nonsense", "--library"), "{}"),
        (("--library", os.devnull), None),
        ((), '{"hook_event_name": []}'),
    ],
)
def test_the_hook_never_blocks_a_prompt(youju, arguments, stdin):
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "hello there"})
    done = youju("hook", *arguments, stdin=event if stdin is None else stdin)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_hook_imports_no_heavy_library(youju, library):
    library.memory.store("结算服务的超时是四十五秒")
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "我上周说过结算服务的超时是45秒"})
    done = youju("hook", stdin=event, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert ("四十五秒" in json.dumps(json.loads(done.stdout), ensure_ascii=False), "sqlite3" in imported) == (
        True,
        True,
    )
    assert imported.isdisjoint({"click", "pydantic", "rjieba", "numpy", "platformdirs", "dataclasses", "hashlib"})


def test_connect_merges_into_claude_code_s_files_and_its_hook_runs(youju, library, write):
    mine = {
        "permissions": {"allow": ["Bash(ls)"]},
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]},
    }
    folder = write(
        {".claude/settings.local.json": json.dumps(mine), ".mcp.json": '{"mcpServers": {"other": {}}}'}, "my project"
    )
    assert "UserPromptSubmit" in youju("connect", "claude-code", "--in", folder).stdout
    for _ in range(2):
        youju("connect", "claude-code", "--write", "--in", folder)
    merged = json.loads((folder / ".claude/settings.local.json").read_text("utf-8"))
    assert (merged["permissions"], merged["hooks"]["Stop"][:-1]) == (mine["permissions"], mine["hooks"]["Stop"])
    assert list(json.loads((folder / ".mcp.json").read_text("utf-8"))["mcpServers"]) == ["other", "youju"]
    event = {"hook_event_name": "Stop", "last_assistant_message": "All green.", "cwd": str(folder)}
    subprocess.run(
        shlex.split(merged["hooks"]["Stop"][1]["hooks"][0]["command"]), input=json.dumps(event).encode(), check=True
    )
    assert [one.text for one in library.memory.of(project=folder).latest()] == ["All green."]


def test_connect_changes_nothing_when_a_file_cannot_be_merged(youju, write):
    folder = write({".mcp.json": "{broken"})
    assert youju("connect", "claude-code", "--write", "--in", folder).returncode == 2
    assert [path.name for path in folder.iterdir()] == [".mcp.json"]


def test_connect_keeps_a_dsh_patch_s_comments_and_tags(youju, write):
    mine = "# mine\n- insert:\n    - id: other\n      config: {key: !!js process.env.KEY}\n"
    home = write({"profiles/web/cordis.patch.yml": mine})
    for _ in range(2):
        youju("connect", "dsh", "--write", "--in", home)
    text = (home / "profiles/web/cordis.patch.yml").read_text("utf-8")
    assert text.startswith(mine)
    assert [row["id"] for entry in yaml.load(text, yaml.BaseLoader) for row in entry["insert"]] == [
        "other",
        "youju-hooks",
        "youju-mcp",
    ]


def test_the_hermes_plugin_that_connect_writes_remembers_across_sessions(youju, write, monkeypatch):
    home = write({"config.yaml": "model: x  # mine\nmemory:\n    enabled: true\n    provider: old\ntools: []\n"})
    youju("connect", "hermes", "--write", "--in", home)
    assert (home / "config.yaml").read_text(
        "utf-8"
    ) == "model: x  # mine\nmemory:\n    provider: youju\n    enabled: true\n#     provider: old\ntools: []\n"
    threads, providers = [], []

    def spawn(target, *, name):
        threads.append(threading.Thread(target=target, name=name))
        return threads[-1]

    monkeypatch.setitem(
        sys.modules, "agent.memory_provider", types.SimpleNamespace(MemoryProvider=object, spawn_context_thread=spawn)
    )
    spec = importlib.util.spec_from_file_location("plugin", home / "plugins/youju/__init__.py")
    spec.loader.exec_module(plugin := importlib.util.module_from_spec(spec))
    plugin.register(types.SimpleNamespace(register_memory_provider=providers.append))
    (provider,) = providers
    provider.initialize("one", hermes_home=home)
    provider.sync_turn("The staging cluster is in Frankfurt.", "Noted.")
    threads[0].join()
    assert provider.is_available()
    assert "Frankfurt" in provider.prefetch("Where is the staging cluster?", session_id="two")
    assert json.loads(provider.handle_tool_call("engram_store", {"content": "--help"}))["origin"] == "agent"
    provider.initialize("three", hermes_home=home, agent_context="cron")
    provider.sync_turn("Not to be kept.", "No.")
    assert len(threads) == 1


def test_the_memory_commands(youju, tmp_path):
    def run(*arguments, **options):
        return youju("memory", arguments[0], "--project", tmp_path, *arguments[1:], **options)

    run("store", "我住在北京", "--at", "2025-01-01")
    run("store", "-", stdin="我搬到上海了\n")
    shown = run("recall", "我住在哪里").stdout
    assert shown.index("上海") < shown.index("北京") < shown.index("earlier")
    commands = [
        ("link", 1, 2),
        ("open", 1),
        ("update", 1, "--title", "旧居"),
        ("promote", "旧居"),
        ("remove", 2),
        ("list", "--state", "removed"),
    ]
    commands += [
        ("restore", 2),
        ("status",),
        ("clusters",),
        ("verify", "我住在北京"),
        ("respond", "我住在哪里"),
        ("cues", "我住在哪里"),
    ]
    commands += [("export", tmp_path / "m.jsonl"), ("erase", 2), ("import", tmp_path / "m.jsonl"), ("search", "上海")]
    assert [(done.returncode, bool(done.stdout)) for done in (run(*one) for one in commands)] == [(0, True)] * len(
        commands
    )
    assert run("open", 99).returncode == 2
