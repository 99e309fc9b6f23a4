"""Pieces of a regular expression that know enough of what they match to say which rare strings to look for first."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from string import ascii_lowercase
from typing import NamedTuple

from youju.graph.extraction.skeleton import MARK, PAUSES
from youju.text.fold import fold

_COMMON = frozenset(" \n着住灭的是为在于之一二三十不有以者而人等第生由与从法所时也即乃中如此其说")
_LATIN = frozenset(ascii_lowercase)
_LONG_CHOICE = 12


class Piece(NamedTuple):
    regex: str
    # The characters that it can begin and end with; None for any.
    first: frozenset[str] | None = None
    last: frozenset[str] | None = None
    strings: frozenset[str] | None = None  # All that it matches, when it is plain words.
    optional: bool = False
    held: frozenset[str] | None = None  # Strings of which each match holds one.
    marks: frozenset[str] | None = None  # For an end, the marks of which each match holds one.


def any_mark(kinds: Iterable[str]) -> Piece:
    marks = frozenset(MARK[kind] for kind in kinds)
    return Piece(one_of(marks), marks, marks)


def one_of(characters: Iterable[str]) -> str:
    return f"[{re.escape(''.join(sorted(characters)))}]"


def union(sets: Iterable[frozenset[str] | None]) -> frozenset[str] | None:
    whole: set[str] = set()
    for members in sets:
        if members is None:
            return None
        whole |= members
    return frozenset(whole)


def _edge(pieces: Iterable[Piece], side: str) -> frozenset[str] | None:
    """The characters that can stand at one side of a run of pieces, given from that side inwards."""
    sets = []
    for piece in pieces:
        sets.append(getattr(piece, side))
        if not piece.optional:
            return union(sets)
    return None


def needs_of(pieces: Iterable[Piece]) -> tuple[frozenset[str], ...]:
    """Sets of characters, such that a match holds one from each. The likeliest to be missing comes first."""
    sets = [piece.marks or piece.first or piece.last for piece in pieces if not piece.optional]
    telling = [one for one in sets if one and one.isdisjoint(PAUSES)]
    return tuple(sorted(telling, key=_frequency))


def sequence(pieces: Sequence[Piece], joint: str = " ?") -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    regex = joint.join(piece.regex for piece in pieces)
    whole = Piece(regex, _edge(pieces, "first"), _edge(reversed(pieces), "last"))
    if joint:
        return whole
    if all(piece.strings for piece in pieces) and prod(len(piece.strings or ()) for piece in pieces) < 1000:
        strings = frozenset(map("".join, product(*(piece.strings or () for piece in pieces))))
        return whole._replace(strings=strings, held=strings)
    return whole._replace(held=cues_of([Piece(""), *pieces])[0] or None)


def choice(pieces: Sequence[Piece]) -> Piece:
    # The longest word goes first, so that a short one does not take its beginning.
    pieces = sorted(pieces, key=lambda piece: -max(map(len, piece.strings)) if piece.strings else -99)
    whole = Piece(
        f"(?:{'|'.join(piece.regex for piece in pieces)})",
        union(piece.first for piece in pieces),
        union(piece.last for piece in pieces),
        union(piece.strings for piece in pieces),
        held=union(piece.held for piece in pieces),
    )
    return glanced(whole) if len(pieces) > _LONG_CHOICE else whole


def glanced(piece: Piece) -> Piece:
    """The same piece, quicker to fail: it looks at one character first."""
    return piece._replace(regex=f"(?:(?={one_of(piece.first)}){piece.regex})") if piece.first else piece


def literal(written: str) -> Piece:
    word = fold(written).replace("_", " ")
    regex = re.escape(word)
    if "a" <= word[0] <= "z":
        regex = f"{word[0]}(?<![a-z].){re.escape(word[1:])}"
    if "a" <= word[-1] <= "z":
        regex += "(?![a-z])"
    return Piece(regex, frozenset(word[0]), frozenset(word[-1]), frozenset([word]), held=frozenset([word]))


@lru_cache(maxsize=4096)
def _chance(char: str) -> float:
    """Roughly how often a character occurs in the script that it belongs to."""
    if "a" <= char <= "z":
        return 0.05
    if char in ",。":
        return 0.04
    return 0.008 if char in _COMMON else 0.002 if char in PAUSES + "()" else 0.001


def _frequency(cues: Iterable[str]) -> float:
    return sum(sorted(prod(map(_chance, cue)) for cue in cues))


def cues_of(pieces: Sequence[Piece]) -> tuple[frozenset[str], bool]:
    """The rarest strings of which a match must hold one, and whether the match begins there, or one character on.

    The first piece is what precedes the match. A word of one character is too common to look for alone, so it is
    joined to what may stand beside it.
    """
    options: list[tuple[float, frozenset[str], bool]] = []
    for index, piece in enumerate(pieces[1:], 1):
        if piece.optional:
            continue
        left, right = _edge(reversed(pieces[:index]), "last"), _edge(pieces[index + 1 :], "first")
        if piece.held:
            short = {word for word in piece.held if len(word) == 1} if piece.strings else set()
            if min(short, default="") > "\u3000":
                left, right = left and left - _LATIN, right and right - _LATIN
            leading = index == 1 and bool(piece.strings)
            variants = [short]
            variants += [{word + char for word in short for char in right}] if right and short else []
            variants += [{char + word for word in short for char in left}] if left and short else []
            for joined in variants:
                cues = (piece.held - short) | joined
                # A match that begins at its cue is quicker to try.
                options.append((_frequency(cues) / (2 if leading else 1), cues, leading))
        elif piece.marks and (following := pieces[index + 1 :]):
            # Two names side by side are a cue too, if there is no other.
            marks = following[0].marks or (right or frozenset()) & frozenset(MARK.values())
            options += [(1.0, frozenset(a + b for a in piece.marks for b in marks), False)] if marks else []
    return min(options, key=lambda option: option[0])[1:] if options else (frozenset(), False)
