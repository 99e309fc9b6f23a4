"""youju as a Hermes memory provider. It runs in Hermes's environment, so it only calls the `youju` command."""

import json
import subprocess
from pathlib import Path
from typing import Any

from agent.memory_provider import MemoryProvider, spawn_context_thread

_SECONDS = 10
# Each tool's command, parameter and description.
_TOOLS = {
    "engram_recall": (
        ["memory", "recall"],
        "query",
        "Recall lasting memories. One marked earlier has been superseded.",
    ),
    "engram_store": (["memory", "store"], "content", "Store a memory word for word."),
    "engram_verify": (["memory", "verify"], "claim", "Check a claim against the documents and confirmed memories."),
    "youju_ask": (["ask"], "question", "Answer from the user's documents, with quotes."),
}


class YoujuMemory(MemoryProvider):  # type: ignore[misc]
    def __init__(self) -> None:
        self._settings = json.loads(Path(__file__).with_name("youju.json").read_text(encoding="utf-8"))
        self._session = self._project = ""
        self._may_write = True

    @property
    def name(self) -> str:
        return "youju"

    def is_available(self) -> bool:
        return Path(self._settings["command"][0]).exists()

    def initialize(self, session_id: str, **kwargs: Any) -> None:
        # Each Hermes profile is one project.
        self._session, self._project = session_id, str(kwargs["hermes_home"])
        self._may_write = kwargs.get("agent_context") in (None, "primary")

    def get_tool_schemas(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "description": description,
                "parameters": {
                    "type": "object",
                    "properties": {parameter: {"type": "string"}},
                    "required": [parameter],
                },
            }
            for name, (_, parameter, description) in _TOOLS.items()
        ]

    def handle_tool_call(self, tool_name: str, args: dict[str, Any], **_: Any) -> str:
        if tool_name not in _TOOLS or (tool_name == "engram_store" and not self._may_write):
            return json.dumps({"error": f"{tool_name} is not available here."})
        command, parameter, _description = _TOOLS[tool_name]
        scope = ["--project", self._project, "--as-agent"] * (command[0] == "memory")
        output, error = self._run(
            [*command, *scope, "--json", "--", str(args.get(parameter, ""))], seconds=10 * _SECONDS
        )
        return output or json.dumps({"error": error})

    def prefetch(self, query: str, *, session_id: str = "") -> str:
        output, _ = self._hook("UserPromptSubmit", query, session_id, "--no-record")
        return str(json.loads(output)["hookSpecificOutput"]["additionalContext"]) if output else ""

    def sync_turn(self, user_content: str, assistant_content: str, *, session_id: str = "", **_: Any) -> None:
        def record() -> None:
            self._hook("UserPromptSubmit", user_content, session_id)
            self._hook("Stop", assistant_content, session_id)

        if self._may_write:
            spawn_context_thread(record, name="youju-record").start()

    def _hook(self, name: str, text: str, session_id: str, *options: str) -> tuple[str, str]:
        event = {"hook_event_name": name, "session_id": session_id or self._session, "cwd": self._project}
        return self._run(["hook", *options], json.dumps(event | {"prompt": text, "last_assistant_message": text}))

    def _run(self, arguments: list[str], stdin: str = "", seconds: int = _SECONDS) -> tuple[str, str]:
        command = [*self._settings["command"], "--library", self._settings["library"], *arguments]
        try:
            done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=seconds)
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            return "", type(error).__name__
        return done.stdout, done.stderr


def register(ctx: Any) -> None:
    ctx.register_memory_provider(YoujuMemory())
