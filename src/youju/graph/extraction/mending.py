"""Mend the names found in modern Chinese: those cut short, and those missing from a list."""

import re
from functools import cache

from youju.graph.extraction.addresses import with_addresses
from youju.graph.extraction.lexicon import PROPER_TAGS, characters, in_dictionary, is_han, is_ordinary, listed
from youju.graph.extraction.modern_people import Span, may_be_given, surname_length
from youju.graph.extraction.modern_places import suffix_of
from youju.graph.extraction.shapes import is_loose, opens
from youju.graph.extraction.tagged import Tagged
from youju.graph.extraction.word_sets import any_of, word_types

_ITEM = re.compile(r"、([^\W\da-z_]{2,7}?)(?=[、,。;(等]|以及|[和与及])")
_FIRST_ITEM = re.compile(r"(?:[,:;。]|包括|[于有是为如])([^\W\da-z_于有是为如]{2,6})、$")
_TEAM = re.compile(r"[^\W\da-z的了]{2,3}?(?=[,。]|主教练)")
_AFTER_NAME = "的与和及在于是为等早曾也"
_LONGEST_REST = 3


@cache
def _endings() -> re.Pattern[str]:
    return re.compile(any_of(frozenset(word_types("modern_words", "continuations"))))


@cache
def _nicknames() -> re.Pattern[str]:
    return re.compile(
        f"(?:{any_of(listed('nicknames'))})队?|[^\\W\\d的军部舰团支车球乐卫分小大连和与及在是]{{0,4}}队(?![伍员列长])"
    )


def mended(tagged: Tagged, spans: list[Span]) -> list[Span]:
    """The names, each widened to its true ends, with the missing members of their lists."""
    whole: list[Span] = []
    for number, span in enumerate(spans):
        low = whole[-1][1] if whole else 0
        if span[0] < low:
            continue
        following = spans[number + 1 : number + 3]
        span = _spelt_out(tagged, span, low, following[0][0] if following else len(tagged.text))
        longer = _continued(tagged, span)
        whole.append(span if any(start < longer[1] < end for start, end, _ in following) else longer)
    whole = with_addresses(tagged, whole)
    return _with_list_members(tagged, whole) if "、" in tagged.text else whole


def _spelt_out(tagged: Tagged, span: Span, low: int, high: int) -> Span:
    """A name spelt by sound may hold characters that seldom spell one: 柴 in 柴科夫斯基."""
    start, end, kind = span
    text, sounds = tagged.text, characters("modern_sounds")
    if end - start < 3 or text[start:end] in listed("places", "countries", "people"):
        return span
    if text[start] in sounds and text[start + 1] in sounds and not opens(tagged, start):
        for first in range(start - 1, max(start - _LONGEST_REST, low) - 1, -1):
            if opens(tagged, first) or tagged.follows(first, "roles"):
                rest = text[first:start]
                # A name that is whole already takes on nothing but more sounds.
                fits = sounds.issuperset(rest) or not (kind == "place" and in_dictionary(text[start:end]))
                weak = len(rest) == 1 and rest in characters("weak_sounds")
                if (
                    fits
                    and not weak
                    and is_loose(tagged, first, start)
                    and rest[-1] not in characters("never_spelling")
                ):
                    start = first
                break
    if kind in ("name", "person") and text[end - 1] in sounds and text[end - 2] in sounds:
        for last in range(end, min(end + _LONGEST_REST, high) + 1):
            if not is_han(text[last : last + 1]) or text[last] in _AFTER_NAME:
                rest = text[end:last]
                if rest and sounds.issuperset(rest) and not is_ordinary(rest) and rest[-1] not in "因让登都":
                    end = last
                break
    return start, end, kind


def _continued(tagged: Tagged, span: Span) -> Span:
    """A name and the word that says what it names: 门迪普山, 底特律活塞."""
    start, end, kind = span
    text = tagged.text
    if (kind not in ("name", "place") and not (kind == "person" and "·" in text[start:end])) or not text[
        end : end + 1
    ].isalnum():
        return span
    name = text[start:end]
    if kind == "person":
        ending = _endings().match(text, end)
        named_for = ending and len(ending[0]) > 1 and ending[0] != "家族" and not tagged.cuts_word(ending.end())
        return (
            (start, ending.end(), word_types("modern_words", "continuations")[ending[0]])
            if ending and named_for
            else span
        )
    if name[-1] == "山" and text[end] == "脉":
        return start, end + 1, kind
    rest = _TEAM.match(text, end) if kind == "place" and tagged.follows(start, "before_teams") else None
    if rest and rest[0] not in listed("generic") and rest[0][-1] not in "赛队会部":
        return start, rest.end(), "organization"
    if (team := _nicknames().match(text, end)) and not tagged.cuts_word(team.end()):
        stem = team[0].removesuffix("队")
        if stem in listed("nicknames") or not stem or is_loose(tagged, end, team.end() - 1, nouns=True):
            return start, team.end(), "organization"
    ending = _endings().match(text, end)
    if not ending or tagged.cuts_word(ending.end()) or name.isascii():
        return span
    if name in listed("countries") and ending[0] in listed("common_with_country"):
        return span
    if kind == "place" and (len(ending[0]) == 1 or suffix_of(name)) and ending[0] not in "站杯洋":
        return span
    return start, ending.end(), word_types("modern_words", "continuations")[ending[0]]


def _with_list_members(tagged: Tagged, spans: list[Span]) -> list[Span]:
    """What is listed beside a name, and is no ordinary word, is a name of the same kind."""
    text, found = tagged.text, list(spans)
    for number, (start, end, kind) in enumerate(spans):
        high = spans[number + 1][0] if number + 1 < len(spans) else len(text)
        while (item := _ITEM.match(text, end)) and item.end() <= high and _is_like(tagged, *item.span(1), kind):
            found.append((*item.span(1), kind))
            end = item.end()
        low = spans[number - 1][1] if number else 0
        if start and text[start - 1] == "、":
            first = _FIRST_ITEM.search(text, max(start - 9, low), start)
            if first and _is_like(tagged, *first.span(1), kind):
                found.append((*first.span(1), kind))
    return sorted(found)


def _is_like(tagged: Tagged, start: int, end: int, kind: str) -> bool:
    item = tagged.text[start:end]
    if item in listed("false_names", "generic") or tagged.cuts_word(end):
        return False
    if kind == "person":
        shaped_so = len(item) <= 3 and surname_length(item) and may_be_given(item[1:]) and not is_ordinary(item)
        return bool(shaped_so) and not (len(item) == 3 and is_ordinary(item[:2]))
    suffix = suffix_of(item)
    if suffix and word_types("modern_words", "suffixes")[suffix] == kind and len(item) > len(suffix) + 1:
        stem = item.removesuffix(suffix)
        plain = stem in listed("generic") or is_ordinary(item)
        return not plain and is_loose(tagged, start, end - len(suffix), nouns=True)
    word, tag = tagged.pairs[tagged.number_at(start)]
    if kind != "place" or word != item or item[-1] in "人族语文":
        return False
    return tag == "ns" or (tag in PROPER_TAGS and len(item) > 2 and not surname_length(item) and in_dictionary(item))
