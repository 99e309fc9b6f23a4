"""Run a command while PostgreSQL and OpenSearch serve on loopback, with data that is thrown away afterwards.

    micromamba create --prefix PROGRAMS --channel conda-forge postgresql pgvector opensearch
    python scripts/engines.py PROGRAMS COMMAND...

The command finds them with `Engines.running()`. Neither runs as root, so under root PROGRAMS must be open to `nobody`.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

_USER = "nobody" if os.geteuid() == 0 else None


def _free_port() -> int:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return int(free.getsockname()[1])


class Engines:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        programs, self._postgresql_port, self._opensearch_port = json.loads((folder / "engines.json").read_bytes())
        self.programs = Path(programs)
        self.postgresql = f"postgresql://youju@127.0.0.1:{self._postgresql_port}/postgres"
        self.opensearch = f"http://127.0.0.1:{self._opensearch_port}"

    @classmethod
    def running(cls) -> "Engines":
        if "ENGINES" not in os.environ:
            raise SystemExit("This needs PostgreSQL and OpenSearch. Run it through scripts/engines.py.")
        return cls(Path(os.environ["ENGINES"]))

    @classmethod
    def set_up(cls, programs: Path, folder: Path) -> "Engines":
        (folder / "engines.json").write_text(json.dumps([str(programs), _free_port(), _free_port()]), encoding="utf-8")
        home = programs / "libexec" / "opensearch"
        for needed in ("plugins", "extensions"):
            (home / needed).mkdir(exist_ok=True)
        options = shutil.copytree(home / "config", folder / "config") / "jvm.options"
        # The garbage collector's log would go among the programs.
        options.write_bytes(b"\n".join(line for line in options.read_bytes().splitlines() if b"gc.log" not in line))
        for path in (folder, *folder.rglob("*")) if _USER else ():
            shutil.chown(path, _USER)
        engines = cls(folder)
        engines._run("bin/initdb", "--auth=trust", "--username=youju", "--encoding=UTF8", "--locale=C", "postgresql")
        return engines

    def start_postgresql(self) -> None:
        options = f"-p {self._postgresql_port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._run("bin/pg_ctl", "start", "-D", "postgresql", "-l", "postgresql.log", "-o", options)

    def stop_postgresql(self) -> None:
        """As in a crash: nothing is written first."""
        self._run("bin/pg_ctl", "stop", "-D", "postgresql", "-m", "immediate")

    def start_opensearch(self) -> None:
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self._opensearch_port,
            "transport.port": _free_port(),
            "path.data": self.folder / "opensearch",
            "path.logs": self.folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        options = [f"-E{name}={value}" for name, value in settings.items()]
        self._run("libexec/opensearch/bin/opensearch", "-d", "-p", str(self.folder / "opensearch.pid"), *options)
        for _ in range(600):
            with suppress(httpx2.TransportError):
                if httpx2.get(f"{self.opensearch}/_cluster/health?wait_for_status=yellow", trust_env=False).is_success:
                    return
            time.sleep(0.2)
        raise TimeoutError((self.folder / "output.log").read_text(encoding="utf-8"))

    def stop_opensearch(self) -> None:
        """As in a crash."""
        os.kill(int((self.folder / "opensearch.pid").read_bytes()), signal.SIGKILL)
        with suppress(OSError):
            while True:
                socket.create_connection(("127.0.0.1", self._opensearch_port)).close()
                time.sleep(0.05)

    def _run(self, program: str, *arguments: str) -> None:
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(self.programs / "lib" / "jvm"),
            "OPENSEARCH_PATH_CONF": str(self.folder / "config"),
            "OPENSEARCH_TMPDIR": str(self.folder),
        }
        with (self.folder / "output.log").open("w+", encoding="utf-8") as log:
            command = [self.programs / program, *arguments]
            if subprocess.run(command, cwd=self.folder, env=environment, user=_USER, stdout=log, stderr=log).returncode:
                log.seek(0)
                raise ChildProcessError(log.read())


@contextmanager
def started(programs: Path) -> Iterator[Engines]:
    with tempfile.TemporaryDirectory(prefix="youju-engines-") as folder:
        engines = Engines.set_up(programs, Path(folder))
        try:
            engines.start_postgresql()
            engines.start_opensearch()
            yield engines
        finally:
            for stop in (engines.stop_postgresql, engines.stop_opensearch):
                with suppress(OSError):
                    stop()


def main(programs: Path, command: list[str]) -> int:
    with started(programs) as engines:
        return subprocess.run(command, env=os.environ | {"ENGINES": str(engines.folder)}).returncode


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
