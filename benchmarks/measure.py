"""Clocks and a memory gauge, applied in the same way to whatever is measured."""

import multiprocessing
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

Command = Sequence[str | Path]
Call = Callable[[str], object]

SAMPLE_SECONDS = 0.05
# Finding children reads the whole process table, which costs far more than reading their sizes.
SAMPLES_PER_LISTING = 5


class Usage(NamedTuple):
    seconds: float
    peak_bytes: int


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def time_process(command: Command) -> float:
    """Seconds from a process's start to its exit."""
    started = time.perf_counter()
    _finish(_start(command), command)
    return time.perf_counter() - started


def watch_process(command: Command) -> Usage:
    """Time, and the peak of the summed resident memory of a process and all its descendants.

    Pages that processes share count once for each, so this errs against a program that starts workers.
    """
    finished = threading.Event()
    with ThreadPoolExecutor(1) as sampler:
        started = time.perf_counter()
        process = _start(command)
        peak = sampler.submit(_peak_bytes, psutil.Process(process.pid), finished)
        try:
            _finish(process, command)
            seconds = time.perf_counter() - started
        finally:
            finished.set()
        return Usage(seconds, peak.result())


def time_calls(opener: Callable[[Path], Call], index: Path, warm_ups: list[str], queries: list[str]) -> list[float]:
    """Seconds for each query, in a new process, so that no earlier measurement has filled a cache."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as worker:
        return worker.submit(_time_calls, opener, index, warm_ups, queries).result()


def _time_calls(opener: Callable[[Path], Call], index: Path, warm_ups: list[str], queries: list[str]) -> list[float]:
    call = opener(index)
    for query in warm_ups:
        call(query)
    seconds = []
    for query in queries:
        started = time.perf_counter()
        call(query)
        seconds.append(time.perf_counter() - started)
    return seconds


def _start(command: Command) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def _finish(process: subprocess.Popen[bytes], command: Command) -> None:
    output, _ = process.communicate()
    if process.returncode:
        shown = shlex.join(map(str, command))
        raise SystemExit(f"{output.decode(errors='replace')}\n{shown} ended with status {process.returncode}.")


def _peak_bytes(root: psutil.Process, finished: threading.Event) -> int:
    peak, tree = 0, [root]
    for sample in count():
        if sample % SAMPLES_PER_LISTING == 0:
            with suppress(psutil.NoSuchProcess):
                tree = [root, *root.children(recursive=True)]
        peak = max(peak, sum(map(_resident_bytes, tree)))
        if finished.wait(SAMPLE_SECONDS):
            break
    return peak


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.NoSuchProcess:
        return 0
