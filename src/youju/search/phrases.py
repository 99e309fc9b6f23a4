"""Exact phrases, and the concordance of one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from youju.search.query import checked
from youju.store.records import AHEAD_TOKENS, Passage
from youju.store.store import View
from youju.text.fold import HAN, INVISIBLE, fold
from youju.text.sentences import Range
from youju.text.spans import Span
from youju.text.terms import BAR, JOINING_MARKS, RAISED_DIGITS, is_word, key_of, tokens_of

_LETTER = f"[^\\W_{HAN}]"
_UNIT = re.compile(f"([\\W_]*)(?:([{HAN}])|({_LETTER}+))")
_HIDDEN = f"[{INVISIBLE}]*"
_JOINT = f"[\\s{INVISIBLE}{re.escape(JOINING_MARKS)}]{{0,40}}"
_WHOLE_LETTER = f"[^\\W_{HAN}{RAISED_DIGITS}]"
# A note's mark may stand anywhere in a phrase, but a power of ten is another number.
_NOTE = f"(?:(?<!(?<![0-9])10)[{RAISED_DIGITS}]{{1,3}}+)?"
_RAISED = re.compile(f"[{RAISED_DIGITS}]")
_CONTEXT_CHARACTERS = 20


class Phrase:
    """Matches in either script and any case, across line breaks, and across punctuation only where it has some."""

    def __init__(self, text: str) -> None:
        self._units = units = _UNIT.findall(re.sub(_HIDDEN, "", fold(text)))
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._reach = 4 * len(text) if len(units) > AHEAD_TOKENS else 0
        # Only its beginning is sure to be indexed with the passage that it begins in.
        head = tokens_of(key_of(BAR.join(text.split())))[:AHEAD_TOKENS]
        pairs = [a + b for a, b in pairwise(head) if BAR not in (a, b) and not (is_word(a) or is_word(b))]
        self.index_terms = pairs + [token for token in head if token != BAR and not any(token in p for p in pairs)]

    def find(self, passage: Passage, view: View) -> tuple[Passage, list[Range]]:
        """The occurrences that begin in the passage, and the passage made long enough to hold them."""
        own = len(passage.text)
        if self._reach and passage.ahead:
            passage = view.passages.widened(passage, after=self._reach)
        text = fold(passage.text + passage.ahead)
        found = self._pattern(_NOTE if _RAISED.search(text) else "").finditer(text)
        return passage, [match.span() for match in found if match.start() < own]

    def _pattern(self, note: str) -> re.Pattern[str]:
        """One that allows for notes is slow to compile, and few passages have any."""
        if note not in self._patterns:
            pieces, parted = [], f"(?:[\\W_]{{1,40}}+{note}\\s?)?" if note else "[\\W_]{0,40}"
            for number, (between, character, word) in enumerate(self._units):
                if number:
                    joined = not between or (between.isspace() and (word or self._units[number - 1][2]))
                    pieces.append(note + (_JOINT if joined else parted))
                pieces.append(character or f"(?<!{_WHOLE_LETTER}){_HIDDEN.join(word)}{_HIDDEN}(?!{_WHOLE_LETTER})")
            self._patterns[note] = re.compile("".join(pieces) or "(?!)")
        return self._patterns[note]


@dataclass(frozen=True)
class Occurrence(Span):
    before: str
    after: str


@dataclass(frozen=True)
class Concordance:
    phrase: str
    total: int
    counts: dict[str, int]  # By source, the highest first.
    occurrences: list[Occurrence]  # In the order of the sources and their text.


def concordance(text: str, view: View, source: str = "", limit: int | None = None) -> Concordance:
    phrase = Phrase(text := checked(text))
    width = _CONTEXT_CHARACTERS * (1 if max(text) >= "\u3400" else 2)
    counts, holding = Counter[str](), []
    for candidate in view.each(phrase.index_terms):
        if found := len(phrase.find(candidate, view)[1]):
            counts[candidate.source] += found
            if source in ("", candidate.source):
                holding.append((candidate.collection, candidate.path, candidate.source, candidate.start, candidate.id))
    passages = view.passages.get([place[-1] for place in sorted(holding)[:limit]])
    occurrences = (one for passage in passages for one in _in_context(phrase, passage, view, width))
    ranked = dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))
    return Concordance(text, counts.total(), ranked, list(islice(occurrences, limit)))


def _in_context(phrase: Phrase, candidate: Passage, view: View, width: int) -> Iterator[Occurrence]:
    passage, ranges = phrase.find(candidate, view)
    wide = passage
    if ranges and passage is candidate:
        before, after = width - ranges[0][0], ranges[-1][1] + width - len(passage.text)
        wide = view.passages.widened(passage, before=before * bool(passage.start), after=after * bool(passage.ahead))
    shift = passage.start - wide.start
    for start, end in ((start + shift, end + shift) for start, end in ranges):
        context = wide.text[max(start - width, 0) : start], wide.text[end : end + width]
        yield Occurrence(**wide.span(start, end), before=context[0], after=context[1])
