"""Carry out a sync. Each batch is one transaction, so an interrupted run is finished by the next."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import closing

from youju.errors import EmptyFile, UnreadableFile
from youju.ingest.plan import Plan, plan_sync
from youju.ingest.prepare import Outcome, digest_of, prepare_files, prepare_rows
from youju.ingest.readers import ROW_SUFFIXES, read_rows, suffix_of
from youju.ingest.readers.document import Document
from youju.ingest.report import AddReport, Progress, Skipped
from youju.ingest.workers import Workers, batched
from youju.language import say
from youju.paths import absolute
from youju.store.indexer import Indexer
from youju.store.records import FileState, NewSource
from youju.store.store import Store

_QUICK_SUFFIXES = ROW_SUFFIXES | {".txt", ".text"}
_MOST_PROBLEMS_PER_FILE = 100
_KEPT = UnreadableFile(" Its earlier text is kept.", "先前的文本仍然保留。")


def sync(
    store: Store,
    paths: Sequence[str | os.PathLike[str]],
    *,
    collection: str | None,
    prune: bool,
    progress: Progress | None,
) -> AddReport:
    plans = plan_sync(store, list(map(absolute, paths)), collection, prune=prune)
    total = sum(size for plan in plans for _, size in plan.to_read)
    with store.indexing() as indexer, closing(Workers(_slow_bytes(plans))) as workers:
        run = _Run(store, indexer, workers, total, progress)
        run.carry_out(plans)
    return run.report


def _slow_bytes(plans: list[Plan]) -> int:
    """Plain text is read faster than it is indexed, so workers would only take cores from the index."""
    return sum(size for plan in plans for file, size in plan.to_read if suffix_of(file.path) not in _QUICK_SUFFIXES)


class _Run:
    def __init__(self, store: Store, indexer: Indexer, workers: Workers, total: int, progress: Progress | None) -> None:
        self.report = AddReport()
        self._catalogue = store.catalogue
        self._indexer = indexer
        self._workers = workers
        self._progress = progress
        self._total = total
        self._done = 0

    def carry_out(self, plans: list[Plan]) -> None:
        report = self.report
        self._catalogue.put_roots([plan.root for plan in plans if plan.listing.files or not plan.listing.skipped])
        for plan in plans:
            report.skipped += plan.listing.skipped
            report.ignored += plan.listing.ignored
            for file in plan.as_before:
                self._report_problems(file)
        to_read = [entry for plan in plans for entry in plan.to_read]
        files = [(file, size) for file, size in to_read if suffix_of(file.path) not in ROW_SUFFIXES]
        for outcomes, size in self._workers.map(prepare_files, batched(files)):
            self._write([self._settle(outcome) for outcome in outcomes])
            self._advance(size)
        for file, size in to_read:
            if suffix_of(file.path) in ROW_SUFFIXES:
                self._sync_rows(file, size)
        # Last, so that a renamed file is never absent in between.
        for plan in plans:
            report.removed += self._catalogue.remove_files(plan.to_remove, plan.roots_to_forget)
        report.unchanged = max(
            0, sum(self._catalogue.count(plan.scope) for plan in plans) - report.added - report.changed
        )

    def _settle(self, outcome: Outcome) -> tuple[FileState, list[NewSource]]:
        file, source, problem = outcome
        if source:
            return file, [source]
        if isinstance(problem, EmptyFile):
            self.report.removed += self._catalogue.remove_rows(file, [""])
        return self._with_problems(file, [problem] if problem else [], kept=bool(self._catalogue.row_digests(file))), []

    def _sync_rows(self, file: FileState, size: int) -> None:
        unseen = self._catalogue.row_digests(file)
        problems: list[UnreadableFile] = []

        def changed_rows() -> Iterator[tuple[Document, int]]:
            try:
                for row in read_rows(file.path):
                    if isinstance(row, UnreadableFile):
                        problems.append(row)
                    elif row.row_id not in unseen or unseen.pop(row.row_id) != digest_of(row):
                        yield row, len(row.text.encode())
            except UnreadableFile as problem:
                problems.append(problem)

        left = size
        for sources, read in self._workers.map(prepare_rows, batched(changed_rows())):
            self._write([(file._replace(stamp=""), sources)])
            self._advance(min(read, left))
            left -= min(read, left)
        # A row that cannot be read now may be one of those not seen, so nothing leaves until the file is sound.
        if all(isinstance(problem, EmptyFile) for problem in problems):
            self.report.removed += self._catalogue.remove_rows(file, list(unseen))
            unseen.clear()
        if any(isinstance(problem.__cause__, OSError) for problem in problems):
            file = file._replace(stamp="")
        self._write([(self._with_problems(file, problems, kept=bool(unseen)), [])])
        self._advance(left)

    def _with_problems(self, file: FileState, problems: list[UnreadableFile], *, kept: bool) -> FileState:
        """Problems are stored, so that a later run reports them without reading the file again."""
        if not problems:
            return file
        texts = [[problem.english, problem.chinese] for problem in problems[:_MOST_PROBLEMS_PER_FILE]]
        if more := len(problems) - len(texts):
            texts.append([f"{more} more rows cannot be read.", f"另有 {more} 行无法读取。"])
        if kept:
            texts[-1] = [texts[-1][0] + _KEPT.english, texts[-1][1] + _KEPT.chinese]
        file = file._replace(problems=json.dumps(texts, ensure_ascii=False))
        self._report_problems(file)
        return file

    def _report_problems(self, file: FileState) -> None:
        if file.problems:
            self.report.skipped += [Skipped(file.path, say(*texts)) for texts in json.loads(file.problems)]

    def _write(self, batch: list[tuple[FileState, list[NewSource]]]) -> None:
        changes = self._catalogue.write(batch)
        self.report.added += changes["added"]
        self.report.changed += changes["changed"]
        if changes["added"] or changes["changed"]:
            self._indexer.follow()

    def _advance(self, size: int) -> None:
        self._done += size
        if self._progress:
            self._progress(self._done, self._total)
