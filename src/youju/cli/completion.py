"""Shell completion."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from youju.language import say

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command(
    "completion",
    help=say(
        'Print the script that makes Tab complete commands.\n\nIn ~/.bashrc: eval "$(youju completion bash)"',
        '输出用 Tab 补全命令的脚本。\n\n在 ~/.bashrc 中写入：eval "$(youju completion bash)"',
    ),
)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion_command(context: click.Context, shell: str) -> None:
    script = _SHELLS[shell](context.find_root().command, {}, "youju", "_YOUJU_COMPLETE").source()
    click.echo(script.encode())  # As bytes, since a shell cannot read Windows' line ends.
