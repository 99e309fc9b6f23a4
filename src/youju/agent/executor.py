"""Carry a task from its plan to its end. It reads where it is from the record, so it can start at any point."""

import re
import time
from collections.abc import Collection
from typing import NamedTuple

from youju.agent import catalogue, citing, mediator
from youju.agent.approvals import Paused, take_answer
from youju.agent.gate import Gate
from youju.agent.planning import REFERENCE, InvalidPlan, checked_plan, prompt_for
from youju.agent.proposals import AMENDMENT, ProposalReview
from youju.agent.record import ENDED, Event, Record
from youju.agent.thinking import own_words, think
from youju.agent.tools import OUTWARD, Action, Result, Services, cut_mark
from youju.errors import InvalidInput
from youju.governance import constitution
from youju.governance.audit import digest
from youju.governance.edition import AgentSettings
from youju.governance.paths import PathRules
from youju.governance.queue import Queue, propose
from youju.language import say
from youju.models.caller import Caller
from youju.models.failures import ModelUnavailable
from youju.settings import MAX_QUERY_CHARACTERS, OWN_OUTPUT_MARK

_REPAIRS = 2
_IN_A_ROW = 3
_LONGEST_FILLED = 1_000_000
_CITING = ("ask", "delegate")
_STEERING = ("path", "command")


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
        self._services, self._caller, self._settings, self._paths, self._tools = setting
        self._task = record.events[0]
        self._constitution = constitution.for_prompts(self._services.store.shelf)
        self._dimensions = catalogue.weighted(self._services.store)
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
                action = self._action(step, used)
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
            self._gate.finish(number, self._amendment(step))
        else:
            task = REFERENCE.sub(lambda found: f"[material {list(used).index(int(found[1])) + 1}]", step["task"])
            metaprompt = " ".join(
                filter(
                    None,
                    [
                        self._dimensions[step["dimension"]].metaprompt_for(f"{self._task['input']} {task}"),
                        self._task["guidance"],
                    ],
                )
            )
            self._gate.finish(number, self._think(metaprompt, task, used))
        return None

    def _think(self, metaprompt: str, task: str, used: dict[int, Event]) -> Result:
        results = [result | {"is_from_library": self._is_from_library(number)} for number, result in used.items()]
        try:
            result = think(self._caller, self._constitution, metaprompt, task, results, self._services.store)
        except ModelUnavailable as error:
            result = Result(str(error), "failed")
        self._record.add("thought", metaprompt=metaprompt, tokens=self._tokens())
        return result

    def _is_from_library(self, number: int) -> bool:
        step = self._record.steps[number - 1]
        return step.get("tool") in _CITING or (
            step["type"] == "dimension" and any(map(self._is_from_library, step["uses"]))
        )

    def _filled(self, text: str, used: dict[int, Event], *, is_value: bool = False) -> str:
        """In one pass, so that a result which itself holds {{1}} is not filled again."""

        def result(found: re.Match[str]) -> str:
            said: str = used[int(found[1])]["text"]
            return said.replace(f"{own_words()}\n", "") if is_value else said

        return REFERENCE.sub(result, text)

    def _action(self, step: Event, used: dict[int, Event]) -> Action:
        args, tool = dict(step["args"]), step["tool"]
        is_steered = any(
            REFERENCE.search(str(value)) for name, value in args.items() if name in _STEERING or tool in OUTWARD
        )
        if any(one["text"].endswith(cut_mark()) for one in used.values()):
            raise InvalidInput(
                "Not done: the text that it uses was too long to read whole. Split the file, or use a command.",
                "未执行：所用的文字过长，没有读全。请拆分文件，或改用命令。",
            )
        if sum(len(used[int(one)]["text"]) for one in REFERENCE.findall(str(args))) > _LONGEST_FILLED:
            raise InvalidInput("Not done: it is over a million characters.", "未执行：内容超过一百万字。")
        if tool == "write_file":
            args["content"] = self._wording(args["path"], args["content"])
        for name, value in args.items():
            # The note on whose words they are would spoil a table or a program.
            is_value = name != "content" or (tool == "write_file" and not citing.is_prose(args["path"]))
            args[name] = (
                [self._filled(one, used, is_value=True).strip() for one in value]
                if name == "command"
                else self._filled(value, used, is_value=is_value)
            )
        if "content" in args:
            args["content"] = self._gate.output(args["content"])
        if "path" in args:
            args["path"] = self._paths.resolved(args["path"].strip())
        return Action(tool, args, is_steered)

    def _wording(self, path: str, content: str) -> str:
        """The plan's own words in a file. Where the task draws on the library, they must pass the checker."""
        if not any(one.get("tool") in _CITING for one in self._record.steps):
            return citing.uncited(content, self._task["input"]) if citing.is_prose(path) else content
        parts = REFERENCE.split(content)
        checked = [citing.checked_wording(part, self._services.verify) for part in parts[::2]]
        if any(withheld for _, withheld in checked) and not (parts[1:] and citing.is_prose(path)):
            raise InvalidInput(
                "Not written: the library does not support what the model planned to write.",
                "未写入：模型打算写的内容在文库中没有依据。",
            )
        parts[::2] = [text for text, _ in checked]
        parts[1::2] = [f"{{{{{number}}}}}" for number in parts[1::2]]
        # The mark keeps a brief from being read back as evidence for itself.
        return f"{OWN_OUTPUT_MARK}\n" * citing.is_prose(path) + "".join(parts)

    def _amendment(self, step: Event) -> Result:
        task, store, grade = self._task, self._record.store, self._settings.amendments
        if not self._settings.is_organisation or grade == "none" or not (task["may_amend"] or task["is_test"]):
            return Result(
                say(
                    "An amendment needs the organisation edition, a grade, and --amend.",
                    "修宪须使用组织版、设定修宪等级，并由用户以 --amend 提出。",
                ),
                "refused",
            )
        if objection := constitution.objection(step["clauses"]):
            return Result(str(objection), "refused")
        said = "; ".join(f"[{name}] {text}" for name, text in step["clauses"].items())
        if grade == "suggest":
            return Result(say("Suggested, for you to write into 宪法.md: ", "建议如下，可自行写入 宪法.md：") + said)
        item = propose(store, AMENDMENT, {"clauses": step["clauses"], "task": self._record.row.id})
        if task["is_test"] and step["risk"] == "low":
            Queue(store, [ProposalReview(store)]).decide([item], "confirm", {})
            return Result(say("Approved, in test mode only: ", "已批准（仅限测试模式）：") + said)
        return Result(
            say(f"Proposed. It waits in `youju review` as {item}: ", f"已提交，在 `youju review` 中待审（{item}）：")
            + said
        )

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
            self._mediated(views)
            if has_conflict and self._settings.is_organisation
            else self._titled(views, list(views))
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

    def _titled(self, views: dict[int, Event], order: list[int]) -> list[Event]:
        names = {
            number: catalogue.label(self._dimensions[self._record.steps[number - 1]["dimension"]]) for number in views
        }
        return [
            views[number] | {"text": f"【{names[number]}】\n" * (len(views) > 1) + views[number]["text"]}
            for number in order
        ]

    def _mediated(self, views: dict[int, Event]) -> list[Event]:
        record, owner = self._record, self._record.row.owner
        dimensions = [record.steps[number - 1]["dimension"] for number in views]
        if not record.last("mediation"):
            situation = mediator.situation_of(self._task["input"])
            options, liked = (
                mediator.offered(situation, dimensions),
                mediator.preference(record.store, owner, dimensions),
            )
            blend, by = (
                (liked.blend, "preference")
                if liked and mediator.follows(liked, situation)
                else (mediator.BLENDS[2], "default")
            )
            if by == "default":
                listed = " ".join(f"{number}. {mediator.named(one)}" for number, one in enumerate(options, 1))
                shown = "\n".join(one["text"][:400] for one in self._titled(views, list(views)))
                answer = self._gate.answer(
                    "mediation",
                    list(views),
                    shown + say("\nThe views differ. Blend them how? ", "\n各维度看法不一，如何取舍？") + listed,
                    options,
                )
                blend, by = (answer["choice"], "person") if answer["action"] == "confirm" else (blend, by)
            with record.store.writing():
                record.add(
                    "mediation", situation=situation._asdict(), options=options, blend=blend, by=by, preference=liked
                )
                if by == "person":
                    mediator.note_choice(record.store, owner, dimensions, blend)
        blend = record.last("mediation")["blend"]
        order = [list(views)[at] for at in mediator.in_order(blend, dimensions)]
        # Cited views are only put in order: blending them with a model's own words would mix the tiers.
        if blend != mediator.BLENDS[2] and not any(map(self._is_from_library, views)):
            metaprompt = (
                f"中庸：和而不同。请融合各方看法，{blend}，以第一份为主，并保留分歧。 / Blend the views, led by "
                "the first, and keep their differences."
            )
            if (
                blended := self._think(metaprompt, self._task["input"], {number: views[number] for number in order})
            ).status == "done":
                return [blended._asdict()]
        return self._titled(views, order)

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
