"""Answer from the graph's relations. Each function gives nothing when the graph has nothing to say."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from youju.answer.frame import NAME, WORDINGS, AskedRelation, Frame
from youju.answer.routing import Routing
from youju.answer.types import Sentence
from youju.graph.extraction.word_sets import word_set
from youju.graph.facts import DATED, Fact, fact_of, is_date
from youju.graph.listed import DESCRIBED, description, life_years
from youju.graph.model import Entity, Relation
from youju.graph.network import Network
from youju.graph.relation_types import CLAIM, DEFINED, LOCATING, OWN, Cue, RelationTypes, ends_in_place
from youju.graph.walk import walk
from youju.language import say
from youju.store.graph_reader import Cited
from youju.text.spans import Evidence
from youju.text.terms import key_of

_MOST_RELATIONS = 10
_RELATIONS_IN_A_SKETCH = 4
_MOST_NAMESAKES = 40
_LONGEST_CONNECTION = 4
# "X是谁的老师" asks for the other end than "X的老师是谁".
_IS_WHOSE = re.compile(f"{NAME}[是为][^{NAME}]*的$|^ whose $|{NAME}(?: (?:the|a) )+$")
_PASSIVE = re.compile(f"{NAME}.*[是由被为]")
_SEVERAL = re.compile(f"{NAME}(?:[和与跟及]| and ){NAME}")
_SIDE_BY_SIDE = re.compile("[和与跟及|]| and (?: the )?")
_OWNED = re.compile("[的之]| s | of (?: the )?")
_LOCATIVES = tuple(map(key_of, ("于", "在", "in", "at", "on")))
_BY, _OF = key_of("by"), key_of("of")
_NATIONALITY = (key_of("国籍"), key_of("nationality"))
_ORIGINS = ("born_in", "native_of")
_TOLD_BY_SEX = ("parent_of", "spouse_of")  # Their narrower words add only that.
_COUNTRIES_IN_ENGLISH = frozenset(name.replace("_", " ") for name in WORDINGS["words"]["countries"].split())
_SHORTEST_TITLE = 3
_MOST_SIMILAR_TITLES = 3


@dataclass
class GraphAnswer:
    relations: list[Relation] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    # Namesakes between which the reader must choose, because their answers differ.
    choices: list[Entity] = field(default_factory=list)
    # Quotes that state the relation asked for, but the other way round.
    opposite: list[Evidence] = field(default_factory=list)


def in_this_passage() -> str:
    return say("In this passage: ", "据此段：")


def sentence_of(relation: Relation) -> Sentence:
    reading = in_this_passage() * (relation.tier != "A") + str(relation)
    if relation.predicate == DESCRIBED:
        reading = relation.subject.name + say(": ", "：") + relation.object.name
    return Sentence(relation.evidence[0].quote, relation.evidence[:1], reading, relation.id)


def answer_from_graph(routing: Routing, network: Network, kind: str, chosen: dict[str, Entity]) -> GraphAnswer:
    """`kind` is the kind of answer asked for, and `chosen` the namesakes that the reader has picked, by name."""
    named = [
        [chosen[name]] if name in chosen else network.identities.named(name)[:_MOST_NAMESAKES]
        for name in routing.frame.names
    ]
    if len(named) < 1 + (routing.intent == "connect") or not all(named):
        return GraphAnswer()
    if routing.intent == "connect":
        options = [([a, b], _connection(network, a, b)) for a in named[0][:6] for b in named[1][:6] if a != b]
    elif routing.intent == "compare":
        options = [([one[0] for one in named], [r for one in named if not one[1:] for r in _sketch(network, one[0])])]
    elif routing.intent == "explain":
        options = [([entity], _sketch(network, entity)) for entity in named[0]]
    elif _SEVERAL.search(routing.frame.key) and routing.frame.relations and all(len(one) == 1 for one in named):
        each = [relation for one in named for relation in _asked(routing.frame, network, one[0], set(), kind)]
        options = [([one[0] for one in named], list(dict.fromkeys(each)))]
    else:
        others = {entity.id for entities in named[1:] for entity in entities}
        options = [([entity], _asked(routing.frame, network, entity, others, kind)) for entity in named[0]]
    speaking = [(entities, relations) for entities, relations in options if relations]
    if not speaking:
        kinds = {cue.predicate for asked in routing.frame.relations[:1] for cue in asked.cues}
        opposite = (
            network.select(None, named[0][0], frozenset(kinds)) if kinds and routing.intent == "relations" else []
        )
        quotes = [
            evidence
            for relation in opposite
            if relation.subject.type == relation.object.type
            for evidence in relation.evidence
        ]
        return GraphAnswer(entities=[entities[0] for entities in named], opposite=quotes)
    said = [{(one.subject.name, one.predicate, one.object.name) for one in relations} for _, relations in speaking]
    if all(one == said[0] for one in said):
        return GraphAnswer(speaking[0][1], speaking[0][0])
    place = 0 if len({entities[0] for entities, _ in speaking}) > 1 else 1
    choices = {entities[place] for entities, _ in speaking}
    return GraphAnswer(choices=sorted(choices, key=lambda entity: (-entity.sources, entity.id)))


def answer_of_namesakes(routing: Routing, network: Network, kind: str, presumed: Entity) -> GraphAnswer:
    """For a pronoun whose entity has no answer. The documents' plain name and a curated entry may be one person."""
    graph = answer_from_graph(routing, network, kind, {})
    if "#" not in presumed.id:
        return graph
    # One entry is never another, and the plain name is this one only if no other could claim it.
    key = presumed.id.partition("#")[0]
    entries = [one.id for one in network.identities.named(key) if "#" in one.id and one.type == presumed.type]
    is_same = entries == [presumed.id] and any((one.id, one.type) == (key, presumed.type) for one in graph.entities)
    return graph if is_same else GraphAnswer()


