"""Commands that manage what the library holds."""

import click

from youju.cli.options import collections_option, open_library, reporting
from youju.cli.output import INCOMPLETE, one_line, print_json, print_report, progress_bar, shown, warn
from youju.errors import MissingFolder
from youju.language import say


@click.command(
    "add",
    help=say(
        "Add files, folders or JSONL, or sync them again. With no PATH, sync all that was added before.",
        "加入文件、文件夹或 JSONL，或再次同步。不给 PATH 时，同步以前加入的全部资料。",
    ),
)
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
@click.option("--collection", "-c", metavar="NAME", help=say("Label these sources.", "把这些资料归入一个文集。"))
@click.option(
    "--prune",
    is_flag=True,
    help=say(
        "Remove what came from a folder that is now missing or empty.", "文件夹已不存在或已清空时，移除来自它的资料。"
    ),
)
@click.option("--watch", is_flag=True, help=say("Keep syncing until Ctrl-C.", "持续同步，直到按下 Ctrl-C。"))
@click.option(
    "--no-graph", is_flag=True, help=say("Index the text only, which is quicker.", "只建立全文索引，速度更快。")
)
@reporting
def add_command(
    paths: tuple[str, ...], collection: str | None, prune: bool, watch: bool, no_graph: bool, as_json: bool
) -> int:
    library = open_library()
    with progress_bar() as progress:
        if not watch:
            report = library.add(*paths, collection=collection, prune=prune, graph=not no_graph, progress=progress)
            (print_json if as_json else print_report)(report)
            return INCOMPLETE if report.skipped else 0
        for number, event in enumerate(
            library.watch(*paths, collection=collection, prune=prune, graph=not no_graph, progress=progress)
        ):
            if isinstance(event, MissingFolder):
                warn(str(event))
            elif as_json:
                print_json(event, indent=None)
            else:
                print_report(event)
            if number == 0:
                click.echo(say("Watching for changes. Ctrl-C stops.", "正在监视变动。按 Ctrl-C 结束。"), err=True)
    return 0


@click.command("list", help=say("List the sources.", "列出文库中的资料。"))
@collections_option
@reporting
def list_command(collections: tuple[str, ...], as_json: bool) -> None:
    sources = open_library().sources(collection=collections)
    if as_json:
        print_json(sources)
    elif sources:
        click.echo("\n".join("\t".join(map(one_line, (one.source, one.title, one.collection))) for one in sources))
    else:
        click.echo(say("No sources yet. Add some with `youju add`.", "还没有资料。请用 `youju add` 加入。"), err=True)


@click.command("show", help=say("Print a source's stored text.", "显示一份资料的全文。"))
@click.argument("source")
@collections_option
@reporting
def show_command(source: str, collections: tuple[str, ...], as_json: bool) -> None:
    found = open_library().source(source, collection=collections)
    if as_json:
        print_json(found)
        return
    about = {say("file", "文件"): found.path, say("collection", "文集"): found.collection} | found.metadata
    click.secho(one_line(found.title), bold=True)
    for name, value in about.items():
        click.echo(one_line(f"{name}: {value if isinstance(value, str) else ', '.join(value)}"))
    click.echo("\n" + shown(found.text))


@click.command(
    "remove",
    help=say(
        "Remove sources, or whole folders, from the library. Your files are not touched.",
        "从文库中移除资料或整个文件夹。不会改动你的文件。",
    ),
)
@click.argument("names", nargs=-1, required=True, metavar="SOURCE...")
@collections_option
@reporting
def remove_command(names: tuple[str, ...], collections: tuple[str, ...], as_json: bool) -> None:
    removed = open_library().remove(*names, collection=collections)
    if as_json:
        print_json({"removed": removed})
    else:
        click.echo(say(f"{removed:,} removed", f"已移除 {removed:,} 份资料"))


@click.command(
    "doctor",
    help=say("Check the library, and rebuild a missing or damaged index.", "检查文库，并重建缺失或损坏的索引。"),
)
@reporting
def doctor_command(as_json: bool) -> int:
    health = open_library().doctor()
    if as_json:
        print_json(health)
    else:
        counts = say(
            f"{health.sources:,} sources, {health.passages:,} passages",
            f"{health.sources:,} 份资料，{health.passages:,} 段",
        )
        click.echo(one_line(f"{health.path}: {counts}"))
        for problem in health.problems:
            click.echo(one_line(problem))
        if health.index_rebuilt:
            click.echo(say("The index was missing or damaged, and has been rebuilt.", "索引缺失或损坏，现已重建。"))
        elif not health.problems:
            click.echo(say("All is well.", "一切正常。"))
    return INCOMPLETE if health.problems else 0
