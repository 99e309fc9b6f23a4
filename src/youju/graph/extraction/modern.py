"""People, places, organisations and events in modern Chinese.

The segmenter's tags only propose: its dictionary calls many ordinary words names, and cuts most long names apart.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count

from youju.graph.extraction.firms import firms, workplaces
from youju.graph.extraction.found import Name
from youju.graph.extraction.lexicon import PROPER_TAGS, in_dictionary, listed
from youju.graph.extraction.mending import mended
from youju.graph.extraction.modern_people import Span, addressed, everyday, surname_length, surnamed
from youju.graph.extraction.modern_places import extended, known_type, placed, suffix_of, suffixed
from youju.graph.extraction.shapes import shaped
from youju.graph.extraction.tagged import Tagged
from youju.graph.extraction.transliterations import foreign
from youju.graph.extraction.word_sets import WORDS_KEPT

_PIECE = 4000
_KNOWN, _SUFFIXED, _SURNAMED, _PLACED = 1, 2, 4, 8


def modern_names(text: str, folded: str, start: int, end: int) -> list[Name]:
    """The names in a stretch of text, in order and not overlapping."""
    names = []
    while start < end:
        stop = (
            end
            if end - start <= _PIECE
            else folded.rfind("。", start + _PIECE // 2, start + _PIECE) + 1 or start + _PIECE
        )
        for first, last, kind in _longest(Tagged(folded[start:stop])):
            names.append(Name(start + first, start + last, kind, text[start + first : start + last]))
        start = stop
    return _with_full_names(names)


def _with_full_names(names: list[Name]) -> list[Name]:
    """琼斯 after 威廉·琼斯 is that person, unless two people before it have the surname."""
    bearers: dict[str, set[str]] = {}
    for number, name in enumerate(names):
        if len(bearers.get(name.name, ())) == 1 and name.type != "place":
            [full] = bearers[name.name]
            names[number] = name._replace(type="person", name=full)
        elif name.type == "person" and not name.name.isalpha():
            bearers.setdefault(re.split(r"\W", name.name)[-1], set()).add(name.name)
    return names


@lru_cache(WORDS_KEPT)
def _rules(pair: tuple[str, str]) -> int:
    """Which rules a word can set off. For most words it is none, and they cost no more than this look-up."""
    word, tag = pair
    rules = _KNOWN if known_type(word, tag) else 0
    ordinary = len(word) > 1 and tag not in PROPER_TAGS and in_dictionary(word)
    if (suffix := suffix_of(word)) and (len(suffix) > 1 or not ordinary or (len(word) > 2 and suffix in "局厂党")):
        rules |= _SUFFIXED
    if not rules & _KNOWN and (size := surname_length(word)) and (size > 1 or not ordinary):
        rules |= 0 if word in listed("false_names") else _SURNAMED
    return rules | (_PLACED if tag == "ns" and len(word) > 1 and not rules & _KNOWN else 0)


def _candidates(tagged: Tagged) -> Iterator[Span | None]:
    """Of two with the same span, the earlier wins."""
    rules = list(map(_rules, tagged.pairs))
    for number in compress(count(), rules):
        if rules[number] & _KNOWN:
            yield extended(tagged, number, known_type(*tagged.pairs[number]))
        if rules[number] & _SUFFIXED:
            yield suffixed(tagged, number)
        if rules[number] & _SURNAMED:
            yield surnamed(tagged, number)
        if rules[number] & _PLACED:
            yield placed(tagged, number)
    yield from addressed(tagged)
    yield from foreign(tagged)
    yield from workplaces(tagged)
    yield from firms(tagged)
    yield from everyday(tagged)
    yield from shaped(tagged)


def _longest(tagged: Tagged) -> list[Span]:
    taken = bytearray(len(tagged.text))
    kept = []
    for start, end, kind in sorted(filter(None, _candidates(tagged)), key=lambda span: span[0] - span[1]):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end, kind))
    return mended(tagged, sorted(kept))
