"""Turn text into tokens: single Han characters, and stemmed words of spaced scripts.

A *key* is a text rewritten so that looking for a token, or for several in a row, is a substring test:
Han characters stand side by side, each word has a space on both sides, and punctuation is a bar.
"""

import re
import threading
import unicodedata
from collections.abc import Iterator

import Stemmer

from youju.text.fold import HAN, INVISIBLE, INVISIBLE_RANGES, fold

BAR = "|"
# Hyphens, apostrophes, and Markdown's links and emphasis stand inside a phrase without breaking it.
JOINING_MARKS = "-'[]*_`"
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"  # So does the mark of a note.
_LONGEST_WORD = 64


class _Marking(dict[int, int | str | None]):
    """Folds letters and digits, and reduces everything else to a space or a bar."""

    def __missing__(self, code: int) -> int | str | None:
        character = fold(chr(code))
        category = unicodedata.category(character)
        marked: int | str | None = ord(BAR)
        if any(first <= code <= last for first, last in INVISIBLE_RANGES):
            marked = None
        elif character in _SPELLED_OUT:
            marked = _SPELLED_OUT[character]
        elif character.isspace() or character in JOINING_MARKS or character in RAISED_DIGITS:
            marked = ord(" ")
        elif category[0] in "LM" or category in ("Nd", "Nl") or 0x20000 <= code <= 0x323AF:
            marked = ord(character)
        self[code] = marked
        return marked


_SPELLED_OUT = {"ß": "ss", "æ": "ae", "œ": "oe", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
# Forms that the stemmer cannot reach. Those that are also other words (found, left, saw) are left out.
_FORMS = """write wrote written,build built,teach taught,begin began begun,become became,bring brought,buy bought,
    sell sold,give gave given,take took taken,make made,go went gone,come came,say said,know knew known,win won,
    lose lost,lead led,hold held,meet met,run ran,send sent,speak spoke spoken,think thought,tell told,pay paid,
    grow grew grown,choose chose chosen,fight fought,keep kept,drive drove driven,draw drew drawn,sing sang sung,
    spend spent,flee fled,mean meant,child children,woman women,man men"""
_IRREGULAR = {form: base for base, *forms in map(str.split, _FORMS.split(",")) for form in forms}
_MARKING = _Marking()
# The class is repeated because a pattern that begins with a plain class is scanned three times as fast.
_WORD = re.compile(f"([^ |{HAN}][^ |{HAN}]{{0,{_LONGEST_WORD - 1}}})")
_TOKEN = re.compile(r" [^ ]+ |.")
_stemmers = threading.local()


def stems(words: list[str]) -> list[str]:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 50_000)
    found: list[str] = _stemmers.english.stemWords(list(map(_IRREGULAR.get, words, words)))
    return found


def key_of(text: str) -> str:
    parts = _WORD.split(text.translate(_MARKING))
    if len(parts) == 1:
        return parts[0].replace(" ", "")
    parts[1::2] = [f"\0{stem}\0" for stem in stems(parts[1::2])]
    return "".join(parts).replace(" ", "").replace("\0", " ")


def tokens_of(key: str) -> list[str]:
    """The tokens of a key in order, bars included."""
    return _TOKEN.findall(key)


def is_word(token: str) -> bool:
    return token[0] == " "


def han_and_words(text: str) -> tuple[str, list[str]]:
    """What an index needs: the Han characters, with a bar wherever a run of them is broken, and the stemmed words."""
    parts = _WORD.split(text.translate(_MARKING))
    return BAR.join(parts[::2]).replace(" ", ""), stems(parts[1::2])


def placed_words(text: str) -> Iterator[tuple[str, int, int]]:
    """The token of each word, with its offsets in the text."""
    for match in re.finditer(f"(?:[^\\W_{HAN}]|[{INVISIBLE}])+", text):
        yield key_of(match[0]), match.start(), match.end()
