"""The agent's tasks. A task's record is its events: rows while hot, one text when warm, and compressed when cold."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from youju.store.database import Database


class TaskRow(NamedTuple):
    id: str
    owner: str
    status: str
    at: float
    updated: float
    age: str  # hot, warm or cold.


class Answered(NamedTuple):
    action: str
    choice: str
    person: str


_FIELDS = ", ".join(TaskRow._fields)


class Tasks:
    """Callers hold the transaction for writes."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def begin(self, row: TaskRow) -> None:
        self._db.rows("INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?, NULL)", row)

    def get(self, task_id: str) -> TaskRow | None:
        return next(map(TaskRow._make, self._db.rows(f"SELECT {_FIELDS} FROM tasks WHERE id = ?", [task_id])), None)

    def listed(self, *, since: float = 0, until: float = 1e12, status: str = "") -> list[TaskRow]:
        """Newest first."""
        sql = f"SELECT {_FIELDS} FROM tasks WHERE at BETWEEN ? AND ? AND ? IN ('', status) ORDER BY at DESC, id"
        return list(map(TaskRow._make, self._db.rows(sql, [since, until, status])))

    def append(self, task_id: str, number: int, line: str, status: str, now: float) -> bool:
        """False if another process has written this event of the task first, or the task is erased."""
        if number and not self._db.value(
            "SELECT 1 FROM task_events WHERE task_id = ? AND number = ?", [task_id, number - 1]
        ):
            self._warm_up(task_id)
        sql = "INSERT INTO task_events SELECT id, ?, ? FROM tasks WHERE id = ? ON CONFLICT DO NOTHING RETURNING number"
        if is_new := bool(self._db.rows(sql, [number, line, task_id])):
            self._db.rows("UPDATE tasks SET status = ?, updated = ? WHERE id = ?", [status, now, task_id])
        return is_new

    def lines(self, task_id: str) -> list[str]:
        for age, record in self._db.rows("SELECT age, record FROM tasks WHERE id = ? AND age <> 'hot'", [task_id]):
            return (zlib.decompress(record) if age == "cold" else bytes(record)).decode().split("\n")
        return [
            line
            for (line,) in self._db.rows("SELECT line FROM task_events WHERE task_id = ? ORDER BY number", [task_id])
        ]

    def age(self, warm_before: float, cold_before: float) -> None:
        """Only tasks that have ended."""
        sql = """SELECT id, updated FROM tasks WHERE status NOT IN ('running', 'paused')
            AND ((age = 'hot' AND updated < ?) OR (age = 'warm' AND updated < ?))"""
        for task_id, updated in self._db.rows(sql, [warm_before, cold_before]):
            with self._db.writing():
                record, is_cold = "\n".join(self.lines(task_id)).encode(), updated < cold_before
                aged = ["cold", zlib.compress(record, 9)] if is_cold else ["warm", record]
                self._db.rows("UPDATE tasks SET age = ?, record = ? WHERE id = ?", [*aged, task_id])
                self._db.rows("DELETE FROM task_events WHERE task_id = ?", [task_id])

    def delete(self, task_ids: Iterable[str]) -> None:
        self._db.rows_among("DELETE FROM tasks WHERE id IN ({})", task_ids)

    def answer(self, task_id: str, number: int, answer: Answered, decision_id: int) -> None:
        self._db.rows("INSERT INTO task_answers VALUES (?, ?, ?, ?, ?, ?)", [task_id, number, *answer, decision_id])

    def answer_to(self, task_id: str, number: int) -> Answered | None:
        sql = "SELECT action, choice, person FROM task_answers WHERE task_id = ? AND number = ?"
        return next(map(Answered._make, self._db.rows(sql, [task_id, number])), None)

    def withdraw(self, decision_id: int) -> None:
        self._db.rows("DELETE FROM task_answers WHERE decision_id = ?", [decision_id])

    def count(self, owner: str, kind: str, name: str, step: int = 1) -> None:
        """Tallies what people chose or liked."""
        sql = (
            "INSERT INTO tallies VALUES (?, ?, ?, ?) ON CONFLICT (owner, kind, name) DO UPDATE SET count = "
            "tallies.count + excluded.count"
        )
        self._db.rows(sql, [owner, kind, name, step])

    def tallies(self, owner: str, kind: str) -> dict[str, int]:
        return dict(
            self._db.rows(
                "SELECT name, count FROM tallies WHERE owner = ? AND kind = ? ORDER BY count DESC, name", [owner, kind]
            )
        )

    def clear(self, owner: str, kind: str) -> None:
        self._db.rows("DELETE FROM tallies WHERE owner = ? AND kind = ?", [owner, kind])

    def _warm_up(self, task_id: str) -> None:
        lines = self.lines(task_id)
        if self._db.rows(
            "UPDATE tasks SET age = 'hot', record = NULL WHERE id = ? AND age <> 'hot' RETURNING id", [task_id]
        ):
            self._db.run_many("INSERT INTO task_events VALUES (?, ?, ?)", [(task_id, *one) for one in enumerate(lines)])
