"""Time memory against mem0, the hook against a bare Python, and the growth to 100,000 memories.

    python benchmarks/memory_speed.py [--library WITH_A_CORPUS] [--peer PYTHON_WITH_MEM0]

The memories are pairs of clauses from memories_zh.jsonl and the sample articles. mem0 runs with `infer=False`, no
telemetry, its default local Qdrant, and an embedder on loopback that only hashes.
"""

import argparse
import compileall
import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean, median

import youju

HERE = Path(__file__).parent
PEER = """
import json, sys, time
from statistics import mean, median
from mem0 import Memory
url, folder, texts, questions = json.load(sys.stdin)
openai = {"provider": "openai", "config": {"api_key": "none", "openai_base_url": url}}
store = {"provider": "qdrant", "config": {"path": folder + "/qdrant", "on_disk": True}}
settings = {"embedder": openai, "llm": openai, "vector_store": store, "history_db_path": folder + "/h"}
memory = Memory.from_config(settings)
def times(call, inputs):
    for one in inputs:
        started = time.perf_counter()
        call(one)
        yield 1000 * (time.perf_counter() - started)
stored = mean(times(lambda text: memory.add(text, user_id="u", infer=False), texts))
recalled = median(times(lambda text: memory.search(text, filters={"user_id": "u"}, top_k=3), questions))
print(json.dumps([stored, recalled]))
"""


class Embedder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        rows = [
            {"index": at, "embedding": list(hashlib.shake_128(text.encode()).digest(1536))}
            for at, text in enumerate(texts)
        ]
        body = json.dumps({"data": rows}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def times(call: Callable[[str], object], inputs: Iterable[str]) -> list[float]:
    taken = []
    for one in inputs:
        started = time.perf_counter()
        call(one)
        taken.append(1000 * (time.perf_counter() - started))
    return taken


def peer(python: str, scratch: str, texts: list[str], questions: list[str]) -> list[float]:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Embedder)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    given = json.dumps([f"http://127.0.0.1:{server.server_port}", scratch, texts, questions])
    quiet = {"MEM0_TELEMETRY": "False", "MEM0_DIR": scratch, "NO_PROXY": "127.0.0.1", "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(
        [python, "-c", PEER], input=given, stdout=subprocess.PIPE, text=True, env=os.environ | quiet, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def hook_and_python(folder: Path, questions: list[str]) -> tuple[float, float]:
    def run(command: list[str], prompt: str) -> None:
        event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt, "session_id": "timed", "cwd": "."}
        subprocess.run(command, input=json.dumps(event).encode(), capture_output=True, check=True)

    hook = [str(Path(sys.executable).with_name("youju")), "hook", "--library", str(folder)]
    bare = [sys.executable, "-c", "pass"]
    return median(times(lambda one: run(hook, one), questions)), median(times(lambda one: run(bare, one), questions))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--library", type=Path)
    parser.add_argument("--peer")
    options = parser.parse_args()
    compileall.compile_dir(Path(youju.__file__).parent, quiet=1)
    rows = [json.loads(line) for line in (HERE / "memories_zh.jsonl").read_text(encoding="utf-8").splitlines()]
    prose = [row["text"] for row in rows if "id" in row] + [
        path.read_text("utf-8") for path in HERE.glob("../examples/*/*.md")
    ]
    clauses, chance = (
        [one for text in prose for one in re.split(r"[，。,.\n]\s*", text) if len(one) > 5],
        random.Random(0),
    )
    texts = ["，".join(chance.sample(clauses, 2)) for _ in range(100_000)]
    questions = [row["question"] for row in rows if "question" in row]
    with tempfile.TemporaryDirectory() as scratch:
        if options.peer:
            print(
                "mem0, 1,000: store {:.2f} ms, recall {:.2f} ms".format(
                    *peer(options.peer, scratch, texts[:1000], questions)
                )
            )
        folder = Path(scratch, "library")
        if options.library:
            shutil.copytree(options.library, folder)
        with youju.Library(folder) as library:
            memory, held = library.memory, 0
            for size in (1000, 10_000, 100_000):
                stored, held = mean(times(memory.store, texts[held:size])), size
                recalled = median(times(memory.recall, questions))
                hook, bare = hook_and_python(folder, questions[:40])
                print(
                    f"youju, {size:,}: store {stored:.2f} ms, recall {recalled:.2f} ms, hook {hook:.0f} ms, "
                    f"python {bare:.1f} ms"
                )


if __name__ == "__main__":
    main()
