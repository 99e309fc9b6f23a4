"""Storing, finding, scope, rights, erasing and transfer."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from backends import lose_index, on_disk
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_memories import NOTES, texts

from youju import Library
from youju.errors import InvalidInput
from youju.text.tokens import estimated_tokens

pytestmark = pytest.mark.both


def test_a_memory_is_kept_word_for_word_and_apart_from_documents(library, memory):
    text = "  發佈前要先跑 migration，\n否則 API 會 500。 "
    saved = memory.store(text, "小组", datetime(2026, 5, 8, 13, 56), kind="lesson", title="发布")
    (found,) = memory.recall("发布之前要做什么？")
    assert (found.id, found.text, found.speaker, found.at[:16]) == (saved.id, text, "小组", "2026-05-08T13:56")
    assert (found.kind, found.layer, found.origin, found.confirmed) == ("lesson", "project", "person", True)
    assert (library.search("migration"), library.ask("发布前要先跑什么？").status) == ([], "no_evidence")


def test_memories_are_found_before_and_after_they_are_indexed_and_if_the_index_is_lost(library, memory):
    for note in NOTES:
        memory.store(note)
    for damage in (False, True):
        if damage:
            lose_index(library, "memory-index")
        with Library() as reopened:
            again = reopened.memory.of(project=memory.context.project)
            assert [again.recall(note)[0].text for note in NOTES[::13] + NOTES[-2:]] == NOTES[::13] + NOTES[-2:]


def test_layers_scope_and_promotion(library, memory, tmp_path, monkeypatch):
    (tmp_path / "a/.git").mkdir(parents=True)
    ids = {layer: memory.store(f"{layer} 的部署笔记", layer=layer).id for layer in ("session", "project", "global")}

    def seen(**scope):
        return {one.layer for one in library.memory.of(**scope).recall("部署笔记", 10)}

    assert seen(project=tmp_path / "a/src/deep", session="s1") == {"session", "project", "global"}
    assert seen(project=tmp_path / "a", session="s2") == {"project", "global"}
    assert seen(project=tmp_path / "b") == {"global"}
    for ref, layer in ((ids["global"], None), (ids["project"], "session"), (ids["project"], "project")):
        with pytest.raises(InvalidInput, match="only moves up"):
            memory.promote(ref, layer)
    short_lived = memory.store("临时的部署笔记", layer="session")
    assert memory.promote(ids["session"]).layer == "project"
    later = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert {one.id for one in memory.recall("部署笔记", 10)} == set(ids.values()) - {short_lived.id}


def test_nothing_crosses_projects_through_links_titles_or_clusters(library, memory, tmp_path):
    shared = memory.store("数据库选型的通用原则，另见 [[密账]]", layer="global")
    secret = memory.store("甲方的报价是九十万", title="密账", links=[shared.id])
    assert secret.id in [one.id for one in memory.recall("数据库选型")]
    other = library.memory.of(project=tmp_path / "b")
    other.store("数据库选型看通用原则")
    seen = [
        other.recall("数据库选型 报价", 10),
        other.open(shared.id),
        other.cues("甲方的报价"),
        other.clusters(0.1),
        other.status(),
    ]
    assert "九十万" not in repr(seen)
    for attempt in (other.open, other.remove, other.erase, other.promote, lambda ref: other.link(shared.id, ref)):
        with pytest.raises(InvalidInput, match="No memory here"):
            attempt(secret.id)


def test_storing_suggests_links_and_recall_follows_those_that_were_made(memory):
    cause = memory.store("连接池上限设成了五", title="连接池")
    outage = memory.store("周五晚上网站宕机两小时", causes=["连接池"])
    assert [(one.id, one.via) for one in memory.recall("网站宕机")] == [
        (outage.id, ""),
        (cause.id, f"causes #{outage.id}"),
    ]
    saved = memory.store("网站宕机之后加了告警")
    assert [one.id for one in saved.suggestions] == [outage.id]
    assert memory.open(saved.id).links == ()


def test_recall_spreads_through_a_term_that_occurs_together_but_search_does_not(memory):
    first, second = memory.store("The invoices live in Ledgerly."), memory.store("Ledgerly needs a VPN.")
    assert [one.id for one in memory.recall("invoices")] == [first.id, second.id]
    assert [one.id for one in memory.search("invoices")] == [first.id]


def test_use_and_age_only_change_the_order(memory):
    old = memory.store("备份脚本放在甲目录", at=datetime.now() - timedelta(3000))
    new = memory.store("备份脚本放在乙目录")
    assert [one.id for one in memory.search("备份脚本")] == [new.id, old.id]
    for _ in range(3):
        memory.open(old.id)
    assert [one.id for one in memory.search("备份脚本")] == [old.id, new.id]


def test_an_agent_cannot_make_a_person_s_memory_global_or_keep_a_key(library, memory, tmp_path):
    agent, elsewhere = memory.of(agent=True), library.memory.of(project=tmp_path / "b")
    saved = memory.store("甲方的报价是九十万")
    assert (agent.promote(saved.id).status, elsewhere.recall("报价")) == ("pending", [])
    assert (memory.confirm(saved.id).layer, len(elsewhere.recall("报价"))) == ("global", 1)
    assert agent.store("the key is sk-abc123def456ghi789jkl012").text == "the key is [secret]"


def test_an_agent_cannot_approve_itself_or_retire_a_person_s_memory(library, memory):
    agent = memory.of(agent=True)
    own, theirs = agent.store("缓存服务部署在东京机房"), memory.store("值班表每周一更新", at="2025-03-03")
    assert memory.verify("缓存服务部署在东京机房").status == "unknown"
    for attempt in (
        agent.confirm,
        agent.erase,
        agent.restore,
        lambda _: agent.store("x", origin="person"),
        agent.of(agent=False).confirm,
    ):
        with pytest.raises(InvalidInput):
            attempt(own.id)
    assert (agent.update(theirs.id, "值班表取消").status, agent.remove(theirs.id).status) == ("pending", "pending")
    assert texts(memory.recall("值班表")) == ["值班表每周一更新"]
    change, _ = library.review.waiting()
    library.review.confirm(change.id)
    assert (texts(memory.recall("值班表")), texts(memory.open(theirs.id).history)) == (
        ["值班表取消"],
        ["值班表每周一更新"],
    )
    library.review.undo()
    assert texts(memory.recall("值班表")) == ["值班表每周一更新"]
    assert (agent.remove(own.id).status, memory.recall("缓存服务")) == ("removed", [])
    memory.restore(own.id)
    memory.confirm(own.id)
    assert memory.verify("缓存服务部署在东京机房").evidence[0].source == f"memory:{own.id}"
    assert library.review.verify().ok


def test_erasing_leaves_nothing_on_disk_and_the_audit_chain_whole(library, memory):
    saved = memory.store("体检查出了 zzqxhepatitis 肝炎", title="zzqxhepatitis", pending=True)
    memory.respond("zzqxhepatitis 肝炎")
    memory.confirm(saved.id)
    memory.update(saved.id, "复查 zzqxhepatitis 肝炎已愈")
    for note in NOTES[:70]:
        memory.store(note)
    assert b"zzqx" in on_disk(library)
    placeholder = memory.latest(state="pending")
    memory.erase(saved.id, *(one.id for one in placeholder))
    assert b"zzqx" not in on_disk(library)
    assert library.review.verify().ok
    assert memory.recall(NOTES[0])[0].text == NOTES[0]


def test_a_higher_resolution_splits_clusters_and_links_between_them_are_bridges(memory):
    ids = [
        memory.store(text).id
        for text in ("鱼缸换水要除氯", "鱼缸换水每周一次", "鱼缸滤棉该洗了", "播客剪辑用降噪", "播客剪辑要两小时")
    ]
    memory.link(ids[0], ids[3], "depends-on")
    found = memory.clusters()
    assert [set(one.members) for one in found.clusters] == [set(ids[:3]), set(ids[3:])]
    assert [(one.origin, one.target) for one in found.bridges] == [(ids[0], ids[3])]
    assert set(ids[:2]) in [set(one.members) for one in memory.clusters(3).clusters]


def test_export_and_import_carry_history_links_and_standing(new_place, memory, tmp_path):
    first = memory.store("我住在北京", "甲", "2025/1/1 9:30", title="住处")
    memory.update(first.id, "我住在天津")
    memory.of(agent=True).store("通勤要一小时", causes=[first.id], layer="global")
    memory.store("待定的事", pending=True)
    assert memory.export(tmp_path / "out.jsonl") == 4
    with Library(new_place()) as second:
        copy = second.memory.of(project=tmp_path / "moved")
        assert (copy.import_(tmp_path / "out.jsonl"), copy.import_(tmp_path / "out.jsonl")) == (4, 0)
        assert (copy.open("住处"), texts(copy.latest(state="pending"))) == (memory.open("住处"), ["待定的事"])
        (tmp_path / "bad.jsonl").write_text('{"text": "好的一行"}\n{"text": "坏", "at": "someday"}', encoding="utf-8")
        with pytest.raises(InvalidInput, match="line 2"):
            copy.import_(tmp_path / "bad.jsonl")
        assert copy.search("好的一行") == []


@settings(max_examples=120)
@given(st.text("我住在搬到了北京是的端口，。?[]# 1月前天I live'\"\\%_\n", min_size=1, max_size=30).filter(str.strip))
def test_any_text_can_be_stored_and_asked(memory, text):
    assert memory.open(memory.store(text).id).memory.text == text
    assert len(memory.recall(text)) <= 3
    assert estimated_tokens(memory.cues(text)) <= 200


def test_an_erasure_does_not_disturb_those_who_are_recalling(library):
    memory = library.memory
    saved = [memory.store(f"w{n} 的笔记") for n in range(220)]
    erased = threading.Event()

    def keep_recalling():
        with Library(library.path) as own:
            while not erased.is_set():
                assert own.memory.recall("w7 的笔记")[0].id == saved[7].id

    with ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(keep_recalling) for _ in range(4)]
        try:
            for one in saved[-2:]:
                memory.erase(one.id)
        finally:
            erased.set()
    assert [reader.exception() for reader in readers] == [None] * 4


def test_eight_processes_write_one_fresh_library_during_a_bulk_add(tmp_path, write):
    rows = write(
        {"rows.jsonl": [{"id": str(n), "text": f"第{n}篇。" + "".join(NOTES[n % 190 :][:10])} for n in range(3000)]}
    )
    storing = (
        "m = library.memory\nfor n in range(40): assert m.recall(m.store(f'w{sys.argv[1]}x{n} "
        "的笔记').text)[0].text.startswith(f'w{sys.argv[1]}x{n} ')"
    )
    scripts = [storing] * 8 + [f"library.add({str(rows)!r}, graph=False)"]
    running = [
        subprocess.Popen(
            [sys.executable, "-c", f"import sys, youju\nlibrary = youju.Library()\n{script}", str(number)],
            stderr=subprocess.PIPE,
        )
        for number, script in enumerate(scripts)
    ]
    assert [(one.communicate()[1], one.returncode) for one in running] == [(b"", 0)] * 9
    with Library() as library:
        assert (len(set(texts(library.memory.latest(1000)))), len(library.sources())) == (320, 3000)


@pytest.mark.parametrize("folder", ["我的\u3000项目", "my\u00a0notes"])
def test_a_project_s_folder_may_have_any_space_in_its_name(library, tmp_path, folder):
    library.memory.of(project=tmp_path / folder).store("周会在周三")
    assert texts(library.memory.of(project=tmp_path / folder).latest()) == ["周会在周三"]


@pytest.mark.parametrize("layer", ["project", "session"])
def test_an_import_with_a_tab_in_a_place_s_name_is_refused(library, memory, write, layer):
    rows = [{"text": "待定", "state": "pending", "layer": layer, layer: name} for name in ("a", "b\tc")]
    with pytest.raises(InvalidInput, match=r"line 2.*control character"):
        memory.import_(write({"rows.jsonl": rows}) / "rows.jsonl")
    assert library.review.waiting() == []
