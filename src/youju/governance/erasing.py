"""Erasing tasks' records. The log keeps only that they were erased."""

import json
from collections.abc import Collection, Sequence

from youju.governance import audit
from youju.store.store import Store


def erase_tasks(store: Store, task_ids: Sequence[str]) -> None:
    """With the proposals that were drawn from them."""
    with store.writing():
        store.tasks.delete(task_ids)
        store.records.drop_proposals(
            [row.id for row in store.records.proposals() if any(id_ in row.details for id_ in task_ids)]
        )
        for task_id in task_ids:
            audit.log(store, f"{audit.TASK} {task_id} {audit.ERASED}", "")


def tasks_holding(store: Store, refs: Collection[int], texts: Collection[str]) -> list[str]:
    """Those that stored, recalled or repeated these memories."""
    quoted = [json.dumps(text, ensure_ascii=False)[1:-1] for text in texts if len(text) > 3]
    return [
        row.id
        for row in store.tasks.listed()
        if any(
            any(map(line.__contains__, quoted)) or not set(refs).isdisjoint(json.loads(line).get("memories", ()))
            for line in store.tasks.lines(row.id)
        )
    ]
