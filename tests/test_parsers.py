"""Our own parsers, on generated text. FUZZ_EXAMPLES=50000 makes a long campaign of it, with new seeds."""

import json
import os
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

from youju.errors import InvalidInput
from youju.federation import message
from youju.federation.seal import Seal
from youju.models.failures import CallFailed
from youju.models.replies import read_reply
from youju.pages import profile
from youju.search.query import parse_query
from youju.text.dates import periods_in
from youju.text.fold import fold
from youju.text.numbers import bound_of, numbers_in, side_of
from youju.text.terms import BAR

CAMPAIGN = int(os.environ.get("FUZZ_EXAMPLES", 0))
fuzzed = settings(max_examples=CAMPAIGN or 100, derandomize=not CAMPAIGN)


def made_of(words):
    """Mostly the words that a parser looks for, with any other character among them."""
    piece = st.sampled_from([*words.split(), " ", "\n", "\0", "\ud800", "İ", "²", "٣"] * 4 + [None] * 12)
    return st.lists(piece.flatmap(lambda one: st.just(one) if one else st.characters()), max_size=14).map("".join)


@fuzzed
@given(
    made_of('" “ ” ＂ ? ？ | 谁 什么 哪里 的人 吗 请问 如何 who is please 玄奘 龍 a1 , 。'),
    st.booleans(),
    st.booleans(),
)
def test_a_query_is_read_or_refused(text, is_question, is_claim):
    with suppress(InvalidInput):
        query = parse_query(text, is_question=is_question, is_claim=is_claim)
        assert all(phrase in text for phrase in query.phrases)
        assert set(query.tokens) == set(query.sequence) - {BAR} and all(query.tokens)
        assert set(query.pairs) <= set(pairwise(query.sequence))
        assert query.gap is None or query.sequence[query.gap] == BAR
        assert parse_query(query.text, is_question=is_question, is_claim=is_claim) == query


@fuzzed
@given(
    st.sampled_from(["我 激活", "AGENT:a.b ACTIVATE ", "[所有]激活", "智能体：", "ANY WITH 维度:"]),
    made_of('析 a + ， [ ] 用引导 WITH " \\ “ ” 「 」 TASK 任务 : 维度： 激活'),
    made_of("任务： TASK: 做 x"),
)
def test_a_message_that_is_read_prints_as_one_that_means_the_same(opening, middle, task):
    try:
        parsed = message.parse(f"{opening}{middle} 任务：{task}")
    except InvalidInput:
        return
    assert [message.parse(parsed.printed(language)) for language in ("zh", "en")] == [parsed, parsed]


@fuzzed
@given(st.lists(made_of("a % %ff 1 -1 1_0 1e9 re:"), max_size=6).map(" ".join), st.text(min_size=1), st.binary())
def test_only_a_seal_s_own_header_passes(noise, sender, body):
    forged, sealed = Seal.read(noise), Seal.on(body, sender, "me", ["key"])
    assert forged is None or forged.fault(body, "me", ["key"]) == "altered"
    assert Seal.read(sealed.header()) == sealed


SHAPE = {"text": str, "numbers": [int], "kind": ("a", "b"), "more": dict}
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | made_of("a E1 [2] { } </think>"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(made_of("a"), inner, max_size=2),
    max_leaves=4,
)
REPLIES = st.fixed_dictionaries(
    {
        "text": st.lists(st.sampled_from(["玄奘", "{", "}", '"', "\\", "\n", "```", "<think>", "</think>"])).map(
            "".join
        ),
        "numbers": st.lists(st.integers(), max_size=3),
        "kind": st.sampled_from("ab"),
        "more": st.just({"inner": {}}),
    }
)
WRAPPINGS = st.sampled_from(
    ["%s", "```json\n%s\n```", "<think>{}</think>%s", "So {a}.</think>\n%s", "See {x}: %s Done."]
)


