"""The library's memory. It wires the parts and holds no logic."""

from __future__ import annotations

import os
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from youju.memory import keeping
from youju.memory.keeping import Draft, Ref
from youju.memory.recall import described, recall
from youju.memory.types import Context, Memory, project_of
from youju.search.options import checked_limit
from youju.search.query import checked
from youju.store.memories import MemoryRow
from youju.store.records import Scope
from youju.store.store import Store

if TYPE_CHECKING:
    from youju.evidence.verify import Verdict
    from youju.memory.cards import Response
    from youju.memory.clusters import Clusters
    from youju.memory.opening import Opened, Saved, Status
    from youju.models.caller import Caller


class Memories:
    """The memories that one caller sees: global ones, one project's, and one session's. A `ref` is an id or a title."""

    def __init__(self, store: Store, context: Context, *, offline: bool, scope: Scope | None = None) -> None:
        self.context = context
        self._store = store
        self._offline = offline
        self._scope = scope or Scope()

    def of(self, *, project: str | os.PathLike[str] | None = None, session: str | None = None, agent: bool = False) -> Memories:
        """The same library from another folder or session; with `agent`, with only an agent's rights."""
        context = self.context._replace(
            project=self.context.project if project is None else project_of(os.fspath(project)),
            session=self.context.session if session is None else session,
            is_agent=agent or self.context.is_agent,
        )
        return Memories(self._store, context, offline=self._offline, scope=self._scope)

    def store(
        self,
        text: str,
        speaker: str | None = None,
        at: datetime | date | str | None = None,
        thread: str | None = None,
        *,
        layer: str = "project",
        kind: str = "note",
        title: str = "",
        summary: str = "",
        origin: str = "",
        links: Sequence[Ref] = (),
        causes: Sequence[Ref] = (),
        effects: Sequence[Ref] = (),
        pending: bool = False,
    ) -> Saved:
        """Keep the text word for word. It references `links`, was caused by `causes`, and causes `effects`."""
        from youju.memory.opening import Saved

        draft = Draft(text, title or "", summary or "", kind, layer, speaker or "", at, "" if thread is None else str(thread), origin)
        with self._store.writing():
            row = keeping.keep(self._store, self.context, draft, pending=pending)
            for ends in [(row.ref, one, "references") for one in links] + [(one, row.ref, "causes") for one in causes] + [(row.ref, one, "causes") for one in effects]:
                self.link(*ends)
        keeping.tidy(self._store)
        return Saved(row, self._store, self.context)

    def recall(self, query: str, limit: int = 3, *, layer: str | None = None) -> list[Memory]:
        """The best matches, with what they are linked to. What has been superseded follows what superseded it."""
        return recall(self._store, self.context, checked(query), checked_limit(limit), layer, spreads=True)

    def search(self, query: str, limit: int = 10, *, layer: str | None = None) -> list[Memory]:
        """Like `recall`, but it follows no link and strengthens nothing."""
        return recall(self._store, self.context, checked(query), checked_limit(limit), layer, spreads=False)

    def cues(self, prompt: str, *, thread: str = "") -> str:
        """At most 200 tokens to put before a prompt, without the turns of `thread`; "" when nothing is relevant."""
        from youju.memory.cues import cues

        return cues(self._store, self.context, prompt, thread)

    def latest(self, limit: int = 20, *, layer: str | None = None, kind: str | None = None, state: str = "active") -> list[Memory]:
        """`state` is active, pending or removed."""
        from youju.memory.types import KINDS, one_of

        wanted = one_of("state", state, ("active", "pending", "removed"))
        sight = self.context.sight(layer)
        rows = self._store.memories.listed(sight, wanted, checked_limit(limit), kind=kind and one_of("kind", kind, KINDS))  # type: ignore[arg-type]
        return described(self._store, rows, sight)

    def open(self, ref: Ref) -> Opened:
        from youju.memory.opening import opened

        return opened(self._store, self.context, ref)

    def link(self, origin: Ref, target: Ref, kind: str = "references", *, bidirectional: bool = False) -> None:
        keeping.link(self._store, self.context, origin, target, kind, bidirectional=bidirectional)

    def unlink(self, origin: Ref, target: Ref) -> int:
        return keeping.unlink(self._store, self.context, origin, target)

    def update(self, ref: Ref, text: str | None = None, *, title: str | None = None, summary: str | None = None, kind: str | None = None) -> Memory:
        """The old version stays as history. An agent's change to a confirmed memory waits for a person."""
        changes = {"text": text, "title": title, "summary": summary, "kind": kind}
        return self._done(keeping.update(self._store, self.context, ref, {name: value for name, value in changes.items() if value is not None}))

    def promote(self, ref: Ref, layer: str | None = None) -> Memory:
        return self._done(keeping.promote(self._store, self.context, ref, layer))

    def remove(self, ref: Ref) -> Memory:
        """`restore` undoes it. An agent's removal of a confirmed memory waits for a person."""
        return self._done(keeping.remove(self._store, self.context, ref))

    def restore(self, ref: Ref) -> Memory:
        """Bring back a removed memory, or say that a superseded one still holds."""
        return self._done(keeping.restore(self._store, self.context, ref))

    def erase(self, *refs: Ref) -> int:
        """For good, and from the disk. Returns how many memories went."""
        return keeping.erase(self._store, self.context, refs)

    def confirm(self, ref: Ref) -> Memory:
        return self._decide(ref, "confirm")

    def reject(self, ref: Ref) -> Memory:
        return self._decide(ref, "reject")

    def verify(self, claim: str) -> Verdict:
        """Against the documents and the confirmed memories."""
        from youju.memory.checking import verify_with_memory

        return verify_with_memory(self._store, self.context, claim, self._store.view(self._scope))

    def respond(self, condition: str) -> Response:
        """The confirmed cards that match. A miss is logged, and leaves a pending card."""
        from youju.memory.cards import respond

        return respond(self._store, self.context, condition, self._caller())

    def record(self, text: str, speaker: str, thread: str) -> bool:
        """Keep a turn of the `user` or the `assistant`. Returns whether the thread is due to be distilled."""
        from youju.memory.turns import ASSISTANT, is_due, record

        rows = record(self._store, self.context, text, speaker, thread)
        if speaker == ASSISTANT:  # Nobody is waiting after a reply.
            keeping.tidy(self._store)
        return speaker == ASSISTANT and bool(rows) and is_due(self._store, rows[-1])

    def distil(self, thread: str) -> list[Memory]:
        """Propose memories from the thread's turns since the last time."""
        from youju.memory.distilling import distil

        return [self._done(row) for row in distil(self._store, self.context, thread, self._caller())]

    def clusters(self, resolution: float = 1.0) -> Clusters:
        from youju.memory.clusters import clusters

        return clusters(self._store, self.context.sight(), resolution)

    def unbridge(self, wording: str) -> None:
        """Take away a wording that was learnt. It is not learnt again."""
        from youju.memory.wordings import unbridge

        unbridge(self._store, self.context.sight(), wording)

    def status(self) -> Status:
        from youju.memory.opening import status

        return status(self._store, self.context)

    def export(self, path: str | os.PathLike[str], *, all_projects: bool = False) -> int:
        from youju.memory.transfer import export_to

        sight = self.context.sight()
        places = self._store.memories.places(self.context.prefix) if all_projects else ()
        return export_to(self._store, sight._replace(places=(*sight.places, *places)), Path(path))

    def import_(self, path: str | os.PathLike[str]) -> int:
        from youju.memory.transfer import import_from

        keeping.require_person(self.context)
        added = import_from(self._store, self.context, os.fspath(path))
        keeping.tidy(self._store)
        return added

    def _decide(self, ref: Ref, action: str) -> Memory:
        from youju.memory.review import decide

        return self._done(decide(self._store, self.context, ref, action))

    def _done(self, row: MemoryRow) -> Memory:
        keeping.tidy(self._store)
        return described(self._store, [row], self.context.sight())[0]

    def _caller(self) -> Caller:
        from youju.models.caller import Caller

        return Caller(self._store, offline=self._offline, is_question=True)
