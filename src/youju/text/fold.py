"""Fold script, width, case and diacritics away, one character to one, so that offsets carry over."""

import zlib
from pathlib import Path

# Scripts written without spaces: 〇, kana and the Han blocks. They are matched character by character.
HAN = "\u3007\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Combining accents, the soft hyphen, zero-width characters and variation selectors, as pairs of code points.
INVISIBLE_RANGES = (
    (0xAD, 0xAD),
    (0x300, 0x36F),
    (0x200B, 0x200D),
    (0x2060, 0x2060),
    (0xFE00, 0xFE0F),
    (0xFEFF, 0xFEFF),
)
INVISIBLE = "".join(f"{chr(first)}-{chr(last)}" for first, last in INVISIBLE_RANGES)

_TABLE = Path(__file__).with_name("fold_table.txt").read_bytes()
_CHANGING, _CHANGED = _TABLE.decode().split()
FOLD_VERSION = zlib.crc32((_CHANGING + _CHANGED).encode())


class _Folding(dict[int, int]):
    """Remembers characters that stay as they are too, since a failed look-up is slow in `str.translate`."""

    def __missing__(self, code: int) -> int:
        self[code] = code
        return code


_FOLDING = _Folding(zip(map(ord, _CHANGING), map(ord, _CHANGED), strict=True))


def fold(text: str) -> str:
    return text.translate(_FOLDING)
