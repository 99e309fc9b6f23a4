"""Commands for the review queue and the audit log."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from youju.cli.options import library_option, limit_option, open_library, relation_option, reporting
from youju.cli.output import INCOMPLETE, one_line, print_json, print_quote, shown, warn
from youju.errors import InvalidInput
from youju.language import say

if TYPE_CHECKING:
    from youju.governance.queue import Decision, Item
    from youju.library.review import Review


def _filtering(command: Any) -> Any:
    command = click.option(
        "--entity", metavar="NAME", help=say("Only this entity's relations.", "只看这个实体的关系。")
    )(command)
    command = click.option(
        "--source", metavar="SOURCE", help=say("Only this source's relations.", "只看这份资料中的关系。")
    )(command)
    return relation_option(command)


def _items(
    review: "Review", limit: int | None, entity: str | None, source: str | None, relations: Sequence[str]
) -> list["Item"]:
    return review.items(entity=entity, source=source, relation=relations, limit=limit)


@click.group(
    "review",
    invoke_without_command=True,
    help=say(
        "Decide what needs a person. Alone on a terminal, it goes one by one.",
        "审定需要人来决定的事项。在终端中单独运行时逐条审定。",
    ),
)
@_filtering
@limit_option(20)
@reporting
def review_command(limit: int, as_json: bool, **filters: Any) -> None:
    if command := click.get_current_context().invoked_subcommand:
        if as_json or any(filters.values()):
            raise click.UsageError(say(f"Put the options after `{command}`.", f"请把选项写在 `{command}` 之后。"))
        return
    review = open_library().review
    items = _items(review, limit, **filters)
    if as_json or not items or not sys.stdin.isatty():
        _print_items(items, as_json)
        return
    at, decided = 0, list[tuple[int, list[int]]]()
    while at < len(items):
        _print_items([items[at]], as_json=False)
        key, decisions = _decide_by_key(review, items[at])
        if key == "u" and decided:
            at, numbers = decided.pop()
            _print_decisions(review.undo(*numbers))
        elif key == "s" or decisions:
            decided += [(at, [decision.id for decision in decisions])] * bool(decisions)
            at += 1


def _decide_by_key(review: "Review", item: "Item") -> tuple[str, list["Decision"]]:
    decisions = []
    menu = say(
        "[y] confirm [n] reject [e] correct [s] skip [u] undo last [q] quit",
        "[y] 确认 [n] 驳回 [e] 更正 [s] 跳过 [u] 撤销上一项 [q] 退出",
    )
    key = click.prompt(menu, type=click.Choice(list("ynesuq")), default="s", show_choices=False, show_default=False)
    if key == "q":
        click.get_current_context().exit()
    try:
        if key == "e":
            names = {
                "subject": say("Subject", "主体"),
                "predicate": say("Relation", "关系"),
                "object": say("Object", "客体"),
            }
            given: dict[str, Any] = {
                name: click.prompt(label + say(" (Enter keeps it)", "（回车不改）"), "", show_default=False)
                for name, label in names.items()
            }
            decisions = review.correct(item.id, **{name: value for name, value in given.items() if value})
        elif key in "yn":
            decisions = (review.confirm if key == "y" else review.reject)(item.id)
    except InvalidInput as error:
        warn(str(error))
    if decisions:
        _print_decisions(decisions)
    return key, decisions


@review_command.command(
    "list", help=say("What waits, and then undecided relations.", "列出待审事项，以及未经审定的关系。")
)
@_filtering
@limit_option(20)
@reporting
def list_items(limit: int, as_json: bool, **filters: Any) -> None:
    _print_items(_items(open_library().review, limit, **filters), as_json)


def _add_verdict(action: str, help_text: str) -> None:
    @review_command.command(action, help=help_text)
    @click.argument("ids", nargs=-1, metavar="[ID]...")
    @click.option(
        "--all",
        "every",
        is_flag=True,
        help=say("Every undecided relation that the filters match.", "筛选条件所及的全部未审关系。"),
    )
    @_filtering
    @reporting
    def verdict(ids: tuple[str, ...], every: bool, as_json: bool, **filters: Any) -> None:
        if bool(ids) == every or every != any(filters.values()):
            raise click.UsageError(
                say(
                    "Give ids, or --all with --entity, --source or --relation.",
                    "请给出编号，或用 --all 配合 --entity、--source 或 --relation。",
                )
            )
        review = open_library().review
        _print_decisions(
            getattr(review, action)(*ids or (item.id for item in _items(review, None, **filters))), as_json
        )


_add_verdict("confirm", say("Confirm relations: tier B becomes A.", "确认关系，使其由 B 层升为 A 层。"))
_add_verdict("reject", say("Reject relations or other items.", "驳回关系或其他事项。"))


@review_command.command(
    help=say("Replace a relation with a corrected, confirmed one.", "更正一条关系，并确认更正后的关系。")
)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--subject", metavar="NAME", help=say("The right subject.", "正确的主体。"))
@click.option("--predicate", metavar="KIND", help=say("The right kind of relation.", "正确的关系。"))
@click.option("--object", metavar="NAME", help=say("The right object.", "正确的客体。"))
@click.option("--reverse", is_flag=True, help=say("Swap its two ends.", "对调两端。"))
@click.option("--quote", metavar="WORDS", help=say("Cite these words of a source instead.", "改引资料中的这段原文。"))
@reporting
def correct(ids: tuple[str, ...], as_json: bool, **changes: Any) -> None:
    _print_decisions(open_library().review.correct(*ids, **changes), as_json)


@review_command.command(help=say("Make ENTITY one with INTO.", "把 ENTITY 并入 INTO。"))
@click.argument("entity")
@click.argument("into")
@reporting
def merge(entity: str, into: str, as_json: bool) -> None:
    _print_decisions([open_library().review.merge(entity, into)], as_json)


@review_command.command(help=say("Part an entity from an alias, or from a namesake.", "把别名或同名者从实体中拆出。"))
@click.argument("entity")
@click.option(
    "--alias",
    "aliases",
    multiple=True,
    metavar="NAME",
    help=say("A name that is not this entity's.", "不属于该实体的名称。"),
)
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="SOURCE",
    help=say("A source that speaks of a namesake.", "讲的是同名者的资料。"),
)
@click.option(
    "--as", "label", default="", metavar="WORD", help=say("What tells the namesake apart.", "用来区分同名者的词。")
)
@reporting
def split(entity: str, as_json: bool, **parts: Any) -> None:
    _print_decisions([open_library().review.split(entity, **parts)], as_json)


@review_command.command(
    help=say("Undo decisions by number, or the latest.", "按编号撤销决定；不给编号则撤销最近一项。")
)
@click.argument("numbers", nargs=-1, type=int, metavar="[NUMBER]...")
@reporting
def undo(numbers: tuple[int, ...], as_json: bool) -> None:
    _print_decisions(open_library().review.undo(*numbers), as_json)


@review_command.command(help=say("Every decision so far.", "列出历次决定。"))
@reporting
def history(as_json: bool) -> None:
    _print_decisions(open_library().review.history(), as_json)


@click.group("audit", help=say("The log of people's decisions.", "人工决定的审计日志。"))
@library_option
def audit_command() -> None:
    pass


@audit_command.command(help=say("Check that nothing in the log was changed.", "核验日志未被改动。"))
@reporting
def verify(as_json: bool) -> int:
    report = open_library().review.verify()
    intact = (
        say(f"The log is intact. Entries: {report.entries:,}. ", f"日志完好，共 {report.entries:,} 条。") + report.head
    )
    print_json(report) if as_json else click.echo("\n".join(report.problems) or intact)
    return 0 if report.ok else INCOMPLETE


def _print_items(items: list["Item"], as_json: bool) -> None:
    if as_json:
        print_json(items)
        return
    for item in items:
        # Indented, so that no line of it can pass for another item.
        summary = "\n    ".join(map(shown, item.summary.splitlines()))
        click.echo(f"{click.style(item.id, dim=True)}  {summary}")
        for evidence in item.evidence[:1]:
            print_quote(evidence)
    if not items:
        click.echo(say("Nothing to review.", "没有待审事项。"))


def _print_decisions(decisions: list["Decision"], as_json: bool = False) -> None:
    if as_json:
        print_json(decisions)
        return
    for one in decisions:
        undone = say(" (undone)", "（已撤销）") * one.undone
        click.echo(one_line(f"{one.id}. {one.action}{undone}: {one.summary} · {one.person}, {one.at}"))
    if not decisions:
        click.echo(say("No decisions.", "没有任何决定。"))
