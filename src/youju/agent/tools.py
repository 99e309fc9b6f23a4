"""What each tool does, and how the checkpoints rule on it. Nothing is done here that has not been ruled on."""

import hashlib
import json
import os
import shlex
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from youju.agent import citing, sandbox
from youju.agent.archive import find_knowledge, find_tasks
from youju.answer.types import Answer
from youju.errors import InvalidInput
from youju.evidence.verify import Verdict
from youju.governance import commands
from youju.governance.edition import AgentSettings
from youju.governance.paths import ALLOWED, PathRules, Ruling, strictest
from youju.ingest.readers import read_file, suffix_of
from youju.ingest.readers.archives import unpacked_bytes
from youju.ingest.readers.plain import read_text
from youju.language import say
from youju.memory.types import Memory
from youju.paths import as_text
from youju.store.store import Store

OUTWARD = ("web_search", "delegate")  # They send words to another machine.
_MOST_BYTES = 8 * 2**20  # Of a file that is read, or a search's reply.
_ARCHIVES = (".docx", ".epub", ".pptx", ".xlsx")
_LONGEST_RESULT = 100_000
_SEARCH_SECONDS = 15


class Services(NamedTuple):
    """The library, as the task's owner sees it and with an agent's rights."""

    store: Store
    ask: Callable[[str], Answer]
    verify: Callable[[str], Verdict]
    recall: Callable[[str], list[Memory]]
    remember: Callable[[str], Memory]
    delegate: Callable[[str], "Result"]


class Action(NamedTuple):
    """One call, exactly: paths are resolved, and earlier results filled in."""

    tool: str
    args: dict[str, Any]
    is_steered: bool = False  # An earlier result, which may be anyone's text, chose where it acts.

    @property
    def is_repeatable(self) -> bool:
        return self.tool not in OUTWARD and (self.tool != "run_command" or commands.only_reads(self.args["command"]))

    def shown(self) -> str:
        if self.tool == "run_command":
            walls = (
                say(" (sandboxed)", "（在沙箱中）") if sandbox.bubblewrap() else say(" (NOT sandboxed)", "（没有沙箱）")
            )
            return f"run_command {shlex.join(self.args['command'])}{walls}"
        return f"{self.tool} {json.dumps(self.args, ensure_ascii=False)}"


class Result(NamedTuple):
    text: str
    status: str = "done"  # Or failed, or refused.
    evidence: tuple[dict[str, Any], ...] = ()
    memories: tuple[int, ...] = ()


def cut_mark() -> str:
    return say("\n[cut: only the beginning was read]", "\n[已截断：只读了开头部分]")


