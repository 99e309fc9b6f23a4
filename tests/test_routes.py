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


@pytest.fixture
def monks(library, write):
    nodes = (
        NODES + "5,慧遠,唐,0,0\n6,慧遠,唐,0,0\n7,普寂,唐,0,0\n8,慧安,唐,0,0\n9,玄奘,唐,602,664\n10,玄奘,唐,660,710\n"
    )
    edges = EDGES + "7,普寂,5,慧遠,普寂 is teacher of 慧遠\n8,慧安,6,慧遠,慧安 is teacher of 慧遠\n"
    edges += "11,戒賢,9,玄奘,戒賢 is teacher of 玄奘\n"
    folder = write({"g/nodes.csv": nodes, "g/edges.csv": edges, "t/a.txt": "玄奘生于洛阳。慧远生于雁门。"})
    library.graph.import_(folder / "g")
    library.add(folder / "t")
    return library


def test_pronoun_reaches_the_curated_entry_as_the_name_does(monks):
    followed = monks.ask("他的老师是谁？", history=["玄奘生于哪里？"])
    assert followed.sentences == monks.ask("玄奘的老师是谁？").sentences
    assert followed.sentences[0].reading.startswith("戒賢")


def test_pronoun_keeps_to_the_namesake_that_was_picked(monks):
    assert not any(one.relation for one in monks.ask("他生于哪里？", history=["慧远是谁？", "隋朝的那个"]).sentences)
    assert monks.ask("他的老师是谁？", history=["慧远是谁？", "文档中所称"]).status == "no_evidence"


def test_choices_differ_in_words_and_show_no_ids(monks):
    unclear = monks.ask("慧远是谁？")
    assert len({one.detail for one in unclear.choices}) == len(unclear.choices) == 5
    assert ("#" in unclear.coverage.note, "慧遠 (唐，普寂的弟子)" in unclear.coverage.note) == (False, True)
    assert "pupil of 慧安" in monks.ask("Who is 慧远?").coverage.note
    assert monks.ask("他的老师是谁？", history=["慧远是谁？", "慧安的弟子"]).sentences[0].reading.startswith("慧安")


@pytest.mark.parametrize(
    ("turns", "reading"),
    [
        (["慧远是谁？", "东晋"], "慧遠：東晉，生于 334 年，卒于 416 年"),
        (["慧远是谁？", "东晋", "他哪一年去世？"], "慧遠 (東晉 334–416) —卒年→ 416"),
        (["When was 道安 born?"], "道安 —was born on→ 312"),
    ],
)
def test_curated_row_says_who_and_when(monks, turns, reading):
    first = monks.ask(turns[-1], history=turns[:-1]).sentences[0]
    (evidence,) = first.evidence
    assert (first.reading, evidence.tier, "birth" in evidence.quote) == (reading, "A", True)
    assert monks.source(evidence.source).text[evidence.start : evidence.end] == evidence.quote


def test_years_that_are_unknown_or_no_life_are_not_given(monks, write):
    monks.graph.import_(write({"k.csv": "name,era\n李世民,626–649\n"}) / "k.csv")
    assert [monks.ask(f"{name}哪一年去世？").status for name in ("法上", "李世民")] == ["no_evidence"] * 2


def test_nationality_is_no_birthplace(library, write):
    texts = {"a.txt": "唐代中國僧人玄奘到印度後撰寫《會宗論》。", "b.txt": "僧玄奘，姓陳氏，洛州偃師人。"}
    library.add(write(texts | {"c.txt": "Alice Chen comes from Canada. Alice Chen is a native of Boston."}))

    def places(question):
        return [one.reading.rpartition(" ")[2] for one in library.ask(question).sentences if one.reading]

    assert places("玄奘生于哪里？") == ["偃師"]
    assert places("玄奘是哪里人？") == ["偃師", "中國"]
    assert places("玄奘是哪国人？") == ["中國", "偃師"]
    assert places("Where was Alice Chen born?") == ["Boston"]


def test_one_source_names_the_translator_once(library, write):
    text = "相传《道德经》的梵文本是玄奘翻译的。又说《道德经》的梵文本也是玄奘翻译的。"
    library.add(write({"a.txt": text + "或说《道德经》的梵文本是鸠摩罗什翻译的。"}))
    said = "".join(text for text, _ in quoted(library.ask("谁翻译了道德经？")))
    assert (said.count("玄奘"), said.count("鸠摩罗什")) == (1, 1)


def test_fuller_title_is_offered_but_not_taken_for_the_same_work(library, write):
    library.add(write({"a.txt": "鸠摩罗什翻译了《维摩诘所说经》。", "b.txt": "他常读《维摩诘经》。"}))
    answer = library.ask("谁翻译了维摩诘经？")
    assert "《维摩诘所说经》" in answer.coverage.note
    assert not any(one.reading for one in answer.sentences)


def test_who_someone_is_comes_first(samples):
    assert samples.ask("玄奘是谁？").sentences[0].text.startswith("玄奘，俗名陈祎")


def test_a_question_about_something_s_functions_is_no_call_for_help(ask):
    assert (ask("白塔寺的钟楼有什么功能？").route, ask("有什么功能？").route) == ("corpus_retrieve", "llm_direct")


def test_a_mother_is_not_given_for_a_father(library, write):
    library.add(write({"a.txt": "王志明的母亲是李秀英。王志明的父亲是王建国。"}))
    assert [one for one in library.ask("王志明的父亲是谁？").sentences if "李秀英" in one.reading] == []
    assert "王建国" in library.ask("王志明的父亲是谁？").sentences[0].reading


def test_each_translator_in_a_catalogue_is_named(library, write):
    entries = ["（或云《維摩詰經》）西晉三藏竺法護譯。", "147維摩詰經三卷　(「亦名不可思議法門之稱」，吳支謙第一譯。)"]
    library.add(write({f"{number}.txt": text for number, text in enumerate(entries)}))
    said = "".join(text for text, _ in quoted(library.ask("谁翻译了维摩诘经？")))
    assert ("竺法護" in said, "支謙" in said) == (True, True)
