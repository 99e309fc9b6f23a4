"""A paused task in the review queue. A person's answer is to one question of one task, and is used once."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from youju.agent.record import Event, Record
from youju.errors import InvalidInput
from youju.governance.queue import Item
from youju.language import say
from youju.store.review import DecisionRow
from youju.store.store import Store
from youju.store.tasks import Answered

TASK = "task"
_EXEMPTION_WAIT = timedelta(hours=24)


class Paused(Exception):
    """The task waits for a person."""


def has_lapsed(asked: Event) -> bool:
    return bool(
        asked["kind"] == "exemption" and datetime.now(UTC) - datetime.fromisoformat(asked["at"]) > _EXEMPTION_WAIT
    )


def take_answer(record: Record) -> None:
    """Moves a person's answer into the record, where it can no longer be undone. Raises Paused if there is none."""
    asked = record.events[-1]
    if asked["event"] != "asked":
        return
    with record.store.writing():
        answer = record.store.tasks.answer_to(record.row.id, len(record.events) - 1)
        if not (answer or has_lapsed(asked)):
            raise Paused
        action, choice, person = answer or Answered("lapse", "", "")
        record.add("answered", kind=asked["kind"], about=asked["about"], action=action, choice=choice, person=person)


class TaskReview:
    def __init__(self, store: Store, owner: str | None) -> None:
        """With no `owner`, everyone's tasks."""
        self._store = store
        records = [Record(store, row) for row in store.tasks.listed(status="paused") if owner in (None, row.owner)]
        self._waiting = {
            question.id: record
            for record in reversed(records)
            if (question := record.question())
            and not has_lapsed(record.events[-1])
            and not store.tasks.answer_to(record.row.id, len(record.events) - 1)
        }

    def waiting(self) -> list[Item]:
        return [item for id_ in self._waiting if (item := self.find(id_))]

    def find(self, item_id: str) -> Item | None:
        if not (record := self._waiting.get(item_id)):
            return None
        asked, task = record.events[-1], record.row.id
        summary = say(f"Task {task} asks: {asked['text']}", f"任务 {task} 请示：{asked['text']}")
        return Item(
            item_id, TASK, summary, (), {"task": task, "event": len(record.events) - 1}, logged_as=f"task {task}"
        )

    def apply(self, decision_id: int, item: Item, action: str, changes: Mapping[str, str]) -> None:
        record = self._waiting[item.id]
        options = record.events[-1]["options"]
        choice = changes.get("choice") or next(iter(options), "")
        if (
            action == "correct"
            or (options and choice not in options)
            or self._store.tasks.answer_to(record.row.id, item.details["event"])
        ):
            raise InvalidInput(
                "Confirm or reject it, or choose one of its options.", "请确认或驳回，或从所列选项中选一个。"
            )
        self._store.tasks.answer(
            record.row.id,
            item.details["event"],
            Answered(action, choice, self._store.records.person_of(decision_id)),
            decision_id,
        )

    def undo(self, decision: DecisionRow, details: Mapping[str, object]) -> None:
        if "task" in details:
            if len(self._store.tasks.lines(str(details["task"]))) - 1 != details["event"]:
                raise InvalidInput("The task has acted on this already.", "任务已经按这项决定执行，无法撤销。")
            self._store.tasks.withdraw(decision.id)
