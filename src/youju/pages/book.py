"""All the pages that one caller may see."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from youju.errors import UnknownEntity
from youju.graph.keys import name_key
from youju.graph.model import Entity
from youju.graph.network import Network
from youju.graph.resolve import resolve
from youju.ingest.report import Progress
from youju.models.caller import Caller
from youju.models.failures import ModelUnavailable
from youju.models.usage import Usage
from youju.pages import describing
from youju.pages.page import Draft, Page, page_of
from youju.pages.remembered import Remembered
from youju.store.memories import Sight
from youju.store.records import Scope
from youju.store.store import Store

_ON_AN_EXPORTED_PAGE = 60
_AT_ONCE = 500


@dataclass(frozen=True)
class RefreshReport:
    written: int
    refused: int  # By the checker. These keep their best sentence.
    left: int
    usage: Usage


class Book:
    def __init__(self, store: Store, scope: Scope, sight: Sight | None) -> None:
        """With no `sight`, memories are left out."""
        self._store = store
        self._scope = scope
        self._sight = sight
        self._network = Network(store, scope)
        self._remembered = Remembered(store, sight, self._network.types) if sight else None

    def entity(self, name: str) -> Entity:
        found = resolve(name, self._network.identities)
        is_exact = found.step == "exact"
        if is_exact and found.entity:
            return found.entity
        # A person's word comes before a guess, but does not choose between namesakes.
        aliased = self._aliased(name_key(name))
        if len(aliased) == 1 and not is_exact:
            return aliased[0]
        remembered = self._remembered.entity(name) if self._remembered and not is_exact else None
        if not aliased and (entity := remembered or found.entity):
            return entity
        candidates = tuple(dict.fromkeys([*aliased, *(found.candidates if is_exact or not aliased else ())]))
        listed = ", ".join(f"{one} {one.reference}" for one in candidates[:8])
        error = UnknownEntity(
            f"{name} could be: {listed}." if listed else f"No entity is called {name}. Try a search.",
            f"{name} 可能是：{listed}。" if listed else f"没有名为 {name} 的实体。可以试试检索。",
        )
        error.candidates = candidates
        raise error

    def page(self, entity: Entity, limit: int, caller: Caller | None = None) -> Page:
        with self._store.reading():
            draft = page_of(self._network, entity, limit)
        page, is_due = describing.described(self._store, self._key(entity), draft)
        if is_due and caller and caller.has("write"):
            with suppress(ModelUnavailable):
                describing.write(self._store, self._key(entity), draft, caller)
                page, _ = describing.described(self._store, self._key(entity), draft)
        return self._remembered.added_to(page) if self._remembered else page

    def edit(self, entity: Entity, text: str, *, whole: bool) -> None:
        key = self._key(entity)
        with self._store.writing():
            before = describing.edited_aliases(self._store, key, entity.id)
            describing.edit(self._store, key, entity.id, text, whole=whole)
            # A remembered entity's aliases are filed nowhere else, so that erasing its memory leaves no trace.
            if entity.sources:
                describing.file_aliases(self._store, key, entity.id, before)

    def _aliased(self, key: str) -> list[Entity]:
        ids = describing.known_as(self._store, self._documents_key(), key)
        found = [self._network.identities.get(id_) for id_ in ids]
        if self._sight and self._remembered:
            found += [
                self._remembered.entity(name)
                for name in self._store.profiles.memory_keys(self._sight)
                if key in describing.edited_aliases(self._store, self._sight.places[-2], name)
            ]
        return list(filter(None, found))

    def entities(self, limit: int | None) -> list[Entity]:
        """Those with a relation or a source of their own, and those in memories; the most named first."""
        identities, graph = self._network.identities, self._network.graph
        with self._store.reading():
            keys = sorted({*graph.related_keys(), *(key for key, *_ in graph.subjects())})
            named = [one for one in identities.all_named(keys) if one.type != "title"]
        ordered = sorted(named, key=lambda one: -one.sources)[:limit]
        return list(
            {one.id: one for one in [*ordered, *(identities.get(one.id) or one for one in self.remembered())]}.values()
        )

    def remembered(self, limit: int | None = None) -> list[Entity]:
        return self._remembered.entities(limit) if self._remembered else []

    def pages(self, entities: list[Entity], progress: Progress | None = None) -> Iterator[Page]:
        for number, entity in enumerate(entities, 1):
            yield self.page(entity, _ON_AN_EXPORTED_PAGE)
            if progress and (number % _AT_ONCE == 0 or number == len(entities)):
                progress(number, len(entities))

    def refresh(self, caller: Caller, limit: int, *, force: bool, progress: Progress | None) -> RefreshReport:
        """Has the model describe at most so many entities whose evidence it has not seen."""
        caller.models("write")
        due: list[Draft] = []
        for entity in self.entities(None):
            draft = page_of(self._network, entity, 1)
            page, is_due = describing.described(self._store, self._key(entity), draft)
            if is_due or (force and draft.evidence and page.profile.origin != "person"):
                due.append(draft)
        written = 0
        for number, draft in enumerate(due[:limit], 1):
            try:
                describing.write(self._store, key := self._key(draft.page.entity), draft, caller)
                written += describing.described(self._store, key, draft)[0].profile.origin == "model"
            except ModelUnavailable as error:
                if {"reply", "moderated"}.isdisjoint(error.failures):
                    raise
            if progress:
                progress(number, len(due[:limit]))
        return RefreshReport(written, len(due[:limit]) - written, len(due[limit:]), caller.usage)

    def _key(self, entity: Entity) -> str:
        """A profile is kept for the scope that it was made in. One of a remembered entity is its owner's alone."""
        is_remembered = self._sight and not entity.sources
        return self._sight.places[-2] if self._sight and is_remembered else self._documents_key()

    def _documents_key(self) -> str:
        return json.dumps(sorted(self._scope.collections))
