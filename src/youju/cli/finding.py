"""Commands that find words in the sources."""

from itertools import groupby
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

import click

from youju.cli.options import collections_option, limit_option, open_library, reporting
from youju.cli.output import (
    collection_of,
    emphasised,
    heading,
    highlighted,
    one_line,
    print_json,
    warn,
    warn_if_partial,
)
from youju.language import say

if TYPE_CHECKING:
    from youju.search.phrases import Concordance


@click.command(
    "search", help=say('Find passages. Words in "…" must appear as a phrase.', '检索段落。"…" 中的词须连续出现。')
)
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--all",
    "every",
    is_flag=True,
    help=say(
        "List every occurrence of the phrase in context, with counts.", "列出该词语的每一处出现及其上下文和次数。"
    ),
)
@limit_option(10)
@collections_option
@reporting
def search_command(
    query: tuple[str, ...], every: bool, limit: int, collections: tuple[str, ...], as_json: bool
) -> None:
    library, text = open_library(), " ".join(query)
    if every:
        found = library.concordance(text, collection=collections)
        warn_if_partial(library)
        print_json(found.occurrences) if as_json else _print_concordance(found)
        return
    hits = library.search(text, limit, collection=collections)
    if hits.note:
        warn(hits.note)
    if as_json:
        print_json(hits)
    elif not hits:
        click.echo(say("Nothing found.", "没有找到。"))
    else:
        for number, hit in enumerate(hits, 1):
            click.echo(f"{number}. {heading(hit)}\n   {highlighted(hit.quote, hit.highlights)}")


def _print_concordance(found: "Concordance") -> None:
    for _, group in groupby(found.occurrences, key=lambda one: (one.collection, one.path, one.source)):
        occurrences = list(group)
        first = occurrences[0]
        source = one_line(first.source + collection_of(first))
        lines = [f"{click.style(one_line(first.title), bold=True)}  {source}  ({len(occurrences):,})"]
        for one in occurrences:
            # The full stops keep the spaces that stand next to the phrase.
            before, after = one_line(one.before + "。")[:-1], one_line("。" + one.after)[1:]
            padding = " " * (40 - sum(1 + (east_asian_width(character) in "WF") for character in before))
            place = f"p{one.page}" if one.page else one.line or ""
            lines.append(f"{place:>6}  {padding}{before}{emphasised(one_line(one.quote))}{after}")
        click.echo("\n".join(lines))
    phrase = one_line(found.phrase)
    total, sources = found.total, len({(one.collection, one.path, one.source) for one in found.occurrences})
    click.echo(
        say(
            f"“{phrase}”. Occurrences: {total:,}. Sources: {sources:,}.",
            f"“{phrase}”共 {total:,} 处，见于 {sources:,} 份资料。",
        )
    )


@click.command(
    "locate", help=say("Find where a quotation comes from, even half remembered.", "查找引文的出处，记得不全也可以。")
)
@click.argument("quotation", nargs=-1, required=True)
@limit_option(5)
@collections_option
@reporting
def locate_command(quotation: tuple[str, ...], limit: int, collections: tuple[str, ...], as_json: bool) -> None:
    library = open_library()
    locations = library.locate(" ".join(quotation), limit, collection=collections)
    warn_if_partial(library)
    if as_json:
        print_json(locations)
        return
    if not locations:
        click.echo(say("No source has this quotation, or one close to it.", "没有资料含有这句引文或与之相近的文字。"))
    for number, one in enumerate(locations, 1):
        click.echo(f"{number}. {heading(one)}\n   {highlighted(one.quote, one.differing)}\n   {one_line(one.remark)}")
