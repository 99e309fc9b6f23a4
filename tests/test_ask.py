import re

import pytest
from conftest import EXAMPLES

from youju.errors import InvalidInput

pytestmark = pytest.mark.both


@pytest.mark.parametrize(
    ("question", "answer"),
    [("谁翻译了维摩诘经？", "支[谦謙]|[罗羅]什"), ("玄奘生於哪裡？", "洛州"), ("玄奘是哪里人", "洛州")],
)
def test_answers_in_the_sources_own_words(samples, question, answer):

    result = samples.ask(question)
    assert (result.status, result.language) == ("answered", "zh")
    assert re.search(answer, result.sentences[0].text)
    for evidence in (evidence for sentence in result.sentences for evidence in sentence.evidence):
        assert samples.source(evidence.source).text[evidence.start : evidence.end] == evidence.quote


def test_refusal_names_what_is_missing_and_gives_leads(samples):
    result = samples.ask("玄奘最喜欢的手机品牌是什么？")
    assert (result.status, result.sentences) == ("no_evidence", ())
    assert "手机" in result.coverage.missing
    assert "手机" in result.coverage.note
    assert any("玄奘" in lead.quote for lead in result.leads)


def test_own_words_follow_the_question(samples):
    assert samples.ask("What is the price of 比特币挖矿机?").coverage.note.startswith("The answer is not")
    assert samples.ask("Bitcoin mining rig 的价格是多少？").coverage.note.startswith("这批资料中没有答案")


@pytest.mark.parametrize("question", ["？", "是什么？", "the of"])
def test_question_with_no_subject_has_no_evidence(samples, question):
    assert samples.ask(question).sentences == ()


def test_empty_library_says_what_to_do(library):
    assert "youju add" in library.ask("Who translated the Lotus Sutra?").coverage.note


def test_modern_question_finds_classical_wording(library, write):
    library.add(
        write({"a.txt": "沙門慧達俗姓劉。并州西河離石縣人也。少好田獵。\n\n慧達後來往京師，住長干寺，禮拜不輟。"})
    )
    assert "離石" in library.ask("慧达是哪里人？").sentences[0].text


def test_copies_of_a_source_do_not_weaken_the_answer(library, write):
    library.add(write({f"{n}.txt": "白塔寺的钟楼在一九二三年毁于一场大火。" for n in range(8)}))
    assert [sentence.text for sentence in library.ask("白塔寺的钟楼哪一年毁于大火？").sentences] == [
        "白塔寺的钟楼在一九二三年毁于一场大火。"
    ]


def test_within_answers_from_that_folder_alone(library, write):
    folder = write({"one/a.txt": "白塔寺的钟楼在一九二三年毁于一场大火。", "one-more/b.txt": "青龙寺在长安城东。"})
    library.add(folder)
    assert library.ask("白塔寺的钟楼哪一年毁于大火？", within=folder / "one").status == "answered"
    assert library.ask("白塔寺的钟楼哪一年毁于大火？", within=folder / "one-more").status == "no_evidence"


def test_sample_golden_questions(samples):
    result = samples.evaluate(EXAMPLES / "questions.jsonl")
    assert result.right.percent >= 90
    assert (result.wrong_source.count, result.refused.percent) == (0, 100)


def test_evaluation_counts_misses_in_a_spreadsheet_export(library, write):
    library.add(write({"a.txt": "白塔寺的钟楼在一九二三年毁于一场大火。", "b.txt": "青龙寺在长安城东。"}))
    asked = "白塔寺的钟楼哪一年毁于大火？"
    rows = [
        "問題;出處;答案",
        f"{asked};a.txt;一九二三",
        f"{asked};b.txt;",
        f"{asked};a.txt;一九九九",
        f"{asked};;",
        f"{asked};z.txt;",
    ]
    result = library.evaluate(write({"g.csv": "\r\n".join(rows).encode("gb18030")}, "golden") / "g.csv")
    assert [miss.outcome for miss in result.misses] == [
        "wrong_source",
        "answer_missing",
        "not_refused",
        "unknown_source",
    ]
    assert (result.right.count, result.right.of) == (1, 4)


@pytest.mark.parametrize(("content", "cause"), [('{"text": "x"}', "`question` column"), ("\n{oops", "line 2")])
def test_unusable_golden_file_names_the_cause(library, write, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        library.evaluate(write({"g.jsonl": content}) / "g.jsonl")


def test_short_question_needs_a_sentence_that_says_that_kind_of_thing(library, write):
    library.add(
        write({"a.txt": "五〇九号是山苹果施者品。\n\n均如于天祐十四年（新罗神德王六年）生于黄州。"}), graph=False
    )
    assert library.ask("苹果在哪里？").status == "no_evidence"
    assert "黄州" in library.ask("均如生于哪里？").sentences[0].text


def test_a_table_answers_with_the_row_that_is_asked_about(library, write):
    library.add(write({"坊.md": "# 刻坊\n\n| 刻坊 | 经版 |\n|---|---|\n| 青莲坊 | 420 |\n| 白石坊 | 310 |\n"}))
    quotes = [one.text for one in library.ask("白石坊有多少经版？").sentences]
    assert quotes == ["| 刻坊: 白石坊 | 经版: 310 |"]


def test_a_why_question_needs_a_reason(samples):
    refused = samples.ask("玄奘为什么西行")
    assert (refused.status, refused.sentences) == ("no_evidence", ())
    assert refused.leads[0].source.endswith("玄奘.md")
    assert "彼此不合" in samples.ask("玄奘为什么决心到印度？").sentences[0].text


def test_a_consequence_is_quoted_with_its_cause(library, write):
    library.add(write({"白塔寺.txt": "那年连下了四十天雨，河水漫过了城墙。白塔寺的钟楼因此在秋天倒塌了。"}))
    quotes = [one.text for one in library.ask("白塔寺的钟楼为什么倒塌？").sentences]
    assert quotes[:2] == ["白塔寺的钟楼因此在秋天倒塌了。", "那年连下了四十天雨，河水漫过了城墙。"]


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("达摩为什么来中国？", "菩提达摩来中国在刘宋晚年，在中国约五十年。"),
        ("白马寺是谁建的？", "僧饶，建康人，出家止白马寺。"),
        ("肇论是谁写的？", "肇论新疏三卷，元文才撰写。"),
    ],
)
def test_a_sentence_that_only_shares_the_name_is_no_answer(library, write, question, text):
    library.add(write({"a.txt": f"杂记一则。{text}"}), graph=False)
    library.graph.import_(write({"names.txt": "达摩\n白马寺\n肇论\n"}, "graph") / "names.txt")
    answer = library.ask(question)
    assert (answer.status, len(answer.leads)) == ("no_evidence", 1)


def test_a_file_in_two_collections_is_quoted_once(library, write):
    folder = write({"玄奘.txt": "玄奘生于洛州。玄奘翻译了《心经》。白塔寺的钟楼在一九二三年毁于一场大火。"})
    for collection in ("one", "two"):
        library.add(folder, collection=collection)
    library.add(write({"copy.txt": (folder / "玄奘.txt").read_text(encoding="utf-8")}, "more"), graph=False)
    for question in ("玄奘生于哪里？", "谁翻译了心经？", "玄奘是谁？", "钟楼哪一年毁于大火？", "哪些文章提到钟楼？"):
        quotes = [one.text for one in library.ask(question).sentences]
        assert len(set(quotes)) == len(quotes) > 0, question
    assert len(library.ask("玄奘最喜欢的手机品牌是什么？").leads) == 1
