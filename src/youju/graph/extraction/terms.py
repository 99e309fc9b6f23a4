"""Candidates for the terms that recur in a collection. A candidate is cheap, and few become concepts."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise

from youju.graph.extraction.lexicon import IDEOGRAPH, character_class, characters, dictionary_tag, known_names, listed
from youju.graph.extraction.stretches import Stretches

_MOST_TERMS = 300
_ENGLISH_TOKEN = re.compile(r"[a-z]+(?:-[a-z]+)*|[^a-z\s]|\n\n")
_NOUN_TAGS = ("n", "vn", "nz", "an", "j", "l", "b", "ng")


class _Patterns:
    def __init__(self) -> None:
        inside = f"[^\0-\u33ff\ua000-\uffff{character_class('term_bounds')}]"
        self.marked = re.compile(
            f"[谓为之名叫做作「“『](?:(?<=[「“『])|(?<=所谓|名为|称为|谓之|是名|叫做|称作|叫作))({inside}{{3,6}})(?!{inside})"
        )
        self.topic = re.compile(
            f"者(?<={inside}{{3}}.)(?=[,。])(?:"
            + "|".join(f"(?<=(?<![{IDEOGRAPH}])({inside}{{{width}}}).)" for width in (3, 4, 5))
            + ")"
        )
        self.compound = re.compile(
            f"[{character_class('term_endings')}](?!{inside})(?<={inside}{{3}})(?:"
            + "|".join(f"(?<=(?<!{inside})({inside}{{{width}}}))" for width in (3, 4, 5))
            + ")"
        )
        self.run = re.compile(f"{inside}{inside}{{2,}}")


_patterns = cache(_Patterns)


def find_terms(text: str, folded: str, stretches: Stretches) -> list[str]:
    """Terms that the source marks as such, or repeats, as it writes them."""
    counts: Counter[str] = Counter()
    patterns = _patterns()
    if stretches.classical or stretches.modern:
        marked = patterns.marked.findall(folded) + list(map("".join, patterns.topic.findall(folded)))
        counts.update(map("".join, patterns.compound.findall(folded)))
        counts.update(filter(_ends_as_term, marked + marked))
    terms = {word: count for word, count in counts.items() if count > 1 and _is_term(word)}
    for start, end in stretches.modern:
        terms |= _noun_compounds(folded[start:end])
    for start, end in stretches.latin:
        terms |= _english_compounds(folded[start:end])
    best = sorted(terms, key=terms.__getitem__, reverse=True)[:_MOST_TERMS]
    return [text[at : at + len(term)] if (at := folded.find(term)) >= 0 else term for term in best]


def _ends_as_term(word: str) -> bool:
    return word[-1] in characters("term_endings") or _is_noun_compound(word)


@lru_cache(maxsize=100_000)
def _is_term(word: str) -> bool:
    if word in known_names() or word in listed("no_terms") or word[0] in characters("no_term_starts"):
        return False
    if word[:2] in listed("no_term_openings") or word[-2:] in listed("no_term_closings"):
        return False
    return dictionary_tag(word) in ("", "n", "nr", "nz", "ns", "nrt", "nrfg", "l")


@lru_cache(maxsize=100_000)
def _is_noun_compound(word: str) -> bool:
    import rjieba

    tagged = rjieba.tag(word, False)
    return len(tagged) > 1 and all(tag in _NOUN_TAGS and len(part) > 1 for part, tag in tagged)


def _noun_compounds(block: str) -> dict[str, int]:
    """Pairs of nouns that occur together more than once. Only what repeats is shown to the segmenter."""
    grams = Counter(gram for run in _patterns().run.findall(block) for gram in _edges(run))
    return {gram: count for gram, count in grams.items() if count > 1 and _is_noun_compound(gram) and _is_term(gram)}


def _edges(run: str) -> tuple[str, ...]:
    return (run[:4], run[-4:]) if len(run) > 4 else (run,)


def _english_compounds(block: str) -> dict[str, int]:
    pairs = Counter(_english_pairs(block))
    return {pair: count for pair, count in pairs.items() if count > 1}


def _english_pairs(block: str) -> Iterator[str]:
    if " the " not in block and " is " not in block and " and " not in block:
        return
    bounds = listed("english_bounds")
    for first, second in pairwise(_ENGLISH_TOKEN.findall(block)):
        if len(first) > 2 and len(second) > 2 and first not in bounds and second not in bounds:
            if not second.endswith(("ed", "ly")) and not first.endswith(("ly", "s")):
                yield f"{first} {second}"
