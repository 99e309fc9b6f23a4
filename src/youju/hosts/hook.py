"""`youju hook`: one event from Claude Code or DSH on stdin. It holds up every prompt, so it imports almost nothing."""

import json
import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from youju.library import Library

_LONGEST_EVENT = 8 * 2**20
# A host drops the output after some seconds. Better to lose one turn's record than to hold up the prompt.
_PATIENCE_SECONDS = 3
_USAGE = """Usage: youju hook [--library FOLDER] [--no-record] < EVENT

Reads a UserPromptSubmit or Stop event. `youju connect` sets it up.
读取 UserPromptSubmit 或 Stop 事件。可用 `youju connect` 配置。
"""


def main(arguments: list[str]) -> int:
    """Never 2, which would block the prompt, and nothing on stdout but the context."""
    try:
        if {"-h", "--help"} & set(arguments) or sys.stdin.isatty():
            sys.stdout.buffer.write(_USAGE.encode())
        else:
            _handle(
                json.loads(sys.stdin.buffer.read(_LONGEST_EVENT)),
                _library_named(arguments),
                "--no-record" not in arguments,
            )
    except BaseException as error:  # Even a Rust panic, which is no Exception.
        sys.stderr.buffer.write(f"youju hook: {type(error).__name__}: {error}\n".encode(errors="replace"))
    return 0


def _library_named(arguments: list[str]) -> str | None:
    words = [part for one in arguments for part in (one.split("=", 1) if one.startswith("--library=") else [one])]
    return words[words.index("--library") + 1] if "--library" in words else None


def _handle(event: dict[str, Any], folder: str | None, may_record: bool) -> None:
    name = event.get("hook_event_name")
    text = event.get({"UserPromptSubmit": "prompt", "Stop": "last_assistant_message"}.get(name or "", ""))
    if not (isinstance(text, str) and text.strip()):
        return
    from youju.library import Library

    library = Library(folder, patience=_PATIENCE_SECONDS)
    thread = str(event.get("session_id") or "")[:200]
    memory = library.memory.of(project=str(event.get("cwd") or "."), session=thread, agent=True)
    try:
        if name == "UserPromptSubmit" and (cue := memory.cues(text, thread=thread)):
            sys.stdout.write(json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": cue}}))
            sys.stdout.flush()
    finally:
        if (
            may_record
            and _is_recording()
            and memory.record(text, "assistant" if name == "Stop" else "user", thread or "unnamed")
        ):
            _distil_later(library, memory.context.project, thread or "unnamed")
        library.close()


def _is_recording() -> bool:
    from youju.settings_file import section, switch

    chosen = switch("YOUJU_RECORD")
    return bool(section("memory", {"record": bool}).get("record", True)) if chosen is None else chosen


def _distil_later(library: "Library", project: str, thread: str) -> None:
    """In a process of its own, as a model may take most of a minute."""
    import subprocess

    command = [
        sys.executable,
        "-P",
        "-m",
        "youju",
        "memory",
        "distil",
        "--project",
        project,
        "--",
        thread,
    ]
    quiet = subprocess.DEVNULL
    # Not on the command line, which others can read, as an address may hold a password.
    environment = os.environ | {"YOUJU_LIBRARY": str(library.path)}
    subprocess.Popen(
        command, env=environment, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=os.name == "posix"
    )
