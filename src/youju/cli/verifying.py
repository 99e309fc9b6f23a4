"""The command that checks a claim or a draft against the sources."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from youju.cli.options import collections_option, export_option, open_library, reporting
from youju.cli.output import one_line, print_json, print_quote
from youju.evidence.report import MARKS, about_quotation, status_name, summary
from youju.language import say, speaking
from youju.search.query import language_of

if TYPE_CHECKING:
    from youju.evidence.draft import DraftReport
    from youju.evidence.verify import Verdict


@click.command("verify", help=say("Check a claim, or every sentence of a draft.", "核对一句话，或逐句核对一篇稿件。"))
@click.argument("claim", nargs=-1)
@click.option(
    "--file",
    type=click.Path(readable=False),
    help=say("A draft, in any format that `add` reads.", "稿件，可以是 `add` 支持的任何格式。"),
)
@export_option
@collections_option
@reporting
def verify_command(
    claim: tuple[str, ...], file: str | None, export: Path | None, collections: tuple[str, ...], as_json: bool
) -> None:
    if bool(claim) == (file is not None) or (export and claim):
        raise click.UsageError(
            say(
                "Give a claim, or else --file with --export if you wish.",
                "请给出一句话；或者用 --file，可另加 --export。",
            )
        )
    if len(claim) == 1 and os.path.isfile(claim[0]):
        raise click.UsageError(
            say(
                f"{claim[0]} is a file. To check it, use --file {claim[0]}",
                f"{claim[0]} 是文件。核对稿件请用 --file {claim[0]}",
            )
        )
    if file is None:
        verdict = open_library().verify(" ".join(claim), collection=collections)
        with speaking(language_of(" ".join(claim))):  # As its reason is.
            print_json(verdict) if as_json else print_verdict(verdict)
        return
    from youju.answer.export import check_pack_path, write_pack

    if export:
        check_pack_path(export)
    report = open_library().verify_draft(file, collection=collections)
    print_json(report) if as_json else _print_report(report)
    if export:
        write_pack(report, export)


def print_verdict(verdict: "Verdict", indent: str = "") -> None:
    mark = "" if indent else MARKS[verdict.status] + " "
    click.echo(f"{indent}{mark}{status_name(verdict.status)}{say(': ', '：')}{one_line(verdict.reason)}")
    for evidence in verdict.evidence:
        print_quote(evidence)


def _print_report(report: "DraftReport") -> None:
    for one in report.sentences:
        line = f"{one.line}: " if one.line else ""
        click.echo(f"{MARKS[one.verdict.status]} {line}{click.style(one_line(one.text), bold=True)}")
        print_verdict(one.verdict, "  ")
        for quotation in one.quotations:
            click.echo(f"  {one_line(about_quotation(quotation))}")
    click.echo("\n" + summary(report))
