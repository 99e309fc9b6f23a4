"""Find many known names in a text at once."""

from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from youju.text.fold import fold

_SHORTEST_WORD = 3


class Vocabulary:
    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        """Each entry is a key and the name as written."""
        forms = {form: key for key, name in entries for form in (fold(name), key) if _is_distinctive(form)}
        self._keys = list(forms.values())
        self._automaton = AhoCorasick(forms, MatchKind.LeftmostLongest, False, Implementation.ContiguousNFA)

    def find(self, folded: str) -> list[tuple[int, int, str]]:
        """Start, end and key of each occurrence that is not part of a longer word."""
        return [
            (start, end, self._keys[number])
            for number, start, end in self._automaton.find_matches_as_indexes(folded)
            if not (_in_word(folded, start) or _in_word(folded, end))
        ]


def _is_distinctive(form: str) -> bool:
    return len(form) >= (2 if form[:1] >= "\u3400" else _SHORTEST_WORD) and not form.isdigit()


def _in_word(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and pair.isalnum() and max(pair) < "\u3000"
