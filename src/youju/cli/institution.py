"""Commands for whoever runs a library for others: tokens, copies and its own files."""

from typing import BinaryIO

import click

from youju.cli.options import library_option, open_library, reporting
from youju.cli.output import one_line, print_json, warn
from youju.language import say


@click.group("tokens", help=say("Who may use the served library, and how.", "谁可以使用文库的服务，各有什么权限。"))
@library_option
def tokens_command() -> None:
    pass


@tokens_command.command(
    "add", help=say("Make a token for a person, and print it once.", "为某人生成令牌，只显示这一次。")
)
@click.argument("name")
@click.option(
    "--role", default="reader", show_default=True, type=click.Choice(["reader", "librarian", "administrator"])
)
@click.option("--collection", "collections", multiple=True, help=say("Default: all.", "默认为全部文集。"))
@click.option("--per-minute", default=300, show_default=True, help=say("Requests.", "每分钟的请求数。"))
@reporting
def add(name: str, role: str, collections: tuple[str, ...], per_minute: int, as_json: bool) -> None:
    tokens = open_library().tokens
    is_first = not tokens.were_issued()
    token = tokens.add(name, role, collections=collections, per_minute=per_minute)
    print_json({"token": token}) if as_json else click.echo(token)
    if is_first:
        warn(say("From now on, everyone needs a token to read.", "从现在起，阅读也须持有令牌。"))


@tokens_command.command(
    "list", help=say("Each token's id, person, role and collections.", "列出各令牌的编号、持有人、角色和文集。")
)
@reporting
def list_tokens(as_json: bool) -> None:
    rows = open_library().tokens.all()
    lines = [
        one_line(f"{one.id}  {one.person}  {one.role}  {', '.join(one.collections) or '*'}  {one.per_minute}/min")
        + say("  revoked", "  已吊销") * bool(one.revoked)
        for one in rows
    ] or [say("No tokens yet. `youju tokens add NAME` makes one.", "还没有令牌。可用 `youju tokens add 姓名` 生成。")]
    print_json([one._asdict() for one in rows]) if as_json else click.echo("\n".join(lines))


@tokens_command.command("revoke", help=say("Revoke a token, or all of a person's.", "吊销一个令牌，或某人的全部令牌。"))
@click.argument("id_or_name")
@reporting
def revoke(id_or_name: str, as_json: bool) -> None:
    count = open_library().tokens.revoke(id_or_name)
    print_json({"revoked": count}) if as_json else click.echo(say(f"Revoked: {count}.", f"已吊销 {count} 个。"))


@click.command(
    "copy",
    help=say(
        "Copy a whole library to a new folder or address, and verify it.",
        "把整个文库复制到新的文件夹或地址，并加以校验。",
    ),
)
@click.argument("origin", metavar="FROM")
@click.argument("target", metavar="TO")
@reporting
def copy_command(origin: str, target: str, as_json: bool) -> None:
    from youju.library import Library

    with Library.existing(origin) as library:
        rows = library.copy(target)
    print_json({"rows": rows}) if as_json else click.echo(
        say(f"Copied and verified {rows:,} rows.", f"已复制并校验 {rows:,} 行。")
    )


@click.group(
    "files",
    help=say(
        "The library's constitution, relations, dimensions and knowledge.", "文库的宪法、关系、维度和知识库文件。"
    ),
)
@library_option
def files_command() -> None:
    pass


@files_command.command("list", help=say("Their names.", "列出文件名。"))
@reporting
def list_files(as_json: bool) -> None:
    names = open_library().files.names()
    print_json(names) if as_json else click.echo("\n".join(names))


@files_command.command("show", help=say("Print one.", "输出一个文件。"))
@click.argument("name")
@library_option
def show_file(name: str) -> None:
    click.echo(open_library().files.read(name), nl=False)


@files_command.command("put", help=say("Store FILE as NAME, for every server.", "把 FILE 存为 NAME，各服务器共用。"))
@click.argument("name")
@click.argument("file", type=click.File("rb"))
@library_option
def put_file(name: str, file: BinaryIO) -> None:
    from youju.library.files import MOST_BYTES

    open_library().files.put(name, file.read(MOST_BYTES + 1))


@files_command.command("remove", help=say("Remove one.", "删除一个文件。"))
@click.argument("name")
@library_option
def remove_file(name: str) -> None:
    open_library().files.remove(name)
