"""Imported relations, in whatever words their table has, are asked for and checked."""

import pytest

from youju import Library

RELATIONS = """source,relation,target
苏轼,父亲,苏洵
苏洵,父亲,苏序
苏轼,母亲,程氏
苏轼,妻子,王弗
黄庭坚,师从,苏轼
苏轼,师从,欧阳修
星云,创建,佛光山
佛光山,创建于,1967
麴文泰,资助,玄奘
苏轼,朋友,佛印
苏轼,出生地,眉山
苏轼,生于,1037
胡适,毕业于,康奈尔大学
曹操,的儿子是,曹植
曹丕,之子,曹操
Plato,teacher_of,Aristotle
Aristotle,father,Nicomachus
Phaestis,mother of,Aristotle
Aristotle,born in,Stagira
Lyceum,founded in,Athens
Hermias,sponsored,Aristotle
Carol Wu,advisor,Dan Ito
Carol Wu,hasManager,Eve Roy
Acme,funded by,Dan Ito
Iliad,translator,Pope
Heart Sutra,translator,Conze
Carol Wu,works with,Fay Lund
"""


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("curated")
    (folder / "relations.csv").write_text(RELATIONS, encoding="utf-8")
    (folder / "people.csv").write_text("name,birth,death\n欧阳修,1007,1072\n", encoding="utf-8")
    with Library(folder / "library") as opened:
        opened.graph.import_(folder / "people.csv", folder / "relations.csv")
        yield opened


def rows_cited(answer):
    return [
        " ".join(cell.partition(": ")[2] for cell in one.evidence[0].quote.strip("| ").split(" | ")[::2])
        for one in answer.sentences
    ]


@pytest.mark.parametrize(
    ("questions", "rows"),
    [
        ("苏轼的父亲是谁？|谁是苏轼的爸爸|苏洵是谁的父亲？|苏洵的儿子是谁？|Who is 苏轼's father?", "苏轼 苏洵"),
        ("苏轼的母亲是谁？", "苏轼 程氏"),
        ("苏轼的父母是谁？|苏轼的父亲和母亲是谁？", "苏轼 苏洵|苏轼 程氏"),
        ("苏轼的父亲的父亲是谁？", "苏轼 苏洵|苏洵 苏序"),
        ("苏轼的妻子是谁？|王弗的丈夫是谁？|王弗是谁的妻子？|王弗的配偶是谁？", "苏轼 王弗"),
        ("黄庭坚师从谁？|黄庭坚的老师是谁？|苏轼有哪些弟子？|谁师从苏轼？", "黄庭坚 苏轼"),
        ("谁创建了佛光山？|佛光山是谁创办的？|佛光山的创始人是谁？|星云创建了什么？", "星云 佛光山"),
        ("佛光山创建于哪一年？|佛光山是什么时候创建的？", "佛光山 1967"),
        ("谁资助了玄奘？|玄奘是谁资助的？|麴文泰资助过谁？|玄奘的资助者是谁？", "麴文泰 玄奘"),
        ("苏轼的朋友是谁？|苏轼有哪些朋友？|佛印是谁的朋友？", "苏轼 佛印"),
        ("苏轼生于哪里？|苏轼的出生地是哪里？", "苏轼 眉山"),
        ("苏轼哪一年出生？", "苏轼 1037"),
        ("胡适毕业于哪里？|胡适在哪里求学？", "胡适 康奈尔大学"),
        ("曹植的父亲是谁？", "曹操 曹植"),
        ("曹丕的父亲是谁？", "曹丕 曹操"),
        ("Who taught Aristotle?|Who was Aristotle's teacher?|Whose teacher was Plato?", "Plato Aristotle"),
        ("Who was the father of Aristotle?|Whose father was Nicomachus?", "Aristotle Nicomachus"),
        ("Who was Aristotle's mother?", "Phaestis Aristotle"),
        ("Where was Aristotle born?|Who was born in Stagira?", "Aristotle Stagira"),
        ("Where was the Lyceum founded?", "Lyceum Athens"),
        ("Who sponsored Aristotle?|Whom did Hermias sponsor?|Who was Aristotle's sponsor?", "Hermias Aristotle"),
        ("Who is Carol Wu's advisor?|Who is the advisor of Carol Wu?", "Carol Wu Dan Ito"),
        ("Who manages Carol Wu?|Who is Carol Wu's manager?", "Carol Wu Eve Roy"),
        ("Who funded Acme?|Who was Acme funded by?", "Acme Dan Ito"),
        ("Who translated the Iliad?|What did Pope translate?", "Iliad Pope"),
        ("Who does Carol Wu work with?", "Carol Wu Fay Lund"),
    ],
)
def test_an_imported_relation_answers_in_the_usual_wordings(curated, questions, rows):
    cited = {one: sorted(rows_cited(curated.ask(one))) for one in questions.split("|")}
    assert cited == dict.fromkeys(cited, sorted(rows.split("|")))


