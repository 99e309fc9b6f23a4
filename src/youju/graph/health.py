"""A report on the state of the graph."""

from collections import Counter
from dataclasses import dataclass

from youju.graph.model import Entity
from youju.graph.network import Network
from youju.graph.resolve import without_honorific
from youju.graph.shape import shape_of
from youju.language import say

_EXAMPLES = 20


@dataclass(frozen=True)
class GraphHealth:
    sources: int
    entities: int
    entities_by_type: dict[str, int]
    relations: int
    relations_by_tier: dict[str, int]
    relations_by_type: dict[str, int]
    vectors: int  # Passages that have one.
    components: int
    largest_component: int
    orphans: int  # Entities with no relation to another.
    orphan_examples: list[str]
    stale_quotes: int  # Confirmed or imported relations whose quote is in no source.
    likely_duplicates: list[list[str]]  # Pairs of entity ids.

    @property
    def summary(self) -> str:
        """A short block for an agent's MEMORY.md."""
        tiers = ", ".join(f"{tier} {count:,}" for tier, count in self.relations_by_tier.items()) or "0"
        english = (
            f"## youju knowledge graph\n- Sources {self.sources:,}, entities {self.entities:,}, relations {tiers}\n"
            f"- Components {self.components:,}, orphans {self.orphans:,}, stale quotes {self.stale_quotes:,}\n- Query: "
        )
        chinese = (
            f"## 有据知识图谱\n- 资料 {self.sources:,}，实体 {self.entities:,}，关系 {tiers}\n"
            f"- 连通分量 {self.components:,}，孤立实体 {self.orphans:,}，失效引文 {self.stale_quotes:,}\n- 查询："
        )
        return say(english, chinese) + "`youju ask Q`, `youju graph quick|graph|deep NAME`, `youju graph path A B`"


def all_entities(network: Network) -> list[Entity]:
    return network.identities.all_named(network.identities.keys())


def health(network: Network) -> GraphHealth:
    fields = network.store.caches.stored("health", network.graph, lambda: _examine(network.afresh()))
    return GraphHealth(**fields, vectors=network.store.vectors.count(network.graph.scope))


def _examine(network: Network) -> dict[str, object]:
    entities, shape = all_entities(network), shape_of(network)
    triples = network.triples(network.graph.relations())
    components = _component_sizes(shape.neighbours())
    joined = set(shape.ids)
    best_known = sorted(entities, key=lambda entity: -entity.sources)
    orphans = [entity for entity in best_known if entity.id not in joined]
    return dict(  # noqa: C408  The fields of GraphHealth.
        sources=network.store.catalogue.count(network.graph.scope),
        entities=len(entities),
        entities_by_type=dict(Counter(entity.type for entity in entities).most_common()),
        relations=len(triples),
        relations_by_tier=dict(sorted(Counter(min(one.row.tier for one in rows) for rows in triples.values()).items())),
        relations_by_type=dict(Counter(triple[1] for triple in sorted(triples)).most_common()),
        components=len(components),
        largest_component=max(components, default=0),
        orphans=len(orphans),
        orphan_examples=[entity.name for entity in orphans[:_EXAMPLES]],
        stale_quotes=len(network.graph.unsettled()),
        likely_duplicates=_likely_duplicates(best_known),
    )


def _component_sizes(neighbours: list[list[int]]) -> list[int]:
    sizes, seen = [], [False] * len(neighbours)
    for root in range(len(neighbours)):
        if not seen[root]:
            seen[root], members = True, [root]
            for node in members:
                for other in neighbours[node]:
                    if not seen[other]:
                        seen[other] = True
                        members.append(other)
            sizes.append(len(members))
    return sizes


def _likely_duplicates(entities: list[Entity]) -> list[list[str]]:
    """Names that differ by an honorific, a sutra's 佛说, or spaces."""
    by_id = {entity.id: entity for entity in entities if "#" not in entity.id}
    pairs = []
    for key, entity in by_id.items():
        shorter = [
            without_honorific(key) if entity.type == "person" else key.removeprefix("佛说"),
            key.replace(" ", ""),
        ]
        for other in dict.fromkeys(shorter):
            if len(other) > 1 and other != key and other in by_id and by_id[other].type == entity.type:
                pairs.append([key, other])
    return pairs[:_EXAMPLES]
