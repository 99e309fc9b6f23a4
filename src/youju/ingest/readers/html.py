"""HTML and XHTML: the text that a reader of the page sees, without its navigation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from lxml import etree

from youju.ingest.readers.document import Document
from youju.ingest.readers.grid import Cell, span_of, table_blocks
from youju.ingest.readers.layout import joined, lowered, one_line, raised, run_together, struck, unwrapped
from youju.ingest.readers.metadata import metadata_of, own_title, real_title
from youju.ingest.readers.plain import read_text
from youju.settings import OWN_OUTPUT_MARK

_UNSEEN = re.compile("script|style|nav|noscript|template|iframe|svg|select|button|annotation|rt|rp|rtc")
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|div|dl|dt|fieldset|figcaption|figure|footer|form"
    "|h[1-6]|header|hr|legend|li|main|ol|p|pre|section|summary|table|td|th|title|tr|ul"
)
_NAVIGATION_ROLES = {"navigation", "search", "menu", "menubar", "doc-pagebreak"}
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SHIFTING_STYLE = re.compile(r"vertical-align\s*:\s*(sup|sub)", re.IGNORECASE)
_META_NAMES = {"author": "author", "date": "date", "article:published_time": "date", "og:url": "url"}
_SPACE = re.compile("[ \t\n\f\xa0]+")
_DEEPEST_ROW = 32  # Each row hands all its text to the one round it, so deeper ones are read as plain blocks.
_BREAK = "\0"  # Stands for <br> until the white space around it is settled. Text never holds it.


def read(path: str) -> Document:
    markup = read_text(path)
    return Document(OWN_OUTPUT_MARK) if OWN_OUTPUT_MARK in markup[:200] else parse(markup)


def parse(markup: str) -> Document:
    page = _Page()
    # Events rather than a tree: libxml2 stops building one, silently, where unclosed tags nest too deep.
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    etree.fromstring(markup.encode(), parser)
    text = joined(_blocks(page.parts))
    return Document(text, page.title or own_title(page.heading), metadata=metadata_of(page.fields))


def _is_unseen(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in ("html", "body"):  # Pages often hide these until a script has run.
        return False
    return bool(
        _UNSEEN.fullmatch(tag)
        or attributes.get("hidden", "until-found") != "until-found"
        or attributes.get("role") in _NAVIGATION_ROLES
        or attributes.get("epub:type") == "pagebreak"
        or _HIDING_STYLE.search(attributes.get("style", ""))
    )


_Part = str | list[Cell]  # A block of text, or a row that waits for the rest of its table.


def _blocks(parts: list[_Part]) -> Iterator[str]:
    for kind, same in groupby(parts, key=type):
        if kind is str:
            yield from map(str, same)
        else:
            yield from table_blocks([row for row in same if isinstance(row, list)])


class _Page:
    """Takes the parser's events and gathers blocks of text."""

    def __init__(self) -> None:
        self.parts: list[_Part] = []
        self.title = ""
        self.heading = ""
        self.fields: dict[str, str] = {}
        self._pieces: list[str] = []
        # The open table rows, outermost first. Each cell has its parts so far.
        self._rows: list[list[tuple[Cell, list[_Part]]]] = []
        self._row_depth = 0
        self._unseen_depth = 0
        self._preformatted_depth = 0
        self._shifts = [""]  # For each open element: sup, sub or neither.
        self._struck = [False]  # For each open element.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._unseen_depth or _is_unseen(tag, attributes):
            self._unseen_depth += 1
            return
        styled = _SHIFTING_STYLE.search(attributes.get("style", ""))
        self._shifts.append(tag if tag in ("sup", "sub") else styled[1].lower() if styled else self._shifts[-1])
        is_struck = tag in ("del", "s", "strike") or "line-through" in attributes.get("style", "")
        self._struck.append(is_struck or self._struck[-1])
        if _BLOCK.fullmatch(tag):
            self._shifts[-1] = ""
            self._end_block()
        if tag == "br":
            self._pieces.append(_BREAK)
        elif tag == "pre":
            self._preformatted_depth += 1
        elif tag == "tr":
            self._row_depth += 1
            if self._row_depth <= _DEEPEST_ROW:
                self._rows.append([(Cell([]), [])])  # For text that strays outside the cells.
        elif tag in ("td", "th") and self._rows:
            columns, rows = span_of(attributes.get("colspan")), span_of(attributes.get("rowspan"))
            self._rows[-1].append((Cell([], columns, rows, is_head=tag == "th"), []))
        elif tag == "meta":
            if name := _META_NAMES.get((attributes.get("name") or attributes.get("property", "")).lower()):
                self.fields.setdefault(name, attributes.get("content", ""))
        elif tag == "link" and attributes.get("rel") == "canonical":
            self.fields["url"] = attributes.get("href", "")

    def data(self, text: str) -> None:
        if self._unseen_depth:
            return
        if self._shifts[-1] == "sub":
            text = lowered(text, after=self._pieces[-1] if self._pieces else "")
        text = raised(text) if self._shifts[-1] == "sup" else text
        self._pieces.append(struck(text) if self._struck[-1] else text)

    def end(self, tag: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
            return
        self._shifts.pop()
        self._struck.pop()
        if tag == "title":
            self.title = self.title or real_title(one_line(self._take_text()))
        elif _BLOCK.fullmatch(tag):
            text = self._end_block()
            if tag == "h1":
                self.heading = self.heading or one_line(text)
            elif tag == "pre":
                self._preformatted_depth -= 1
            elif tag == "tr":
                self._row_depth -= 1
                if self._row_depth < _DEEPEST_ROW:
                    stray, *cells = (cell._replace(blocks=list(_blocks(parts))) for cell, parts in self._rows.pop())
                    self._keep([*stray.blocks, cells])
            elif tag == "table":
                self._keep([""])  # Parts it from a table that follows at once.

    def close(self) -> None:
        self._end_block()

    def _end_block(self) -> str:
        if text := self._take_text():
            self._keep(re.split("\n{2,}", text))
        return text

    def _take_text(self) -> str:
        text = run_together(self._pieces)
        self._pieces.clear()
        if self._preformatted_depth:
            return text.replace(_BREAK, "\n").strip()
        return "\n".join(line.strip() for line in _SPACE.sub(" ", unwrapped(text)).split(_BREAK)).strip()

    def _keep(self, parts: Sequence[_Part]) -> None:
        (self._rows[-1][-1][1] if self._rows else self.parts).extend(parts)
