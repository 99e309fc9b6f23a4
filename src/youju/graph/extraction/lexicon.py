"""The word lists for Chinese, the dictionary, and the scan that finds listed words. Everything loads on first use."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from youju.graph.extraction.word_sets import WORDS_KEPT, word_lists, word_set

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick

# Narrower than the index's idea of Han: kana are never part of these names.
IDEOGRAPH = "\u3400-\u9fff\U00020000-\U000323af"
LIST_FILES = ("known_names", "surnames", "classical_words", "term_words", "modern_words", "modern_names")
SURNAMES = ("plain_surnames", "other_surnames", "old_surnames")
MODERN_SURNAMES = ("plain_surnames", "other_surnames", "modern_surnames")
PROPER_TAGS = frozenset(("nr", "nrt", "nrfg", "ns", "nt", "nz"))


@cache
def listed(*lists: str) -> frozenset[str]:
    files = {name: next(file for file in LIST_FILES if name in word_lists(file)) for name in lists}
    return frozenset().union(*(word_set(file, name) for name, file in files.items()))


@cache
def characters(*lists: str) -> frozenset[str]:
    return frozenset("".join(listed(*lists)))


@cache
def grammar() -> frozenset[str]:
    """The characters that not even a monk's name holds."""
    return characters("never_in_names") - characters("allowed_in_names")


def character_class(*lists: str) -> str:
    """The inside of a pattern's square brackets."""
    return "".join(sorted(characters(*lists)))


def is_han(word: str) -> bool:
    """Whether this is an ideograph, or a word that begins with one."""
    return ("\u3400" <= word < "\ua000" or word >= "\U00020000") and word.isalpha()


@lru_cache(WORDS_KEPT)
def in_dictionary(word: str) -> bool:
    import rjieba

    return bool(rjieba.has_word(word))


@lru_cache(WORDS_KEPT)
def dictionary_tag(word: str) -> str:
    """The word's part of speech in the modern dictionary, or "" when it is not there."""
    import rjieba

    tagged = rjieba.tag(word, False)
    return tagged[0][1] if len(tagged) == 1 else ""


@lru_cache(WORDS_KEPT)
def is_common(word: str) -> bool:
    if word in listed("common", "titles_after", "titles_alone", "before_monks", "offices"):
        return True
    tag = dictionary_tag(word)
    return bool(tag) and tag not in PROPER_TAGS


@lru_cache(WORDS_KEPT)
def is_ordinary(word: str) -> bool:
    """Whether modern Chinese has the word as anything but a name."""
    return word in listed("false_names") or (in_dictionary(word) and dictionary_tag(word) not in PROPER_TAGS)


@cache
def known_names() -> dict[str, tuple[str, str]]:
    """By each written form, its type and its full name."""
    known = {f"{head}州": ("place", f"{head}州") for head in characters("prefectures")}
    rulers = [dynasty + name for dynasty in ("", *characters("dynasties")) for name in listed("temple_names")]
    known |= {ruler: ("person", ruler) for ruler in rulers}
    for kind in ("person", "place", "work"):
        for entry in sorted(listed(kind)):
            forms = entry.split("=")
            # A name that is also a common word is listed with its title: 太虚大师.
            name = forms[0][:-2] if len(forms[0]) > 3 and forms[0][-2:] in listed("titles_after") else forms[0]
            known |= dict.fromkeys(forms, (kind, name))
    return known


@cache
def _scanner() -> tuple[list[str], "AhoCorasick"]:
    from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

    cues = listed("titles_after", "titles_alone", "before_monks", "offices", "ordinary")
    words = sorted(cues | known_names().keys())
    return words, AhoCorasick(words, matchkind=MatchKind.LeftmostLongest, implementation=Implementation.DFA)


def listed_words(folded: str) -> list[tuple[str, int, int]]:
    """Each known name, title and cue in the text, with its offsets."""
    words, automaton = _scanner()
    return [(words[number], start, end) for number, start, end in automaton.find_matches_as_indexes(folded)]
