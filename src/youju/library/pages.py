"""The library's entity pages. It wires the parts and holds no logic."""

from __future__ import annotations

import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from youju.governance.people import Person
from youju.models.caller import Caller
from youju.pages.book import Book
from youju.search.options import checked_limit, checked_range, collection_name
from youju.search.query import checked
from youju.store.records import Scope
from youju.store.store import Store

if TYPE_CHECKING:
    from youju.graph.model import Entity
    from youju.ingest.report import Progress
    from youju.memory.context import Context
    from youju.pages.book import RefreshReport
    from youju.pages.export import ExportReport
    from youju.pages.page import Page
    from youju.pages.trilium import SyncReport


class Pages:
    def __init__(self, store: Store, scope: Scope, context: Context | None, person: Person, *, offline: bool) -> None:
        self._store = store
        self._scope = scope
        self._context = context
        self._person = person
        self._offline = offline

    def page(self, name: str, *, limit: int = 40) -> Page:
        """With a model, the description is written at the first view, and again when its evidence has changed."""
        book = self._book()
        return book.page(
            book.entity(checked(name)),
            checked_limit(limit),
            Caller(self._store, offline=self._offline, is_question=True, person=self._person.name),
        )

    def remembered(self, limit: int | None = None) -> list[Entity]:
        """The entities that memories name."""
        return self._book().remembered(limit)

    def edit(self, name: str, text: str, *, whole: bool = False) -> Page:
        """Keep a person's own lines of the profile, beside earlier ones unless `whole`. "" ends the edit."""
        book = self._book()
        entity = book.entity(checked(name))
        self._person.require("librarian" if entity.sources else "reader")
        book.edit(entity, text, whole=whole)
        return book.page(entity, 40)

    def refresh(self, *, limit: int = 100, force: bool = False, progress: Progress | None = None) -> RefreshReport:
        """Have the model describe the entities whose evidence is new; with `force`, any that no person has edited."""
        self._person.require("librarian")
        caller = Caller(self._store, offline=self._offline)
        return Book(self._store, self._scope, None).refresh(
            caller, checked_range("--limit", limit, 10**7), force=force, progress=progress
        )

    def export(
        self,
        folder: str | os.PathLike[str],
        *,
        html: bool = False,
        limit: int | None = None,
        progress: Progress | None = None,
    ) -> ExportReport:
        """A Markdown vault, or a static site. It calls no model."""
        from youju.pages.export import export
        from youju.paths import absolute

        return export(self._book(), Path(absolute(folder)), html=html, limit=_most(limit), progress=progress)

    def sync_trilium(
        self,
        url: str,
        token: str,
        *,
        parent: str = "root",
        notes: str | None = None,
        notes_collection: str = "trilium",
        limit: int | None = None,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> SyncReport:
        """Mirror the pages under the note `parent`, having first added people's own notes from under `notes`."""
        from youju.ingest.received import receive_rows
        from youju.pages.etapi import Etapi
        from youju.pages.trilium import Mirror, own_notes

        self._person.require("administrator")
        with closing(Etapi(url, token)) as api:
            mirror = Mirror(api, f"{self._store.identity} {self._scope.collections}", parent, dry_run=dry_run)
            if notes:
                # Read whole first, so that a failure on the way removes nothing.
                mirror.report.notes_seen = len(documents := list(own_notes(api, notes)))
                if not dry_run:
                    mirror.report.notes = receive_rows(
                        self._store, collection_name(notes_collection) or "", f"trilium/{notes}", documents
                    )
            return mirror.sync(self._book(), _most(limit), progress)

    def _book(self) -> Book:
        return Book(self._store, self._scope, self._context and self._context.sight())


def _most(limit: int | None) -> int | None:
    return None if limit is None else checked_range("--limit", limit, 10**7)
