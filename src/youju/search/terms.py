"""Weigh a query's terms against a collection."""

from collections.abc import Iterable
from math import log
from typing import Protocol

from youju.search.paraphrases import paraphrases_in
from youju.search.query import FUNCTION_TOKENS, Query
from youju.text.terms import BAR, is_word, tokens_of

# Counted as extra passages that hold no term, so that a word in a tiny library's only passage is still rare.
_UNSEEN_PASSAGES = 50
_FUNCTION_WEIGHT = 0.25
# The index is asked for the rarest terms only; common ones cost the most time and decide the least.
_MOST_INDEX_TERMS = 48
_POSTINGS_BUDGET = 30_000
_FEWEST_INDEX_TERMS = 6


class Counted(Protocol):
    """Passages or memories, as far as weighing terms needs them."""

    han_passages: int
    word_passages: int

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]: ...


class Terms:
    """A query's tokens and pairs of tokens, each with its share of the query."""

    def __init__(self, query: Query, view: Counted) -> None:
        self.query = query
        self._view = view
        han_pairs = [first + second for first, second in query.pairs if not (is_word(first) or is_word(second))]
        self.paraphrases = {} if not query.is_question else paraphrases_in("".join(query.sequence))
        reworded = [other for others in self.paraphrases.values() for other in others if len(tokens_of(other)) <= 2]
        self.frequency = view.frequencies([*query.tokens, *han_pairs, *reworded])
        self.rarity = {term: self._rarity(term) for term in self.frequency}
        for token in FUNCTION_TOKENS.intersection(query.tokens):
            self.rarity[token] *= _FUNCTION_WEIGHT
        for first, second in query.pairs:
            pair = first + second
            if pair not in self.rarity:
                self.rarity[pair] = (self.rarity[first] + self.rarity[second]) / 2
            if first in FUNCTION_TOKENS or second in FUNCTION_TOKENS:
                self.rarity[pair] /= 2
        self.tokens = self._shares(query.tokens)
        self.pairs = self._shares(first + second for first, second in query.pairs)
        # One measure for both, in which a query of a single token can still be covered whole.
        self.shares = {term: share / (2 if self.pairs else 1) for term, share in (self.tokens | self.pairs).items()}

    def for_index(self) -> list[str]:
        present = [term for term, count in self.frequency.items() if count]
        present = [term for term in present if term not in FUNCTION_TOKENS] or present
        chosen: list[str] = []
        postings = 0
        for term in sorted(present, key=self.frequency.__getitem__)[:_MOST_INDEX_TERMS]:
            postings += self.frequency[term]
            if postings > _POSTINGS_BUDGET and len(chosen) >= _FEWEST_INDEX_TERMS:
                break
            chosen.append(term)
        return chosen

    def reworded(self, key: str) -> str:
        """The key, followed by the query's own word for anything that it says another way."""
        for word, others in self.paraphrases.items():
            if word not in key and any(map(key.__contains__, others)):
                key += BAR + word
        return key

    def cover(self, held: Iterable[str]) -> float:
        return sum(map(self.shares.__getitem__, held))

    def covers(self, held: Iterable[str]) -> tuple[float, float]:
        """The share of the tokens, and of the pairs."""
        tokens = pairs = 0.0
        for term in held:
            if term in self.tokens:
                tokens += self.tokens[term]
            else:
                pairs += self.pairs[term]
        return tokens, pairs if self.pairs else tokens

    def longest_run(self, key: str) -> int:
        """The most tokens of the query that stand in the key side by side and in order."""
        sequence, longest, start = self.query.sequence, 0, 0
        while start + longest < len(sequence):
            run = sequence[start : start + longest + 1]
            if BAR not in run and "".join(run) in key:
                longest += 1
            else:
                start += 1
        return longest

    def _rarity(self, term: str) -> float:
        """Inverse document frequency from 0 to 1, among the passages of the term's own script."""
        count = self.frequency[term]
        passages = max(count, self._view.word_passages if is_word(term) else self._view.han_passages) + _UNSEEN_PASSAGES
        return log(passages / (count + 0.5)) / log(2 * passages)

    def _shares(self, terms: Iterable[str]) -> dict[str, float]:
        weights = {term: self.rarity[term] for term in terms}
        total = sum(weights.values())
        return {term: weight / total for term, weight in weights.items()}
