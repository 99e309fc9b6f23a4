"""What people decide about the graph, and what each decision does to it."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from youju.errors import InvalidInput
from youju.governance.queue import Item, item_id
from youju.graph.keys import name_key, relation_key
from youju.graph.model import Entity, Relation
from youju.graph.network import Network, evidence_of
from youju.graph.resolve import the_entity
from youju.language import say
from youju.store.graph_reader import Cited, Uncited
from youju.store.records import End, QuotePlace, RelationRow

CORRECTION = "correction"
# Finds a quotation: anywhere, or in the source with this id at this offset.
QuoteSearch = Callable[[str, int | None, int | None], QuotePlace | None]


class RelationReview:
    """Handles relations, those whose quote is lost, and readers' corrections."""

    def __init__(self, network: Network, find_quote: QuoteSearch) -> None:
        self._network = network
        self._store = network.store
        self._find_quote = find_quote
        self._rows: dict[str, list[Cited]] = {}

    def waiting(self) -> list[Item]:
        return [item for item, _ in self._uncited.values()] + list(self._corrections.values())

    def find(self, item_id: str) -> Item | None:
        if item_id in self._uncited:
            return self._uncited[item_id][0]
        if rows := self._rows_of(item_id):
            return item_of(self._network.relation(rows), item_id)
        return self._corrections.get(item_id)

    def apply(self, decision_id: int, item: Item, action: str, changes: Mapping[str, str]) -> None:
        writer = self._store.graph_writer
        rows = self._rows_of(item.details.get("relation", item.id))
        lost = self._uncited[item.id][1] if item.id in self._uncited else None
        if item.kind == CORRECTION:
            # Accepting a reader's correction rejects the relation that it disputes, if there is one.
            if action == "reject" or (action == "confirm" and not rows):
                return
            action = "reject" if action == "confirm" else action
        if action != "confirm":
            writer.overrule(decision_id, [one.row.key for one in rows] + ([lost.row.key] if lost else []))
        if action == "reject":
            return
        if "quote" in changes and (rows or lost):
            row, places = lost.row if lost else rows[0].row, [self._located(changes["quote"], None, None)]
        elif rows:
            shown = next(one for one in rows if evidence_of(one) == item.evidence[0])
            # Each collection that has the very words gets it, since some readers see only that one.
            alike = {one.collection: one for one in [*rows, shown] if one.row.quote == shown.row.quote}
            row, places = (
                shown.row,
                [self._located(one.row.quote, one.source_id, one.row.start) for one in alike.values()],
            )
        else:
            raise InvalidInput(
                f"{item.id} has no quote in the library. Reject it, or correct it with --quote and the source's words.",
                f"{item.id} 在文库中没有引文。请驳回，或用 --quote 给出资料中的原文加以更正。",
            )
        for place in places:
            writer.state(decision_id, self._corrected(row, changes)._replace(tier="A"), place)

    def _corrected(self, row: RelationRow, changes: Mapping[str, str]) -> RelationRow:
        subject, predicate, object_ = row.subject, row.predicate, row.object
        if "reverse" in changes:
            subject, object_ = object_, subject
        if wording := changes.get("predicate"):
            predicate, backwards = self._network.types.read(wording) or (wording, False)
            subject, object_ = (object_, subject) if backwards else (subject, object_)
        subject, object_ = self._end(changes.get("subject"), subject), self._end(changes.get("object"), object_)
        if subject.type == "value" or subject[:2] == object_[:2]:
            raise InvalidInput(
                "A relation runs from an entity to something else. Give another --subject or --object.",
                "关系须由一个实体指向另一事物。请另给 --subject 或 --object。",
            )
        return row._replace(
            key=relation_key(subject, predicate, object_), subject=subject, predicate=predicate, object=object_
        )

    def _end(self, name: str | None, before: End) -> End:
        if name is None:
            return before
        if before.type != "value" and (self._network.identities.named(name_key(name)) or "#" in name):
            entity = the_entity(name, self._network.identities)
            key, _, qualifier = entity.id.partition("#")
            return End(key, qualifier, entity.name, entity.type)
        return End(name_key(name), "", name, before.type)

    def _located(self, quote: str, source_id: int | None, start: int | None) -> QuotePlace:
        if found := self._find_quote(quote, source_id, start):
            return found
        raise InvalidInput(
            "No source has those words. Find the exact ones with `youju locate`.",
            "没有资料含有这些文字。请先用 `youju locate` 找到确切的原文。",
        )

    def _rows_of(self, key: str) -> list[Cited]:
        """Every row of the relation, under whichever of its entities' names."""
        if key not in self._rows:
            network, self._rows[key] = self._network, []
            for triple in network.triples(network.graph.relations_keyed([key])):
                self._rows[key] += network.triples_between(triple[0], triple[2])[triple]
        return self._rows[key]

    @cached_property
    def _uncited(self) -> dict[str, tuple[Item, Uncited]]:
        items = {}
        for one in self._network.graph.unsettled():
            row, was_found = one.row, one.known_sources is not None
            triple = f"{row.subject.name} —{self._network.types[row.predicate].label}→ {row.object.name}"
            fault = say("has left", "已不在") if was_found else say("was not found in", "未见于")
            home = say(f"collection {one.collection}", f"文集 {one.collection}")
            home = say(f"{row.home}, in {home}", f"{home} 中的 {row.home}") if row.home else home
            summary = say(
                f"{triple}: its quote “{row.quote}” {fault} {home}", f"{triple}：引文“{row.quote}”{fault} {home}"
            )
            item = Item(item_id(row.key, row.quote), "stale_quote" if was_found else "missing_quote", summary)
            items[item.id] = item, one
        return items

    @cached_property
    def _corrections(self) -> dict[str, Item]:
        if self._network.graph.scope.collections:
            return {}  # A reader may have quoted any collection.
        records = self._store.records
        decided = {decision.item for decision in records.standing(["confirm", "reject", "correct"])}
        items = {}
        for proposal in records.proposals():
            if proposal.kind == CORRECTION and proposal.id not in decided:
                details = json.loads(proposal.details)
                summary = say("A reader says: ", "读者指出：") + details["text"]
                rows = self._rows_of(details.get("relation", ""))
                disputed = [self._network.relation(rows)] if rows else []
                summary += "".join(
                    say(f" (confirming this rejects {one})", f"（确认此意见即驳回：{one}）") for one in disputed
                )
                items[proposal.id] = Item(
                    proposal.id, CORRECTION, summary, disputed[0].evidence if disputed else (), details
                )
        return items


