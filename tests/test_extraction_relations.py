"""Patterns are tested on names marked in the text, so that these tests do not depend on the name finders."""

import re
import time
import tomllib
from pathlib import Path

import pytest

from youju.errors import InvalidInput
from youju.graph.extraction import relations
from youju.graph.extraction.found import Name, Names, Statement
from youju.graph.extraction.relations import find_statements, load_patterns
from youju.text.fold import fold

TYPES = {"p": "person", "l": "place", "o": "organization", "w": "work", "n": "name", "t": "title"}
MARKED = re.compile(r"\{(\w):(.+?)\}")


def statements(marked: str, *, subject: str = "", extra: str = "") -> tuple[str, list[Statement]]:
    mentions = []
    for number, match in enumerate(MARKED.finditer(marked)):
        start = match.start() - 4 * number
        mentions.append(Name(start, start + len(match[2]), TYPES[match[1]], match[2]))
    text = MARKED.sub(r"\2", marked)
    names = Names(mentions, Name(0, 0, "person", subject) if subject else None, [], {}, [])
    return text, find_statements(text, fold(text), names, load_patterns(extra))


def found(marked: str, **options: str) -> set[str]:
    return {f"{one.subject.name} {one.predicate} {one.object.name}" for one in statements(marked, **options)[1]}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{p:玄奘}翻译了《{w:心经}》。", "玄奘 translated 心经"),
        ("{p:星雲}{t:大師}於1967年創辦了{l:佛光山}。", "星雲 founded 佛光山"),
        ("{l:佛光山}是由{p:星云}创办的。", "星云 founded 佛光山"),
        ("{p:僧肇}师从{p:鸠摩罗什}。", "鸠摩罗什 taught 僧肇"),
        ("{p:僧肇}的{t:老师}是{p:罗什}。", "罗什 taught 僧肇"),
        ("{p:苏轼}是{p:苏洵}的儿子。", "苏洵 parent_of 苏轼"),
        ("{l:法国}的首都是{l:巴黎}。", "巴黎 capital_of 法国"),
        ("{p:玄奘}是唐代的译经家。", "玄奘 is_a 唐代的译经家"),
        ("{p:陈静}毕业于青松书院。", "陈静 studied_at 青松书院"),
        ("7{w:阿彌陀經}一卷　(姚秦{p:鳩摩羅什}譯。)", "鳩摩羅什 translated 阿彌陀經"),
        ("釋{p:道明}字無礙姓王氏{l:吳郡}人也", "道明 native_of 吳郡"),
        ("{l:青松寺}\n\n在{l:白雲山}，宋時建。", "青松寺 located_in 白雲山"),
        ("**{p:玄奘}**翻译了《[[般若心经|{w:心经}]]》。", "玄奘 translated 心经"),
        ("{p:Alice Chen} works for {o:Acme Corp}.", "Alice Chen works_for Acme Corp"),
        ("{o:Acme} was founded in 1999 by [{p:Ann Lee}](ann.md).", "Ann Lee founded Acme"),
        ("{p:Ann Lee}, a long serving engineer, works\nfor {o:Acme}.", "Ann Lee works_for Acme"),
        ("{p:陈静}葬于白鹿原。", "陈静 buried_in 白鹿原"),
        ("{p:陈静}出演了悬疑电影《{w:夜航}》。", "陈静 acted_in 夜航"),
        ("著名话剧演员{p:陈静}在{l:苏州}病逝。", "陈静 died_in 苏州"),
        ("{p:苏洵}之子{p:苏轼}认为此事可行。", "苏洵 parent_of 苏轼"),
        ("{p:Ann Lee} is the {n:CEO of Acme}.", "Ann Lee leads Acme"),
        ("{p:Ann Lee} starred in {p:Billy Moon}.", "Ann Lee acted_in Billy Moon"),
        ("Born in {l:Ulm}, {p:Ann Lee} paints.", "Ann Lee born_in Ulm"),
        ("Ann was born in Ulm.", "Ann born_in Ulm"),
    ],
)
def test_plain_statement_is_found_with_its_direction(marked, expected):
    assert found(marked) == {expected}


