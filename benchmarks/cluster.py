"""Time youju on PostgreSQL and OpenSearch against the bare engines, on one corpus, in one run.

    python scripts/engines.py PROGRAMS python benchmarks/cluster.py CORPUS

The bare load reads the same files, cuts them every 500 characters, and sends the pieces by COPY and by the bulk API,
with
the built-in `cjk` analyzer. The bare query is a `match` that returns ten pieces. No query is met twice.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median

import psycopg
from corpus import add_corpus_arguments, corpus_folder, documents, positive
from measure import note, time_process
from opensearchpy import OpenSearch, helpers
from queries import draw_queries

from youju import Library

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
from engines import Engines

PIECE = 500
WARM_UPS = 300


def pieces(folder: Path) -> Iterator[tuple[str, str]]:
    for name, text in documents(folder):
        yield from ((name, text[at : at + PIECE]) for at in range(0, len(text), PIECE))


def bare_load(engines: Engines, client: OpenSearch, folder: Path, name: str) -> float:
    started = time.perf_counter()
    rows = list(pieces(folder))
    with psycopg.connect(engines.postgresql) as connection:
        connection.execute(f"CREATE TABLE {name} (id bigint PRIMARY KEY, source text, text text)")
        with connection.cursor().copy(f"COPY {name} FROM STDIN") as copy:
            for number, row in enumerate(rows):
                copy.write_row((number, *row))
    fields = {"text": {"type": "text", "analyzer": "cjk"}, "source": {"type": "keyword"}}
    settings = {"number_of_replicas": 0, "refresh_interval": -1}
    client.indices.create(index=name, body={"settings": settings, "mappings": {"properties": fields}})
    actions = [{"_id": number, "source": source, "text": text} for number, (source, text) in enumerate(rows)]
    send = partial(helpers.bulk, client, index=name, max_retries=5, initial_backoff=0.2)
    with ThreadPoolExecutor(2) as senders:
        list(senders.map(send, (actions[::2], actions[1::2])))
    client.indices.refresh(index=name)
    return time.perf_counter() - started


def settle(client: OpenSearch) -> None:
    """One load's merges must not run into the next measurement."""
    while client.indices.stats(metric="merge")["_all"]["total"]["merges"]["current"]:
        time.sleep(0.5)


def timed(call: Callable[[str], object], query: str) -> float:
    started = time.perf_counter()
    call(query)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_corpus_arguments(parser)
    parser.add_argument("--queries", type=positive, default=600)
    arguments = parser.parse_args()
    engines, run = Engines.running(), f"bench_{os.urandom(3).hex()}"
    os.environ["YOUJU_OPENSEARCH"] = engines.opensearch
    client = OpenSearch(engines.opensearch, timeout=300, retry_on_status=[429])
    figures: dict[str, tuple[float, float]] = {}
    with corpus_folder(arguments.corpus) as folder:
        note("Warming the servers")
        bare_load(engines, client, folder, f"{run}_warm")
        client.indices.delete(index=f"{run}_warm")
        bare = bare_load(engines, client, folder, run)
        for name, options in (("add --no-graph, s", ["--no-graph"]), ("add, s", [])):
            note(name)
            settle(client)
            address = f"{engines.postgresql}?schema={run}_{len(options)}"
            figures[name] = (
                time_process([sys.executable, "-m", "youju", "add", folder, "--library", address, *options]),
                bare,
            )
        queries = draw_queries(list(documents(folder)), WARM_UPS + arguments.queries, arguments.seed)
    settle(client)

    def bare_search(query: str) -> object:
        return client.search(index=run, body={"query": {"match": {"text": query}}, "size": 10})

    with Library(address) as library, psycopg.connect(engines.postgresql) as connection:
        # In turns, so that a busy moment on the machine falls on both.
        pairs = [(timed(library.search, query), timed(bare_search, query)) for query in queries][WARM_UPS:]
        size = (
            "SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relnamespace = %s::regnamespace AND "
            "relkind = 'r'"
        )
        (row_bytes,) = connection.execute(size, [f"{run}_0"]).fetchone()
    for average in (mean, median):
        ours, theirs = (1000 * average(seconds) for seconds in zip(*pairs, strict=True))
        figures[f"search, {average.__name__}, ms"] = ours, theirs
    newest = client.cat.indices(index="youju-*-index-*", format="json", bytes="b", s="creation.date")[-1]
    sizes = {"PostgreSQL, MB": int(row_bytes) / 1e6, "OpenSearch, MB": int(newest["store.size"]) / 1e6}
    if arguments.json:
        print(json.dumps(figures | sizes))
        return
    for name, (ours, theirs) in figures.items():
        print(f"{name:24} {ours:7.1f}  bare {theirs:7.1f}  {ours / theirs:.2f}x")
    for name, megabytes in sizes.items():
        print(f"{name:24} {megabytes:7.0f}")


if __name__ == "__main__":
    main()
