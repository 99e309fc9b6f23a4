"""The gate through which every tool call passes: a ruling, a person's word where one is needed, the log, the filter."""

import hashlib
from collections.abc import Collection, Sequence
from contextlib import nullcontext

from youju.agent.approvals import Paused
from youju.agent.record import Event, Record
from youju.agent.tools import OUTWARD, Action, Result, Tools, file_digest
from youju.errors import LibraryUnavailable, YoujuError
from youju.governance.audit import digest
from youju.governance.output import OutputFilter
from youju.governance.paths import Ruling, strictest
from youju.language import say

_SIMULATED = ("write_file", "run_command", *OUTWARD)


class Gate:
    def __init__(
        self, record: Record, tools: Tools, allowed: Collection[str], output: OutputFilter, *, is_organisation: bool
    ) -> None:
        self.output = output
        self._record = record
        self._tools = tools
        self._allowed = allowed
        self._is_organisation = is_organisation
        self._task = record.events[0]
        self._simulated: dict[str, str] = {}  # The files that test mode has not really written.

    def answer(self, kind: str, about: object, text: str, options: Sequence[str] = ()) -> Event:
        """A person's answer to exactly this. Raises Paused to get one."""
        key = digest(kind, about)
        if given := self._record.last("answered", about=key):
            return given
        if self._task["is_remote"]:
            return self._record.add("answered", kind=kind, about=key, action="unasked", choice="", person="")
        self._record.add("asked", kind=kind, about=key, text=self.output(text), options=list(options))
        raise Paused

    def finish(self, number: int, result: Result) -> None:
        self._record.add("result", step=number, **result._replace(text=self.output(result.text))._asdict())

    def call(self, number: int, step: Event, action: Action) -> None:
        """Ends with the step's result in the record, or raises Paused."""
        record, tries = self._record, len(self._record.all("begun", step=number))
        if tries and (result := self._after_crash(number, action, tries)):
            self.finish(number, result)
            return
        ruling, stakes = self._ruling(step, action)
        checked = {
            "step": number,
            "action": self.output(action.shown()),
            "outcome": ruling.outcome,
            "reason": ruling.reason,
        }
        # What needs nobody's word is checked and begun in one commit.
        with record.store.writing() if ruling.outcome == "allow" else nullcontext():
            if not record.last("check", **checked):
                record.add("check", **checked)
            if refusal := self._refusal(number, step, action, ruling, stakes):
                self.finish(number, Result(refusal, "refused"))
                return
            record.add("begun", step=number, key=digest(action))
        # A memory and the record of storing it are one transaction, so a crash cannot store it twice.
        with record.store.writing() if action.tool == "remember" else nullcontext():
            self.finish(number, self._done(action))

    def _ruling(self, step: Event, action: Action) -> tuple[Ruling, list[str]]:
        try:
            if action.tool not in self._allowed:
                return Ruling(
                    "core", say(f"This task may not use {action.tool}.", f"此任务不可使用 {action.tool}。")
                ), []
            asked = [Ruling("confirm", say("The plan asks first.", "计划要求先确认。"))] * bool(step.get("confirm"))
            ruling = strictest([self._tools.rule_on(action), *asked])
            return ruling, [] if ruling.outcome in ("allow", "core") else self._tools.stakes(action)
        except Exception as error:  # Whatever went wrong, nothing was found to be allowed.
            return Ruling("core", say("The check itself failed: ", "检查本身出错：") + type(error).__name__), []

    def _refusal(self, number: int, step: Event, action: Action, ruling: Ruling, stakes: list[str]) -> str:
        """Why it may not be done; "" if it may."""
        is_exempting = step["type"] == "exemption" and self._is_organisation and ruling.outcome == "refuse"
        if ruling.outcome == "core" or (ruling.outcome == "refuse" and not is_exempting):
            return ruling.reason
        if ruling.outcome == "allow":
            return ""
        text = f"{action.shown()}\n{ruling.reason}"
        for failed in (one for one in self._record.all("result") if one["status"] != "done"):
            opening = say("\nTake care: step {} was not done. ", "\n请注意：第 {} 步没有完成。").format(failed["step"])
            text += opening + failed["text"][:300]
        if is_exempting:
            terms = say(
                "\nAn exemption. Conditions: {conditions}. Risk: {risk}. Mitigation: {mitigation}.",
                "\n申请豁免。条件：{conditions}；风险：{risk}；缓解措施：{mitigation}。",
            )
            text += terms.format(**step)
        # In test mode nothing is really done, but a read would be, so what it may not read stays unread.
        if self._task["is_test"] and (not is_exempting or step["risk"] == "low"):
            self._record.add(
                "answered",
                kind="exemption" if is_exempting else "confirmation",
                about="",
                action="confirm",
                choice="",
                person="--test",
            )
            return ""
        answer = self.answer("exemption" if is_exempting else "confirmation", [number, action, stakes], text)
        reasons = {
            "reject": say("A person refused it.", "已被驳回。"),
            "lapse": say("Nobody answered in 24 hours, so it is denied.", "24 小时内无人审批，视为拒绝。"),
            "unasked": say(
                "It needs confirmation, which a remote task cannot have.", "此操作须经确认，远程任务无法获得确认。"
            ),
        }
        return "" if answer["action"] == "confirm" else reasons[answer["action"]]

    def _after_crash(self, number: int, action: Action, tries: int) -> Result | None:
        """The step was begun and has no result. None if it is to be tried again."""
        if (
            action.tool == "write_file"
            and file_digest(action.args["path"]) == hashlib.sha256(action.args["content"].encode()).hexdigest()
        ):
            return self._tools.written(action.args["path"])
        if action.is_repeatable or self._task["is_test"]:
            return None
        text = say(
            "This was interrupted, and may have taken effect. Do it again?\n",
            "这一步曾被中断，可能已经生效。要再做一次吗？\n",
        )
        if self.answer("repeat", [number, tries], text + action.shown())["action"] == "confirm":
            return None
        return Result(
            say("Interrupted, and not repeated. Its output is lost.", "曾被中断，未再执行；其输出已丢失。"), "failed"
        )

    def _done(self, action: Action) -> Result:
        if self._task["is_test"] and (action.tool in _SIMULATED or self._tools.rule_on(action).outcome == "refuse"):
            if action.tool == "write_file":
                self._simulated[action.args["path"]] = action.args["content"]
            return Result(say("(Simulated) ", "（模拟）") + action.shown())
        if action.tool == "read_file" and action.args["path"] in self._simulated:
            return Result(self._simulated[action.args["path"]])
        try:
            return self._tools.do(action)
        except LibraryUnavailable:
            raise
        except YoujuError as error:
            return Result(str(error), "failed")
        except OSError as error:
            return Result(f"{action.tool}: {error.strerror}", "failed")
