"""Read stored relations by what they mean, whatever wording their table gave them."""

import re
from typing import Literal, NamedTuple

from youju.graph.network import Network, Triple
from youju.graph.relation_types import LOCATING, Cue, Sense
from youju.text.terms import key_of

_DATED = {"born_in": "born_on", "died_in": "died_on"}
_PLACED = {dated: placed for placed, dated in _DATED.items()}
DATED = tuple(_PLACED)

_NUMERAL = "[\\d〇零一二三四五六七八九十廿卅元正]"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust|t)?"
_DATE = re.compile(
    f"[^ ]{{0,8}}(?:(?:{_NUMERAL}|[子丑寅卯辰巳午未申酉戌亥初末])年|{_NUMERAL}世纪|{_NUMERAL}月)"
    f"(?:{_NUMERAL}|[ 年月日代间初中末叶期春夏秋冬闰腊或至到约公前后左右以之])*"
    "|[^ ]{1,6}(?:年间|时期)|[东西南北]?[秦汉晋隋唐宋辽金元明清](?:[代朝][初中末]?[期叶]?|[初末])|民国|[约公元前]+\\d+"
    f"|(?=.*(?:\\d|century))(?:(?:\\d+(?:s|st|nd|rd|th|bce?|ad|ce)?|{_MONTH}|c|ca|circa|about|around|before|after|between"
    "|and|or|to|the|of|early|mid|late|spring|summer|autumn|winter|century|[a-z]+th|bce?|ad|ce|b|a|d|e|fl)(?: |$))+"
)
# What a person does to a thing, so that the types of its ends show which is which.
_DEEDS = frozenset(
    "founded built wrote translated commented_on directed acted_in performed composed published created discovered "
    "leads member_of works_for won took_part_in operates lives_in studied_at".split()
)
CLEAR_LEAD = 3  # Of a person over a thing. A name of no known type stands between the two.
_DEEDS_OF_FIRMS = ("published", "created", "operates")
_SHAPES = (
    ("organization", "(?:[寺庵院社会堂馆局厂]|精舍|大学|学校|公司|集团|协会|中心|研究所)"),
    ("organization", r"\b(?:abbey|temple|monastery|priory|church|society|press|university|college|school|company)"),
    ("organization", r"\b(?:institute|academy|seminary|association|foundation|cent(?:er|re)|museum|inc|ltd)"),
    ("work", r"(?:[经论录疏钞]|[文诗全选]集|传记|\b(?:sutra|treatise|chronicle|records|commentary))"),
)

# Whether the row's words or its entities show which end is which, or only custom does, or nothing.
Direction = Literal["stated", "usual", "untold"]


class Fact(NamedTuple):
    subject: str  # Entity ids.
    kind: str
    object: str
    narrow: str
    direction: Direction = "stated"


def is_date(name: str) -> bool:
    return bool(_DATE.fullmatch(name.partition("#")[0].removeprefix("=").lstrip("-")))


def fact_of(triple: Triple, network: Network) -> Fact:
    subject, predicate, object_ = triple
    sense = None if predicate in network.types else network.types.sense(predicate)
    if not sense:
        return Fact(subject, kind_by_object(predicate, object_), object_, "")
    if sense.backwards:
        subject, object_ = object_, subject
    direction, is_turned = _direction(sense, subject, object_, network)
    if is_turned:
        subject, object_ = object_, subject
    return Fact(subject, kind_by_object(sense.kind, object_), object_, sense.narrow, direction)


def _direction(sense: Sense, subject: str, object_: str, network: Network) -> tuple[Direction, bool]:
    """In "A, 作者, B" some tables make A the author and some B. Also gives whether the ends must change places."""
    if not sense.noun:
        return "stated", False
    if sense.own_word:
        holder, other = (subject, object_) if sense.noun == "subjects" else (object_, subject)
        is_odd = _agency(holder, "", network) < _agency("", "", network) <= _agency(other, "", network)
        return "untold" if is_odd else "usual", False
    if sense.kind not in _DEEDS:
        return "usual", False
    if lead := doer_lead(subject, sense.kind, object_, network):
        return "stated" if abs(lead) >= CLEAR_LEAD else "usual", lead < 0
    return "untold" if sense.noun == "subjects" else "usual", False


def doer_lead(subject: str, kind: str, object_: str, network: Network) -> int:
    """Above zero if the subject is the likelier of the two to do the deed, and below if the object is."""
    return _agency(subject, kind, network) - _agency(object_, kind, network) if kind in _DEEDS else 0


def _agency(entity_id: str, kind: str, network: Network) -> int:
    entity = network.identities.get(entity_id) if entity_id else None
    type_ = entity.type if entity else "name"
    if type_ == "name":
        name = entity_id.partition("#")[0]
        # 慧会 and 僧会 are people.
        shaped = (shape for shape, ending in _SHAPES if re.search(f"(?:..|^.(?=[寺庵社经])){ending}$", name))
        type_ = "work" if entity and entity.name.startswith("《") else next(shaped, "name")
    if type_ == "organization":
        return 3 if kind in _DEEDS_OF_FIRMS else 1
    return {"person": 4, "place": 0, "work": 0, "concept": 0, "event": 0}.get(type_, 2)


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
