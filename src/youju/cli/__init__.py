"""The `youju` command. It parses, calls the library and renders; it decides nothing."""

import io
import os
import sys

import click

from youju.cli.app import app
from youju.cli.output import INTERRUPTED, REFUSED, warn
from youju.errors import YoujuError
from youju.language import say
from youju.paths import as_text, locale_encoding


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A pipe gets UTF-8 whatever the locale, since no legacy code page holds every character of a source.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=locale_encoding() if stream.isatty() else "utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        # Lines are then spelt as arguments are.
        stream_encoding = locale_encoding() if sys.stdin.isatty() else sys.getfilesystemencoding()
        sys.stdin.reconfigure(encoding=stream_encoding, errors="surrogateescape")
    sys.exit(_run())


def _argument(spelt: str) -> str:
    """A path stays as the system spells it."""
    return spelt if os.path.lexists(os.path.dirname(spelt) or spelt) else as_text(spelt)


def _run() -> int:
    try:
        # On Windows, click expands wildcards only in the arguments that it fetches itself.
        arguments = None if os.name == "nt" else list(map(_argument, sys.argv[1:]))
        status = app.main(arguments, prog_name="youju", standalone_mode=False)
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
    except UnicodeEncodeError as error:
        if error.encoding == "utf-8":
            raise
        warn(
            say(
                f"This locale ({error.encoding}) cannot spell {error.object}. Set PYTHONUTF8=1 and try again.",
                f"当前区域设置的编码（{error.encoding}）无法表示 {error.object}。请设置 PYTHONUTF8=1 后重试。",
            )
        )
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
