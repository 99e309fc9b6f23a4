"""Everyday words that stand for each other. People seldom ask for a memory in the words that they stored it in."""

from functools import cache
from pathlib import Path

from youju.search.query import Query
from youju.text.terms import BAR, is_word, key_of, stems

_LONGEST_WORD = 4
_MOST_RELATED = 40


@cache
def _lines(language: str) -> str:
    """Each word has a space on both sides, so that finding one is a substring search, with no table to build."""
    text = Path(__file__).with_name(f"related_{language}.txt").read_text(encoding="utf-8").replace("\n", " \n ")
    return f"\n {' '.join(stems(text.split(' '))) if language == 'en' else text} \n"


def related_words(query: Query) -> dict[str, list[str]]:
    """For words of the query, as keys, the keys of the words that may stand for them."""
    related: dict[str, list[str]] = {}
    sequence, at = query.sequence, 0
    while at < len(sequence):
        length = 1
        for size in range(1 if is_word(sequence[at]) else _LONGEST_WORD, 0, -1):
            run = sequence[at : at + size]
            if len(run) == size and BAR not in run and (others := _others("".join(run), query.in_chinese)):
                related["".join(run)], length = others, size
                break
        at += length
    return related


def is_listed(word: str) -> bool:
    return f" {word} " in _lines("zh")


def _others(key: str, in_chinese: bool) -> list[str]:
    lines, wanted = _lines("zh" if in_chinese else "en"), f" {key.strip()} "
    found: list[str] = []
    at = lines.find(wanted)
    while at >= 0:
        start, end = lines.rfind("\n", 0, at), lines.index("\n", at)
        # A category finds its members, and a member does not find its fellows.
        if "|" not in lines[start:at]:
            found += lines[start:end].replace("|", "").split()
        at = lines.find(wanted, end)
    keys = (one if one > "~" else key_of(one) if in_chinese else f" {one} " for one in found)
    return [one for one in dict.fromkeys(keys) if one != key][:_MOST_RELATED]
