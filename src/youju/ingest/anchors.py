"""After sources change, find again the quotes and the sources that imports and people's decisions point at."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from youju.errors import SearchUnavailable
from youju.store.graph_reader import Uncited
from youju.store.records import QuotePlace, Scope, span_among
from youju.store.store import Store
from youju.text.fold import fold

_SENTENCE_SO_FAR = re.compile(r"(?:[^。！？.!?\n]|\n(?!\n))*")
_ENDS_SENTENCE = re.compile(r"[。！？.!?|]\W*$")
_REACH = 200


def anchor_quotes(store: Store) -> None:
    finder = QuoteFinder(store)
    found = [(one.id, place) for one in store.graph(Scope()).uncited() if (place := _find_again(finder, store, one))]
    named = store.records.decided_sources()
    if not (found or named):
        return
    with store.writing():
        for relation_id, place in found:
            store.graph_writer.anchor(relation_id, place)
        for row_id, _, *fingerprint in named:
            for source_id in store.catalogue.same_as(*fingerprint)[:1]:
                store.records.follow_source(row_id, store.catalogue.fingerprint(source_id))


def _find_again(finder: "QuoteFinder", store: Store, one: Uncited) -> QuotePlace | None:
    quote, home, scope = one.row.quote, one.row.home or "", Scope((one.collection,))
    was_found = one.known_sources is not None
    # Someone else's copy of a quote may be punctuated differently; a confirmed one must be as it was.
    places = chain.from_iterable(
        finder.in_source(quote, source_id, any_punctuation=not was_found)
        for source_id, *_ in (store.catalogue.named(home, scope) if home else ())
    )
    if was_found or not home:
        # A renamed file is a newer source. An older one that says the same is not the one that was confirmed.
        places = chain(places, finder.anywhere(quote, scope, newer_than=one.known_sources or 0))
    with suppress(SearchUnavailable):  # What was stored is safe, and the next sync looks again.
        return next((place for place in places if not was_found or place.surroundings == one.surroundings), None)
    return None


class QuoteFinder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._passages = lru_cache(maxsize=64)(store.passages.of_source)

    def in_source(self, quote: str, source_id: int, *, any_punctuation: bool = False) -> Iterator[QuotePlace]:
        passages = self._passages(source_id)
        text = "".join(passage.text for passage in passages)
        for start, end in _places_of(quote, text, any_punctuation) if quote.strip() else ():
            before = _sentence_so_far(text[max(start - _REACH, 0) : start][::-1])
            after = "" if _ENDS_SENTENCE.search(text, start, end) else _sentence_so_far(text[end : end + _REACH])
            is_row = text[start] == "|"
            yield QuotePlace(
                source_id, span_among(passages, text, start, end), "" if is_row else f"{before[::-1]}…{after}"
            )

    def anywhere(self, quote: str, scope: Scope, *, newer_than: int = 0) -> Iterator[QuotePlace]:
        from youju.search.phrases import Phrase

        candidates = self._store.view(scope).each(Phrase(quote).index_terms)
        for _, source_id in sorted({(one.source, one.source_id) for one in candidates if one.source_id > newer_than}):
            yield from self.in_source(quote, source_id)

    def find(self, scope: Scope, quote: str, source_id: int | None, start: int | None) -> QuotePlace | None:
        """At a known place, or else wherever it stands first."""
        places = self.anywhere(quote, scope) if source_id is None else self.in_source(quote, source_id)
        return next((place for place in places if start in (None, place.span["start"])), None)


def _sentence_so_far(text: str) -> str:
    found = _SENTENCE_SO_FAR.match(text)
    return "".join(filter(str.isalnum, fold(found[0] if found else "")))


def _places_of(quote: str, text: str, any_punctuation: bool) -> Iterator[tuple[int, int]]:
    """As it is written, and then in either script with its lines broken anywhere."""
    start = -1
    while (start := text.find(quote, start + 1)) >= 0:
        yield start, start + len(quote)
    if kept := [one for one in fold(quote) if (one.isalnum() if any_punctuation else not one.isspace())]:
        pattern = (r"[\W_]*" if any_punctuation else r"\s*").join(map(re.escape, kept))
        yield from (found.span() for found in re.finditer(pattern, fold(text)))
