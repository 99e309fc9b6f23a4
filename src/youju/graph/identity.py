"""Decide which names are one entity and which are namesakes.

Nothing here is stored. It follows from the rows that the caller may see and from people's decisions, so it is the same
whatever order the sources came in, and nothing of a removed source lingers.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from youju.graph.keys import name_key
from youju.graph.model import Entity
from youju.store.graph_reader import Naming, SourceIds, each_id
from youju.store.records import AliasRow, End, NameRow, Scope
from youju.store.store import Store

# Scholars disagree about years of birth, but not by a generation.
_SAME_PERSON_YEARS = 20
_SAME_CURATED_YEARS = 3
_SMALL_LIBRARY_SOURCES = 200
# A name far commoner than its supposed owner is someone else's too.
_ALIAS_OUTWEIGHS_OWNER = 6
_KINDS_APART = {"person": "person", "place": "place", "organization": "place", "work": "work"}
_LONGEST_CHAIN = 8
_KEYS_AT_ONCE = 500
_NO_GROUPS: dict[str, str] = {}
_MOST_KNOWN = 300_000  # Questions name no end of things that are not there.


class _Known:
    """Conclusions that requests share until the graph changes. A hub has many rows, and stands beside most entities.

    Threads share them too, so each entry is stored whole.
    """

    def __init__(self) -> None:
        self.groups: dict[str, dict[str, str]] = {}
        self.as_alias: dict[str, list[tuple[SourceIds, AliasRow]]] = {}
        self.final: dict[str, str] = {}
        self.keys: dict[str, list[str]] = {}
        self.named: dict[str, list[Entity]] = {}
        self.entities: dict[str, Entity | None] = {}


class Identities:
    """Reads each name's rows once, so make a new one for each request."""

    def __init__(self, store: Store, scope: Scope, *, shares: bool = True) -> None:
        """One that will write, or will read everything, keeps its conclusions to itself."""
        self.store = store
        self.graph = store.graph(scope)
        self._namings: dict[str, list[Naming]] = {}
        self._as_owner: dict[str, list[tuple[SourceIds, AliasRow]]] = defaultdict(list)
        self._sorted: dict[str, dict[str, list[Naming]]] = {}
        self._kinds: dict[str, dict[int, str]] = {}
        known = store.caches.in_memory("entities", self.graph, _Known) if shares else _Known()
        if len(known.groups) > _MOST_KNOWN:
            store.caches.forget("entities", self.graph)
        self._groups, self._as_alias, self._final = known.groups, known.as_alias, known.final
        self._keys, self._named, self._entities = known.keys, known.named, known.entities
        self._merged: dict[str, str] = {}
        self._not_aliases: set[tuple[str, str]] = set()
        self._split_off: dict[tuple[str, int], str] = {}
        self._read_decisions()
        self._split_keys = {key for key, _ in self._split_off}

    @cached_property
    def least_term_sources(self) -> int:
        return 2 if self.store.catalogue.count(self.graph.scope) < _SMALL_LIBRARY_SOURCES else 3

    def load(self, keys: Iterable[str]) -> None:
        """Reads what `id_of` needs. Doing so for many names at once is only quicker."""
        if not (wanted := {key for key in keys if key not in self._groups}):
            return
        telling, as_alias = defaultdict(list), defaultdict(list)
        for _, row in self.graph.names(wanted, only_telling=True):
            telling[row.key].append(row)
        for sources, alias in self.graph.aliases(wanted, of_owners=False):
            as_alias[alias.alias_key].append((sources, alias))
        self._as_alias.update(as_alias)
        self._groups.update({key: _namesakes(telling[key]) if key in telling else _NO_GROUPS for key in wanted})

    def load_whole(self, keys: Iterable[str]) -> None:
        """Reads what `get` and `named` need."""
        if not (wanted := {key for key in keys if key not in self._namings}):
            return
        self.load(wanted)
        found = {key: list(self._stated.get(key, ())) for key in wanted}
        for naming in self.graph.namings(wanted):
            if naming.key in self._split_keys:
                found[naming.key] += [naming._replace(rows=1, sources=one) for one in naming.sources.split(",")]
            else:
                found[naming.key].append(naming)
        for key, namings in found.items():
            only_proposed = namings and all(one.role == "term" for one in namings)
            self._namings[key] = [] if only_proposed and _rows(namings) < self.least_term_sources else namings
        for sources, alias in self.graph.aliases(wanted, of_owners=True):
            self._as_owner[alias.key].append((sources, alias))

    def load_entities(self, entity_ids: Iterable[str]) -> None:
        self.load_whole(one.partition("#")[0] for one in entity_ids if one not in self._entities)

    def load_names(self, keys: Iterable[str]) -> None:
        self.load_whole(key for key in keys if key not in self._named)

    def keys(self, *, containing: str = "", lengths: tuple[int, int] = (1, 1000)) -> list[str]:
        """Of names and aliases, in order."""
        keys, (least, most) = self.store.caches.in_memory("keys", self.graph, self.graph.keys), lengths
        return [key for key in keys if containing in key and least <= len(key) <= most]

    def id_of(self, name: End | NameRow, source_id: int) -> str:
        if name.type == "value":
            return f"={name.key}"
        return self._follow(self._own_id(name.key, name.qualifier, name.type, source_id))

    def entity_of(self, name: End | NameRow, source_id: int) -> Entity:
        entity_id = self.id_of(name, source_id)
        return (name.type != "value" and self.get(entity_id)) or Entity(entity_id, name.name, name.type)

    def named(self, key: str) -> list[Entity]:
        """Every entity that has this name or alias."""
        if key not in self._named:
            ids = list(self._by_entity(key))
            ids += [self._follow(owner) for one in self._aliases_called(key) for owner in self._owner_ids(*one)]
            self._named[key] = [entity for entity in map(self.get, dict.fromkeys(ids)) if entity]
        return self._named[key].copy()

    def all_named(self, keys: Sequence[str]) -> list[Entity]:
        """The entities of very many names, by id. Their rows are let go on the way, so memory stays nearly flat."""
        apart, found = Identities(self.store, self.graph.scope, shares=False), {}
        for at in range(0, len(keys), _KEYS_AT_ONCE):
            apart.load_whole(some := keys[at : at + _KEYS_AT_ONCE])
            found.update({entity.id: entity for key in some for entity in apart.named(key)})
            for rows in (apart._namings, apart._as_owner, apart._sorted, apart._kinds, apart._named):
                rows.clear()
        return [found[id_] for id_ in sorted(found)]

    def get(self, entity_id: str) -> Entity | None:
        entity_id = self._follow(entity_id)
        if entity_id not in self._entities:
            self._entities[entity_id] = self._describe(entity_id)
        return self._entities[entity_id]

    def keys_of(self, entity_id: str) -> list[str]:
        """The keys under which some of the entity's rows may stand, its own first."""
        if entity_id in self._keys:
            return self._keys[entity_id].copy()
        keys = [entity_id.partition("#")[0]]
        for key in keys:
            self.load_whole([key])
            near = [alias.alias_key for _, alias in self._as_owner[key] if alias.identifying]
            near += [one.partition("#")[0] for one, into in self._merged.items() if into.partition("#")[0] == key]
            self.load_whole(near)
            keys += [
                other for other in dict.fromkeys(near) if other not in keys and entity_id in self._by_entity(other)
            ]
        self._keys[entity_id] = keys.copy()
        return keys

    def namings_of(self, entity_id: str) -> list[Naming]:
        return [one for key in self.keys_of(entity_id) for one in self._by_entity(key).get(entity_id, ())]

    def sources_of(self, entity_id: str) -> set[int]:
        return {source_id for one in self.namings_of(entity_id) for source_id in each_id(one.sources)}

    def rows_of(self, entity_id: str) -> list[tuple[int, NameRow]]:
        """One for each source and name, so a hub has many. Prefer `namings_of`."""
        keys = dict.fromkeys(one.key for one in self.namings_of(entity_id))
        stated = [
            (int(one.sources), NameRow(*one[:4], "mention", 0)) for key in keys for one in self._stated.get(key, ())
        ]
        return [one for one in stated + self.graph.names(keys) if self.id_of(one[1], one[0]) == entity_id]

    def _by_entity(self, key: str) -> dict[str, list[Naming]]:
        if key not in self._sorted:
            self.load_whole([key])
            found = defaultdict(list)
            for one in self._namings[key]:
                source_id = int(one.sources) if key in self._split_keys else 0
                found[self._follow(self._own_id(key, one.qualifier, one.type, source_id))].append(one)
            self._sorted[key] = dict(found)
        return self._sorted[key]

    def _describe(self, entity_id: str) -> Entity | None:
        namings = self.namings_of(entity_id)
        if not namings:
            return None
        key, _, qualifier = entity_id.partition("#")
        own = [one for one in namings if one.key == key] or namings
        trusted = [one for one in own if one.role in ("subject", "listed")]
        typed = [one for one in trusted if one.type not in ("name", "concept")]
        kind = _commonest("type", typed or [one for one in namings if one.type != "name"]) or "name"
        others = {other: form for form, other in sorted({(one.name, one.key) for one in namings})}
        for sources, alias in sorted((one for k in others for one in self._as_owner[k]), key=lambda one: one[1]):
            is_split_off = (alias.key, alias.alias_key) in self._not_aliases
            if not is_split_off and entity_id in map(self._follow, self._owner_ids(sources, alias)):
                others.setdefault(alias.alias_key, alias.alias)
        detail = _commonest("detail", [one for one in trusted + own if one.detail]) or qualifier.lstrip("@")
        aliases = tuple(sorted(other for other_key, other in others.items() if other_key != key))
        count = len(set(",".join(one.sources for one in namings).split(",")))
        return Entity(entity_id, _commonest("name", trusted or own), kind, detail, aliases, count)

    def _own_id(self, key: str, qualifier: str, kind: str, source_id: int) -> str:
        """Before merging."""
        if label := self._split_off.get((key, source_id)):
            return f"{key}#{label}"
        if key not in self._groups:
            self.load([key])
        groups = self._groups[key]
        group = groups.get(qualifier or _KINDS_APART.get(kind, ""))
        return f"{key}#{group}" if group else key

    def _owner_ids(self, sources: SourceIds, alias: AliasRow) -> list[str]:
        """Whose alias it is. Among namesakes, that depends on the source."""
        key = alias.key
        self.load([key])
        if key not in self._split_keys and (alias.qualifier or not self._groups[key]):
            return [self._own_id(key, alias.qualifier, "", 0)]
        if key not in self._kinds:
            self.load_whole([key])
            self._kinds[key] = {id_: one.type for one in reversed(self._namings[key]) for id_ in each_id(one.sources)}
        kinds = self._kinds[key]
        return sorted({self._own_id(key, alias.qualifier, kinds.get(id_, ""), id_) for id_ in each_id(sources)})

    def _aliases_called(self, key: str) -> list[tuple[SourceIds, AliasRow]]:
        return [one for one in self._as_alias.get(key, ()) if (one[1].key, key) not in self._not_aliases]

    def _follow(self, entity_id: str) -> str:
        if entity_id not in self._final:
            chain = [entity_id]
            while len(chain) < _LONGEST_CHAIN and (following := self._merges_into(chain[-1])):
                if following in chain:
                    chain.append(min(chain[chain.index(following) :]))
                    break
                chain.append(following)
            self._final[entity_id] = chain[-1]
        return self._final[entity_id]

    def _merges_into(self, entity_id: str) -> str | None:
        if into := self._merged.get(entity_id):
            self.load_whole([key := into.partition("#")[0]])
            return into if self._namings[key] else None
        if "#" in entity_id or len(entity_id) < 2 or entity_id in self._merged.values():
            return None
        self.load([entity_id])
        aliases = [one for one in self._aliases_called(entity_id) if one[1].identifying]
        if not aliases or self._groups[entity_id].keys() - _KINDS_APART:
            return None
        owners = {owner for one in aliases for owner in self._owner_ids(*one)}
        if len(owners) > 1:
            return None
        self.load_whole(keys := [entity_id, aliases[0][1].key])
        own, of_owner = both = [self._namings[key] for key in keys]
        kinds = [_KINDS_APART.get(_commonest("type", some)) for some in both]
        if any(one.role == "listed" or one.type == "title" for one in own) or (all(kinds) and kinds[0] != kinds[1]):
            return None
        # Of two names, the one that a source is about leads.
        is_subject, owner_leads = (any(one.role in ("subject", "listed") for one in some) for some in both)
        outweighs = _rows(own) > _ALIAS_OUTWEIGHS_OWNER * _rows(of_owner)
        return None if (outweighs or is_subject) and not owner_leads else owners.pop()

    @cached_property
    def _stated(self) -> dict[str, list[Naming]]:
        stated = defaultdict(list)
        for source_id, end in self.graph.stated_ends():
            if end.type != "value":
                stated[end.key].append(Naming(*end, "mention", None, "", 1, str(source_id)))
        return stated

    def _read_decisions(self) -> None:
        for decision in self.store.records.standing(["merge", "split"]):
            details = json.loads(decision.details)
            if decision.action == "merge":
                self._merged.pop(details["into"], None)
                self._merged[details["entity"]] = details["into"]
                continue
            for alias in details["aliases"]:
                self._not_aliases |= {(key, alias) for key in details["keys"]}
                self._merged = {one: into for one, into in self._merged.items() if one.partition("#")[0] != alias}
            for _, decision_id, *fingerprint in self.store.records.decided_sources():
                for source_id in self.store.catalogue.same_as(*fingerprint) if decision_id == decision.id else ():
                    self._split_off |= {(key, source_id): name_key(details["label"]) for key in details["keys"]}


