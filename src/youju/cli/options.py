"""Options that several commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from youju.language import say

if TYPE_CHECKING:
    from youju.library import Library

Command = TypeVar("Command", bound=Callable[..., Any])


def _remember_library(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path:
        context.meta["library"] = path


def open_library() -> "Library":
    from youju.library import Library

    context = click.get_current_context()
    return context.with_resource(Library(context.meta.get("library")))


library_option = click.option(
    "--library",
    type=click.Path(readable=False),
    metavar="FOLDER",
    expose_value=False,
    callback=_remember_library,
    help=say(
        "The library. Default: $YOUJU_LIBRARY, else your data folder.",
        "文库所在的文件夹。默认为 $YOUJU_LIBRARY，否则为用户数据目录。",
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


def limit_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--limit", "-n", default=default, show_default=True, help=say("The most results to show.", "最多显示几条。")
    )


def reporting(command: Command) -> Command:
    """Adds --json and --library."""
    as_json = click.option("--json", "as_json", is_flag=True, help=say("Print JSON.", "输出 JSON。"))
    return as_json(library_option(command))
