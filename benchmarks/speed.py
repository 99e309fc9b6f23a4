"""Time youju and the peer (peer.py) on one corpus, in one run, and print the figures side by side.

"Cold" is a new process, with the operating system's file cache left as it is.
"Warm" is a call on an open index. No process meets the same query twice.
"""

import argparse
import compileall
import importlib.util
import json
import os
import platform
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

from corpus import Document, add_corpus_arguments, corpus_folder, documents, positive, read_rows
from measure import Call, Command, note, time_calls, time_process, watch_process

HERE = Path(__file__).resolve().parent
LIMIT = 10
WARM_UPS = 9
UNITS = {"s": 1, "ms": 1e-3, "MB": 1e6}
# Everything in Python source that the timed processes import at some length.
PACKAGES = ("youju", "click", "tantivy", "loky", "charset_normalizer", "bm25s", "rjieba", "rustworkx", "numpy", "scipy")


@dataclass(frozen=True)
class Row:
    measure: str
    youju: float  # Seconds or bytes, as is `peer`.
    peer: float
    shown_in: str
    target: Fraction  # The most that youju may take, as a share of the peer's figure.

    @property
    def ratio(self) -> float:
        return self.youju / self.peer

    @property
    def met(self) -> bool:
        return self.ratio <= self.target


@dataclass(frozen=True)
class Bench:
    folder: Path
    library: Path
    index: Path
    warm_ups: list[str]
    queries: list[str]
    processes: int
    network: Path | None

    def youju(self, *arguments: str | Path) -> Command:
        return [sys.executable, "-m", "youju", "--library", self.library, *arguments]

    def peer(self, *arguments: str | Path) -> Command:
        return [sys.executable, HERE / "peer.py", *arguments]


def measure_adding(bench: Bench) -> Iterator[Row]:
    note("Adding the text alone")
    text_only = watch_process(
        bench.youju("add", bench.folder, "--no-graph", "--library", bench.library.with_name("text"))
    )
    note("Building the peer")
    theirs = watch_process(bench.peer("build", bench.folder, bench.index))
    note("Adding with the graph")
    add = bench.youju("add", bench.folder)
    for name, ours, share in (
        ("`add --no-graph`", text_only, Fraction(1, 3)),
        ("`add`", watch_process(add), Fraction(2, 3)),
    ):
        yield Row(name, ours.seconds, theirs.seconds, "s", share)
        yield Row(f"{name}, peak memory of all processes", ours.peak_bytes, theirs.peak_bytes, "MB", Fraction(1, 4))
    note("Adding again")
    again = median(time_process(add) for _ in range(bench.processes))
    yield Row("`add` again, against the peer's build", again, theirs.seconds, "s", Fraction(1, 30))


def measure_cold(bench: Bench) -> Iterator[Row]:
    note("Searching from new processes")
    ours, theirs = [], []
    # In turns, so that a busy moment on the machine falls on both.
    for query in bench.queries[: bench.processes]:
        ours.append(time_process(bench.youju("search", "--", query)))
        theirs.append(time_process(bench.peer("search", bench.index, "--", query)))
    yield Row("`youju search`, cold, median", median(ours), median(theirs), "ms", Fraction(1, 8))


def measure_warm(bench: Bench) -> Iterator[Row]:
    note("Searching and asking, warm")
    theirs = time_calls(open_peer, bench.index, bench.warm_ups, bench.queries)
    for name, opener, target in (("`search`", open_search, 5), ("`ask` against the peer's search", open_ask, 15)):
        ours = time_calls(opener, bench.library, bench.warm_ups, bench.queries)
        for average in (mean, median):
            yield Row(f"{name}, warm, {average.__name__}", average(ours), average(theirs), "ms", Fraction(target))


def measure_graph(bench: Bench) -> Iterator[Row]:
    """Each mode from a new process, on the best-connected entities, against the peer's cold search."""
    from youju import Library

    note("Querying the graph from new processes")
    theirs = median(
        time_process(bench.peer("search", bench.index, "--", one)) for one in bench.queries[: bench.processes]
    )
    with Library(bench.library) as library:
        if bench.network:
            library.graph.import_(bench.network)
        for mode in ("bridge", "rank"):
            yield Row(
                f"`graph {mode}`, first after a change",
                time_process(bench.youju("graph", mode)),
                theirs,
                "ms",
                Fraction(1, 4),
            )
        hubs = [one.entity for one in library.graph.rank("degree", limit=bench.processes + 1).entities]
    runs = {mode: [[hub.reference] for hub in hubs] for mode in ("quick", "graph")}
    runs |= {"deep": [[hub.name] for hub in hubs], "path": [[a.reference, b.reference] for a, b in pairwise(hubs)]}
    for mode, arguments in (runs | {"bridge": [[]] * bench.processes, "rank": [[]] * bench.processes}).items():
        if arguments:
            ours = median(time_process(bench.youju("graph", mode, *one)) for one in arguments)
            yield Row(f"`graph {mode}`, cold, median", ours, theirs, "ms", Fraction(1, 4))


