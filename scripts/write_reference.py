"""Rewrite the generated part of docs/commands.md from the commands themselves.

python scripts/write_reference.py [PAGE]
"""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
MARK = "<!-- scripts/write_reference.py writes the rest. -->\n"
SHARED_BY = 8  # An option that so many commands have is described once.

Row = tuple[str, str]


def walk(context: click.Context) -> Iterator[click.Context]:
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if command := group.get_command(context, name):
                yield from walk(click.Context(command, context, name, show_default=True))


def options(context: click.Context) -> list[Row]:
    records = (one.get_help_record(context) for one in context.command.params if isinstance(one, click.Option))
    return [record for record in records if record]


def prose(text: str) -> str:
    return " ".join(text.split()).replace("$", r"\$")


def table(rows: Iterable[Row]) -> str:
    cells = [(f"`{name}`", prose(meaning)) for name, meaning in rows]
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in cells]
    return "\n".join(["| Option | Meaning |", "|---|---|", *lines]) if lines else ""


def entry(context: click.Context, shared: list[Row]) -> Iterator[str]:
    command, rows = context.command, options(context)
    yield f"{'###' if context.parent and context.parent.parent else '##'} {context.command_path}"
    yield f"`{' '.join([context.command_path, *command.collect_usage_pieces(context)])}`"
    yield prose(command.help or "")
    yield table(row for row in rows if row not in shared)
    if names := [
        f"`{next(w for w in row[0].split() if w.startswith('--')).rstrip(',')}`" for row in shared if row in rows
    ]:
        yield f"Shared options: {', '.join(names)}."


def reference() -> str:
    os.environ["YOUJU_LANG"] = "en"  # Help is worded on import.
    from youju.cli.app import app

    contexts = list(walk(click.Context(app, info_name="youju")))
    counts = Counter(row for context in contexts for row in options(context))
    shared = [row for row, count in counts.items() if count >= SHARED_BY]
    names = [context.info_name for context in contexts if context.parent is contexts[0]]
    parts = [" · ".join(f"[{name}](#youju-{name})" for name in names), "## Shared options", table(shared)]
    parts += [part for context in contexts for part in entry(context, shared)]
    return "\n\n".join(filter(None, parts))


if __name__ == "__main__":
    page = Path(sys.argv[1]) if sys.argv[1:] else PAGE
    head = page.read_text(encoding="utf-8").partition(MARK)[0]
    page.write_text(f"{head}{MARK}\n{reference()}\n", encoding="utf-8", newline="\n")
