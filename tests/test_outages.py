"""Servers of its own, since it kills them."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count

import httpx2
import psycopg
import pytest
from engines import Engines, started

from youju import Library

pytestmark = pytest.mark.cluster

FILES, ROWS = 60, 100


@pytest.fixture(scope="module")
def engines():
    with started(Engines.running().programs) as own:
        yield own


def eventually(check):
    deadline = time.monotonic() + 60
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_no_acknowledged_write_is_lost_or_doubled(engines, serve, youju, write, monkeypatch):
    monkeypatch.setenv("YOUJU_LIBRARY", engines.postgresql)
    monkeypatch.setenv("YOUJU_OPENSEARCH", engines.opensearch)
    text = "标记。" + "玄奘西行，法显渡海。" * 30
    books = write({f"{f}.jsonl": [{"id": f"{f}-{n}", "text": text} for n in range(ROWS)] for f in range(FILES)})
    hosts, stop = [serve(), serve()], threading.Event()
    uploads, memories = [], []

    def keep_writing():
        for number in count():
            if stop.wait(0.1):
                return
            host = hosts[number % 2]
            with suppress(httpx2.TransportError):
                if host.put(f"/api/v1/sources/{number}.txt", content=f"上传 u{number}".encode()).is_success:
                    uploads.append(f"uploads/{number}.txt")
                if host.post("/api/v1/memory", json={"text": f"记住 m{number}"}).is_success:
                    memories.append(f"记住 m{number}")

    def search():
        return hosts[1].get("/api/v1/search", params={"query": "玄奘"})

    (writer := threading.Thread(target=keep_writing)).start()
    with Library() as library:
        try:
            adding = subprocess.Popen([sys.executable, "-m", "youju", "add", books], stderr=subprocess.PIPE, text=True)
            eventually(lambda: len(library.sources()) > ROWS)
            hosts[0].process.kill()
            engines.stop_postgresql()
            engines.start_postgresql()
            engines.stop_opensearch()
            assert adding.poll() is None and len(library.sources()) < FILES * ROWS
            assert "indexed by itself" in adding.communicate(timeout=120)[1] and adding.returncode == 0
            before = len(uploads), len(memories)
            eventually(lambda: len(uploads) > before[0] and len(memories) > before[1])
            assert (search().status_code, "Searching is unavailable" in search().text) == (503, True)
            assert "Searching is unavailable" in youju("ask", "玄奘去了哪里？").stderr
        finally:
            stop.set()
            writer.join()
        engines.start_opensearch()
        labels = [one.source for one in library.sources()]
        with psycopg.connect(engines.postgresql) as connection:
            (passages,) = connection.execute("SELECT count(*) FROM youju.passages").fetchone()

        # Nobody searches, and the server that is left catches up.
        def indexed():
            return httpx2.get(f"{engines.opensearch}/youju-*-index-*/_count", trust_env=False).json()

        eventually(lambda: indexed().get("count") == passages + 1)
        assert search().json() and library.concordance("标记").total == FILES * ROWS
        assert len(labels) == len(set(labels)) and set(uploads) <= set(labels)
        kept = [one["text"] for one in hosts[1].get("/api/v1/memory", params={"limit": 10_000}).json()]
        assert len(kept) == len(set(kept)) and set(memories) <= set(kept)
        assert not library.doctor().index_rebuilt and library.review.verify().ok
