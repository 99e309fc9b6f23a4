"""The library's memory. It wires the parts and holds no logic."""

from __future__ import annotations

import os
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from youju.memory import keeping
from youju.memory.context import KINDS, Context, one_of
from youju.memory.keeping import Draft, Ref
from youju.memory.recall import recall, search
from youju.memory.superseding import with_successors
from youju.search.options import checked_limit
from youju.search.query import checked
from youju.store.memories import MemoryRow, State
from youju.store.records import Scope
from youju.store.store import Store

if TYPE_CHECKING:
    from youju.evidence.verify import Verdict
    from youju.memory.cards import Response
    from youju.memory.clusters import Clusters
    from youju.memory.opening import Opened, Saved, Status
    from youju.memory.superseding import Found
    from youju.memory.types import Memory
    from youju.models.caller import Caller


class Memories:
    """The memories that one caller sees: global ones, one project's, and one session's. A `ref` is an id or a title."""

    def __init__(self, store: Store, context: Context, *, offline: bool, scope: Scope | None = None) -> None:
        self.context = context
        self._store = store
        self._offline = offline
        self._scope = scope or Scope()

    def of(
        self, *, project: str | os.PathLike[str] | None = None, session: str | None = None, agent: bool = False
    ) -> Memories:
        """The same library from another folder or session; with `agent`, with only an agent's rights."""
        context = self.context._replace(
            project=self.context.project if project is None else self.context.project_named(os.fspath(project)),
            session=self.context.session if session is None else " ".join(session.split()),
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

        draft = Draft(
            text,
            title or "",
            summary or "",
            kind,
            layer,
            speaker or "",
            at,
            "" if thread is None else str(thread),
            origin,
        )
        with self._store.writing():
            row = keeping.keep(self._store, self.context, draft, pending=pending)
            for ends in (
                [(row.ref, one, "references") for one in links]
                + [(one, row.ref, "causes") for one in causes]
                + [(row.ref, one, "causes") for one in effects]
            ):
                self.link(*ends)
        keeping.tidy(self._store)
        return Saved(row, self._store, self.context)

    def recall(self, query: str, limit: int = 3, *, layer: str | None = None) -> list[Memory]:
        """The best matches, with what they are linked to. What has been superseded follows what superseded it."""
        return _memories(recall(self._store, self.context.sight(layer), checked(query), checked_limit(limit)))

    def search(self, query: str, limit: int = 10, *, layer: str | None = None, kind: str | None = None) -> list[Memory]:
        """Like `recall`, but it follows no link and strengthens nothing."""
        return _memories(search(self._store, self.context.sight(layer), checked(query), checked_limit(limit), kind))

    def cues(self, prompt: str, *, thread: str = "") -> str:
        """At most 200 tokens to put before a prompt, without the turns of `thread`; "" when nothing is relevant."""
        from youju.memory.cues import cues

        return cues(self._store, self.context, prompt, thread)

    def latest(
        self, limit: int = 20, *, layer: str | None = None, kind: str | None = None, state: str = "active"
    ) -> list[Memory]:
        """`state` is active, pending or removed."""
        states: tuple[State, ...] = ("active", "pending", "removed")
        wanted, sight, kind = (
            one_of("state", state, states),
            self.context.sight(layer),
            kind and one_of("kind", kind, KINDS),
        )
        rows = self._store.memories.listed(sight, wanted, checked_limit(limit), kind=kind)
        return _memories(with_successors(self._store, keeping.readable(rows, self.context), sight))

    def open(self, ref: Ref) -> Opened:
        from youju.memory.opening import opened

        return opened(self._store, self.context, ref)

    def link(self, origin: Ref, target: Ref, kind: str = "references", *, bidirectional: bool = False) -> None:
        keeping.link(self._store, self.context, origin, target, kind, bidirectional=bidirectional)

    def unlink(self, origin: Ref, target: Ref) -> int:
        return keeping.unlink(self._store, self.context, origin, target)

    def update(
        self,
        ref: Ref,
        text: str | None = None,
        *,
        title: str | None = None,
        summary: str | None = None,
        kind: str | None = None,
    ) -> Memory:
        """The old version stays as history. An agent's change to a confirmed memory waits for a person."""
        changes = {"text": text, "title": title, "summary": summary, "kind": kind}
        return self._done(
            keeping.update(
                self._store, self.context, ref, {name: value for name, value in changes.items() if value is not None}
            )
        )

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

    def question(self, ref: Ref) -> tuple[int, str]:
        """What to ask a person before confirming, with a number to pass to `confirm` as `shown`."""
        from youju.memory.review import question

        return question(self._store, self.context, ref)

    def submit(self, ref: Ref) -> Memory:
        """Put an unconfirmed memory in the review queue, if it is not there."""
        from youju.memory.review import submit

        return self._done(submit(self._store, self.context, ref))

    def confirm(self, ref: Ref, *, shown: int | None = None) -> Memory:
        from youju.memory.review import decide

        return self._done(decide(self._store, self.context, ref, "confirm", shown=shown))

    def reject(self, ref: Ref) -> Memory:
        """An agent can only withdraw what is pending."""
        from youju.memory.review import decide, withdraw

        return self._done(
            withdraw(self._store, self.context, ref)
            if self.context.is_agent
            else decide(self._store, self.context, ref, "reject")
        )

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

    def projects(self) -> list[str]:
        """Those in which the same person has memories."""
        keeping.require_person(self.context)
        prefix = self.context._replace(project="").place("project")
        return [place.removeprefix(prefix) for place in self._store.memories.places(prefix)]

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

    def _done(self, row: MemoryRow) -> Memory:
        keeping.tidy(self._store)
        return _memories(with_successors(self._store, [row], self.context.sight()))[0]

    def _caller(self) -> Caller:
        from youju.models.caller import Caller

        return Caller(self._store, offline=self._offline, is_question=True, person=self.context.owner)


def _memories(found: list[Found]) -> list[Memory]:
    from youju.memory.types import memory_of

    return list(map(memory_of, found))
