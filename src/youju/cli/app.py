"""The command group. A command's module is imported only when it is run."""

from importlib import import_module

import click

from youju.cli.options import library_option, offline_option
from youju.language import say

_MODULES = {
    "add": "sources",
    "list": "sources",
    "show": "sources",
    "remove": "sources",
    "search": "finding",
    "locate": "finding",
    "ask": "asking",
    "repl": "asking",
    "verify": "verifying",
    "graph": "graph",
    "pages": "pages",
    "serve": "hosts",
    "review": "review",
    "audit": "review",
    "run": "agent",
    "tasks": "agent",
    "dimensions": "agent",
    "learn": "agent",
    "send": "federation",
    "peers": "federation",
    "memory": "memory",
    "mcp": "hosts",
    "hook": "hosts",
    "connect": "hosts",
    "models": "models",
    "extract": "models",
    "embed": "models",
    "eval": "asking",
    "tokens": "institution",
    "copy": "institution",
    "files": "institution",
    "doctor": "sources",
    "completion": "completion",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"youju.cli.{_MODULES[cmd_name]}"), f"{cmd_name}_command")
        return command


@click.group(
    cls=_Commands,
    help=say("youju (有据): answers from your documents, in the sources' own words.", "有据：用资料的原文回答问题。"),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="youju")
@offline_option
@library_option
def app() -> None:
    pass
