"""Where the graph and the full text meet: entities named together, and one ranking of both."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from math import log

from youju.graph.keys import name_key, relation_key
from youju.graph.model import Entity, Relation, Resolution
from youju.graph.network import Network
from youju.graph.relation_types import CO_MENTIONED
from youju.graph.resolve import names_within, resolve
from youju.graph.walk import Neighbour, Neighbourhood, walk
from youju.search.hits import search
from youju.search.phrases import Phrase
from youju.search.query import checked, parse_query
from youju.search.terms import Terms
from youju.store.index import name_term
from youju.store.records import End
from youju.store.store import View
from youju.text.fold import fold
from youju.text.sentences import sentences
from youju.text.spans import Evidence
from youju.text.terms import key_of

_PASSAGES_READ = 80
_QUOTES_KEPT = 3
_MOST_CO_MENTIONS = 8
# Reciprocal rank fusion (Cormack, Clarke and Buettcher, 2009). A small constant lets text in between graph results.
_FUSION_CONSTANT = 4
_GRAPH_WEIGHT = 1.5
_RELATIONS_WEIGHED = 200


@dataclass(frozen=True)
class Finding:
    score: float
    evidence: Evidence
    relation: Relation | None  # None for a passage that only the full text found.


@dataclass(frozen=True)
class Findings:
    entities: tuple[Entity, ...]
    findings: tuple[Finding, ...]


def neighbourhood(
    query: str, network: Network, view: View, hops: int, predicates: Collection[str], limit: int
) -> Neighbourhood:
    """Stated relations first. What room they leave goes to a few entities that are only named alongside."""
    resolution = resolve(checked(query), network.identities)
    if resolution.entity is None:
        return Neighbourhood(resolution, (), 0)
    neighbours, more = walk(network, resolution.entity, hops, predicates, limit)
    if (room := limit - len(neighbours)) and (not predicates or CO_MENTIONED in predicates):
        known = {neighbour.entity.id for neighbour in neighbours}
        weaker = co_mentions(
            resolution.entity, network, view, known, room if predicates else min(room, _MOST_CO_MENTIONS)
        )
        neighbours += [Neighbour(relation.object, 1, relation) for relation in weaker]
    return Neighbourhood(resolution, tuple(neighbours), more)


def co_mentions(entity: Entity, network: Network, view: View, known: set[str], limit: int) -> list[Relation]:
    """Entities named in one sentence with this one. Those that are named everywhere count for less."""
    identities = network.identities
    own_keys = identities.keys_of(entity.id)
    # A namesake's sentences are only those of its own sources.
    sources = identities.sources_of(entity.id) if "#" in entity.id else None
    quotes: dict[str, list[tuple[int, Evidence]]] = defaultdict(list)
    for key in own_keys:
        found = (one for one in view.each(Phrase(key).index_terms) if sources is None or one.source_id in sources)
        for passage in islice(found, _PASSAGES_READ // len(own_keys) + 1):
            others = [(other, key_of(other)) for other in passage.names.split("\t") if other and other not in own_keys]
            for start, end in sentences(passage.text, join_scraps=False) if others else ():
                sentence = key_of(passage.text[start:end])
                for other, tokens in others if key_of(key) in sentence else ():
                    if tokens in sentence and other not in key and key not in other:
                        quotes[other].append((passage.source_id, Evidence(**passage.span(start, end), tier="C")))
    spread = view.frequencies(map(name_term, quotes))
    relations: list[Relation] = []
    kind = network.types[CO_MENTIONED]
    for key in sorted(quotes, key=lambda key: (-len(dict(quotes[key])) / log(3 + spread[name_term(key)]), key)):
        source_id, first = quotes[key][0]
        row = next(row for row in network.graph.names_in(source_id) if row.key == key)
        if (beside := identities.entity_of(row, source_id)).id not in known | {entity.id}:
            known.add(beside.id)
            relation_id = relation_key(End(entity.id, "", "", ""), kind.id, End(beside.id, "", "", ""))
            evidence = tuple(dict.fromkeys([first, *dict(quotes[key]).values()]))[:_QUOTES_KEPT]
            relations.append(Relation(relation_id, entity, kind.id, beside, kind.label, False, "C", evidence))
        if len(relations) == limit:
            break
    return relations


def fused(query: str, network: Network, view: View, predicates: Collection[str], limit: int) -> Findings:
    terms = Terms(parse_query(query), view)
    entities = _entities_in(query, network)
    ids = {entity.id for entity in entities}
    triples = {key: rows for key, rows in network.triples_of(ids).items() if not predicates or key[1] in predicates}

    def relevance(relation: Relation) -> tuple[bool, float]:
        key = key_of(f"{relation.subject.name}|{relation.label}|{relation.object.name}|{relation.evidence[0].quote}")
        return {relation.subject.id, relation.object.id} <= ids, round(
            terms.cover(t for t in terms.shares if t in key), 1
        )

    relations = sorted(network.relations_from(triples, _RELATIONS_WEIGHED), key=relevance, reverse=True)[:limit]
    findings = [
        Finding(_GRAPH_WEIGHT / (_FUSION_CONSTANT + rank), one.evidence[0], one) for rank, one in enumerate(relations)
    ]
    for rank, hit in enumerate(search(query, view, limit)):
        score = 1 / (_FUSION_CONSTANT + rank)
        same = [at for at, one in enumerate(findings) if one.evidence.overlaps(hit)]
        for at in same:
            findings[at] = Finding(findings[at].score + score, findings[at].evidence, findings[at].relation)
        if not same:
            findings.append(Finding(score, hit.as_evidence("C"), None))
    return Findings(tuple(entities), tuple(sorted(findings, key=lambda one: -one.score)[:limit]))


def _entities_in(query: str, network: Network) -> list[Entity]:
    key = name_key(query)
    named = [key[start:end] for start, end in sorted(names_within(key, network.identities))]
    resolutions: list[Resolution] = [resolve(name, network.identities) for name in named or [fold(query)]]
    return list(dict.fromkeys(found.entity for found in resolutions if found.entity))
