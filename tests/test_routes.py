import json

import pytest
from test_graph import NOTES
from test_graph_import import EDGES, NODES


@pytest.fixture
def ask(library, write):
    library.add(write(NOTES | {"钟.txt": "白塔寺的钟楼在一九二三年毁于一场大火。这座钟楼是玄奘主持重修的。"}))
    return library.ask


def quoted(answer):
    return [(sentence.text, sentence.evidence[0].tier) for sentence in answer.sentences if sentence.evidence]


@pytest.mark.parametrize(
    ("question", "route", "status"),
    [
        ("谁翻译了金刚经？", "graph_direct", "answered"),
        ("Who is Alice Chen?", "graph_retrieve", "answered"),
        ("比较玄奘和鸠摩罗什", "graph_retrieve", "answered"),
        ("白塔寺的钟楼哪一年毁于大火？", "corpus_retrieve", "answered"),
        ("哪些文章提到欢喜心？", "corpus_retrieve", "answered"),
        ("图谱中谁最重要？", "graph_analytics", "answered"),
        ("你能做什么？", "llm_direct", "general"),
        ("他翻译了什么？", "clarify_or_refuse", "clarify"),
        ("帮我订一张机票", "clarify_or_refuse", "clarify"),
    ],
)
def test_each_route(ask, question, route, status):
    answer = ask(question)
    assert (answer.route, answer.status) == (route, status)
    assert answer.trace[0].detail.startswith(route)


@pytest.mark.parametrize(
    ("question", "quote"),
    [
        ("僧肇的老师是谁？", "僧肇師從羅什。"),
        ("僧肇是谁的弟子？", "僧肇師從羅什。"),
        ("罗什有哪些弟子？", "僧肇師從羅什。"),
        ("《肇论》是谁写的？", "僧肇撰寫了《肇論》。"),
        ("Who was 心经 translated by?", "玄奘翻译了《心经》。"),
        ("Where was Alice Chen born?", "Alice Chen was born in Boston."),
    ],
)
def test_direct_question_is_answered_by_its_relation(ask, question, quote):
    text, tier = quoted(ask(question))[0]
    assert (quote in text, tier) == (True, "B")


@pytest.mark.parametrize("question", ["鸠摩罗什的老师是谁？", "僧肇有哪些弟子？", "Who taught 鸠摩罗什?"])
def test_relation_is_not_read_backwards(ask, question):
    assert [text for text, _ in quoted(ask(question)) if "師從" in text] == []


def test_two_steps_and_a_connection(ask):
    for question in ("罗什的弟子写了什么？", "肇论和鸠摩罗什有什么关系？"):
        readings = " ".join(sentence.reading for sentence in ask(question).sentences)
        assert "→ 僧肇" in readings
        assert "→ 肇論" in readings


def test_unrelated_entities_get_none_found(ask):
    answer = ask("How is Alice Chen connected to 玄奘?")
    assert (answer.status, "none found" in answer.coverage.note) == ("no_evidence", True)


def test_graph_with_nothing_to_say_falls_through_to_the_text(library, write):
    library.add(write({"a.txt": "相传《道德经》的梵文本是玄奘翻译的。"}))
    answer = library.ask("谁翻译了道德经？")
    assert (answer.route, quoted(answer)[0][1]) == ("graph_direct", "C")


def test_pronouns_follow_the_conversation(ask):
    first = ask("谁翻译了金刚经？")
    assert ask("他的弟子是谁？", history=[first]).understood == "鸠摩罗什的弟子是谁？"
    assert ask("这本书是谁翻译的？", history=["介绍一下心经"]).understood == "心经是谁翻译的？"
    chat = [{"role": "user", "content": "Who is Alice Chen?"}, {"role": "assistant", "content": "…"}]
    assert "Boston" in ask("Where was she born?", history=chat).sentences[0].text


def test_clarifies_only_when_the_namesake_changes_the_answer(library, write):
    library.graph.import_(write({"nodes.csv": NODES, "edges.csv": EDGES}))
    unclear = library.ask("慧远的老师是谁？")
    assert (unclear.status, len(unclear.choices)) == ("clarify", 2)
    for reply, teacher in (("隋朝的那个", "法上"), ("1", "道安")):
        assert library.ask(reply, history=[unclear]).sentences[0].reading.startswith(teacher)
    assert library.ask("道安的弟子是谁？").sentences[0].evidence[0].tier == "A"


def test_readers_correction_waits_for_a_person(library, ask):
    first = ask("谁翻译了心经？")
    ask("不对，心经是法成翻译的。", history=[first])
    (item,) = library.review.waiting()
    assert (item.kind, "法成" in item.summary) == ("correction", True)
    assert quoted(ask("谁翻译了心经？"))[0][1] == "B"
    library.review.correct(item.id, subject="法成")
    assert (library.review.waiting(), ask("谁翻译了心经？").sentences[0].reading[:2]) == ([], "法成")


def test_repl_keeps_the_thread(ask, youju):
    lines = youju("repl", "--json", stdin="谁翻译了金刚经？\n\n他的弟子是谁？\nexit\n").stdout.splitlines()
    assert json.loads(lines[1])["sentences"][0]["reading"].endswith("僧肇")


@pytest.mark.parametrize("question", ["不对称是什么意思", "Actually, who is Alice Chen?", "不对，我问的是鸠摩罗什"])
def test_a_question_is_not_filed_as_a_correction(library, ask, question):
    assert (ask(question).status != "clarify", library.review.waiting()) == (True, [])


def test_pronoun_that_fits_two_people_is_queried(library, ask, write):
    library.add(write({"x.txt": "王志明翻译了《心经》。王志明生于兰州。"}))
    history = [ask("谁翻译了心经？")]
    history.append(ask("他生于哪里？", history=history))
    assert {one.name for one in history[-1].choices} == {"玄奘", "王志明"}
    assert ask("9", history=history).status == "clarify"
    assert ask("王志明", history=history).sentences[0].reading.endswith("兰州")
