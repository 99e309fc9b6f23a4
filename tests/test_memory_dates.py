"""The dates that a memory or a question speaks of."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from youju.text.dates import periods_in

pytestmark = pytest.mark.both


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("上周", "2026-03-02", "2026-03-08"),
        ("前天", "2026-03-09", "2026-03-09"),
        ("上週五", "2026-03-06", "2026-03-06"),
        ("上个月", "2026-02-01", "2026-02-28"),
        ("去年五月", "2025-05-01", "2025-05-31"),
        ("三天前", "2026-03-08", "2026-03-08"),
        ("二〇二四年十二月三日", "2024-12-03", "2024-12-03"),
        ("三天后", "2026-03-14", "2026-03-14"),
        ("14 Mar 2025", "2025-03-14", "2025-03-14"),
        ("last May", "2025-05-01", "2025-05-31"),
        ("last Monday", "2026-03-09", "2026-03-09"),
        ("two weeks ago", "2026-02-23", "2026-03-01"),
        ("8 May, 2023", "2023-05-08", "2023-05-08"),
    ],
)
def test_dates_resolve_against_when_they_were_said(memory, words, first, last):
    assert memory.store(f"{words}，开过会", at="2026-03-11").dates == ({"words": words, "first": first, "last": last},)


@given(
    st.lists(st.sampled_from([*"上 周 前 天 年 月 日 31 0 9999 2 十 万 last may ago a week - in 0001 ²".split(), " "])),
    st.dates(),
)
def test_any_text_has_only_dates_that_exist(parts, today):
    assert all(one.first <= one.last for one in periods_in("".join(parts), today))


def test_a_question_s_date_prefers_that_day(memory):
    for days, dish in ((9, "饺子"), (1, "面条"), (5, "米粉")):
        memory.store(f"午饭吃了{dish}", at=date.today() - timedelta(days))
    assert memory.recall("我昨天午饭吃了什么")[0].text == "午饭吃了面条"


@pytest.mark.parametrize("text", ["目前天气很好", "如今天下太平", "后天免疫系统很复杂", "You may 2x the limit"])
def test_words_that_only_look_like_dates(memory, text):
    assert memory.store(text).dates == ()
