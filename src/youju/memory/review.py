"""What a person's decision does to a memory that waits, or that an agent stored."""

import time
from collections.abc import Mapping

from youju.errors import InvalidInput
from youju.governance.queue import Item, Queue, item_id
from youju.language import say
from youju.memory.context import Context
from youju.memory.keeping import Ref, add, require_person, standing, title_key, versions_of
from youju.store.memories import MemoryRow, Sight
from youju.store.store import Store

MEMORY = "memory"
_MOST_WAITING = 10_000


def item_of(row: MemoryRow, version: int, standing: MemoryRow | None = None) -> Item:
    _, layer, where = row.place.split("\t")
    where = where or layer
    asks = {
        "removal": say("An agent asks to remove", "智能体请求移除"),
        "promotion": say("An agent asks to make global", "智能体请求设为全局"),
    }.get(row.role, say(f"Confirm ({row.origin})", f"确认（{row.origin}）"))
    words = ": ".join(filter(None, (row.title, row.summary, row.text)))
    if standing and standing.text != row.text:
        words = f"{standing.text} ⇒ {words}"
    summary = say(f"{asks} memory {row.ref} [{where}]: {words}", f"{asks}记忆 {row.ref} [{where}]：{words}")
    id_, details = item_id(MEMORY, row.ref, version), {"memory": row.ref, "version": version}
    # The log gets no words of it, so that the memory can be erased.
    return Item(id_, MEMORY, summary, (), details, bool(row.confirmed), f"memory {row.ref}")


class MemoryReview:
    """Covers all of one person's projects. `also` is a memory to decide that is not waiting."""

    def __init__(self, store: Store, owner: str = "", also: MemoryRow | None = None) -> None:
        self._store = store
        self._sight = Sight(("", *store.memories.places(Context("", owner=owner).prefix)), time.time())
        # In the order proposed, which a proposal's date does not tell: a removal has that of its memory.
        pending = sorted(store.memories.listed(self._sight, "pending", _MOST_WAITING), key=lambda row: row.id)
        rows = pending + ([also] if also else [])
        self._versions = store.memories.version_numbers(row.ref for row in rows)
        # A row has no number if another process has just erased it.
        self._rows = {item_id(MEMORY, row.ref, self._versions[row.id]): row for row in rows if row.id in self._versions}

    def waiting(self) -> list[Item]:
        current = self._store.memories.current([row.ref for row in self._rows.values()], self._sight)
        by_ref = {row.ref: row for row in current}
        return [item_of(row, self._versions[row.id], by_ref.get(row.ref)) for row in self._rows.values()]

    def find(self, item_id: str) -> Item | None:
        return item_of(row, self._versions[row.id]) if (row := self._rows.get(item_id)) else None

    def apply(self, decision_id: int, item: Item, action: str, changes: Mapping[str, str]) -> None:
        memories, row = self._store.memories, self._rows[item.id]
        versions = memories.versions(row.ref, self._sight)
        if row.id not in [one.id for one in versions if one.state == row.state]:
            raise _changed(row)
        if action == "correct" or (action == "confirm" and row.role == "placeholder"):
            raise InvalidInput(
                f"Write it first, with `youju memory update {row.ref} TEXT`, and then confirm it.",
                f"请先用 `youju memory update {row.ref} 正文` 写好内容，再确认。",
            )
        if action == "reject":
            memories.change(row, "rejected", decision_id=decision_id)
            return
        current = next((one for one in versions if one.state == "active"), row)
        if row.role != "removal" and (
            current.text != row.text if row.role == "promotion" else current.place != row.place
        ):
            raise InvalidInput(
                f"Memory {row.ref} was changed or moved after this was proposed. Reject the proposal.",
                f"记忆 {row.ref} 在这项提议之后已被修改或上移。请驳回这项提议。",
            )
        is_removal = row.role == "removal"
        for old in (one for one in versions if one.state == "active" and one.id != row.id):
            memories.change(old, "removed" if is_removal else "replaced", decision_id=decision_id)
        memories.change(row, "replaced" if is_removal else "active", confirmed=True, decision_id=decision_id)
        self._store.memory_notes.close_gaps([row.place], [title_key(row.title)])


def to_decide(store: Store, context: Context, ref: Ref) -> MemoryRow:
    """The latest proposal about the memory, or else the memory itself."""
    versions = versions_of(store, context, ref)
    row = max(versions, key=lambda one: (one.state == "pending", one.state == "active", one.id))
    if row.state not in ("pending", "active"):
        raise InvalidInput(
            f"Memory {row.ref} is {row.state}. Restore it first.", f"记忆 {row.ref} 已被移除或驳回。请先恢复。"
        )
    return row


def question(store: Store, context: Context, ref: Ref) -> tuple[int, str]:
    """The number of the version to decide, and what to ask about it."""
    with store.reading():
        row = to_decide(store, context, ref)
        version = store.memories.version_numbers([row.ref])[row.id]
    return version, item_of(row, version).summary


def decide(store: Store, context: Context, ref: Ref, action: str, *, shown: int | None = None) -> MemoryRow:
    """`shown` is the version that the person was looking at, which must still be the one to decide."""
    require_person(context)
    with store.writing():
        row = to_decide(store, context, ref)
        version = store.memories.version_numbers([row.ref])[row.id]
        if shown not in (None, version):
            raise _changed(row)
        queue = Queue(store, [MemoryReview(store, context.owner, row)], context.owner)
        queue.decide([item_of(row, version).id], action, {})
        return standing(versions_of(store, context, row.ref))


def submit(store: Store, context: Context, ref: Ref) -> MemoryRow:
    """A memory that an agent stored stays recallable, and a copy of it waits."""
    with store.writing():
        row = to_decide(store, context, ref)
        return row if row.confirmed or row.state == "pending" else add(store, row._replace(state="pending"))


def withdraw(store: Store, context: Context, ref: Ref) -> MemoryRow:
    with store.writing():
        row = to_decide(store, context, ref)
        if row.state != "pending":
            raise InvalidInput(
                f"Memory {row.ref} is not pending. Use remove.", f"记忆 {row.ref} 不在待审之列。请改用 remove。"
            )
        store.memories.change(row, "rejected")
        return row._replace(state="rejected")


def _changed(row: MemoryRow) -> InvalidInput:
    return InvalidInput(
        f"Memory {row.ref} has changed meanwhile. Look again.", f"记忆 {row.ref} 刚刚有了变动，请重新查看。"
    )
