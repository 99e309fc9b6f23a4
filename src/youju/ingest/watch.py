"""Keep paths in sync as they change."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress

import watchfiles

from youju.errors import MissingFolder
from youju.ingest.report import AddReport
from youju.ingest.sync import SyncOptions, sync
from youju.paths import absolute, is_within, on_disk
from youju.store.store import Store

# Events are not sent for network drives, nor after a folder has been replaced; a quiet sync catches those.
_RESCAN_MILLISECONDS = 10_000
_SETTLE_MILLISECONDS = 300


def watch(
    store: Store,
    paths: Sequence[str | os.PathLike[str]],
    options: SyncOptions,
    stop: threading.Event | None,
) -> Iterator[AddReport | MissingFolder]:
    """Yields the first report, then one whenever something has changed. A folder that goes missing is waited for."""
    stop = stop or threading.Event()
    last: AddReport | MissingFolder = sync(store, paths, options)
    yield last
    watched = list(map(absolute, paths)) or [on_disk(root.path) for root in store.catalogue.roots()]
    while not stop.is_set():
        for _ in _wakings(watched, store.place, stop):
            try:
                report = sync(store, paths, options._replace(prune=False, progress=None))
            except MissingFolder as error:
                if not isinstance(last, MissingFolder):
                    yield (last := error)
                break
            if report.added or report.changed or report.removed or report.skipped != getattr(last, "skipped", None):
                yield report
            last = report


def _wakings(paths: Sequence[str], excluding: str, stop: threading.Event) -> Iterator[object]:
    # The folder of a single file is watched, since editors save by replacing the file.
    folders = {path if os.path.isdir(path) else os.path.dirname(path) for path in paths if os.path.exists(path)}
    stop.wait(_SETTLE_MILLISECONDS / 1000)
    yield None  # For what changed while nothing was watching.
    with suppress(OSError):
        yield from watchfiles.watch(
            *folders,
            watch_filter=lambda _, changed: (
                any(is_within(changed, path) for path in paths) and not is_within(changed, excluding)
            ),
            step=_SETTLE_MILLISECONDS,
            stop_event=stop,
            rust_timeout=_RESCAN_MILLISECONDS,
            yield_on_timeout=True,
            recursive=any(map(os.path.isdir, paths)),
            ignore_permission_denied=True,
        )
    stop.wait(_RESCAN_MILLISECONDS / 1000)