@fuzzed
@given(REPLIES, WRAPPINGS, st.integers(0))
@example({"text": "</think>", "numbers": [], "kind": "a", "more": {}}, "<think>{}</think>%s", 0)
def test_a_reply_is_found_in_its_wrapping_and_never_in_a_part_of_it(reply, wrapping, cut):
    whole = json.dumps(reply, ensure_ascii=False)
    assert read_reply(wrapping % whole, "stop", SHAPE) == reply
    with suppress(CallFailed):
        assert read_reply(whole[: cut % len(whole)], "stop", SHAPE) is None


@fuzzed
@given(REPLIES, st.sampled_from(list(SHAPE)), JSON, made_of('{ } [ " <think> </think> :'))
def test_a_reply_has_the_shape_or_fails(reply, key, value, noise):
    with suppress(CallFailed):
        read = read_reply(noise + json.dumps(reply | {key: value}), "stop", SHAPE)
        assert [type(one) for one in read.values()] == [str, list, str, dict] and read["kind"] in ("a", "b")
        assert all(type(one) is int for one in read["numbers"])
        assert json.dumps(read, ensure_ascii=False).encode()


PROFILE_WORDS = "【类型】 【别名】 【说明】 [type] [ALIASES] ［說明］ 【 】 : · 、 人物 玄奘"


@fuzzed
@given(made_of(PROFILE_WORDS))
@example(":-)")
def test_a_profile_keeps_its_fields_when_saved_and_read_again(text):
    fields = profile.parse(text)
    assert profile.parse(profile.from_fields(fields)) == fields
    assert profile.parse(profile.as_text("person", ("唐三藏",), text)) == {
        "type": "人物",
        "aliases": "唐三藏",
        "description": " ".join(text.split()),
    }


@fuzzed
@given(
    made_of(
        "2024 1999 0 00 2 13 31 9999 〇 零 一 二 两 十 年 月 日 号 份 个 天 周 星期 末 前 后 上 下 这 去 明 大 - / . , "
        "may march sep last next this past in of 1st day days week weekend month year ago friday a one twenty tomorrow"
    ),
    st.dates(),
)
@example("last friday", date.min)
def test_any_text_gives_days_in_order(text, today):
    at = 0
    for period in periods_in(text, today):
        at = text.index(period.words, at) + len(period.words)
        assert period.words and timedelta(0) <= period.last - period.first <= timedelta(365)


@fuzzed
@given(
    st.dates(date(1900, 1, 1), date(2099, 12, 31)),
    st.sampled_from(
        ["{0}", "{0.year}年{0.month}月{0.day}日", "{0:%B} {0.day}, {0.year}", "{0.day} {0:%b %Y}", "{0:%Y/%m/%d}"]
    ),
    st.dates(),
)
def test_a_day_that_is_written_out_is_read_back(day, form, today):
    written = form.format(day)
    assert periods_in(f"({written})", today) == [(written, day, day, False)]


@fuzzed
@given(
    made_of(
        "0 1 25 1,000 . , - − 〇 ○ 一 两 九 十 百 千 万 亿 廿 年 约 前 one twenty hundred thousand million and th first"
    )
)
def test_any_text_gives_numbers_in_order(text):
    folded, at = fold(text), 0
    for start, end, value in numbers_in(folded):
        assert at <= start < end <= len(text) and Decimal(value).is_finite()
        assert all(
            words in folded for words in (bound_of(folded, start, end)[1], *side_of(folded, start, end).values())
        )
        at = end


def in_chinese(number):
    for unit, size in (("亿", 10**8), ("万", 10**4), ("千", 1000), ("百", 100), ("十", 10)):
        if number >= size:
            rest = number % size
            return in_chinese(number // size) + unit + ("零" * (rest < size // 10) + in_chinese(rest) if rest else "")
    return "零一二三四五六七八九"[number]


@fuzzed
@given(st.integers(2, 10**13) | st.builds(lambda a, b, c: a * 10**b + c, *(st.integers(1, 12) for _ in range(3))))
@example(1_2345_6789_1234)
def test_a_number_is_the_same_however_it_is_written(number):
    for written in (str(number), f"{number:,}", in_chinese(number)):
        assert list(numbers_in(written)) == [(0, len(written), str(number))]
