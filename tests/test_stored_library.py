"""Libraries that earlier versions wrote open whole. scripts/make_stored_library.py adds one for a new format."""

import re
import sqlite3
import tarfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from youju import Library
from youju.governance.people import Person
from youju.store.migrations import MIGRATIONS

STORED = Path(__file__).with_name("stored")
each_format = pytest.mark.parametrize("archive", sorted(one.name for one in STORED.glob("*.tar.xz")))


def unpacked(archive, folder):
    with tarfile.open(STORED / archive) as packed:
        packed.extractall(folder, filter="data")
    return folder / "library"


def test_today_s_format_is_kept_with_a_row_in_every_table(library, tmp_path):
    def counts(folder):
        with closing(sqlite3.connect(folder / "library.sqlite")) as connection:
            tables = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
            return {name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for (name,) in tables}

    kept = counts(folder := unpacked(f"format-{len(MIGRATIONS)}.tar.xz", tmp_path / "old"))
    assert [table for table in counts(library.path) if not kept.get(table)] == []
    assert not list(folder.glob("*-index"))
    assert not re.search(rb"/(?:home|root|tmp|work|Users)/", (folder / "library.sqlite").read_bytes())


@each_format
@pytest.mark.parametrize("years_later", [0, 30])
def test_it_opens_whole(archive, years_later, tmp_path, monkeypatch, model):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + years_later * 365 * 86400)
    with Library(unpacked(archive, tmp_path / "old")) as library:
        assert_whole(library, archive, (tmp_path / "old" / "token").read_text(), model)


@each_format
@pytest.mark.cluster
def test_its_copy_in_a_cluster_is_whole(archive, tmp_path, new_place, model):
    with Library(unpacked(archive, tmp_path / "old")) as library:
        library.copy(place := new_place())
    with Library(place) as library:
        assert_whole(library, archive, (tmp_path / "old" / "token").read_text(), model)


def assert_whole(library, archive, token, model):
    assert_documents(library.quoting())
    assert_model_work(library, model)
    assert_memories(library)
    assert_tasks(library)
    holder = library.tokens.holder(token)
    assert (holder.name, holder.role, holder.collections) == ("乙", "reader", ("notes",))
    assert {one.person: bool(one.revoked) for one in library.tokens.all()} == {"乙": False, "丙": True}
    assert [one.what for one in library.federation.log()] == ["registered luoyang"]
    # Only a running server reads these two.
    assert list(library._store.peers.registered(time.time())) == ["luoyang"]
    with library._store.writing():
        assert not library._store.peers.spend("luoyang", "spent", 1e12, time.time())
    assert_decisions(library, int(re.search(r"\d+", archive)[0]))
    assert library.doctor().problems == ()


def relations(library, source):
    return {(one.subject.name, one.predicate, one.object.name, one.tier) for one in library.graph.relations(source)}


def assert_documents(library):
    books = ["books/Faxian.md", "books/僧肇.md", "books/玄奘.md", "books/译场.html", "books/鸠摩罗什.md"]
    assert [one.source for one in library.sources()] == [*books, "sample/curated.csv", "uploads/upload.txt", "r1"]
    row = library.source("r1", collection="notes")
    assert (row.title, row.metadata) == ("札记", {"author": "编者"})
    assert row.text == "窥基师从玄奘。僧叡师从鸠摩罗什。鸠摩罗什翻译了《中论》。"
    assert [hit.source for hit in library.locate("义净翻译了《金光明最胜王经》", 1)] == ["uploads/upload.txt"]
    assert library.concordance("后来被移除").total == 0
    assert "洛州" in library.ask("玄奘生于哪里？").sentences[0].text
    assert {"窥基", "玄奘", "鸠摩罗什"} <= {one.quote for one in library.graph.mentions("r1")}
    assert library.graph.resolve("童寿").entity.name == "鸠摩罗什"
    assert library.graph.rank().entities[0].entity.name == "玄奘"
    assert relations(library, "r1") == {("玄奘", "taught", "窥基", "A"), ("鸠摩罗什", "taught", "僧叡", "B")}
    assert relations(library, "curated.csv") == {("义净", "admired", "法显", "A")}
    assert len(library.graph.relations(relation="仰慕")) == 1
    assert {one.detail for one in library.graph.resolve("义净").candidates} == {"", "译者"}


