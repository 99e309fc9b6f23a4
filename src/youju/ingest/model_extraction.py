"""Have a model read passages for relations and claims. Only what the passage's own words carry is kept."""

from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import NamedTuple

from youju.graph.relation_types import relation_types
from youju.graph.settings import user_relations
from youju.ingest.model_findings import grounded, prompt_for
from youju.ingest.report import Progress
from youju.models.caller import Caller, Prompt
from youju.models.failures import ModelUnavailable
from youju.models.usage import Usage
from youju.store.model_work import Outcome
from youju.store.records import Passage, Scope
from youju.store.store import Store

_PASSAGES_SAMPLED = 200
# A guess at a reply's size, as a share of the most that it may be.
_USUAL_REPLY = 0.3
_FAILURES_IN_A_ROW = 8


class Limits(NamedTuple):
    max_tokens: int
    workers: int
    retry: bool


@dataclass(frozen=True)
class Estimate:
    passages: int
    tokens: int


@dataclass(frozen=True)
class ExtractReport:
    read: int  # Passages, in this run.
    moderated: int
    failed: int
    left: int
    relations: int  # Added, claims included.
    discarded: int  # Findings that the passage's words did not carry.
    usage: Usage
    stopped: str  # Why the models could not go on; empty when all was read or the cap was met.
    moderated_sources: tuple[str, ...]


def _waiting(store: Store, scope: Scope, retry: bool) -> list[int]:
    done = {id_ for id_, outcome in store.model_work.outcomes().items() if outcome == "read" or not retry}
    return [id_ for id_ in store.passages.ids(scope) if id_ not in done]


def estimate(store: Store, scope: Scope, *, retry: bool) -> Estimate:
    waiting, types = _waiting(store, scope, retry), relation_types(user_relations(store.shelf))
    sample = [prompt_for(one, types) for one in store.passages.get(waiting[:: len(waiting) // _PASSAGES_SAMPLED + 1])]
    tokens = sum(prompt.tokens + _USUAL_REPLY * prompt.reply_tokens for prompt in sample)
    return Estimate(len(waiting), round(tokens * len(waiting) / max(len(sample), 1)))


def extract(store: Store, scope: Scope, caller: Caller, limits: Limits, progress: Progress | None) -> ExtractReport:
    caller.models("extract")
    waiting, run = _waiting(store, scope, limits.retry), _Run(store, caller)
    running: dict[Future[None], int] = {}

    def settle() -> None:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            del running[future]
            future.result()
        if progress:
            progress(len(run.outcomes), len(waiting))

    # Leaving the block waits for the calls under way, so that even an interrupted run keeps what it paid for.
    with ThreadPoolExecutor(limits.workers) as pool:
        for passage in (passage for id_ in waiting for passage in store.passages.get([id_])):
            prompt = prompt_for(passage, run.types)
            most = prompt.tokens + prompt.reply_tokens
            while len(running) >= limits.workers or (
                running and caller.usage.tokens + sum(running.values()) + most > limits.max_tokens
            ):
                settle()
            if run.stopped or caller.usage.tokens + most > limits.max_tokens:
                break
            running[pool.submit(run.read, passage, prompt)] = most
        while running:
            settle()
    counts = Counter(outcome for outcome, _ in run.outcomes)
    return ExtractReport(
        counts["read"],
        counts["moderated"],
        counts["failed"],
        len(waiting) - len(run.outcomes),
        sum(run.added),
        sum(run.discarded),
        caller.usage,
        run.stopped,
        tuple(sorted({source for outcome, source in run.outcomes if outcome == "moderated"})),
    )


class _Run:
    """Shared by the threads, which only append to its lists."""

    def __init__(self, store: Store, caller: Caller) -> None:
        self.types = relation_types(user_relations(store.shelf))
        self.outcomes: list[tuple[Outcome, str]] = []
        self.added: list[int] = []
        self.discarded: list[int] = []
        self.stopped = ""
        self._store = store
        self._caller = caller

    def read(self, passage: Passage, prompt: Prompt) -> None:
        store = self._store
        try:
            reply, model = self._caller.ask("extract", prompt, keep_if=lambda _: False)
        except ModelUnavailable as error:
            self._fail(passage, error)
            return
        rows, discarded = grounded(reply, passage, store.graph(Scope()).names_in(passage.source_id), self.types)
        with store.writing():
            if store.model_work.record(passage.id, "read", str(model)):
                self.added.append(store.graph_writer.add_from_model(passage.source_id, str(model), rows))
        self.discarded.append(discarded)
        self.outcomes.append(("read", passage.source))

    def _fail(self, passage: Passage, error: ModelUnavailable) -> None:
        """Only a failure that this text caused is recorded. Any other would meet every passage alike."""
        if {"moderated", "reply", "request"}.isdisjoint(error.failures):
            self.stopped = str(error)
            return
        outcome: Outcome = "moderated" if "moderated" in error.failures else "failed"
        if outcome == "moderated" or "reply" in error.failures or any(one == "read" for one, _ in self.outcomes):
            with self._store.writing():
                self._store.model_work.record(passage.id, outcome, "")
        self.outcomes.append((outcome, passage.source))
        latest = [one for one, _ in self.outcomes[-_FAILURES_IN_A_ROW:]]
        if latest == ["failed"] * _FAILURES_IN_A_ROW or (
            outcome == "failed" and "read" not in latest and "request" in error.failures
        ):
            self.stopped = str(error)
