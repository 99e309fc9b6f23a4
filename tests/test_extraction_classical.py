import pytest
from hypothesis import given
from hypothesis import strategies as st

from youju.graph.extraction.found import Alias, Names
from youju.graph.extraction.lexicon import LIST_FILES
from youju.graph.extraction.names import find_names
from youju.graph.extraction.word_sets import word_lists
from youju.text.fold import fold


def names_in(text: str, title: str = "", aliases: tuple[str, ...] = ()) -> Names:
    return find_names(text, fold(text), title, aliases)


def of_type(text: str, kind: str) -> list[str]:
    return [mention.name for mention in names_in(text).mentions if mention.type == kind]


@pytest.mark.parametrize(
    ("text", "people", "places"),
    [
        ("釋曇朗。姓趙氏。河東聞喜人也。初住青蓮寺。", ["曇朗"], ["河東", "聞喜", "青蓮寺"]),
        ("沙门慧琛居庐山东林寺梁武帝敕之讲经", ["慧琛", "梁武帝"], ["庐山", "东林寺"]),
        ("刺史韦元琮闻之。乃请居安福寺也。", ["韦元琮"], ["安福寺"]),
        ("尊者阿湿波誓至毗提诃国。", ["阿湿波"], ["毗提诃国"]),
        ("玄奘生于洛州。", ["玄奘"], ["洛州"]),
        ("星云大师创办了佛光山。", ["星云"], ["佛光山"]),
        ("智慧者，菩萨之道也。法师乃入深山，诸比丘皆得阿罗汉。", [], []),
    ],
)
def test_people_and_places(text, people, places):
    assert (of_type(text, "person"), of_type(text, "place")) == (people, places)


def test_a_title_is_no_part_of_a_name_and_no_alias():
    found = names_in("玄奘法师西行。大师归来。", "玄奘", ("大师", "唐三藏"))
    assert [(m.name, m.type) for m in found.mentions] == [("玄奘", "person"), ("法师", "title"), ("大师", "title")]
    assert found.aliases == [Alias("玄奘", "唐三藏", True)]


def test_short_forms_take_the_full_name():
    assert of_type("释宝亮，姓徐氏。宝亮乃行。亮公曰善。", "person") == ["宝亮"] * 3
    assert of_type("鸠摩罗什至。罗什曰可也。", "person") == ["鸠摩罗什"] * 2
    assert Alias("羅什", "鸠摩罗什", True) in names_in("羅什曰可也。").aliases


def test_a_short_form_with_two_owners_stays_as_written():
    assert of_type("释慧朗者。与沙门法朗游也。朗公曰可矣。", "person") == ["慧朗", "法朗", "朗公"]


@pytest.mark.parametrize(
    ("text", "works"),
    [
        ("他读了《法华经·普门品》和〈秋水〉。", ["法华经", "秋水"]),
        ("见「释门正统记」及「我们的讨论」。", ["释门正统记"]),
        ("《大乘起\n\n信论》", ["大乘起信论"]),
        ("大般若波罗蜜多经卷第一", ["大般若波罗蜜多经"]),
        ("乃撰净心诫观论二卷。故月灯经云。彼经云。", ["净心诫观论", "月灯经"]),
    ],
)
def test_works(text, works):
    assert of_type(text, "work") == works


def test_wikilinks_name_entities_and_spread():
    found = names_in("[[notes/slow reading|there]], [[玄奘]], [[大师]]. On slow reading, not slow readings.")
    assert [(m.name, m.type) for m in found.mentions] == [
        ("slow reading", "name"),
        ("玄奘", "person"),
        ("大师", "title"),
        ("slow reading", "name"),
    ]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("所謂如來藏，即是自性也。", ["如來藏"]),
        ("此阿赖耶识，非断非常。依阿赖耶识而有也。", ["阿赖耶识"]),
        ("他提倡人间佛教，人间佛教的理念传得很远。", ["人间佛教"]),
        ("The tool uses machine learning, and machine learning is slow.", ["machine learning"]),
        ("我们不知道。他们也不知道。这个问题很难，这个问题很大。", []),
    ],
)
def test_terms(text, terms):
    assert names_in(text).terms == terms


@pytest.mark.parametrize(
    "text",
    [
        "慧能亦作一偈。",
        "竺法兰又译十住经。",
        "罗睺罗亦作謦欬之声。",
        "太白山又名天童山。",
        "长安一名黄尚文。",
        "《道德》五千言。",
        "大智度论。又名迦那迦牟尼。",
    ],
)
def test_a_verb_or_a_widely_shared_name_gives_no_identifying_alias(text):
    assert [alias for alias in names_in(text).aliases if alias.identifying] == []


def test_a_listed_place_is_not_read_across_two_modern_words():
    assert names_in("这样的学问开始兴起。").mentions == []


def test_the_subject_takes_the_place_of_its_parts():
    mentions = names_in("沙田文物径是香港的一条道路。", "沙田文物径").mentions
    assert [name.name for name in mentions] == ["沙田文物径", "香港"]


def test_word_lists_are_folded():
    assert not {c for file in LIST_FILES for c in str(word_lists(file)) if fold(c) != c}


def test_no_two_word_lists_share_a_name():
    names = [name for file in LIST_FILES for name in word_lists(file)]
    assert len(names) == len(set(names))


PIECES = [
    *"释竺慧远寺山州公师王帝字国曰者于住僧经云《》。，\n a",
    "法师",
    "刺史",
    "人也",
    "姓",
    "迦罗",
    "[[",
    "]]",
    "一卷",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_mentions_are_ordered_and_never_overlap(text):
    end = 0
    for mention in names_in(text).mentions:
        assert end <= mention.start < mention.end <= len(text)
        assert mention.name
        end = mention.end
