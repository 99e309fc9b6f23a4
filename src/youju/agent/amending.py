"""A step that would amend the constitution: refused, suggested, or proposed for review."""

from youju.agent.proposals import AMENDMENT, ProposalReview
from youju.agent.record import Event, Record
from youju.agent.tools import Result
from youju.governance import constitution
from youju.governance.edition import AgentSettings
from youju.governance.queue import Queue, propose
from youju.language import say


def amend(record: Record, step: Event, settings: AgentSettings) -> Result:
    task, store, grade = record.events[0], record.store, settings.amendments
    if not settings.is_organisation or grade == "none" or not (task["may_amend"] or task["is_test"]):
        return Result(
            say(
                "An amendment needs the organisation edition, a grade, and --amend.",
                "修宪须使用组织版、设定修宪等级，并由用户以 --amend 提出。",
            ),
            "refused",
        )
    if objection := constitution.objection(step["clauses"]):
        return Result(str(objection), "refused")
    said = constitution.on_one_line(step["clauses"])
    if grade == "suggest":
        return Result(say("Suggested, for you to write into 宪法.md: ", "建议如下，可自行写入 宪法.md：") + said)
    item = propose(store, AMENDMENT, {"clauses": step["clauses"], "task": record.row.id})
    if task["is_test"] and step["risk"] == "low":
        Queue(store, [ProposalReview(store)]).decide([item], "confirm", {})
        return Result(say("Approved, in test mode only: ", "已批准（仅限测试模式）：") + said)
    return Result(
        say(f"Proposed. It waits in `youju review` as {item}: ", f"已提交，在 `youju review` 中待审（{item}）：") + said
    )
