"""Each feature as a call through Python, the command line, HTTP and MCP."""

import http.client
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from measure import time_process

from youju import Library

YOUJU = [sys.executable, "-m", "youju"]

Request = tuple[str, str, dict[str, Any]]  # Method, path, and the query or the body.


class Feature(NamedTuple):
    """Each is given one input, and None stands where an interface lacks the feature."""

    python: Callable[[Library, Any], object]
    cli: Callable[[Any], list[str]]
    http: Callable[[Any], Request] | None
    mcp: Callable[[Any], tuple[str, dict[str, Any]]] | None = None


FEATURES = {
    "search": Feature(
        lambda library, text: library.search(text),
        lambda text: ["search", "--", text],
        lambda text: ("GET", "search", {"query": text}),
        lambda text: ("search", {"query": text, "limit": 10}),
    ),
    "concordance": Feature(
        lambda library, text: library.concordance(text, limit=500),
        lambda text: ["search", "--all", "--", text],
        lambda text: ("GET", "concordance", {"query": text}),
    ),
    "locate": Feature(
        lambda library, text: library.locate(text),
        lambda text: ["locate", "--", text],
        lambda text: ("GET", "locate", {"query": text}),
        lambda text: ("locate", {"quotation": text}),
    ),
    "ask": Feature(
        lambda library, text: library.ask(text),
        lambda text: ["ask", "--", text],
        lambda text: ("POST", "ask", {"query": text}),
        lambda text: ("ask", {"question": text}),
    ),
    "verify": Feature(
        lambda library, text: library.verify(text),
        lambda text: ["verify", "--", text],
        lambda text: ("POST", "verify", {"claim": text}),
        lambda text: ("engram_verify", {"claim": text}),
    ),
    "neighbours": Feature(
        lambda library, name: library.graph.neighbours(name),
        lambda name: ["graph", "quick", "--", name],
        lambda name: ("GET", "graph/neighbours", {"name": name}),
        lambda name: ("graph", {"entity": name, "limit": 20}),
    ),
    "three hops": Feature(
        lambda library, name: library.graph.neighbours(name, hops=3),
        lambda name: ["graph", "graph", "--", name],
        lambda name: ("GET", "graph/neighbours", {"name": name, "hops": 3}),
    ),
    "deep": Feature(
        lambda library, text: library.graph.deep(text),
        lambda text: ["graph", "deep", "--", text],
        lambda text: ("GET", "graph/deep", {"query": text}),
    ),
    "path": Feature(
        lambda library, ends: library.graph.path(*ends),
        lambda ends: ["graph", "path", "--", *ends],
        lambda ends: ("GET", "graph/path", {"start": ends[0], "end": ends[1]}),
        lambda ends: ("graph", {"entity": ends[0], "to": ends[1]}),
    ),
    "rank": Feature(
        lambda library, _: library.graph.rank(), lambda _: ["graph", "rank"], lambda _: ("GET", "graph/rank", {})
    ),
    "health": Feature(
        lambda library, _: library.graph.health(), lambda _: ["graph", "bridge"], lambda _: ("GET", "graph/health", {})
    ),
    "page": Feature(
        lambda library, name: library.pages().page(name),
        lambda name: ["pages", "show", "--", name],
        lambda name: ("GET", "pages", {"name": name}),
    ),
    "review": Feature(
        lambda library, _: library.review.items(), lambda _: ["review", "--json"], lambda _: ("GET", "review", {})
    ),
    "source": Feature(
        lambda library, label: library.source(label),
        lambda label: ["show", "--", label],
        lambda label: ("GET", "excerpt", {"source": label}),
    ),
    "store": Feature(
        lambda library, text: library.memory.store(text),
        lambda text: ["memory", "store", "--", text],
        lambda text: ("POST", "memory", {"text": text}),
        lambda text: ("engram_store", {"content": text}),
    ),
    "recall": Feature(
        lambda library, text: library.memory.recall(text),
        lambda text: ["memory", "recall", "--", text],
        lambda text: ("GET", "memory", {"query": text}),
        lambda text: ("engram_recall", {"query": text}),
    ),
    "task": Feature(lambda library, text: library.agent().run(text), lambda text: ["run", "--", text], None),
}

Interface = Callable[[Any, Any], object]  # Takes the feature's own part, and an input.


@contextmanager
def python(folder: Path) -> Iterator[Interface]:
    with Library(folder) as library:
        yield lambda call, given: call(library, given)


@contextmanager
def cli(folder: Path) -> Iterator[Interface]:
    yield lambda words, given: time_process([*YOUJU, "--library", folder, *words(given)])


class Client:
    def __init__(self, address: str, token: str) -> None:
        self.address, self.token = address, token
        self._connection = http.client.HTTPConnection(address, timeout=600)

    def status(self, method: str, path: str, fields: dict[str, Any]) -> int:
        headers = {"authorization": f"Bearer {self.token}", "content-type": "application/json"}
        query, body = (f"?{urlencode(fields)}", None) if method == "GET" else ("", json.dumps(fields).encode())
        try:
            self._connection.request(method, path + query, body, headers)
            response = self._connection.getresponse()
        except ConnectionError:  # The server closes a connection that is idle.
            self._connection.close()
            self._connection.request(method, path + query, body, headers)
            response = self._connection.getresponse()
        response.read()
        return response.status


@contextmanager
def served(folder: Path) -> Iterator[Client]:
    command = [*YOUJU, "serve", "--port", "0", "--library", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Client(*server.stdout.readline().partition("://")[2].strip().split("/sign-in?token="))
        finally:
            server.terminate()


@contextmanager
def http_api(folder: Path) -> Iterator[Interface]:
    def call(request: Callable[[Any], Request], given: object) -> None:
        method, path, fields = request(given)
        if (status := client.status(method, f"/api/v1/{path}", fields)) != 200:
            raise SystemExit(f"{method} {path} {fields} gave {status}.")

    with served(folder) as client:
        yield call


@contextmanager
def mcp(folder: Path) -> Iterator[Interface]:
    """Plain JSON-RPC over stdio, so that no client's own time is counted."""
    numbers = count()

    def send(method: str, **fields: object) -> None:
        server.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, **fields}).encode() + b"\n")
        server.stdin.flush()

    def ask(method: str, parameters: dict[str, Any]) -> None:
        send(method, id=next(numbers), params=parameters)
        reply = json.loads(server.stdout.readline())
        if "error" in reply or reply["result"].get("isError"):
            raise SystemExit(f"{parameters} gave {reply}.")

    def call(tool: Callable[[Any], tuple[str, dict[str, Any]]], given: object) -> None:
        name, arguments = tool(given)
        ask("tools/call", {"name": name, "arguments": arguments})

    with subprocess.Popen(
        [*YOUJU, "mcp", "--library", folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        client = {"name": "benchmark", "version": "1"}
        ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        send("notifications/initialized")
        yield call


INTERFACES = {"python": python, "cli": cli, "http": http_api, "mcp": mcp}
