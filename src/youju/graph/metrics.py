"""Which entities are central, which join groups, and what the groups are."""

import random
from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, get_args

from youju import extras
from youju.errors import InvalidInput
from youju.graph.model import ENTITY_TYPES, Entity
from youju.graph.network import Network
from youju.graph.shape import Shape, shape_of

if TYPE_CHECKING:
    from rustworkx import PyGraph

Measure = Literal["pagerank", "degree", "bridge"]
MEASURES: tuple[Measure, ...] = get_args(Measure)
_WITHOUT_EXTRA: tuple[Measure, ...] = ("degree",)
MOST_RANKED = 200
_EXACT_BRIDGE_NODES = 3000
_BRIDGE_SAMPLES = 48
_MEMBERS_NAMED = 6
_MOST_ROUNDS = 10


@dataclass(frozen=True)
class Ranked:
    entity: Entity
    degree: int
    pagerank: float | None  # This and the next are None without the extra `metrics`.
    bridge: float | None  # The share of shortest paths that pass through it.
    community: int


@dataclass(frozen=True)
class Community:
    number: int
    size: int
    members: tuple[Entity, ...]  # The best connected.


@dataclass(frozen=True)
class Ranking:
    by: Measure
    entities: tuple[Ranked, ...]
    communities: tuple[Community, ...]


def _rustworkx_graph(shape: Shape) -> "PyGraph[None, None]":
    import rustworkx

    graph: PyGraph[None, None] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * len(shape.ids))
    graph.add_edges_from_no_data(list(shape.pairs()))
    return graph


def ranking(network: Network, by: Measure | None, kind: str | None, limit: int) -> Ranking:
    measures = MEASURES if extras.is_installed("metrics") else _WITHOUT_EXTRA
    by = measures[0] if by is None else by
    if by not in MEASURES:
        raise InvalidInput(f"Rank by one of: {', '.join(MEASURES)}.", f"排序依据须是：{'、'.join(MEASURES)}。")
    if by not in measures:
        extras.require("metrics")
    name = f"ranking {measures} {kind or ''}"
    cached = network.store.caches.stored(name, network.graph, lambda: _leaders(network.afresh(), kind, measures))

    if kind and not cached[by] and kind not in ENTITY_TYPES:
        known = ", ".join(ENTITY_TYPES)
        raise InvalidInput(
            f"No entity has the type {kind}. Try: {known}.", f"没有类型为 {kind} 的实体。可用：{known}。"
        )

    def entity(fields: dict[str, Any]) -> Entity:
        return replace(Entity(**fields), aliases=tuple(fields["aliases"]))

    entities = [Ranked(entity(fields), *scores) for fields, *scores in cached[by][:limit]]
    groups = [
        Community(number, size, (*map(entity, members),)) for number, size, members in cached["communities"][:limit]
    ]
    return Ranking(by, tuple(entities), tuple(groups))


def _leaders(network: Network, kind: str | None, measures: tuple[Measure, ...]) -> dict[str, list[Any]]:
    shape = shape_of(network)
    scores = network.store.caches.stored(f"scores {measures}", network.graph, lambda: _scores(shape, measures))
    nodes = range(len(shape.ids))

    def described(ordered: list[int], most: int, kind: str | None) -> list[tuple[int, dict[str, Any]]]:
        found = []
        for node in ordered:
            if (entity := network.identities.get(shape.ids[node])) and kind in (None, entity.type):
                found.append((node, asdict(entity)))
                if len(found) == most:
                    break
        return found

    leaders: dict[str, list[Any]] = {}
    for by in measures:
        ordered = sorted(nodes, key=scores[by].__getitem__, reverse=True)
        columns = [scores[name] for name in ("degree", "pagerank", "bridge", "community")]
        leaders[by] = [
            [fields, *(one[node] for one in columns)] for node, fields in described(ordered, MOST_RANKED, kind)
        ]
    members: dict[int, list[int]] = {}
    for node in sorted(nodes, key=scores["degree"].__getitem__, reverse=True):
        members.setdefault(scores["community"][node], []).append(node)
    leaders["communities"] = [
        [number, len(members[number]), [fields for _, fields in described(members[number], _MEMBERS_NAMED, None)]]
        for number in sorted(members)[:MOST_RANKED]
    ]
    return leaders


def _scores(shape: Shape, measures: tuple[Measure, ...]) -> dict[str, list[Any]]:
    neighbours = shape.neighbours()
    unknown: dict[str, list[Any]] = {name: [None] * len(neighbours) for name in ("pagerank", "bridge")}
    return {
        "degree": list(map(len, neighbours)),
        "community": propagated_labels(neighbours),
        **(_centralities(shape, neighbours) if "pagerank" in measures else unknown),
    }


def _centralities(shape: Shape, neighbours: list[list[int]]) -> dict[str, list[Any]]:
    import rustworkx

    graph = _rustworkx_graph(shape)
    nodes = range(len(shape.ids))
    pagerank = rustworkx.pagerank(graph.to_directed(), tol=1e-9, max_iter=1000) if shape.ids else {}
    return {
        "pagerank": [round(pagerank[node], 8) for node in nodes],
        "bridge": [round(share, 6) for share in _betweenness(graph, neighbours)],
    }


def _betweenness(graph: "PyGraph[None, None]", neighbours: list[list[int]]) -> list[float]:
    """Exact on a small graph. On a large one, estimated from the shortest-path trees of sampled entities."""
    import rustworkx

    count = len(graph)
    if count <= _EXACT_BRIDGE_NODES:
        return list(rustworkx.graph_betweenness_centrality(graph).values())
    through = [0] * count
    for root in random.Random(0).sample(range(count), _BRIDGE_SAMPLES):
        order, parent = [root], {root: root}
        for node in order:
            for child in neighbours[node]:
                if child not in parent:
                    parent[child] = node
                    order.append(child)
        below = [0] * count
        for node in reversed(order[1:]):
            through[node] += below[node]
            below[parent[node]] += below[node] + 1
    return [paths / _BRIDGE_SAMPLES / (count - 2) for paths in through]


def propagated_labels(neighbours: list[list[int]]) -> list[int]:
    """Label propagation (Raghavan, Albert and Kumara, 2007), seeded. Communities are numbered from the largest."""
    labels, order = list(range(len(neighbours))), [node for node, others in enumerate(neighbours) if others]
    chance = random.Random(0)
    for _ in range(_MOST_ROUNDS):
        chance.shuffle(order)
        before = labels.copy()
        for node in order:
            if len(others := neighbours[node]) == 1:
                labels[node] = labels[others[0]]
                continue
            votes = Counter(map(labels.__getitem__, others))
            labels[node] = max(votes, key=lambda label: (votes[label], len(neighbours[label]), label))
        if labels == before:
            break
    numbers = {label: number for number, (label, _) in enumerate(Counter(labels).most_common(), 1)}
    return [numbers[label] for label in labels]
