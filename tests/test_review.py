import json
import random

import pytest

from youju import Library
from youju.errors import InvalidInput

pytestmark = pytest.mark.both

TEXT = "玄奘翻译了《心经》。\n\n僧肇师从鸠摩罗什。"


@pytest.fixture
def review(library, write):
    library.add(write({"a.txt": TEXT}))
    return library.review


def translated(library):
    return [(one.subject.name, one.object.name, one.tier) for one in library.graph.relations(relation="translated")]


def its_id(library):
    return library.graph.relations(relation="translated")[0].id


def test_confirm_reject_correct_and_undo(library, review):
    relation = its_id(library)
    review.confirm(relation)
    assert translated(library) == [("玄奘", "心经", "A")]
    review.reject(relation)
    assert translated(library) == []
    review.undo()
    review.correct(relation, subject="法成")
    assert translated(library) == [("法成", "心经", "A")]
    assert library.graph.resolve("法成").entity.name == "法成"
    review.undo(1, 3)
    assert translated(library) == [("玄奘", "心经", "B")]
    assert (review.verify().ok, review.verify().entries) == (True, 6)


def test_bulk_decision_is_all_or_nothing(library, review):
    with pytest.raises(InvalidInput, match="Nothing to review has the id"):
        review.confirm(its_id(library), "0123456789ab")
    assert review.history() == []
    review.confirm(*(item.id for item in review.relations()))
    assert ({one.tier for one in library.graph.relations()}, review.relations()) == ({"A"}, [])


def test_confirmed_relation_is_uncited_while_its_quote_is_gone(library, review, write):
    review.confirm(its_id(library))
    library.add(write({"a.txt": "前言。\n\n" + TEXT}))
    assert library.graph.relations(relation="translated")[0].evidence[0].start == 5
    library.add(write({"a.txt": "玄奘读过《心经》。"}))
    assert translated(library) == []
    assert [item.kind for item in review.waiting()] == ["stale_quote"]
    assert library.graph.health().stale_quotes == 1
    library.add(write({"a.txt": TEXT}))
    assert (translated(library), review.waiting()) == ([("玄奘", "心经", "A")], [])


def test_lost_quote_can_be_replaced_only_by_a_sources_words(library, review, write):
    review.confirm(its_id(library))
    library.add(write({"a.txt": "这部《心经》出自玄奘之手。"}))
    (item,) = review.waiting()
    for decide in (lambda: review.confirm(item.id), lambda: review.correct(item.id, quote="玄奘译了心经")):
        with pytest.raises(InvalidInput):
            decide()
    review.correct(item.id, quote="《心经》出自玄奘之手")
    assert (translated(library), review.waiting()) == ([("玄奘", "心经", "A")], [])


def test_merge_and_split(library, review, write):
    library.add(write({"b.txt": "陈祎生于洛阳。", "c.txt": "玄奘生于江陵。"}))
    review.merge("陈祎", "玄奘")
    assert len(library.graph.relations(entity="玄奘")) == 3
    review.split("玄奘", sources=["c.txt"], label="江陵僧")
    review.split("玄奘#", aliases=["陈祎"])
    assert [len(library.graph.relations(entity=name)) for name in ("玄奘#", "玄奘 (江陵僧)", "陈祎")] == [1, 1, 1]
    review.undo(2, 3)
    assert len(library.graph.relations(entity="陈祎")) == 3


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE audit SET action = 'reject' WHERE id = 1",
        "DELETE FROM audit WHERE id = 1",
        "DELETE FROM audit WHERE id = 2",
        "UPDATE decisions SET person = 'someone else'",
        "UPDATE decisions SET undone = 1",
        "DELETE FROM decisions WHERE id = 2",
    ],
)
def test_audit_shows_tampering(database, library, review, youju, tampering):
    review.confirm(*(item.id for item in review.relations()))
    with database() as connection:
        connection.execute(tampering)
    assert youju("audit", "verify").returncode == 1


def test_review_from_the_command_line(library, review, youju):
    listed = json.loads(youju("review", "list", "--relation", "翻译", "--json").stdout)
    assert "confirm" in youju("review", "confirm", listed[0]["id"]).stdout
    assert "[A] 玄奘 —translated→ 心经" in youju("graph", "simple", "玄奘").stdout
    assert youju("review", "reject", "--all").returncode == 2
    youju("review", "reject", "--all", "--entity", "僧肇")
    assert "none found" in youju("graph", "path", "僧肇", "鸠摩罗什").stdout
    assert "relations A 1" in youju("graph", "stats", "--summary").stdout
    assert "intact" in youju("audit", "verify").stdout


