"""The whole graph's bare shape, for the questions that need all of it."""

from typing import NamedTuple

from youju.graph.network import Network


class Shape(NamedTuple):
    ids: list[str]
    predicates: list[str]
    edges: list[int]  # Subject, predicate and object of each relation between two entities, as places in those lists.

    def pairs(self, predicates: frozenset[str] = frozenset()) -> dict[tuple[int, int], str]:
        """Each joined pair once, with one of the relations that join it."""
        wanted = {at: name for at, name in enumerate(self.predicates) if not predicates or name in predicates}
        triples = zip(self.edges[::3], self.edges[1::3], self.edges[2::3], strict=True)
        return {(a, b) if a < b else (b, a): wanted[kind] for a, kind, b in triples if kind in wanted}

    def neighbours(self) -> list[list[int]]:
        others: list[list[int]] = [[] for _ in self.ids]
        for a, b in self.pairs():
            others[a].append(b)
            if a != b:
                others[b].append(a)
        return list(map(sorted, others))


def shape_of(network: Network) -> Shape:
    def compute() -> Shape:
        triples = sorted(triple for triple in network.triples(network.graph.relations()) if triple[2][0] != "=")
        ids = sorted({end for triple in triples for end in triple[::2]})
        predicates = sorted({triple[1] for triple in triples})
        place, kind = ({name: at for at, name in enumerate(names)} for names in (ids, predicates))
        return Shape(ids, predicates, [n for a, name, b in triples for n in (place[a], kind[name], place[b])])

    caches, graph = network.store.caches, network.graph
    return caches.in_memory("shape", graph, lambda: Shape(*caches.stored("shape", graph, compute)))
