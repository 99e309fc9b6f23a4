"""Ask the model for a plan, and accept only one that can be carried out as written."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from youju.agent.catalogue import Dimension
from youju.agent.record import Event
from youju.governance.commands import words_of
from youju.models.caller import Prompt

# Each tool's required arguments, its optional ones, and what it does.
TOOLS = {
    "ask": (("question",), (), "向文库提问，得到带出处的回答 / a cited answer from the library"),
    "read_file": (("path",), (), "读工作区中的文件 / read a file"),
    "write_file": (("path", "content"), (), "写文件 / write a file"),
    "run_command": (("command",), (), "运行命令，无 shell / run a program, with no shell"),
    "recall": (("query",), (), "召回记忆 / recall memories"),
    "remember": (("content",), (), "存入记忆 / store a memory"),
    "查档案": ((), ("query", "tag", "since", "until"), "查以往的任务 / search past tasks"),
    "查知识": (("query",), (), "查知识库 / search the knowledge folder"),
    "web_search": (("query",), (), "搜索网络 / search the web"),
    "delegate": (("message",), (), "交给其他智能体，如“任意 激活 藏 任务：…” / hand a task to another agent"),
}
_OTHER_NAMES = {
    "读文件": "read_file",
    "写文件": "write_file",
    "执行命令": "run_command",
    "网络搜索": "web_search",
    "search_archive": "查档案",
    "search_knowledge": "查知识",
}
REFERENCE = re.compile(r"\{\{\s*(\d{1,3})\s*\}\}")
_EXEMPTION_FIELDS = ("conditions", "risk", "mitigation")
_RISKS = {"低": "low", "中": "medium", "高": "high"}
_LONGEST_ARGUMENT = 100_000
_EXAMPLE = {
    "steps": [
        {"type": "tool", "tool": "read_file", "args": {"path": "a.md"}},
        {"type": "dimension", "dimension": "析", "task": "…", "uses": [1]},
        {"type": "tool", "tool": "write_file", "args": {"path": "b.md", "content": "{{2}}"}},
    ]
}


class InvalidPlan(Exception):
    """Its message is for the model."""


def prompt_for(
    task: str,
    constitution: str,
    dimensions: Mapping[str, Dimension],
    tools: Collection[str],
    kinds: Collection[str],
    most: int,
    fault: str,
) -> Prompt:
    lines = [
        f"Plan the task in at most {most} steps. 请为任务排出步骤。",
        f"宪法 / Constitution:\n{constitution}",
        "工具 / Tools:",
        *(f"- {name}({', '.join(TOOLS[name][0] + TOOLS[name][1])}): {TOOLS[name][2]}" for name in tools),
        "维度 / Dimensions, for thinking and writing:",
        *(f"- {one.name} {one.title} {one.title_en}: {one.description}" for one in dimensions.values()),
        '{{1}} in an argument, or "uses": [1] in a dimension step, stands for the result of step 1. Mark '
        "dimension steps "
        'whose views may clash with "conflict": true. {"type": "confirm", "message": "…"} asks the user first.',
    ]
    if "exemption" in kinds:
        lines.append(
            '{"type": "exemption", "tool", "args", "conditions", "risk": "low|medium|high", "mitigation"} '
            "asks leave for one action that a rule forbids."
        )
    if "amendment" in kinds:
        lines.append('{"type": "amendment", "clauses": {"name": "text"}, "risk"} proposes up to three clauses.')
    data = {"task": task} | ({"your_last_plan_was_invalid": fault} if fault else {})
    return Prompt("\n".join(lines), _EXAMPLE, data, {"steps": [dict, most]}, 900)


def checked_plan(steps: list[dict[str, Any]], dimensions: Collection[str], most: int) -> list[Event]:
    """Only the shape is checked here. Whether a step is allowed is for the checkpoints, when its turn comes."""
    if not 0 < len(steps) <= most:
        raise InvalidPlan(f"Give from 1 to {most} steps.")
    checked = []
    for number, step in enumerate(steps, 1):
        try:
            checked.append(_step(step, number, dimensions))
        except InvalidPlan as fault:
            raise InvalidPlan(f"Step {number}: {fault}") from None
    return checked


def _step(step: dict[str, Any], number: int, dimensions: Collection[str]) -> Event:
    kind = step.get("type") or ("tool" if "tool" in step else "dimension")
    checked: Event = {"type": kind}
    if kind in ("tool", "exemption"):
        checked |= _call(step) | (
            {name: _text(step, name) for name in _EXEMPTION_FIELDS} if kind == "exemption" else {}
        )
    elif kind == "dimension":
        checked |= {"dimension": _text(step, "dimension"), "task": _text(step, "task")}
        _require(checked["dimension"] in dimensions, f"`dimension` is one of: {' '.join(dimensions)}.")
    elif kind == "confirm":
        checked["message"] = _text(step, "message")
    else:
        _require(kind == "amendment", "`type` is tool, dimension or confirm.")
        clauses = step.get("clauses")
        _require(
            isinstance(clauses, dict) and all(isinstance(one, str) for one in clauses.values()),
            "`clauses` maps names to text.",
        )
        checked |= {"clauses": clauses, "risk": str(step.get("risk", "high"))}
    if "risk" in checked:
        checked["risk"] = _RISKS.get(checked["risk"], checked["risk"])
        _require(checked["risk"] in _RISKS.values(), "`risk` is low, medium or high.")
    uses = step.get("uses") or []
    _require(isinstance(uses, list) and all(type(one) is int for one in uses), "`uses` lists numbers of steps.")
    checked["uses"] = sorted({*uses, *map(int, REFERENCE.findall(json.dumps(checked)))})
    _require(all(0 < one < number for one in checked["uses"]), "it can use only earlier steps, counted from 1.")
    return checked | {flag: True for flag in ("confirm", "conflict") if step.get(flag) is True}


def _call(step: dict[str, Any]) -> Event:
    tool, arguments = _OTHER_NAMES.get(name := _text(step, "tool"), name), step.get("args") or {}
    _require(tool in TOOLS, f"there is no tool {tool[:40]!r}.")
    required, optional, _ = TOOLS[tool]
    _require(
        isinstance(arguments, dict) and {*required} <= arguments.keys() <= {*required, *optional},
        f"{tool} takes: {', '.join(required + optional)}.",
    )
    if tool != "run_command":
        return {"tool": tool, "args": {name: _text(arguments, name) for name in arguments}}
    try:
        # Split before any result is filled in, so that a result can never add a word.
        return {"tool": tool, "args": {"command": words_of(arguments["command"])}}
    except ValueError:
        raise InvalidPlan("`command` is a list of words.") from None


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    _require(isinstance(value, str) and bool(value.strip()) and "\0" not in value, f"`{name}` needs text.")
    _require(len(str(value)) <= _LONGEST_ARGUMENT, f"`{name}` is over {_LONGEST_ARGUMENT:,} characters.")
    return str(value)


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise InvalidPlan(fault)
