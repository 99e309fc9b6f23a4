"""Commands that test the models, and that send the collection through one."""

import sys

import click

from youju.cli.options import collections_option, library_option, open_library, reporting, yes_option
from youju.cli.output import INCOMPLETE, one_line, print_json, progress_bar, warn
from youju.language import say
from youju.models.usage import Usage
from youju.settings_file import settings_path


@click.group("models", help=say("Show and test the models.", "查看和测试模型。"))
@library_option
def models_command() -> None:
    pass


@models_command.command("list", help=say("Show each role's model and fallbacks.", "列出各角色的模型及备用模型。"))
@reporting
def list_command(as_json: bool) -> None:
    roles = open_library().models.roles()
    if as_json:
        print_json(roles)
        return
    for role, models in roles.items():
        click.echo(f"{role:<8} {one_line(' → '.join(models)) or '—'}")
    click.echo(say("Settings: ", "设置文件：") + one_line(settings_path()))


@models_command.command("probe", help=say("Make one small call to each model.", "对每个模型试调用一次。"))
@reporting
def probe_command(as_json: bool) -> int:
    probes = open_library().models.probe()
    if as_json:
        print_json(probes)
    for one in () if as_json else probes:
        click.echo(
            one_line(f"{'✓' if one.ok else '✗'} {one.model} ({', '.join(one.roles)}) {one.seconds} s {one.problem}")
        )
    return 0 if all(one.ok for one in probes) else INCOMPLETE


@models_command.command("usage", help=say("Show the calls and tokens so far.", "显示累计的调用次数和词元数。"))
@reporting
def usage_command(as_json: bool) -> None:
    rows = open_library().models.usage()
    if as_json:
        print_json([row._asdict() for row in rows])
    elif not rows:
        click.echo(say("No model has been called.", "尚未调用过模型。"))
    for row in () if as_json else rows:
        click.echo(f"{row.role:<8} {one_line(row.model)}: {spent(Usage(*row[2:]))}")


def spent(usage: Usage) -> str:
    return say(
        f"{usage.calls:,} calls, {usage.prompt_tokens:,} tokens in, {usage.reply_tokens:,} out",
        f"调用 {usage.calls:,} 次，输入 {usage.prompt_tokens:,} 词元，输出 {usage.reply_tokens:,} 词元",
    )


@click.command(
    "extract", help=say("Have a model find more relations and claims, as tier B.", "用模型抽取更多关系和命题（B 层）。")
)
@click.option(
    "--max-tokens", default=200_000, show_default=True, help=say("Stop before this many.", "用量达到此数之前停止。")
)
@click.option("--workers", default=4, show_default=True, help=say("Calls at one time.", "同时进行的调用数。"))
@click.option(
    "--retry", is_flag=True, help=say("Also passages that were refused or failed.", "包括被拒绝或失败的段落。")
)
@click.option("--dry-run", is_flag=True, help=say("Only show the estimate.", "只显示估算。"))
@yes_option
@collections_option
@reporting
def extract_command(
    max_tokens: int, workers: int, retry: bool, dry_run: bool, yes: bool, collections: tuple[str, ...], as_json: bool
) -> int:
    models = open_library().models
    guess = models.estimate(collection=collections, retry=retry)
    line = say(
        f"{guess.passages:,} passages to read, about {guess.tokens:,} tokens. This run stops before {max_tokens:,}.",
        f"待读 {guess.passages:,} 段，约需 {guess.tokens:,} 词元。本次上限为 {max_tokens:,}。",
    )
    print_json(guess) if dry_run and as_json else click.echo(line, err=as_json)
    is_worth_asking = guess.passages and models.roles()["extract"] and sys.stdin.isatty() and not yes
    if dry_run or (is_worth_asking and not click.confirm(say("Go on?", "继续吗？"), err=True)):
        return 0
    with progress_bar() as progress:
        report = models.extract(
            collection=collections, max_tokens=max_tokens, workers=workers, retry=retry, progress=progress
        )
    summary = say(
        f"{report.read:,} read, {report.moderated:,} refused in moderation, {report.failed:,} failed, {report.left:,} "
        f"left. {report.relations:,} relations added, {report.discarded:,} discarded. {spent(report.usage)}.",
        f"已读 {report.read:,} 段，审核拒绝 {report.moderated:,}，失败 {report.failed:,}，剩余 {report.left:,}。"
        f"新增关系 {report.relations:,} 条，舍弃 {report.discarded:,} 条。{spent(report.usage)}。",
    )
    print_json(report) if as_json else click.echo(summary)
    for source in report.moderated_sources:
        warn(say("Refused in moderation: ", "审核拒绝：") + source)
    if report.left and not (report.stopped or report.usage.calls):
        warn(
            say(
                "--max-tokens leaves no room for one passage and its reply. Raise it.",
                "--max-tokens 不够读完一段。请调高。",
            )
        )
    elif report.left or report.stopped:
        warn(report.stopped + say(" Run it again to go on.", "再次运行即可继续。"))
    if report.failed:
        warn(say("Passages that failed are read again with --retry.", "失败的段落可用 --retry 重读。"))
    return INCOMPLETE if report.stopped or report.failed else 0


@click.command("embed", help=say("Add vectors, so that search also goes by meaning.", "生成向量，使检索兼顾语义。"))
@click.option(
    "--replace", is_flag=True, help=say("Drop the old vectors, to change model.", "删除旧向量，用于更换模型。")
)
@collections_option
@reporting
def embed_command(replace: bool, collections: tuple[str, ...], as_json: bool) -> None:
    with progress_bar() as progress:
        report = open_library().models.embed(collection=collections, replace=replace, progress=progress)
    summary = say(
        f"{report.embedded:,} passages embedded with {report.model}; {report.total:,} have vectors. ",
        f"已用 {report.model} 为 {report.embedded:,} 段生成向量，共 {report.total:,} 段有向量。",
    )
    print_json(report) if as_json else click.echo(one_line(summary) + " " + spent(report.usage))
