"""Runs of capitalised words, and where one name in a run ends and the next begins."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from youju.graph.extraction.definitions import english_kind
from youju.graph.extraction.word_sets import word_set, word_types
from youju.text.fold import fold

_WRAPPED_LINE = 55
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036fḀ-ỿ"
_PARTICLES = "de la|de los|v[ao]n de[rn]|d[aeiou]|de[lrs]|della|dos|v[ao]n|zu|bint?|ibn|ben|[ae]l|l[ae]|y"
_OF_SEVERAL_THINGS = ("department", "ministry", "academy", "institute", "school", "college", "museum")
_SHORTENED = "St Mt Dr Mr Mrs Ms Jr Sr Prof Rev Ven Gen Col Lt Bros".split()
NUMERAL = re.compile(r"[IVX]{1,5}")
_SENTENCE_START = re.compile(r"(?:^|[.!?:。|\n•]|\n\s*(?:[-+>]|#+|\d+\)))[\s\"“”'‘’*_(\[\])]*\Z|[\"“]\Z")


class _Patterns(NamedTuple):
    word: re.Pattern[str]
    run: re.Pattern[str]
    quoted: re.Pattern[str]


class Word(NamedTuple):
    start: int
    end: int
    key: str  # Folded, with no full stop after an abbreviation.
    link: str  # What stands between the word before and this one, without spaces.


@cache
def patterns() -> _Patterns:
    capital = "".join(filter(str.isupper, map(chr, [*range(0x250), *range(0x1E00, 0x1F00)])))
    shortened = "|".join(f"(?<={word}[.])" for word in _SHORTENED)
    word = (
        f"[{capital}](?<![{_LETTER}0-9].)(?:(?:\\.[{capital}])+\\b\\.?|\\.(?= [{capital}])(?! (?:The|He|She|It|In) )"
        f"|[{_LETTER}0-9]{{0,40}}+(?:-(?:(?:on|upon|en|sur|le|de|al|ud|ul)-)?[{capital}][{_LETTER}]{{0,40}}+"
        f"|-[a-z]{{2,5}}\\b(?<!-born)(?<!-based)(?<!-led)(?<!-era)(?<!-style)(?<!-owned)(?<!-like)(?<!-made)(?<!-run)"
        f"|['’](?!(?:s|t|d|m|ll|re|ve)\\b)[{_LETTER}]{{1,40}}+){{0,4}}(?:\\.(?:{shortened}))?)"
    )
    link = (
        f"(?: (?:(?:of the|for the|of|for|and|the|upon|&|{_PARTICLES}) )?(?:al-|el-|d['’]|l['’])?"
        f'|[\'’]s |, (?:\\d\\d?(?:st|nd|rd|th) )?| ["“]|["”] |\\n)'
    )
    quoted = f'["“*_](?:(?<![\\w*].)|(?<=\\S") )([{capital}0-9][^"“”*_\\n]{{1,90}})["”*_](?![\\w*])'
    return _Patterns(re.compile(word), re.compile(f"{word}(?:{link}{word}){{0,40}}"), re.compile(quoted))


def english_list(key: str) -> frozenset[str]:
    return word_set("english_words", key)


def capitalised_runs(text: str, start: int, end: int) -> Iterator[list[Word]]:
    """The words of each run that may be one name."""
    for run in patterns().run.finditer(text, start, end):
        yield from _split(text, _words(text, run))


def _words(text: str, run: re.Match[str]) -> list[Word]:
    words, previous = [], run.start()
    for word in patterns().word.finditer(text, run.start(), run.end() + 2):
        if word.start() >= run.end():
            break
        key = fold(word[0])
        key = key.removesuffix(".") if key.count(".") == 1 and len(key) > 2 else key
        words.append(Word(word.start(), min(word.end(), run.end()), key, text[previous : word.start()].strip(" ")))
        previous = word.end()
    return words


def _split(text: str, words: list[Word]) -> Iterator[list[Word]]:
    """Cuts a run wherever a link or an office stands between two names and not inside one."""
    if words and opens_sentence(text, words[0].start) and _only_opens(text, words):
        words = words[1:]
    first = 0
    for number in range(1, len(words)):
        if not _joins(text, words[first:number], words[number:]):
            yield words[first:number]
            first = number
    if words:
        yield words[first:]


def _only_opens(text: str, words: list[Word]) -> bool:
    """Whether the first word has its capital for the sentence's sake alone: After Rome, Historian Mary Stone."""
    first = words[0].key
    if first in english_list("openers"):
        return not (first in ("the", "a") and english_kind(text, words[-1].end) == "work")
    person = len(words) > 2 and words[1].key in english_list("given_names") and not words[1].link
    kept = first in english_list("given_names") or first in english_list("ranks")
    return person and not kept and is_ordinary(first) and words[-1].key not in word_types("english_words", "heads")


