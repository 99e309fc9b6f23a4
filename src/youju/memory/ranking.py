"""Rank memories: by the library's own terms and weights, and by what a memory has that a passage lacks."""

import re
from collections import defaultdict
from datetime import date, datetime, time
from math import exp, log, log1p
from typing import NamedTuple

from youju.memory.related import related_words
from youju.search.matching import Terms
from youju.search.query import FUNCTION_TOKENS, parse_query
from youju.search.weights import MODELS
from youju.store.memories import MemoryRow
from youju.store.memory_index import MemoryView
from youju.text.dates import Period, periods_in
from youju.text.fold import fold
from youju.text.terms import BAR, is_word, key_of, tokens_of

_CANDIDATES = 30
_WITH_NEIGHBOURS = 16
_REACH = 2
_MOST_RELATED_TERMS = 24
_ASKS_WHEN = re.compile(r"什么时候|哪[一天年]|几[月号]|多久|\b(?:when|how long|what (?:year|date|month|day))\b")
_FIRST_PERSON = (" i ", " my ", " we ", "我")
# Small beside a word's worth, so that use and age only order memories that match about equally.
_USE, _FRESHNESS, _HALF_LIFE_DAYS = 0.1, 0.15, 90


class MemoryFeatures(NamedTuple):
    """Sums of the rarity of the query's terms, or shares of that. The speakers' names are not among the terms."""

    words: float
    characters: float
    pairs_of_words: float
    pairs_of_characters: float
    share: float
    rarest: float
    related: float
    related_share: float
    gain_before: float
    gain_two_before: float
    gain_after: float
    gain_two_after: float
    asked_before: float
    share_nearby: float
    share_in_thread: float
    speaker_named: float
    said_then: float
    said_soon_after: float
    speaks_of_then: float
    gives_a_date: float
    has_dates: float
    log_length: float
    log_length_in_chinese: float
    asks: float
    first_person: float
    opens_thread: float


class Scored(NamedTuple):
    row: MemoryRow
    score: float
    features: MemoryFeatures
    held: set[str]  # The query's terms that it has.


