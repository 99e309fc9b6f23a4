"""Foreign names in modern Chinese, which are spelt by sound."""

import re
from collections.abc import Iterator
from functools import cache

from youju.graph.extraction.lexicon import (
    PROPER_TAGS,
    character_class,
    characters,
    in_dictionary,
    is_han,
    is_ordinary,
    listed,
)
from youju.graph.extraction.modern_people import VERB_TAGS, Span, acts, may_be_given
from youju.graph.extraction.tagged import Tagged

_DOTS = "·‧•・∙."
_DOT = re.compile(f"[{_DOTS}](?<=\\w.)(?=\\w)")
_REGNAL = re.compile("[一二三四五六七八九十]{1,3}世(?![纪界])|大帝")


@cache
def _sounds() -> re.Pattern[str]:
    sound = f"[{character_class('modern_sounds')}]"
    first = f"{sound}(?:{sound}{{1,11}}|(?=[·‧•・]{sound}{{2}}))"
    return re.compile(f"{first}(?:(?:[{_DOTS}][a-z]\\.?)?[{_DOTS}-]{sound}{{1,12}}){{0,6}}")


def foreign(tagged: Tagged) -> Iterator[Span]:
    """Names spelt by sound. With a dot inside, or a regnal number after, one is a person's."""
    text = tagged.text
    for run in _sounds().finditer(_as_sounds(tagged)):
        # Most runs are one everyday word: 大多, 根本.
        if len(run[0]) == 2 and is_ordinary(run[0]) and not _REGNAL.match(text, run.end()):
            continue
        start, end = _trimmed(tagged, *run.span())
        name = text[start:end]
        if len(name) < 2 or name in listed("false_names") or name in listed("countries") or name in listed("places"):
            continue
        if regnal := _REGNAL.match(text, end):
            yield start, regnal.end(), "person"
        elif dot := next((place for place, mark in enumerate(name) if mark in _DOTS), 0):
            # A full stop may also part two sentences.
            short = len(name) > 3 and name[dot] != "." and not characters("sure_modern_sounds").isdisjoint(name)
            if short or (dot > 1 and len(name) > 4):
                yield start, end, "person"
        elif kind := _foreign_type(tagged, start, end):
            yield start, end, kind


def _as_sounds(tagged: Tagged) -> str:
    """The text, with each proper word beside a dot overwritten by sounds, since any character may spell such a name."""
    marked: list[str] = []
    for dot in _DOT.finditer(tagged.text):
        for offset in (dot.start() - 1, dot.end()):
            number = tagged.number_at(offset)
            word, tag = tagged.pairs[number]
            spelt = word in listed("people") or not characters("modern_sounds").isdisjoint(word)
            proper = tag.startswith("nr") or (tag in PROPER_TAGS and dot[0] != ".")
            if proper and spelt and may_be_given(word) and word not in listed("countries"):
                marked = marked or list(tagged.text)
                marked[tagged.starts[number] : tagged.starts[number + 1]] = "斯" * len(word)
    return "".join(marked) or tagged.text


def _trimmed(tagged: Tagged, start: int, end: int) -> tuple[int, int]:
    """Without the ordinary words at either end that happen to be written with the same characters."""
    while start < end:
        number = tagged.number_at(start)
        word, tag = tagged.pairs[number]
        after = tagged.starts[number + 1]
        dotted = tagged.text[after : after + 1] in tuple(_DOTS) and tagged.starts[number] == start
        foreign_country = word in listed("countries") and end - after > 1
        if not (tagged.cuts_word(start) or foreign_country or (_is_ordinary(word, tag) and not dotted)):
            break
        start = after
    while start < end:
        number = tagged.number_at(end - 1)
        word, tag = tagged.pairs[number]
        before = tagged.starts[number]
        dotted = tagged.text[before - 1] in _DOTS and tagged.starts[number + 1] == end
        if not (tagged.cuts_word(end) or (_is_ordinary(word, tag) and not dotted)):
            break
        end = before
    while start < end and (tagged.text[start] in "因让当" or tagged.text[max(start - 1, 0)].isdigit()):
        start += 1
    while end > start and tagged.text[end - 1] in "因让登":
        end -= 1
    return start, max(start, end)


def _is_ordinary(word: str, tag: str) -> bool:
    if len(word) == 1:
        return not is_han(word) or (word in characters("weak_sounds") and (tag in VERB_TAGS or word in "地得大"))
    return tag not in PROPER_TAGS and in_dictionary(word) and not characters("weak_sounds").isdisjoint(word)


def _foreign_type(tagged: Tagged, start: int, end: int) -> str:
    name = tagged.text[start:end]
    first, last = tagged.number_at(start), tagged.number_at(end - 1)
    pairs = tagged.pairs[first : last + 1]
    if any(word in listed("false_names") and len(word) > 2 for word, _ in pairs):
        return ""
    if name[:-1] in listed("places") or name[:-1] in listed("countries"):
        return ""
    whole = pairs[0][0] == name and in_dictionary(name)
    if not whole and (tagged.starts[last + 1] > end and in_dictionary(pairs[-1][0])):
        return ""
    if not whole and (characters("sure_modern_sounds").isdisjoint(name) or name[-1] == "本"):
        return ""
    proper = any(tag in PROPER_TAGS for _, tag in pairs)
    strong = sum(character not in characters("weak_sounds") for character in name)
    if not (proper or (strong > 3 and not whole)) or strong < 2:
        return ""
    if whole and pairs[0][1] == "ns" and not (tagged.follows(start, "roles") and acts(tagged, end)):
        return "place" if len(name) > 2 else ""
    if tagged.follows(start, "roles") or acts(tagged, end):
        return "person"
    if len(name) < 3 or tagged.text[end : end + 1] in tuple("语文族教"):
        return ""
    if name.endswith(("斯基", "诺夫", "耶夫", "维奇")):
        return "person"
    located = tagged.follows(start, "locatives") or tagged.text.startswith(("地区", "首都", "境内", "总统"), end)
    return "place" if located or name.endswith(("克斯坦", "吉斯坦", "尼亚", "海", "堡")) else "name"
