"""Answer questions about the graph's own shape. The figures are counted, and each entity brings one of its quotes."""

import re

from youju.answer.routing import Intent
from youju.answer.types import Sentence
from youju.graph.health import health
from youju.graph.metrics import Measure, Ranked, ranking
from youju.graph.model import Entity
from youju.graph.network import Network
from youju.language import say
from youju.text.spans import Evidence

_SHOWN = 5
_TYPES = {
    "person": r"谁|人物|哪[位些个]人|\b(?:who|people|persons?)\b",
    "place": r"地[点方名]|\bplaces?\b",
    "work": r"作品|经典|著作|\b(?:works?|texts?|books?)\b",
}


def analyse(intent: Intent, folded: str, network: Network) -> list[Sentence]:
    if intent == "size":
        report = health(network)
        counts = (report.entities, report.relations, report.components, report.orphans)
        english = "Entities: {:,}. Relations: {:,}. Components: {:,}. Entities with no relation: {:,}."
        return [
            Sentence(
                say(english, "实体 {:,} 个，关系 {:,} 条，连通分量 {:,} 个，孤立实体 {:,} 个。").format(*counts), ()
            )
        ]
    by: Measure | None = (
        "bridge"
        if intent == "bridges"
        else "degree"
        if re.search("最多|度|degree|conne|links", folded)
        else "pagerank"
        if "pagerank" in folded
        else None
    )
    kind = next((kind for kind, asks in _TYPES.items() if re.search(asks, folded)), None)
    ranked = ranking(network, by, kind, _SHOWN)
    if intent == "communities":
        return [
            Sentence(
                say(f"Community {one.number}, of {one.size}: ", f"社群 {one.number}（{one.size} 个实体）：")
                + say(", ", "、").join(map(str, one.members)),
                _a_quote(network, one.members[0]),
            )
            for one in ranked.communities
        ]
    return [Sentence(_scores(one), _a_quote(network, one.entity)) for one in ranked.entities]


def _scores(one: Ranked) -> str:
    degree = say(f"{one.entity}: degree {one.degree}", f"{one.entity}：度 {one.degree}")
    if one.pagerank is None:
        return degree
    return degree + say(
        f", PageRank {one.pagerank:.4f}, bridge score {one.bridge:.3f}",
        f"，PageRank {one.pagerank:.4f}，桥接得分 {one.bridge:.3f}",
    )


def _a_quote(network: Network, entity: Entity) -> tuple[Evidence, ...]:
    return tuple(one.evidence[0] for one in network.relations_from(network.triples_of([entity.id]), 1))
