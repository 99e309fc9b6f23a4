"""Candidates for the terms that recur in a collection. A candidate is cheap, and few become concepts."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from youju.graph.extraction.lexicon import IDEOGRAPH, character_class, characters, dictionary_tag, known_names, listed
from youju.graph.extraction.stretches import Stretches
from youju.graph.extraction.word_sets import WORDS_KEPT

_MOST_TERMS = 300
_REPEATS_OF_A_SURE_TERM = 5
_ENGLISH_TOKEN = re.compile(r"[a-z]+(?:-[a-z]+)*|[^a-z ]")
_NOUN_TAGS = ("n", "vn", "nz", "an", "b")
_NOT_HAN = "\0-\u33ff\ua000-\uffff"


class Terms(NamedTuple):
    proposed: list[str]
    sure: list[str]  # Marked as terms and often repeated, so they need no second source.


class _Patterns:
    def __init__(self) -> None:
        inside = f"[^{_NOT_HAN}{character_class('term_bounds')}]"
        self.marked = re.compile(
            f"[谓为做作「“『](?:(?<=[「“『])|(?<=所谓|名为|称为|叫做|称作|叫作))({inside}{{3,6}})(?!{inside})"
        )
        # The scan stops only at a term's last character, and then looks back for its first.
        whole = "|".join(f"(?<=(?<!{inside})({inside}{{{width}}}))" for width in (3, 4, 5))
        self.compound = re.compile(f"[{character_class('term_endings')}](?!{inside})(?<={inside}{{3}})(?:{whole})")
        self.four = re.compile(f"(?=([^{_NOT_HAN}的了是在和与为有我他这那不也就都而]{{4}}))")
        self.defined = re.compile(f"是(?<=(?<![{IDEOGRAPH}])([{IDEOGRAPH}]{{4}}).)")


_patterns = cache(_Patterns)


def find_terms(text: str, folded: str, stretches: Stretches) -> Terms:
    """Terms that the source marks as such, or repeats, as it writes them."""
    marked: set[str] = set()
    counts: dict[str, int] = {}
    if stretches.classical or stretches.modern:
        marked = set(_patterns().marked.findall(folded))
        counts = _doctrinal(folded, marked)
    if modern := "。".join(folded[start:end] for start, end in stretches.modern):
        counts |= _noun_compounds(modern, marked)
    for start, end in stretches.latin:
        counts |= {pair: count for pair, count in Counter(_english_pairs(folded[start:end])).items() if count > 1}
    best = sorted(counts, key=lambda term: (-counts[term], term))[:_MOST_TERMS]
    written = {term: text[(at := folded.find(term)) : at + len(term)] for term in best}
    sure = [written[term] for term in best if term in marked and counts[term] >= _REPEATS_OF_A_SURE_TERM]
    return Terms(list(written.values()), sure)


def _doctrinal(folded: str, marked: set[str]) -> dict[str, int]:
    """Compounds that end as the terms of a teaching do: 如来藏, 四圣谛."""
    counts = Counter(map("".join, _patterns().compound.findall(folded)))
    return {word: count for word, count in counts.items() if (count > 1 or word in marked) and _is_term(word)}


@lru_cache(WORDS_KEPT)
def _is_term(word: str) -> bool:
    if word in known_names() or word[0] in characters("no_term_starts") or word[:2] in listed("no_term_openings"):
        return False
    if word[-2:] in listed("no_term_closings") or any(part in word for part in listed("no_term_parts")):
        return False
    if word[-1] in characters("loose_term_endings") and word[0] not in "三四五六七八九十":
        return word[:-1] in listed("term_stems")
    if word[-1] == "门" or (word[0] in "三四五六七八九十" and word[1] in "种个大"):
        return False
    # A word of the modern dictionary is an everyday word, unless the dictionary takes it for a name.
    return dictionary_tag(word) in ("", "nr", "nz", "ns", "nrt", "nrfg")


@lru_cache(WORDS_KEPT)
def _tags(word: str) -> tuple[str, ...]:
    """The parts of speech of a compound of two words, or nothing for any other string."""
    import rjieba

    tagged = rjieba.tag(word, False)
    if len(tagged) != 2 or any(len(part) < 2 or part in listed("vague_nouns") for part, _ in tagged):
        return ()
    return tuple(tag for _, tag in tagged)


def _noun_compounds(modern: str, marked: set[str]) -> dict[str, int]:
    """Pairs of nouns: 人间佛教. Only what is marked or repeated is shown to the segmenter."""
    counts = Counter(_patterns().four.findall(modern))
    defined = set(_patterns().defined.findall(modern))
    found = {}
    for word in {word for word, count in counts.items() if count > 1} | defined | marked:
        tags = _tags(word)
        others = [tag for tag in tags if tag not in _NOUN_TAGS]
        if not tags or word in known_names():
            continue
        # A verb can be part of a term (机器学习), but only the words around it can tell.
        if not others or (others == ["v"] and counts[word] > 1 and (word in defined or word in marked)):
            found[word] = counts[word]
    return found


def _english_pairs(block: str) -> Iterator[str]:
    # Romanised Sanskrit and Pali are Latin text too.
    if not any(word in block for word in (" the ", " is ", " and ", " of ", " to ", " are ")):
        return
    bounds = listed("english_bounds")
    for first, second in pairwise(_ENGLISH_TOKEN.finditer(block)):
        left, right = first[0], second[0]
        if len(left) < 3 or len(right) < 3 or left in bounds or right in bounds:
            continue
        if not right.endswith(("ed", "ly")) and not left.endswith(("ly", "s", "ed")):
            yield block[first.start() : second.end()]