def item_of(relation: Relation, found_by: str = "") -> Item:
    return Item(
        found_by or relation.id, "relation", str(relation), relation.evidence, is_confirmed=relation.tier == "A"
    )


def undecided(
    network: Network, source_id: int | None, entity: Entity | None, predicates: frozenset[str], limit: int | None
) -> list[Item]:
    if limit and source_id is None and entity is None:
        # A page of the queue must not cost a reading of the whole graph.
        rows = network.graph.relations_keyed(set(network.graph.unreviewed(predicates, 2 * limit)))
        # The same relation may be confirmed or curated under another of its entities' names.
        found = {triple: network.triples_between(triple[0], triple[2])[triple] for triple in network.triples(rows)}
        relations = network.relations_from(found)
    else:
        relations = network.select(source_id, entity, predicates)
    return [item_of(relation) for relation in relations if relation.tier == "B"][:limit]


def checked_changes(**given: str | None) -> dict[str, str]:
    changes = {name: value.strip() for name, value in given.items() if value is not None}
    if not changes or not all(map(name_key, changes.values())):
        raise InvalidInput(
            "Say what to change, in words: --subject, --predicate, --object, --reverse or --quote.",
            "请说明要改什么：--subject、--predicate、--object、--reverse 或 --quote。",
        )
    return changes


def merging(entity: Entity, into: Entity) -> Item:
    if entity.id == into.id:
        raise InvalidInput(f"Both names already mean {into}. Nothing to merge.", f"两个名字都已指 {into}，无须合并。")
    if (entity.type == "title") != (into.type == "title"):
        raise InvalidInput(
            "A title is borne by many, and never merges into one of them. Correct the single relations instead.",
            "称谓为多人共用，不能并入某一实体。请改为逐条更正关系。",
        )
    details = {"entity": entity.id, "into": into.id}
    return Item(item_id("merge", details), "entity", f"{entity} = {into}", details=details)


def splitting(network: Network, entity: Entity, aliases: Sequence[str], source_ids: Sequence[int], label: str) -> Item:
    """Some of its names belong to another entity, or in some sources the name is a namesake's."""
    identities = network.identities
    unknown = {name_key(alias) for alias in aliases} - set(map(name_key, entity.aliases))
    unknown_sources = set(source_ids) - identities.sources_of(entity.id)
    if unknown or unknown_sources or not (aliases or source_ids) or (source_ids and not name_key(label)):
        known = ", ".join(entity.aliases) or say("none", "无")
        raise InvalidInput(
            f"To split {entity}, give --alias with one of its aliases ({known}), or --source with a source that "
            "names it and --as with a word that tells the namesake apart.",
            f"要拆分 {entity}，请用 --alias 给出它的别名（{known}），"
            "或用 --source 给出提到它的资料，并用 --as 给出区分同名者的词。",
        )
    sources = [network.store.catalogue.fingerprint(source_id) for source_id in source_ids]
    details = {
        "keys": identities.keys_of(entity.id),
        "aliases": [*map(name_key, aliases)],
        "sources": sources,
        "label": label,
    }
    parts = [*aliases, *(f"{entity.name} ({label}) @ {source[1]}" for source in sources)]
    return Item(item_id("split", details), "entity", f"{entity} ≠ {', '.join(parts)}", details=details)
