"""Try each pattern only where its words occur. A pattern that is never tried is never compiled."""

import re
from collections.abc import Iterator

from youju.graph.extraction.notation import ASIDE, Notation, Pattern
from youju.graph.extraction.skeleton import MARKS, PAUSES

# How far, in characters, a match may reach from its cue.
_BEFORE_CUE = 90
_AFTER_CUE = 300
# How far from the cue a match must have a name, if it needs one.
_NAME_BEFORE = 38
_NAME_AFTER = 60
_PAUSE = re.compile(f"[{PAUSES}]")
_LAST_PAUSE = re.compile(f"(?s:.*)[{PAUSES}]")
_ANY_MARK = re.compile(f"[{MARKS}]")
# The rest of a clause, which runs on over asides and the commas of a list.
_REST = re.compile(f"(?:[^{PAUSES}(]++|{ASIDE}|,(?=[ {MARKS}])|(?<=[dm][rs])\\.|\\()*+")

_Reached = dict[Pattern, int]  # How far each pattern has been tried.


class Patterns:
    """The patterns, and an automaton that finds the few places where each is worth trying."""

    def __init__(self, notation: Notation, patterns: list[Pattern]) -> None:
        from ahocorasick_rs import AhoCorasick, Implementation

        self.notation = notation
        by_cue: dict[str, tuple[list[Pattern], list[Pattern]]] = {}
        for pattern in patterns:
            for cue in sorted(pattern.cues):
                by_cue.setdefault(cue, ([], []))[pattern.needs_name].append(pattern)
        self._by_cue = list(by_cue.values())
        self._cues = AhoCorasick(list(by_cue), implementation=Implementation.DFA)

    def matches(self, text: str) -> Iterator[tuple[Pattern, re.Match[str]]]:
        reached: _Reached = {}
        next_name = -1
        for cue, start, end in self._cues.find_matches_as_indexes(text, overlapping=True):
            patterns, needing_name = self._by_cue[cue]
            if needing_name:
                if next_name < start - _NAME_BEFORE:
                    found = _ANY_MARK.search(text, start - _NAME_BEFORE)
                    next_name = found.start() if found else len(text) + _NAME_AFTER
                if next_name < end + _NAME_AFTER:
                    patterns = patterns + needing_name
            first = -1
            for pattern in patterns:
                if pattern in reached and reached[pattern] >= end:
                    continue
                if pattern.starts_with_cue:
                    match = pattern.regex.match(text, start, end + _AFTER_CUE)
                elif pattern.spans_clauses:
                    match = _across_clauses(pattern, text, start, end, reached)
                else:
                    if first < 0:
                        first, last = _clause(text, start, end)
                    match = _in_clause(pattern, text, first, last, end, reached)
                if match:
                    # The last name may begin the next match, as in an address.
                    chained = len(pattern.ends) == 2
                    reached[pattern] = max(match.start(pattern.ends[1].role), start + 1) if chained else match.end()
                    yield pattern, match


def _clause(text: str, start: int, end: int) -> tuple[int, int]:
    """Where the clause round a cue begins and ends."""
    first = start - _BEFORE_CUE if start > _BEFORE_CUE else 0
    if pause := _LAST_PAUSE.match(text, first, start + 1):
        first = pause.end()
    rest = _REST.match(text, end, end + _AFTER_CUE)
    return first, rest.end() if rest else end


def _in_clause(pattern: Pattern, text: str, first: int, last: int, end: int, reached: _Reached) -> re.Match[str] | None:
    for finder in pattern.finders:
        if not finder.search(text, first, last):
            return None
    first = max(first, reached.get(pattern, 0))
    match = pattern.regex.match(text, first, end + _AFTER_CUE)
    if not match:
        # The rest of the clause has been tried too.
        pause = _PAUSE.search(text, first, first + 100)
        reached[pattern] = pause.start() if pause else first + 100
    return match


def _across_clauses(pattern: Pattern, text: str, start: int, end: int, reached: _Reached) -> re.Match[str] | None:
    first = max(start - _NAME_BEFORE, reached.get(pattern, 0))
    near = text[first : end + _NAME_AFTER]
    if pattern.needs and not any(character in near for character in pattern.needs[0]):
        return None
    return pattern.regex.match(text, first, end + _AFTER_CUE)
