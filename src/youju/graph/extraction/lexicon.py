"""The word lists for classical Chinese, and the scan that finds listed words. Everything loads on first use."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick

# Narrower than the index's idea of Han: kana are never part of these names.
IDEOGRAPH = "\u3400-\u9fff\U00020000-\U000323af"


@cache
def _lists() -> dict[str, str]:
    files = ("known_names.toml", "classical_words.toml", "term_words.toml")
    return tomllib.loads("\n".join(Path(__file__).with_name(file).read_text(encoding="utf-8") for file in files))


@cache
def listed(*lists: str) -> frozenset[str]:
    return frozenset(word for name in lists for word in _lists()[name].split())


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


def is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff" or character >= "\U00020000"


@lru_cache(maxsize=100_000)
def dictionary_tag(word: str) -> str:
    """The word's part of speech in the modern dictionary, or "" when it is not there."""
    import rjieba

    tagged = rjieba.tag(word, False)
    return tagged[0][1] if len(tagged) == 1 else ""


@lru_cache(maxsize=100_000)
def is_common(word: str) -> bool:
    if word in listed("common", "titles_after", "titles_alone", "before_monks", "offices"):
        return True
    tag = dictionary_tag(word)
    return bool(tag) and not tag.startswith(("nr", "ns", "nz", "nt"))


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