def file_digest(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Tools:
    def __init__(self, services: Services, paths: PathRules, settings: AgentSettings, tasks: Store, owner: str) -> None:
        self._services = services
        self._paths = paths
        self._settings = settings
        self._tasks = tasks
        self._owner = owner

    def rule_on(self, action: Action) -> Ruling:
        args, ruling = action.args, ALLOWED
        if action.tool == "read_file":
            ruling = self._paths.to_read(args["path"])
        elif action.tool == "write_file":
            ruling = self._paths.to_write(args["path"])
        elif action.tool == "run_command":
            ruling = commands.rule_on(args["command"], self._paths, self._settings.harmless)
        elif action.tool == "web_search" and not self._settings.search_url:
            ruling = Ruling("core", say("No search endpoint is configured.", "没有设置搜索接口。"))
        steered = Ruling(
            "confirm",
            say(
                "An earlier result chose its target, or would be sent out.",
                "其目标取自前面的结果，或会把该结果发往外部。",
            ),
        )
        return strictest([ruling, steered if action.is_steered else ALLOWED])

    def stakes(self, action: Action) -> list[str]:
        """The files that the action replaces or runs, as they are now. A confirmation covers no others."""
        named = (
            [action.args["path"]]
            if action.tool == "write_file"
            else map(self._paths.resolved, action.args.get("command", ()))
        )
        return [file_digest(path) if self._paths.to_read(path).outcome != "core" else "" for path in named]

    def do(self, action: Action) -> Result:
        do: Callable[..., Result] = getattr(
            self, "_" + {"查档案": "archive", "查知识": "knowledge"}.get(action.tool, action.tool)
        )
        result = do(**action.args)
        return result._replace(text=result.text[:_LONGEST_RESULT] + cut_mark() * (len(result.text) > _LONGEST_RESULT))

    def _ask(self, question: str) -> Result:
        text, evidence = citing.of_answer(answer := self._services.ask(question))
        # "Which of these namesakes?" is no answer for a later step to build on.
        return Result(text, "failed" if answer.choices else "done", tuple(evidence))

    def _delegate(self, message: str) -> Result:
        return self._services.delegate(message)

    def _read_file(self, path: str) -> Result:
        if os.path.isdir(path):
            names = sorted(name for name in os.listdir(path) if not self._paths.is_secret(os.path.join(path, name)))
            return Result("\n".join(map(as_text, names)))
        suffix = suffix_of(path)
        if os.path.getsize(path) > _MOST_BYTES or (suffix in _ARCHIVES and unpacked_bytes(path) > 4 * _MOST_BYTES):
            raise InvalidInput(
                f"{path} is over 8 MB, or 32 MB unpacked. Add it to the library, and ask.",
                f"{path} 超过 8 MB，或解压后超过 32 MB。请把它加入文库后再提问。",
            )
        return Result(read_file(path).text if suffix in (".pdf", *_ARCHIVES) else read_text(path))

    def _write_file(self, path: str, content: str) -> Result:
        target = Path(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        # Whole or not at all, and never through a link that has appeared since the ruling.
        partial = target.with_name(f".{target.name[:100]}.youju")
        partial.unlink(missing_ok=True)
        with partial.open("x", encoding="utf-8", newline="") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
        return self.written(path)

    def written(self, path: str) -> Result:
        name = as_text(os.path.relpath(path, self._paths.workspace))
        return Result(say(f"Wrote {name}.", f"已写入 {name}。"))

    def _run_command(self, command: list[str]) -> Result:
        succeeded, output = sandbox.run(command, self._paths, self._settings.command_seconds)
        return Result(output, "done" if succeeded else "failed")

    def _recall(self, query: str) -> Result:
        found = self._services.recall(query)
        marks = [
            say(" (unconfirmed)", "（未确认）") * (not one.confirmed)
            + say(" (earlier)", "（已过时）") * bool(one.outdated)
            for one in found
        ]
        lines = [f"#{one.id} {one.at[:10]}{mark} {one.text}" for one, mark in zip(found, marks, strict=True)]
        return Result(
            "\n".join(lines) or say("No memories found.", "没有找到记忆。"), memories=tuple(one.id for one in found)
        )

    def _remember(self, content: str) -> Result:
        saved = self._services.remember(content)
        return Result(say(f"Stored as memory {saved.id}.", f"已存为记忆 {saved.id}。"), memories=(saved.id,))

    def _archive(self, query: str = "", tag: str = "", since: str = "", until: str = "") -> Result:
        """No results of past steps: they may quote what has since been removed from the library."""
        ended = (
            one for one in find_tasks(self._tasks, self._owner, query, tag, since, until) if one.row.status != "running"
        )
        lines = [
            f"{one.row.id} {one.row.status} [{' '.join(one.tags)}] {one.events[0]['input'][:200]}"
            for one in islice(ended, 10)
        ]
        return Result("\n".join(lines) or say("No such task.", "没有相符的任务。"))

    def _knowledge(self, query: str) -> Result:
        found = find_knowledge(self._services.store.shelf, query)
        return Result(
            "\n\n".join(f"[{name}]\n{text}" for name, text in found)
            or say("The knowledge folder has nothing on this.", "知识库中没有相关内容。")
        )

    def _web_search(self, query: str) -> Result:
        """The endpoint answers as SearXNG does: ?q=…&format=json gives {results: [{title, url, content}]}."""
        import httpx2

        try:
            reply, deadline = bytearray(), time.monotonic() + _SEARCH_SECONDS
            asked = {"q": query[:500], "format": "json"}
            with httpx2.stream("GET", self._settings.search_url, params=asked, timeout=_SEARCH_SECONDS) as response:
                for part in response.raise_for_status().iter_bytes():
                    reply += part
                    if len(reply) > _MOST_BYTES or time.monotonic() > deadline:
                        raise InvalidInput(
                            f"The search's reply is over 8 MB or took over {_SEARCH_SECONDS} s. Check `search_url`.",
                            f"搜索的回复超过 8 MB，或用时超过 {_SEARCH_SECONDS} 秒。请检查 `search_url`。",
                        )
            results = json.loads(reply)["results"][:5]
            found = [f"{one['title']} <{one['url']}>\n{one.get('content', '')}" for one in results]
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, LookupError, TypeError, RecursionError) as error:
            return Result(say("The search failed: ", "搜索失败：") + type(error).__name__, "failed")
        return Result("\n\n".join([say("From the web, and not checked:", "以下来自网络，未经核对："), *found]))
