"""Commands that serve the library, or connect it to an agent's host."""

import os
import sys
import threading
from pathlib import Path

import click

from youju.cli.options import library_option, offline_option, open_library, project_option
from youju.cli.output import one_line
from youju.language import say

_host_option = click.option("--host", default="127.0.0.1", show_default=True)
_port_option = click.option("--port", default=8765, show_default=True, type=click.IntRange(0, 65535))


@click.command(
    "mcp", help=say("Serve the library and its memory to agents, over MCP.", "通过 MCP 向智能体提供文库和记忆。")
)
@click.option(
    "--http",
    is_flag=True,
    help=say("Streamable HTTP at /mcp, in place of stdio.", "改用 /mcp 上的 HTTP，而非标准输入输出。"),
)
@_host_option
@_port_option
@project_option("CLAUDE_PROJECT_DIR")
@click.option("--session", metavar="ID", help=say("Default: a new one.", "默认新建一个。"))
@offline_option
@library_option
def mcp_command(http: bool, host: str, port: int, project: str | None, session: str | None) -> None:
    library = open_library()
    session = session or os.urandom(8).hex()
    if http:
        from youju.server.mcp_route import mcp_app
        from youju.server.running import access_for, run

        access = access_for(library, host)
        header = f"Authorization: Bearer {access.token}"
        run(mcp_app(library, project, session), access, port, lambda url: click.echo(f"{url}/mcp\n{header}"))
        return
    from youju.hosts.mcp_server import build_server

    memory = library.memory.of(project=project, session=session)
    build_server(lambda _: (library, memory)).run()


@click.command(
    "hook",
    help=say("Answer a Claude Code or DSH hook event on stdin.", "处理标准输入中的 Claude Code 或 DSH 钩子事件。"),
)
def hook_command() -> int:
    """Listed here for `--help`. The entry point calls the hook before this module is imported."""
    from youju.hosts.hook import main

    return main(sys.argv[1:])


@click.command(
    "connect", help=say("Print a host's configuration, or merge it in.", "输出宿主程序的配置，或将其合并进去。")
)
@click.argument("host", type=click.Choice(["claude-code", "dsh", "hermes"]))
@click.option("--write", is_flag=True, help=say("Merge it into the host's files.", "合并到宿主程序的配置文件中。"))
@click.option(
    "--in",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help=say("The project, or the host's home.", "项目目录，或宿主程序的主目录。"),
)
@click.option("--profile", default="web", show_default=True, help=say("DSH's profile.", "DSH 的 profile。"))
@library_option
def connect_command(host: str, write: bool, folder: Path | None, profile: str) -> None:
    from youju.hosts import connect

    edits = connect.edits(host, open_library().place, folder and folder.absolute(), profile)
    if write:
        connect.write(edits)
    for path, merge in edits:
        click.echo(
            one_line(say("Set up: ", "已配置：") + str(path)) if write else f"# {one_line(str(path))}\n{merge('')}"
        )


@click.command("serve", help=say("Open the reading room, the HTTP API and MCP.", "启动网页阅览室、HTTP 接口和 MCP。"))
@_host_option
@_port_option
@click.option(
    "--public-host",
    "public_hosts",
    multiple=True,
    metavar="NAME",
    help=say("The name that a reverse proxy serves it under.", "反向代理对外使用的域名。"),
)
@click.option(
    "--certificate",
    type=click.Path(exists=True, dir_okay=False),
    help=say("Serve over TLS: a PEM file with the key and the chain.", "启用 TLS：含私钥和证书链的 PEM 文件。"),
)
@click.option("--agent", is_flag=True, help=say("Take tasks from other agents.", "接受其他智能体交来的任务。"))
@offline_option
@library_option
def serve_command(host: str, port: int, public_hosts: tuple[str, ...], certificate: str | None, agent: bool) -> None:
    from youju.server.agent_routes import add_agent
    from youju.server.app import build_app
    from youju.server.running import access_for, run

    access = access_for(library := open_library(), host, public_hosts)
    app = build_app(library, access)
    threading.Thread(target=library.keep_indexed, args=[threading.Event()], daemon=True).start()
    listening = add_agent(app, library, host, has_tls=bool(certificate)) if agent else None

    def announce(url: str) -> None:
        if listening:
            listening(url)
        click.echo(say("Sign in: ", "登录链接：") + f"{url}/sign-in?token={access.token}")
        click.echo(
            say(
                "The same token serves /api/v1 and /mcp. Ctrl-C stops.",
                "同一令牌也用于 /api/v1 和 /mcp。按 Ctrl-C 结束。",
            )
        )

    run(app, access, port, announce, certificate)
