"""What a later memory supersedes, and what it leaves alone."""

import pytest

pytestmark = pytest.mark.both


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("我住在北京", "我搬到上海了", "我住在哪里"),
        ("我在腾讯工作。", "我上个月跳槽到了阿里。", "我在哪里上班？"),
        ("服务端口是8080", "服务端口改成9090了", "服务端口是多少"),
        ("我的手机号是 13800000000", "我的新手机号是 13900000000", "我的手机号"),
        ("我的手机号是13800001111", "更正：我的手机号是13900002222", "我的手机号"),
        ("我住在北京", "我不住北京了，现在住杭州", "我住在哪里"),
        ("我住在朝阳区", "我搬到上海了", "我住在哪里"),
        ("周会是周一上午十点", "周会改到周三下午了", "周会是什么时候"),
        ("We use npm for packages", "We switched from npm to pnpm", "Do we use npm?"),
        ("My email is a@old.com", "My email is now a@new.com", "my email"),
        ("I work at Google", "I left Google and joined Stripe", "Where do I work?"),
        ("The timeout is 30 seconds", "Actually the timeout is 60 seconds, not 30", "timeout"),
        ("I live in Berlin.", "I just moved to Lisbon.", "Where do I live?"),
        ("My favourite editor is Vim", "My favourite editor is Helix", "What is my favourite editor?"),
    ],
)
def test_a_new_value_supersedes_the_old_one_reversibly(memory, old, new, question):
    later = memory.store(new, at="2026-06-01")
    earlier = memory.store(old, at="2025-01-01")
    assert [(one.text, one.status) for one in memory.recall(question)] == [(new, "current"), (old, "earlier")]
    assert memory.recall(old, 1)[0].text == new
    assert memory.verify(old).status != "supported"
    memory.remove(later.id)
    assert memory.open(earlier.id).memory.status == "current"
    memory.restore(later.id)
    assert memory.restore(earlier.id).status == "current"


@pytest.mark.parametrize(
    ("new", "how"),
    [
        ("我喜欢上海", {}),
        ("我妈妈住在上海", {}),
        ("我打算搬到上海", {}),
        ("我没有搬到上海", {}),
        ("我以前住在上海", {}),
        ("我2010年住在上海", {}),
        ("如果顺利，我就搬到上海", {}),
        ("我搬到上海了吗？", {}),
        ("我住在北京海淀", {}),
        ("我住在朝阳区", {}),
        ("我住在五楼", {}),
        ("我这周出差，住在汉庭酒店", {}),
        ("我下个月搬到上海", {}),
        ("妈妈很高兴，搬到上海了", {}),
        ("我搬到上海了", {"speaker": "同事"}),
        ("我搬到上海了", {"layer": "global"}),
        ("我搬到上海了", {"origin": "agent"}),
        ("我搬到上海了", {"pending": True}),
    ],
)
def test_nothing_else_retires_a_fact(memory, new, how):
    old = memory.store("我住在北京", at="2025-01-01")
    memory.store(new, **how)
    assert memory.open(old.id).memory.outdated == ()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The API port is 8000", "The API port is blocked by the firewall"),
        ("The deadline is March 1", "The deadline is tight"),
        ("我的手机号是13800001111", "我的手机号是保密的"),
        ("I work at Google", "I work at night"),
        ("我在腾讯工作", "我今天在家工作"),
        ("I live in Berlin", "I live in a small flat with two cats"),
        ("We use npm", "We use eslint"),
        ("导师是王教授", "导师是个好人"),
    ],
)
def test_a_remark_is_no_new_value(memory, old, new):
    saved = memory.store(old, at="2025-01-01")
    memory.store(new)
    assert memory.open(saved.id).memory.outdated == ()


def test_only_the_outdated_part_of_a_memory_is_marked_and_moving_back_counts(memory):
    both = memory.store("我住在北京，我对花生过敏")
    moved = memory.store("我搬到上海了")
    opened = memory.open(both.id).memory
    assert (opened.status, opened.outdated, opened.superseded_by) == ("current", ("我住在北京",), moved.id)
    assert memory.verify("我对花生过敏").status == "supported"
    memory.store("我又搬到北京了")
    assert {one.text: one.status for one in memory.recall("我住在哪里")} == {
        both.text: "current",
        "我又搬到北京了": "current",
        moved.text: "earlier",
    }
