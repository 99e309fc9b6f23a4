"""Rank memories: by the library's own terms and weights, and by what a memory has that a passage lacks."""

import re
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from math import exp, log, log1p
from typing import NamedTuple

from youju.memory.related import related_words
from youju.search.query import FUNCTION_TOKENS, parse_query
from youju.search.terms import Terms
from youju.search.weights import MODELS
from youju.store.memories import MemoryRow
from youju.store.memory_index import MemoryView
from youju.text.dates import Period, periods_in
from youju.text.fold import fold
from youju.text.terms import BAR, is_word, key_of, tokens_of

_CANDIDATES = 50
_WITH_NEIGHBOURS = 32
_REACH, _REACH_OF_THE_BEST = 2, 8
_MOST_RELATED_TERMS = 24
_ASKS_WHEN = re.compile(r"什么时候|哪[一天年]|几[月号]|多久|\b(?:when|how long|what (?:year|date|month|day))\b")
_ASKS_NAME = re.compile(r"\b(?:which|where|who|names?|called)\b|^what \w+s? (?:did|does|has|is|was)\b")
_PROPER_NAME = re.compile(r'(?:\b(?:to|in|at|from|the|of|is|named|called) [A-Z][a-zA-Z]|"[A-Z])')
_NEWS = re.compile(r"\b(?:I|[Ww]e)(?:'ve)? (?:just|recently|finally|\w+ed|went|got|had|took|made|bought|been)\b")
_SECOND_PERSON = (" you ", " your ", "你")
_ROOT_LETTERS = 5
_YEARS_BACK = 6
# A question has these for its own sake, and what answers it seldom does.
_FRAMING = frozenset(
    tokens_of(
        key_of(
            "kind type sort mention say tell describe according likely would some any many much often thing "
            "recent during "
            "我 你 他 她 们 一 不 没 上 下 里 大 小 好 要 会 能 该 去 来 过 到 得 还 又 次 些 样 给 让 从 用 "
            "做 时 后 帮"
        )
    )
)
_FIRST_PERSON = (" i ", " my ", " we ", "我")
# Small beside a word's worth, so that use and age only order memories that match about equally.
_USE, _FRESHNESS, _HALF_LIFE_DAYS = 0.1, 0.15, 90
# What someone chose to keep counts for more than what was only recorded.
_MERE_TURN = 1.0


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
    related_in_chinese: float
    related_characters: float
    same_root: float
    speaker_named_first: float
    second_person: float
    best_in_thread: float
    repeats: float
    nearness_to_best: float
    named_share: float
    proper_names: float
    tells_news: float
    related_nearby: float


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
        self.periods += [
            one._replace(first=one.first - shift, last=one.last - shift)
            for one in self.periods[:2]
            for shift in (timedelta(round(365.25 * years)) for years in range(1, 1 + _YEARS_BACK * one.is_of_any_year))
        ]
        self.query = query = parse_query(undated, is_question=True)
        self.terms = Terms(query, view)
        self.whole_key = key_of(text)
        said = "".join(query.sequence)
        self.related = related_words(query) | {word: others for word, others in bridges.items() if word in said}
        self.asks_when = bool(_ASKS_WHEN.search(fold(text)))
        self.asks_name = bool(_ASKS_NAME.search(fold(text)))
        self.rarity = {term: self.terms.rarity[term] / (1 + 3 * (term in _FRAMING)) for term in self.terms.shares}
        self.speakers: set[str] = set()
        short = {other for others in self.related.values() for other in others if len(other) <= 2 or is_word(other)}
        characters = {
            one for others in self.related.values() for other in others if not is_word(other) for one in other
        }
        self._known = view.frequencies(short)
        self.related_characters = {
            one: self.worth_of(count) for one, count in view.frequencies(characters - {*query.tokens}).items() if count
        }
        # The stemmer keeps "injured" apart from "injury".
        self.roots = {word: word[: 1 + _ROOT_LETTERS] for word in query.tokens if len(word) > 1 + _ROOT_LETTERS}
        self.first_speaker: str | None = None

    def worth_of(self, count: int) -> float:
        size = self.view.han_passages + 50
        return max(log(size / (count + 0.5)) / log(2 * size), 0.0)

    def candidates(self, limit: int, not_thread: str) -> list[MemoryRow]:
        rare = sorted((one for one, count in self._known.items() if count), key=self._known.__getitem__)
        own, wanted = self.terms.for_index(), max(_CANDIDATES, 2 * limit)
        rows = self.view.best(own, wanted, not_thread=not_thread)
        if rare:
            # Related words have a look of their own, or a rare one would crowd out the query's.
            rows += self.view.best([*own, *rare[:_MOST_RELATED_TERMS]], wanted // 2, not_thread=not_thread)
        for period in self.periods[: 2 + 2 * _YEARS_BACK]:
            first, last = (
                datetime.combine(max(day, date(1971, 1, 1)), at).timestamp()
                for day, at in ((period.first, time.min), (min(period.last, date(2999, 1, 1)) + timedelta(7), time.max))
            )
            rows += [
                row
                for row in self.view.memories.said_between(first, last, self.view.sight, wanted)
                if row.thread != not_thread or not not_thread
            ]
        for speaker in {row.speaker for row in rows}:
            if (key := key_of(speaker)) and key in "".join(self.query.sequence):
                self.speakers.add(speaker)
                names = set(tokens_of(key))
                gone = names | {
                    first + second for first, second in self.query.pairs if first in names or second in names
                }
                self.rarity = {term: rarity for term, rarity in self.rarity.items() if term not in gone}
        self.first_speaker = min(
            self.speakers, key=lambda one: "".join(self.query.sequence).find(key_of(one)), default=None
        )
        return list({row.id: row for row in rows}.values())

    def related_worth(self, key: str) -> float:
        """For each word of the query that the memory has only in another form."""
        worth = 0.0
        for word, others in self.related.items():
            if word not in key and (found := [one for one in others if one in key]):
                own = max((self.rarity.get(part, 0.0) for part in (word, word[:2], word[-2:])), default=0.0)
                worth += min(own or 0.5, self.worth_of(min(self._known.get(one, 1) for one in found)))
        return worth


def rank(asking: Asking, limit: int, not_thread: str = "") -> list[Scored]:
    rows = asking.candidates(limit, not_thread)
    rarity, tokens = asking.rarity, asking.terms.tokens
    held = {row.id: {term for term in rarity if term in row.key} for row in rows}
    related = {row.id: asking.related_worth(row.key) for row in rows}
    own_worth = {
        row.id: (0.01 + sum(map(rarity.__getitem__, held[row.id])) + related[row.id])
        * (1 + (row.speaker in asking.speakers))
        for row in rows
    }
    rows.sort(key=lambda row: (-own_worth[row.id], -row.stamp))
    leaders = {(row.place, row.thread): row for row in reversed(rows) if row.thread}
    kept = max(_CANDIDATES, 2 * limit)
    rows = rows[:kept] + [row for row in rows[kept:] if any(_then(row, asking.periods))]
    near = asking.view.memories.around(rows[:_WITH_NEIGHBOURS], _REACH, asking.view.sight)
    near += asking.view.memories.around(rows[:2], _REACH_OF_THE_BEST, asking.view.sight)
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
        beside = (
            [turns.get((row.place, row.thread, row.turn + step)) for step in (-1, -2, 1, 2)]
            if row.thread
            else [None] * 4
        )
        theirs = [held[one.id] if one else set() for one in beside]
        gains = worth(theirs[0] - own), worth(theirs[1] - own), worth(theirs[2] - own), worth(theirs[3] - own)
        leader = leaders.get((row.place, row.thread), row)
        length, has_dates = log(len(row.text) + 20) - 4, row.periods != "[]"
        features = MemoryFeatures(
            sums[0],
            sums[1],
            sums[2],
            sums[3],
            (sums[0] + sums[1]) / total,
            max((rarity[term] for term in own if term in tokens), default=0.0),
            related[row.id],
            related[row.id] / total,
            *gains,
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
            related[row.id] * asking.query.in_chinese,
            sum(worth for character, worth in asking.related_characters.items() if character in row.key),
            sum(rarity.get(word, 0.0) for word, root in asking.roots.items() if root in row.key and word not in own),
            row.speaker == asking.first_speaker,
            log1p(sum(map(row.key.count, _SECOND_PERSON))) * bool(row.thread),
            own_worth.get(leader.id, 0.0) / own_worth[rows[0].id],
            sum(rarity[term] for term in own if term in tokens and row.key.count(term) > 1),
            own_worth.get(leader.id, 0.0) / own_worth[rows[0].id] / (1 + abs(leader.turn - row.turn) / 4),
            (sums[0] + sums[1]) / total * (row.speaker in asking.speakers),
            asking.asks_name and bool(_PROPER_NAME.search(row.text)),
            bool(row.thread and _NEWS.search(row.text)),
            max((related[one.id] for one in beside[:3] if one), default=0.0),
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
    return -_MERE_TURN * (row.role == "turn" and not row.confirmed) + (
        _FRESHNESS + _USE * min(log1p(row.uses), 3)
    ) * exp(-idle * log(2) / _HALF_LIFE_DAYS)


def units_held(one: Scored, asking: Asking) -> list[str]:
    """The meaningful pieces of the query that a memory has: words, and pairs of characters."""
    is_alone = (
        len([token for token in asking.query.tokens if token not in FUNCTION_TOKENS and token not in _FRAMING]) == 1
    )
    return [
        term
        for term in one.held
        if (term in asking.terms.tokens) == is_word(term) or is_alone
        if FUNCTION_TOKENS.isdisjoint(tokens_of(term)) and BAR not in term and not _is_idle(term)
    ]


def _is_idle(term: str) -> bool:
    return term in _FRAMING or term[0] in "我你他她" or _FRAMING.issuperset(term)


def units_of(key: str) -> list[str]:
    """A key's words and pairs of characters, without function words."""
    tokens = [BAR if token in FUNCTION_TOKENS or token == "我" else token for token in tokens_of(key)]
    pairs = (
        first + second for first, second in pairwise(tokens) if len(first + second) == 2 and BAR not in (first, second)
    )
    return list(dict.fromkeys([*filter(is_word, tokens), *pairs]))
