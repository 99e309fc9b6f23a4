"""The library's review queue. It wires each kind of item to its handler and holds no logic."""

from collections.abc import Sequence
from functools import partial

from youju.agent.approvals import TaskReview
from youju.agent.proposals import ProposalReview
from youju.governance import audit
from youju.governance.people import Person
from youju.governance.queue import Decision, Handler, Item, Queue
from youju.graph.curation import RelationReview, checked_changes, merging, splitting, undecided
from youju.graph.network import Network
from youju.graph.resolve import the_entity
from youju.ingest.anchors import QuoteFinder
from youju.ingest.lookup import find_source
from youju.memory.review import MemoryReview
from youju.search.options import checked_limit
from youju.store.records import Scope
from youju.store.store import Store


class Review:
    """Every decision enters the audit log, and can be undone. One that covers several items covers all or none."""

    def __init__(self, store: Store, person: Person) -> None:
        self._store = store
        self._person = person
        self._scope = Scope(person.collections)

    def waiting(self) -> list[Item]:
        """Paused tasks, proposals, pending memories, relations whose quote is lost, and readers' corrections."""
        return self._queue().waiting()

    def relations(
        self,
        *,
        entity: str | None = None,
        source: str | None = None,
        relation: Sequence[str] = (),
        limit: int | None = 20,
    ) -> list[Item]:
        """Extracted relations that nobody has decided."""
        network = self._network()
        of = None if entity is None else the_entity(entity, network.identities)
        source_id = None if source is None else find_source(self._store, source, self._scope)
        return undecided(network, source_id, of, network.predicates(relation), limit)

    def items(
        self,
        *,
        entity: str | None = None,
        source: str | None = None,
        relation: Sequence[str] = (),
        limit: int | None = 20,
    ) -> list[Item]:
        """What waits, and then undecided relations. A filter leaves only relations."""
        waiting, limit = (
            [] if entity or source or relation else self.waiting(),
            None if limit is None else checked_limit(limit),
        )
        return (waiting + self.relations(entity=entity, source=source, relation=relation, limit=limit))[:limit]

    def confirm(self, *ids: str) -> list[Decision]:
        return self._queue().decide(ids, "confirm", {})

    def reject(self, *ids: str) -> list[Decision]:
        return self._queue().decide(ids, "reject", {})

    def correct(
        self,
        *ids: str,
        subject: str | None = None,
        predicate: str | None = None,
        object: str | None = None,
        reverse: bool = False,
        quote: str | None = None,
    ) -> list[Decision]:
        """Replace a relation with a confirmed one that differs in the given ways."""
        changes = checked_changes(
            subject=subject, predicate=predicate, object=object, quote=quote, reverse="yes" if reverse else None
        )
        return self._queue().decide(ids, "correct", changes)

    def merge(self, entity: str, into: str) -> Decision:
        self._person.require_all()
        identities = self._network().identities
        return self._queue().record(merging(the_entity(entity, identities), the_entity(into, identities)), "merge")

    def split(
        self, entity: str, *, aliases: Sequence[str] = (), sources: Sequence[str] = (), label: str = ""
    ) -> Decision:
        """Part an entity from some aliases, or from its namesake in some sources, who is then told apart by `label`."""
        self._person.require_all()
        network = self._network()
        source_ids = [find_source(self._store, source, self._scope) for source in sources]
        item = splitting(network, the_entity(entity, network.identities), aliases, source_ids, label)
        return self._queue().record(item, "split")

    def undo(self, *decisions: int) -> list[Decision]:
        """With no number, undoes the latest decision, or all that were made in one go."""
        return self._queue().undo(decisions)

    def history(self) -> list[Decision]:
        return self._queue().history()

    def verify(self) -> audit.AuditReport:
        """Check the audit log's chain, and every decision against it."""
        self._person.require_all()
        with self._store.reading():
            return audit.verify(self._store)

    def _network(self) -> Network:
        return Network(self._store, self._scope)

    def _queue(self) -> Queue:
        store, name = self._store, self._person.name
        network = Network(store, self._scope, shares=False)
        handlers: list[Handler] = [
            MemoryReview(store, name),
            RelationReview(network, partial(QuoteFinder(store).find, self._scope)),
        ]
        if self._person.may("administrator"):
            handlers[:0] = [TaskReview(store, name or None), ProposalReview(store)]
        only_own = not self._person.may("administrator")
        return Queue(store, handlers, name, only_own=only_own, collections=self._person.collections)
