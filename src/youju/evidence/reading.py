"""A text as the checker reads it: tokens that know their clause and sentence, and the markers of stance among them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from youju.evidence.lexicon import FRAMING
from youju.text.fold import HAN, INVISIBLE, fold
from youju.text.numbers import numbers_in
from youju.text.sentences import sentences
from youju.text.stance import Stance, markers_in
from youju.text.terms import is_word, key_of, tokens_of
from youju.text.words import Word, words

NUMBER = "#"
_PIECE = re.compile(f"([{HAN}%])|((?:[^\\W\\d_{HAN}][{INVISIBLE}]*)+)|([,;:。!?]|\\.(?=\\s)(?<!\\b[a-z]\\.)|—+)")
_ASIDE = re.compile(r"\([^()]{0,120}\)")
_CONTRAST = frozenset(map(key_of, "but although though while whereas because 但 却 而".split()))
# The first word of a sentence may be a name, unless it plainly is not.
_COMMON_OPENING = re.compile(
    r"\w{3,}(?:ing|ly)|Most|Many|Some|Several|Another|Other|Each|Every|All|Both|After|Before|During|Since|While|However"
    r"|Later|Then|Today|About|Around|Over|Under|Only|Although|Because|According|Yes|No|One"
)
_WHOLE = re.compile("师从|师事|师承|教导|受业于|生于|卒于|死于|(?<!居)住[在于]|(?<=《)[^《》]{2,3}(?=》)")
_key = lru_cache(maxsize=20_000)(key_of)


class Token(NamedTuple):
    key: str  # A Han character, a stemmed word between spaces, or # and the value of a number.
    start: int
    end: int
    clause: int
    sentence: int
    is_aside: bool  # In brackets.

    @property
    def is_number(self) -> bool:
        return self.key[0] == NUMBER


class Mark(NamedTuple):
    first: int  # Its tokens.
    stop: int
    stance: Stance
    looks_back: bool


class Term(NamedTuple):
    """A word of a claim, as a run of its tokens."""

    first: int
    stop: int
    key: str
    kind: str  # name, number, noun, verb, other, or framing.
    tag: str = ""  # The part of speech.

    @property
    def places(self) -> range:
        return range(self.first, self.stop)


class Reading:
    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = folded = fold(text).replace("’", "'")
        self.sentences = sentences(text)
        self.tokens: list[Token] = []
        numbers = {start: (end, value) for start, end, value in numbers_in(folded)}
        pieces = [(start, end, f"{NUMBER}{value} ") for start, (end, value) in numbers.items()]
        pieces += [
            (*match.span(), match[1] or (_key(match[2]) if match[2] else "")) for match in _PIECE.finditer(folded)
        ]
        asides = {at for match in _ASIDE.finditer(folded) for at in range(*match.span())}
        clause = sentence = reached = 0
        for start, end, key in sorted(pieces, key=lambda piece: (piece[0], not piece[2].startswith(NUMBER))):
            if start < reached:
                continue
            reached = end
            while sentence + 1 < len(self.sentences) and start >= self.sentences[sentence + 1][0]:
                sentence, clause = sentence + 1, clause + 1
            clause += (not key or key in _CONTRAST) and start not in asides
            if key:
                self.tokens.append(Token(key, start, end, clause, sentence, start in asides))
        self.keys = [token.key for token in self.tokens]
        self._ends = [token.end for token in self.tokens]

    @cached_property
    def places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for at, key in enumerate(self.keys):
            places[key].append(at)
        return dict(places)

    @cached_property
    def marks(self) -> list[Mark]:
        found = [Mark(*self.between(one.start, one.end), one.stance, one.looks_back) for one in markers_in(self.folded)]
        return [mark for mark in found if mark.first < mark.stop]

    @cached_property
    def terms(self) -> list[Term]:
        """Words with no overlap. Names that the segmenter cut up are joined again."""
        terms: list[Term] = []
        for word in self._words():
            first, stop = self.between(word.start, word.start + len(word.text))
            first = max(first, terms[-1].stop if terms else 0)
            if first >= stop:
                continue
            key = self.key(first, stop)
            is_name = word.is_name or (word.text[0].isupper() and not _COMMON_OPENING.fullmatch(word.text))
            is_name = is_name or (len(word.text) > 1 and not word.in_dictionary)
            kind = (
                "name" if is_name else {"n": "noun", "v": "verb"}.get(word.tag[:1] or _english_tag(word.text), "other")
            )
            if key in FRAMING:
                kind = "framing"
            elif any(token.is_number for token in self.tokens[first:stop]) and kind != "name":
                kind = "number"
            # A character too rare for the segmenter ends a name: 智顗.
            is_rare = word.tag == "x" and len(key) == 1 and key.isalpha()
            if (
                is_rare
                and terms
                and len(terms[-1].key) == 1
                and terms[-1].kind != "framing"
                and not self.gap_before(first)
            ):
                first, kind = terms.pop().first, "name"
            if terms and kind == terms[-1].kind == "name" and self.gap_before(first) in ("", " ", "-", "·", "‧", "・"):
                first = terms.pop().first
            terms.append(Term(first, stop, self.key(first, stop), kind, word.tag))
        return terms

    def term_at(self, at: int) -> Term:
        return self._terms_by_token.get(at) or Term(at, at + 1, self.keys[at], "other")

    @cached_property
    def _terms_by_token(self) -> dict[int, Term]:
        return {at: term for term in self.terms for at in term.places}

    def between(self, start: int, end: int) -> tuple[int, int]:
        """The tokens that touch these offsets."""
        first = stop = bisect_left(self._ends, start + 1)
        while stop < len(self.tokens) and self.tokens[stop].start < end:
            stop += 1
        return first, stop

    def key(self, first: int, stop: int) -> str:
        return "".join(self.keys[first:stop])

    def find(self, keys: list[str]) -> list[int]:
        """Where these tokens stand side by side."""
        return [at for at in self.places.get(keys[0], ()) if self.keys[at : at + len(keys)] == keys] if keys else []

    def said(self, first: int, stop: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[stop - 1].end]

    def written(self, run: Term | Mark) -> str:
        return self.said(run.first, run.stop)

    def clause_of(self, at: int) -> range:
        first, stop, clause = at, at + 1, self.tokens[at].clause
        while first and self.tokens[first - 1].clause == clause:
            first -= 1
        while stop < len(self.tokens) and self.tokens[stop].clause == clause:
            stop += 1
        return range(first, stop)

    def _words(self) -> Iterator[Word]:
        """The segmenter may run a relation's word into a name, as in 师从玄奘, or cut up a short title: 《中论》."""
        cuts = [0, *(at for match in _WHOLE.finditer(self.folded) for at in match.span()), len(self.text)]
        for number, (start, end) in enumerate(pairwise(cuts)):
            if number % 2 and self.text.endswith("《", 0, start):
                yield Word(self.text[start:end], "", start, True, False, "nz")
            elif number % 2:
                yield Word(self.text[start:end], "", start, False, False, "v")
            else:
                yield from (word._replace(start=start + word.start) for word in words(self.text[start:end]))

    def gap_before(self, at: int) -> str:
        return self.text[self.tokens[at - 1].end : self.tokens[at].start]


def keys_of(key: str) -> list[str]:
    """The tokens of a key from the word lists."""
    return tokens_of(key) if is_word(key) else read(key).keys


def _english_tag(word: str) -> str:
    is_irregular = word.islower() and word.isascii() and not word.startswith(_key(word).strip()[:-1])
    return "v" if is_irregular or word.endswith(("ed", "ing")) else "d" if word.endswith("ly") else "n"


@lru_cache(maxsize=256)
def read(text: str) -> Reading:
    return Reading(text)
