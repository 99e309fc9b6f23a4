"""Commands that answer questions, and score the answers."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from youju.answer import wording
from youju.answer.export import check_pack_path, write_pack
from youju.answer.types import Answer
from youju.cli.options import collections_option, export_option, open_library, reporting
from youju.cli.output import INCOMPLETE, heading, highlighted, one_line, print_json, print_report, progress_bar, warn
from youju.errors import InvalidInput
from youju.language import say, speaking
from youju.paths import as_text
from youju.search.query import checked

_trace_option = click.option(
    "--trace", is_flag=True, help=say("Show the route and the steps taken.", "显示路由和各步骤。")
)


@click.command("ask", help=say("Answer a question in the sources' own words.", "用资料的原文回答问题。"))
@click.argument("question", nargs=-1, required=True)
@click.option(
    "--in",
    "folder",
    type=click.Path(readable=False),
    metavar="FOLDER",
    help=say("Sync this folder, and answer from it alone.", "先同步这个文件夹，并只依据它回答。"),
)
@export_option
@collections_option
@_trace_option
@reporting
def ask_command(
    question: tuple[str, ...],
    folder: str | None,
    export: Path | None,
    collections: tuple[str, ...],
    trace: bool,
    as_json: bool,
) -> int:
    text = checked(" ".join(question))
    if export:
        check_pack_path(export)
    library = open_library()
    status = 0
    if folder is not None:
        with progress_bar() as progress:
            report = library.add(folder, collection=next(iter(collections), None), progress=progress)
        if report.added or report.changed or report.removed or report.skipped:
            print_report(report, err=True)
        status = INCOMPLETE if report.skipped else 0
    answer = library.ask(text, collection=collections, within=folder)
    print_json(answer) if as_json else _print_answer(answer, trace=trace)
    if export:
        write_pack(answer, export)
    return status


@click.command("repl", help=say("Ask one question after another, with follow-ups.", "连续提问，可以追问。"))
@collections_option
@_trace_option
@reporting
def repl_command(collections: tuple[str, ...], trace: bool, as_json: bool) -> None:
    library = open_library()
    history: list[Answer] = []
    prompt = "有据> " if sys.stdin.isatty() else ""
    if prompt:
        with suppress(ImportError):
            import readline  # noqa: F401  Gives `input` its line editing.
        click.echo(say("Ask a question. `exit` or Ctrl-D ends.", "请提问。输入 exit 或按 Ctrl-D 结束。"))
    with suppress(EOFError):
        while (line := as_text(input(prompt)).strip()) not in ("exit", "quit", "退出"):
            try:
                if line:
                    history.append(answer := library.ask(line, history=history, collection=collections))
                    print_json(answer, indent=None) if as_json else _print_answer(answer, trace=trace)
            except InvalidInput as error:
                warn(str(error))


def _print_answer(answer: Answer, *, trace: bool) -> None:
    with speaking(answer.language):
        for number, sentence in enumerate(answer.sentences, 1):
            click.echo(f"[{number}] " * (answer.status == "answered") + one_line(sentence.wording))
            if sentence.reading:
                under = sentence.reading if sentence.wording == sentence.text else sentence.text
                click.echo(f"    {one_line(under)}  {click.style(sentence.relation, dim=True)}".rstrip())
            if sentence.translation:
                click.echo(f"    {wording.translation_label()}{one_line(sentence.translation)}")
            for evidence in sentence.evidence:
                if sentence.kind == "written":
                    click.echo(f"    {say('Source: ', '原文：')}{one_line(evidence.quote)}")
                click.echo(f"    — {heading(evidence)}  [{evidence.tier}]")
        click.echo("\n" * bool(answer.sentences) + one_line(answer.coverage.note))
        if trace:
            click.secho("\n".join(f"{step.name}: {step.detail}" for step in answer.trace), dim=True)
        if answer.leads:
            click.echo(say("\nNearest leads, which are not evidence:", "\n最接近的线索（并非证据）："))
        for lead in answer.leads:
            click.echo(f"- {heading(lead)}\n  {highlighted(lead.quote, lead.highlights)}")


@click.command(
    "eval",
    help=say(
        "Score the library on your own questions: a JSONL, CSV or XLSX file with question, source and answers.",
        "用你自己的标准问答给文库评分：含问题、出处、答案三列的 JSONL、CSV 或 XLSX 文件。",
    ),
)
@click.argument("file", type=click.Path(readable=False))
@collections_option
@reporting
def eval_command(file: str, collections: tuple[str, ...], as_json: bool) -> None:
    result = open_library().evaluate(file, collection=collections)
    if as_json:
        print_json(result)
        return
    outcomes = {
        "refused": say("refused", "未作答"),
        "wrong_source": say("wrong source", "出处有误"),
        "answer_missing": say("answer not quoted", "引文中没有答案"),
        "not_refused": say("should be refused", "不应作答"),
        "unknown_source": say("its source is not in the library", "文库中没有所注的出处"),
    }
    for miss in result.misses:
        click.echo(one_line(f"✗ {miss.question}  ({outcomes[miss.outcome]}) {miss.cited}"))
    figures = (
        (say("Search puts the source first", "检索首条即正确出处"), result.hit_at_1),
        (say("Answered rightly", "回答正确"), result.right),
        (say("Answered from a wrong source", "出处有误"), result.wrong_source),
        (say("Refused when it should", "无答案时拒答"), result.refused),
    )
    for name, figure in figures:
        if figure.percent is not None:
            click.echo(f"{name}: {figure.percent}% ({figure.count}/{figure.of})")
