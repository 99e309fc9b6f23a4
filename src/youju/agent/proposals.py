"""Proposed amendments, metaprompts, dimensions and knowledge. Only a person applies them."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from youju.agent import catalogue
from youju.agent.archive import KNOWLEDGE
from youju.errors import InvalidInput
from youju.governance import constitution
from youju.governance.queue import Item
from youju.language import say
from youju.store.review import DecisionRow
from youju.store.shelf import Shelf
from youju.store.store import Store

AMENDMENT, METAPROMPT, DIMENSION, DRAFT = KINDS = ("amendment", "metaprompt", "dimension", "knowledge")


def _change(shelf: Shelf, kind: str, details: Mapping[str, Any]) -> tuple[str, str]:
    """The file that the proposal changes, and its new text."""
    if kind == AMENDMENT:
        if objection := constitution.objection(details["clauses"]):
            raise objection
        return constitution.FILE, constitution.amended(constitution.text_of(shelf), details["clauses"])
    if kind == DRAFT:
        return f"{KNOWLEDGE}/{details['name']}.md", details["text"]
    dimensions = catalogue.defined(shelf)
    if kind == METAPROMPT:
        old = dimensions[details["dimension"]]
        new = replace(old, metaprompts=(details["text"], *old.metaprompts))
    else:
        new = catalogue.parse(details["text"], details["dimension"])
        if new.name in dimensions:
            raise InvalidInput(
                f"There is a dimension {new.name} already. Reject this.", f"已有名为 {new.name} 的维度。请驳回。"
            )
    catalogue.checked(dimensions | {new.name: new})
    return catalogue.file_of(shelf, new.name), catalogue.as_yaml(new)


def _summary(kind: str, details: Mapping[str, Any]) -> str:
    if kind == AMENDMENT:
        return say("Amend the constitution: ", "修宪：") + constitution.on_one_line(details["clauses"])
    opening = {
        METAPROMPT: say("Add a metaprompt to {}", "为“{}”增加元词"),
        DIMENSION: say("Add the dimension {}", "新增维度“{}”"),
        DRAFT: say("Add to the knowledge folder: {}", "收入知识库：{}"),
    }[kind].format(details.get("dimension") or details["name"])
    return f"{opening}\n{details['text']}"


class ProposalReview:
    def __init__(self, store: Store) -> None:
        self._store = store
        decided = {decision.item for decision in store.records.standing(["confirm", "reject"])}
        rows = [
            (row, json.loads(row.details))
            for row in store.records.proposals()
            if row.kind in KINDS and row.id not in decided
        ]
        self._waiting = {row.id: (row.kind, details) for row, details in rows}

    def waiting(self) -> list[Item]:
        return [
            Item(id_, kind, _summary(kind, details), logged_as=kind) for id_, (kind, details) in self._waiting.items()
        ]

    def find(self, item_id: str) -> Item | None:
        return next((item for item in self.waiting() if item.id == item_id), None)

    def apply(self, decision_id: int, item: Item, action: str, changes: Mapping[str, str]) -> None:
        if action == "correct":
            raise InvalidInput("Confirm it, and then edit its file.", "请先确认，再修改对应的文件。")
        if action == "confirm":
            shelf = self._store.shelf
            name, text = _change(shelf, *self._waiting[item.id])
            before, path = shelf.read(name), shelf.shown(name)
            if before is not None and item.kind == DRAFT:
                raise InvalidInput(
                    f"{path} exists. Rename it, or reject this.", f"{path} 已存在。请改名，或驳回这项提议。"
                )
            kept = {"file": name, "before": None if before is None else before.hex(), "after": text}
            self._store.records.keep_replaced(decision_id, json.dumps(kept))
            shelf.write(name, text.encode())

    def undo(self, decision: DecisionRow, details: Mapping[str, object]) -> None:
        if kept := json.loads(self._store.records.take_replaced(decision.id) or "null"):
            shelf = self._store.shelf
            if shelf.read(kept["file"]) != kept["after"].encode():
                path = shelf.shown(kept["file"])
                raise InvalidInput(
                    f"{path} has been edited since. Change it by hand.", f"{path} 之后又被修改过。请手动改回。"
                )
            shelf.write(kept["file"], None if kept["before"] is None else bytes.fromhex(kept["before"]))
