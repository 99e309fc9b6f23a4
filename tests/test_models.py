import json
import socket
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import Raw, error, said, written

from youju.errors import InvalidInput
from youju.models.failures import CallFailed
from youju.models.replies import read_reply

QUESTION = "谁创办了佛光山？"
GOOD = "星云创办佛光山。"
KEY = "sk-first-0123456789"


@pytest.fixture
def pair(library, write, servers, configure, monkeypatch):
    """A writer that behaves like the given preset, and its fallback."""
    library.add(write({"a.txt": "星云于1967年创办佛光山。"}))
    monkeypatch.setattr("youju.models.caller._PAUSES", (0.01, 0.01))
    monkeypatch.setenv("FIRST_API_KEY", KEY)

    def make(preset="ollama", more=""):
        first, second = servers(), servers()
        second.script["write"] = [written(GOOD)]
        configure(f"""{more}
            [roles]
            write = ["first/one", "second/two"]
            [providers.first]
            preset = "{preset}"
            base_url = "{first.url}"
            [providers.second]
            base_url = "{second.url}"
        """)
        return first, second

    return make


@pytest.mark.parametrize(
    ("preset", "reply", "tries", "said_why"),
    [
        ("dashscope", error(429, "Throttling.RateQuota"), 3, "繁忙"),
        ("dashscope", error(429, "insufficient_quota"), 3, "繁忙"),
        ("dashscope", error(503), 3, "繁忙"),
        ("dashscope", error(400, "Arrearage"), 1, "余额"),
        ("dashscope", error(429, "PrepaidBillOverdue"), 1, "余额"),
        ("dashscope", error(403, "AllocationQuota.FreeTierOnly"), 1, "余额"),
        ("dashscope", error(400, "data_inspection_failed"), 1, "审核"),
        ("dashscope", error(200, "data_inspection_failed"), 1, "审核"),
        ("dashscope", Raw(400, {"code": "DataInspectionFailed"}), 1, "审核"),
        ("dashscope", error(400, "InvalidParameter"), 1, "拒绝了请求"),
        ("zhipu", error(429, "1302"), 3, "繁忙"),
        ("zhipu", error(400, 1234), 3, "繁忙"),
        ("zhipu", error(429, "1113"), 1, "余额"),
        ("zhipu", error(429, "1308"), 1, "余额"),
        ("zhipu", error(400, "1301"), 1, "审核"),
        ("zhipu", error(400, "1261"), 1, "拒绝了请求"),
        ("deepseek", error(429), 3, "繁忙"),
        ("deepseek", error(402), 1, "余额"),
        ("deepseek", error(422), 1, "拒绝了请求"),
        ("deepseek", said(""), 1, "可用的回复"),
        ("openai", error(429, "rate_limit_exceeded"), 3, "繁忙"),
        ("openai", error(429, "insufficient_quota"), 1, "余额"),
        ("openai", said("", finish="content_filter"), 1, "审核"),
        ("openai", error(429)._replace(headers=[("retry-after", "600")]), 1, "繁忙"),
        ("ollama", error(404), 1, "拒绝了请求"),
        ("lmstudio", Raw(400, {"error": "'response_format.type' must be 'json_schema'"}), 1, "拒绝了请求"),
        ("llamacpp", error(503, 503, type="unavailable_error"), 3, "繁忙"),
        ("llamacpp", error(400, 400, type="exceed_context_size_error"), 1, "exceed_context_size_error"),
        ("llamacpp", error(501), 1, "拒绝了请求"),
    ],
)
def test_each_error_retries_or_falls_back_and_at_last_says_why(library, pair, preset, reply, tries, said_why):
    first, second = pair(preset)
    first.script["write"] = [reply]
    second.script["write"] = [error(404), written(GOOD)]
    answer = library.ask(QUESTION)
    assert (len(first.calls), len(second.calls)) == (tries, 1)
    assert (answer.status, answer.sentences[0].kind) == ("answered", "quote")
    assert said_why in answer.coverage.note.partition("first/one")[2].partition("second/two")[0]
    assert library.ask(QUESTION).sentences[0].text == GOOD


def test_a_retry_that_works_needs_no_fallback(library, pair):
    first, second = pair()
    first.script["write"] = [error(500), written(GOOD)]
    assert (library.ask(QUESTION).sentences[0].text, second.calls) == (GOOD, [])


@pytest.mark.parametrize(
    ("preset", "mode", "fields"),
    [
        ("dashscope", "json_object", {"enable_thinking": False}),
        ("zhipu", "json_object", {"temperature": 0.01}),
        ("deepseek", "json_object", {"thinking": {"type": "disabled"}}),
        ("openai", "json_object", {"max_completion_tokens": 600}),
        ("ollama", "json_schema", {}),
        ("lmstudio", "json_schema", {}),
        ("llamacpp", "json_schema", {}),
    ],
)
def test_each_preset_is_asked_in_its_own_way(library, pair, preset, mode, fields):
    first, _ = pair(preset)
    library.ask(QUESTION)
    body = first.calls[0].body
    assert (body["model"], body["response_format"]["type"]) == ("one", mode)
    assert fields.items() <= body.items()
    assert "JSON" in body["messages"][0]["content"]


def test_a_server_that_trickles_is_left_for_the_fallback(library, pair):
    first, second = pair(more="[models]\ncall_seconds = 1\nquestion_seconds = 2.25")
    first.script["write"] = [said(written("星云于1967年创办佛光山。"))._replace(seconds=20)]
    library.models.probe()
    assert library.ask(QUESTION).sentences[0].text == GOOD
    assert (len(first.asked("write")), len(second.asked("write"))) == (1, 1)


