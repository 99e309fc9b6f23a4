"""Time each feature through each interface: on the samples, on a corpus, and on ten times the corpus.

    python benchmarks/everything.py CORPUS [--english ROWS.jsonl] [--keep FOLDER]

The large library holds ten copies of every file, so each term has ten times the passages, and no term is new.
Inputs are drawn by the seed. Each figure is the median over inputs that the process has not met, after one to warm it.
"""

import argparse
import compileall
import json
import os
import random
import re
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from corpus import HAN, Document, add_corpus_arguments, corpus_folder, documents, positive, text_files
from interfaces import FEATURES, INTERFACES, YOUJU
from measure import Usage, note, watch_process
from queries import draw_queries

import youju
from youju import Library

SAMPLES = Path(__file__).parents[1] / "examples" / "translators"
SIZES = ("small", "corpus", "tenfold")
ENGLISH = (
    "history of the city,who founded the church,population growth,when was the treaty signed,river trade,"
    "what is a prime number,the royal family,how is oil formed,school reform,laws of motion"
)


def add(library: Path, *paths: Path) -> Usage:
    return watch_process([*YOUJU, "add", *paths, "--library", library])


def write_files(folder: Path, texts: list[str]) -> Path:
    for number, text in enumerate(texts):
        (path := folder / str(number // 1000) / f"{number}.txt").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


def build(home: Path, folder: Path, english: list[Path]) -> Iterator[tuple[str, Usage]]:
    """The three libraries, and the edits of the largest."""
    shutil.copytree(folder, copies := home / "copies" / "0")
    for number in range(1, 10):
        shutil.copytree(copies, copies.with_name(str(number)), copy_function=os.link)
    yield "the samples", add(home / "small", SAMPLES)
    yield "the corpus", add(home / "corpus", folder)
    yield "ten times the corpus", add(home / "tenfold", copies.parent)
    yield "the same again, unchanged", add(home / "tenfold", copies.parent)
    edited = text_files(copies)[0]
    for name, path in (("one file edited, its library synced", copies.parent), ("one file edited and named", edited)):
        text = edited.read_bytes()
        edited.unlink()  # It is linked to its copies.
        edited.write_bytes(text + "增補。".encode())
        yield name, add(home / "tenfold", path)
    for size in SIZES[1:] if english else ():
        yield f"English, into the {size} library", add(home / size, *english)


def odd_shapes(home: Path, corpus: list[Document]) -> Iterator[tuple[str, Usage]]:
    whole = "\n".join(text for _, text in corpus)
    for megabytes in (5, 50):
        text = (whole.encode() * (1 + 50_000_000 // len(whole)))[: megabytes * 10**6].decode(errors="ignore")
        yield f"one file of {megabytes} MB", add(home / f"one{megabytes}", write_files(home / f"{megabytes}MB", [text]))
    for files in (10_000, 100_000):
        texts = [whole[(at := number * 60 % len(whole)) : at + 60] + "。" for number in range(files)]
        yield f"{files:,} tiny files", add(home / f"tiny{files}", write_files(home / f"{files}files", texts))


def draw_cases(folder: Path, corpus: list[Document], number: int, seed: int) -> dict[str, list[Any]]:
    """The inputs of each case, by its feature and what is special about them."""
    chance = random.Random(seed)
    drawn = draw_queries(corpus, 3 * number, seed)
    words, clauses, questions = (drawn[at::3] for at in range(3))
    sample = "".join(text[:5000] for _, text in chance.sample(corpus, min(len(corpus), 500)))
    characters, pairs = (
        [one for one, _ in Counter(re.findall(f"[{HAN}]{{{size}}}", sample)).most_common(number)] for size in (1, 2)
    )
    long = [sample[(at := chance.randrange(len(sample) - 1900)) : at + 1900].replace('"', "") for _ in range(number)]
    with Library(folder) as library:
        hubs = [one.entity.reference for one in library.graph.rank("degree", limit=number + 1).entities]
        files = [one.source for one in library.sources() if os.path.isfile(one.path) and one.source in one.path]
    return {
        "search: a word": words,
        "search: a clause": clauses,
        "search: one common character": characters,
        "search: common terms": [" ".join(chance.sample(pairs, 4)) for _ in pairs],
        "search: a common phrase": [f'"{pair}"' for pair in pairs],
        "search: 1,900 characters": long,
        "search: English": ENGLISH.split(",")[:number],
        "concordance: a clause": clauses,
        "locate: a clause": [clause[:3] + "某" + clause[4:] for clause in clauses],
        "locate: 1,900 characters": long,
        "ask: a question": questions,
        "ask: about a hub": [f"{hub}是誰？" for hub in hubs[:number]],
        "ask: 1,900 characters": long,
        "ask: English": [f"{one}?" for one in ENGLISH.split(",")[:number]],
        "verify: a clause": clauses,
        "neighbours: a hub": hubs[:number],
        "neighbours: an unknown name": [f"{word}闕如" for word in words],
        "three hops: a hub": hubs[:number],
        "deep: a hub": hubs[:number],
        "path: between hubs": list(pairwise(hubs)),
        "page: a hub": hubs[:number],
        "rank": [None] * number,
        "health": [None] * number,
        "review": [None] * number,
        "source": chance.sample(files, number),
        "store: a memory": clauses,
        "recall: a memory": words,
        "task: with no model": questions,
    }


def time_cases(folder: Path, cases: dict[str, list[Any]], names: list[str]) -> dict[str, dict[str, float]]:
    """Milliseconds, by case and interface."""
    found: dict[str, dict[str, float]] = {case: {} for case in cases}
    for name in names:
        note(f"{folder.name}, through {name}")
        with INTERFACES[name](folder) as interface:
            for case, inputs in cases.items():
                if part := getattr(FEATURES[case.partition(":")[0]], name):
                    seconds = []
                    for given in inputs[:4] if name == "cli" else inputs:
                        started = time.perf_counter()
                        interface(part, given)
                        seconds.append(time.perf_counter() - started)
                    found[case][name] = 1000 * median(seconds[1:])
    return found


def after_a_change(folder: Path) -> Iterator[tuple[str, Usage]]:
    """What needs the whole graph is worked out again."""
    for command in ("rank", "bridge"):
        with Library(folder) as library:
            library.receive("change.txt", iter([f"玄奘師從戒賢。{os.urandom(4).hex()}".encode()]))
        usage = watch_process([*YOUJU, "graph", command, "--library", folder])
        yield f"first `graph {command}` after a change, {folder.name}", usage


def whole_library(folder: Path, scratch: Path) -> Iterator[tuple[str, Usage]]:
    """The import goes into the copy, where each exported relation's quote is looked up."""
    edges, copy = scratch / "edges.csv", scratch / "copy"
    for name, words in {
        "`graph export`": ["graph", "export", edges, "--library", folder],
        "`pages export`, 1,000 pages": ["pages", "export", scratch / "vault", "-n", "1000", "--library", folder],
        "`doctor`": ["doctor", "--library", folder],
        "`copy`": ["copy", folder, copy],
        "`graph import` of that export": ["graph", "import", edges, "--library", copy],
    }.items():
        yield f"{name}, {folder.name}", watch_process([*YOUJU, *words])
    shutil.rmtree(scratch)


def run(steps: list[Iterator[tuple[str, Usage]]]) -> dict[str, Usage]:
    jobs = {}
    for name, usage in (one for step in steps for one in step):
        note(f"{name}: {usage.seconds:.1f} s, {usage.peak_bytes / 1e6:,.0f} MB")
        jobs[name] = usage
    return jobs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_corpus_arguments(parser)
    parser.add_argument("--english", type=Path, action="append", default=[], help="JSONL rows {id, text}")
    parser.add_argument("--keep", type=Path, help="build the libraries here, or use those built here before")
    parser.add_argument("--inputs", type=positive, default=10, choices=range(4, 11), metavar="4..10")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    arguments = parser.parse_args()
    os.environ["YOUJU_OFFLINE"] = "1"
    compileall.compile_dir(Path(youju.__file__).parent, quiet=1)
    times = {}
    with corpus_folder(arguments.corpus) as folder, tempfile.TemporaryDirectory() as scratch:
        home, corpus = (arguments.keep or Path(scratch)).resolve(), list(documents(folder))
        english = [path.resolve() for path in arguments.english]
        steps = [] if (home / "tenfold").exists() else [build(home, folder, english), odd_shapes(Path(scratch), corpus)]
        jobs = run([*steps, *(after_a_change(home / size) for size in SIZES)])
        small, large = (
            draw_cases(home / size, texts, arguments.inputs, arguments.seed)
            for size, texts in (
                ("small", [Document("", one.read_text("utf-8")) for one in SAMPLES.glob("*.md")]),
                ("corpus", corpus),
            )
        )
        for size in SIZES:
            cases = small if size == "small" else dict(large)
            if size == "tenfold":
                cases["source"] = [f"copies/0/{label.partition('/')[2]}" for label in cases["source"]]
            times[size] = time_cases(home / size, cases, arguments.through)
        # Last, since a large copy may push the library out of the system's cache.
        jobs |= run([whole_library(home / size, Path(scratch, "written")) for size in SIZES[1:]])
    print(json.dumps({"jobs": jobs, "ms": times}) if arguments.json else tables(jobs, times, arguments.through))


def tables(jobs: dict[str, Usage], times: dict[str, dict[str, dict[str, float]]], names: list[str]) -> str:
    lines = ["| Job | Seconds | Peak MB |", "|---|--:|--:|"]
    lines += [f"| {name} | {seconds:.1f} | {peak / 1e6:,.0f} |" for name, (seconds, peak) in jobs.items()]
    lines += [
        "",
        f"| ms: {' / '.join(SIZES)} | {' | '.join(names)} | Growth |",
        "|---" + "|--:" * (len(names) + 1) + "|",
    ]
    for case, found in times["corpus"].items():
        cells = [
            " / ".join(f"{times[size][case][name]:.{1 if times[size][case][name] < 10 else 0}f}" for size in SIZES)
            if name in found
            else ""
            for name in names
        ]
        growth = max((times["tenfold"][case][name] / ms for name, ms in found.items()), default=0)
        lines.append(f"| {case} | {' | '.join(cells)} | {growth:.1f} |")
    return "\n".join(lines)


if __name__ == "__main__":
    main()
