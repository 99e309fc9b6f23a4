"""Places, organisations and events in modern Chinese: a telling ending, and the words before it that make it a name."""

import re

from youju.graph.extraction.lexicon import (
    PROPER_TAGS,
    characters,
    in_dictionary,
    is_han,
    is_ordinary,
    listed,
)
from youju.graph.extraction.modern_people import Span
from youju.graph.extraction.tagged import Tagged
from youju.graph.extraction.word_sets import word_types

_LONGEST_NAME = 20
_LONGEST_PLACE_STEM = 8
_INNER_TAGS = PROPER_TAGS | {"n", "vn", "j", "b", "ng", "l", "eng", "s"}
_LANDFORMS = frozenset("洲洋海原川谷口关门头角滩坡屯堡池潭峡东西南北")
# The segmenter glues these to a name that it does not know.
_LEADING_GRAMMAR = re.compile(
    ".*(?:[于为]|考[进入]|加盟|[东西南北][起至])|[改废设置迁诏依初仍线隶译幸供]|[德西意法中荷][甲乙]|[英中苏]超"
)
_SOCIETY = re.compile(r"(\w{2,4})学会(?![了到])")
_DISTRICTS = frozenset("省市县区镇")
_MEASURES = frozenset("个家所座条间种些支场次名")
# After a country's name these are a kind of thing: a French river.
_COMMON_WITH_COUNTRY = frozenset(
    "公司 大学 学院 学校 中学 小学 组织 乐队 铁路 公路 车站 机场 医院 银行 运动 事件".split()
)


def suffix_of(word: str) -> str:
    suffixes = word_types("modern_words", "suffixes")
    for suffix in (word[-5:], word[-4:], word[-3:], word[-2:], word[-1:]):
        if suffix in suffixes:
            return suffix
    return ""


def known_type(word: str, tag: str) -> str:
    """The type of a word that is a name by itself."""
    if word in listed("countries") or word in listed("places"):
        return "place"
    if word in listed("organizations"):
        return "organization"
    if word in listed("people"):
        return "person"
    if word in listed("events"):
        return "event"
    if (
        len(word) in (3, 4)
        and word[-1] == "县"
        and tag == "n"
        and word[0] not in characters("particles")
        and in_dictionary(word)
    ):
        return "" if word[:-1] in listed("generic") or is_ordinary(word[:-1]) else "place"
    if word in listed("false_names") or tag not in PROPER_TAGS or len(word) < 2 or not in_dictionary(word):
        return ""
    suffix = suffix_of(word)
    if word == suffix or (word[-1] in "人语式化学" and not suffix):
        return ""
    # 国家队 and 上市公司 are kinds of institution.
    if word.removesuffix(suffix) in listed("generic") or (
        len(word) == 3 and tag == "nt" and word[-1] in "队所局部军团"
    ):
        return ""
    if (
        suffix
        and (
            len(word) > 2
            or (
                tag == "ns" and (suffix in "州县" or (suffix == "国" and word[0] in "秦楚齐燕赵魏韩吴越蜀鲁晋宋郑辽金"))
            )
        )
        and (tag[:2] != "nr" or len(word) > 3 or suffix in ("寺", "区", "县"))
    ):
        return word_types("modern_words", "suffixes")[suffix]
    if len(word) > 2 and tag == "nt" and word[-1] in "社院部所校大军队团署厅行司":
        return "organization"
    foreign = sum(character in characters("modern_sounds") for character in word) >= len(word) - 1
    return (
        "place"
        if len(word) > 2 and tag == "ns" and (foreign or word[-1] in _LANDFORMS) and word[-1] not in "经佛"
        else ""
    )


def placed(tagged: Tagged, number: int) -> Span | None:
    """A short word that the segmenter takes for a place, which it is only where the context agrees."""
    word, start, end = tagged.pairs[number][0], tagged.starts[number], tagged.starts[number + 1]
    if word in listed("false_names") or not characters("particles").isdisjoint(word):
        return None
    native = tagged.text[end : end + 2] in ("人,", "人。")
    return (start, end, "place") if native or tagged.follows(start, "locatives") else None


def is_one_of_a_kind(text: str, start: int) -> bool:
    """一家日本游戏公司 is no name."""
    return start > 1 and text[start - 1] in _MEASURES and text[start - 2] in "一两三几多各这该"


def extended(tagged: Tagged, number: int, kind: str) -> Span:
    """A known name, with an ending that the segmenter gave to the next word: 西贡/区大上, 美国/心理学/会."""
    start, end = tagged.starts[number], tagged.starts[number + 1]
    if kind == "place":
        if tagged.text[end : end + 1] in _DISTRICTS and not in_dictionary(tagged.pairs[number + 1][0]):
            return start, end + 1, kind
        society = _SOCIETY.match(tagged.text, end)
        if society and characters("particles").isdisjoint(society[0]) and is_ordinary(society[1]):
            return start, society.end(), "organization"
    return start, end, kind


