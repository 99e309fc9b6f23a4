"""The audit log: a hash chain of what people decided. It holds ids and salted digests, never text."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime

from youju.language import say
from youju.store.review import AuditRow, DecisionRow, ReviewRecords

UNDO = "undo"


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


def append(records: ReviewRecords, action: str, decision: DecisionRow) -> None:
    """Call it inside the transaction that makes the change, so that neither stands without the other."""
    fields = (records.next_id("audit"), now(), action, decision.id, _decision_digest(decision))
    records.log(AuditRow(*fields, digest(records.last_hash(), *fields)))


def verify(records: ReviewRecords) -> AuditReport:
    entries, decisions = records.audit(), {decision.id: decision for decision in records.decisions()}
    problems, previous = [], ""
    for entry in entries:
        if entry.hash != digest(previous, *entry[:-1]):
            problems.append(say(f"The chain is broken at entry {entry.id}.", f"日志链在第 {entry.id} 条断开。"))
        decision = decisions.get(entry.decision_id)
        if decision is None or entry.digest != _decision_digest(decision):
            number = entry.decision_id
            problems.append(say(f"Decision {number} was changed or deleted.", f"第 {number} 项决定已被改动或删除。"))
        previous = entry.hash
    if missing := records.issued("audit") - len(entries):
        problems.append(say(f"Entries missing from the log: {missing}.", f"日志缺少 {missing} 条记录。"))
    made = {entry.decision_id for entry in entries if entry.action != UNDO}
    undone = {entry.decision_id for entry in entries if entry.action == UNDO}
    for number, decision in decisions.items():
        if number not in made or bool(decision.undone) != (number in undone):
            problems.append(say(f"Decision {number} disagrees with the log.", f"第 {number} 项决定与日志不符。"))
    return AuditReport(not problems, len(entries), previous, tuple(dict.fromkeys(problems)))
