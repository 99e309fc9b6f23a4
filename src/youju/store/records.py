"""What goes into the store and what comes out of it."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

# How many tokens of the next passage are indexed with each passage, so that a phrase is found across the cut.
AHEAD_TOKENS = 8
# Rows past the index's watermark join every search's candidates, so few may be left there.
TAIL_PASSAGES = 100


class Scope(NamedTuple):
    """What a query may see. The default is the whole library."""

    collections: tuple[str, ...] = ()
    within: str = ""  # The absolute path of a file or folder.


class Root(NamedTuple):
    """A path that was added. Its label begins the label of every file below it."""

    collection: str
    path: str
    label: str


class FileState(NamedTuple):
    collection: str
    path: str
    label: str
    stamp: str  # Size and times when last read; empty while it has yet to be read whole.
    problems: str = ""  # JSON: why it, or some rows of it, were skipped.


class NewPassage(NamedTuple):
    start: int
    line: int | None
    ahead: str
    text: str


class NewSource(NamedTuple):
    row_id: str
    title: str
    heading: str  # The title and other names that every passage is also found by.
    metadata: str
    pages: str
    characters: int
    digest: str
    passages: list[NewPassage]


@dataclass(frozen=True)
class Source:
    source: str
    title: str
    collection: str
    path: str
    characters: int
    metadata: dict[str, str | list[str]]


@dataclass(frozen=True)
class SourceText(Source):
    text: str


class SpanFields(TypedDict):
    source: str
    start: int
    end: int
    quote: str
    title: str
    collection: str
    path: str
    line: int | None
    page: int | None


class Passage(NamedTuple):
    id: int
    source_id: int
    start: int
    line: int | None
    ahead: str
    text: str
    source: str
    title: str
    heading: str
    pages: str
    collection: str
    path: str

    def span(self, start: int, end: int) -> SpanFields:
        """The fields of a span, from offsets into this passage. It may reach into `ahead`."""
        text = self.text + self.ahead
        return {
            "source": self.source,
            "start": self.start + start,
            "end": self.start + end,
            "quote": text[start:end],
            "title": self.title,
            "collection": self.collection,
            "path": self.path,
            "line": self.line and self.line + text.count("\n", 0, start),
            "page": bisect_right(json.loads(self.pages), self.start + start) if self.pages else None,
        }
