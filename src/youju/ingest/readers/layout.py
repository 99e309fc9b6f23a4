"""How the text of a structured format is laid out: blocks, table rows and pages."""

import re
from collections.abc import Iterable

from youju.text.fold import HAN

# Characters that are written with no space between them: Han, kana and full-width punctuation.
UNSPACED = f"{HAN}\u3001-\u303f\uff01-\uff60"
_WRAP_IN_CHINESE = re.compile(f"(?<=[{UNSPACED}])[ \t]*+\n[ \t\n]*+(?=[{UNSPACED}])")

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def unwrapped(text: str) -> str:
    """Drop the line breaks between Chinese characters, where a space would split a word."""
    return _WRAP_IN_CHINESE.sub("", text) if "\n" in text else text


def one_line(text: str) -> str:
    return " ".join(unwrapped(text).split())


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, blocks)))


def row_line(cells: Iterable[str]) -> str:
    """The filled cells between bars, or "" when there are none."""
    filled = " | ".join(filter(None, map(one_line, cells)))
    return f"| {filled} |" if filled else ""


def paged(pages: Iterable[str], *, between: str) -> tuple[str, tuple[int, ...]]:
    """The pages as one text, and where each begins. An empty page begins where the next one does."""
    parts, starts, length = [], [], 0
    for page in pages:
        starts.append(length)
        if page:
            parts.append(page)
            length += len(page) + len(between)
    text = between.join(parts)
    return text, tuple(min(start, len(text)) for start in starts)


def raised(text: str) -> str:
    """A number set as a superscript, such as a note's mark, must not join the number before it."""
    return text.translate(_RAISED) if re.search(r"^\s*[-+−–]?(?:\d|$)|\d$", text) else text


def lowered(text: str, *, after: str) -> str:
    """A subscript stays apart from a number, as in 101₂. After a letter it is left as people type it: H2O."""
    return text.translate(_LOWERED) if after[-1:].isdigit() else text


def struck(text: str) -> str:
    """Marked as in Markdown, so that it can be found, and is no evidence."""
    return re.sub(r"\S(?:.*\S)?", r"~~\g<0>~~", text)


def run_together(pieces: list[str]) -> str:
    """Neighbours that are both struck out get one pair of marks."""
    return re.sub(r"(?<=[^~\s])~~~~(?=[^~\s])", "", "".join(pieces))