def fuller_titles(routing: Routing, network: Network, kind: str) -> list[Entity]:
    """Works that have the relation asked for, under the same title with a word added: 維摩詰所說經 for 維摩詰經."""
    frame, named = routing.frame, network.identities.named
    if routing.intent != "relations" or not (frame.is_plain and frame.relations and len(frame.names) == 1):
        return []
    title = frame.names[0]
    if len(title) < _SHORTEST_TITLE or all(one.type != "work" for one in named(title)):
        return []
    keys = network.identities.keys(containing=title[:-1], lengths=(len(title) + 1, len(title) + 2))
    works = dict.fromkeys(one for key in keys if key[-1] == title[-1] for one in named(key) if one.type == "work")
    answering = [one for one in works if _asked(frame, network, one, set(), kind)]
    return sorted(answering, key=lambda one: -one.sources)[:_MOST_SIMILAR_TITLES]


def _sketch(network: Network, entity: Entity) -> list[Relation]:
    """What the entity is, and then a few of its relations. With no definition, the text explains it better."""
    triples = network.triples_of([entity.id])
    defining = {key: rows for key, rows in triples.items() if key[0] == entity.id and key[1] in (DEFINED, CLAIM)}
    definitions = network.relations_from(defining, 2) + description(network, entity)
    near = [one.relation for one in walk(network, entity, 1, (), _RELATIONS_IN_A_SKETCH + 2)[0]]
    return definitions + [one for one in near if one.predicate not in (DEFINED, CLAIM)][:_RELATIONS_IN_A_SKETCH]


def _connection(network: Network, one: Entity, other: Entity) -> list[Relation]:
    if direct := network.relations_from(network.triples_between(one.id, other.id), _MOST_RELATIONS):
        return direct
    from youju.graph.paths import paths_between

    return [
        step for path in paths_between(network, one, other, frozenset(), _LONGEST_CONNECTION, 1) for step in path.steps
    ]


