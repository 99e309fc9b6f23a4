"""Carry out a sync. Each batch is one transaction, so an interrupted run is finished by the next."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import NamedTuple

from youju.errors import EmptyFile, UnreadableFile
from youju.graph.settings import NO_GRAPH, Extraction, user_relations
from youju.ingest.anchors import anchor_quotes
from youju.ingest.plan import Plan, plan_sync
from youju.ingest.prepare import Outcome, digest_of, prepare_files, prepare_rows
from youju.ingest.readers import ROW_SUFFIXES, read_rows, suffix_of
from youju.ingest.readers.document import Document
from youju.ingest.report import AddReport, Progress, Skipped
from youju.ingest.workers import Workers, batched
from youju.language import say
from youju.paths import stored_path
from youju.store.indexer import Indexer
from youju.store.records import FileState, NewSource
from youju.store.store import Store

_QUICK_SUFFIXES = ROW_SUFFIXES | {".txt", ".text"}
_MOST_PROBLEMS_PER_FILE = 100
_BULK_BYTES = 5_000_000
_KEPT = UnreadableFile(" Its earlier text is kept.", "先前的文本仍然保留。")


class SyncOptions(NamedTuple):
    collection: str | None = None
    prune: bool = False
    graph: bool = True
    progress: Progress | None = None


def sync(store: Store, paths: Sequence[str | os.PathLike[str]], options: SyncOptions) -> AddReport:
    extraction = extraction_for(store) if options.graph else NO_GRAPH
    wanted = list(map(stored_path, paths))
    plans = plan_sync(store, wanted, options.collection, prune=options.prune, signature=extraction.signature)
    to_read = [entry for plan in plans for entry in plan.to_read]
    # Plain text is read faster than it is indexed, so with no graph workers would only take cores from the index.
    slow = sum(size for file, size in to_read if options.graph or suffix_of(file.path) not in _QUICK_SUFFIXES)
    with running(store, extraction, slow, sum(size for _, size in to_read), options.progress) as run:
        run.carry_out(plans)
    return run.report


def extraction_for(store: Store) -> Extraction:
    """A fault in the user's patterns stops the run before anything is read."""
    if patterns := user_relations(store.shelf):
        from youju.graph.extraction.relations import load_patterns

        load_patterns(patterns)
    return Extraction(patterns)


@contextmanager
def running(
    store: Store, extraction: Extraction, slow: int, total: int, progress: Progress | None, *, wait: bool = True
) -> Iterator["Run"]:
    """Sizes are in bytes: of the slow work, and of all of it. Without `wait`, another writer may index it."""
    # Where workers do the slow part, one thread keeps the index up with them, in half the memory.
    with closing(Workers(slow)) as workers, store.indexing(wait=wait, threads=1 if workers.count else 2) as indexer:
        yield (run := Run(store, indexer, workers, extraction, total, progress))
    run.report.note = str(indexer.outage or "")
    if total > _BULK_BYTES:
        store.after_bulk()
    anchor_quotes(store)


class Run:
    def __init__(
        self,
        store: Store,
        indexer: Indexer,
        workers: Workers,
        extraction: Extraction,
        total: int,
        progress: Progress | None,
    ) -> None:
        self.report = AddReport()
        self._catalogue = store.catalogue
        self._indexer = indexer
        self._workers = workers
        self._extraction = extraction
        self._progress = progress
        self._total = total
        self._done = 0

    def carry_out(self, plans: list[Plan]) -> None:
        report = self.report
        self._catalogue.put_roots([plan.root for plan in plans if plan.has_files or not plan.listing.skipped])
        for plan in plans:
            report.skipped += plan.listing.skipped
            report.ignored += plan.listing.ignored
            for file in plan.as_before:
                self._report_problems(file)
        to_read = [entry for plan in plans for entry in plan.to_read]
        files = [(file, size) for file, size in to_read if suffix_of(file.path) not in ROW_SUFFIXES]
        for outcomes, size in self._workers.map(partial(prepare_files, self._extraction), batched(files)):
            self.write([self._settle(outcome) for outcome in outcomes])
            self._advance(size)
        for file, size in to_read:
            if suffix_of(file.path) in ROW_SUFFIXES:
                self.sync_rows(file, read_rows(file.path), size)
        # Last, so that a renamed file is never absent in between.
        for plan in plans:
            report.removed += self._catalogue.remove_files(plan.to_remove, plan.roots_to_forget)
        report.unchanged = max(
            0,
            sum(self._catalogue.count(plan.scope, only_synced=True) for plan in plans) - report.added - report.changed,
        )

    def _settle(self, outcome: Outcome) -> tuple[FileState, list[NewSource]]:
        file, source, problem = outcome
        if source:
            return file, [source]
        if problem is None or isinstance(problem, EmptyFile):
            self.report.removed += self._catalogue.remove_rows(file, [""])
        return self._with_problems(file, [problem] if problem else [], kept=bool(self._catalogue.row_digests(file))), []

    def sync_rows(self, file: FileState, rows: Iterator[Document | UnreadableFile], size: int) -> None:
        unseen = self._catalogue.row_digests(file)
        problems: list[UnreadableFile] = []

        def changed_rows() -> Iterator[tuple[Document, int]]:
            try:
                for row in rows:
                    if isinstance(row, UnreadableFile):
                        problems.append(row)
                    elif row.row_id not in unseen or not unseen.pop(row.row_id).startswith(
                        digest_of(row, self._extraction)
                    ):
                        yield row, len(row.text.encode())
            except UnreadableFile as problem:
                problems.append(problem)

        left = size
        for sources, read in self._workers.map(partial(prepare_rows, self._extraction), batched(changed_rows())):
            self.write([(file._replace(stamp=""), sources)])
            self._advance(min(read, left))
            left -= min(read, left)
        # A row that cannot be read now may be one of those not seen, so nothing leaves until the file is sound.
        if all(isinstance(problem, EmptyFile) for problem in problems):
            self.report.removed += self._catalogue.remove_rows(file, list(unseen))
            unseen.clear()
        if any(isinstance(problem.__cause__, OSError) for problem in problems):
            file = file._replace(stamp="")
        self.write([(self._with_problems(file, problems, kept=bool(unseen)), [])])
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

    def write(self, batch: list[tuple[FileState, list[NewSource]]]) -> None:
        changes = self._catalogue.write(batch)
        self.report.added += changes["added"]
        self.report.changed += changes["changed"]
        if changes["added"] or changes["changed"]:
            self._indexer.follow()

    def _advance(self, size: int) -> None:
        self._done += size
        if self._progress:
            self._progress(self._done, self._total)
