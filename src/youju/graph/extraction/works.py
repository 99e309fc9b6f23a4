"""Titles of works: those in brackets, and the bare titles of catalogues and citations."""

import re
from collections.abc import Iterator
from functools import cache

from youju.graph.extraction.found import Name
from youju.graph.extraction.lexicon import IDEOGRAPH, character_class, characters, is_common, is_han, listed

_LONGEST_BARE_TITLE = 16
_NUMBER = "[一二三四五六七八九十百廿卅两0-9]"
_BRACKETED = (
    ("《", re.compile(r"《([^《》。]{1,80})》")),
    ("〈", re.compile(r"〈([^〈〉《》。]{2,60})〉")),
    ("「", re.compile(f"「([{IDEOGRAPH}]{{2,14}}[经论疏钞传录记集])」")),
)
_LINE_BREAK = re.compile(r"\s*\n\s*")
# 《法华经·普门品》 cites the sutra.
_CHAPTER = re.compile(f"(?<=[{IDEOGRAPH}]{{2}})(?<=[经论律书传记志录集子语])[·.•‧・]")
_BARE_ENDING = re.compile(
    f"[经论律疏钞传录记集](?<=[{IDEOGRAPH}]{{3}})"
    f"(?:(?P<counted>(?=[ (]?{_NUMBER}{{1,4}}卷|卷第?{_NUMBER}|卷[上中下]))|(?<=[经论])(?=[云曰]))"
)


def bracketed_works(text: str, folded: str) -> Iterator[Name]:
    for opening, pattern in _BRACKETED:
        if opening not in folded:
            continue
        for match in pattern.finditer(folded):
            title, (start, end) = match[1], match.span(1)
            if opening == "「" and not _is_quoted_title(title):
                continue
            if chapter := _CHAPTER.search(title):
                end = start + chapter.start()
            written = text[start:end]
            name = _LINE_BREAK.sub(" " if title.isascii() else "", written).strip()
            if title.count("\n") <= 2 and any(map(str.isalpha, name)) and name not in listed("no_titles"):
                start += len(written) - len(written.lstrip())
                yield Name(start, start + len(written.strip()), "work", name)


def _is_quoted_title(title: str) -> bool:
    return not (set(title) & characters("never_in_titles") or is_common(title[-2:]) or title in listed("no_titles"))


@cache
def _bare_title() -> re.Pattern[str]:
    """Matches the reversed text, from a title's last character to the word that introduces it."""
    outside = character_class("never_in_titles", "before_titles")
    return re.compile(f"(?:(?![{outside}])[{IDEOGRAPH}]|(?<=来)如|(?<=说)所|若(?=[般兰]))+")


def bare_works(text: str, folded: str) -> Iterator[Name]:
    for match in _BARE_ENDING.finditer(folded):
        end = match.end()
        backwards = folded[max(end - _LONGEST_BARE_TITLE - 1, 0) : end][::-1]
        run = _bare_title().match(backwards)
        length = run.end() if run else 0
        start = end - length
        if not 3 <= length <= (_LONGEST_BARE_TITLE if match["counted"] is not None else 7):
            continue
        title = folded[start:end]
        before = folded[start - 1] if start else " "
        if is_han(before) and before not in characters("before_titles"):
            continue
        # With nothing but a full stop before it, only a short run is a title and no more.
        if match["counted"] is None and length > 5 and title[0] not in "大佛":
            continue
        if title not in listed("no_titles") and title[-2:] not in listed("no_titles"):
            yield Name(start, end, "work", text[start:end])
