"""A stretch of a source round a span, to read it in place. A long book is never loaded whole."""

import hashlib
from dataclasses import dataclass

from youju.errors import UnknownSource
from youju.store.records import Scope, span_among
from youju.store.store import Store
from youju.text.spans import Span


@dataclass(frozen=True)
class Excerpt:
    span: Span
    before: str
    after: str
    characters: int  # Of the whole source.
    metadata: dict[str, str | list[str]]


def file_mark(path: str) -> str:
    """Tells apart two files' rows of one id, in an address that gives no path away."""
    return hashlib.sha256(path.encode()).hexdigest()[:8]


def excerpt(store: Store, scope: Scope, label: str, mark: str, start: int, end: int, reach: int) -> Excerpt:
    with store.reading():
        found = [id_ for id_, _, path in store.catalogue.named(label, scope) if mark in ("", file_mark(path))]
        if len(found) != 1:
            raise UnknownSource(
                f"No single source is called {label}. It may have been removed; search for its words.",
                f"找不到唯一名为 {label} 的资料。它可能已被移除，请改用检索。",
            )
        source = store.catalogue.source(found[0])
        start = min(max(start, 0), source.characters)
        end = min(max(end, start), source.characters, start + reach)
        passages = store.passages.between_offsets(found[0], min(start - reach, source.characters - 1), end + reach)
    first, text = passages[0].start, "".join(one.text for one in passages)
    span = span_among(passages, "", start, end)
    span["quote"] = text[start - first : end - first]
    before, after = text[max(start - first - reach, 0) : start - first], text[end - first : end - first + reach]
    return Excerpt(Span(**span), before, after, source.characters, source.metadata)
