"""A piece of folded Chinese text, cut into words with their parts of speech."""

from bisect import bisect_right
from functools import cache
from itertools import accumulate

from youju.graph.extraction.lexicon import PROPER_TAGS, in_dictionary, listed


class Tagged:
    def __init__(self, folded: str) -> None:
        import rjieba

        self.text = folded
        self.pairs: list[tuple[str, str]] = rjieba.tag(folded)
        # One more than there are words: the last is the end of the text.
        self.starts = [0, *accumulate([len(word) for word, _ in self.pairs])]

    def number_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def cuts_word(self, offset: int) -> bool:
        """Whether the offset lies inside an ordinary word of the dictionary."""
        number = self.number_at(offset)
        if self.starts[number] == offset:
            return False
        word, tag = self.pairs[number]
        return in_dictionary(word) and (tag not in PROPER_TAGS or word in listed("false_names"))

    def follows(self, offset: int, key: str) -> bool:
        """Whether a word of the list ends at the offset."""
        return self.text.endswith(_choices(key), 0, offset)

    def precedes(self, offset: int, key: str) -> bool:
        """Whether a word of the list starts at the offset."""
        return self.text.startswith(_choices(key), offset)


@cache
def _choices(key: str) -> tuple[str, ...]:
    return tuple(listed(key))
