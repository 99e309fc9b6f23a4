"""The entry point. The hook is dispatched before the command line's libraries are imported."""

import gc
import os
import sys


def main() -> None:
    arguments = sys.argv[1:]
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
