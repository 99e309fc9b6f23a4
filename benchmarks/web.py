"""Time the HTTP API, the pages and the export on a corpus, each against what the Python API takes.

python benchmarks/web.py CORPUS_FOLDER [--network GRAPH_FOLDER]
"""

import argparse
import http.client
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from urllib.parse import quote

from youju import Library

YOUJU = [sys.executable, "-m", "youju"]


class Client:
    def __init__(self, address: str, token: str) -> None:
        self._connection = http.client.HTTPConnection(address, timeout=300)
        self._headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}

    def status(self, path: str, body: object = None) -> int:
        self._connection.request(
            "POST" if body else "GET", quote(path, "/?=&"), json.dumps(body).encode() if body else None, self._headers
        )
        response = self._connection.getresponse()
        response.read()
        return response.status


def seconds(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def warm_ms(call: Callable[[str], object], inputs: Iterable[str]) -> float:
    inputs = list(inputs)
    call(inputs[0])
    return 1000 * median(seconds(call, one) for one in inputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--network", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        print(f"add: {seconds(library.add, options.corpus):.1f} s")
        if options.network:
            library.graph.import_(options.network)
        started = time.perf_counter()
        written = library.pages().export(Path(scratch, "vault"), limit=10_000).written
        print(f"export of {written:,} pages: {time.perf_counter() - started:.1f} s")
        chance = random.Random(0)
        entities = [one.entity for one in library.graph.rank("degree", limit=100).entities]
        sources = chance.sample(library.sources(), 100)
        clauses = [
            library.excerpt(one.source, one.characters // 2).after[:12].replace("&", "") + "。" for one in sources
        ]
        questions = [f"{one.name}是誰？" for one in entities] + [f"{one}是什麼意思？" for one in clauses]
        pages = {
            "/?q=": questions,
            "/search?q=": clauses,
            "/search?mode=all&q=": [one.name for one in entities],
            "/locate?q=": clauses,
            "/entity?name=": [one.reference for one in entities],
            "/source?name=": [one.source for one in sources],
            **{
                f"/{name}": [""] * 9
                for name in ("entities", "graph", "sources", "review", "memory", "models", "health", "check")
            },
        }
        with subprocess.Popen(
            [*YOUJU, "serve", "--port", "0", "--library", library.path], stdout=subprocess.PIPE, text=True
        ) as server:
            address, token = server.stdout.readline().partition("://")[2].strip().split("/sign-in?token=")
            client = Client(address, token)
            for question in questions:
                library.ask(question), client.status("/api/v1/ask", {"query": question})
            print(f"ask: {warm_ms(library.ask, questions):.1f} ms")
            print(f"/api/v1/ask: {warm_ms(lambda one: client.status('/api/v1/ask', {'query': one}), questions):.1f} ms")
            for page, inputs in pages.items():
                print(f"{page}: {warm_ms(lambda one, page=page: client.status(page + one), inputs):.1f} ms")

            def browse(seed: int) -> Counter[int]:
                own, statuses, chance = Client(address, token), Counter[int](), random.Random(seed)
                while time.monotonic() < deadline:
                    page = chance.choice(list(pages))
                    statuses[own.status(page + chance.choice(pages[page]))] += 1
                return statuses

            deadline = time.monotonic() + 60
            again = [*YOUJU, "add", options.corpus, "--collection", "again", "--library", library.path]
            # The second copy makes a bare label ambiguous.
            pages["/source?collection=default&name="] = pages.pop("/source?name=")
            with subprocess.Popen(again, stdout=subprocess.DEVNULL), ThreadPoolExecutor(16) as pool:
                print(
                    "16 clients for a minute during an add, by status:",
                    dict(sum(pool.map(browse, range(16)), Counter())),
                )
            server.terminate()


if __name__ == "__main__":
    main()