def test_no_call_is_made_once_the_question_s_time_is_spent(library, pair):
    first, second = pair(more="[models]\nquestion_seconds = 0.5")
    first.script["write"] = [lambda _: time.sleep(5)]
    answer = library.ask(QUESTION)
    assert (answer.sentences[0].kind, second.calls) == ("quote", [])
    assert "time ran out" in answer.coverage.note


def test_a_reply_to_a_prompt_that_was_cut_is_distrusted(library, write, model):
    library.add(write({"a.txt": "玄奘翻译了《心经》。" + "文字流畅，义理圆通。" * 70}))
    model.script["extract"] = [said({"relations": [], "claims": []}, prompt_tokens=200)]
    assert "read 200 of about" in library.models.extract().stopped


def test_a_key_goes_to_its_own_provider_alone_and_is_never_repeated(library, pair, youju, tmp_path):
    first, second = pair("openai")
    first.script = dict.fromkeys(("write", "probe"), (error(401, KEY, f"Incorrect API key provided: {KEY}"),))
    ambient = {"OPENAI_API_KEY": "sk-ambient", "OPENAI_ORG_ID": "ambient", "OPENAI_CUSTOM_HEADERS": "X-Key: ambient"}
    runs = [
        youju("ask", QUESTION, "--trace", "--export", tmp_path / "pack.json", OPENAI_LOG="debug", **ambient),
        youju("models", "probe", "--json", **ambient),
    ]
    assert [run.returncode for run in runs] == [0, 1]
    assert {call.headers["authorization"] for call in first.calls} == {f"Bearer {KEY}"}
    assert second.calls
    assert "sk-" not in repr(second.calls)
    assert "ambient" not in repr(first.calls + second.calls)
    saved = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(KEY in run.stdout + run.stderr for run in runs)
    assert not any(KEY.encode() in data for data in saved)


def test_a_redirect_is_not_followed(library, pair, servers):
    first, _ = pair()
    elsewhere = servers()
    first.script["write"] = [Raw(307, {}, [("location", elsewhere.url + "/chat/completions")])]
    assert (library.ask(QUESTION).sentences[0].text, elsewhere.calls) == (GOOD, [])


def test_a_key_file_serves_unless_it_is_inside_the_library(library, pair, tmp_path, monkeypatch):
    _, second = pair()
    (tmp_path / "keys.toml").write_text('\ufeffsecond = "sk-second"\r\n', encoding="utf-8")
    library.ask(QUESTION)
    assert second.calls[0].headers["authorization"] == "Bearer sk-second"
    monkeypatch.setenv("YOUJU_KEY_FILE", str((tmp_path / "keys.toml").rename(library.path / "keys.toml")))
    with pytest.raises(InvalidInput, match="inside the library"):
        library.ask(QUESTION)


def test_the_environment_overrides_the_file(library, pair, model, monkeypatch):
    pair()
    monkeypatch.setenv("YOUJU_REVIEW_MODEL", "none")
    monkeypatch.setenv("YOUJU_WRITE_MODEL", "big, small")
    roles = library.models.roles()
    assert (roles["route"], roles["write"], roles["review"]) == (
        ["server/scripted"],
        ["server/big", "server/small"],
        [],
    )


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[roles]\nwriter = 'ollama/x'", "roles.writer"),
        ("[roles]\nwrite = 'qwen'", "provider/model"),
        ("[roles]\nembed = ['ollama/a', 'ollama/b']", "one model"),
        ("[models]\ncall_seconds = 'soon'", "models.call_seconds"),
        ("[providers.lab]\npreset = 'vllm'", "no preset"),
        ("[providers.lab]\nbase_url = 'http://me:secret@host/v1'", "providers.lab.base_url"),
        ("[providers.lab]\napi_key = 'secret'", "providers.lab.api_key"),
        ("[roles\nsecret", "not TOML"),
    ],
)
def test_a_mistake_in_the_settings_is_named(youju, configure, text, named):
    configure(text)
    done = youju("models", "list")
    assert (done.returncode, named in done.stderr, "secret" in done.stderr) == (2, True, False)


def test_probe_reports_each_model_and_an_absent_server(youju, model):
    assert [one["ok"] for one in json.loads(youju("models", "probe", "--json").stdout)] == [True]
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = youju("models", "probe", YOUJU_BASE_URL=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
    assert (done.returncode, "no connection" in done.stdout) == (1, True)
    assert "No model has the role" in youju("models", "probe", YOUJU_MODEL="").stderr


@given(
    st.lists(
        st.sampled_from(["{", "}", "[", "]", '"a"', ":", ",", "1", "true", "```", "<think>", "</think>", '"\\ud800"'])
    )
)
def test_any_reply_is_either_of_the_shape_or_a_failure(parts):
    try:
        value = read_reply("".join(parts), "stop", {"a": [int]})
    except CallFailed as failure:
        assert failure.failure == "reply"
    else:
        assert all(type(one) is int for one in value["a"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_choosing_models_keeps_the_settings_private(library, tmp_path):
    (settings := tmp_path / "settings.toml").chmod(0o600)
    library.models.configure(offline=True)
    assert library.models.settings().offline and settings.stat().st_mode & 0o777 == 0o600
