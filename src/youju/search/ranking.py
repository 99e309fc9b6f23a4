"""The one ranker: the index proposes passages, and their own text decides the order."""

from itertools import islice
from math import log
from typing import NamedTuple

from youju.search.matching import Match
from youju.search.phrases import Phrase
from youju.search.terms import Terms
from youju.search.weights import MODELS
from youju.store.records import Passage
from youju.store.store import View
from youju.text.sentences import PASSAGE_BYTES
from youju.text.terms import BAR, is_word, tokens_of

CANDIDATES = 12
_WHOLE_CANDIDATES = 3
# Folding merges 後 with 后, and for one character alone only a wide look finds the form that was typed.
_CANDIDATES_FOR_ONE_CHARACTER = 300
# Small, so that it orders equals and does not hold the other script against a better passage.
_AS_TYPED_BONUS = 0.3
_WHOLE_QUERY_AS_TYPED_BONUS = 5.0
_SHORTEST_QUERY = 5
# A passage that holds nearly all of the query in two sentences leaves nothing to hop for.
_NEARLY_ALL = 0.9
# One that holds hardly any of its pairs of characters is no place to start from.
_HARDLY_ANY = 0.2


class PassageFeatures(NamedTuple):
    """Shares of the query, from 0 to 1, unless the name says otherwise."""

    repeated_tokens: float
    repeated_pairs: float
    tokens: float
    pairs: float
    title_tokens: float
    title_pairs: float
    share_of_title_named: float
    sentence_tokens: float
    sentence_pairs: float
    sentence_alone: float
    two_sentences: float
    longest_run: float
    log_length: float


def passage_features(match: Match) -> PassageFeatures:
    terms, held = match.terms, match.in_sentence
    length = len(match.key.encode()) / PASSAGE_BYTES
    # BM25's saturation (Robertson and Zaragoza, 2009), with k1 = 1.2 and b = 0.5.
    damping = 0.6 + 0.6 * length
    repeated = [
        sum(shares[term] * count / (count + damping) for term, count in match.counts.items() if term in shares)
        for shares in (terms.tokens, terms.pairs)
    ]
    title = [token for token in tokens_of(match.heading_key.partition(BAR)[0]) if token != BAR]
    best = match.best
    near = [held[best] | match.in_heading | other for other in held[max(best - 1, 0) : best + 2]]
    return PassageFeatures(
        repeated[0],
        repeated[1],
        *terms.covers(match.in_heading.union(match.counts)),
        *terms.covers(match.in_heading),
        sum(token in terms.tokens for token in title) / len(title) if title else 0.0,
        *terms.covers(held[best] | match.in_heading),
        max(match.sentence_covers),
        max(map(terms.cover, near)),
        terms.longest_run(match.key) / len(terms.query.sequence),
        log(0.1 + length),
    )


def rank(terms: Terms, view: View, limit: int) -> list[Match]:
    """At least `limit` passages where there are so many, best first."""
    matches = [Match(passage, terms) for passage in _candidates(terms, view, max(CANDIDATES, limit))]
    matches = [match for match in matches if match.counts or match.in_heading]
    if view.embed and (vector := view.embed(terms.query.text)) is not None:
        from youju.search.meaning import fuse

        matches = fuse(matches, terms, view, vector)
    rescore(matches)
    return matches


def may_hop(terms: Terms, matches: list[Match]) -> bool:
    if not matches or terms.query.phrases or len(terms.query.tokens) < _SHORTEST_QUERY:
        return False
    best = matches[0]
    if terms.query.in_chinese and terms.covers(best.in_heading.union(best.counts))[1] < _HARDLY_ANY:
        return False
    near = best.in_heading.union(*best.in_sentence[max(best.best - 1, 0) : best.best + 2])
    return terms.covers(near)[0] < _NEARLY_ALL or (terms.query.gap is not None and terms.cover(near) < _NEARLY_ALL)


def rescore(matches: list[Match]) -> None:
    """Scores the matches and sorts them."""
    for match in matches:
        match.score = MODELS["passage"](passage_features(match)) + match.bonus
        if typed := match.terms.query.characters_as_typed:
            text = match.passage.text
            match.score += _AS_TYPED_BONUS * sum(map(text.__contains__, typed)) / len(typed)
            match.score += _WHOLE_QUERY_AS_TYPED_BONUS * (match.terms.query.text in text)
    matches.sort(key=lambda match: (-match.score, match.passage.source, match.passage.start))


def _candidates(terms: Terms, view: View, limit: int) -> list[Passage]:
    query = terms.query
    if query.phrases:
        phrases = [Phrase(text) for text in query.phrases]
        needed = [term for phrase in phrases for term in phrase.index_terms]
        found = view.each(needed, terms.for_index())
        return list(islice((one for one in found if all(phrase.find(one, view)[1] for phrase in phrases)), limit))
    if len(query.tokens) == 1 and not is_word(query.tokens[0]):
        found_widely = view.best(query.tokens, max(limit, _CANDIDATES_FOR_ONE_CHARACTER))
        found_widely.sort(key=lambda passage: query.text not in passage.text)
        return found_widely[:limit]
    best = view.best(terms.for_index(), limit)
    if query.gap is None and len(query.tokens) > 2 and not any(query.text in passage.text for passage in best):
        # BM25 may prefer a dozen passages that repeat parts of the query to the one that has it whole.
        whole = view.best(
            [], _WHOLE_CANDIDATES, all_of=[term for term in terms.frequency if term not in query.tokens] or query.tokens
        )
        best = list(dict.fromkeys(best + whole))
    return best
