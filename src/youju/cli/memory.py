"""Commands for memories."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from youju.cli.memory_output import print_clusters, print_memories, print_opened, print_saved, print_status
from youju.cli.options import library_option, limit_option, open_library, project_option, reporting, yes_option
from youju.cli.output import one_line, print_json, shown
from youju.language import say
from youju.memory.context import KINDS, LAYERS, LINK_KINDS
from youju.memory.types import Memory

if TYPE_CHECKING:
    from youju.library.memory import Memories

_layer_option = click.option("--layer", type=click.Choice(LAYERS), help=say("How widely it holds.", "适用范围。"))
_kind_option = click.option("--kind", type=click.Choice(KINDS), help=say("What sort of memory.", "记忆的种类。"))


@click.group("memory", help=say("Keep and recall memories. REF is an id or a title.", "存取记忆。REF 是编号或标题。"))
@library_option
def memory_command() -> None:
    pass


def _command(name: str, english: str, chinese: str, show: Callable[[Any], None] | None = None) -> Callable[[Any], Any]:
    """The function gets the memories in scope, and returns what to print."""

    def register(function: Any) -> Any:
        @memory_command.command(name, help=say(english, chinese))
        @project_option()
        @click.option(
            "--session",
            metavar="ID",
            envvar="YOUJU_SESSION",
            help=say("Include this session's layer.", "同时使用这个会话层。"),
        )
        @click.option("--as-agent", is_flag=True, help=say("With only an agent's rights.", "只使用智能体的权限。"))
        @reporting
        @wraps(function)
        def run(project: str | None, session: str | None, as_agent: bool, as_json: bool, **arguments: Any) -> None:
            memory = open_library().memory.of(project=project, session=session, agent=as_agent)
            result = function(memory, **arguments)
            if result == [] and not as_json:
                where = one_line(memory.context.project)
                click.echo(
                    say(
                        f"No memories found, in the project {where} or globally.",
                        f"在项目 {where} 和全局层中都没有找到记忆。",
                    )
                )
            print_json(result) if as_json else (show or print_memories)(result)

        return run

    return register


def _text(words: Sequence[str]) -> str:
    if list(words) != ["-"]:
        return " ".join(words)
    from youju.text.encoding import decode, with_newlines

    return with_newlines(decode(sys.stdin.buffer.read(2**20))).strip()


@_command(
    "store",
    "Store a memory word for word. `-` reads it from stdin.",
    "原样存入一条记忆。`-` 表示从标准输入读取。",
    print_saved,
)
@click.argument("text", nargs=-1, required=True)
@click.option("--title", help=say("A name to open and link it by.", "标题，可用来打开或链接。"))
@click.option("--summary", help=say("A short form, for cues and lists.", "摘要，用于提示和列表。"))
@click.option("--speaker", help=say("Who said it.", "说话人。"))
@click.option("--at", metavar="DATE", help=say("When it was said. Default: now.", "说这句话的时间，默认为现在。"))
@click.option("--thread", help=say("The conversation that it is a turn of.", "所属的对话。"))
@click.option(
    "--link", "links", multiple=True, metavar="REF", help=say("A memory that it refers to.", "它所引用的记忆。")
)
@click.option("--propose", "pending", is_flag=True, help=say("Leave it pending.", "先留作待审。"))
@_kind_option
@_layer_option
def _store(memory: "Memories", text: tuple[str, ...], **options: Any) -> dict[str, Any]:
    saved = memory.store(_text(text), **{name: value for name, value in options.items() if value})
    return asdict(saved) | {"suggestions": saved.suggestions}


@_command("recall", "Recall memories, following their links.", "召回记忆，并沿连接扩展。")
@click.argument("query", nargs=-1, required=True)
@_layer_option
@limit_option(3)
def _recall(memory: "Memories", query: tuple[str, ...], layer: str | None, limit: int) -> list[Memory]:
    return memory.recall(" ".join(query), limit, layer=layer)


@_command("search", "Find memories by their words alone.", "只按字面查找记忆。")
@click.argument("query", nargs=-1, required=True)
@_layer_option
@_kind_option
@limit_option(10)
def _search(memory: "Memories", query: tuple[str, ...], limit: int, **filters: Any) -> list[Memory]:
    return memory.search(" ".join(query), limit, **filters)


@_command("list", "The latest memories.", "列出最近的记忆。")
@click.option("--state", type=click.Choice(["active", "pending", "removed"]), default="active")
@_layer_option
@_kind_option
@limit_option(20)
def _list(memory: "Memories", limit: int, **filters: Any) -> list[Memory]:
    return memory.latest(limit, **filters)


@_command(
    "cues",
    "What the hook would put before this prompt.",
    "显示钩子会在这段提示前加入的内容。",
    lambda text: click.echo(shown(text), nl=bool(text)),
)
@click.argument("prompt", nargs=-1, required=True)
def _cues(memory: "Memories", prompt: tuple[str, ...]) -> str:
    return memory.cues(_text(prompt))


@_command("open", "One memory, with its links and history.", "查看一条记忆及其连接和历史。", print_opened)
@click.argument("ref")
def _open(memory: "Memories", ref: str) -> object:
    return memory.open(ref)


@_command("link", "Link two memories.", "连接两条记忆。", print_opened)
@click.argument("origin", metavar="REF")
@click.argument("target", metavar="REF")
@click.option("--kind", type=click.Choice(LINK_KINDS), default="references")
@click.option("--bidirectional", is_flag=True, help=say("Link both ways.", "双向链接。"))
@click.option("--undo", is_flag=True, help=say("Take away the links between them.", "去掉两者之间的连接。"))
def _link(memory: "Memories", origin: str, target: str, kind: str, bidirectional: bool, undo: bool) -> object:
    memory.unlink(origin, target) if undo else memory.link(origin, target, kind, bidirectional=bidirectional)
    return memory.open(origin)


@_command("update", "Change a memory, keeping its history.", "修改记忆，保留历史。")
@click.argument("ref")
@click.argument("text", nargs=-1)
@click.option("--title", help=say("A name to open and link it by.", "标题，可用来打开或链接。"))
@click.option("--summary", help=say("A short form, for cues and lists.", "摘要，用于提示和列表。"))
@_kind_option
def _update(memory: "Memories", ref: str, text: tuple[str, ...], **labels: Any) -> Memory:
    return memory.update(ref, _text(text) or None, **labels)


@_command("promote", "Move a memory up: session, project, global.", "把记忆上移一层：session、project、global。")
@click.argument("ref")
@_layer_option
def _promote(memory: "Memories", ref: str, layer: str | None) -> Memory:
    return memory.promote(ref, layer)


def _add_action(name: str, english: str, chinese: str) -> None:
    @_command(name, english, chinese)
    @click.argument("ref")
    def act(memory: "Memories", ref: str) -> object:
        return getattr(memory, name)(ref)


_add_action("confirm", "Vouch for a memory, or accept a change to it.", "确认一条记忆，或接受对它的修改。")
_add_action("reject", "Turn down a memory, or a change to it.", "驳回一条记忆或对它的修改。")
_add_action("remove", "Remove a memory. `restore` undoes it.", "移除记忆。可用 `restore` 恢复。")
_add_action(
    "restore",
    "Bring back a removed memory, or say that a superseded one still holds.",
    "恢复已移除的记忆，或声明被取代的记忆仍然成立。",
)


def _counted(english: str, chinese: str) -> Callable[[Any], None]:
    return lambda result: click.echo(say(english, chinese).format(result["count"]))


@_command(
    "erase",
    "Erase memories for good, from the disk too.",
    "彻底删除记忆，磁盘上也不留痕迹。",
    _counted("Erased: {}.", "已彻底删除 {} 条。"),
)
@click.argument("refs", nargs=-1, required=True, metavar="REF...")
@yes_option
def _erase(memory: "Memories", refs: tuple[str, ...], yes: bool) -> dict[str, int]:
    if sys.stdin.isatty() and not yes:
        print_memories([memory.open(ref).memory for ref in refs])
        if not click.confirm(say("This cannot be undone. Erase?", "此操作无法撤销。确定删除吗？")):
            return {"count": 0}
    return {"count": memory.erase(*refs)}


def _print_verdict(verdict: Any) -> None:
    from youju.cli.verifying import print_verdict

    print_verdict(verdict)


@_command(
    "verify",
    "Check a claim against the documents and confirmed memories.",
    "依据文档和已确认的记忆核对一句话。",
    _print_verdict,
)
@click.argument("claim", nargs=-1, required=True)
def _verify(memory: "Memories", claim: tuple[str, ...]) -> object:
    return memory.verify(" ".join(claim))


@_command(
    "respond",
    "The confirmed cards for a situation.",
    "给出适用于某种情形的已确认卡片。",
    lambda one: print_memories(one.cards) if one.cards else click.echo(one.note),
)
@click.argument("condition", nargs=-1, required=True)
def _respond(memory: "Memories", condition: tuple[str, ...]) -> object:
    return memory.respond(" ".join(condition))


@_command("distil", "Propose memories from a conversation's latest turns.", "从一段对话最近的几轮中提炼待审记忆。")
@click.argument("thread")
def _distil(memory: "Memories", thread: str) -> list[Memory]:
    return memory.distil(thread)


@_command("status", "Counts, gaps and learnt wordings.", "显示数量、缺口和学到的说法。", print_status)
def _status(memory: "Memories") -> object:
    return memory.status()


@_command("unbridge", "Take away a learnt wording.", "去掉一个学到的说法。", print_status)
@click.argument("wording")
def _unbridge(memory: "Memories", wording: str) -> object:
    memory.unbridge(wording)
    return memory.status()


@_command(
    "clusters",
    "Group the memories, and show the links between groups.",
    "把记忆分簇，并显示簇间的桥。",
    print_clusters,
)
@click.option(
    "--resolution", default=1.0, show_default=True, help=say("Higher gives smaller groups.", "越高则簇越小。")
)
def _clusters(memory: "Memories", resolution: float) -> object:
    return memory.clusters(resolution)


@_command(
    "export",
    "Write the memories to a new JSONL file.",
    "把记忆导出到新的 JSONL 文件。",
    _counted(
        "Rows written: {}. Other projects are included only with --all-projects.",
        "已导出 {} 行。加上 --all-projects 才包括其他项目。",
    ),
)
@click.argument("file", type=click.Path())
@click.option("--all-projects", is_flag=True, help=say("Those of every project.", "包括所有项目的记忆。"))
def _export(memory: "Memories", file: str, all_projects: bool) -> dict[str, int]:
    return {"count": memory.export(file, all_projects=all_projects)}


@_command(
    "import",
    "Add memories from JSONL, CSV or XLSX.",
    "从 JSONL、CSV 或 XLSX 导入记忆。",
    _counted("Rows added: {}.", "已导入 {} 行。"),
)
@click.argument("file", type=click.Path(readable=False))
def _import(memory: "Memories", file: str) -> dict[str, int]:
    return {"count": memory.import_(file)}