@pytest.mark.parametrize(
    "marked",
    [
        "{p:玄奘}没有翻译《{w:心经}》。",
        "{p:玄奘}翻译了《{w:心经}》？",
        "{p:玄奘}将翻译《{w:心经}》。",
        "据说，在那一年，{p:玄奘}翻译了《{w:心经}》。",
        "有人认为，{p:玄奘}翻译了《{w:心经}》。",
        "据《{w:县志}》记载，{p:陈静}生于{l:苏州}。",
        "{p:王明}请{p:陈静}前往{l:苏州}。",
        "{p:王明}于敌军占领{l:苏州}后，离开家乡。",
        "或云。{p:道明}。{l:吳郡}人。",
        "{p:玄奘}翻译了《{w:心经}》，这是误传。",
        "他答道：“是的。{p:玄奘}翻译了《{w:心经}》。”",
        "{p:玄奘}的朋友翻译了《{w:心经}》。",
        "{p:星云}创办了{l:佛光山}的食堂。",
        "{l:青松寺}位于{l:杭州}以东。",
        "{p:道明}{t:禪師}\n\n{p:慧空}{t:禪師}法嗣\n\n{p:智圓}{t:禪師}",
        "{p:Ann} never worked for {o:Acme}.",
        "It is said that in 1999, {p:Ann} founded {o:Acme}.",
        "If Dr. {p:Bo} is right, {p:Ann} founded {o:Acme}.",
        "The son of {p:Ann} lives in {l:Ulm}.",
    ],
)
def test_what_is_not_plainly_stated_is_no_relation(marked):
    assert found(marked) == set()


def test_lists_give_a_relation_for_each_name():
    assert len(found("{p:王明}、{p:李华}和{p:赵强}编写了《{w:甲}》《{w:乙}》。")) == 6


def test_list_ends_where_another_verb_begins():
    assert found("{w:Dawn} is a film directed by {p:Ann} and starring {p:Bo}, {p:Cy} and {p:Di}.") >= {
        "Ann directed Dawn",
        "Cy acted_in Dawn",
    }
    assert "Cy directed Dawn" not in found("{w:Dawn} was directed by {p:Ann} and starring {p:Bo}, {p:Cy} and {p:Di}.")


def test_each_part_of_an_address_lies_in_the_one_before():
    assert found("{l:河北省}{l:保定市}{l:易县}") == {"保定市 located_in 河北省", "易县 located_in 保定市"}


def test_pronoun_and_omitted_subject_mean_the_one_spoken_of():
    assert found("## 生平\n\n他生于{l:洛州}，后来定居{l:长安}。", subject="玄奘") == {
        "玄奘 born_in 洛州",
        "玄奘 lives_in 长安",
    }
    assert found("{p:玄奘}回国。他的朋友很多，住在{l:长安}。", subject="玄奘") == set()
    assert found("{p:梁武帝}派人来请，他便前往{l:建康}。", subject="真谛") == set()


def test_span_is_the_sentence_and_an_unknown_name_gets_its_type():
    text, [statement] = statements(
        "这是与此无关的第一句话。多年以后，{n:阿青}师从{p:慧空}，学了三年。这是与此无关的第三句话。"
    )
    assert text[statement.start : statement.end] == "多年以后，阿青师从慧空，学了三年。"
    assert statement.object.type == "person"


def test_every_pattern_is_of_a_declared_kind():
    folder = Path(relations.__file__).parent
    kinds = tomllib.loads((folder.parent / "relation_types.toml").read_text(encoding="utf-8"))
    patterned = tomllib.loads((folder / "patterns.toml").read_text(encoding="utf-8"))
    assert len(patterned) >= 30
    assert set(patterned) <= set(kinds)


def test_documented_example_extends_the_patterns():
    page = (Path(__file__).parent.parent / "docs/patterns.md").read_text(encoding="utf-8")
    extra = page.split("```toml")[1].split("```")[0]
    assert found("{p:王明}草创了{l:青松寺}。{p:李华}資助了{l:青松寺}。", extra=extra) == {
        "王明 founded 青松寺",
        "李华 donated_to 青松寺",
    }


@pytest.mark.parametrize(
    "pattern",
    ["", "{S:person} 爱", "{S:cat} 爱 {O:any}", "{S:any} [爱 {O:any}", "{S:any} {no} {O:any}", "<S:any> {O:any!}"],
)
def test_bad_pattern_is_refused_by_name(pattern):
    with pytest.raises(InvalidInput, match="loves"):
        load_patterns(f'[loves]\npatterns = ["{pattern}"]')


@pytest.mark.parametrize("toml", ["[a", "a = 1", "[a]\npatterns = [1]", "words = 2"])
def test_bad_file_is_refused(toml):
    with pytest.raises(InvalidInput):
        load_patterns(toml)


@pytest.mark.parametrize("unit", ["{p:王明}、", "{p:王明}是{l:杭州}人", "{p:Ann} founded and ", "由{p:王明}、甲乙、撰"])
def test_text_without_pauses_does_not_stall(unit):
    started = time.process_time()
    found(unit * 2000 + "的弟子")
    assert time.process_time() - started < 10
