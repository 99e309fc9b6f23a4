"""Read stored relations by what they mean, whatever wording their table gave them."""

from typing import NamedTuple

from youju.graph.network import Network, Triple
from youju.graph.relation_types import LOCATING, Cue, RelationTypes
from youju.text.terms import key_of

_DATED = {"born_in": "born_on", "died_in": "died_on"}
_PLACED = {dated: placed for placed, dated in _DATED.items()}
DATED = tuple(_PLACED)


class Fact(NamedTuple):
    subject: str  # Entity ids.
    kind: str
    object: str
    narrow: str


def is_date(name: str) -> bool:
    bare = name.partition("#")[0]
    return any(map(str.isdigit, bare)) and not bare.strip("=0123456789 年月日公元前约")


def fact_of(triple: Triple, types: RelationTypes) -> Fact:
    subject, predicate, object_ = triple
    sense = None if predicate in types else types.sense(predicate)
    if not sense:
        return Fact(subject, kind_by_object(predicate, object_), object_, "")
    if sense.backwards:
        subject, object_ = object_, subject
    return Fact(subject, kind_by_object(sense.kind, object_), object_, sense.narrow)


def kind_by_object(kind: str, object_: str) -> str:
    """生于 and "born in" lead to a place or to a year."""
    return (_DATED if is_date(object_) else {} if object_.startswith("=") else _PLACED).get(kind, kind)


def cues_of(network: Network) -> dict[str, list[Cue]]:
    """The listed words, and those of the kinds that only this graph has."""
    types, cues = network.types, dict(network.types.cues)
    for predicate in network.store.caches.in_memory("predicates", network.graph, network.graph.predicates):
        if predicate in types or not (sense := types.sense(predicate)) or not sense.own_word:
            continue
        word, verb = sense.own_word, Cue(sense.kind, "verbs")
        if sense.kind.endswith(LOCATING):
            own = [(word + at, verb) for at in ("", "于", "在", " in", " at", " on")]
        else:
            doer = Cue(sense.kind, "subjects")
            own = [(word, verb), (word, doer), (word, Cue(sense.kind, "objects"))]
            own += [(word + ending, doer) for ending in "者人"]
        for wording, cue in own:
            if cue not in (known := cues.get(key := key_of(wording), [])):
                cues[key] = [*known, cue]
    return cues
