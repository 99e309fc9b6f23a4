"""Follow shared entities from the best passages to those that answer the rest of a question.

Passages are chosen one at a time. Each choice weighs what a passage adds to those chosen before it, and how it is
linked to them: by a rare name or a common one, and whether it is about that entity or only mentions it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from youju.graph.vocabulary import Vocabulary
from youju.search.matching import Match
from youju.search.terms import Terms
from youju.search.weights import MODELS
from youju.store.index import name_term
from youju.store.records import Passage
from youju.store.store import View
from youju.text.fold import fold
from youju.text.terms import BAR, key_of, tokens_of

CHOSEN = 6
_FOLLOWED = 4
_MOST_LINKS = 16
_BY_MENTION = 6
_ABOUT_EACH = 3
_COMMONEST_LINK = 300
_LEAD_IN = (8, 32)  # Characters of a key: in Chinese, and in English.
_LONGER_NAME = re.compile(" [A-Z]")


class HopFeatures(NamedTuple):
    """Shares of the query, or rarities, from 0 to 1."""

    rank: float
    was_found: float
    below_best: float
    cover: float
    gain: float
    gain_over_first: float
    title_in_query: float
    title_gain: float
    about_named: float
    rarest_gain: float
    pairs_gain: float
    linked_cover: float
    names_chosen: float
    mentions_with_gain: float
    about: float
    about_in_context: float
    about_led_in: float
    about_early: float
    about_unfollowed: float
    about_from_named: float
    mentions: float
    mentions_in_context: float
    mentions_led_in: float


class Link(NamedTuple):
    """A name in a chosen passage."""

    rarity: float
    context: float  # How much of the query its sentence holds.
    lead_in: float  # How much of the query stands just before it.
    earliness: float
    is_asked: bool


@dataclass
class Stop:
    """A passage that may be chosen."""

    passage: Passage
    held: set[str]
    in_title: set[str]
    title_in_query: bool
    names: set[str]
    match: Match | None = None
    rank: int | None = None
    about: set[str] = field(default_factory=set)
    links: dict[str, Link] = field(default_factory=dict)
    is_followed: bool = False  # Whether a passage about one of its names has been chosen.


class Subjects(NamedTuple):
    vocabulary: Vocabulary
    passages: dict[str, list[int]]  # The first passage of each source about an entity.
    of_source: dict[int, str]


def _subjects(view: View) -> Subjects:
    rows = view.graph.subjects()
    passages = defaultdict(list)
    for key, _, _, passage_id in rows:
        passages[key].append(passage_id)
    return Subjects(
        Vocabulary((key, name) for key, name, _, _ in rows), passages, {id_: key for key, _, id_, _ in rows}
    )


class Journey:
    def __init__(self, terms: Terms, view: View, matches: list[Match]) -> None:
        self._terms = terms
        self._view = view
        self._subjects = view.store.caches.in_memory("subjects", view.graph, lambda: _subjects(view))
        self._asked = "".join(terms.query.sequence).replace(BAR, "")
        self._best_score = matches[0].score
        self.chosen: list[Stop] = []
        self._named = self._subjects_in(terms.query.text)
        self.open = {match.passage.id: self._stop(match.passage, match, rank) for rank, match in enumerate(matches)}
        self._seen = set(self.open)
        self._visit([id_ for key in sorted(self._named) for id_ in self._subjects.passages[key][:_ABOUT_EACH]])
        self.choose(matches[0].passage.id)

    def choose(self, passage_id: int) -> None:
        stop = self.open.pop(passage_id)
        for origin in self.chosen:
            origin.is_followed |= any(not origin.links[name].is_asked for name in stop.about & origin.links.keys())
        self.chosen.append(stop)
        stop.match = stop.match or Match(stop.passage, self._terms)
        if len(self.chosen) > _FOLLOWED:
            return
        stop.names |= self._subjects_in(stop.passage.text)
        counts = self._view.frequencies(map(name_term, stop.names | stop.about))
        stop.links = links = self._links(stop, stop.match, counts)
        followed = sorted(links, key=lambda name: (-links[name].rarity * (0.2 + links[name].context), name))
        found = [
            id_ for name in followed[: 2 * _MOST_LINKS] for id_ in self._subjects.passages.get(name, ())[:_ABOUT_EACH]
        ]
        shared = [
            name for name in [*stop.about, *followed] if counts[name_term(name)] > 1 and key_of(name) not in self._asked
        ]
        if shared:
            held = set().union(*(one.held for one in self.chosen))
            lacking = [term for term in self._terms.for_index() if term not in held]
            found += self._view.linked(list(map(name_term, shared[:_MOST_LINKS])), lacking, _BY_MENTION)
        self._visit(found)

    def _subjects_in(self, text: str) -> set[str]:
        """One English word names a subject only with its capital, and not as part of a longer name."""
        return {
            key
            for start, end, key in self._subjects.vocabulary.find(fold(text))
            if " " in key or not key.isascii() or (text[start].isupper() and not _LONGER_NAME.match(text, end))
        }

    def _links(self, stop: Stop, match: Match, counts: dict[str, int]) -> dict[str, Link]:
        terms, links, most = self._terms, {}, log(self._view.size + 2)
        for name in stop.names - stop.about:
            tokens, count = key_of(name), counts[name_term(name)]
            if name in self._subjects.passages and len(tokens_of(tokens)) <= 1 + (not name.isascii()):
                # A short title may be a common word, which extraction seldom takes for a name.
                count = max(count, self._view.frequencies([tokens])[tokens] // 2)
            if count <= _COMMONEST_LINK:
                holding = [number for number, key in enumerate(match.keys) if tokens in key]
                before = [key[: key.index(tokens)] for key in map(match.keys.__getitem__, holding)]
                lead_in = BAR.join(terms.reworded(key[-_LEAD_IN[name.isascii()] :]) for key in before)
                links[name] = Link(
                    1 - log(max(count, 1)) / most,
                    max(map(match.sentence_covers.__getitem__, holding), default=0.0),
                    terms.cover(term for term in match.counts if term in lead_in and term not in stop.in_title),
                    1 / (1 + holding[0]) if holding else 0.0,
                    tokens in self._asked,
                )
        return links

    def features(self) -> dict[int, HopFeatures]:
        held = set().union(*(stop.held for stop in self.chosen))
        return {passage_id: self._features(stop, held) for passage_id, stop in self.open.items()}

    def _features(self, stop: Stop, held: set[str]) -> HopFeatures:
        terms, chosen = self._terms, self.chosen
        about, mentions, named = [(0.0,) * 6], [(0.0,) * 3], 0.0
        for origin in chosen:
            for name in origin.links.keys() & (stop.names | stop.about):
                rarity, context, lead_in, earliness, is_asked = origin.links[name]
                if is_asked:
                    named = max(named, rarity * (name in stop.about))
                elif name in stop.about:
                    is_open = not origin.is_followed and (origin.title_in_query or origin is chosen[0])
                    about.append(
                        (
                            rarity,
                            rarity * context,
                            lead_in**0.5,
                            rarity * earliness,
                            rarity * is_open,
                            rarity * origin.title_in_query,
                        )
                    )
                else:
                    mentions.append((rarity, rarity * context, lead_in**0.5))
        best_about, best_mention = (list(map(max, zip(*links, strict=True))) for links in (about, mentions))
        names_chosen = any(origin.about & stop.names and not origin.title_in_query for origin in chosen)
        gain = terms.cover(stop.held - held)
        return HopFeatures(
            0.0 if stop.rank is None else 1 / (1 + stop.rank),
            stop.rank is not None,
            1.0 if stop.rank is None or not stop.match else min(1.0, (self._best_score - stop.match.score) / 15),
            terms.cover(stop.held),
            gain,
            terms.cover(stop.held - chosen[0].held),
            stop.title_in_query,
            terms.cover(stop.in_title.difference(*(origin.in_title for origin in chosen))),
            named,
            max((terms.rarity[term] for term in stop.held - held if term in terms.tokens), default=0.0),
            terms.covers(stop.held - held)[1],
            bool(best_about[0] or best_mention[0]) * terms.cover(stop.held - chosen[0].in_title) ** 0.5,
            names_chosen,
            best_mention[0] * gain**0.5,
            *best_about,
            *best_mention,
        )

    def _visit(self, passage_ids: list[int]) -> None:
        new = [id_ for id_ in dict.fromkeys(passage_ids) if id_ not in self._seen]
        self._seen.update(new)
        self.open |= {passage.id: self._stop(passage) for passage in self._view.passages.get(new)}

    def _stop(self, passage: Passage, match: Match | None = None, rank: int | None = None) -> Stop:
        heading = match.heading_key if match else key_of(passage.heading)
        in_title = {term for term in self._terms.shares if term in heading}
        key = "" if match else self._terms.reworded(key_of(passage.text))
        held = in_title | (set(match.counts) if match else {term for term in self._terms.shares if term in key})
        subject = self._subjects.of_source.get(passage.source_id)
        is_named = subject in self._named
        names = set(filter(None, passage.names.split("\t")))
        return Stop(passage, held, in_title, is_named, names, match, rank, {subject} if subject else set())


def with_hops(terms: Terms, view: View, matches: list[Match], limit: int) -> list[Match]:
    """The best match stays first. Scores after it only keep the order."""
    journey = Journey(terms, view, matches)
    while journey.open and len(journey.chosen) < min(CHOSEN, limit):
        features = journey.features()
        journey.choose(max(features, key=lambda id_: MODELS["hop"](features[id_])))
    ordered = [stop.match for stop in journey.chosen if stop.match]
    for stop in journey.chosen:
        if stop.match and stop.rank is None:
            stop.match.hopped = True
    ordered += [match for match in matches if match not in ordered]
    for match, score in zip(ordered, [one.score for one in matches] + [matches[-1].score] * CHOSEN, strict=False):
        match.score = score
    return ordered
