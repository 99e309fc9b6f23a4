"""Make running text of a PDF's lines: drop page numbers and running heads, and mend what line ends cut."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from youju.ingest.readers.pdf_lines import CHINESE, HYPHEN, Line

Page = list[Line]

_PAGE_NUMBER = re.compile(r"[-–—·第 ]*(?:Page )?(\d{1,4})(?: ?(?:/|of) ?\d+)?[-–—·页頁 ]*")
_MOST_RUNNING_LINES = 2
_LETTER = r"[^\W\u3000-\U0010ffff]"
_CUT_WORD = re.compile(f"({_LETTER}{{1,40}})[-\u2010{HYPHEN}]$")
_FIRST_WORD = re.compile(f"{_LETTER}{{0,40}}")
_SUFFIXES = {"able", "ability", "less", "ship", "hood"}  # Words of their own too.
_STOP = re.compile("[。！？!?][”’」』）)⁰¹²³⁴-⁹]*$")
_ITEM = re.compile(r"[•●■◆▪\uf000-\uf0ff]|[-*] |\d{1,3}(?:[、)）]|[.．](?!\d))|[（(]?[一二三四五六七八九十]+[、）)]")
# In ems. A line may stop short, since punctuation takes the character before it down to the next.
_SHORTEST_WRAPPED, _RAGGED, _WIDEST_LEADING = 8, 2.2, 2.7


def flowed(pages: list[Page]) -> list[str]:
    """The text of each page, with what parts it from the next."""
    pages = _without_running_lines(_without_page_numbers(pages))
    lines = [line for page in pages for line in page]
    texts = iter(_joined(lines))
    return ["".join(next(texts) for _ in page) for page in pages]


def _without_page_numbers(pages: list[Page]) -> list[Page]:
    """A number alone on an outermost line is the page's if it keeps step with another page's."""
    found = {
        (at, line): int(number[1]) - at
        for at, page in enumerate(pages)
        if page
        for line in (page[0], page[-1], min(page, key=_height), max(page, key=_height))
        if (number := _PAGE_NUMBER.fullmatch(line.text))
    }
    offsets = Counter(offset for _, offset in {(at, offset) for (at, _), offset in found.items()})
    dropped = {place for place, offset in found.items() if offsets[offset] > 1}
    return [[line for line in page if (at, line) not in dropped] for at, page in enumerate(pages)]


def _height(line: Line) -> float:
    return line.y


def _without_running_lines(pages: list[Page]) -> list[Page]:
    """Heads and feet go only where sentences run over pages: on a form or a slide, such a line may be the content."""
    forms = {(at, line): _forms(line, at) for at, page in enumerate(pages) for line in _set_apart(page)}
    counts = Counter(form for _, form in {(at, form) for (at, _), some in forms.items() for form in some})
    least = 2 if len(pages) < 6 else 3
    running = {place for place, some in forms.items() if any(counts[form] >= least for form in some)}
    bodies = [[line for line in page if (at, line) not in running] for at, page in enumerate(pages)]
    return bodies if any(_runs_over(*pair) for pair in pairwise(bodies) if all(pair)) else pages


def _set_apart(page: Page) -> Iterator[Line]:
    """The outermost lines above and below, if space or smaller type sets them apart. A note ends in a full stop."""
    usual = sorted(line.size for line in page)[len(page) // 2] if page else 0
    for is_top in (True, False):
        inward = sorted(page, key=_height, reverse=is_top)[: 3 * _MOST_RUNNING_LINES + 1]
        for count, (line, inner) in enumerate(pairwise(inward), 1):
            if line.size > 1.15 * usual or abs(line.y - inward[0].y) > _MOST_RUNNING_LINES * usual:
                break
            if abs(line.y - inner.y) > 1.6 * usual or line.size < 0.85 * inner.size:
                yield from (one for one in inward[:count] if not re.search(r"(?<!et al)[.。]$", one.text))
                break


def _forms(line: Line, at: int) -> set[tuple[object, ...]]:
    """What a running line shares with others: its height and its words, with one number counting the pages."""
    text, y = "".join(line.text.split()), round(line.y)
    numbers = list(re.finditer(r"(?<!\d)\d{1,4}(?!\d)", line.text))[:12]
    counted = {
        (y, line.text[: one.start()].replace(" ", ""), int(one[0]) - at, line.text[one.end() :].replace(" ", ""))
        for one in numbers
    }
    return {(y, text), *counted}


def _runs_over(page: Page, following: Page) -> bool:
    last, first = page[-1], following[0]
    is_cut = last.text[-1].isalnum() or last.text[-1] in f",，、-{HYPHEN}"
    return is_cut and _is_long(last) and _is_alike(last, first) and not first.text[0].isupper()


def _is_long(line: Line) -> bool:
    return line.is_prose and line.right - line.left >= _SHORTEST_WRAPPED * line.size


def _is_alike(line: Line, other: Line) -> bool:
    return other.is_prose and abs(line.size - other.size) <= 0.1 * line.size


def _joined(lines: Sequence[Line]) -> list[str]:
    """Each line with its end: a line break, or nothing where a word or a Chinese sentence goes on."""
    texts = [line.text for line in lines]
    wrapped, words = _wrapped_in_chinese(lines), None
    for at, (line, following) in enumerate(pairwise(lines)):
        cut = line.text[-1] in f"-\u2010{HYPHEN}" and _CUT_WORD.search(texts[at][-41:])
        if cut and (rest := _first_word(following.text)) and _is_alike(line, following._replace(is_prose=True)):
            words = words or _unbroken_words(lines)
            in_chain = "-" in (cut.string[: cut.start()][-1:], following.text[len(rest) :][:1])
            texts[at] = texts[at][:-1] + "-" * _is_compound(cut[1], rest, words, in_chain=in_chain)
            # The break moves to the word's end, since a line of twice the width would make a heading of the one before.
            if not CHINESE.search(following.text):
                texts[at + 1] = following.text.replace(" ", "\n", 1)
        elif at in wrapped:
            ends = line.text[-1] + following.text[0]
            texts[at] += "" if re.search(f"{CHINESE.pattern}|[—…·“”]", ends) else " "
        else:
            texts[at] += "\n"
    return [text.replace(HYPHEN, "-") for text in texts]


def _first_word(text: str) -> str:
    return found[0] if (found := _FIRST_WORD.match(text)) else ""


def _wrapped_in_chinese(lines: Sequence[Line]) -> set[int]:
    """The lines that fill their column and go on in the next. With no full stop in them all, they are a list."""
    wrapped: set[int] = set()
    start = 0
    for at in range(len(lines)):
        if at + 1 == len(lines) or not _is_full(lines, at):
            if any(re.search("[。！？]", line.text) for line in lines[start : at + 1]):
                wrapped.update(range(start, at))
            start = at + 1
    return wrapped


def _is_full(lines: Sequence[Line], at: int) -> bool:
    line, following = lines[at : at + 2]
    if not (CHINESE.search(line.text) and _is_long(line) and _is_alike(line, following)):
        return False
    if _STOP.search(line.text) or _ITEM.match(following.text) or line.y - following.y > _WIDEST_LEADING * line.size:
        return False
    column = (
        one.right
        for one in lines[max(at - 2, 0) : at + 3]
        if _is_alike(line, one) and abs(one.left - line.left) < 4 * line.size and CHINESE.search(one.text)
    )
    return max(column) - line.right < (_RAGGED + 0.6 * len(_first_word(following.text))) * line.size


def _unbroken_words(lines: Sequence[Line]) -> set[str]:
    """Words and hyphenated pairs that stand within a line: the document's own dictionary."""
    text = "\n".join(line.text for line in lines).lower()
    text = re.sub(f"\\b{_LETTER}++[-\u2010{HYPHEN}]\n{_LETTER}*+", " ", text)
    return {"", *re.findall(r"\w+", text), *re.findall(r"\b(?=(\w++-\w+))", text)}


def _is_compound(first: str, second: str, words: set[str], *, in_chain: bool) -> bool:
    """Whether the hyphen is part of the spelling, as in well-known, out-of-date, Sino-Tibetan and GPT-4."""
    if not (first + second).isalpha() or (second[:1].isupper() and not first.isupper()):
        return True
    first, second = first.lower(), second.lower()
    if first + second in words:
        return False
    if f"{first}-{second}" in words or (first == "self" and len(second) > 4) or (in_chain and first in words):
        return True
    return second not in _SUFFIXES and all(len(part) > 3 and part in words for part in (first, second))