def _joins(text: str, left: list[Word], rest: list[Word]) -> bool:
    link, last, following = rest[0].link, left[-1].key, rest[0].key
    heads = word_types("english_words", "heads")
    right = rest[: next((number for number, word in enumerate(rest) if number and word.link), len(rest))]
    if last in english_list("calendar") and len(left) == 1 and link:
        return False
    if link == "":
        if following in english_list("calendar") and re.match(r" \d", text[rest[0].end : rest[0].end + 2]):
            return False
        ended = text[left[-1].end - 1] == "." and following in english_list("openers")
        return not ended and not (last in english_list("offices") and _is_after_office(right))
    if link == "\n":
        return left[-1].end >= _WRAPPED_LINE and "\n" not in text[left[-1].end - _WRAPPED_LINE : left[-1].end]
    if link[0] == ",":
        titled = following in english_list("ranks") and (link != "," or (len(rest) > 1 and rest[1].link == "of"))
        return following in ("jr", "sr") or (titled and last not in english_list("places"))
    if link in ("of", "of the"):
        return _takes_of(left, right)
    if link in ("for", "for the"):
        return heads.get(last) in ("organization", "name")
    if link == "and":
        after_of = any(word.link in ("of", "for") for word in left) and left[0].key in _OF_SEVERAL_THINGS
        paired = len(left) == 1 and len(right) == 2 and right[-1].key in ("museum", "company", "railway", "railroad")
        return (after_of and len(right) <= 2 and right[-1].key not in heads) or paired
    if link == "the":
        return len(right) == 1 and (last in english_list("given_names") or following in ("great", "elder", "younger"))
    if link in ("'s", "’s"):
        return len(left) <= 2 and right[-1].key in heads and (len(right) == 1 or is_ordinary(last))
    return True


def _is_after_office(words: list[Word]) -> bool:
    """President Lincoln and Dr. Watson are people, but General Motors and Major League Baseball are not."""
    heads = word_types("english_words", "heads")
    if words[0].key in english_list("given_names"):
        return words[-1].key not in heads
    return not any(word.key in heads for word in words) and not is_ordinary(words[0].key)


def _takes_of(left: list[Word], right: list[Word]) -> bool:
    heads, last = word_types("english_words", "heads"), left[-1].key
    if last in english_list("offices") or " ".join(word.key for word in left) in english_list("places"):
        return last == "states" and right[0].key == "america"
    if last in heads:
        # A county is "of" its state, but that is no part of its name.
        return len(left) == 1 or heads[last] != "place" or last in ("republic", "kingdom", "duchy", "hall")
    if last in english_list("ranks") or left[0].key in english_list("ranks") or NUMERAL.fullmatch(last.upper()):
        return True
    if heads.get(right[-1].key) == "organization" or any(word.link == "of" for word in left[1:]):
        return False
    return len(left) == 1 or last in english_list("given_names") or any(is_ordinary(word.key) for word in left)


def opens_sentence(text: str, start: int) -> bool:
    if start > 1 and text[start - 1] == " " and text[start - 2].isalpha():
        return False
    return bool(_SENTENCE_START.search(text, max(start - 8, 0), start))


def is_ordinary(key: str) -> bool:
    singular = key[:-3] + "y" if key.endswith("ies") else key.removesuffix("s")
    return key in _ordinary() or (singular in _ordinary() and key not in english_list("given_names"))


@cache
def _ordinary() -> frozenset[str]:
    lists = [english_list(key) for key in ("openers", "common", "calendar", "peoples", "offices", "ranks")]
    return frozenset().union(*lists, word_types("english_words", "heads"), word_types("english_words", "kinds"))
