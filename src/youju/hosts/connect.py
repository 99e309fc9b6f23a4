"""A host's configuration: what to add, and the same file with that merged in and the rest kept."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from youju.errors import InvalidInput
from youju.saving import save

# -P keeps a project's own modules from standing in for ours.
_PROGRAM = [sys.executable, "-P", "-m", "youju"]
_BEGIN, _END = "# youju: begin\n", "# youju: end\n"


class Edit(NamedTuple):
    path: Path
    merge: Callable[[str], str]  # From the file's text, "" if it is absent, to its new text.


def edits(host: str, library: str, folder: Path | None, profile: str) -> list[Edit]:
    """`folder` is the project for Claude Code, and the host's home for the others."""
    hook, mcp = ([*_PROGRAM, name, "--library", library] for name in ("hook", "mcp"))
    if host == "claude-code":
        project = folder or Path.cwd()
        return [
            # The local file, since the paths are this machine's and the recording is this person's choice.
            Edit(project / ".claude" / "settings.local.json", _in_json(lambda settings: _add_hooks(settings, hook))),
            Edit(
                project / ".mcp.json",
                _in_json(lambda settings: _add_server(settings, mcp)),
            ),
        ]
    home = folder or Path(os.environ.get(f"{host.upper()}_HOME") or Path.home() / f".{host}")
    if host == "dsh":
        hooks = home / "youju-hooks.json"
        server = {"serverName": "youju", "transport": "stdio", "command": mcp[0], "args": mcp[1:]}
        rows = [
            {"id": "youju-hooks", "name": "@deepseek-ai/dsh-hooks-claude-code", "config": {"configPath": str(hooks)}},
            {"id": "youju-mcp", "name": "@deepseek-ai/dsh-mcp-client", "config": server},
        ]
        patch = _BEGIN + yaml.safe_dump([{"insert": rows}], sort_keys=False, allow_unicode=True) + _END
        return [
            Edit(hooks, _in_json(lambda settings: _add_hooks(settings, hook))),
            Edit(home / "profiles" / profile / "cordis.patch.yml", lambda text: _with_patch(text, patch)),
        ]
    plugin = home / "plugins" / "youju"
    return [
        Edit(
            plugin / "__init__.py",
            lambda _: Path(__file__).with_name("hermes").joinpath("__init__.py").read_text("utf-8"),
        ),
        Edit(plugin / "plugin.yaml", lambda _: "name: youju\nversion: 1.0.0\ndescription: Memory with sources\n"),
        Edit(plugin / "youju.json", _in_json(lambda settings: settings.update(command=_PROGRAM, library=library))),
        Edit(home / "config.yaml", _with_provider),
    ]


def write(wanted: list[Edit]) -> None:
    """Nothing is written unless every file can be merged."""
    merged = []
    try:
        for path, merge in wanted:
            old = path.read_text(encoding="utf-8-sig") if path.exists() else ""
            merged += [(path.resolve(), new)] if (new := merge(old)) != old else []
        for path, new in merged:
            path.parent.mkdir(parents=True, exist_ok=True)
            save(path, new)
    except (OSError, ValueError, AttributeError, TypeError, yaml.YAMLError) as error:
        cause = type(error).__name__  # The message may quote a key from the file.
        raise InvalidInput(
            f"Cannot merge into {path} ({cause}). Mend it, or leave out --write and copy the lines by hand.",
            f"无法合并到 {path}（{cause}）。请修正该文件，或去掉 --write 后手动复制。",
        ) from None


def _in_json(change: Callable[[Any], object]) -> Callable[[str], str]:
    def merge(text: str) -> str:
        change(settings := json.loads(text.strip() or "{}"))
        return json.dumps(settings, ensure_ascii=False, indent=2) + "\n"

    return merge


def _add_server(settings: Any, command: list[str]) -> None:
    settings.setdefault("mcpServers", {}).setdefault("youju", {}).update(command=command[0], args=command[1:])


def _add_hooks(settings: Any, command: list[str]) -> None:
    for event in ("UserPromptSubmit", "Stop"):
        groups = settings.setdefault("hooks", {}).setdefault(event, [])
        ours = [one for group in groups for one in group.get("hooks", ()) if "youju hook" in one.get("command", "")]
        if not ours:
            groups.append({"hooks": (ours := [{"type": "command", "timeout": 10}])})
        for one in ours:
            one["command"] = shlex.join(command)


def _with_patch(text: str, patch: str) -> str:
    """As text, since loading and dumping would lose its comments and its !!js tags."""
    rest = re.sub(f"(?ms)^{_BEGIN}.*?^{_END}|^\\[\\]\\s*$", "", text).rstrip()
    if not isinstance(yaml.load(merged := f"{rest}\n\n{patch}".lstrip("\n"), yaml.BaseLoader), list):
        raise TypeError
    return merged


def _aside(line: re.Match[str]) -> str:
    """Hermes has one provider at a time. The former one stays as a comment."""
    return f"# {line[0]}" if line[1] else ""


def _with_provider(text: str) -> str:
    """As text, to keep its comments. The result is checked against the change that was meant."""
    wanted = yaml.safe_load(text) or {}
    wanted["memory"] = (wanted.get("memory") or {}) | {"provider": "youju"}
    if block := re.search(
        r"(?m)^memory:[ \t]*(?:#.*)?\n((?:[ \t#].*\n|\n)*)", text := text.rstrip("\n") + "\n" * bool(text)
    ):
        indent = next(iter(re.findall(r"(?m)^( +)\w", block[1])), "  ")
        lines = f"{indent}provider: youju\n" + re.sub(f"(?m)^{indent}provider:(?: youju\n|(.*\n))", _aside, block[1])
        merged = text[: block.start(1)] + lines + text[block.end(1) :]
    else:
        merged = text + "memory:\n  provider: youju\n"
    if yaml.safe_load(merged) != wanted:
        raise ValueError
    return merged
