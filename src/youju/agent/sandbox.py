"""Run one program: no shell, a clean environment, limits on time and output, and bubblewrap where it works."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache

from youju.governance.commands import SEARCH_PATH, only_reads
from youju.governance.paths import PathRules
from youju.language import say
from youju.paths import is_within

MOST_OUTPUT_BYTES = 64 * 1024
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_WALLS = [
    "--unshare-all",
    "--die-with-parent",
    "--new-session",
    "--cap-drop",
    "ALL",
    "--dev",
    "/dev",
    "--tmpfs",
    "/tmp",
]
_WALLS += [word for path in _SYSTEM for word in ("--ro-bind-try", path, path)]


@cache
def bubblewrap() -> str | None:
    """None also where it is installed and the kernel will not let it work."""
    program = shutil.which("bwrap", path=SEARCH_PATH)
    return (
        program
        if program
        and not subprocess.run([program, *_WALLS, "true"], capture_output=True, env={"PATH": SEARCH_PATH}).returncode
        else None
    )


def _walled(words: list[str], paths: PathRules, program: str) -> list[str]:
    workspace = paths.workspace
    walls = [program, *_WALLS, *(word for folder in paths.readable for word in ("--ro-bind-try", folder, folder))]
    walls += ["--ro-bind" if only_reads(words) else "--bind", workspace, workspace]
    for kept in (*paths.sources, *paths.code):
        if (
            inner := kept if is_within(kept, workspace) else workspace if is_within(workspace, kept) else None
        ) and os.path.exists(inner):
            walls += ["--ro-bind", inner, inner]
    for secret in (one for folder in (*paths.readable, workspace) for one in paths.secrets_within(folder)):
        walls += (
            ["--tmpfs", secret, "--remount-ro", secret] if os.path.isdir(secret) else ["--ro-bind", os.devnull, secret]
        )
    return [*walls, "--chdir", workspace, "--", *words]


def run(words: list[str], paths: PathRules, seconds: float) -> tuple[bool, str]:
    """Whether it succeeded, and its output."""
    environment = {"PATH": SEARCH_PATH, "HOME": paths.workspace, "LANG": "C.UTF-8"}
    environment |= {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    command = _walled(words, paths, program) if (program := bubblewrap()) else words
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.Popen(
        command, cwd=paths.workspace, env=environment, start_new_session=True, bufsize=0, **pipes
    )  # type: ignore[call-overload]
    output = bytearray()

    def read() -> None:
        while len(output) <= MOST_OUTPUT_BYTES and (chunk := process.stdout.read(8192)):
            output.extend(chunk)
        if len(output) > MOST_OUTPUT_BYTES:
            _kill(process)

    (reader := threading.Thread(target=read, daemon=True)).start()
    try:
        process.wait(seconds)
        status = 0 if (words[0], process.returncode) == ("grep", 1) else process.returncode  # No match is an answer.
        ending = say(f"\n[exit status {status}]", f"\n[退出状态 {status}]") * bool(status)
    except subprocess.TimeoutExpired:
        ending = say(f"\n[stopped after {seconds:g} s]", f"\n[{seconds:g} 秒后被中止]")
    finally:
        _kill(process)
        process.wait()
        reader.join(1)
        process.stdout.close()
    if len(output) > MOST_OUTPUT_BYTES:
        ending = say("\n[stopped: too much output]", "\n[输出过多，已中止]")
    return not ending, output[:MOST_OUTPUT_BYTES].decode(errors="replace") + ending


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With all that it started, except on Windows, which has no process groups."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
