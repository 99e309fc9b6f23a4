"""Carry a task from its plan to its end. It reads where it is from the record, so it can start at any point."""

import time
from collections.abc import Collection
from typing import NamedTuple

from youju.agent import catalogue, citing
from youju.agent.actions import Actions
from youju.agent.amending import amend
from youju.agent.approvals import Paused, take_answer
from youju.agent.gate import Gate
from youju.agent.planning import REFERENCE, InvalidPlan, checked_plan, prompt_for
from youju.agent.record import ENDED, Event, Record
from youju.agent.thinking import think
from youju.agent.tools import Result, Services
from youju.agent.views import Views
from youju.errors import InvalidInput
from youju.governance import constitution
from youju.governance.audit import digest
from youju.governance.edition import AgentSettings
from youju.governance.paths import PathRules
from youju.language import say
from youju.models.caller import Caller
from youju.models.failures import ModelUnavailable
from youju.settings import MAX_QUERY_CHARACTERS

_REPAIRS = 2
_IN_A_ROW = 3


class Setting(NamedTuple):
    services: Services
    caller: Caller
    settings: AgentSettings
    paths: PathRules
    tools: Collection[str]


class Executor:
    def __init__(self, record: Record, gate: Gate, setting: Setting) -> None:
        self._record = record
        self._gate = gate
        self._services, self._caller, self._settings, paths, self._tools = setting
        self._task = record.events[0]
        self._constitution = constitution.for_prompts(self._services.store.shelf)
        self._dimensions = catalogue.weighted(self._services.store)
        self._actions = Actions(record, paths, gate.output, self._services.verify)
        self._views = Views(record, gate, self._dimensions, self._think)
        self._counted = 0

    def run(self) -> None:
        """Returns when the task has ended or paused."""
        record, deadline = self._record, time.monotonic() + self._settings.task_seconds
        try:
            take_answer(record)
            if record.row.status in ENDED:
                return None
            if not record.steps:
                self._plan()
            for number, step in enumerate(record.steps, 1):
                if not record.last("result", step=number):
                    if why := self._breaker(number, step, deadline):
                        return self._end("failed", why)
                    self._step(number, step)
                if step["type"] == "confirm" and record.last("result", step=number)["status"] != "done":
                    return self._end("cancelled", say("A person stopped it.", "已由人中止。"))
            self._conclude()
        except Paused:
            pass
        return None

    def _tokens(self) -> int:
        """Spent since this was last asked."""
        self._counted, before = self._caller.usage.tokens, self._counted
        return self._counted - before

    def _plan(self) -> None:
        task, most, fault = self._task, self._settings.steps, ""
        may = {"exemption": not task["is_remote"], "amendment": task["may_amend"] or task["is_test"]}
        kinds = [kind for kind, allowed in may.items() if allowed and self._settings.is_organisation]
        offered = {
            name: one for name, one in self._dimensions.items() if name in (task["dimensions"] or self._dimensions)
        }
        why = say(
            "No model is configured, so the task was put to the library as a question.",
            "没有配置模型，任务已作为问题直接向文库提问。",
        )
        for _ in range((1 if task["is_remote"] else _REPAIRS) + 1) if self._caller.has("write") else ():
            try:
                prompt = prompt_for(task["input"], self._constitution, offered, self._tools, kinds, most, fault)
                steps = checked_plan(
                    self._caller.ask("write", prompt, keep_if=lambda _: False)[0]["steps"], offered, most
                )
            except (InvalidPlan, ModelUnavailable) as error:
                fault = str(error)
                why = say(
                    "No valid plan, so the task was put to the library as a question. ",
                    "没有得到有效的计划，任务已作为问题直接向文库提问。",
                )
                self._record.add("invalid plan", fault=self._gate.output(fault), tokens=self._tokens())
                if isinstance(error, ModelUnavailable) and "reply" not in error.failures:
                    why += fault
                    break
            else:
                self._record.add("plan", steps=steps, note="", tokens=self._tokens())
                return
        direct = {"type": "tool", "tool": "ask", "args": {"question": task["input"][:MAX_QUERY_CHARACTERS]}, "uses": []}
        self._record.add("plan", steps=[direct], note=why.strip())

    def _breaker(self, number: int, step: Event, deadline: float) -> str:
        """Asks a person before a task that is going nowhere goes on. Returns why it must stop, or ""."""
        record = self._record
        asked_at = max((one["step"] for one in record.all("breaker")), default=0)
        latest = [one["status"] for one in record.all("result") if one["step"] >= asked_at][-_IN_A_ROW:]
        same = [one for one in record.steps[max(asked_at - 1, 0) : number] if one == step]
        if time.monotonic() > deadline:
            return say(
                f"It ran for over {self._settings.task_seconds:g} s.",
                f"运行超过 {self._settings.task_seconds:g} 秒，已中止。",
            )
        if len(latest) == _IN_A_ROW and "done" not in latest:
            why = say("Three steps in a row have failed.", "连续三步失败。")
        elif len(same) >= _IN_A_ROW:
            why = say("It is doing the same thing a third time.", "同一步骤正在第三次重复。")
        else:
            return ""
        if self._gate.answer("breaker", number, why + say(" Go on?", "要继续吗？"))["action"] != "confirm":
            return why
        record.add("breaker", step=number)
        return ""

    def _step(self, number: int, step: Event) -> None:
        used = {one: self._record.last("result", step=one) for one in step["uses"]}
        if failed := [one for one, result in used.items() if result["status"] != "done"]:
            self._gate.finish(
                number,
                Result(
                    say(f"It needs step {failed[0]}, which was not done.", f"它依赖的第 {failed[0]} 步未完成。"),
                    "failed",
                ),
            )
        elif step["type"] in ("tool", "exemption"):
            try:
                action = self._actions.of(step, used)
            except InvalidInput as error:
                return self._gate.finish(number, Result(str(error), "failed"))
            self._gate.call(number, step, action)
        elif step["type"] == "confirm":
            is_agreed = (
                self._task["is_test"]
                or self._gate.answer("confirmation", number, step["message"])["action"] == "confirm"
            )
            self._gate.finish(number, Result("", "done" if is_agreed else "refused"))
        elif step["type"] == "amendment":
            self._gate.finish(number, amend(self._record, step, self._settings))
        else:
            task = REFERENCE.sub(lambda found: f"[material {list(used).index(int(found[1])) + 1}]", step["task"])
            called_up = self._dimensions[step["dimension"]].metaprompt_for(f"{self._task['input']} {task}")
            metaprompt = " ".join(filter(None, [called_up, self._task["guidance"]]))
            self._gate.finish(number, self._think(metaprompt, task, used))
        return None

    def _think(self, metaprompt: str, task: str, used: dict[int, Event]) -> Result:
        results = [
            result | {"is_from_library": citing.is_from_library(self._record.steps, number)}
            for number, result in used.items()
        ]
        try:
            result = think(self._caller, self._constitution, metaprompt, task, results, self._services.store)
        except ModelUnavailable as error:
            result = Result(str(error), "failed")
        self._record.add("thought", metaprompt=metaprompt, tokens=self._tokens())
        return result

    def _conclude(self) -> None:
        record = self._record
        results = {number: record.last("result", step=number) for number in range(1, len(record.steps) + 1)}
        consumed = {
            one
            for number, step in enumerate(record.steps, 1)
            if results[number]["status"] == "done"
            for one in step["uses"]
        }
        final = {
            number: one
            for number, one in results.items()
            if one["status"] == "done" and number not in consumed and one["text"]
        }
        views = {number: one for number, one in final.items() if record.steps[number - 1]["type"] == "dimension"}
        parts = [one for number, one in final.items() if number not in views]
        has_conflict = len(views) > 1 and any(record.steps[number - 1].get("conflict") for number in views)
        parts += (
            self._views.mediated(views)
            if has_conflict and self._settings.is_organisation
            else self._views.titled(views, list(views))
        )
        problems = [
            say(f"Step {number}: {one['text']}", f"第 {number} 步：{one['text']}")
            for number, one in results.items()
            if one["status"] != "done"
        ]
        evidence = {digest(one): one for result in results.values() for one in result["evidence"]}
        self._end(
            "failed" if problems else "done",
            "\n".join(problems),
            "\n\n".join(one["text"] for one in parts),
            list(evidence.values()),
        )

    def _end(self, status: str, note: str, result: str = "", evidence: list[Event] | None = None) -> None:
        note = "\n".join(filter(None, [self._record.last("plan")["note"], note]))
        self._record.add(
            "end",
            status=status,
            result=self._gate.output(result),
            evidence=evidence or [],
            note=note,
            tokens=self._tokens(),
        )