def assert_model_work(library, model):
    assert {one.role: one.calls for one in library.models.usage()}.items() >= {"embed": 2, "extract": 1}.items()
    assert library.graph.health().vectors == 7
    assert library.models.estimate(collection="notes").passages == 0
    model.script["embed"] = [[[1.0, 0.0]]]
    assert library.search("zzz")[0].source == "r1"
    profiles = [library.quoting().pages().page(name).profile for name in ("窥基", "僧肇")]
    assert [(one.description, one.origin) for one in profiles] == [
        ("窥基师从玄奘。", "model"),
        ("解空第一。", "person"),
    ]
    assert [one.source for one in profiles[0].evidence] == ["r1"]


def assert_memories(library):
    memory = library.memory.of(project="/sample")
    moved, lived = memory.open(2).memory, memory.open("住处").memory
    assert (moved.text, moved.speaker, moved.kind) == ("我昨天搬到了上海。", "甲", "event")
    assert (moved.dates[0]["first"], lived.status, lived.superseded_by) == ("2025-06-01", "earlier", 2)
    plan = memory.open("计划")
    assert (plan.memory.text, plan.memory.layer) == ("先读玄奘的译本。", "global")
    assert [one.text for one in plan.history] == ["先读玄奘的传记。"]
    assert [(one.kind, one.memory.id) for one in plan.links] == [("causes", 2)]
    status = memory.status()
    assert (status.layers, status.pending, status.removed) == ({"global": 1, "project": 35}, 3, 1)
    assert (status.gaps, status.wordings) == ({"潮汐成因": 1}, {"黑匣儿": "交换机"})
    assert [one.text for one in memory.search("黑匣儿")] == ["机房的交换机每月重启"]
    assert memory.distil("talk") == []
    assert {"北京", "上海"} <= {one.name for one in library.pages(memories=memory).remembered()}


def assert_tasks(library):
    agent = library.agent()
    waiting, answered, done = agent.tasks()
    assert (done.input, done.status, done.age, done.tags) == ("比较两种译本", "done", "cold", ("译本", "析"))
    assert "两种译本各有所长。" in done.result and "两种译本各有所长。" in agent.record(done.id)
    assert (waiting.status, "touch made" in waiting.question.text) == ("paused", True)
    assert [one.id for one in library.review.waiting() if one.kind == "task"] == [waiting.question.id]
    assert answered.input == "新建文件"
    assert (agent.dimensions()["析"].weight, agent.dimensions()["校"].parents) == (pytest.approx(1.1), ("析",))
    assert library.files.names() == ["dimensions/校.yaml", "relations.toml", "宪法.md", "知识库/译例.md"]
    assert library.files.read("宪法.md").decode().endswith("- [署名] 注明译者。\n")


def assert_decisions(library, format_):
    review = library.review
    history, confined = review.history()[:7], library.seen_by(Person("丁", "librarian", ("default",))).review.history()
    assert [one.action for one in confined] == ["reject"] * (format_ > 9)
    assert bool(relations(library, "upload.txt")) != bool(confined)
    assert [one.action for one in history] == ["confirm", "reject", "merge", "split", "confirm", "reject", "confirm"]
    assert [one.summary for one in history if one.undone] == ["窥基 = 义净"]
    assert sorted(one.kind for one in review.waiting()) == ["knowledge", "memory", "memory", "memory", "task"]
    assert (review.verify().problems, review.verify().entries) == ((), 26 + len(confined))
    # What each decision replaced was kept too.
    review.undo(*(history[at].id for at in (1, 4, 6)))
    assert ("鸠摩罗什", "translated", "中论", "B") in relations(library, "r1")
    assert library.memory.of(project="/sample").open(4).memory.status == "pending"
    assert "知识库/译例.md" not in library.files.names()
    assert review.verify().ok
