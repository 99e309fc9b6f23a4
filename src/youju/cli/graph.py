"""Commands that query, import and export the graph."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from youju.cli.options import collections_option, limit_option, open_library, relation_option, reporting
from youju.cli.output import INCOMPLETE, one_line, print_json, print_quote, print_skipped, progress_bar
from youju.language import say

if TYPE_CHECKING:
    from youju.graph.model import Entity, Relation, Resolution
    from youju.library.graph import Graph

_OTHER_NAMES = {"simple": "quick", "concept": "graph", "full": "deep", "stats": "bridge"}
_COLUMNS = (
    "source",
    "target",
    "relation",
    "source-id",
    "target-id",
    "quote",
    "document",
    "name",
    "id",
    "type",
    "aliases",
)


class _Modes(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, _OTHER_NAMES.get(cmd_name, cmd_name))


@click.group(
    "graph", cls=_Modes, help=say("Entities and relations, each with its quote.", "实体与关系，每条都附引文。")
)
def graph_command() -> None:
    pass


def _graph(collections: tuple[str, ...]) -> "Graph":
    return open_library().graph.of(collections)


def _querying(command: Any) -> Any:
    for option in (reporting, collections_option, relation_option, limit_option(20)):
        command = option(command)
    return click.argument("query", nargs=-1, required=True)(command)


@graph_command.command(help=say("An entity's neighbours (also: simple).", "实体的直接关系（也叫 simple）。"))
@_querying
def quick(**options: Any) -> None:
    _walk(hops=1, **options)


@graph_command.command(
    "graph", help=say("Walk outwards, layer by layer (also: concept).", "逐层向外展开（也叫 concept）。")
)
@click.option("--hops", "--depth", default=3, show_default=True, help=say("From 1 to 3.", "1 到 3 跳。"))
@_querying
def layers(**options: Any) -> None:
    _walk(**options)


def _walk(
    query: tuple[str, ...],
    hops: int,
    relations: tuple[str, ...],
    limit: int,
    collections: tuple[str, ...],
    as_json: bool,
) -> None:
    found = _graph(collections).neighbours(" ".join(query), hops=hops, relation=relations, limit=limit)
    if as_json:
        print_json(found)
    elif _print_resolution(found.resolution):
        layer = 1
        for neighbour in found.neighbours:
            if neighbour.hops > layer:
                layer = neighbour.hops
                click.secho(say(f"\n{layer} hops away", f"\n第 {layer} 跳"), bold=True)
            _print_relation(neighbour.relation)
        if not found.neighbours:
            click.echo(say("Relations: none found.", "未发现关系。"))
        if found.more:
            click.echo(
                say(
                    f"{found.more:,} more. Raise --limit, or narrow with --relation.",
                    f"另有 {found.more:,} 条。可调大 --limit，或用 --relation 筛选。",
                )
            )


@graph_command.command(
    help=say("The graph and the full text together (also: full).", "图谱与全文融合检索（也叫 full）。")
)
@_querying
def deep(
    query: tuple[str, ...], relations: tuple[str, ...], limit: int, collections: tuple[str, ...], as_json: bool
) -> None:
    found = _graph(collections).deep(" ".join(query), relation=relations, limit=limit)
    if as_json:
        print_json(found)
        return
    for finding in found.findings:
        if finding.relation:
            _print_relation(finding.relation)
        else:
            click.echo(f"[C] {one_line(finding.evidence.title)}")
            print_quote(finding.evidence)
    if not found.findings:
        click.echo(say("Nothing found.", "没有找到。"))


@graph_command.command(help=say("A report on the graph's health (also: stats).", "图谱的健康报告（也叫 stats）。"))
@click.argument("query", nargs=-1, expose_value=False, metavar="")
@click.option(
    "--summary",
    is_flag=True,
    help=say("A short block for an agent's MEMORY.md.", "输出可放入智能体 MEMORY.md 的摘要。"),
)
@collections_option
@reporting
def bridge(summary: bool, collections: tuple[str, ...], as_json: bool) -> None:
    report = _graph(collections).health()
    if as_json or summary:
        print_json(report) if as_json else click.echo(report.summary)
        return

    def counted(counts: dict[str, int]) -> str:
        return ", ".join(f"{name} {count:,}" for name, count in counts.items())

    for name, value in (
        (say("Sources", "资料"), f"{report.sources:,}"),
        (say("Entities", "实体"), f"{report.entities:,} ({counted(report.entities_by_type)})"),
        (say("Relations", "关系"), f"{report.relations:,} ({counted(report.relations_by_tier)})"),
        (say("By kind", "关系类型"), counted(report.relations_by_type)),
        (say("Vectors", "向量"), f"{report.vectors:,}"),
        (
            say("Components", "连通分量"),
            f"{report.components:,}" + say(", the largest of ", "，最大的有 ") + f"{report.largest_component:,}",
        ),
        (say("Orphans", "孤立实体"), f"{report.orphans:,} ({', '.join(report.orphan_examples[:8])})"),
        (say("Stale quotes", "失效引文"), f"{report.stale_quotes:,}"),
        (say("Likely duplicates", "疑似重复"), "; ".join(map(" ≈ ".join, report.likely_duplicates)) or "0"),
    ):
        click.echo(one_line(f"{name}: {value}".removesuffix(" ()")))


@graph_command.command(help=say("Chains of relations between two entities.", "两个实体之间的关系链。"))
@click.argument("start")
@click.argument("end")
@limit_option(3)
@relation_option
@collections_option
@reporting
def path(
    start: str, end: str, relations: tuple[str, ...], limit: int, collections: tuple[str, ...], as_json: bool
) -> None:
    found = _graph(collections).path(start, end, relation=relations, limit=limit)
    if as_json:
        print_json(found)
    elif all([_print_resolution(found.start), _print_resolution(found.end)]):
        for chain in found.paths:
            click.secho("\n" + one_line(" · ".join(map(str, chain.entities))), bold=True)
            for step in chain.steps:
                _print_relation(step)
        if not found.paths:
            click.echo(say("Chains of relations between them: none found.", "未发现二者之间的关系链。"))


@graph_command.command(help=say("The most central entities, and the communities.", "最核心的实体与社群。"))
@click.option(
    "--by",
    type=click.Choice(["pagerank", "degree", "bridge"]),
    help=say(
        "Default: pagerank if youju[metrics] is installed, else degree.",
        "已安装 youju[metrics] 时默认为 pagerank，否则为 degree。",
    ),
)
@click.option(
    "--type",
    "kind",
    metavar="TYPE",
    help=say("Only entities of this type, such as person.", "只看这类实体，如 person。"),
)
@limit_option(20)
@collections_option
@reporting
def rank(by: Any, kind: str | None, limit: int, collections: tuple[str, ...], as_json: bool) -> None:
    found = _graph(collections).rank(by, type=kind, limit=limit)
    if as_json:
        print_json(found)
        return
    click.echo(say("degree\tPageRank\tbridge\tcommunity\tentity", "度\tPageRank\t桥接\t社群\t实体"))
    for one in found.entities:
        scores = "-\t-" if one.pagerank is None else f"{one.pagerank:.6f}\t{one.bridge:.4f}"
        click.echo(f"{one.degree}\t{scores}\t{one.community}\t{one_line(str(one.entity))}")
    click.echo(say("\ncommunity\tsize\tbest connected", "\n社群\t规模\t主要成员"))
    for group in found.communities:
        click.echo(f"{group.number}\t{group.size}\t{one_line(', '.join(map(str, group.members)))}")


def _naming_columns(command: Any) -> Any:
    for name in reversed(_COLUMNS):
        command = click.option(f"--{name}", metavar="HEADER", help=say(f"The {name} column.", f"{name} 所在的列。"))(
            command
        )
    return command


@graph_command.command(
    "import",
    help=say(
        "Import curated graphs, name lists or a package, as tier A.", "导入人工整理的图谱、名单或数据包，列为 A 层。"
    ),
)
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE...")
@click.option("--collection", "-c", metavar="NAME", help=say("Put it in this collection.", "归入这个文集。"))
@click.option(
    "--as",
    "kind",
    default="name",
    metavar="TYPE",
    help=say("The type of entities that state none.", "未注明类型的实体归为此类。"),
)
@_naming_columns
@reporting
def import_(paths: tuple[str, ...], collection: str | None, kind: str, as_json: bool, **columns: str | None) -> int:
    named = {name: header for name, header in columns.items() if header}
    with progress_bar() as progress:
        report = open_library().graph.import_(
            *paths, collection=collection, columns=named, type=kind, progress=progress
        )
    if as_json:
        print_json(report)
    else:
        print_skipped(report.skipped)
        counts = (report.entities, report.relations, report.files_changed, report.documents, report.quotes_not_found)
        english = "Entities: {:,}. Relations: {:,}. Files changed: {:,}. Documents: {:,}. Quotes not found: {:,}."
        click.echo(
            say(english, "实体 {:,}，关系 {:,}，有变动的文件 {:,}，文档 {:,}，未找到的引文 {:,}。").format(*counts)
        )
    return INCOMPLETE if report.skipped else 0


@graph_command.command(
    help=say(
        "Write the graph to a .graphml or .json file, or a folder of CSV.",
        "导出为 .graphml、.json 文件，或含 CSV 的文件夹。",
    )
)
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["graphml", "json", "csv", "neo4j"]),
    help=say("Default: by the name.", "默认依文件名而定。"),
)
@collections_option
@reporting
def export(path: Path, form: Any, collections: tuple[str, ...], as_json: bool) -> None:
    files = list(map(str, _graph(collections).export(path, form)))
    print_json(files) if as_json else click.echo("\n".join(files))


def _print_resolution(found: "Resolution") -> bool:
    """Says what the name was taken to mean, and whether it was one entity."""
    if found.entity:
        click.echo(
            f"{_described(found.entity)}  "
            + click.style(say(f"({found.step} match)", f"（{found.step} 匹配）"), dim=True)
        )
    elif found.candidates:
        click.echo(
            one_line(
                say(f"{found.query} may be any of these. Give its id:", f"{found.query} 可能是以下之一，请改用其 id：")
            )
        )
        for candidate in found.candidates:
            click.echo(f"  {one_line(candidate.reference)}\t{_described(candidate)}")
    else:
        click.echo(
            one_line(
                say(
                    f"No entity is called {found.query}. Try `youju search`.",
                    f"没有名为 {found.query} 的实体。可改用 `youju search`。",
                )
            )
        )
    return found.entity is not None


def _described(entity: "Entity") -> str:
    facts = [entity.type, entity.detail, say(f"sources: {entity.sources:,}", f"见于 {entity.sources:,} 份资料")]
    facts += [say("also ", "又名 ") + ", ".join(entity.aliases[:8])] * bool(entity.aliases)
    return click.style(one_line(entity.name), bold=True) + "  " + one_line(" · ".join(filter(None, facts)))


def _print_relation(relation: "Relation") -> None:
    more = f"  +{len(relation.evidence) - 1}" * (len(relation.evidence) > 1)
    click.echo(
        f"[{relation.tier}] {one_line(str(relation))}  "
        + click.style(relation.id * (relation.tier != "C") + more, dim=True)
    )
    print_quote(relation.evidence[0])
