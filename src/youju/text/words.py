"""Split a short text into dictionary words. The segmenter takes a tenth of a second to load, so it loads on use."""

import re
from typing import NamedTuple

from youju.text.fold import HAN, fold
from youju.text.terms import BAR, key_of

_NAME_TAGS = ("nr", "ns", "nt", "nz")
_STRETCH = re.compile(f"([{HAN}]+)|[^\\W_{HAN}]+")


class Word(NamedTuple):
    text: str  # As written.
    key: str
    start: int
    is_name: bool
    is_number: bool
    tag: str  # The segmenter's part of speech; empty outside Chinese.

    @property
    def in_dictionary(self) -> bool:
        return self.tag != "x"


def is_coined(folded: str) -> bool:
    """Two or three characters that make no dictionary word: most often a name, whatever tag the segmenter guessed."""
    import rjieba

    return re.fullmatch(f"[{HAN}]{{2,3}}", folded) is not None and len(rjieba.cut(folded, False)) == len(folded)


def words(text: str) -> list[Word]:
    found = []
    for stretch in _STRETCH.finditer(text):
        start = stretch.start()
        if not stretch[1]:
            word = stretch[0]
            is_name = word[0].isupper() and (start > 0 or word[1:] != word[1:].lower())
            found.append(Word(word, key_of(word).strip(BAR), start, is_name, word[0].isdigit(), ""))
            continue
        import rjieba

        # The dictionary is in simplified characters.
        for word, tag in rjieba.tag(fold(stretch[0])):
            written = text[start : start + len(word)]
            found.append(Word(written, word, start, tag.startswith(_NAME_TAGS), tag == "m", tag))
            start += len(word)
    return found
