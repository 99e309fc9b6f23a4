"""Three libraries, each with its own agent, hand each other work on loopback. No model is needed.

pip install ".[federation]" && python examples/federation/three_agents.py
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ARTICLES = Path(__file__).parents[1] / "translators"
# Each agent's articles and dimensions. The first keeps the registry.
AGENTS = {
    "changan": (["道安.md"], ["通"]),
    "luoyang": (["玄奘.md"], ["藏"]),
    "nalanda": (["玄奘.md", "Nāgārjuna.md"], ["藏", "析"]),
}


class Agent:
    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder / name
        self.folder.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = self.folder / "settings.toml"
        own = {"YOUJU_LIBRARY": str(self.folder / "library"), "YOUJU_SETTINGS": str(self.settings)}
        self._environment = os.environ | own
        self._server: subprocess.Popen[bytes] | None = None

    def youju(self, *arguments: object, stdin: str = "") -> str:
        command = [sys.executable, "-m", "youju", *map(str, arguments)]
        return subprocess.run(
            command, input=stdin, stdout=subprocess.PIPE, encoding="utf-8", env=self._environment
        ).stdout

    def start(self) -> None:
        command = [sys.executable, "-m", "youju", "serve", "--agent", "--port", str(self.port)]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, env=self._environment)

    def kill(self) -> None:
        if server := self._server:
            self._server = None
            server.kill()
            server.communicate()


def set_up(folder: Path) -> list[Agent]:
    agents = [Agent(name, folder) for name in AGENTS]
    keeper = agents[0]
    for agent in agents:
        articles, dimensions = AGENTS[agent.name]
        lines = ["[federation]", f'id = "{agent.name}"', f'registry = "{keeper.name}"', "heartbeat_seconds = 1"]
        lines.append(f"dimensions = {json.dumps(dimensions, ensure_ascii=False)}")
        for peer in agents:
            if peer is not agent:
                # Only the registry's address is given. It supplies the others.
                lines += [f"[federation.peers.{peer.name}]", 'collections = ["shared"]']
                lines += [f'url = "{keeper.url}"'] * (peer is keeper)
        agent.settings.write_text("\n".join(lines) + "\n", encoding="utf-8")
        agent.youju("add", *(ARTICLES / one for one in articles), "--collection", "shared")
    for other in agents[1:]:
        other.youju("peers", "key", keeper.name, "--take", stdin=keeper.youju("peers", "key", other.name))
    return agents


def wait_for_all(keeper: Agent) -> None:
    deadline = time.monotonic() + 60
    while json.loads(keeper.youju("peers", "list", "--json"))["unanswered"]:
        if time.monotonic() > deadline:
            raise SystemExit("The agents did not register.")


def main(folder: Path) -> None:
    changan, luoyang, _ = agents = set_up(folder)
    try:
        for agent in agents:
            agent.start()
        wait_for_all(changan)
        for message in ("AGENT:nalanda ACTIVATE 析 TASK: Who was Nagarjuna?", "所有 激活 藏 任务：玄奘生于哪里？"):
            print(changan.youju("send", message), flush=True)
        print(changan.youju("send", "任意 激活 藏 任务：玄奘的老师是谁？"), flush=True)
        luoyang.kill()
        print(changan.youju("send", "任意 激活 藏 任务：玄奘的老师是谁？"), flush=True)
    finally:
        for agent in agents:
            agent.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
