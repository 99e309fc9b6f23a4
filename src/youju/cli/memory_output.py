"""Memories, as the terminal shows them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from youju.cli.output import one_line
from youju.language import say
from youju.memory.types import Memory

if TYPE_CHECKING:
    from youju.memory.clusters import Clusters
    from youju.memory.opening import Opened, Status

_STATUSES = {
    "earlier": "已过时",
    "pending": "待审",
    "replaced": "旧版",
    "removed": "已移除",
    "rejected": "已驳回",
    "unconfirmed": "未确认",
}


def print_memories(memories: Memory | Sequence[Memory], indent: str = "") -> None:
    for one in [memories] if isinstance(memories, Memory) else memories:
        states = [one.status] * (one.status != "current")
        states += ["unconfirmed"] * (not one.confirmed and one.status != "pending")
        labels = [one.at[:10], one.speaker, one.kind, one.layer, *(say(state, _STATUSES[state]) for state in states)]
        about = " · ".join(filter(None, [*labels, one.via]))
        click.echo(f"{indent}#{one.id} {one_line(f'{one.title}: ' * bool(one.title) + one.text)}")
        notes = [
            f"{day['words']} = {day['first']}" + f"…{day['last']}" * (day["last"] != day["first"]) for day in one.dates
        ]
        notes += [
            say(f"“{words}” is superseded by #", f"“{words}”已被取代，见 #") + str(one.superseded_by)
            for words in one.outdated
        ]
        click.secho(f"{' ' * len(indent)}   {one_line('; '.join([about, *notes]))}", dim=True)


def print_saved(saved: dict[str, Any]) -> None:
    print_memories(Memory(**{name: value for name, value in saved.items() if name != "suggestions"}))
    if saved["suggestions"]:
        click.echo(say("You might link it to:", "可以考虑连接到："))
        print_memories(saved["suggestions"], "  ")


def print_opened(opened: "Opened") -> None:
    print_memories(opened.memory)
    if opened.memory.summary:
        click.echo(f"   {one_line(opened.memory.summary)}")
    for link in opened.links:
        print_memories(link.memory, f"  {'→' if link.direction == 'to' else '←'} {link.kind} ")
    for version in opened.history:
        print_memories(version, "  ")


def print_status(status: "Status") -> None:
    names = {
        "project": "项目",
        "session": "会话",
        "layers": "分层",
        "kinds": "类别",
        "pending": "待审",
        "removed": "已移除",
        "gaps": "缺口",
        "wordings": "学到的说法",
    }
    for name, value in asdict(status).items():
        said = ", ".join(f"{key} {one}" for key, one in value.items()) if isinstance(value, dict) else str(value)
        click.echo(f"{say(name, names[name])}: {one_line(said) or '—'}")


def print_clusters(found: "Clusters") -> None:
    for one in found.clusters:
        click.echo(f"{one.number}. {one_line(' '.join(one.terms))}: {' '.join(f'#{ref}' for ref in one.members)}")
    for link in found.bridges:
        first, second = link.clusters
        click.echo(say("Bridge ", "桥 ") + f"{first}–{second}: #{link.origin} {link.kind} #{link.target}")
    if not found.clusters:
        click.echo(
            say("No memories are alike enough. Try a lower --resolution.", "没有足够相似的记忆。可调低 --resolution。")
        )
