import json
import threading

import pytest
from backends import lose_index
from scripted import error

from youju import Library
from youju.errors import InvalidInput

pytestmark = pytest.mark.both

NOTHING = {"relations": [], "claims": []}
TEXT = "說起慧可，他的本事全得自達摩的指點。僧璨從未見過達摩。相傳道信也得過達摩的指點。禪以無念為宗。"


def relation(subject, kind, object_, quote):
    ends = {"subject": subject, "subject_type": "person", "object": object_, "object_type": "person"}
    return ends | {"relation": kind, "quote": quote}


def test_extract_keeps_only_what_the_passage_s_words_carry(library, write, model):
    folder = write({"a.txt": TEXT})
    library.add(folder)
    mentions = [(one.quote, one.entity.name) for one in library.graph.mentions("a.txt")]
    found = [
        relation("达摩", "taught", "慧可", "他的本事全得自达摩的指点"),
        relation("达摩", "taught", "慧能", "他的本事全得自达摩的指点"),
        relation("达摩", "taught", "慧可", "达摩传法于慧可"),
        relation("僧璨", "visited", "达摩", "见过达摩"),
        relation("达摩", "taught", "道信", "道信也得过达摩的指点"),
    ]
    claim = {"subject": "禅", "subject_type": "concept", "quote": "禅以无念为宗"}
    model.script["extract"] = [{"relations": found, "claims": [claim]}]
    report = library.models.extract()
    assert (report.read, report.relations, report.discarded) == (1, 2, 4)

    def added():
        return {(one.subject.name, one.predicate, one.tier): one.evidence[0] for one in library.graph.relations()}

    assert added().keys() == {("達摩", "taught", "B"), ("禪", "claim", "B")}
    assert all(TEXT[one.start : one.end] == one.quote for one in added().values())
    assert [(one.quote, one.entity.name) for one in library.graph.mentions("a.txt")] == mentions
    with Library(offline=True) as offline:
        assert "指點" in offline.ask("慧可的老师是谁？").sentences[0].text

    # New patterns make `add` read the same text again. What was paid for stays.
    library.files.put("relations.toml", b"[admired]\nen = 'admired'")
    assert (library.add(folder).changed, len(added()), library.models.estimate().passages) == (1, 2, 0)
    library.add(write({"a.txt": "今日无事。"}))
    assert (added(), library.models.estimate().passages) == ({}, 1)


@pytest.fixture
def twelve(library, write):
    library.add(write({f"{number}.txt": f"这是第{number}篇。" for number in range(12)}))


def test_extract_stops_before_its_cap_and_resumes_without_repeating_a_call(library, twelve, model):
    model.script["extract"] = [NOTHING]
    first = library.models.extract(max_tokens=4000)
    assert 0 < first.read < 12
    assert first.usage.tokens <= 4000
    assert library.models.estimate().passages == first.left == 12 - first.read
    assert library.models.extract().left == 0
    assert len({call.data["passage"] for call in model.calls}) == len(model.calls) == 12


def test_extract_calls_concurrently(library, twelve, model):
    together = threading.Barrier(4, timeout=20)
    model.script["extract"] = [lambda _: (together.wait(), NOTHING)[1]]
    assert library.models.extract(workers=4).read == 12


def test_a_passage_refused_in_moderation_is_recorded_and_the_rest_go_on(library, twelve, model, youju):
    model.script["extract"] = [
        lambda call: error(400, "data_inspection_failed") if "第3篇" in call.data["passage"] else NOTHING
    ]
    done = youju("extract", YOUJU_PRESET="dashscope")
    assert done.stdout.startswith("12 passages to read, about")
    assert ("11 read, 1 refused" in done.stdout, "3.txt" in done.stderr) == (True, True)
    assert (library.models.estimate().passages, library.models.estimate(retry=True).passages) == (0, 1)


@pytest.mark.parametrize("refusal", [error(401), error(404)])
def test_a_wrong_key_or_model_stops_extraction_and_marks_no_passage(library, twelve, model, refusal):
    model.script["extract"] = [refusal]
    assert library.models.extract(workers=1).stopped
    assert (len(model.calls), library.models.estimate().passages) == (1, 12)


TOPICS = ["cat 猫", "ship 船", "tea 茶", "rain 雨"]


def by_topic(call):
    return [
        [0.01, *(float(any(word in text for word in topic.split())) for topic in TOPICS)] for text in call.body["input"]
    ]


@pytest.fixture
def embedded(library, write, model):
    model.script["embed"] = [by_topic]
    library.add(write({f"{n}.txt": f"Notes on the {topic.split()[0]}, volume {n}." for n, topic in enumerate(TOPICS)}))
    assert library.models.embed().embedded == 4


def test_vectors_find_english_text_from_chinese_and_follow_changes(library, embedded, write, model):
    assert [hit.quote for hit in library.search("船")] == ["Notes on the ship, volume 1."]
    library.add(write({"1.txt": "The ship sank."}))
    assert library.search("船") == []
    assert library.search("sank")[0].quote == "The ship sank."
    assert (library.models.embed().embedded, library.graph.health().vectors) == (1, 4)
    assert [hit.quote for hit in library.search("船")] == ["The ship sank."]
    lose_index(library, "index")
    with Library() as reopened:
        assert reopened.search("船")[0].quote == "The ship sank."


def test_vectors_keep_to_the_collection_asked_for(library, embedded, write):
    library.add(write({"x.txt": "A secret ship."}, "other"), collection="other")
    library.models.embed()
    assert [hit.collection for hit in library.search("船", collection="default")] == ["default"]


def test_search_goes_on_and_says_so_when_the_embedder_is_down(library, embedded, model, youju):
    model.script["embed"] = [error(503)]
    done = youju("search", "ship", "--json")
    assert (len(json.loads(done.stdout)), "without vectors" in done.stderr) == (1, True)
    assert "without vectors" in library.ask("Which volume has notes on the ship?").coverage.note


def test_another_model_s_vectors_are_never_mixed_in(library, embedded, monkeypatch):
    monkeypatch.setenv("YOUJU_EMBED_MODEL", "other")
    hits = library.search("船")
    assert (hits, "scripted" in hits.note) == ([], True)
    with pytest.raises(InvalidInput, match="--replace"):
        library.models.embed()
    assert library.models.embed(replace=True).total == 4
    assert library.search("船")


def test_dashscope_gets_at_most_ten_texts_as_floats(library, twelve, model, monkeypatch):
    monkeypatch.setenv("YOUJU_PRESET", "dashscope")
    model.script["embed"] = [by_topic]
    library.models.embed()
    assert [(len(call.body["input"]), call.body["encoding_format"]) for call in model.calls] == [
        (10, "float"),
        (2, "float"),
    ]
