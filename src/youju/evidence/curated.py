"""Check a plain claim, two names and the words that join them, against the relations that people stated."""

import re
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from youju.graph.facts import CLEAR_LEAD, DATED, Fact, doer_lead, fact_of, is_date, kind_by_object
from youju.graph.keys import name_key
from youju.graph.listed import life_years
from youju.graph.model import Entity, Relation
from youju.graph.network import Network, Triple
from youju.graph.phrasing import SECOND
from youju.graph.relation_types import ASSOCIATED, CLAIM, DEFINED, LINKED, PAST, Sense, ends_in_place
from youju.graph.resolve import exactly, spans_of
from youju.language import say
from youju.store.graph_reader import Cited
from youju.text.terms import key_of

if TYPE_CHECKING:  # Every question comes here, and should not wait for the checker.
    from youju.evidence.checker import Status

_LONGEST_CLAIM = 120
_MOST_NAMESAKES = 40
_DENIAL = re.compile(r"^(?:并?不(?=是)|并?没有?|并?未曾?|不曾|从未|并?不)|\b(?:d(?:id|oes) ?n[o ]t|not|never) ?")
_BEFORE_NAME = re.compile(r"(?:[a-z]+ ){1,3}of ")
_YES_OR_NO = re.compile(
    "(?:did |does )(?P<plain>.+)|(?P<be>is|was) (?P<rest>.+)|(?P<head>.+?)(?:是不是|是否是?|吗)(?P<tail>.*)"
)
_OF_NO_KIND = (ASSOCIATED, CLAIM, DEFINED, LINKED)
_MUTUAL = ("defeated", "fought", "visited", "succeeded")  # Each of two may have done it to the other.
_STATES = ("lives_in", "works_for", "leads", "owns", "operates", "member_of", "part_of", "borders", "hosts")
_YEAR = re.compile(r"(-?\d{1,4})年?")


class Statement(NamedTuple):
    first: list[Entity]  # With its namesakes.
    wording: str
    second: list[Entity]


class Ruling(NamedTuple):
    status: "Status"
    reason: str
    relation: Relation


def statements(claim: str, network: Network) -> Iterator[Statement]:
    """Each way to find two known names in it, the first at its head."""
    key, identities = name_key(claim), network.identities
    if len(key) > _LONGEST_CLAIM:
        return
    # "The father of A is B".
    heads = {0, found.end()} if (found := _BEFORE_NAME.match(key)) else {0}
    spans = sorted(spans_of(key), key=lambda span: span[0] - span[1])
    identities.load_names(key[start:end] for start, end in spans if start in heads)
    firsts = [(start, end) for start, end in spans if start in heads and exactly(key[start:end], identities)]
    identities.load_names(key[start:end] for start, end in spans if firsts)
    for head, stop in firsts:
        for start, end in (span for span in spans if span[0] > stop):
            name = key[start:end]
            second = exactly(name, identities) or [Entity(f"={name}", name, "value")] * name.isdigit()
            if second:
                wording = f"{key[:head]}{key[stop:start]}{SECOND}{key[end:]}"
                yield Statement(exactly(key[head:stop], identities)[:_MOST_NAMESAKES], wording, second)


def ruling(claim: str, network: Network) -> Ruling | None:
    """What tier A says of the claim, if anything."""
    found = [one for statement in statements(claim, network) for one in _rulings(statement, network)]
    return min(found, key=lambda one: ("supported", "contradicted", "unknown").index(one.status), default=None)


def of_question(question: str, network: Network) -> Ruling | None:
    """For a question that asks yes or no."""
    key = name_key(question)
    if not (found := _YES_OR_NO.fullmatch(key)):
        return None
    if found["be"]:
        words = found["rest"].split()
        claims = [" ".join([*words[:at], found["be"], *words[at:]]) for at in range(1, len(words))]
    else:
        plain = found["plain"]
        claims = [_after_did(plain)] if plain else [found["head"] + be + found["tail"] for be in ("", "是")]
    return next(filter(None, (ruling(claim, network) for claim in claims)), None)


