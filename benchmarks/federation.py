"""A sealed round trip against the A2A SDK's bare one. Both servers are real processes, and do no work for the message.

python benchmarks/federation.py

With WITHOUT_LOG=1 in the environment, it times the seal and its nonce alone, and leaves out the audit logs.
"""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median

import httpx2
import uvicorn
from a2a import types as a2a
from a2a.client import ClientConfig, ClientFactory, minimal_agent_card
from a2a.helpers import new_task, new_text_artifact, new_text_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from starlette.applications import Starlette

from youju.federation import exchanges, peers, service
from youju.federation.courier import Courier
from youju.federation.engine import Engine
from youju.federation.message import Message
from youju.federation.offers import Request
from youju.federation.replies import Reply
from youju.server.guard import Access, Guard
from youju.store.store import Store

ROUNDS = 500
MESSAGE = Message("any", "玄奘生于哪里？", ("藏",))


class Bare(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        artifacts = [new_text_artifact("result", "done")]
        await event_queue.enqueue_event(
            new_task(context.task_id, context.context_id, a2a.TaskState.TASK_STATE_COMPLETED, artifacts)
        )

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise NotImplementedError


class Idle(Engine):
    """It seals, parses and logs as ever, and runs no task."""

    def _reply(self, *_: object) -> Reply:
        return Reply(status="done", result="done")


def serve(kind: str, folder: Path) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if kind == "bare":
        handler = DefaultRequestHandler(Bare(), InMemoryTaskStore(), a2a.AgentCard())
        app = Starlette(routes=create_jsonrpc_routes(handler, "/a2a"))
    else:
        engine = Idle(Store(folder / "far", 60), None, offline=True)
        app = Guard(Starlette(routes=service.routes(engine)), Access("127.0.0.1", "unused"))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error", access_log=False)).run([listener])


async def milliseconds(call: Callable[[], Awaitable[object]]) -> float:
    started = time.perf_counter()
    await call()
    return (time.perf_counter() - started) * 1000


async def compare(folder: Path, bare_url: str, sealed_url: str) -> None:
    async with (
        httpx2.AsyncClient(trust_env=False) as http,
        Courier(Store(folder / "near", 60), peers.read_settings()) as courier,
    ):
        card = minimal_agent_card(f"{bare_url}/a2a", ["JSONRPC"])
        client = ClientFactory(ClientConfig(httpx_client=http, streaming=False)).create(card)

        async def bare() -> object:
            request = a2a.SendMessageRequest(message=new_text_message(MESSAGE.printed(), role=a2a.Role.ROLE_USER))
            return [one async for one in client.send_message(request)]

        async def sealed() -> object:
            return await courier.deliver("twin", sealed_url, MESSAGE, Request())

        pairs = [(await milliseconds(bare), await milliseconds(sealed)) for _ in range(ROUNDS)]
    plain, ours = map(median, zip(*pairs, strict=True))
    print(f"bare {plain:.2f} ms, sealed {ours:.2f} ms, {ours / plain:.2f}×")


def main(folder: Path) -> None:
    # Both ends use one name, so that one file of settings serves.
    (folder / "settings.toml").write_text('[federation]\nid = "twin"\n[federation.peers.twin]\n')
    os.environ["YOUJU_SETTINGS"] = str(folder / "settings.toml")
    peers.add_key("twin", None)
    servers = [
        subprocess.Popen([sys.executable, __file__, kind, folder], stdout=subprocess.PIPE, text=True)
        for kind in ("bare", "sealed")
    ]
    try:
        asyncio.run(compare(folder, *(one.stdout.readline().strip() for one in servers)))
    finally:
        for one in servers:
            one.kill()


if __name__ == "__main__":
    if os.environ.get("WITHOUT_LOG"):
        exchanges.log = lambda *_: None
    if sys.argv[1:]:
        serve(sys.argv[1], Path(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(Path(scratch))