def _asked(frame: Frame, network: Network, entity: Entity, others: set[str], kind: str) -> list[Relation]:
    if not frame.relations:
        return [one.relation for one in walk(network, entity, 1, (), _MOST_RELATIONS)[0]]
    name_at = frame.key.index(NAME)
    # In "X的弟子写了什么" the nearer relation is followed first, and nouns bind before verbs.
    steps = sorted(frame.relations, key=lambda asked: (asked.cues[0].role.endswith("verbs"), abs(asked.at - name_at)))
    between = frame.key[frame.relations[0].end : frame.relations[-1].at]
    if len(steps) > 1 and _SIDE_BY_SIDE.fullmatch(between):
        each = (_chained(frame, network, entity, others, kind, [asked]) for asked in steps)
        return list(dict.fromkeys(relation for found in each for relation in found))
    # "Who is the author that wrote X" asks for one relation, and "X的老师的老师" for two.
    is_repeated = len({cue.predicate for asked in steps for cue in asked.cues}) == len(steps[0].cues)
    if is_repeated and not any(_OWNED.fullmatch(frame.key[a.end : b.at]) for a, b in pairwise(frame.relations)):
        steps = steps[:1]
    return _chained(frame, network, entity, others, kind, steps)


def _chained(
    frame: Frame, network: Network, entity: Entity, others: set[str], kind: str, steps: list[AskedRelation]
) -> list[Relation]:
    chains: list[tuple[Entity, list[Relation]]] = [(entity, [])]
    for number, asked in enumerate(steps):
        is_last = number == len(steps) - 1
        wanted = wanted_by(frame.key, frame.key.index(NAME), asked, kind if is_last else "")
        chains = [
            (relation.other(reached.id), [*before, relation])
            for reached, before in chains[:_MOST_RELATIONS]
            for relation in _by_origin(
                _followed(network, reached.id, wanted, others if is_last else set()), reached.id, asked, frame, network
            )
            if relation not in before
        ]
    fitting = (relation for reached, chain in chains if _fits(kind, reached) for relation in chain)
    return list(dict.fromkeys(fitting))[:_MOST_RELATIONS]


class Wanted(NamedTuple):
    cue: Cue
    is_subject: bool  # The known entity is the relation's subject.


def wanted_by(frame: str, name_at: int, asked: AskedRelation, kind: str) -> set[Wanted]:
    before, after, name_is_first = frame[: asked.at], frame[asked.end :], name_at < asked.at
    kinds, wanted = {cue.predicate for cue in asked.cues}, set()
    for cue in asked.cues:
        is_locating = cue.predicate.endswith(LOCATING)
        if cue.role.endswith("verbs"):
            is_passive = _BY in frame or bool(name_is_first and _is_passive(before))
            stands_first = name_is_first != (is_passive and not is_locating)
            is_subject = stands_first == (cue.role == "verbs")
        else:
            is_named_by_noun = bool(_IS_WHOSE.search(before)) and not after.startswith(_OF + NAME)
            is_subject = (cue.role == "subjects") == is_named_by_noun
        if cue.predicate.startswith(OWN) and is_locating:
            # A table's 创建于 tells when or where, and never who.
            is_meant = kind in ("time", "place") or frame[: asked.end].endswith(_LOCATIVES)
        elif cue.predicate.startswith(OWN) and kind in ("time", "place") and any(map(ends_in_place, kinds)):
            is_meant = cue.role != "verbs"  # "Where was she ordained?" does not ask whom she ordained.
        elif cue.is_loose and is_locating and is_subject and kind == "person":
            is_meant = False
        else:
            is_meant = kinds.isdisjoint(DATED) or kind not in ("time", "place") or len(kinds) == 1
            is_meant = is_meant or (cue.predicate in DATED) == (kind == "time")
        if is_meant:
            wanted.add(Wanted(cue, is_subject))
    if any(one.is_subject and one.cue.predicate in _ORIGINS for one in wanted):
        wanted |= {Wanted(Cue(origin, "verbs"), True) for origin in _ORIGINS}
    return wanted


def _is_passive(before: str) -> bool:
    return bool(_PASSIVE.search(before) and re.search("[谁哪何什]", before))