def _rulings(statement: Statement, network: Network) -> Iterator[Ruling]:
    types, wording = network.types, statement.wording.strip()
    affirmed = _DENIAL.sub("", re.sub("^并?非", "不是", re.sub(r"^(is|was)n t\b", r"\1 not", wording)), count=1)
    # A table's own wording may be a denial: 不属于.
    for said in dict.fromkeys((wording, wording if affirmed == wording else _after_did(affirmed))):
        if not (sense := types.sense(said)) or sense.kind in _OF_NO_KIND:
            continue
        for first, second in product(statement.first, statement.second[:_MOST_NAMESAKES]):
            ends = (second.id, first.id) if sense.backwards else (first.id, second.id)
            claimed = Fact(ends[0], kind_by_object(sense.kind, ends[1]), ends[1], sense.narrow)
            is_denied = said != wording
            for relation in _stated(network.triples_between(first.id, second.id), network):
                fact = fact_of((relation.subject.id, relation.predicate, relation.object.id), network)
                has_ended = fact.kind in _STATES and PAST.match(name_key(relation.predicate))
                if fact.kind == claimed.kind and (not has_ended or PAST.match(wording)):
                    yield from _compared(claimed, fact, relation, network, is_denied=is_denied)
            if (year := _YEAR.fullmatch(second.name)) and not sense.backwards:
                happens_once = len(statement.first) == 1 and _happens_once(claimed.kind, sense, network)
                for relation in _dates(first, claimed, network):
                    yield from _by_year(year[1], relation, is_denied=is_denied, happens_once=happens_once)


def _after_did(words: str) -> str:
    """Only there is "found" what a founder does."""
    return re.sub(r"\bfound\b(?! in\b)", "founded", words)


def _stated(triples: dict[Triple, list[Cited]], network: Network) -> list[Relation]:
    curated = ([one for one in rows if one.row.tier == "A"] for rows in triples.values())
    return [network.relation(rows) for rows in curated if rows]


def _compared(claimed: Fact, fact: Fact, relation: Relation, network: Network, *, is_denied: bool) -> Iterator[Ruling]:
    types = network.types
    is_symmetric, is_same = types[fact.kind].symmetric, fact[:3] == claimed[:3]
    if fact.direction == "untold" or doer_lead(*fact[:3], network) <= -CLEAR_LEAD:
        yield _ruling("unknown", "does not say which is which", "没有说明关系的方向", relation)
    elif (is_same or (is_symmetric and not claimed.narrow)) and types.implies(fact.kind, fact.narrow, claimed.narrow):
        yield _agreeing(relation, is_denied=is_denied)
    elif is_denied:
        return
    elif is_same or is_symmetric:
        yield _ruling("unknown", "does not say quite this", "与这句话不尽相同", relation)
    else:
        # Nothing says that a kind of the table's own cannot hold both ways, as 朋友 does.
        is_excluded = fact.kind in types and fact.kind not in _MUTUAL and fact.direction == "stated"
        yield _ruling("contradicted" if is_excluded else "unknown", "runs the other way", "方向与这句话相反", relation)


def _dates(entity: Entity, claimed: Fact, network: Network) -> list[Relation]:
    """The dates that tier A gives for the event."""
    dated = {
        triple: rows
        for triple, rows in network.triples_of([entity.id]).items()
        if is_date(triple[2])
        for fact in [fact_of(triple, network)]
        if fact[:2] == claimed[:2] and network.types.implies(fact.kind, fact.narrow, claimed.narrow)
    }
    return _stated(dated, network) + life_years(network, entity, {claimed.kind} & {*DATED})


def _happens_once(kind: str, sense: Sense, network: Network) -> bool:
    cues = network.types.cues.get(key_of(sense.own_word), []) if ends_in_place(kind) else []
    return kind in DATED or any(cue.predicate == "founded" for cue in cues)


def _by_year(year: str, relation: Relation, *, is_denied: bool, happens_once: bool) -> Iterator[Ruling]:
    stated = _YEAR.fullmatch(relation.object.name)
    if stated and stated[1] == year:
        yield _agreeing(relation, is_denied=is_denied)
    elif is_denied:
        return
    elif stated and happens_once:
        yield _ruling("contradicted", "has another year", "所记的年份不同", relation)
    else:
        yield _ruling("unknown", "does not say quite this", "与这句话不尽相同", relation)


def _agreeing(relation: Relation, *, is_denied: bool) -> Ruling:
    if is_denied:
        return _ruling("contradicted", "states what the claim denies", "与这句话的否定相反", relation)
    return _ruling("supported", "states it", "是这样说的", relation)


def _ruling(status: "Status", english: str, chinese: str, relation: Relation) -> Ruling:
    reason = say(f"A curated relation {english}: {relation}.", f"经人整理的关系{chinese}：{relation}。")
    return Ruling(status, reason, relation)
