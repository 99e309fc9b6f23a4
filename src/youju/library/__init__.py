"""The library: one object through which everything is done. It wires the parts and holds no logic."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Self

from youju import extras
from youju.errors import MissingFolder, SearchUnavailable
from youju.governance.people import OWNER, Person
from youju.search.options import checked_limit, collection_name, scope_of
from youju.settings import DEFAULT_COLLECTION, default_library
from youju.store.engines import location_of, require_library
from youju.store.records import Scope
from youju.store.store import Store, View

# Each part is imported when first used, so that a search from a new process loads only what it needs.
if TYPE_CHECKING:
    import threading

    from youju.answer.ask import Turn
    from youju.answer.evaluation import Evaluation
    from youju.answer.types import Answer
    from youju.evidence.draft import DraftReport
    from youju.evidence.verify import Verdict
    from youju.ingest.excerpts import Excerpt
    from youju.ingest.received import Existing, Upload
    from youju.ingest.report import AddReport, Progress
    from youju.library.agent import Agent
    from youju.library.federation import Federation
    from youju.library.files import Files
    from youju.library.graph import Graph
    from youju.library.memory import Memories
    from youju.library.models import Models
    from youju.library.overview import Overview
    from youju.library.pages import Pages
    from youju.library.review import Review
    from youju.library.tokens import Tokens
    from youju.models.caller import Caller
    from youju.search.hits import Hits
    from youju.search.locate import Location
    from youju.search.phrases import Concordance
    from youju.store.catalogue import Source, SourceText
    from youju.store.health import Health

PathLike = str | os.PathLike[str]
Collections = str | Sequence[str] | None

_CATCH_UP_SECONDS = 3


class Library:
    """A folder that holds copies of the sources' text and an index of them. It is created when absent.
    Given a `postgresql://` address instead, it keeps them in PostgreSQL and OpenSearch.

    One library may be used by many threads and processes at once. Where a method takes `collection`, it is a name or
    several names, and `within` is a file or folder that has been added. With `offline`, no model is called.
    A write waits up to `patience` seconds for another.
    """

    def __init__(self, path: PathLike | None = None, *, offline: bool = False, patience: float = 60) -> None:
        self.person = OWNER
        self._offline = offline
        # The folder, or the address as it was given. `place` is for showing, and holds no password.
        self.path = location_of(default_library() if path is None else path)
        self._store = Store(self.path, patience)
        self.place = self._store.place

    @classmethod
    def existing(cls, path: PathLike) -> Self:
        """Opens one, and never creates it."""
        require_library(location_of(path))
        return cls(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def seen_by(self, person: Person) -> Library:
        """The same library, with that person's rights."""
        from copy import copy

        seen = copy(self)
        seen.person = person
        return seen

    def close(self) -> None:
        self._store.close()

    @property
    def graph(self) -> Graph:
        """Entities and relations. `graph.of(collection)` sees only some collections."""
        from youju.library.graph import Graph

        return Graph(self._store, self.person)

    @property
    def review(self) -> Review:
        """The queue of everything that needs a person, and the log of what they decided."""
        from youju.library.review import Review

        self.person.require("librarian")
        return Review(self._store, self.person)

    @property
    def memory(self) -> Memories:
        """The memories of the repository that holds the working folder, and the global ones. See `memory.of`."""
        from youju.library.memory import Memories
        from youju.memory.context import Context, project_of

        self.person.require("reader")
        return Memories(
            self._store,
            Context("" if self.person.name else project_of("."), owner=self.person.name),
            offline=self._offline,
            scope=self._scope(None),
        )

    @property
    def models(self) -> Models:
        """The configured models, their token counts, and the passes `extract` and `embed`."""
        from youju.library.models import Models

        return Models(self._store, self.person, offline=self._offline)

    def pages(self, collection: Collections = None, *, memories: Memories | None = None) -> Pages:
        """Entities' profiles and pages. Given `library.memory`, they include what it remembers."""
        from youju.library.pages import Pages

        context = memories.context if memories else None
        return Pages(self._store, self._scope(collection), context, self.person, offline=self._offline)

    def agent(self, *, test: bool = False) -> Agent:
        """Fuxi, which does tasks under a constitution. In `test` mode it keeps its log in a library beside this one."""
        from youju.library.agent import Agent

        trial = Library(self._store.engines.trial) if test else None
        return Agent(self, self._store, trial, (trial or self)._store, offline=self._offline)

    @property
    def federation(self) -> Federation:
        """Other libraries' agents. It needs the extra `federation`."""
        self.person.require("administrator")
        extras.require("federation")
        from youju.library.federation import Federation

        return Federation(self, self._store, offline=self._offline)

    @property
    def tokens(self) -> Tokens:
        from youju.library.tokens import Tokens

        self.person.require("administrator")
        return Tokens(self._store)

    @property
    def files(self) -> Files:
        """The library's constitution, relations.toml, dimensions and knowledge."""
        from youju.library.files import Files

        self.person.require("administrator")
        return Files(self._store.shelf)

    def copy(self, place: PathLike) -> int:
        """Copy everything to a new folder or address, verify it, and count the rows. Others may go on writing."""
        self.person.require("administrator")
        rows = self._store.copy_to(target := location_of(place))
        try:
            with Library(target) as copy:
                copy.doctor()
        except SearchUnavailable as error:
            raise SearchUnavailable(
                f"The copy is whole, and only its index is missing. {error.english}",
                f"副本已完整写入，只是尚未建立索引。{error.chinese}",
            ) from error
        return rows

    def keep_indexed(self, stop: threading.Event) -> None:
        """Until `stop` is set, index whatever was stored while OpenSearch was away. A folder needs none of this."""
        while self._store.engines.is_shared and not stop.wait(_CATCH_UP_SECONDS):
            self._store.catch_up()

    def quoting(self) -> Library:
        """The same library, as a guest with no model has it: it only quotes, and asking changes nothing."""
        seen = self.seen_by(self.person._replace(role="guest"))
        seen._offline = True
        return seen

    def add(
        self,
        *paths: PathLike,
        collection: str | None = None,
        prune: bool = False,
        graph: bool = True,
        progress: Progress | None = None,
    ) -> AddReport:
        """Add files, folders and JSONL rows, or bring them up to date. With no path, sync all that was added before.

        A path that is missing, unreadable or newly empty raises MissingFolder and changes nothing, unless `prune`.
        """
        from youju.ingest.sync import SyncOptions, sync

        self.person.require_all()
        return sync(self._store, paths, SyncOptions(collection_name(collection), prune, graph, progress))

    def watch(
        self,
        *paths: PathLike,
        collection: str | None = None,
        prune: bool = False,
        graph: bool = True,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> Iterator[AddReport | MissingFolder]:
        """Like `add`, again at every change, until `stop` is set. `prune` applies to the first sync alone."""
        from youju.ingest.sync import SyncOptions
        from youju.ingest.watch import watch

        self.person.require_all()
        return watch(self._store, paths, SyncOptions(collection_name(collection), prune, graph, progress), stop)

    def receive(
        self, name: str, data: Iterator[bytes], *, collection: str | None = None, existing: Existing = "replace"
    ) -> Upload:
        """Add a file's bytes, as the source `uploads/NAME`. A name in use is replaced, refused, or kept beside it."""
        from youju.ingest.received import receive_file

        self.person.require("librarian")
        named = collection_name(collection)
        within = self._scope(named).collections[0] if self.person.collections else named or DEFAULT_COLLECTION
        return receive_file(self._store, within, name, data, existing)

    def collections(self) -> list[str]:
        return [one for one in self._store.catalogue.collections() if one in (self.person.collections or [one])]

    def sources(
        self,
        *,
        collection: Collections = None,
        within: PathLike | None = None,
        containing: str = "",
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Source]:
        """`containing` is part of a label or a title."""
        return self._store.catalogue.sources(
            self._scope(collection, within),
            containing,
            offset,
            2**62 if limit is None else checked_limit(limit),
        )

    def excerpt(
        self,
        source: str,
        start: int = 0,
        end: int = 0,
        *,
        collection: Collections = None,
        file: str = "",
        reach: int = 3000,
    ) -> Excerpt:
        """A span of a source, with up to `reach` characters on either side."""
        from youju.ingest.excerpts import excerpt

        return excerpt(self._store, self._scope(collection), source, file, start, end, reach)

    def overview(self) -> Overview:
        """Counts that are quick to take, and each role's models."""
        from youju.library.overview import overview

        return overview(self._store, self._scope(None), self.models.roles(), self.caveat())

    def source(self, name: PathLike, *, collection: Collections = None) -> SourceText:
        """A source with its stored text, by label, by the end of its label, or by path."""
        from youju.ingest.lookup import find_source

        return self._store.catalogue.whole(find_source(self._store, os.fspath(name), self._scope(collection)))

    def remove(self, *names: PathLike, collection: Collections = None) -> int:
        """Remove sources, or all that came from a file or folder, and say how many left. Files are not touched."""
        from youju.ingest.lookup import remove

        self.person.require("librarian")
        return remove(self._store, [os.fspath(name) for name in names], self._scope(collection))

    def search(
        self, query: str, limit: int = 10, *, collection: Collections = None, within: PathLike | None = None
    ) -> Hits:
        """The matching sentence of each of the best passages. Words in "…" must appear as a phrase."""
        from youju.search.hits import search

        view = self._view(collection, within)
        if self._store.vectors.embedder():
            self._with_models(view)
        return search(query, view, checked_limit(limit))

    def concordance(
        self,
        phrase: str,
        *,
        collection: Collections = None,
        within: PathLike | None = None,
        source: str = "",
        limit: int | None = None,
    ) -> Concordance:
        """Every occurrence of a phrase, in context. `source` and `limit` narrow the list, and not the counts."""
        from youju.search.phrases import concordance

        return concordance(
            phrase, self._view(collection, within), source, None if limit is None else checked_limit(limit)
        )

    def locate(
        self, quotation: str, limit: int = 5, *, collection: Collections = None, within: PathLike | None = None
    ) -> list[Location]:
        """Where a quotation comes from, exact or half remembered, and how it differs from the source."""
        from youju.search.locate import locate

        return locate(quotation, self._view(collection, within), checked_limit(limit))

    def ask(
        self,
        question: str,
        *,
        history: Sequence[Turn] | None = None,
        collection: Collections = None,
        within: PathLike | None = None,
    ) -> Answer:
        """The sources' own sentences that answer the question, or a model's that they support, or `no_evidence`.

        `history` holds the earlier answers or questions of a conversation, oldest first.
        """
        from youju.answer.ask import ask

        view = self._view(collection, within)
        return ask(question, view, history or (), caller=self._with_models(view), may_propose=self.person.may("reader"))

    def verify(self, claim: str, *, collection: Collections = None, within: PathLike | None = None) -> Verdict:
        """Whether the sources support a statement, contradict it, or leave it unknown. It calls no model."""
        from youju.evidence.verify import verify

        return verify(claim, self._view(collection, within))

    def verify_draft(self, path: PathLike, *, collection: Collections = None) -> DraftReport:
        """A verdict on each sentence of a file, and on the wording of each quotation in it."""
        from youju.evidence.draft import verify_draft

        return verify_draft(os.fspath(path), self._view(collection, None))

    def verify_text(self, text: str, *, collection: Collections = None) -> DraftReport:
        """Like `verify_draft`, for pasted text."""
        from youju.evidence.draft import verify_text

        return verify_text(text, self._view(collection, None))

    def evaluate(self, golden: PathLike, *, collection: Collections = None) -> Evaluation:
        """Score the library on a file of questions whose answers are known."""
        from youju.answer.evaluation import evaluate

        return evaluate(os.fspath(golden), self._store, self._scope(collection))

    def caveat(self) -> str:
        """Why finding nothing just now would not mean that the sources lack it; "" when it would."""
        return self._view(None, None).caveat

    def doctor(self) -> Health:
        """Check the stored text, and rebuild the index if it is missing or damaged."""
        return self._store.check()

    def _with_models(self, view: View) -> Caller:
        from youju.models.caller import Caller
        from youju.search.meaning import query_vector

        caller = Caller(self._store, offline=self._offline, is_question=True, person=self.person.name)
        view.embed = lambda text: query_vector(text, view, caller)
        return caller

    def _view(self, collection: Collections, within: PathLike | None) -> View:
        return self._store.view(self._scope(collection, within))

    def _scope(self, collection: Collections, within: PathLike | None = None) -> Scope:
        return scope_of(self._store, collection, within, self.person.collections)