# Run in this order: the first builds what the others use. A new row is one more `yield`, or one more function here.
MEASUREMENTS: tuple[Callable[[Bench], Iterator[Row]], ...] = (measure_adding, measure_cold, measure_warm, measure_graph)


# Each opener imports its own engine, so that a timed process holds only the one that it times.
def open_peer(index: Path) -> Call:
    from peer import Peer

    return partial(Peer(index).search, limit=LIMIT)


def open_search(library: Path) -> Call:
    from youju import Library

    return partial(Library(library).search, limit=LIMIT)


def open_ask(library: Path) -> Call:
    from youju import Library

    return Library(library).ask


def compile_bytecode() -> None:
    """As pip does on installing. Under PYTHONDONTWRITEBYTECODE, every cold start would time the compiler."""
    folders = [str(HERE)]
    for package in PACKAGES:
        if spec := importlib.util.find_spec(package):
            folders.extend(spec.submodule_search_locations or ())
    for folder in folders:
        compileall.compile_dir(folder, quiet=2)


def choose_queries(corpus: list[Document], questions: Path | None, number: int, seed: int) -> list[str]:
    """The warm-ups, then up to `number` queries to time, with no repeats."""
    from queries import draw_queries  # Spawned workers import this module, and should not load rjieba with it.

    if questions is None:
        return draw_queries(corpus, WARM_UPS + number, seed)
    given = list(dict.fromkeys(row["question"] for row in read_rows(questions, "question")))
    if len(given) <= WARM_UPS:
        raise SystemExit(f"{questions} needs more than {WARM_UPS} distinct questions: that many go to warming up.")
    return random.Random(seed).sample(given, min(len(given), WARM_UPS + number))


def table(rows: list[Row]) -> str:
    lines = ["| Measure | youju | Peer | youju ÷ peer | Target | Met |", "|---|--:|--:|--:|--:|---|"]
    for row in rows:
        figures = [f"{_rounded(figure / UNITS[row.shown_in])} {row.shown_in}" for figure in (row.youju, row.peer)]
        ratio = f"1/{1 / row.ratio:.1f}" if 0 < row.ratio < 1 and row.target < 1 else f"{row.ratio:.2f}"
        lines.append(f"| {' | '.join([row.measure, *figures, ratio, f'≤ {row.target}', 'yes' if row.met else 'no'])} |")
    return "\n".join(lines)


def record(row: Row) -> dict[str, object]:
    fields = asdict(row)
    unit = "bytes" if fields.pop("shown_in") == "MB" else "seconds"
    return fields | {"unit": unit, "target": float(row.target), "ratio": row.ratio, "met": row.met}


def _rounded(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_corpus_arguments(parser)
    parser.add_argument("--questions", type=Path, metavar="FILE", help='take queries from JSONL rows with a "question"')
    parser.add_argument("--network", type=Path, metavar="PATH", help="a curated graph to import before graph queries")
    parser.add_argument("--queries", type=positive, default=300, help="warm queries to time (default: %(default)s)")
    parser.add_argument(
        "--processes",
        type=positive,
        default=7,
        help="runs of a cold search and of a repeated add (default: %(default)s)",
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    with corpus_folder(arguments.corpus) as folder, tempfile.TemporaryDirectory(prefix="youju-speed-") as scratch:
        # Reading every file here also fills the file cache, so that neither side pays for going first.
        corpus = list(documents(folder))
        queries = choose_queries(corpus, arguments.questions, arguments.queries, arguments.seed)
        compile_bytecode()
        library, index = Path(scratch, "library"), Path(scratch, "peer")
        bench = Bench(
            folder, library, index, queries[:WARM_UPS], queries[WARM_UPS:], arguments.processes, arguments.network
        )
        rows = [row for measurement in MEASUREMENTS for row in measurement(bench)]
    setting = {
        "files": len(corpus),
        "characters": sum(len(document.text) for document in corpus),
        "queries": len(bench.queries),
        "seed": arguments.seed,
        "cores": os.cpu_count(),
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.machine()}",
    }
    if arguments.json:
        print(json.dumps(setting | {"rows": list(map(record, rows))}, indent=2))
    else:
        print(table(rows), end="\n\n")
        print("; ".join(f"{name}: {value}" for name, value in setting.items()))


if __name__ == "__main__":
    main()
