"""Entities and the relations between them, as one caller may see them."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from youju.errors import InvalidInput
from youju.graph.identity import Identities
from youju.graph.model import Entity, Mention, Relation
from youju.graph.relation_types import ASSOCIATED, RelationTypes, relation_types
from youju.graph.settings import user_relations
from youju.graph.vocabulary import Vocabulary
from youju.store.graph_reader import Cited
from youju.store.records import Scope, span_among
from youju.store.store import Store
from youju.text.fold import fold
from youju.text.spans import Evidence

Triple = tuple[str, str, str]


class Network:
    """Remembers what it has read, so make a new one for each request."""

    def __init__(self, store: Store, scope: Scope, *, shares: bool = True) -> None:
        self.store = store
        self.identities = Identities(store, scope, shares=shares)
        self.graph = self.identities.graph
        self._last: tuple[set[str], dict[Triple, list[Cited]]] = set(), {}

    def afresh(self) -> "Network":
        """One that has concluded nothing yet, for reading the whole graph as it is now."""
        return Network(self.store, self.graph.scope, shares=False)

    @cached_property
    def types(self) -> RelationTypes:
        return relation_types(user_relations(self.store.shelf))

    def predicates(self, wordings: str | Iterable[str]) -> frozenset[str]:
        """A mistyped kind is an error, since an empty result would be a wrong answer."""
        found = set()
        for wording in [wordings] if isinstance(wordings, str) else wordings:
            if not (read := self.types.read(wording)) and wording not in self.graph.predicates():
                known = ", ".join(self.graph.predicates())
                raise InvalidInput(
                    f"There is no kind of relation called {wording!r}. The graph has: {known}.",
                    f"没有名为 {wording!r} 的关系。图谱中现有：{known}。",
                )
            found |= {wording, read[0] if read else wording}
            if wording in self.types:  # A table's own wording, such as "mother of", is of that kind too.
                found |= {one for one in self.graph.predicates() if (self.types.read(one) or [""])[0] == wording}
        return frozenset(found)

    def select(self, source_id: int | None, entity: Entity | None, predicates: frozenset[str]) -> list[Relation]:
        if source_id is not None:
            triples = self.triples(self.graph.relations_in(source_id))
        else:
            triples = self.triples_of([entity.id]) if entity else self.triples(self.graph.relations())
        return self.relations_from(
            {
                triple: rows
                for triple, rows in triples.items()
                if (not entity or entity.id in triple[::2]) and (not predicates or triple[1] in predicates)
            }
        )

    def triples_of(self, entity_ids: Iterable[str]) -> dict[Triple, list[Cited]]:
        wanted = set(entity_ids)
        if wanted != self._last[0]:  # An answer asks for the same entity's more than once.
            self.identities.load_entities(wanted)
            keys = {key for one in wanted for key in self.identities.keys_of(one)}
            triples = self.triples(self.graph.relations_of(keys))
            self._last = (
                wanted,
                {triple: rows for triple, rows in triples.items() if not wanted.isdisjoint(triple[::2])},
            )
        return self._last[1].copy()

    def triples_between(self, one: str, other: str) -> dict[Triple, list[Cited]]:
        ends = [other[1:]] if other.startswith("=") else self.identities.keys_of(other)
        triples = self.triples(self.graph.relations_between(self.identities.keys_of(one), ends))
        return {triple: rows for triple, rows in triples.items() if {one, other} == set(triple[::2])}

    def triples(self, rows: list[Cited]) -> dict[Triple, list[Cited]]:
        """Rows that say the same thing of the same entities, together."""
        identities = self.identities
        identities.load(end.key for one in rows for end in (one.row.subject, one.row.object) if end.type != "value")
        triples = defaultdict(list)
        for one in rows:
            subject, object_ = (identities.id_of(end, one.source_id) for end in (one.row.subject, one.row.object))
            if object_ < subject and self.types[one.row.predicate].symmetric:
                subject, object_ = object_, subject
            if subject != object_:
                triples[subject, one.row.predicate, object_].append(one)
        return triples

    def relations_from(self, triples: dict[Triple, list[Cited]], limit: int | None = None) -> list[Relation]:
        """Curated first, then by how many sources state each."""
        chosen = sorted(triples, key=lambda one: strength(one, triples[one]))[:limit]
        self.identities.load_entities(end for triple in chosen for end in triple[::2])
        return [self.relation(triples[triple]) for triple in chosen]

    def relation(self, rows: list[Cited]) -> Relation:
        rows = sorted(rows, key=_clarity)
        evidence: dict[tuple[int, int | None], Evidence] = {}
        for one in rows:
            evidence.setdefault((one.source_id, one.row.start), evidence_of(one))
        first, kind = rows[0].row, self.types[rows[0].row.predicate]
        subject, object_ = (self.identities.entity_of(end, rows[0].source_id) for end in (first.subject, first.object))
        return Relation(
            first.key, subject, kind.id, object_, kind.label, not kind.symmetric, first.tier, (*evidence.values(),)
        )

    def mentions(self, source_id: int) -> list[Mention]:
        """What extraction found in the source, and where the collection's vocabulary occurs in it."""
        passages, identities = self.store.passages.of_source(source_id), self.identities
        rows = sorted(self.graph.names_in(source_id))
        packed = json.loads(self.graph.mentions_in(source_id))
        identities.load_whole(row.key for row in rows)
        found = {
            start: (end, identities.entity_of(rows[number], source_id))
            for start, end, number in zip(packed[::3], packed[1::3], packed[2::3], strict=True)
        }
        starts, own, text = sorted(found), {row.key: row for row in rows}, "".join(one.text for one in passages)
        for start, end, key in self._vocabulary.find(fold(text)):
            at = bisect_right(starts, end - 1)
            if not (at and found[starts[at - 1]][0] > start):
                named = [identities.entity_of(own[key], source_id)] if key in own else identities.named(key)
                # With namesakes, a bare occurrence is none of them in particular.
                found[start] = (end, named[0] if len(named) == 1 else Entity(key, text[start:end], named[0].type))
        return [
            Mention(**span_among(passages, text, start, end), entity=entity)
            for start, (end, entity) in sorted(found.items())
        ]

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        def build() -> Vocabulary:
            return Vocabulary(self.graph.vocabulary(self.identities.least_term_sources))

        return self.store.caches.in_memory("vocabulary", self.graph, build)


def _clarity(cited: Cited) -> tuple[object, ...]:
    """Sorts first the quote that a reader can check best: confirmed, naming both ends, and short."""
    row = cited.row
    unnamed = sum(end.name not in row.quote for end in (row.subject, row.object))
    return row.tier, unnamed, len(row.quote), cited.label, row.start, row.key


def strength(triple: Triple, rows: list[Cited]) -> tuple[bool, str, int, Triple]:
    """Sorts the best attested first, and associations of no stated kind last."""
    return triple[1] == ASSOCIATED, min(one.row.tier for one in rows), -len({one.source_id for one in rows}), triple


def evidence_of(cited: Cited) -> Evidence:
    row, start = cited.row, cited.row.start or 0
    place = (cited.title, cited.collection, cited.path, row.line, row.page)
    return Evidence(cited.label, start, start + len(row.quote), row.quote, *place, row.tier)
