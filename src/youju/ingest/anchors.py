"""Find again the quotes of confirmed and imported relations, after their sources have changed."""

import re
from collections.abc import Iterator
from functools import lru_cache

from youju.store.graph_reader import Uncited
from youju.store.records import Scope, SpanFields, span_among
from youju.store.store import Store
from youju.text.fold import fold


def anchor_quotes(store: Store) -> None:
    if not (uncited := store.graph(Scope()).uncited()):
        return
    finder = QuoteFinder(store)
    found = [(one.id, place) for one in uncited if (place := _find_again(finder, store, one))]
    with store.writing():
        for relation_id, (source_id, span) in found:
            placed = (span["quote"], span["start"], span["line"], span["page"], span["source"])
            store.graph_writer.anchor(relation_id, source_id, placed)


def _find_again(finder: "QuoteFinder", store: Store, one: Uncited) -> tuple[int, SpanFields] | None:
    quote, home = one.row.quote, one.row.home or ""
    scope = Scope((one.collection,))
    for source_id, *_ in store.catalogue.named(home, scope) if home else ():
        # Someone else's copy of a quote may be punctuated differently; a confirmed one must be as it was.
        if span := finder.in_source(quote, source_id, any_punctuation=one.known_sources is None):
            return source_id, span
    if home and one.known_sources is None:
        return None
    # A renamed file is a newer source. An older one that happens to say the same is not the one that was confirmed.
    return next(finder.anywhere(quote, scope, newer_than=one.known_sources or 0), None)


class QuoteFinder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._passages = lru_cache(maxsize=64)(store.passages.of_source)

    def in_source(self, quote: str, source_id: int, *, any_punctuation: bool = False) -> SpanFields | None:
        passages = self._passages(source_id)
        text = "".join(passage.text for passage in passages)
        if not quote.strip() or not (place := _place_of(quote, text, any_punctuation)):
            return None
        return span_among(passages, text, *place)

    def anywhere(self, quote: str, scope: Scope, *, newer_than: int = 0) -> Iterator[tuple[int, SpanFields]]:
        from youju.search.phrases import Phrase

        candidates = self._store.view(scope).each(Phrase(quote).index_terms)
        for _, source_id in sorted({(one.source, one.source_id) for one in candidates if one.source_id > newer_than}):
            if span := self.in_source(quote, source_id):
                yield source_id, span


def _place_of(quote: str, text: str, any_punctuation: bool) -> tuple[int, int] | None:
    if (start := text.find(quote)) >= 0:
        return start, start + len(quote)
    kept = [
        character for character in fold(quote) if (character.isalnum() if any_punctuation else not character.isspace())
    ]
    found = kept and re.search((r"[\W_]*" if any_punctuation else r"\s*").join(map(re.escape, kept)), fold(text))
    return found.span() if found else None
