"""Mirror the pages into Trilium, and read people's own notes back. All state is kept in the notes' own labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from youju.errors import InvalidInput
from youju.governance.audit import digest
from youju.graph.model import Entity
from youju.ingest.readers.document import Document
from youju.ingest.readers.html import parse
from youju.ingest.report import AddReport, Progress
from youju.language import say
from youju.pages.book import Book
from youju.pages.etapi import Etapi, Note
from youju.pages.markup import as_html
from youju.pages.page import Page

SYNC_KEY = "syncKey"
# What we last wrote and the blob that Trilium made of it; empty while a write is under way.
_STATE = "youjuState"
# Some bare names, such as runOnNoteChange, are commands to Trilium.
_PREFIX = "yj_"
_MIRROR_ID = re.compile("yj[0-9a-f]{22}")
_AUTOMATIC = ("internalLink", "imageLink", "includeNoteLink", "relationMapLink")


@dataclass
class SyncReport:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    kept: list[str] = field(default_factory=list)  # Mirror notes that someone edited, by title.
    notes: AddReport | None = None  # People's own notes, as sources.
    notes_seen: int = 0


def _own(note: Note, name: str = "") -> list[Note]:
    """Inherited attributes are listed too."""
    return [one for one in note["attributes"] if one["noteId"] == note["noteId"] and name in ("", one["name"])]


class Mirror:
    def __init__(self, api: Etapi, identity: str, parent: str, *, dry_run: bool) -> None:
        """`identity` tells this library and scope from any other that is mirrored into the same Trilium."""
        self.report = SyncReport()
        self._api = api
        self._parent = parent
        self._dry_run = dry_run
        self._folder = "yj" + digest(identity, parent)[:22]

    def sync(self, book: Book, limit: int | None, progress: Progress | None) -> SyncReport:
        if self._api.note(self._parent) is None:
            raise _no_note(self._parent)
        entities = book.entities(limit)
        ids = {one.id: "yj" + digest(self._folder, one.id)[:22] for one in entities}
        held = {note["noteId"]: note for note in self._api.labelled(SYNC_KEY)}
        held = {
            id_: note
            for id_, note in held.items()
            if any(one["value"].startswith(self._folder) for one in _own(note, SYNC_KEY))
        }
        self._ensure(held, self._folder, self._parent, say("youju", "有据"))
        # Every note first, since a relation needs its target.
        made = {id_ for one in entities if self._ensure(held, id_ := ids[one.id], self._folder, str(one))}
        self.report.created = len(made)
        for page in book.pages(entities, progress):
            if note := held.get(ids[page.entity.id]):
                self._update(note, page, ids, is_new=note["noteId"] in made)
        for id_ in held.keys() - {self._folder, *ids.values()}:
            self._retire(held[id_])
        return self.report

    def _ensure(self, held: dict[str, Note], id_: str, parent: str, title: str) -> bool:
        if id_ in held or self._dry_run:
            return id_ not in held
        # Older versions of Trilium overwrite a note whose id is taken.
        note = held[id_] = self._api.note(id_) or self._api.create(id_, parent, title)
        if not _own(note, SYNC_KEY):
            note["attributes"].append(self._api.add_attribute(id_, "label", SYNC_KEY, f"{self._folder}_{id_}"))
        return True

    def _update(self, note: Note, page: Page, ids: dict[str, str], *, is_new: bool) -> None:
        def address(entity: Entity) -> str | None:
            return f"#root/{ids[entity.id]}" if entity.id in ids else None

        outgoing = [one for one in page.relations if one.subject.id == page.entity.id and one.object.id in ids]
        relations = {(_PREFIX + re.sub(r"[^\w:]", "_", one.label), ids[one.object.id]) for one in outgoing}
        written = self._put(note, str(page.entity), as_html(page, address), relations)
        self.report.updated += bool(written and not is_new)
        self.report.unchanged += written is False

    def _put(self, note: Note, title: str, html: str, relations: set[tuple[str, str]]) -> bool | None:
        """Whether it had to be written; None if it is someone's edit."""
        api, id_, wanted = self._api, note["noteId"], digest(title, html)[:16]
        state = next(iter(_own(note, _STATE)), None)
        written, _, blob = state["value"].partition("_") if state else ("", "", "")
        if note.get("isProtected") or (blob and blob != note["blobId"]):
            self.report.kept.append(note["title"])
            return None
        ours = [one for one in _own(note) if one["type"] == "relation" and one["name"].startswith(_PREFIX)]
        have = {(one["name"], one["value"]): one for one in ours}
        if written == wanted and have.keys() == relations and len(ours) == len(have):
            return False
        if self._dry_run:
            return True
        if written != wanted:
            if state:
                api.relabel(state["attributeId"], "")
            if note["title"] != title:
                api.retitle(id_, title)
            api.write(id_, html)
            value = f"{wanted}_{(api.note(id_) or note)['blobId']}"  # Trilium may rewrite the HTML.
            api.relabel(state["attributeId"], value) if state else api.add_attribute(id_, "label", _STATE, value)
        for one in ours:
            if (key := (one["name"], one["value"])) not in relations or have[key] is not one:
                api.delete("attributes", one["attributeId"])
        for name, target in sorted(relations - have.keys()):
            api.add_attribute(id_, "relation", name, target)
        return True

    def _retire(self, listed: Note) -> None:
        """Deleting a note deletes what is filed under it, so one that a person has touched is only emptied."""
        note = self._api.note(listed["noteId"])  # As it is now, since a long run has passed.
        if note is None:
            return
        ours = (SYNC_KEY, _STATE, *_AUTOMATIC)
        is_touched = note["childNoteIds"] or note["parentNoteIds"] != [self._folder]
        is_touched = is_touched or any(
            one["name"] not in ours and not one["name"].startswith(_PREFIX) for one in _own(note)
        )
        is_edited = any(one["value"].partition("_")[2] not in ("", note["blobId"]) for one in _own(note, _STATE))
        if is_touched or is_edited:
            gone = say("<p>The library no longer has this entity.</p>", "<p>文库中已没有这个实体。</p>")
            self.report.removed += bool(self._put(note, note["title"], gone, set()))
            return
        self.report.removed += 1
        if not self._dry_run:
            self._api.delete("notes", note["noteId"])


def own_notes(api: Etapi, parent: str) -> Iterator[Document]:
    """The text and code notes below the parent. A mirror note is passed over, but not what a person filed under it."""
    if (top := api.note(parent)) is None:
        raise _no_note(parent)
    mirrors = {note["noteId"]: note for note in api.labelled(SYNC_KEY) if _own(note, SYNC_KEY)}
    waiting, seen = list(top["childNoteIds"]), {parent}
    while waiting:
        # Trilium's own hidden notes have ids that begin with an underscore.
        if (id_ := waiting.pop()) in seen or id_.startswith("_") or (note := mirrors.get(id_) or api.note(id_)) is None:
            continue
        seen.add(id_)
        waiting += note["childNoteIds"]
        if (
            id_ not in mirrors
            and not _MIRROR_ID.fullmatch(id_)
            and not note.get("isProtected")
            and note["type"] in ("text", "code")
        ):
            content = api.content(id_)
            if (text := parse(content).text if note["type"] == "text" and content.strip() else content).strip():
                yield Document(text, note["title"], id_, {"url": f"{api.url}/#root/{id_}"})


def _no_note(note_id: str) -> InvalidInput:
    return InvalidInput(
        f"Trilium has no note {note_id}. Copy its id from Note Info.",
        f"Trilium 中没有笔记 {note_id}。请从“笔记信息”中复制 ID。",
    )
