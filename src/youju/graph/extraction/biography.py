"""Guesses at names that have only a weak cue. They are safe only in a text that is known to tell of people's lives."""

import re
from collections.abc import Iterator
from functools import cache

from youju.graph.extraction.classical import is_foreign, is_monk, layman_at, opens, past_monk, person, stands_apart
from youju.graph.extraction.found import Name
from youju.graph.extraction.lexicon import (
    IDEOGRAPH,
    character_class,
    characters,
    dictionary_tag,
    is_common,
    is_han,
    known_names,
    listed,
)

_SIGNS_OF_A_LIFE = ("姓", "人也", "春秋", "卒于", "终于", "不知所终", "出家", "门人", "刺史", "受具", "敕", "弟子")
_SIGNS_NEEDED = 2
# Doctrine and verse use the same characters as names do, and name few people.
_MOST_CHARACTERS_PER_PERSON = 1000


def tells_of_lives(folded: str, mentions: list[Name]) -> bool:
    known = known_names()
    people = [end for start, end, kind, _ in mentions if kind == "person" and folded[start:end] not in known]
    if len(people) * _MOST_CHARACTERS_PER_PERSON < len(folded):
        return False
    return sum(sign in folded for sign in _SIGNS_OF_A_LIFE) >= _SIGNS_NEEDED


@cache
def _shapes() -> re.Pattern[str]:
    given, sounds = character_class("given", "monk_tails"), character_class("sounds")
    heads, scenic = character_class("monk_heads"), character_class("scenic")
    return re.compile(
        f"[{heads}汉魏晋宋齐梁陈隋周者曰于住居止山国](?:"
        f"(?P<monk>(?<=[{heads}])(?=[{given}]))"
        f"|(?P<ruler>(?<=[汉魏晋宋齐梁陈隋周])(?=[文武炀宣]|明[^{scenic}]))"
        f"|(?P<speaker>(?<=[者曰])(?<=[{given}{sounds}].))"
        f"|(?P<mountain>(?<=[{scenic}{given}]{{2}}山)(?![{scenic}]))"
        f"|(?P<country>(?<=[{sounds}].国)|(?<=[{sounds}]国))"
        f"|(?P<temple>(?<=[于住居止])(?=大?[{scenic}]{{2}}[^{IDEOGRAPH}])))"
    )


def likely_names(text: str, folded: str, start: int, end: int) -> Iterator[Name]:
    for match in _shapes().finditer(folded, start, end):
        if name := _GUESSES[match.lastgroup or ""](text, folded, match.start()):
            yield name


def _monk(text: str, folded: str, at: int) -> Name | None:
    if (start := past_monk(folded, at)) > at:
        return None if is_common(folded[start + 1 : start + 3]) else person(text, start, start + 2)
    if not is_monk(folded[at : at + 2]) or folded[at + 1] in characters("never_in_names", "doctrinal"):
        return None
    is_likely = folded[at] in "慧昙僧" or opens(folded, at) or folded[at + 2 : at + 3] in "等者曰"
    return person(text, at, at + 2) if is_likely and stands_apart(folded, at, at + 2) else None


def _ruler(text: str, folded: str, at: int) -> Name | None:
    """梁武 is the emperor, but 梁武德二年 is a date."""
    if "年" in folded[at + 3 : at + 7] or folded[at + 2 : at + 3] in "帝王" or is_common(folded[at + 1 : at + 3]):
        return None
    return person(text, at, at + 2) if opens(folded, at) or folded[at - 1] in characters("never_in_names") else None


def _speaker(text: str, folded: str, at: int) -> Name | None:
    """Whoever is introduced (有王生者) or speaks."""
    for start in range(max(at - 4, 0), at - 1):
        word = folded[start:at]
        if not opens(folded, start) and folded[max(start - 2, 0) : start] not in known_names():
            continue
        layman = layman_at(text, folded, start)
        if (layman and layman.end == at) or (len(word) > 2 and is_foreign(word)):
            return person(text, start, at)
        if len(word) == 2 and word[1] in characters("monk_tails") and is_monk(word):
            return person(text, start, at)
    return None


def _temple(text: str, folded: str, at: int) -> Name | None:
    """A temple goes without its 寺 where someone lives or dies there."""
    start = at + 1
    end = start + (3 if is_han(folded[start + 2]) else 2)
    word = folded[end - 2 : end]
    if folded[at] == "于" and folded[at - 1] not in "卒终葬窆居住止寂化":
        return None
    if word in listed("common") or word[1] in "上下中山林寺门堂" or dictionary_tag(word) in ("f", "s", "m", "t"):
        return None
    return Name(start, end, "place", text[start:end])


def _mountain(text: str, folded: str, at: int) -> Name | None:
    stem = folded[at - 2 : at]
    if set(stem) & characters("never_in_names") or stem[1] + "山" in listed("common") or is_common(stem):
        return None
    if is_common(folded[at : at + 2]) or not (opens(folded, at - 2) or folded[at - 3] in "州县郡东西南北"):
        return None
    return Name(at - 2, at + 1, "place", text[at - 2 : at + 1])


def _country(text: str, folded: str, at: int) -> Name | None:
    """A traveller's next country, whose name need not be all of the usual sounds."""
    for start in range(at - 2, max(at - 7, 0), -1):
        word = folded[start:at]
        if not all(map(is_han, word)) or set(word[-1]) & characters("never_in_names"):
            return None
        if folded[start - 1] in "至达经往到" and 2 * sum(map(characters("sounds").__contains__, word)) >= len(word):
            return Name(start, at + 1, "place", text[start : at + 1])
    return None


_GUESSES = {
    "monk": _monk,
    "ruler": _ruler,
    "speaker": _speaker,
    "temple": _temple,
    "mountain": _mountain,
    "country": _country,
}


def beside_places(text: str, folded: str, mentions: list[Name]) -> Iterator[Name]:
    """After a district comes its county (常山扶柳人) or one of its people (太原王维), and after a temple its monk."""
    for _, end, kind, _ in mentions:
        word = folded[end : end + 2]
        if kind != "place" or len(word) < 2 or not (is_han(word[0]) and is_han(word[1])):
            continue
        if folded[end + 2 : end + 3] == "人" and not set(word) & characters("never_in_names") and not is_common(word):
            yield Name(end, end + 2, "place", text[end : end + 2])
        elif folded[end - 1] == "寺" or word[0] in characters("monk_heads"):
            start = past_monk(folded, end)
            word = folded[start : start + 2]
            if (
                is_monk(word)
                and word[1] not in characters("doctrinal")
                and not is_common(folded[start + 1 : start + 3])
            ):
                yield person(text, start, start + 2)
        # 王 after a place is its prince as often as a surname.
        elif word[0] != "王" or word[1] in characters("monk_tails"):
            layman = layman_at(text, folded, end)
            if layman and folded[layman.end : layman.end + 1] not in ("寺", "山", "县"):
                yield layman
