"""What goes into the store and what comes out of it."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from youju.text.tiers import Tier

# How many tokens of the next passage are indexed with each passage, so that a phrase is found across the cut.
AHEAD_TOKENS = 8
# The length of the part of a digest that comes from the content.
CONTENT_DIGITS = 32
# Rows past the index's watermark join every search's candidates, so few may be left there.
TAIL_PASSAGES = 100


# Only synced files follow their folder. The rows of an imported graph can be quoted, but are not searched.
FileKind = Literal["synced", "imported", "graph"]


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
    kind: FileKind
    label: str
    stamp: str  # Size and times when last read; empty while it has yet to be read whole.
    problems: str = ""  # JSON: why it, or some rows of it, were skipped.


class NewPassage(NamedTuple):
    start: int
    line: int | None
    ahead: str
    names: str  # The keys of the entities that it mentions, joined by tabs.
    text: str


class NameRow(NamedTuple):
    key: str
    qualifier: str  # What tells it from a namesake: a year of birth, a title's brackets, or "@" and a curated id.
    name: str
    type: str
    role: Literal["subject", "listed", "mention", "term", "model"]
    mentions: int
    born: int | None = None
    detail: str = ""


class AliasRow(NamedTuple):
    alias_key: str
    alias: str
    key: str
    qualifier: str
    identifying: bool


class End(NamedTuple):
    """One end of a relation, as its source names it."""

    key: str
    qualifier: str
    name: str
    type: str


class RelationRow(NamedTuple):
    key: str  # From the two ends and the predicate, so that it survives re-indexing.
    subject: End
    predicate: str
    object: End
    tier: Tier
    quote: str
    start: int | None  # None while the quote has not been found.
    line: int | None = None
    page: int | None = None
    home: str | None = None  # The label of the source that should hold the quote, when another owns the relation.


class SourceGraph(NamedTuple):
    names: Sequence[tuple[object, ...]] = ()  # As in NameRow. Plain tuples pass between processes five times as fast.
    mentions: str = ""  # JSON: start, end and the number of its row in `names`, for each mention in turn.
    aliases: Sequence[AliasRow] = ()
    relations: Sequence[RelationRow] = ()


class NewSource(NamedTuple):
    row_id: str
    title: str
    heading: str  # The title and other names that every passage is also found by.
    metadata: str
    pages: str
    characters: int
    digest: str  # Of the content, then of how its graph was extracted.
    passages: list[NewPassage]
    graph: SourceGraph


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


class QuotePlace(NamedTuple):
    source_id: int
    span: SpanFields
    surroundings: str  # The rest of the quote's sentence, which may deny it.


class Passage(NamedTuple):
    id: int
    source_id: int
    start: int
    line: int | None
    ahead: str
    names: str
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


def span_among(passages: list[Passage], text: str, start: int, end: int) -> SpanFields:
    """The fields of a span, from all of a source's passages and offsets into its whole text."""
    passage = passages[bisect_right(passages, start, key=lambda one: one.start) - 1]
    span = passage.span(start - passage.start, end - passage.start)
    span["quote"] = text[start:end]
    return span
