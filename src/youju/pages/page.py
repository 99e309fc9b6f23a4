"""An entity's page: its profile, its relations, where it is mentioned, and what points at it."""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from youju.graph.model import Entity, Relation
from youju.graph.network import Network
from youju.graph.relation_types import CLAIM, DEFINED
from youju.memory.types import Memory
from youju.pages.profile import Profile, as_text
from youju.store.records import NameRow
from youju.text.fold import fold
from youju.text.lines import unwrapped
from youju.text.sentences import sentences
from youju.text.spans import Evidence
from youju.text.wikilinks import unlinked

_MOST_ALIASES = 12
_MOST_EVIDENCE = 5
_SHORTEST_SENTENCE = 8
_FULL_STOP = re.compile(r"[。.！!；;][\W_]*$")
# What follows a name, and perhaps a bracket, in a sentence that says what it is.
_SAYS_WHAT = (
    r"[*_》”]*\s*(?:[(（][^()（）]*[)）])?\s*"
    r"(?:[，,]?(?:是|乃|即|为一)|者?[，,](?:字|号|俗?姓|[^。]{1,20}也)|(?:is|was|are|were) (?:an?|the|one)\b)"
)


@dataclass(frozen=True)
class Mentions:
    source: str
    title: str
    collection: str
    path: str
    count: int


@dataclass(frozen=True)
class Page:
    entity: Entity
    profile: Profile
    relations: tuple[Relation, ...]
    more_relations: int
    mentions: tuple[Mentions, ...]  # The sources that name it most.
    more_sources: int
    backlinks: tuple[Entity, ...]  # The entities whose relations point at it.
    memories: tuple[Memory, ...] = ()


class Draft(NamedTuple):
    page: Page  # With the profile that rules give.
    evidence: tuple[Evidence, ...]  # What a profile may be written from, the best first.


def page_of(network: Network, entity: Entity, limit: int) -> Draft:
    triples = network.triples_of([entity.id])
    relations = network.relations_from(triples, limit)
    defining = {key: rows for key, rows in triples.items() if key[0] == entity.id and key[1] in (DEFINED, CLAIM)}
    rows = network.identities.rows_of(entity.id)
    counts = Counter[int]()
    for source_id, row in rows:
        counts[source_id] += max(row.mentions, 1)
    leading = {source_id for source_id, row in rows if row.role == "subject"}
    # By label between equals, so that the order in which sources were added changes nothing.
    cut = sorted(counts.values(), reverse=True)[:limit][-1] if counts else 0
    labels = network.store.catalogue.labels(id_ for id_, count in counts.items() if count >= cut or id_ in leading)
    ordered = sorted(labels, key=lambda id_: (id_ not in leading, -counts[id_], labels[id_]))[:limit]
    definitions = [one.evidence[0] for one in network.relations_from(defining, 2)]
    opening = [
        one for id_ in ordered[:1] if id_ in leading or not definitions for one in _first_mention(network, id_, rows)
    ]
    # A source about the entity says best what it is. Otherwise a definition does, and then a relation.
    stated = [one.evidence[0] for one in network.relations_from(triples, _MOST_EVIDENCE)]
    evidence = [*opening, *definitions, *stated] if leading else [*definitions, *stated, *opening]
    distinct = tuple(
        {one.quote: one for one in reversed(evidence)}[quote] for quote in dict.fromkeys(one.quote for one in evidence)
    )
    # A relation's quote, such as a line of a catalogue, names the entity without saying what it is.
    telling = {one.quote for one in definitions} | {
        one.quote for one in opening if leading and _FULL_STOP.search(one.quote)
    }
    backlinks = [one.subject for one in relations if one.object.id == entity.id and one.subject.type != "value"]
    page = Page(
        entity,
        by_rule(entity, tuple(one for one in distinct if one.quote in telling or _defines(entity, one.quote))),
        tuple(relations),
        len(triples) - len(relations),
        tuple(Mentions(*labels[id_], counts[id_]) for id_ in ordered),
        len(counts) - len(ordered),
        tuple(dict.fromkeys(backlinks)),
    )
    return Draft(page, distinct[:_MOST_EVIDENCE])


def _defines(entity: Entity, quote: str) -> bool:
    names = "|".join(re.escape(fold(name)) for name in (entity.name, *entity.aliases))
    return bool(re.match(rf"\W*(?:释|the )?(?:{names})(?:{_SAYS_WHAT})", fold(unwrapped(unlinked(quote)))))


def by_rule(entity: Entity, evidence: tuple[Evidence, ...]) -> Profile:
    # A row of a curated table is no sentence.
    best = tuple(one for one in evidence if not one.quote.startswith("|"))[:1]
    description, aliases = unwrapped(unlinked(best[0].quote)) if best else entity.detail, entity.aliases[:_MOST_ALIASES]
    return Profile(entity.type, aliases, description, "rule", best, as_text(entity.type, aliases, description))


def with_profile(page: Page, **changes: object) -> Page:
    profile = replace(page.profile, **changes)  # type: ignore[arg-type]
    return replace(page, profile=replace(profile, text=as_text(profile.type, profile.aliases, profile.description)))


def _first_mention(network: Network, source_id: int, rows: list[tuple[int, NameRow]]) -> list[Evidence]:
    """The first whole sentence of the source that names it."""
    own = {row[:2] for id_, row in rows if id_ == source_id and row.mentions and row.role != "listed"}
    if not own:
        return []
    numbers = {number for number, row in enumerate(sorted(network.graph.names_in(source_id))) if row[:2] in own}
    packed = json.loads(network.graph.mentions_in(source_id))
    for offset in sorted(start for start, number in zip(packed[::3], packed[2::3], strict=True) if number in numbers)[
        :3
    ]:
        for passage in network.store.passages.between_offsets(source_id, offset, offset + 1):
            for start, end in sentences(passage.text):
                if (
                    start <= offset - passage.start < end
                    and end - start >= _SHORTEST_SENTENCE
                    and passage.text[start] != "#"
                ):
                    return [Evidence(**passage.span(start, end), tier="C")]
    return []
