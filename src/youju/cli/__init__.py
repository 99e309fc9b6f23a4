"""The `youju` command. It parses, calls the library and renders; it decides nothing."""

import io
import os
import sys

import click

from youju.cli.app import app
from youju.cli.output import INTERRUPTED, REFUSED, warn
from youju.errors import YoujuError
from youju.language import say


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe gets UTF-8 whatever the locale, since no legacy code page holds every character of a source.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    sys.exit(_run())


def _run() -> int:
    try:
        status = app.main(prog_name="youju", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "youju"
        warn(error.format_message() + say(f" See `{command} --help`.", f" 用法见 `{command} --help`。"))
        return REFUSED
    except YoujuError as error:
        warn(str(error))
        return REFUSED
    except (click.Abort, KeyboardInterrupt):
        warn(
            say(
                "Stopped. Nothing is lost; run the command again to finish.",
                "已中止。没有丢失任何内容；再次运行即可完成。",
            )
        )
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status or 0