@pytest.mark.parametrize(
    "question",
    "苏序的父亲是谁？|苏轼是谁的父亲？|王弗的妻子是谁？|苏轼的丈夫是谁？|欧阳修师从谁？|谁资助了麴文泰？|玄奘资助了谁？"
    "|曹操的父亲是谁？|Who taught Plato?|Who was the father of Nicomachus?|Who sponsored Hermias?"
    "|Whom did Aristotle sponsor?|Who is Dan Ito's advisor?|Who manages Eve Roy?|What did Acme fund?"
    "|Who founded the Lyceum?|Who translated Pope?".split("|"),
)
def test_an_imported_relation_does_not_answer_backwards(curated, question):
    assert curated.ask(question).sentences == ()


@pytest.mark.parametrize(
    ("forms", "one", "other"),
    [
        ("A的父亲是B|B是A的父亲|B是A之父|A是B的孩子|B is the father of A|A's father is B", "苏轼", "苏洵"),
        ("A的妻子是B|B是A的夫人", "苏轼", "王弗"),
        ("A师从B|A曾师从于B|A是B的弟子|B是A的老师|A的师父是B|A拜B为师|B教过A|A studied under B", "黄庭坚", "苏轼"),
        ("A创建了B|B是A创办的|B由A创立|B的创始人是A|A法师是B的创始人", "星云", "佛光山"),
        ("A创建于B年|A是在B年创建的", "佛光山", "1967"),
        ("A资助了B|A曾资助过B|B是A资助的|A是B的资助者|B被A资助", "麴文泰", "玄奘"),
        ("A的朋友是B|B是A的朋友|A和B是朋友", "苏轼", "佛印"),
        ("A生于B|A出生于B|A在B出生|A的出生地是B", "苏轼", "眉山"),
        ("A生于B年", "苏轼", "1037"),
        ("A卒于B年|A于B年去世|A died in B", "欧阳修", "1072"),
        ("A毕业于B|A就读于B", "胡适", "康奈尔大学"),
        (
            "A taught B|B was taught by A|A was B's teacher|B was a student of A|The teacher of B was A",
            "Plato",
            "Aristotle",
        ),
        ("A was the mother of B|A is a parent of B", "Phaestis", "Aristotle"),
        ("A was born in B|A's birthplace is B", "Aristotle", "Stagira"),
        ("The A was founded in B", "Lyceum", "Athens"),
        ("A sponsored B|B was sponsored by A|A was B's sponsor", "Hermias", "Aristotle"),
        ("A's advisor is B|B is the advisor of A", "Carol Wu", "Dan Ito"),
        ("B manages A|B is A's manager", "Carol Wu", "Eve Roy"),
        ("B funded A|A is funded by B", "Acme", "Dan Ito"),
        ("B translated the A|B is the translator of the A", "Heart Sutra", "Conze"),
        ("A works with B", "Carol Wu", "Fay Lund"),
    ],
)
def test_an_imported_relation_supports_a_claim_and_never_its_reverse(curated, forms, one, other):
    for form in forms.split("|"):
        claim, reverse = (form.translate({65: a, 66: b}) + "." for a, b in ((one, other), (other, one)))
        verdict = curated.verify(claim)
        assert verdict.status == "supported", claim
        (evidence,) = verdict.evidence
        assert (evidence.tier, one in evidence.quote, other in evidence.quote) == ("A", True, True)
        assert curated.verify(reverse).status != "supported", reverse


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("苏轼师从黄庭坚。", "contradicted"),
        ("黄庭坚不是苏轼的弟子。", "contradicted"),
        ("Plato did not teach Aristotle.", "contradicted"),
        ("Plato wasn't Aristotle's teacher.", "contradicted"),
        ("欧阳修卒于1073年。", "contradicted"),
        ("王弗是苏轼的配偶。", "supported"),
        ("佛印的朋友是苏轼。", "unknown"),
        ("程氏是苏轼的父亲。", "unknown"),
        ("Phaestis was the father of Aristotle.", "unknown"),
        ("苏序是苏轼的父亲。", "unknown"),
        ("黄庭坚可能师从苏轼。", "unknown"),
        ("黄庭坚师从苏轼十年。", "unknown"),
        ("黄庭坚师从苏轼的父亲。", "unknown"),
        ("黄庭坚师从苏轼？", "unknown"),
        ("苏轼卒于眉山。", "unknown"),
        ("欧阳修生于1072年前。", "unknown"),
        ("Athens founded the Lyceum.", "unknown"),
        ("The Lyceum is found in Athens.", "unknown"),
    ],
)
def test_a_row_settles_only_what_it_states(curated, claim, status):
    assert curated.verify(claim).status == status


