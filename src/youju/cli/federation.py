"""Commands for working with other agents."""

import sys
from typing import Any

import click

from youju.cli.options import library_option, limit_option, open_library, reporting
from youju.cli.output import INCOMPLETE, PAUSED, one_line, print_json, shown, warn
from youju.language import say


@click.command("send", help=say("Hand a task to other agents.", "把任务交给其他智能体。"))
@click.argument("text", nargs=-1, required=True)
@click.option(
    "--dimension",
    "dimensions",
    multiple=True,
    help=say("In place of the gateway's choice.", "不用网关的判断，直接指定维度。"),
)
@click.option("--family", default="", help=say("The model family that it needs.", "所需的模型家族。"))
@click.option("--model-version", "version", default="", help=say("The very model that it needs.", "所需的具体模型。"))
@click.option(
    "--context-length",
    default=0,
    type=click.IntRange(0, 10**9),
    help=say("The least that will do.", "所需的最小上下文长度。"),
)
@click.option("--dry-run", is_flag=True, help=say("Show the message, and send nothing.", "只显示消息，不发送。"))
@reporting
def send_command(text: tuple[str, ...], dry_run: bool, as_json: bool, **options: Any) -> int:
    federation = (library := open_library()).federation
    if dry_run:
        reading = federation.read(" ".join(text))
        line = f"{reading.message.printed()}\n{reading.similarity:.2f} ({reading.by}) {' '.join(reading.candidates)}"
        print_json(reading._asdict() | {"message": reading.message.printed()}) if as_json else click.echo(shown(line))
        return 0
    sent = federation.send(" ".join(text), **options)
    if as_json:
        print_json(vars(sent) | {"replies": [one.model_dump() for one in sent.replies]})
    elif sent.candidates:
        known = library.agent().dimensions()
        choices = " | ".join(
            f"--dimension {one} ({say(known[one].title_en, known[one].title)})" for one in sent.candidates
        )
        warn(
            say(
                f"Not sent: the dimension is unclear. Add one of: {choices}",
                f"维度不明，尚未发送。请加上其一：{choices}",
            )
        )
    else:
        click.secho(one_line(sent.message), dim=True, err=True)
        for reply in sent.replies:
            click.echo(shown(reply.result))
            click.secho(
                one_line(f"〔{reply.agent}〕" * bool(reply.agent and reply.note) + reply.note), dim=True, err=True
            )
        for name, why in sent.unanswered.items():
            warn(one_line(f"{name}: {why}"))
        if not sent.replies:
            warn(
                say(
                    "No agent did it. `youju peers list` shows what each offers.",
                    "没有智能体完成任务。可用 `youju peers list` 查看各方的能力。",
                )
            )
    if sent.candidates or any(one.status == "paused" for one in sent.replies):
        return PAUSED
    return 0 if any(one.is_answer for one in sent.replies) else INCOMPLETE


@click.group("peers", help=say("Other agents, their keys, and past exchanges.", "其他智能体、密钥和往来记录。"))
@library_option
def peers_command() -> None:
    pass


@peers_command.command("list", help=say("Who is up, and what each offers.", "查看谁在线，各有什么能力。"))
@reporting
def list_peers(as_json: bool) -> None:
    offers, absent = open_library().federation.peers()
    if as_json:
        print_json({"offers": [one.model_dump() for one in offers], "unanswered": absent})
        return
    for one in offers:
        click.echo(one_line(f"{one.id}  {one.url}  {one.described()}"))
    for name, why in absent.items():
        click.echo(one_line(f"{name}  {why}"))


@peers_command.command(
    "key", help=say("Make a key to share with a peer, and print it.", "生成与对方共用的密钥并输出。")
)
@click.argument("peer")
@click.option("--take", is_flag=True, help=say("Take the peer's key from stdin.", "从标准输入收下对方生成的密钥。"))
@click.option("--retire", is_flag=True, help=say("Drop all but the newest key.", "只保留最新的密钥。"))
@library_option
def key(peer: str, take: bool, retire: bool) -> None:
    federation = open_library().federation
    if take:
        federation.add_key(peer, sys.stdin.readline())
    if retire:
        federation.retire_keys(peer)
    click.echo(say("Done.", "已完成。") if take or retire else federation.add_key(peer))


@peers_command.command("log", help=say("Exchanges and refusals, the newest last.", "往来和拒绝的记录，最新的在最后。"))
@limit_option(50)
@reporting
def log(limit: int, as_json: bool) -> None:
    entries = open_library().federation.log()[-limit:]
    lines = [f"{one.at}  {one.what}" for one in entries] or [say("No exchanges yet.", "还没有往来。")]
    print_json([one._asdict() for one in entries]) if as_json else click.echo("\n".join(lines))