def _rows(namings: list[Naming]) -> int:
    return sum(one.rows for one in namings)


def _commonest(field: str, namings: list[Naming]) -> str:
    counts: dict[str, int] = defaultdict(int)
    for one in namings:
        counts[getattr(one, field)] += one.rows
    return min(counts, key=lambda value: (-counts[value], value), default="")


def _namesakes(rows: list[NameRow]) -> dict[str, str]:
    """The group of each qualifier and kind that sets a row apart. Other rows belong to the plain name."""
    born = {row.qualifier: row.born for row in rows if row.qualifier}
    # A place is not the person of the same name whom a source is about or a list has.
    kinds = {_KINDS_APART[row.type] for row in rows if row.role != "mention" and row.type in _KINDS_APART}
    apart = {kind: kind for kind in _KINDS_APART.values() if kinds and kinds != {kind}}
    years = sorted((year, qualifier) for qualifier, year in born.items() if year is not None and qualifier == str(year))
    labelled = {qualifier: year for qualifier, year in born.items() if qualifier != str(year)}
    groups = {qualifier: qualifier for qualifier in labelled}
    first = None
    for year, qualifier in years:
        first = year if first is None or year - first > _SAME_PERSON_YEARS else first
        near = [label for label, other in labelled.items() if other and abs(other - year) <= _SAME_CURATED_YEARS]
        undated = (
            list(labelled)
            if list(labelled.values()) == [None] and years[-1][0] - years[0][0] <= _SAME_PERSON_YEARS
            else []
        )
        groups[qualifier] = same[0] if len(same := near or undated) == 1 else str(first)
    return apart | (groups if len(set(groups.values())) > 1 or len(kinds) > 1 else {})