def _followed(network: Network, entity_id: str, wanted: set[Wanted], others: set[str]) -> list[Relation]:
    """Between two named entities either direction is shown, since the other one answers "no"."""
    types = network.types
    triples = {
        triple: rows
        for triple, rows in network.triples_of([entity_id]).items()
        if not others or not others.isdisjoint(triple[::2])
        for fact in [fact_of(triple, network)]
        if any(
            fact.kind == one.cue.predicate and (others or _answers(fact, entity_id, one, rows, types)) for one in wanted
        )
    }
    entity = None if others else network.identities.get(entity_id)
    years = life_years(network, entity, {one.cue.predicate for one in wanted} & {*DATED}) if entity else []
    return years + network.relations_from(triples, _MOST_RELATIONS)


def _answers(fact: Fact, known: str, wanted: Wanted, rows: list[Cited], types: RelationTypes) -> bool:
    """It runs the right way, and says as much as was asked: no mother for a father, and no teacher for 嗣法."""
    cue, is_right_way = wanted.cue, wanted.is_subject == (fact.subject == known)
    if not (is_right_way or types[fact.kind].symmetric):
        return False
    if not cue.narrow or (fact.kind == "spouse_of" and cue.role == "verbs"):
        return True
    kindred = [(word, one) for word, cues in types.cues.items() for one in cues if one.predicate == fact.kind]
    rivals = {word: one.narrow for word, one in kindred if one.narrow and one.role == cue.role}
    if not fact.narrow:
        quotes = [key_of(one.row.quote) for one in rows]
        if fact.kind in _TOLD_BY_SEX or (rows[0].row.tier != "A" and not cue.role.endswith("verbs")):
            quoted = {narrow for word, narrow in rivals.items() if len(word) > 1 and word in quotes[0]}
            return types[fact.kind].symmetric or not quoted or cue.narrow in quoted
        same = [word for word, one in kindred if types.implies(fact.kind, one.narrow, cue.narrow)]
        return any(word in quote for word in same for quote in quotes)
    if fact.narrow not in rivals.values() and fact.kind in (*_TOLD_BY_SEX, "ancestor_of"):
        return True  # "Son" does not say which parent.
    if not is_right_way:
        # Whoever has a wife is her husband, and not her wife.
        return fact.kind == "spouse_of" and fact.narrow != cue.narrow
    return types.implies(fact.kind, fact.narrow, cue.narrow)


def _by_origin(
    relations: list[Relation], known: str, asked: AskedRelation, frame: Frame, network: Network
) -> list[Relation]:
    """In a text a native place may stand for a birthplace, but no nationality; a town says more than a country."""
    meant = {cue.predicate for cue in asked.cues}
    if meant.isdisjoint(_ORIGINS):
        return relations
    countries = word_set("modern_names", "countries") | _COUNTRIES_IN_ENGLISH
    national = {one for one in relations if one.subject.id == known and one.object.id.partition("#")[0] in countries}
    exact = {one for one in relations if fact_of((one.subject.id, one.predicate, one.object.id), network).kind in meant}
    if frame.key[asked.at : asked.end] in _NATIONALITY:
        worded = {one for one in relations if key_of(one.predicate) in _NATIONALITY}
        kept = [one for one in relations if one.tier != "A" or one in worded or one in exact & national]
        return sorted(kept, key=lambda one: (one not in national, one not in exact))
    if "born_in" in meant:
        relations = [one for one in relations if one in exact or not (one in national or one.tier == "A")]
    elif any(one.tier == "A" for one in exact):
        relations = [one for one in relations if one in exact]
    return sorted(relations, key=lambda one: (one not in exact, one in national))


def _fits(kind: str, reached: Entity) -> bool:
    """A relation says who and what; it does not answer when, why or how many, unless it ends in a date."""
    if kind in ("reason", "amount"):
        return False
    if kind == "time":
        return reached.type == "value" or is_date(reached.id)
    if kind in ("person", "place") and is_date(reached.id):
        return False
    return reached.type not in {"person": ("place", "work", "value"), "place": ("person", "work", "value")}.get(
        kind, ()
    )
