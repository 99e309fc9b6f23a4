"""Run batches of work in order, in other processes when there is enough of it to pay for starting them."""

import gc
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import Any, TypeVar

from youju.errors import YoujuError

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_WORKERS_BYTES = 4_000_000
_MOST_WORKERS = 8
_BATCH_BYTES = 1_500_000
_BATCH_ITEMS = 500


def batched(sized: Iterable[tuple[Item, int]]) -> Iterator[tuple[list[Item], int]]:
    """Batches small enough to be one transaction that others can wait for, each with its size."""
    batch: list[Item] = []
    total = 0
    for item, size in sized:
        batch.append(item)
        total += size
        if total >= _BATCH_BYTES or len(batch) >= _BATCH_ITEMS:
            yield batch, total
            batch, total = [], 0
    if batch:
        yield batch, total


class Workers:
    def __init__(self, total_bytes: int) -> None:
        self._pool: Any = None
        self.count = 0
        if total_bytes >= _WORTH_WORKERS_BYTES:
            # loky starts fresh interpreters, and needs no __main__ guard in the caller's script.
            import loky

            self.count = min(loky.cpu_count(), _MOST_WORKERS)
            self._pool = loky.ProcessPoolExecutor(self.count, initializer=_start_worker, initargs=(os.getpid(),))

    def map(
        self, work: Callable[[list[Item]], Result], batches: Iterable[tuple[list[Item], int]]
    ) -> Iterator[tuple[Result, int]]:
        """Each batch's result with its size. Only a few batches are in flight, so memory stays flat."""
        if self._pool is None:
            yield from ((work(batch), size) for batch, size in batches)
            return
        flying: deque[tuple[Future[Result], int]] = deque()
        try:
            for batch, size in batches:
                flying.append((self._pool.submit(work, batch), size))
                if len(flying) > 2 * self.count:
                    yield flying[0][0].result(), flying.popleft()[1]
            yield from ((future.result(), size) for future, size in flying)
        except BrokenExecutor as error:
            raise YoujuError(
                "A process that was reading files died, perhaps for lack of memory. Run `youju add` again to go on.",
                "读取文件的进程意外退出，可能是内存不足。请再次运行 `youju add` 继续。",
            ) from error

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    import signal

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    # Extraction makes millions of small tuples and no cycles, so frequent collection is wasted.
    gc.set_threshold(100_000)
    # Ctrl-C reaches the whole process group, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows a launcher may stand between the two, and an orphan is not given a new parent anyway.
    if os.name == "posix":
        threading.Thread(target=leave_with_parent, daemon=True).start()
