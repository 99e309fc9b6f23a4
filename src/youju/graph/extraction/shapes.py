"""Names in modern Chinese that show only by their shape, or by the word beside them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from youju.graph.extraction.lexicon import characters, is_han, is_ordinary, listed
from youju.graph.extraction.modern_people import Span, may_be_given
from youju.graph.extraction.tagged import Tagged
from youju.graph.extraction.word_sets import any_of, word_types

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick

_LINE = re.compile(r"(?:[^\W\da-z]{2}(?:地铁|轨道交通)|地铁|轨道交通)?([a-z]?\d{1,2}|[一二三四五六七八九十]{1,3})号线$")
_ARMY = re.compile(
    "军(?<=[日英美法德俄苏清明宋唐元金辽秦楚魏蜀吴晋隋汉齐赵燕荷意韩越]军)(?![事人官队区阀舰政衔民备费机服营])"
)
_BEFORE_NAME = "的与和及在于是为由到至了有"


@cache
def _cues() -> re.Pattern[str]:
    return re.compile(
        f"号线|的《|队|{any_of(listed('nobles', 'named_by_any_word', 'nicknames', 'named_by_place', 'ranks'))}"
    )


@cache
def _long_places() -> "AhoCorasick":
    from ahocorasick_rs import AhoCorasick, MatchKind

    places = sorted(place for place in listed("places", "countries") if len(place) > 2)
    places += sorted(f"{country}人" for country in listed("countries"))
    return AhoCorasick(places, matchkind=MatchKind.LeftmostLongest)


def shaped(tagged: Tagged) -> Iterator[Span]:
    """Numbered lines, armies, nobles, and names whose ending is enough: 拉丁帝国."""
    text = tagged.text
    # The segmenter cuts up many a well-known place.
    for _, first, last in _long_places().find_matches_as_indexes(text):
        if not tagged.cuts_word(first) and not tagged.cuts_word(last):
            yield first, last - (text[last - 1] == "人"), "place"
    for army in _ARMY.finditer(text):
        if not tagged.cuts_word(army.start() - 1) and not tagged.cuts_word(army.end()):
            yield army.start() - 1, army.end(), "organization"
    for cue in _cues().finditer(text):
        if cue[0] == "号线":
            if line := _LINE.search(text, max(cue.start() - 9, 0), cue.end()):
                city = line[0][:2]
                stray = line.start(1) - line.start() in (4, 6) and city != "轨道" and not _is_place(city)
                yield line.start() + 2 * stray, line.end(), "place"
        elif cue[0] == "的《":
            yield from _author(tagged, cue.start())
        elif cue[0] == "队":
            yield from _team(tagged, cue.start())
        elif cue[0] in listed("ranks"):
            yield from _ranked(tagged, cue.end())
        elif cue[0] in listed("nicknames", "named_by_place"):
            yield from _of_a_city(text, *cue.span())
        elif not tagged.cuts_word(cue.end()) and (start := _stem_start(tagged, cue.start())) is not None:
            if cue[0] not in listed("nobles"):
                yield start, cue.end(), word_types("modern_words", "suffixes")[cue[0]]
            elif _may_be_noble(text[start : cue.start()]):
                yield start, cue.end(), "person"


def _may_be_noble(stem: str) -> bool:
    return not (is_ordinary(stem) or _is_place(stem) or set(stem) & set("封晋升立硕追册母生"))


def _ranked(tagged: Tagged, start: int) -> Iterator[Span]:
    """A name that the segmenter knows for one, between a rank and a verb or a pause."""
    number = tagged.number_at(start)
    if tagged.starts[number] != start:
        return
    for last in range(min(number + 3, len(tagged.pairs) - 1), number, -1):
        end, pairs = tagged.starts[last], tagged.pairs[number:last]
        name = tagged.text[start:end]
        if not (2 <= len(name) <= 5 and any(tag.startswith("nr") and len(word) > 1 for word, tag in pairs)):
            continue
        word, tag = tagged.pairs[last]
        closed = word in ",。、;(的" or tag in ("v", "p", "d")
        if closed and may_be_given(name) and is_loose(tagged, start, end) and not _is_place(name):
            yield start, end, "person"
            return


def _of_a_city(text: str, start: int, end: int) -> Iterator[Span]:
    for first in range(max(start - 4, 0), start - 1):
        if text[first:start] in listed("places") and not text.startswith("生", end):
            yield first, end + text.startswith("队", end), "organization"


def _team(tagged: Tagged, end: int) -> Iterator[Span]:
    """A team known by its nickname alone: 凤凰队."""
    text = tagged.text
    if (
        end < 2
        or tagged.cuts_word(end + 1)
        or is_ordinary(text[end - 1 : end + 1])
        or is_ordinary(text[end - 2 : end + 1])
    ):
        return
    if (start := _stem_start(tagged, end)) is not None and not text[start:end].endswith(("球", "代表", "青年")):
        yield start, end + 1, "organization"


def _author(tagged: Tagged, end: int) -> Iterator[Span]:
    """A word that the segmenter takes for a person's name is one before the title of a work."""
    number = tagged.number_at(max(end - 1, 0))
    word, tag = tagged.pairs[number]
    start = tagged.starts[number]
    if tag.startswith("nr") and len(word) == 3 == end - start and opens(tagged, start) and not is_ordinary(word):
        yield start, end, "person"


def _is_place(word: str) -> bool:
    return word in listed("places", "countries") or (len(word) == 2 and word[1] == "州")


def _stem_start(tagged: Tagged, end: int) -> int | None:
    """Where a few characters begin that fill the space between a word of grammar and this place."""
    for start in range(end - 2, max(end - 5, -1), -1):
        if opens(tagged, start):
            stem = tagged.text[start:end]
            plain = (
                stem in listed("generic", "false_names", "never_inner")
                or stem[0] in "一两三几大多各译称"
                or stem[1] in "隔临邻倚靠枕接连"
            )
            return start if not plain and is_loose(tagged, start, end, nouns=True) else None
    return None


def opens(tagged: Tagged, start: int) -> bool:
    before = tagged.text[start - 1 : start]
    return (not before.isalnum() or before in _BEFORE_NAME) and not tagged.cuts_word(start)


def is_loose(tagged: Tagged, start: int, end: int, *, nouns: bool = False) -> bool:
    """Whether these characters make no phrase of their own, and so may be all or part of a name."""
    piece = tagged.text[start:end]
    if not all(map(is_han, piece)) or not characters("particles").isdisjoint(piece):
        return False
    if len(piece) > 1 and characters("modern_sounds").issuperset(piece) and not is_ordinary(piece):
        return True
    for word, tag in tagged.pairs[tagged.number_at(start) : tagged.number_at(end - 1) + 1]:
        if len(word) == 1:
            if tag[0] in "vpcdrmqf" and word not in characters("sure_modern_sounds"):
                return False
        elif is_ordinary(word) and not (nouns and tag == "n" and word == piece):
            return False
    return True
