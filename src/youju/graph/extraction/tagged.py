"""A piece of folded Chinese text, cut into words with their parts of speech."""

from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate

from youju.graph.extraction.word_sets import word_set

PROPER_TAGS = frozenset(("nr", "nrt", "nrfg", "ns", "nt", "nz"))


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


@cache
def listed(key: str) -> frozenset[str]:
    return word_set("modern_words", key)


@cache
def characters(key: str) -> frozenset[str]:
    return frozenset("".join(listed(key)))


@lru_cache(maxsize=50_000)
def in_dictionary(word: str) -> bool:
    import rjieba

    return bool(rjieba.has_word(word))


@lru_cache(maxsize=50_000)
def is_ordinary(word: str) -> bool:
    """Whether the dictionary has the word as anything but a name."""
    import rjieba

    return word in listed("false_names") or (in_dictionary(word) and rjieba.tag(word, False)[0][1] not in PROPER_TAGS)


def is_han(word: str) -> bool:
    return word >= "\u3400" and word.isalpha()
