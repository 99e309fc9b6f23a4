"""A task's record (文书). Each event is logged before its action is taken, and all state is read from them."""

import json
import os
import time
from dataclasses import dataclass
from typing import Any

from youju.errors import InvalidInput, LibraryUnavailable
from youju.governance import audit
from youju.paths import printable
from youju.store.store import Store
from youju.store.tasks import TaskRow

Event = dict[str, Any]

ENDED = ("done", "failed", "cancelled")


@dataclass(frozen=True)
class StepView:
    number: int
    what: str
    status: str  # waiting, running, done, failed or refused.
    text: str


@dataclass(frozen=True)
class Question:
    id: str  # In the review queue.
    kind: str  # confirmation, exemption, mediation, repeat or breaker.
    text: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Task:
    id: str
    input: str
    status: str  # running, paused, done, failed or cancelled.
    at: str
    tags: tuple[str, ...]
    steps: tuple[StepView, ...]
    result: str
    evidence: tuple[dict[str, Any], ...]
    note: str
    question: Question | None
    tokens: int
    age: str


def name_of(step: Event) -> str:
    return str(step.get("tool") or step.get("dimension") or step["type"])


class Record:
    def __init__(self, store: Store, row: TaskRow) -> None:
        self.store = store
        self.row = row
        self.events: list[Event] = [json.loads(line) for line in store.tasks.lines(row.id)]

    @classmethod
    def begin(cls, store: Store, owner: str, **task: object) -> "Record":
        row = TaskRow(time.strftime("%Y%m%d-") + os.urandom(4).hex(), owner, "running", time.time(), time.time(), "hot")
        with store.writing():
            store.tasks.begin(row)
            (record := cls(store, row)).add("task", **task)
        return record

    @classmethod
    def of(cls, store: Store, task_id: str, owner: str | None) -> "Record":
        """With no `owner`, anyone's."""
        row = store.tasks.get(task_id.strip()) if task_id.isascii() else None
        if row is None or owner not in (None, row.owner):
            raise InvalidInput(
                f"There is no task {task_id[:40]!r}. `youju tasks list` shows their ids.",
                f"没有任务 {task_id[:40]!r}。可用 `youju tasks list` 查看编号。",
            )
        return cls(store, row)

    def add(self, kind: str, /, **fields: object) -> Event:
        # The salt keeps the log's digest from giving away a short text once the task is erased.
        event = {"event": kind, "at": audit.now(), **fields, "salt": os.urandom(8).hex()}
        left_as = {"end": fields.get("status"), "asked": "paused", "feedback": self.row.status}
        status = str(left_as.get(kind, "running"))
        line = printable(json.dumps(event, ensure_ascii=False))
        with self.store.writing():
            if not self.store.tasks.append(self.row.id, len(self.events), line, status, time.time()):
                raise LibraryUnavailable(
                    f"Another process is running task {self.row.id}. Let it finish.",
                    f"另一个进程正在执行任务 {self.row.id}。请等它结束。",
                )
            audit.log(self.store, f"{audit.TASK} {self.row.id} {kind}", audit.digest(line))
        self.row = self.row._replace(status=status)
        self.events.append(json.loads(line))
        return self.events[-1]

    def all(self, *kinds: str, **equal: object) -> list[Event]:
        return [
            one
            for one in self.events
            if one["event"] in kinds and all(one.get(name) == value for name, value in equal.items())
        ]

    def last(self, *kinds: str, **equal: object) -> Event:
        return next(reversed(self.all(*kinds, **equal)), {})

    @property
    def steps(self) -> list[Event]:
        steps: list[Event] = self.last("plan").get("steps", [])
        return steps

    @property
    def tags(self) -> tuple[str, ...]:
        used = [name_of(step) for step in self.steps]
        return tuple(dict.fromkeys([*self.events[0]["tags"], *used]))

    def question(self) -> Question | None:
        asked = self.events[-1]
        if asked["event"] != "asked":
            return None
        return Question(
            audit.digest(self.row.id, asked["salt"])[:12], asked["kind"], asked["text"], tuple(asked["options"])
        )

    def view(self) -> Task:
        steps = []
        for number, step in enumerate(self.steps, 1):
            latest = self.last("begun", "result", step=number)
            what = name_of(step)
            about = (
                json.dumps(step["args"], ensure_ascii=False)
                if "args" in step
                else step.get("task") or step.get("message", "")
            )
            steps.append(
                StepView(
                    number,
                    f"{what} {about}"[:300],
                    latest.get("status", "running" if latest else "waiting"),
                    latest.get("text", ""),
                )
            )
        end = self.last("end")
        outcome = (end.get("result", ""), tuple(end.get("evidence", ())), end.get("note", ""))
        tokens = sum(one.get("tokens", 0) for one in self.events)
        return Task(
            self.row.id,
            self.events[0]["input"],
            self.row.status,
            self.events[0]["at"],
            self.tags,
            tuple(steps),
            *outcome,
            self.question(),
            tokens,
            self.row.age,
        )
