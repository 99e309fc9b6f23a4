"""Chains of relations between two entities."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from math import inf, log

from youju.graph.model import Entity, Relation, Resolution
from youju.graph.network import Network, strength
from youju.graph.relation_types import ASSOCIATED
from youju.graph.resolve import resolve
from youju.graph.shape import shape_of

MOST_PATHS = 20
# Lineages of teachers run to dozens of generations.
_MOST_STEPS = 60
# Having been in one place, perhaps centuries apart, joins two people only loosely.
_WEAKER = dict.fromkeys(("born_in", "native_of", "died_in", "lives_in", "visited", "located_in", "leads"), 3.0)
_WEAKER[ASSOCIATED] = 1.5


@dataclass(frozen=True)
class Path:
    entities: tuple[Entity, ...]
    steps: tuple[Relation, ...]  # Each keeps its own direction, which may run against the path's.


@dataclass(frozen=True)
class Paths:
    start: Resolution
    end: Resolution
    paths: tuple[Path, ...]


def find_paths(network: Network, start: str, end: str, predicates: frozenset[str], limit: int) -> Paths:
    first, last = resolve(start, network.identities), resolve(end, network.identities)
    found = (
        paths_between(network, first.entity, last.entity, predicates, _MOST_STEPS, limit)
        if first.entity and last.entity
        else []
    )
    return Paths(first, last, tuple(found))


def paths_between(
    network: Network, start: Entity, end: Entity, predicates: frozenset[str], most_steps: int, limit: int
) -> list[Path]:
    """The lightest chain, then the lightest that avoid the middle of those before. A step through a hub is heavier."""
    shape = shape_of(network)
    first, last = (bisect_left(shape.ids, entity.id) for entity in (start, end))
    if first == last or (shape.ids[first : first + 1], shape.ids[last : last + 1]) != ([start.id], [end.id]):
        return []
    pairs = shape.pairs(predicates)
    degree = Counter(node for pair in pairs for node in pair)
    toll = [log(degree[node] + 1) / 8 + 0.5 for node in range(len(shape.ids))]
    weights: list[dict[int, float]] = [{} for _ in shape.ids]
    for (a, b), kind in pairs.items():
        weights[a][b] = weights[b][a] = (toll[a] + toll[b]) * _WEAKER.get(kind, 1)
    chains: list[list[int]] = []
    while len(chains) < limit:
        chain = lightest_chain(weights, first, last)
        if not chain or len(chain) - 1 > (len(chains[0]) + 1 if chains else most_steps):
            break
        chains.append(chain)
        a, b = chain[len(chain) // 2 - 1 : len(chain) // 2 + 1]
        del weights[a][b], weights[b][a]
    chains = [chain for chain in chains if len(chain) - 1 <= most_steps]
    return [_path(network, [shape.ids[node] for node in chain], predicates) for chain in chains]


def lightest_chain(weights: list[dict[int, float]], first: int, last: int) -> list[int]:
    """Dijkstra's search from both ends (Pohl, 1971), which sees little of a large graph. Empty if there is none."""
    reached = [{end: (0.0, end)} for end in (first, last)]  # Each node's distance, and the node before it.
    queues = [[(0.0, end)] for end in (first, last)]
    lightest, middle = inf, None
    while all(queues) and queues[0][0][0] + queues[1][0][0] < lightest:
        side = len(queues[1]) < len(queues[0])
        near, far = reached[side], reached[not side]
        distance, node = heappop(queues[side])
        if distance > near[node][0]:
            continue
        for other, weight in weights[node].items():
            if (further := distance + weight) < near.get(other, (inf,))[0]:
                near[other] = further, node
                heappush(queues[side], (further, other))
                if other in far and further + far[other][0] < lightest:
                    lightest, middle = further + far[other][0], other
    if middle is None:
        return []
    chain = [middle]
    for near, end in zip(reached, (first, last), strict=True):
        chain.reverse()
        while chain[-1] != end:
            chain.append(near[chain[-1]][1])
    return chain


def _path(network: Network, ids: list[str], predicates: frozenset[str]) -> Path:
    steps = []
    for pair in pairwise(ids):
        triples = network.triples_between(*pair)
        fitting = [triple for triple in triples if not predicates or triple[1] in predicates]
        steps.append(network.relation(triples[min(fitting, key=lambda one: strength(one, triples[one]))]))
    return Path(
        (steps[0].other(ids[1]), *(step.other(id_) for step, id_ in zip(steps, ids, strict=False))), tuple(steps)
    )