def suffixed(tagged: Tagged, number: int) -> Span | None:
    """The name that ends with this word."""
    word, tag = tagged.pairs[number]
    suffix, end = suffix_of(word), tagged.starts[number + 1]
    kind = word_types("modern_words", "suffixes")[suffix]
    if known_type(word, tag) and (
        kind == "place"
        or tagged.precedes(tagged.starts[number], "countries")
        or tagged.precedes(tagged.starts[number], "places")
    ):
        return None
    start = (
        _place_start(tagged, number, suffix) if kind == "place" and len(suffix) == 1 else _start(tagged, number, suffix)
    )
    if tagged.text[start : start + 1] == "那" and tagged.text[start + 1 : start + 2] not in characters("modern_sounds"):
        start += 1
    if cut := _LEADING_GRAMMAR.match(tagged.text, start, end - len(suffix)):
        start = cut.end()
    if tagged.text.endswith(("国立", "私立", "省立", "市立", "县立"), 0, start) and kind == "organization":
        start -= 2
    if kind == "event" and not in_dictionary(word) and not suffix.startswith("之"):
        return None
    stem = tagged.text[start : end - len(suffix)]
    if (
        len(stem) < 1 + (len(suffix) == 1)
        or stem[0] in "卷市省县字"
        or stem.endswith(("发动", "所上"))
        or stem in listed("generic")
        or tagged.text[start:end] in listed("false_names")
    ):
        return None
    if suffix[-1] == "军" and not (tagged.precedes(start, "countries") or stem.startswith("中华")):
        return None
    if stem.rstrip("子分") in listed("countries") and (suffix in _COMMON_WITH_COUNTRY or len(suffix) == 1):
        return None
    return None if is_one_of_a_kind(tagged.text, start) else (start, end, kind)


def is_anchor(word: str, tag: str) -> bool:
    """Whether the word can only be, or be part of, a proper name."""
    if len(word) < 2 or word in listed("false_names") or word in listed("generic"):
        return False
    if tag == "eng" or word in listed("places") or word in listed("countries"):
        return True
    return is_han(word) and (tag in PROPER_TAGS or not in_dictionary(word)) and _has_no_grammar(word)


def _has_no_grammar(word: str) -> bool:
    particles = characters("particles")
    return in_dictionary(word) or (
        word[0] not in particles and particles.isdisjoint(set(word) - characters("inner_particles"))
    )


def _is_stray(word: str, tag: str) -> bool:
    """A single character that the segmenter could attach to nothing."""
    if word == "那":
        return True
    if (
        len(word) > 1
        or not is_han(word)
        or word in characters("particles")
        or word in _MEASURES
        or word in listed("never_inner")
    ):
        return False
    return tag not in ("v", "p", "c", "d", "r", "q") or word in characters("modern_sounds")


def _place_start(tagged: Tagged, number: int, suffix: str) -> int:
    """Where a name with a one-character ending starts. Its stem is one short word, or sounds."""
    start, end = tagged.starts[number], tagged.starts[number + 1]
    word, tag = tagged.pairs[number]
    if not _has_no_grammar(word) or (len(word) > 1 and in_dictionary(word) and tag not in PROPER_TAGS):
        return end
    proper = len(word) > 1 and tag in PROPER_TAGS and word not in listed("false_names")
    for before in range(number - 1, max(number - 5, -1), -1):
        word, tag = tagged.pairs[before]
        stem = tagged.text[start : end - 1]
        sounds = characters("modern_sounds").issuperset(word + stem) and word not in listed("countries")
        if (len(stem) > 1 and not sounds) or end - tagged.starts[before] > _LONGEST_PLACE_STEM + 1:
            break
        if stem and not sounds and (known_type(word, tag) or word[-1] in listed("divisions")):
            break
        if is_anchor(word, tag) and tag != "eng":
            proper = True
        elif not (
            _is_stray(word, tag)
            or (
                not stem
                and len(word) == 2
                and (tag in _INNER_TAGS or suffix == "县")
                and word not in listed("never_inner")
            )
        ):
            break
        start = tagged.starts[before]
    if end - start < 3:
        return end
    addressed = tagged.follows(start, "locatives") or (start > 1 and tagged.text[start - 1] in "省市县区镇乡")
    if suffix in "国区府路城宫塔峰站" and not addressed:
        stem = tagged.text[start : end - 1]
        known = (
            tagged.pairs[tagged.number_at(start)] == (stem, "ns")
            and suffix != "国"
            and stem not in listed("false_names")
        )
        return start if known or (proper and characters("modern_sounds").issuperset(stem)) else end
    return start if proper or addressed or suffix in "寺县" else end


def _start(tagged: Tagged, number: int, suffix: str) -> int:
    """Where a longer name starts: at the first proper word of the nouns that lead up to its ending."""
    word, tag = tagged.pairs[number]
    reached, end = tagged.starts[number], tagged.starts[number + 1]
    if len(suffix) == 1 and len(word) == 2 and in_dictionary(word):
        return end
    start = reached if word != suffix and is_anchor(word, tag) and not in_dictionary(word) else end
    strays = 0
    for before in range(number - 1, max(number - 8, -1), -1):
        word, tag = tagged.pairs[before]
        known = known_type(word, tag)
        if end - tagged.starts[before] > _LONGEST_NAME or word in listed("never_inner"):
            break
        # A calling stands before its holder's name, or before its society: 记者协会.
        if word in listed("roles") and not (before == number - 1 and suffix[-1] == "会"):
            break
        if word[-1] in "与及的":
            break
        # What stands before a complete name only says where it is: 日本 in 日本京都大学.
        if known and start == reached and (word in listed("countries") or suffix_of(word)):
            break
        strays = strays + 1 if _is_stray(word, tag) else 0
        if is_anchor(word, tag) or strays > 1:
            start = tagged.starts[before]
        elif not (strays or word in listed("inner_words") or (tag in _INNER_TAGS and len(word) > 1)) or (
            word[-1] in "司学院局会" and suffix_of(word) == word
        ):
            break
        reached = tagged.starts[before]
        if known:
            break
    quoted = tagged.text[reached - 1 : reached] in ("「", "“") and tagged.text[end : end + 1] in ("」", "”")
    if reached < tagged.starts[number] and (quoted or tagged.follows(reached, "locatives")):
        return reached if start == end or not known_type(*tagged.pairs[tagged.number_at(reached)]) else start
    return start
