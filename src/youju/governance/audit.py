"""The audit log: a hash chain of decisions and agents' actions. It holds ids and salted digests, never text."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime

from youju.governance.seals import Seals
from youju.language import say
from youju.store.review import AuditRow, DecisionRow
from youju.store.store import Store

UNDO, TASK, ERASED = "undo", "task", "erased"


@dataclass(frozen=True)
class AuditReport:
    ok: bool
    entries: int
    head: str  # Noted elsewhere, it later shows that the log up to here was not rewritten whole.
    problems: tuple[str, ...]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _decision_digest(decision: DecisionRow) -> str:
    return digest(*decision._replace(undone=False))


def append(store: Store, action: str, decision: DecisionRow) -> None:
    log(store, action, _decision_digest(decision), decision.id)


def log(store: Store, action: str, content_digest: str, decision_id: int = 0) -> None:
    """Call it inside the transaction that makes the change, so that neither stands without the other."""
    records, seals = store.records, Seals(store.identity)
    fields = (records.next_id("audit"), now(), action, decision_id, content_digest)
    last_hash, last_seal = records.last_entry()
    entry = AuditRow(*fields, digest(last_hash, *fields))
    if last_seal and store.engines.is_shared:
        seals.require_key_of(last_hash, last_seal)
    if seals.is_on() or (last_seal and store.engines.is_shared):
        entry = entry._replace(seal=seals.seal(entry.hash))
        if not seals.was_cut(records.hash_at):
            records.after_commit(lambda: seals.note_end(entry))
    records.log(entry)


def verify(store: Store) -> AuditReport:
    records = store.records
    entries, decisions = records.audit(), {decision.id: decision for decision in records.decisions()}
    problems, previous = Seals(store.identity).problems(entries), ""
    for entry in entries:
        if entry.hash != digest(previous, *entry[:5]):
            problems.append(say(f"The chain is broken at entry {entry.id}.", f"日志链在第 {entry.id} 条断开。"))
        decision = decisions.get(number := entry.decision_id)
        if number and (decision is None or entry.digest != _decision_digest(decision)):
            problems.append(say(f"Decision {number} was changed or deleted.", f"第 {number} 项决定已被改动或删除。"))
        previous = entry.hash
    if missing := records.issued("audit") - len(entries):
        problems.append(say(f"Entries missing from the log: {missing}.", f"日志缺少 {missing} 条记录。"))
    made = {entry.decision_id for entry in entries if entry.action != UNDO}
    undone = {entry.decision_id for entry in entries if entry.action == UNDO}
    for number, decision in decisions.items():
        if number not in made or bool(decision.undone) != (number in undone):
            problems.append(say(f"Decision {number} disagrees with the log.", f"第 {number} 项决定与日志不符。"))
    problems += [
        say(f"The record of task {id_} was changed or deleted.", f"任务 {id_} 的文书已被改动或删除。")
        for id_ in _changed_tasks(store, entries)
    ]
    return AuditReport(not problems, len(entries), previous, tuple(dict.fromkeys(problems)))


def _changed_tasks(store: Store, entries: list[AuditRow]) -> list[str]:
    logged: dict[str, list[str]] = {row.id: [] for row in store.tasks.listed()}
    for entry in entries:
        kind, task_id, event = [*entry.action.split(" ", 2), "", ""][:3]
        if kind == TASK:
            logged[task_id] = [] if event == ERASED else [*logged.get(task_id, ()), entry.digest]
    return [task_id for task_id, digests in logged.items() if digests != list(map(digest, store.tasks.lines(task_id)))]
