"""A source's [[wiki links]] lead nowhere once it is quoted, so they are shown as their words alone."""

import re

_LINK = re.compile(
    r"!?\[\[(?:[^\[\]|\n]*\|([^\[\]\n]+)|#?([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?)\]\]"
    # A stretch of context may begin or end inside a link.
    r"|\A\[?([^\[\]\n]*)\]\]|\[\[([^\[\]\n]*)\]?\Z"
)


def link_marks(text: str) -> set[int]:
    """The offsets of all that is not a link's own words."""
    return {
        at
        for link in _LINK.finditer(text)
        for at in range(*link.span())
        if not link.start(link.lastindex or 0) <= at < link.end(link.lastindex or 0)
    }


def unlinked(text: str) -> str:
    return _LINK.sub(lambda link: link[link.lastindex or 0], text)
