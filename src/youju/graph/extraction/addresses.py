"""The parts of an address in modern Chinese, each a name of its own."""

import re

from youju.graph.extraction.lexicon import (
    characters,
    dictionary_tag,
    in_dictionary,
    is_han,
    is_ordinary,
    listed,
)
from youju.graph.extraction.modern_people import Span, may_be_given
from youju.graph.extraction.shapes import is_loose
from youju.graph.extraction.tagged import Tagged

_ADDRESS = re.compile(
    r"(?:(?:[东西南北中]{1,2}部|沿海|境内)?的)?([^\W\da-z]{2,4}?([市县区镇乡村道路街山湾岛港])|\w\w(?=人[,。]))"
)
_AFTER_ADDRESS = re.compile("[,。、;(与和及等的人]|举行|出生|去世|逝世|病逝|成立")
_PART_OF_PLACE = re.compile("[东西南北中][路郊部区岸街]|[列群半诸本]岛|.*[为达]")


def with_addresses(tagged: Tagged, spans: list[Span]) -> list[Span]:
    """What follows a place and ends like one is the next part of its address: 板桥市文化路."""
    text, found = tagged.text, list[Span]()
    located = False
    spans = [part for span in spans for part in _parts(text, span)]
    for number, (start, end, kind) in enumerate(spans):
        if found and found[-1][1:] == (start, "place"):
            public = text.endswith(("国立", "私立"), 0, found[-1][0])
            if kind == "organization" and (public or is_ordinary(tagged.pairs[tagged.number_at(start)][0])):
                start = found.pop()[0]  # The place is all that makes 日本交易所集团 a name.
            kind = "place" if kind == "name" and located and is_han(text[start]) else kind
        elif not (found and text[found[-1][1] : start] in ("、", "和", "及", "与")):
            located = start > 0 and text[start - 1] in "于在至到"
        found.append((start, end, kind))
        high = spans[number + 1][0] if number + 1 < len(spans) else len(text)
        while kind == "place" and (part := _ADDRESS.match(text, end)) and part.end() <= high:
            if not _is_address(tagged, part, abroad=text[start:end] in listed("countries")):
                break
            start, end = part.span(1)
            found.append((start, end, kind))
        if kind == "place" and located and (town := _town(tagged, end)) and town[1] <= high:
            found.append(town)
    return found


def _parts(text: str, span: Span) -> list[Span]:
    """The segmenter takes many an address for one word: 英国伦敦."""
    start, end, kind = span
    if end - start < 4 or text[start:end] in listed("places", "countries"):
        return [span]
    for cut in range(start + 2, min(start + 4, end - 2) + 1):
        outer, inner = text[start:cut], text[cut:end]
        if kind == "place" and outer in listed("places", "countries") and inner in listed("places"):
            return [(start, cut, kind), (cut, end, kind)]
        foreign = outer in listed("countries") and outer != "中国"
        if foreign and inner.endswith("大学") and dictionary_tag(inner) == "nt" and not is_ordinary(inner[:-2]):
            return [(start, cut, "place"), (cut, end, kind)]
    return [span]


def _town(tagged: Tagged, start: int) -> Span | None:
    """A word that the segmenter takes for a place is one where it ends an address."""
    if start >= len(tagged.text):
        return None
    number = tagged.number_at(start)
    word, tag = tagged.pairs[number]
    whole = tagged.starts[number] == start and len(word) > 1 and word not in listed("false_names", "generic")
    end = start + len(word)
    closed = _AFTER_ADDRESS.match(tagged.text, end) and not _PART_OF_PLACE.fullmatch(word)
    return (start, end, "place") if whole and closed and tag == "ns" and in_dictionary(word) else None


def _is_address(tagged: Tagged, part: re.Match[str], *, abroad: bool) -> bool:
    name, stem = part[1], part[1][:-1]
    if tagged.cuts_word(part.start(1)) or tagged.cuts_word(part.end()) or name in listed("false_names", "generic"):
        return False
    if tagged.text.startswith(("山庄", "区域"), part.end() - 1):
        return False
    if stem in listed("generic", "never_inner") or not characters("not_in_address").isdisjoint(stem):
        return False
    if not part[2]:
        return not abroad and not tagged.text.startswith("的", part.start()) and may_be_given(name)
    nouns = not abroad and part.start(1) == part.start()
    return not is_ordinary(name) and is_loose(tagged, part.start(1), part.end() - 1, nouns=nouns)
