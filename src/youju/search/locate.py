"""Find where a quotation comes from, however loosely it is remembered, and say how it differs."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise, starmap
from typing import Literal

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein, Opcode

from youju.language import say
from youju.search.query import checked
from youju.store.records import Passage
from youju.store.store import View
from youju.text.fold import HAN, INVISIBLE, fold
from youju.text.spans import Span
from youju.text.terms import BAR, is_word, key_of, tokens_of

_CANDIDATES = 30
_MOST_INDEX_TERMS = 40
_LEAST_SIMILARITY = 0.66
# Any two stretches of an alphabet share many letters, so it takes more to be the same quotation.
_LEAST_SIMILARITY_IN_LETTERS = 0.78
# The most that a quotation with parts left out can score, and the least of it that must be found.
_GAPPED_SCORE = 0.85
_GAPPED_CANDIDATES = 5
_NOT_LETTERS = re.compile(r"[\W_]+")
_PIECE = re.compile(f"[{HAN}]|(?:[^\\W_{HAN}][{INVISIBLE}]*)+")

Kind = Literal["changed", "added", "omitted"]
_KINDS: dict[str, Kind] = {"replace": "changed", "delete": "added", "insert": "omitted"}


@dataclass(frozen=True)
class Difference:
    kind: Kind  # What the quotation did to the source.
    given: str
    source: str
    start: int  # Offsets into `quote`.
    end: int


@dataclass(frozen=True)
class Location(Span):
    score: float  # 1 when every letter and character agrees.
    match: Literal["exact", "equivalent", "approximate"]  # Equivalent: only script, case or punctuation differs.
    differences: tuple[Difference, ...]

    @property
    def differing(self) -> list[tuple[int, int]]:
        return [(change.start, change.end) for change in self.differences if change.source]

    @property
    def remark(self) -> str:
        return {
            "exact": say("Word for word.", "一字不差。"),
            "equivalent": say("The same but for script, case or punctuation.", "仅繁简、大小写或标点不同。"),
            "approximate": say("Differs: ", "差异：") + say("; ", "；").join(map(_in_words, self.differences)),
        }[self.match]


def _in_words(change: Difference) -> str:
    if change.kind == "changed":
        return say(f"“{change.given}” is “{change.source}” in the source", f"“{change.given}”原文作“{change.source}”")
    if change.kind == "added":
        return say(f"“{change.given}” is not in the source", f"原文无“{change.given}”")
    return say(f"“{change.source}” was left out", f"漏了“{change.source}”")


def locate(quotation: str, view: View, limit: int) -> list[Location]:
    quotation = checked(quotation)
    wanted = _letters(quotation)
    if not wanted:
        return []
    least = _LEAST_SIMILARITY if max(wanted) >= "\u3400" else _LEAST_SIMILARITY_IN_LETTERS
    candidates = view.best(_index_terms(quotation, view), max(limit, _CANDIDATES))
    passages = [passage for one in candidates if (passage := _with_surroundings(one, wanted, view))]
    found = [one for passage in passages if (one := _align(quotation, wanted, passage)) and one.score >= least]
    if not any(one.score >= _GAPPED_SCORE for one in found):
        found += filter(None, (_align_with_gaps(quotation, wanted, one) for one in candidates[:_GAPPED_CANDIDATES]))
    order = ("exact", "equivalent", "approximate")
    best: list[Location] = []
    for one in sorted(found, key=lambda one: (-one.score, order.index(one.match), one.source, one.start)):
        if not any(one.overlaps(kept) for kept in best):
            best.append(one)
    return best[:limit]


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", fold(text))


def _places(text: str) -> list[int]:
    """Where each of `_letters(text)` stands in the text."""
    return [at for at, character in enumerate(fold(text)) if character.isalnum()]


def _index_terms(quotation: str, view: View) -> list[str]:
    tokens = [token for token in tokens_of(key_of(quotation)) if token != BAR]
    pairs = [first + second for first, second in pairwise(tokens) if not (is_word(first) or is_word(second))]
    counts = view.frequencies([*pairs, *(token for token in tokens if is_word(token) or len(pairs) < 4)])
    return sorted(filter(counts.get, counts), key=counts.__getitem__)[:_MOST_INDEX_TERMS]


def _with_surroundings(passage: Passage, wanted: str, view: View) -> Passage | None:
    """The passage with its neighbours, if part of the quotation is in it at all."""
    rough = fuzz.partial_ratio_alignment(wanted, letters := _letters(passage.text), score_cutoff=35)
    if rough is None:
        return None
    reach = 2 * len(wanted)
    before, after = rough.dest_start < len(wanted), len(letters) - rough.dest_end < len(wanted)
    return view.passages.widened(passage, before=reach * before, after=reach * after)


def _align(quotation: str, wanted: str, passage: Passage) -> Location | None:
    letters = _letters(passage.text)
    rough = fuzz.partial_ratio_alignment(wanted, letters, score_cutoff=55)
    if rough is None:
        return None
    start, end = _tighten(wanted, letters, rough.dest_start, rough.dest_end)
    return _location(quotation, wanted, passage, start, end) if start < end else None


def _align_with_gaps(quotation: str, wanted: str, passage: Passage) -> Location | None:
    """For a quotation that leaves out whole clauses, with or without an ellipsis."""
    shortest = 4 if max(wanted) >= "\u3400" else 12
    blocks = SequenceMatcher(None, wanted, _letters(passage.text), autojunk=False).get_matching_blocks()
    blocks = [block for block in blocks if block.size >= shortest]
    if not blocks or (share := sum(block.size for block in blocks) / len(wanted)) < _GAPPED_SCORE:
        return None
    location = _location(quotation, wanted, passage, blocks[0].b, blocks[-1].b + blocks[-1].size)
    return replace(location, score=round(share * _GAPPED_SCORE, 3))


def _location(quotation: str, wanted: str, passage: Passage, start: int, end: int) -> Location:
    letters, there = _letters(passage.text), _places(passage.text)[start:end]
    first, last = _whole_words(passage.text, there[0], there[-1] + 1, wanted != letters[start:end])
    differences = [] if wanted == letters[start:end] else _differences(quotation, passage.text[first:last])
    span = passage.span(first, last)
    is_exact = not differences and span["quote"] in quotation
    return Location(
        **span,
        score=round(Levenshtein.normalized_similarity(wanted, letters[start:end]), 3),
        match="exact" if is_exact else "approximate" if differences else "equivalent",
        differences=tuple(differences),
    )


def _whole_words(text: str, start: int, end: int, is_approximate: bool) -> tuple[int, int]:
    """A near match is not left to begin or end inside a word."""
    for piece in _PIECE.finditer(text, max(start - 40, 0), end + 40) if is_approximate else ():
        if piece.start() < end and piece.end() > start:
            start, end = min(start, piece.start()), max(end, piece.end())
    return start, end


def _differences(quotation: str, quote: str) -> list[Difference]:
    """Character by character in Chinese, and word by word elsewhere."""
    given, found = (list(_PIECE.finditer(text)) for text in (quotation, quote))
    differences = []
    keys = [[_letters(piece[0]) for piece in pieces] for pieces in (given, found)]
    # Longest blocks first, so that an omitted clause is one difference and not many.
    for step in starmap(Opcode, SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes()):
        if step.tag != "equal":
            typed, real = given[step.src_start : step.src_end], found[step.dest_start : step.dest_end]
            start = found[step.dest_start].start() if step.dest_start < len(found) else len(quote)
            end = real[-1].end() if real else start
            words = quotation[typed[0].start() : typed[-1].end()] if typed else ""
            differences.append(Difference(_KINDS[step.tag], words, quote[start:end], start, end))
    return differences


def _tighten(wanted: str, letters: str, start: int, end: int) -> tuple[int, int]:
    """The rough window is as long as the quotation; move each end to where the fewest edits are needed."""
    slack = sorted(range(-(reach := min(len(wanted) // 3 + 1, 40)), reach + 1), key=abs)

    def cheapest(windows: list[tuple[int, int]]) -> tuple[int, int]:
        # With the first one's edits as a bound, only a narrow band of each long comparison is worked out.
        bound = Levenshtein.distance(wanted, letters[slice(*windows[0])], score_hint=8)
        return min(
            windows,
            key=lambda window: (
                Levenshtein.distance(wanted, letters[slice(*window)], score_cutoff=bound),
                abs(window[1] - window[0] - len(wanted)),
            ),
        )

    for _ in range(2):
        before = start, end
        start, end = cheapest([(start + step, end) for step in slack if 0 <= start + step < end] or [(0, end)])
        start, end = cheapest(
            [(start, end + step) for step in slack if start < end + step <= len(letters)] or [(start, end)]
        )
        if (start, end) == before:
            break
    return start, end
