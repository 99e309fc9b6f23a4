"""HTML and XHTML: the text that a reader of the page sees, without its navigation."""

import re
from collections.abc import Mapping

from lxml import etree

from youju.ingest.readers.document import Document
from youju.ingest.readers.layout import joined, one_line, raised, row_blocks, unwrapped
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
    return Document(joined(page.blocks), page.title or own_title(page.heading), metadata=metadata_of(page.fields))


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


class _Page:
    """Takes the parser's events and gathers blocks of text."""

    def __init__(self) -> None:
        self.blocks: list[str] = []
        self.title = ""
        self.heading = ""
        self.fields: dict[str, str] = {}
        self._pieces: list[str] = []
        self._rows: list[list[list[str]]] = []  # The open table rows, outermost first: cells, each a list of blocks.
        self._row_depth = 0
        self._unseen_depth = 0
        self._preformatted_depth = 0
        self._is_raised = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._unseen_depth or _is_unseen(tag, attributes):
            self._unseen_depth += 1
            return
        if _BLOCK.fullmatch(tag):
            self._end_block()
        if tag == "br":
            self._pieces.append(_BREAK)
        elif tag == "sup":
            self._is_raised = True
        elif tag == "pre":
            self._preformatted_depth += 1
        elif tag == "tr":
            self._row_depth += 1
            if self._row_depth <= _DEEPEST_ROW:
                self._rows.append([[]])
        elif tag in ("td", "th") and self._rows:
            self._rows[-1].append([])
        elif tag == "meta":
            if name := _META_NAMES.get((attributes.get("name") or attributes.get("property", "")).lower()):
                self.fields.setdefault(name, attributes.get("content", ""))
        elif tag == "link" and attributes.get("rel") == "canonical":
            self.fields["url"] = attributes.get("href", "")

    def data(self, text: str) -> None:
        if not self._unseen_depth:
            self._pieces.append(raised(text) if self._is_raised else text)

    def end(self, tag: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
        elif tag == "sup":
            self._is_raised = False
        elif tag == "title":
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
                    self._keep(row_blocks(self._rows.pop()))

    def close(self) -> None:
        self._end_block()

    def _end_block(self) -> str:
        if text := self._take_text():
            self._keep(re.split("\n{2,}", text))
        return text

    def _take_text(self) -> str:
        text = "".join(self._pieces)
        self._pieces.clear()
        if self._preformatted_depth:
            return text.replace(_BREAK, "\n").strip()
        return "\n".join(line.strip() for line in _SPACE.sub(" ", unwrapped(text)).split(_BREAK)).strip()

    def _keep(self, blocks: list[str]) -> None:
        (self._rows[-1][-1] if self._rows else self.blocks).extend(blocks)