def test_a_yes_or_no_question_is_told_that_the_relation_runs_the_other_way(curated):
    assert "方向" in curated.ask("苏轼是苏洵的父亲吗？").coverage.note
    assert "方向" not in curated.ask("苏洵是不是苏轼的父亲？").coverage.note
    assert "other way" in curated.ask("Did Aristotle teach Plato?").coverage.note
    assert "other way" in curated.ask("Was Aristotle the teacher of Plato?").coverage.note


def test_a_row_and_a_text_that_disagree_settle_nothing(library, write):
    library.graph.import_(write({"e.csv": "source,relation,target\n玄奘,师从,窥基\n"}, "graph"))
    library.add(write({"a.txt": "窥基师从玄奘。"}))
    for claim in ("玄奘师从窥基。", "窥基师从玄奘。"):
        verdict = library.verify(claim)
        assert (verdict.status, [one.tier for one in verdict.evidence]) == ("unknown", ["A", "C"])


@pytest.mark.both
def test_a_row_of_another_collection_is_not_seen(library, write):
    library.graph.import_(write({"e.csv": "source,relation,target\n麴文泰,资助,玄奘\n"}, "graph"), collection="one")
    library.add(write({"a.txt": "玄奘生于洛州。"}), collection="two")
    assert [library.verify("麴文泰资助了玄奘。", collection=one).status for one in ("one", "two")] == [
        "supported",
        "unknown",
    ]
    assert [library.ask("谁资助了玄奘？", collection=one).status for one in ("one", "two")] == [
        "answered",
        "no_evidence",
    ]


def test_a_kind_of_relation_includes_the_wordings_that_say_more(curated):
    near = curated.graph.neighbours("Aristotle", relation="parent_of").neighbours
    assert {one.entity.name for one in near} == {"Phaestis", "Nicomachus"}


WORDINGS = """source,relation,target
Owen Reed,ordained by,Paul Grey
Ann Bell,ordained,Tom Cole
Ann Bell,buried,Ida Cole
Ann Bell,employed,Joe Marsh
Ann Bell,mastered,Sanskrit
Ann Bell,remembers,Kit Lowe
Ann Bell,lived in,Bath
吴大用,剃度,郑无名
吴大用,结婚于,北京
吴大用,继承,祖宅
钱禅心,师从,李德厚
钱禅心,嗣法,周老泉
何静安,作者,净心
冯有道,住持,龙泉寺
白云寺,方丈,马守一
杜明心,创始人,莲社
Sam Dale,abbot,Pine Abbey
Uma Ford,founder,Oak Temple
Pope,translator,Iliad
王小山,卒于,光绪三十四年
王小山,生于,1901年
赵律和,生于,约1850年
Nora Vale,born in,c. 1900
Quinn Hale,elder brother of,Rob Hale
Quinn Hale,half brother of,Sid Hale
张文成,姐姐,张文秀
张文成,演奏,广陵散
孙继灯,籍贯,太原
孙继灯,出生地,绍兴
云栖精舍,创建于,1923年
云栖精舍,毁于,1937年
Jack Moore,did not study under,Edgar Finch
Edgar Finch,founded,Lotus Society
"""