SENTENCES = [
    "玄奘翻译了《心经》。",
    "鳩摩羅什翻譯了《金剛經》。",
    "鸠摩罗什，又名童寿。",
    "童寿翻译了《法华经》。",
    "僧肇师从鸠摩罗什。",
    "王明（1904—1974）生于安徽。",
    "王明（1961—2020）生于浙江。",
    "Alice Chen works for Acme Corp.",
    "所谓「如来藏」，即是佛性。",
]


def decide(library):
    ids = {one.object.name: one.id for one in library.graph.relations()}
    library.review.confirm(ids["心经"])
    library.review.reject(ids["僧肇"])


def state(library):
    mentions = [library.graph.mentions(source.path) for source in library.sources()]
    return library.sources(), library.graph.entities(), mentions, library.graph.relations()


@pytest.mark.parametrize("seed", range(6))
def test_any_history_of_edits_ends_like_a_fresh_build(new_place, library, write, tmp_path, seed):
    chance, gone = random.Random(seed), []
    folder = write({"decided.txt": SENTENCES[0] + "\n\n" + SENTENCES[4], "kept.txt": "总有一份。"})
    library.add(folder)
    decide(library)
    for step in range(14):
        files = sorted(set(folder.iterdir()) - {folder / "kept.txt"})
        action = chance.choice(["add", "edit", "rename", "delete", "restore"]) if files else "add"
        text = "\n\n".join(chance.sample(SENTENCES[1:], 3))
        if action in ("add", "edit"):
            write({f"{step}.txt" if action == "add" else chance.choice(files).name: text})
        elif action == "rename":
            chance.choice(files).rename(folder / f"moved{step}.txt")
        elif action == "delete":
            gone.append(((file := chance.choice(files)).name, file.read_bytes()))
            file.unlink()
        elif gone:
            write(dict([gone.pop()]))
        library.add(folder)
    for file in folder.iterdir():
        file.write_text(file.read_text(encoding="utf-8").replace(SENTENCES[0], "略。"), encoding="utf-8")
    library.add(write({"back.txt": SENTENCES[4] + "\n\n" + SENTENCES[0]}))
    with Library(new_place()) as fresh:
        fresh.add(folder)
        decide(fresh)
        assert state(library) == state(fresh)
    assert [one.tier for one in library.graph.relations(entity="玄奘")] == ["A"]
    assert library.graph.relations(entity="僧肇") == []


def test_confirmed_quote_does_not_outlive_a_denial_put_before_it(library, review, write):
    review.confirm(its_id(library))
    library.add(write({"a.txt": "有人误传" + TEXT}))
    assert "A" not in [tier for *_, tier in translated(library)]
    assert [item.kind for item in review.waiting()] == ["stale_quote"]


def test_split_follows_its_source_through_a_rename_and_an_edit(library, review, write):
    folder = write({"c.txt": "玄奘生于江陵。"})
    library.add(folder)
    review.split("玄奘", sources=["c.txt"], label="江陵僧")
    (folder / "c.txt").rename(folder / "d.txt")
    library.add(folder)
    library.add(write({"d.txt": "玄奘生于江陵。\n\n事迹不详。"}))
    assert len(library.graph.resolve("玄奘").candidates) == 2


def test_undo_takes_back_all_that_was_decided_in_one_go(library, review):
    ids = [item.id for item in review.relations()]
    review.confirm(*ids)
    assert review.confirm(*ids) == []
    assert len(review.undo()) == len(review.relations()) == 2


def test_confirming_it_on_the_new_words_settles_a_lost_quote(library, review, write):
    review.confirm(its_id(library))
    library.add(write({"a.txt": "唐代，玄奘翻译了《心经》。"}))
    assert [item.kind for item in review.waiting()] == ["stale_quote"]
    review.confirm(its_id(library))
    assert (translated(library), review.waiting()) == ([("玄奘", "心经", "A")], [])
    assert library.graph.health().stale_quotes == 0


def test_a_correction_reaches_each_collection_that_has_the_same_words(library, review, write):
    library.add(write({"a.txt": TEXT}, "other"), collection="other")
    review.correct(its_id(library), object="般若心经")
    for name in ("default", "other"):
        (one,) = library.graph.of(name).relations(relation="translated")
        assert (one.object.name, one.tier, one.evidence[0].collection) == ("般若心经", "A", name)
