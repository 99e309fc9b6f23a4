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
    is_common,
    is_han,
    known_names,
    listed,
)

# These end a name nearly always, and the others only where the words around say so.
_SURE_ENDINGS = "寺县郡"
_ENDINGS = _SURE_ENDINGS + "山州院庵殿宫峰岭岩城国府"
_CONTAINERS = "州山县郡寺都京岳府"


@cache
def _ending() -> re.Pattern[str]:
    never = "".join(sorted(characters("never_in_names") - characters("allowed_in_names")))
    return re.compile(f"[{_ENDINGS}](?<=[{IDEOGRAPH}].)(?<![{never}].)")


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
    fit, never = characters("given", "monk_tails", "scenic"), characters("never_in_names")
    start = at - 2
    first, second = folded[start] if start >= 0 else " ", folded[at - 1]
    if second in _CONTAINERS and second != "山":
        return None
    if not is_han(first) or first in "州县郡寺" or (first in never and first not in characters("allowed_in_names")):
        return _short_start(folded, at, ending)
    stem = first + second
    if second + ending in listed("general_places") or stem + ending in listed("common"):
        return None
    fits = (first in fit) + (second in fit)
    expected = _opens(folded, start)
    if ending == "寺" and start and folded[start - 1] == "大" and fits == 2:
        return start - 1
    if ending in _SURE_ENDINGS:
        if first in never and first not in characters("scenic"):
            return None
        good = fits == 2 or (expected and not is_common(stem)) or known_names().get(stem, ("",))[0] == "place"
        return start if good and (expected or second + ending not in listed("common")) else None
    if ending in "州国府":
        return (
            start if expected and ending == "府" and dictionary_tag(stem) == "ns" else _short_start(folded, at, ending)
        )
    if first in never and first not in characters("scenic"):
        return _short_start(folded, at, ending)
    if dictionary_tag(stem + ending) == "ns" and ending != "城":
        return start
    if ending in "城岩" or is_common(second + ending) or (is_common(stem) and ending != "院"):
        return None
    return start if expected and fits >= (1 if ending == "山" else 2) else None


def _short_start(folded: str, at: int, ending: str) -> int | None:
    word = folded[at - 1 : at + 1]
    if ending not in "山州县郡" or word[0] in characters("never_in_names", "describing") or word in listed("common"):
        return None
    if not _opens(folded, at - 1) or (ending == "山" and is_common(word)):
        return None
    return at - 1


def classical_places(text: str, folded: str, start: int, end: int, *, endings: str = _ENDINGS) -> Iterator[Name]:
    for match in _ending().finditer(folded, start, end):
        if match[0] in endings and (first := _start_of(folded, match.start(), match[0])) is not None:
            yield Name(first, match.end(), "place", text[first : match.end()])


def homes_and_halls(text: str, folded: str, start: int, end: int) -> Iterator[Name]:
    """Where someone is from (河东闻喜人也), and monasteries that are not called 寺."""
    for match in _others().finditer(folded, start, end):
        at = match.start()
        stem = folded[max(at - 2, 0) : at]
        if len(stem) < 2 or not all(map(is_han, stem)) or set(stem) & characters("never_in_names") or is_common(stem):
            continue
        if _opens(folded, at - 2) or (match[0] == "人也" and folded[max(at - 4, 0) : at - 2] in ("氏。", "氏,")):
            last = at if match[0] == "人也" else match.end()
            yield Name(at - 2, last, "place", text[at - 2 : last])
