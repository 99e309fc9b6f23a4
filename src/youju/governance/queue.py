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
    def __init__(self, store: Store, handlers: Sequence[Handler], person: str = "", *, only_own: bool = False) -> None:
        """`person` is who decides; by default, whoever runs the program. `only_own` hides others' decisions."""
        self._only_own = only_own
        self._person = person or _logged_in()
        self._store = store
        self._handlers = handlers

    def waiting(self) -> list[Item]:
        return [item for handler in self._handlers for item in handler.waiting()]

    def decide(self, item_ids: Sequence[str], action: str, changes: Mapping[str, str]) -> list[Decision]:
        """All of the items are decided, or none."""
        with self._store.writing():
            found = [self._find(one.strip().lower()) for one in dict.fromkeys(item_ids)]
            decisions: list[Decision] = []
            for handler, item in found:
                if action == "confirm" and item.is_confirmed:
                    continue
                batch = decisions[0].id if decisions else None
                decisions.append(decision := self.record(item, action, changes, batch=batch))
                handler.apply(decision.id, item, action, changes)
        return decisions

    def record(self, item: Item, action: str, changes: Mapping[str, str], *, batch: int | None = None) -> Decision:
        records = self._store.records
        with self._store.writing():
            number = records.next_id("decisions")
            details = json.dumps(item.details | {"changes": changes, "batch": batch or number}, ensure_ascii=False)
            summary = " ⇒ ".join(
                filter(None, [item.logged_as or item.summary, ", ".join(map(": ".join, changes.items()))])
            )
            made = (details, summary, self._person, audit.now(), os.urandom(16).hex(), False)
            row = DecisionRow(number, item.id, action, *made)
            records.decide(row)
            for fingerprint in item.details.get("sources", ()):
                records.name_source(number, fingerprint)
            audit.append(self._store, action, row)
            self._store.graph_writer.touch()
        return _decision(row)

    def undo(self, decision_ids: Sequence[int]) -> list[Decision]:
        """With no ids, undoes the latest decision that stands, and those made in one go with it."""
        records = self._store.records
        with self._store.writing():
            standing = {row.id: row for row in self._decisions() if not row.undone}
            batches = {number: json.loads(row.details)["batch"] for number, row in standing.items()}
            latest = max(batches.values(), default=None)
            chosen = list(dict.fromkeys(decision_ids)) or [number for number in standing if batches[number] == latest]
            if not chosen or not standing.keys() >= set(chosen):
                raise InvalidInput(
                    "No such decision stands. `youju review history` lists them by number.",
                    "没有这项仍然有效的决定。可用 `youju review history` 查看编号。",
                )
            for number in chosen:
                records.mark_undone(number)
                self._store.graph_writer.withdraw(number)
                self._store.memories.withdraw(number)
                for handler in self._handlers:
                    if isinstance(handler, Undoing):
                        handler.undo(standing[number], json.loads(standing[number].details))
                audit.append(self._store, audit.UNDO, standing[number])
            self._store.graph_writer.touch()
        return [_decision(standing[number]._replace(undone=True)) for number in chosen]

    def history(self) -> list[Decision]:
        return [_decision(row) for row in self._decisions()]

    def _decisions(self) -> list[DecisionRow]:
        return [row for row in self._store.records.decisions() if not self._only_own or row.person == self._person]

    def _find(self, wanted: str) -> tuple[Handler, Item]:
        for handler in self._handlers:
            if wanted.isascii() and (item := handler.find(wanted)):
                return handler, item
        raise InvalidInput(
            f"Nothing to review has the id {wanted}. `youju review list` and `youju graph quick` show ids.",
            f"没有编号为 {wanted} 的待审项。可用 `youju review list` 或 `youju graph quick` 查看编号。",
        )


def _decision(row: DecisionRow) -> Decision:
    return Decision(row.id, row.item, row.action, row.summary, row.person, row.at, bool(row.undone))


def _logged_in() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"
