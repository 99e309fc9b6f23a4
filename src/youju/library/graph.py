"""The library's graph. It wires the parts and holds no logic."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from youju.governance.people import Person
from youju.graph.model import Mention, Relation, Resolution
from youju.graph.network import Network
from youju.graph.resolve import resolve, the_entity
from youju.graph.walk import MOST_HOPS, Neighbourhood
from youju.search.options import checked_limit, checked_range, collection_name, scope_of
from youju.search.query import checked
from youju.store.store import Store

if TYPE_CHECKING:
    from youju.graph.export import Format
    from youju.graph.health import GraphHealth
    from youju.graph.metrics import Measure, Ranking
    from youju.graph.model import Entity
    from youju.graph.paths import Paths
    from youju.ingest.graph_import import ImportReport
    from youju.ingest.report import Progress
    from youju.library import Collections, PathLike
    from youju.search.graph_text import Findings

Kinds = str | Sequence[str]


class Graph:
    """Where a method takes `relation`, it is one or more kinds, by id or by label: "taught", "翻译"."""

    def __init__(self, store: Store, person: Person, collection: Collections = None) -> None:
        self._store = store
        self._person = person
        self._scope = scope_of(store, collection, None, person.collections)

    def of(self, collection: Collections) -> Graph:
        """The graph that these collections alone would give."""
        return Graph(self._store, self._person, collection)

    def resolve(self, name: str) -> Resolution:
        with self._reading() as network:
            return resolve(checked(name), network.identities)

    def entities(self) -> list[Entity]:
        from youju.graph.health import all_entities

        with self._reading() as network:
            return all_entities(network)

    def mentions(self, source: PathLike) -> list[Mention]:
        with self._reading() as network:
            return network.mentions(self._source_id(source))

    def relations(
        self, source: PathLike | None = None, entity: str | None = None, relation: Kinds = ()
    ) -> list[Relation]:
        """Those stated in a source, or of an entity, or all."""
        with self._reading() as network:
            source_id = None if source is None else self._source_id(source)
            of = None if entity is None else the_entity(entity, network.identities)
            return network.select(source_id, of, network.predicates(relation))

    def neighbours(self, name: str, *, hops: int = 1, relation: Kinds = (), limit: int = 20) -> Neighbourhood:
        """The entity's relations, and with more hops those of its neighbours, layer by layer."""
        from youju.search.graph_text import neighbourhood

        view, hops = self._store.view(self._scope), checked_range("--hops", hops, MOST_HOPS)
        with self._reading() as network:
            return neighbourhood(name, network, view, hops, network.predicates(relation), checked_limit(limit))

    def deep(self, query: str, *, relation: Kinds = (), limit: int = 20) -> Findings:
        """Relations and passages in one ranking, in which relations weigh more."""
        from youju.search.graph_text import fused

        view = self._store.view(self._scope)
        with self._reading() as network:
            return fused(query, network, view, network.predicates(relation), checked_limit(limit))

    def path(self, start: str, end: str, *, relation: Kinds = (), limit: int = 3) -> Paths:
        from youju.graph.paths import MOST_PATHS, find_paths

        names, limit = (checked(start), checked(end)), checked_range("--limit", limit, MOST_PATHS)
        with self._reading() as network:
            return find_paths(network, *names, network.predicates(relation), limit)

    def rank(self, by: Measure | None = None, *, type: str | None = None, limit: int = 20) -> Ranking:
        from youju.graph.metrics import MOST_RANKED, ranking

        return ranking(Network(self._store, self._scope), by, type, checked_range("--limit", limit, MOST_RANKED))

    def health(self) -> GraphHealth:
        from youju.graph.health import health

        return health(Network(self._store, self._scope))

    def import_(
        self,
        *paths: PathLike,
        collection: str | None = None,
        columns: Mapping[str, str] | None = None,
        type: str = "name",
        progress: Progress | None = None,
    ) -> ImportReport:
        """Import curated tables, name lists or a package. `type` is for entities whose rows state none."""
        from youju.ingest.graph_import import import_graph

        self._person.require_all()
        return import_graph(self._store, paths, collection_name(collection), columns or {}, type, progress)

    def export(self, path: PathLike, format: Format | None = None) -> list[Path]:
        from youju.graph.export import export

        return export(Network(self._store, self._scope), Path(path), format)

    @contextmanager
    def _reading(self) -> Iterator[Network]:
        with self._store.reading():
            yield Network(self._store, self._scope)

    def _source_id(self, source: PathLike) -> int:
        from youju.ingest.lookup import find_source

        return find_source(self._store, os.fspath(source), self._scope)
