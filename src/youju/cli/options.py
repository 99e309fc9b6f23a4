"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from youju.language import say

if TYPE_CHECKING:
    from youju.library import Library

Command = TypeVar("Command", bound=Callable[..., Any])


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value:
        context.meta[str(parameter.name)] = value


def open_library() -> "Library":
    from youju.library import Library

    context = click.get_current_context()
    return context.with_resource(Library(context.meta.get("library"), offline=context.meta.get("offline", False)))


library_option = click.option(
    "--library",
    type=click.Path(readable=False),
    metavar="PLACE",
    expose_value=False,
    callback=_remember,
    help=say(
        "The library: a folder, or a postgresql:// address. Default: $YOUJU_LIBRARY, else your data folder.",
        "文库所在的文件夹或 postgresql:// 地址。默认为 $YOUJU_LIBRARY，否则为用户数据目录。",
    ),
)
offline_option = click.option(
    "--offline",
    "--no-llm",
    "offline",
    is_flag=True,
    expose_value=False,
    callback=_remember,
    help=say("Call no model.", "不调用任何模型。"),
)
export_option = click.option(
    "--export",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help=say(
        "Also write it with its evidence, to a new .md or .json file.", "连同证据另存，文件须是新的 .md 或 .json。"
    ),
)
collections_option = click.option(
    "--collection",
    "-c",
    "collections",
    multiple=True,
    metavar="NAME",
    help=say("Only this collection. May be repeated.", "只看这个文集。可重复使用。"),
)
relation_option = click.option(
    "--relation",
    "-r",
    "relations",
    multiple=True,
    metavar="KIND",
    help=say("Only this kind of relation, such as taught. May be repeated.", "只看这种关系，如 翻译。可重复使用。"),
)
yes_option = click.option("--yes", "-y", is_flag=True, help=say("Do not ask first.", "不再确认。"))


def project_option(envvar: str | None = None) -> Callable[[Command], Command]:
    return click.option(
        "--project",
        envvar=envvar,
        metavar="FOLDER",
        help=say("Default: the working folder's repository.", "默认为当前目录所在的仓库。"),
    )


def limit_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--limit", "-n", default=default, show_default=True, help=say("The most results to show.", "最多显示几条。")
    )


def reporting(command: Command) -> Command:
    """Adds --json, --offline and --library."""
    as_json = click.option("--json", "as_json", is_flag=True, help=say("Print JSON.", "输出 JSON。"))
    return as_json(offline_option(library_option(command)))