@pytest.fixture(scope="module")
def worded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worded")
    (folder / "relations.csv").write_text(WORDINGS, encoding="utf-8")
    (folder / "types.csv").write_text("name,type\n何静安,person\n净心,work\n", encoding="utf-8")
    with Library(folder / "library") as opened:
        opened.graph.import_(folder / "relations.csv", folder / "types.csv")
        yield opened


def test_a_wording_that_a_listed_kind_would_change_is_shown_as_written(worded):
    rows = [tuple(line.split(",")) for line in WORDINGS.splitlines()[1:11]]
    shown = {(one.subject.name, one.label, one.object.name) for one in worded.graph.relations()}
    assert [row for row in rows if row not in shown] == []


@pytest.mark.parametrize(
    ("status", "claims"),
    [
        (
            "supported",
            "Paul Grey ordained Owen Reed|Tom Cole was ordained by Ann Bell|Ann Bell remembers Kit Lowe"
            "|钱禅心嗣法于周老泉|钱禅心师从周老泉|何静安是净心的作者|冯有道是龙泉寺的住持|马守一是白云寺的住持"
            "|杜明心创立了莲社|Sam Dale is the abbot of Pine Abbey|Uma Ford founded Oak Temple|王小山生于1901年"
            "|Ann Bell lived in Bath|Quinn Hale is the brother of Rob Hale|Jack Moore did not study under Edgar Finch",
        ),
        (
            "contradicted",
            "净心是何静安的作者|王小山生于1902年|云栖精舍创建于1932年|Edgar Finch did not found Lotus Society",
        ),
        (
            "unknown",
            "Ann Bell was ordained at Tom Cole|Ann Bell is buried in Ida Cole|Ann Bell works for Joe Marsh"
            "|Ann Bell taught Sanskrit|Kit Lowe remembers Ann Bell|吴大用出家于郑无名|北京是吴大用的配偶"
            "|钱禅心嗣法于李德厚|张文成演唱了广陵散|龙泉寺是冯有道的住持|Oak Temple is the founder of Uma Ford"
            "|Pope translated the Iliad|The Iliad translated Pope|张文成是张文秀的姐姐|赵律和生于1851年"
            "|Ann Bell lives in Bath|云栖精舍毁于1860年|Edgar Finch found Lotus Society",
        ),
    ],
)
def test_a_row_is_read_for_what_it_means(worded, status, claims):
    verdicts = {claim: worded.verify(claim + ".").status for claim in claims.split("|")}
    assert verdicts == dict.fromkeys(verdicts, status)


def test_a_row_answers_only_the_question_that_it_fits(worded):
    rows = {
        "钱禅心嗣法于谁？": ["钱禅心 周老泉"],
        "龙泉寺的住持是谁？": ["冯有道 龙泉寺"],
        "Who ordained Owen Reed?": ["Owen Reed Paul Grey"],
        "王小山卒于哪一年？": ["王小山 光绪三十四年"],
        "When was Nora Vale born?": ["Nora Vale c. 1900"],
        "Who is Rob Hale's elder brother?": ["Quinn Hale Rob Hale"],
        "Who is Sid Hale's half brother?": ["Quinn Hale Sid Hale"],
        "孙继灯生于哪里？": ["孙继灯 绍兴"],
        "孙继灯是哪里人？": ["孙继灯 太原"],
    }
    refused = (
        "王小山卒于何处？|赵律和生于哪里？|张文秀的哥哥是谁？|孙继灯的国籍是什么？|Where was Nora Vale born?"
        "|Where was Ann Bell ordained?|Who is Quinn Hale's elder brother?|Who is Quinn Hale's half brother?"
    )
    rows |= {question: [] for question in refused.split("|")}
    assert {question: rows_cited(worded.ask(question)) for question in rows} == rows


def test_the_note_on_an_empty_library_is_a_sentence_of_its_own(worded):
    assert "speaks of this. The library" in worded.verify("Nobody rang the bell.").reason
