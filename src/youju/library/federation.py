"""The library among other agents. It wires the parts and holds no logic."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from youju.agent.record import Task
from youju.agent.tools import Result
from youju.federation import exchanges, gateway, peers, routing
from youju.federation.engine import Engine, Job, delegate, reply_of
from youju.federation.offers import Needs, Offer, Request
from youju.federation.replies import Delivery
from youju.library.agent import Remote
from youju.memory.context import one_of
from youju.models.caller import Caller
from youju.store.store import Store

if TYPE_CHECKING:
    from youju.library import Library


class Federation:
    def __init__(self, library: Library, store: Store, *, offline: bool) -> None:
        self._library = library
        self._store = store
        self._offline = offline

    def read(self, text: str) -> gateway.Reading:
        """What the gateway makes of a message or a plain request. Nothing is sent."""
        known = peers.read_settings().peers if peers.has_peers() else ()
        return gateway.read(text, self._library.agent().dimensions(), known, Caller(self._store, offline=self._offline))

    def send(
        self, text: str, *, dimensions: Sequence[str] = (), family: str = "", version: str = "", context_length: int = 0
    ) -> Delivery:
        """Where the gateway is in doubt and no `dimensions` are given, nothing is sent and `candidates` is filled."""
        reading = self.read(text)
        message = replace(reading.message, dimensions=tuple(dimensions) or reading.message.dimensions)
        if reading.similarity < gateway.ACTIVATES and not dimensions:
            return Delivery(message.printed(), (), {}, reading.candidates)
        if message.subject == "self":
            task = self._library.agent().run(message.task, dimensions=message.dimensions, guidance=message.guidance)
            reply = reply_of(task)
            waiting = f"{task.question.text} (youju run --resume {task.id})" if task.question else ""
            return Delivery(message.printed(), (reply.model_copy(update={"note": waiting or task.note}),), {})
        needs = Needs(family=family[:300], version=version[:300], context_length=context_length)
        return routing.deliver(self._store, peers.read_settings(), message, Request(needs=needs))

    def delegate(self, text: str, via: Sequence[str]) -> Result:
        return delegate(self._store, peers.read_settings(), text, via)

    def peers(self) -> tuple[list[Offer], dict[str, str]]:
        return routing.survey(self._store, peers.read_settings())

    def add_key(self, peer: str, key: str | None = None) -> str:
        """Makes a key, or takes the one that the peer made. Older keys hold until they are retired."""
        return peers.add_key(_known(peer), key)

    def retire_keys(self, peer: str) -> None:
        peers.retire_keys(_known(peer))

    def log(self) -> list[exchanges.Exchange]:
        return exchanges.logged(self._store)

    def engine(self) -> Engine:
        return Engine(self._store, self._run, offline=self._offline)

    def _run(self, job: Job) -> Task:
        with TemporaryDirectory() as empty:
            return (
                self._library.seen_by(job.asker)
                .agent()
                .run(
                    job.message.task,
                    workspace=empty,
                    tags=[job.asker.name],
                    dimensions=job.message.dimensions,
                    guidance=job.message.guidance,
                    remote=Remote(job.tools, job.steps, job.via),
                )
            )


def _known(peer: str) -> str:
    return one_of("peer", peer, tuple(peers.read_settings().peers))
