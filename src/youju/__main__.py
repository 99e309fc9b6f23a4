"""The entry point. The hook is dispatched before the command line's libraries are imported."""

import gc
import os
import sys

from youju.paths import respelt


def _start_again_in_utf_8() -> None:
    """In a locale with no Chinese, Python could not name a Chinese file, nor pass Chinese to another program."""
    try:
        os.fsencode("有")
    except UnicodeError:
        command = [sys.executable, "-X", "utf8", *sys.orig_argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONUTF8": "1"})


def main() -> None:
    if not sys.flags.utf8_mode:
        _start_again_in_utf_8()
    arguments = sys.argv[1:] = list(map(respelt, sys.argv[1:]))
    options = 2 if arguments[:1] == ["--library"] else int(bool(arguments) and arguments[0].startswith("--library="))
    if arguments[options : options + 1] == ["hook"]:
        gc.disable()
        from youju.hosts.hook import main as hook

        status = hook(arguments)
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)  # All is stored, and tidying the interpreter away would hold up the prompt.
    from youju.cli import main as command_line

    command_line()


if __name__ == "__main__":
    main()
