"""Commands for entity pages."""

import os
import time
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from youju.cli.options import collections_option, library_option, open_library, reporting
from youju.cli.output import INCOMPLETE, one_line, print_json, print_quote, print_report, progress_bar, shown, warn
from youju.language import say

if TYPE_CHECKING:
    from youju.library.pages import Pages
    from youju.pages.page import Page
    from youju.pages.trilium import SyncReport

_limit_option = click.option(
    "--limit", "-n", type=int, help=say("Only so many entities, the most named.", "只取被提到最多的若干实体。")
)


@click.group("pages", help=say("Read, edit and export entities' pages.", "查看、编辑和导出实体页。"))
@library_option
def pages_command() -> None:
    pass


def _with_pages(*, memories: bool) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        @click.option(
            "--memories/--no-memories",
            default=memories,
            show_default=True,
            help=say("Include this project's memories.", "包括本项目的记忆。"),
        )
        @collections_option
        @reporting
        @wraps(function)
        def run(memories: bool, collections: tuple[str, ...], **arguments: Any) -> Any:
            library = open_library()
            return function(library.pages(collections, memories=library.memory if memories else None), **arguments)

        return run

    return decorate


def _print_page(page: "Page", as_json: bool) -> None:
    if as_json:
        print_json(page)
        return
    click.echo(f"{click.style(one_line(str(page.entity)), bold=True)}\n{shown(page.profile.text)}")
    for relation in page.relations:
        click.echo(f"- {one_line(str(relation))} [{relation.tier}]")
        print_quote(relation.evidence[0])
    if page.mentions:
        click.echo(
            say("Mentions: ", "出处：") + one_line("; ".join(f"{one.title} ×{one.count}" for one in page.mentions))
        )
    for memory in page.memories:
        click.echo(f"#{memory.id} {one_line(memory.text)}")


@pages_command.command("show", help=say("An entity's profile, relations and mentions.", "查看实体的画像、关系和出处。"))
@click.argument("name", nargs=-1, required=True)
@_with_pages(memories=True)
def show(pages: "Pages", name: tuple[str, ...], as_json: bool) -> None:
    _print_page(pages.page(" ".join(name), limit=10), as_json)


@pages_command.command(
    "edit",
    help=say(
        'Keep your own profile lines, such as "【说明】…". "" ends the edit.',
        '保留你写的画像行，如“【说明】……”。给出 "" 则恢复。',
    ),
)
@click.argument("name")
@click.argument("text")
@_with_pages(memories=True)
def edit(pages: "Pages", name: str, text: str, as_json: bool) -> None:
    page = pages.edit(name, text)
    print_json(page) if as_json else click.echo(shown(page.profile.text))


@pages_command.command(
    "refresh", help=say("Have a model describe entities whose evidence is new.", "让模型为证据有变动的实体写说明。")
)
@click.option("--limit", "-n", default=100, show_default=True, help=say("The most calls to make.", "最多调用几次。"))
@click.option("--force", is_flag=True, help=say("Redo all that no person has edited.", "重写所有未经人编辑的说明。"))
@collections_option
@reporting
def refresh(limit: int, force: bool, collections: tuple[str, ...], as_json: bool) -> None:
    from youju.cli.models import spent

    with progress_bar() as progress:
        done = open_library().pages(collections).refresh(limit=limit, force=force, progress=progress)
    line = say(
        f"{done.written:,} written, {done.refused:,} refused, {done.left:,} left. ",
        f"写成 {done.written:,}，未通过 {done.refused:,}，剩余 {done.left:,}。",
    )
    print_json(done) if as_json else click.echo(line + spent(done.usage))


@pages_command.command(
    "export", help=say("Write an Obsidian vault, or a static site.", "导出为 Obsidian 仓库或静态网站。")
)
@click.argument("folder", type=click.Path(readable=False))
@click.option("--html", is_flag=True, help=say("A static site, in place of Markdown.", "导出静态网站，而非 Markdown。"))
@_limit_option
@_with_pages(memories=False)
def export(pages: "Pages", folder: str, html: bool, limit: int | None, as_json: bool) -> int:
    with progress_bar() as progress:
        done = pages.export(folder, html=html, limit=limit, progress=progress)
    line = say(
        f"{done.written:,} written, {done.unchanged:,} unchanged, {done.removed:,} removed",
        f"写入 {done.written:,}，未变 {done.unchanged:,}，移除 {done.removed:,}",
    )
    print_json(done) if as_json else click.echo(line)
    return _warn_of(done.kept)


def _warn_of(kept: list[str]) -> int:
    for name in kept:
        warn(
            say(
                f"Left {name} as someone wrote it. Delete it to have it written anew.",
                f"{name} 有人改动过，保持原样。删除后会重新生成。",
            )
        )
    return INCOMPLETE if kept else 0


@pages_command.command(
    "trilium",
    help=say(
        "Mirror the pages into Trilium. The token is $TRILIUM_TOKEN.",
        "把实体页同步到 Trilium。令牌取自 $TRILIUM_TOKEN。",
    ),
)
@click.option("--url", envvar="TRILIUM_URL", required=True, help=say("Default: $TRILIUM_URL.", "默认为 $TRILIUM_URL。"))
@click.option(
    "--parent",
    default="root",
    show_default=True,
    metavar="ID",
    help=say("The note to mirror under.", "镜像放在这条笔记之下。"),
)
@click.option(
    "--notes",
    metavar="ID",
    help=say("Add people's own notes below this one as sources.", "把这条笔记之下的人写笔记加为资料。"),
)
@click.option("--dry-run", is_flag=True, help=say("Count, and change nothing.", "只统计，不做改动。"))
@click.option("--watch", is_flag=True, help=say("Sync again and again, until Ctrl-C.", "持续同步，直到按下 Ctrl-C。"))
@click.option("--every", default=60.0, show_default=True, type=click.FloatRange(0.1, 86400), metavar="SECONDS")
@_limit_option
@_with_pages(memories=False)
def trilium(pages: "Pages", url: str, watch: bool, every: float, as_json: bool, **options: Any) -> int:
    from youju.pages.etapi import TriliumUnavailable

    is_first = True
    while True:
        try:
            with progress_bar() as progress:
                done = pages.sync_trilium(
                    url, os.environ.get("TRILIUM_TOKEN", "").strip(), progress=progress if is_first else None, **options
                )
            if is_first or done.created or done.updated or done.removed:
                print_json(done, indent=None if watch else 2) if as_json else _print_sync(done, options["dry_run"])
            if not watch:
                return _warn_of(done.kept)
        except TriliumUnavailable as error:
            if is_first:
                raise
            warn(str(error))
        is_first = False
        time.sleep(every)


def _print_sync(done: "SyncReport", dry_run: bool) -> None:
    if done.notes:
        print_report(done.notes)
    click.echo(
        say("Dry run: ", "试运行：") * dry_run
        + say(
            f"{done.created:,} created, {done.updated:,} updated, {done.unchanged:,} unchanged, "
            f"{done.removed:,} removed",
            f"新建 {done.created:,}，更新 {done.updated:,}，未变 {done.unchanged:,}，移除 {done.removed:,}",
        )
    )
