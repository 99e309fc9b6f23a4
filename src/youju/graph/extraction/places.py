"""Temples, mountains and districts in Chinese, read backwards from the character that says what they are."""

import re
from collections.abc import Iterator
from functools import cache

from youju.graph.extraction.found import Name
from youju.graph.extraction.lexicon import (
    IDEOGRAPH,
    character_class,
    characters,
    dictionary_tag,
    grammar,
    is_common,
    is_han,
    known_names,
    listed,
)

# These end a name nearly always, and the others only where the words around say so.
_SURE_ENDINGS = "寺县郡"
_ENDINGS = _SURE_ENDINGS + "山州院庵殿宫峰岭府"
_CONTAINERS = "州山县郡寺都京岳府"


@cache
def _ending(endings: str) -> re.Pattern[str]:
    never, scenic = "".join(sorted(grammar())), character_class("scenic")
    opener = character_class("before_places") + _CONTAINERS
    return re.compile(
        f"[{endings}](?<=[{IDEOGRAPH}].)(?<![{never}].)"
        f"(?:(?<=[{_SURE_ENDINGS}])|(?<=[{opener}]..)|(?<=[{opener}]...)|(?<=[{scenic}]{{2}}[山峰岭]))"
    )


@cache
def _others() -> re.Pattern[str]:
    fit = character_class("given", "monk_tails", "scenic")
    return re.compile(f"[道精兰人](?:(?<=[{fit}]{{2}}.)(?:(?<=道)场|(?<=精)舍|(?<=兰)若)|(?<=人)也)")


def _opens(folded: str, start: int) -> bool:
    """Whether a place is expected here: after a verb of going or staying, or after a larger place."""
    if start == 0:
        return False
    before = folded[start - 1]
    if before in characters("before_places") or before in _CONTAINERS:
        return True
    return known_names().get(folded[max(start - 2, 0) : start], ("",))[0] == "place"


def _start_of(folded: str, at: int, ending: str) -> int | None:
    start = at - 2
    stem = folded[max(start, 0) : at].rjust(2)
    first, second = stem[0], stem[1]
    if (second in _CONTAINERS and second != "山") or second + ending in listed("general_places"):
        return None
    if ending == "州" or not is_han(first) or first in "州县郡寺" or first in grammar():
        return _short_start(folded, at, ending)
    if stem + ending in listed("common") or (second == "知" and ending in "县府"):
        return None
    # The end of the word before, a verb or a list's number: 民国泰县, 幸西山, 三东山.
    if ending != "寺" and (
        first in "幸人诣陟事"
        or folded[max(start - 1, 0) : start + 1] == "民国"
        or (first in "二三四" and second in "东西南北")
    ):
        return at - 1
    fit = characters("given", "monk_tails", "scenic")
    fits = (first in fit) + (second in fit)
    if ending == "寺":
        return _temple_start(folded, start, fits)
    if first in characters("never_in_names") and first not in characters("scenic"):
        return _short_start(folded, at, ending)
    return start if _is_place(stem, ending, fits, expected=_opens(folded, start)) else None


def _temple_start(folded: str, start: int, fits: int) -> int | None:
    stem = folded[start : start + 2]
    if stem[0] in "十一二如无可知闻" or stem[1] in "一数两" or stem in listed("common_before_temple"):
        return None
    if start and folded[start - 1] == "大" and fits == 2:
        return start - 1
    if _opens(folded, start):
        return start if fits or not is_common(stem) else None
    if (stem[0] in characters("never_in_names") and stem[0] != "云") or stem[1] + "寺" in listed("common"):
        return None
    return start if fits == 2 or stem in known_names() else None


def _is_place(stem: str, ending: str, fits: int, *, expected: bool) -> bool:
    if ending in _SURE_ENDINGS:
        return fits == 2 or stem in known_names() or (expected and not is_common(stem))
    if ending == "府":
        return expected and dictionary_tag(stem) == "ns"
    if dictionary_tag(stem + ending) == "ns":
        return True
    if not expected or is_common(stem[1] + ending) or (is_common(stem) and ending != "院"):
        return False
    return fits >= (1 if ending == "山" else 2)


def _short_start(folded: str, at: int, ending: str) -> int | None:
    word = folded[at - 1 : at + 1]
    if ending not in "山州县郡" or word[0] in characters("never_in_names", "describing") or word in listed("common"):
        return None
    if not _opens(folded, at - 1) or (ending == "山" and is_common(word)):
        return None
    return at - 1


def classical_places(text: str, folded: str, start: int, end: int, *, endings: str = _ENDINGS) -> Iterator[Name]:
    for match in _ending(endings).finditer(folded, start, end):
        if (first := _start_of(folded, match.start(), match[0])) is not None:
            yield Name(first, match.end(), "place", text[first : match.end()])


def homes_and_halls(text: str, folded: str, start: int, end: int) -> Iterator[Name]:
    """Where someone is from (河东闻喜人也), and monasteries that are not called 寺."""
    for match in _others().finditer(folded, start, end):
        at = match.start()
        stem = folded[max(at - 2, 0) : at]
        if len(stem) < 2 or not all(map(is_han, stem)) or set(stem) & characters("never_in_names") or is_common(stem):
            continue
        if match[0] != "人也":
            if _opens(folded, at - 2) and stem[1] != "阿":
                yield Name(at - 2, match.end(), "place", text[at - 2 : match.end()])
        elif stem[0] not in "一二三四" and folded[max(at - 4, 0) : at - 2].rstrip("。,")[-1:] in ("氏", "州", "郡"):
            yield Name(at - 2, at, "place", text[at - 2 : at])