class Asking:
    """One query against one view."""

    def __init__(self, text: str, view: MemoryView, bridges: dict[str, list[str]], today: date) -> None:
        self.view = view
        self.periods = periods_in(text, today)
        undated = text
        for period in self.periods:
            undated = undated.replace(period.words, " , ") if period.words.strip() != text.strip() else undated
        self.query = query = parse_query(undated, is_question=True)
        self.terms = Terms(query, view)
        said = "".join(query.sequence)
        self.related = related_words(query) | {word: others for word, others in bridges.items() if word in said}
        self.asks_when = bool(_ASKS_WHEN.search(fold(text)))
        self.rarity = {term: self.terms.rarity[term] for term in self.terms.shares}
        self.speakers: set[str] = set()
        short = {other for others in self.related.values() for other in others if len(other) <= 2 or is_word(other)}
        self._known = view.frequencies(short)

    def candidates(self, limit: int, not_thread: str) -> list[MemoryRow]:
        rare = sorted((one for one, count in self._known.items() if count), key=self._known.__getitem__)
        own, wanted = self.terms.for_index(), max(_CANDIDATES, 2 * limit)
        rows = self.view.best(own, wanted, not_thread=not_thread)
        if rare:
            # Related words have a look of their own, or a rare one would crowd out the query's.
            rows += self.view.best([*own, *rare[:_MOST_RELATED_TERMS]], wanted // 2, not_thread=not_thread)
        for period in self.periods[:2]:
            first, last = (datetime.combine(max(day, date(1971, 1, 1)), at).timestamp() for day, at in ((period.first, time.min), (period.last, time.max)))
            rows += [row for row in self.view.memories.said_between(first, last, self.view.sight, wanted) if row.thread != not_thread or not not_thread]
        for speaker in {row.speaker for row in rows}:
            if (key := key_of(speaker)) and key in "".join(self.query.sequence):
                self.speakers.add(speaker)
                names = set(tokens_of(key))
                gone = names | {first + second for first, second in self.query.pairs if first in names or second in names}
                self.rarity = {term: rarity for term, rarity in self.rarity.items() if term not in gone}
        return list({row.id: row for row in rows}.values())

    def related_worth(self, key: str) -> float:
        """For each word of the query that the memory has only in another form."""
        worth = 0.0
        for word, others in self.related.items():
            if word not in key and (found := [one for one in others if one in key]):
                own = max((self.rarity.get(part, 0.0) for part in (word, word[:2], word[-2:])), default=0.0)
                commonest = min(self._known.get(one, 1) for one in found)
                size = self.view.han_passages + 50
                worth += min(own or 0.5, log(size / (commonest + 0.5)) / log(2 * size))
        return worth


def rank(asking: Asking, limit: int, not_thread: str = "") -> list[Scored]:
    rows = asking.candidates(limit, not_thread)
    rarity, tokens = asking.rarity, asking.terms.tokens
    held = {row.id: {term for term in rarity if term in row.key} for row in rows}
    related = {row.id: asking.related_worth(row.key) for row in rows}
    rows.sort(key=lambda row: (-sum(map(rarity.__getitem__, held[row.id])) - related[row.id], -row.stamp))
    rows = rows[: max(_CANDIDATES, 2 * limit)] + [row for row in rows[max(_CANDIDATES, 2 * limit) :] if _then(row, asking.periods)[0]]
    near = asking.view.memories.around(rows[:_WITH_NEIGHBOURS], _REACH, asking.view.sight) + rows[_WITH_NEIGHBOURS:]
    rows = list({row.id: row for row in rows + near}.values())
    turns, threads = {}, defaultdict[tuple[str, str], set[str]](set)
    for row in rows:
        if row.id not in held:
            held[row.id], related[row.id] = {term for term in rarity if term in row.key}, asking.related_worth(row.key)
        if row.thread:
            turns[row.place, row.thread, row.turn] = row
            threads[row.place, row.thread] |= held[row.id]
    total = sum(rarity[term] for term in rarity if term in tokens) or 1.0

    def worth(terms: set[str]) -> float:
        return sum(rarity[term] for term in terms if term in tokens)

    scored = []
    for row in rows:
        own, sums = held[row.id], [0.0] * 4
        for term in own:
            sums[2 * (term not in tokens) + (not is_word(term))] += rarity[term]
        beside = [turns.get((row.place, row.thread, row.turn + step)) for step in (-1, -2, 1, 2)] if row.thread else [None] * 4
        theirs = [held[one.id] if one else set() for one in beside]
        length, has_dates = log(len(row.text) + 20) - 4, row.periods != "[]"
        features = MemoryFeatures(
            *sums,
            (sums[0] + sums[1]) / total,
            max((rarity[term] for term in own if term in tokens), default=0.0),
            related[row.id],
            related[row.id] / total,
            *(worth(terms - own) for terms in theirs),
            worth(theirs[0]) if beside[0] and "?" in beside[0].text[-80:].replace("？", "?") else 0.0,
            worth(own.union(*theirs)) / total,
            worth(threads[row.place, row.thread] if row.thread else own) / total,
            row.speaker in asking.speakers,
            *_then(row, asking.periods),
            asking.asks_when and has_dates,
            has_dates,
            length * (not asking.query.in_chinese),
            length * asking.query.in_chinese,
            row.text.rstrip().endswith(("?", "？")),
            log1p(sum(map(row.key.count, _FIRST_PERSON))) * bool(row.thread),
            row.turn in (1, 2),
        )
        scored.append(Scored(row, MODELS["memory"](features) + _strength(row, asking.view.sight.now), features, own))
    return sorted(scored, key=lambda one: (-one.score, -one.row.stamp, -one.row.id))


def _then(row: MemoryRow, periods: list[Period]) -> tuple[bool, bool, bool]:
    """Whether it was said on a day that the query names, or in the week after, or speaks of such a day."""
    if not periods:
        return False, False, False
    said, days = date.fromisoformat(row.at[:10]), re.findall(r'"(\d{4}-\d\d-\d\d)", "(\d{4}-\d\d-\d\d)"\]', row.periods)
    return (
        any(one.first <= said <= one.last for one in periods),
        any(0 < (said - one.last).days <= 7 for one in periods),
        any(first <= str(one.last) and str(one.first) <= last for first, last in days for one in periods),
    )


def _strength(row: MemoryRow, now: float) -> float:
    idle = max(now - max(row.stamp, row.used), 0) / 86400
    return (_FRESHNESS + _USE * min(log1p(row.uses), 3)) * exp(-idle * log(2) / _HALF_LIFE_DAYS)


def units_held(one: Scored, asking: Asking) -> list[str]:
    """The meaningful pieces of the query that a memory has: words, and pairs of characters."""
    is_alone = len([token for token in asking.query.tokens if token not in FUNCTION_TOKENS]) == 1
    return [
        term
        for term in one.held
        if (term in asking.terms.tokens) == is_word(term) or is_alone
        if FUNCTION_TOKENS.isdisjoint(tokens_of(term)) and BAR not in term
    ]
