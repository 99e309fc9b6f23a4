"""Install youju as its users do, outside the checkout, and try each interface. It needs only Python and git.

python scripts/check_install.py [--quick] [PYTHON ...]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

ROOT = Path(__file__).resolve().parents[1]
LIMIT_MB = 150
QUESTION, ANSWER = "玄奘生于哪里？", "玄奘生于洛州缑氏"
INSTALL_METRICS = 'pip install "youju[metrics]"'
_SECONDS = 300
# A part that is imported on use could otherwise need a package that only developers have.
_IMPORT_ALL = """
import importlib, pkgutil, youju
apart = ("youju.federation", "youju.library.federation", "youju.server.agent_routes", "youju.store.cluster",
         "youju.langchain", "youju.hosts.hermes")
for module in pkgutil.walk_packages(youju.__path__, "youju."):
    if not module.name.startswith(apart):
        importlib.import_module(module.name)
"""


def expect(wanted: str, found: object) -> None:
    if wanted not in str(found):
        sys.exit(f"Expected {wanted!r} in: {str(found)[:2000]}")


def run(*command: object, status: int = 0, **options: Any) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", timeout=_SECONDS, **options)
    if done.returncode != status:
        sys.exit(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def build(scratch: Path) -> dict[str, str]:
    """What to give pip. The repository is a new one, so that both hold the working tree."""
    git = ("git", f"--git-dir={scratch / 'youju.git'}", f"--work-tree={ROOT}")
    run("git", "init", "--bare", scratch / "youju.git")
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=youju", "-c", "user.email=youju@localhost", "commit", "--no-gpg-sign", "-m", "Check")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")
    sources = {name.removeprefix("src/") for name in run(*git, "ls-files", "src", cwd=ROOT).splitlines()}
    with zipfile.ZipFile(wheel) as archive:
        if differing := sources ^ {name for name in archive.namelist() if ".dist-info/" not in name}:
            sys.exit(f"The wheel and src/ differ in: {sorted(differing)}")
    return {"wheel": str(wheel), "git URL": f"git+{(scratch / 'youju.git').as_uri()}"}


def megabytes(folder: Path) -> float:
    files = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sum(file.lstat().st_size for file in files) / 1e6


class Installation:
    def __init__(self, python: str, folder: Path) -> None:
        self.venv = folder / "venv"
        run(python, "-m", "venv", self.venv)
        self._programs = self.venv / ("Scripts" if os.name == "nt" else "bin")
        (folder / "settings.toml").touch()
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("YOUJU_", "PYTHON"))}
        environment |= {"YOUJU_LIBRARY": str(folder / "library"), "YOUJU_SETTINGS": str(folder / "settings.toml")}
        self._options: dict[str, Any] = {"cwd": folder, "env": environment | {"YOUJU_LANG": "en"}}
        shutil.copytree(ROOT / "examples/translators", folder / "books")

    def run(self, program: str, *arguments: str, status: int = 0) -> str:
        return run(self._programs / program, *arguments, status=status, **self._options)

    @contextmanager
    def started(self, *arguments: str) -> Iterator[Any]:
        command, pipe = [self._programs / "youju", *arguments], subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8", **self._options) as process:
            (watchdog := threading.Timer(_SECONDS, process.kill)).start()
            try:
                yield process
            finally:
                watchdog.cancel()
                process.kill()


def check_commands(installed: Installation) -> None:
    installed.run("python", "-c", _IMPORT_ALL)
    installed.run("youju", "add", "books")
    expect(ANSWER, installed.run("youju", "ask", QUESTION))
    expect("玄奘", installed.run("youju", "graph", "rank"))
    expect(INSTALL_METRICS, installed.run("youju", "graph", "rank", "--by", "bridge", status=2))
    expect("MissingExtra", installed.run("python", "-c", "import youju.langchain", status=1))


def check_web(installed: Installation) -> None:
    with installed.started("serve", "--port", "0") as server:
        url, token = server.stdout.readline().split()[-1].split("/sign-in?token=")

        def fetch(path: str, body: object = None) -> str:
            headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}
            request = Request(url + path, json.dumps(body).encode() if body else None, headers)
            with build_opener(ProxyHandler({})).open(request) as response:
                return str(response.read().decode())

        expect("<mark>玄奘</mark>", fetch(f"/search?q={quote('玄奘')}"))
        expect("玄奘", fetch("/entities"))
        expect("{", fetch("/static/room.css"))
        expect(ANSWER, json.loads(fetch("/api/v1/ask", {"query": QUESTION}))["sentences"])
        try:
            refusal = fetch("/api/v1/graph/rank?by=bridge")
        except HTTPError as error:
            refusal = json.load(error)["error"]
        expect(INSTALL_METRICS, refusal)


def check_mcp(installed: Installation) -> None:
    with installed.started("mcp") as server:

        def send(method: str, **fields: object) -> Any:
            print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in fields else None

        client = {"name": "check", "version": "1"}
        send("initialize", id=0, params={"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        send("notifications/initialized")
        for number, (question, wanted) in enumerate({QUESTION: ANSWER, "谁是桥梁人物？": INSTALL_METRICS}.items(), 1):
            result = send("tools/call", id=number, params={"name": "ask", "arguments": {"question": question}})
            expect(wanted, result["content"][0]["text"])


def check(python: str, kind: str, requirement: str, scratch: Path) -> str:
    installed = Installation(python, Path(tempfile.mkdtemp(dir=scratch)))
    empty = megabytes(installed.venv)
    installed.run("python", "-m", "pip", "install", requirement)
    size = megabytes(installed.venv)
    report = f"{run(python, '--version').strip()}, {kind}: {size - empty:.1f} MB, or {size:.1f} MB with the venv's pip"
    if size >= LIMIT_MB:
        sys.exit(f"{report}. The limit is {LIMIT_MB} MB.")
    for part in (check_commands, check_web, check_mcp):
        part(installed)
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", default=[sys.executable], metavar="PYTHON")
    parser.add_argument("--quick", action="store_true", help="the wheel on the first Python, the git URL on the last")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(2) as pool:
        requirements = build(scratch := Path(name))
        cases = [(python, kind) for python in arguments.pythons for kind in requirements]
        cases = [cases[0], cases[-1]] if arguments.quick else cases
        for done in [pool.submit(check, python, kind, requirements[kind], scratch) for python, kind in cases]:
            print(done.result(), flush=True)


if __name__ == "__main__":
    main()
