"""What the memories in sight say of an entity. They are read with the documents' rules, on first need."""

import json
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from youju.graph.keys import name_key
from youju.graph.model import Entity, Relation
from youju.graph.relation_types import RelationTypes
from youju.memory.types import Memory, described, evidence_in
from youju.pages.page import Page, by_rule, with_profile
from youju.store.memories import MemoryRow, Sight
from youju.store.records import NewPassage
from youju.store.store import Store
from youju.text.fold import fold
from youju.text.sentences import sentences

_AT_ONCE = 200
_MOST_MEMORIES = 50


class Remembered:
    def __init__(self, store: Store, sight: Sight, types: RelationTypes) -> None:
        self._store = store
        self._sight = sight
        self._types = types
        while rows := store.memories.active(store.profiles.unread_memories(sight, _AT_ONCE), sight):
            graphs = [(row.id, _graph(row)) for row in rows]
            with store.writing():
                for id_, graph in graphs:
                    store.profiles.put_memory_graph(id_, json.dumps(graph, ensure_ascii=False), list(graph["names"]))

    def entities(self, limit: int | None) -> list[Entity]:
        return [entity for key in self._store.profiles.memory_keys(self._sight)[:limit] if (entity := self.entity(key))]

    def entity(self, name: str) -> Entity | None:
        key = name_key(name)
        graphs = [graph for _, graph in self._naming([key])]
        if not graphs:
            return None
        names, kinds = (Counter(graph["names"][key][at] for graph in graphs) for at in (0, 1))
        kinds["name"] = 0
        return Entity(key, names.most_common(1)[0][0], kinds.most_common(1)[0][0])

    def added_to(self, page: Page) -> Page:
        entity = page.entity
        # A memory cannot say which of several namesakes it means.
        keys = [] if "#" in entity.id else [entity.id, *map(name_key, entity.aliases)]
        if not (naming := self._naming(keys)[:_MOST_MEMORIES]):
            return page
        current = [(memory, graph) for memory, graph in naming if memory.status == "current"]
        aliases = [alias for _, graph in current for key in keys for alias in graph["aliases"].get(key, ())]
        relations = [
            self._relation(memory, entity, keys, row)
            for memory, graph in current
            for row in graph["relations"]
            if row[0][0] in keys or row[2][0] in keys
        ]
        pointing = [one.subject for one in relations if one.subject != entity]
        page = replace(
            page,
            relations=(*page.relations, *relations),
            backlinks=tuple(dict.fromkeys([*page.backlinks, *pointing])),
            memories=tuple(memory for memory, _ in naming),
        )
        if page.profile.origin == "person":
            return page
        if not page.profile.description and current:
            said = min(
                ((memory, place) for memory, _ in current for place in sentences(memory.text)),
                key=lambda one: _distance(entity, *one),
            )
            page = replace(page, profile=by_rule(entity, (evidence_in(said[0], *said[1]),)))
        return with_profile(page, aliases=tuple(dict.fromkeys([*page.profile.aliases, *aliases])))

    def _naming(self, keys: list[str]) -> list[tuple[Memory, dict[str, Any]]]:
        graphs = self._store.profiles.memory_graphs(keys, self._sight)
        rows = sorted(self._store.memories.active(graphs, self._sight), key=lambda row: (-row.stamp, -row.id))
        return [
            (memory, json.loads(graphs[row.id]))
            for row, memory in zip(rows, described(self._store, rows, self._sight), strict=True)
        ]

    def _relation(self, memory: Memory, entity: Entity, keys: list[str], row: list[Any]) -> Relation:
        subject, object_ = (
            entity if key in keys else Entity(key, name, kind) for key, _, name, kind in (row[0], row[2])
        )
        kind, evidence = self._types[row[1]], replace(evidence_in(memory, row[3], row[4]), tier="B")
        return Relation("", subject, kind.id, object_, kind.label, not kind.symmetric, "B", (evidence,))


def _distance(entity: Entity, memory: Memory, place: tuple[int, int]) -> tuple[bool, bool, bool, int]:
    """Sorts first a confirmed sentence that opens with the name and says what it is."""
    said = fold(memory.text[place[0] : place[1]])
    at = 0 if name_key(memory.title) == entity.id and not place[0] else said.find(fold(entity.name))
    return at < 0, not memory.confirmed, not re.search(r"是|\bis\b", said), at


def _graph(row: MemoryRow) -> dict[str, Any]:
    from youju.graph.extract import About, extract

    graph, _ = extract(About("", (), "", ()), row.text, [NewPassage(0, None, "", "", row.text)], "")
    linked = [*re.findall(r"\[\[([^\[\]|#]{1,80})", row.text), *[row.title] * (not row.role and len(row.title) <= 40)]
    names = {name_key(name): (name.strip(), "name") for name in linked if name_key(name)}
    names |= {
        str(key): (str(name), str(kind))
        for key, _, name, kind, role, *_ in graph.names
        if role != "term" and kind != "title"
    }
    aliases: dict[str, list[str]] = {}
    for alias in graph.aliases:
        aliases.setdefault(alias.key, []).append(alias.alias)
    relations = [
        (one.subject, one.predicate, one.object, one.start, (one.start or 0) + len(one.quote))
        for one in graph.relations
    ]
    return {"names": names, "aliases": aliases, "relations": relations}
