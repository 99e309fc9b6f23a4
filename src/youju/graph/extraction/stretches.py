"""Tell the modern Chinese, classical Chinese and Latin stretches of a source apart."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from youju.graph.extraction.lexicon import IDEOGRAPH
from youju.text.sentences import Range

_BLOCK = 1200
_BLOCK_END = re.compile("。\n|[。\n]")
_HAN = re.compile(f"[{IDEOGRAPH}]")
_YEAR = re.compile(r"[12]\d{3}")
_DATE = re.compile(r"年(?<=\d{3}年)")
# One 的 outweighs several classical particles, since formal modern prose still uses them.
_WEIGHT_OF_MODERN = 3
_SHORT = 300


class Stretches(NamedTuple):
    modern: list[Range]
    classical: list[Range]
    latin: list[Range]  # These may overlap the others.


def stretches_of(folded: str) -> Stretches:
    found = Stretches([], [], [])
    for start, end in _blocks(folded):
        block = folded[start:end]
        if _HAN.search(block):
            for ranges in _registers(block, found):
                _extend(ranges, start, end)
        if any(vowel in block for vowel in "aeiouy") or re.search("[b-z]{2}", block[:_SHORT]):
            _extend(found.latin, start, end)
    return found


def _blocks(folded: str) -> Iterator[Range]:
    start = 0
    while len(folded) - start > 2 * _BLOCK:
        target = start + _BLOCK
        stop = _BLOCK_END.search(folded, target, target + _BLOCK // 2)
        end = stop.end() if stop else target
        yield start, end
        start = end
    yield start, len(folded)


def _registers(block: str, found: Stretches) -> list[list[Range]]:
    """The lists that a block of Chinese belongs in: both, when it gives no sign."""
    modern = block.count("的") + block.count("们")
    # A history may be written in a terse old style, but it gives its years in digits.
    dated = len(block) < _BLOCK and "," in block and len(_DATE.findall(block)) > len(block) // _SHORT
    if not (modern or dated) and len(block) > _SHORT and not ("19" in block or "20" in block):
        return [found.classical]
    classical = sum(map(block.count, "之曰也者矣乃彼"))
    if modern and _WEIGHT_OF_MODERN * modern >= classical and (modern > 1 or len(block) < _BLOCK // 2):
        return [found.modern]
    # Notes and lists have few particles of either kind.
    if dated or (
        classical <= 2 + len(block) // _SHORT
        and (len(block) <= _SHORT or len(_YEAR.findall(block)) > len(block) // _SHORT)
    ):
        return [found.modern, found.classical]
    return [found.classical]


def _extend(ranges: list[Range], start: int, end: int) -> None:
    if ranges and ranges[-1][1] == start:
        start = ranges.pop()[0]
    ranges.append((start, end))
