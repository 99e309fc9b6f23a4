"""The protocol's sentence, and the gateway that writes it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import said

from youju.errors import InvalidInput
from youju.federation.message import Message, parse

names = st.text("析藏开止创制abZ_9", min_size=1, max_size=20)
words = st.lists(
    st.sampled_from([*'"\\“”「」：:+[]\n 我a', "任务：", "激活", "TASK:", "WITH", "用引导"]) | st.text(max_size=5)
).map("".join)


@given(
    st.sampled_from(["self", "agent", "any", "all"]),
    st.from_regex(r"[\w.-]{1,20}(激活)?", fullmatch=True),
    st.lists(names, max_size=4),
    words,
    words.map(str.strip).filter(bool),
    st.sampled_from(["zh", "en"]),
)
def test_printing_then_parsing_gives_the_same_message(subject, agent, dimensions, guidance, task, language):
    message = Message(subject, task, tuple(dimensions), guidance, agent * (subject == "agent"))
    assert parse(message.printed(language)) == message


@given(words)
def test_any_text_is_parsed_or_refused(text):
    try:
        assert parse(f"任意 激活 {text}").task
    except InvalidInput as error:
        assert "▶" in str(error) or "Unicode" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        '智能体：hub 激活 析+藏 用引导 "细读" 任务：比较',
        "智能体:hub激活析、藏用引导“细读”任务:比较",
        "[智能體：hub]　激活　[析＋藏]　[用引導「细读」]　任務：比较",
        'agent: hub activate 维度:析, 藏 with "细读" task: 比较',
    ],
)
def test_every_way_of_typing_it(text):
    assert parse(text) == Message("agent", "比较", ("析", "藏"), "细读", "hub")


@pytest.mark.parametrize(
    "text, place",
    [
        ("他 激活 析 任务：x", "▶他"),
        ("任意 启动 析", "▶启动"),
        ("任意 激活 析+ 任务：x", "▶任务"),
        ('ANY ACTIVATE 析 WITH "a TASK: x', '▶"a'),
        ("ALL ACTIVATE TASK:", ":▶"),
    ],
)
def test_an_error_points_at_the_place(text, place):
    with pytest.raises(InvalidInput, match=place):
        parse(text)


def test_the_gateways_three_bands(library, configure):
    configure('[federation]\nid = "me"\n[federation.peers.hub]')
    sure = library.federation.read("请hub评估这样做的风险").message
    assert (sure.subject, sure.agent, sure.dimensions) == ("agent", "hub", ("止",))
    likely = library.federation.read("问所有智能体：法显生于哪里？")
    assert (likely.message.subject, likely.message.dimensions) == ("all", ()) and 0.7 <= likely.similarity <= 0.9
    unsure = library.federation.send("分析隐私")
    assert {"析", "止"} <= set(unsure.candidates) and not library.federation.log()


def test_a_model_helps_the_gateway_unless_it_is_slow(library, model, monkeypatch):
    reply = {"dimension": "转", "percent_sure": 95}
    model.script["gateway"] = [said(reply)._replace(seconds=1)]
    assert library.federation.read("The floor is wet").by == "rules"
    monkeypatch.setattr("youju.federation.gateway._MODEL_SECONDS", 30)
    assert library.federation.read("The floor is wet").message.dimensions == ("转",)


def test_vectors_help_the_gateway(library, model, monkeypatch):
    monkeypatch.setenv("YOUJU_EMBED_MODEL", "embedder")
    monkeypatch.setattr("youju.federation.gateway._MODEL_SECONDS", 30)
    model.script["embed"] = [lambda call: [[one in ("地板湿了", "应对突发情况"), 0.1] for one in call.body["input"]]]
    assert library.federation.read("地板湿了").message.dimensions == ("转",)


def test_a_message_to_oneself_needs_no_peers(library, write):
    library.add(write({"a.txt": "玄奘生于洛州。"}))
    assert "洛州" in library.federation.send("我 激活 藏 任务：玄奘生于哪里？").replies[0].result
