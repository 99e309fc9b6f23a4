"""Measure how much of a query a passage holds."""

from functools import cached_property

from youju.search.terms import Terms
from youju.store.records import Passage
from youju.text.sentences import sentences
from youju.text.terms import BAR, key_of


class Match:
    """One passage read against the terms."""

    def __init__(self, passage: Passage, terms: Terms) -> None:
        self.passage = passage
        self.terms = terms
        self.score = 0.0
        self.bonus = 0.0  # From vectors.
        self.close_piece: tuple[int, int] | None = None  # The part that vectors found near the query in meaning.
        self.hopped = False  # Reached through a shared entity, perhaps with no word of the query.
        self.sentences = sentences(passage.text) or [(0, 0)]
        self.keys = [terms.reworded(key_of(passage.text[start:end])) for start, end in self.sentences]
        self.key = BAR.join(self.keys)
        self.heading_key = key_of(passage.heading)
        self.counts = {term: count for term in terms.shares if (count := self.key.count(term))}
        self.in_heading = {term for term in terms.shares if term in self.heading_key}
        self.in_sentence = [{term for term in self.counts if term in key} for key in self.keys]

    @cached_property
    def sentence_covers(self) -> list[float]:
        return list(map(self.terms.cover, self.in_sentence))

    @cached_property
    def best(self) -> int:
        """The sentence that says most of the query, counting what the title says for less."""
        beyond_title = [self.terms.cover(held - self.in_heading) for held in self.in_sentence]
        return max(range(len(self.keys)), key=lambda number: beyond_title[number] + self.sentence_covers[number] / 4)
