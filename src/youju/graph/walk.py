"""Walk outwards from an entity, layer by layer."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import zip_longest

from youju.graph.model import Entity, Relation, Resolution
from youju.graph.network import Network, Triple, strength
from youju.store.graph_reader import Cited

MOST_HOPS = 3
# Through an entity with more relations than this, everything is near everything.
HUB_RELATIONS = 30
_STEPS_THROUGH_A_HUB = 1


@dataclass(frozen=True)
class Neighbour:
    entity: Entity
    hops: int
    relation: Relation  # Its other end is in the layer before.


@dataclass(frozen=True)
class Neighbourhood:
    resolution: Resolution
    neighbours: tuple[Neighbour, ...]
    more: int  # Relations that were seen and left out.


Step = tuple[str, list[Cited]]  # The entity reached, and the rows that lead there.


def walk(
    network: Network, start: Entity, hops: int, predicates: Collection[str], limit: int
) -> tuple[list[Neighbour], int]:
    """Each layer takes half of the room that is left, and nearer layers get back what farther ones do not use."""
    layers: list[list[Step]] = []
    taken: list[int] = []
    seen, frontier = {start.id}, [start.id]
    for hop in range(1, hops + 1):
        triples = network.triples_of(frontier)
        layers.append(steps := _steps(triples, frontier, seen, predicates, damp=hop > 1))
        room = limit - sum(taken)
        taken.append(min(len(steps), room if hop == hops else (room + 1) // 2))
        seen |= {reached for reached, _ in steps}
        frontier = list(dict.fromkeys(reached for reached, _ in steps[: taken[-1]] if not reached.startswith("=")))
    neighbours = []
    for number, steps in enumerate(layers):
        taken[number] = min(len(steps), taken[number] + limit - sum(taken))
        for reached, rows in steps[: taken[number]]:
            relation = network.relation(rows)
            entity = relation.subject if relation.subject.id == reached else relation.object
            neighbours.append(Neighbour(entity, number + 1, relation))
    return neighbours, sum(map(len, layers)) - len(neighbours)


def _steps(
    triples: dict[Triple, list[Cited]], frontier: list[str], seen: set[str], predicates: Collection[str], *, damp: bool
) -> list[Step]:
    """The steps out of each entity in turn, so that none crowds out the others."""
    degree = Counter(end for subject, _, object_ in triples for end in (subject, object_))
    branches: dict[str, list[tuple[Triple, str]]] = {origin: [] for origin in sorted(frontier, key=degree.__getitem__)}
    for triple in sorted(triples, key=lambda one: strength(one, triples[one])):
        for origin, reached in (triple[::2], triple[::-2]):
            is_new = reached not in seen and not (damp and reached.startswith("="))
            if origin in branches and is_new and (not predicates or triple[1] in predicates):
                branches[origin].append((triple, reached))
    lists = [
        _varied(found)[: _STEPS_THROUGH_A_HUB if damp and degree[origin] > HUB_RELATIONS else None]
        for origin, found in branches.items()
    ]
    return [(step[1], triples[step[0]]) for turn in zip_longest(*lists) for step in turn if step]


def _varied(steps: list[tuple[Triple, str]]) -> list[tuple[Triple, str]]:
    """One of each kind and direction of relation before a second of any."""
    counts: Counter[tuple[str, bool]] = Counter()

    def turn(step: tuple[Triple, str]) -> int:
        counts[kind := (step[0][1], step[0][0] == step[1])] += 1
        return counts[kind]

    return sorted(steps, key=turn)
