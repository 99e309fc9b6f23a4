"""Describe namesakes so that a reader can choose between them."""

from collections.abc import Sequence
from dataclasses import replace

from youju.graph.keys import name_key
from youju.graph.model import Entity, Relation
from youju.graph.network import Network
from youju.graph.relation_types import CLAIM
from youju.language import say

_RELATIONS_READ = 30


def told_apart(choices: Sequence[Entity], network: Network) -> tuple[Entity, ...]:
    """Where years do not tell one from its namesakes, its detail gains a relation that none of them has."""
    described = []
    for one in choices:
        rivals = [other for other in choices if name_key(other.name) == name_key(one.name) and other.id != one.id]
        # With nothing else to go by, an entity's detail is its id in the table.
        detail = "" if one.id.endswith(f"#@{one.detail}") else one.detail
        if rivals and "#" not in one.id and not detail:
            # It gathers every unqualified mention, so no one relation describes it.
            detail = say("as the documents name it, namesakes not told apart", "文档中所称，未区分同名者")
        elif rivals and (not any(map(str.isdigit, detail)) or any(other.detail == detail for other in rivals)):
            shared = {tie for other in rivals for tie in _ties(other, network)}
            tie = next((tie for tie in _ties(one, network) if tie not in shared), "")
            detail = say(", ", "，").join(filter(None, (detail, tie)))
        described.append(replace(one, detail=detail))
    return tuple(described)


def _ties(entity: Entity, network: Network) -> list[str]:
    relations = network.relations_from(network.triples_of([entity.id]), _RELATIONS_READ)
    # A teacher places a person best, and then a pupil.
    relations.sort(key=lambda one: (one.predicate != "taught", one.predicate == "taught" and one.object != entity))
    return [_tie(one, entity) for one in relations if one.predicate != CLAIM]


def _tie(relation: Relation, entity: Entity) -> str:
    other, is_subject = relation.other(entity.id).name, relation.subject.id == entity.id
    if relation.predicate == "taught":
        return (
            say(f"teacher of {other}", f"{other}的老师") if is_subject else say(f"pupil of {other}", f"{other}的弟子")
        )
    if is_subject or not relation.directed:
        return say(f"{relation.label} {other}", f"{relation.label}：{other}")
    return say(" ", "").join((other, relation.label, entity.name))
