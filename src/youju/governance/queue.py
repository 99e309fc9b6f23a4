"""The one queue for everything that needs a person. What a decision does is up to the handler of its item."""

import getpass
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from youju.errors import InvalidInput
from youju.governance import audit
from youju.store.review import DecisionRow, ProposalRow
from youju.store.store import Store
from youju.text.spans import Evidence

ID_LENGTH = 12


@dataclass(frozen=True)
class Item:
    id: str  # From its content, so that it survives re-indexing.
    kind: str
    summary: str
    evidence: tuple[Evidence, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)
    is_confirmed: bool = False
    logged_as: str = ""  # In place of the summary, for an item whose words may have to be erased.


@dataclass(frozen=True)
class Decision:
    id: int
    item: str
    action: str
    summary: str
    person: str
    at: str
    undone: bool


class Handler(Protocol):
    def waiting(self) -> list[Item]:
        """The items that need a person."""

    def find(self, item_id: str) -> Item | None:
        """An item that a person may decide, waiting or not."""

    def apply(self, decision_id: int, item: Item, action: str, changes: Mapping[str, str]) -> None:
        """Raises InvalidInput for an action that does not fit the item."""


@runtime_checkable
class Undoing(Protocol):
    def undo(self, decision: DecisionRow, details: Mapping[str, object]) -> None:
        """For a handler whose decisions change more than rows. It passes over a decision that is not its own."""


def item_id(*content: object) -> str:
    return audit.digest(*content)[:ID_LENGTH]


def propose(store: Store, kind: str, details: Mapping[str, object]) -> str:
    """The same proposal made twice waits once."""
    proposal = ProposalRow(item_id(kind, details), kind, json.dumps(details, ensure_ascii=False), audit.now())
    with store.writing():
        store.records.propose(proposal)
    return proposal.id


class Queue:
    def __init__(
        self,
        store: Store,
        handlers: Sequence[Handler],
        person: str = "",
        *,
        only_own: bool = False,
        collections: Sequence[str] = (),
    ) -> None:
        """`person` is who decides; by default, whoever runs the program. Any `collections` confine the decisions.

        `only_own` hides others' decisions, and numbers the person's own from 1, so that no gap shows.
        """
        self._only_own = only_own
        self._collections = collections
        self._person = person or _logged_in()
        self._store = store
        self._handlers = handlers

    def waiting(self) -> list[Item]:
        return [item for handler in self._handlers for item in handler.waiting()]

    def decide(self, item_ids: Sequence[str], action: str, changes: Mapping[str, str]) -> list[Decision]:
        """All of the items are decided, or none."""
        with self._store.writing():
            found = [self._find(one.strip().lower()) for one in dict.fromkeys(item_ids)]
            rows: list[DecisionRow] = []
            for handler, item in found:
                if action == "confirm" and item.is_confirmed:
                    continue
                rows.append(row := self._record(item, action, changes, batch=rows[0].id if rows else None))
                handler.apply(row.id, item, action, changes)
            return self._newest(rows)

    def record(self, item: Item, action: str) -> Decision:
        """A decision that no handler applies."""
        with self._store.writing():
            return self._newest([self._record(item, action, {}, batch=None)])[0]

    def _record(self, item: Item, action: str, changes: Mapping[str, str], *, batch: int | None) -> DecisionRow:
        records = self._store.records
        number = records.next_id("decisions")
        details = json.dumps(item.details | {"changes": changes, "batch": batch or number}, ensure_ascii=False)
        summary = " ⇒ ".join(filter(None, [item.logged_as or item.summary, ", ".join(map(": ".join, changes.items()))]))
        made = (details, summary, self._person, audit.now(), os.urandom(16).hex(), False)
        row = DecisionRow(number, item.id, action, *made)
        records.decide(row)
        records.confine(number, self._collections)
        for fingerprint in item.details.get("sources", ()):
            records.name_source(number, fingerprint)
        audit.append(self._store, action, row)
        self._store.graph_writer.touch()
        return row

    def undo(self, numbers: Sequence[int]) -> list[Decision]:
        """With no numbers, undoes the latest decision that stands, and those made in one go with it."""
        with self._store.writing():
            standing = {number: row for number, row in self._numbered().items() if not row.undone}
            batches = {number: json.loads(row.details)["batch"] for number, row in standing.items()}
            latest = max(batches.values(), default=None)
            chosen = list(dict.fromkeys(numbers)) or [number for number in standing if batches[number] == latest]
            if not chosen or not standing.keys() >= set(chosen):
                raise InvalidInput(
                    "No such decision stands. `youju review history` lists them by number.",
                    "没有这项仍然有效的决定。可用 `youju review history` 查看编号。",
                )
            for row in map(standing.__getitem__, chosen):
                self._store.records.mark_undone(row.id)
                self._store.graph_writer.withdraw(row.id)
                self._store.memories.withdraw(row.id)
                for handler in self._handlers:
                    if isinstance(handler, Undoing):
                        handler.undo(row, json.loads(row.details))
                audit.append(self._store, audit.UNDO, row)
            self._store.graph_writer.touch()
        return [_decision(number, standing[number]._replace(undone=True)) for number in chosen]

    def history(self) -> list[Decision]:
        return [_decision(*one) for one in self._numbered().items()]

    def _newest(self, rows: list[DecisionRow]) -> list[Decision]:
        if self._only_own and rows:
            return self.history()[-len(rows) :]
        return [_decision(row.id, row) for row in rows]

    def _numbered(self) -> dict[int, DecisionRow]:
        records = self._store.records
        if not self._only_own:
            return {row.id: row for row in records.decisions()}
        # The same person may hold another token, for collections that this one must not read about.
        allowed = records.confined_to(self._collections) if self._collections else None
        own = (row for row in records.decisions() if row.person == self._person)
        return dict(enumerate((row for row in own if allowed is None or row.id in allowed), 1))

    def _find(self, wanted: str) -> tuple[Handler, Item]:
        for handler in self._handlers:
            if wanted.isascii() and (item := handler.find(wanted)):
                return handler, item
        raise InvalidInput(
            f"Nothing to review has the id {wanted}. `youju review list` and `youju graph quick` show ids.",
            f"没有编号为 {wanted} 的待审项。可用 `youju review list` 或 `youju graph quick` 查看编号。",
        )


def _decision(number: int, row: DecisionRow) -> Decision:
    return Decision(number, row.item, row.action, row.summary, row.person, row.at, bool(row.undone))


def _logged_in() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"
