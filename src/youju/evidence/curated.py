"""Check a plain claim, two names and the words that join them, against the relations that people stated."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from youju.evidence.checker import Status
from youju.graph.facts import DATED, Fact, fact_of, is_date, kind_by_object
from youju.graph.keys import name_key
from youju.graph.listed import life_years
from youju.graph.model import Entity, Relation
from youju.graph.network import Network
from youju.graph.phrasing import SECOND
from youju.graph.relation_types import ASSOCIATED, CLAIM, DEFINED, LINKED
from youju.graph.resolve import exactly, spans_of
from youju.language import say

_LONGEST_CLAIM = 120
_MOST_NAMESAKES = 40
_DENIAL = re.compile(r"^(?:并?不(?=是)|并?没有?|并?未曾?|不曾|从未|并?不)|\b(?:d(?:id|oes) ?n[o ]t|not|never) ?")
_BEFORE_NAME = re.compile(r"(?:[a-z]+ ){1,3}of ")
_YES_OR_NO = re.compile(
    "(?:did |does )(?P<plain>.+)|(?P<be>is|was) (?P<rest>.+)|(?P<head>.+?)(?:是不是|是否是?|吗)(?P<tail>.*)"
)
_OF_NO_KIND = (ASSOCIATED, CLAIM, DEFINED, LINKED)


class Statement(NamedTuple):
    first: list[Entity]  # With its namesakes.
    wording: str
    second: list[Entity]


class Ruling(NamedTuple):
    status: Status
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
        claims = [found["plain"]] if found["plain"] else [found["head"] + be + found["tail"] for be in ("", "是")]
    return next(filter(None, (ruling(claim, network) for claim in claims)), None)


def _rulings(statement: Statement, network: Network) -> Iterator[Ruling]:
    types, wording = network.types, statement.wording.strip()
    affirmed = _DENIAL.sub("", re.sub("^并?非", "不是", re.sub(r"^(is|was)n t\b", r"\1 not", wording)), count=1)
    # A table's own wording may be a denial: 不属于.
    for said in dict.fromkeys((wording, affirmed)):
        if not (sense := types.sense(said)) or sense.kind in _OF_NO_KIND:
            continue
        for first in statement.first:
            for second, relation in _between(first, statement, sense.kind, network):
                ends = (second, first.id) if sense.backwards else (first.id, second)
                claimed = Fact(ends[0], kind_by_object(sense.kind, ends[1]), ends[1], sense.narrow)
                if found := _compared(claimed, relation, network, is_denied=said != wording):
                    yield found


def _between(first: Entity, statement: Statement, kind: str, network: Network) -> Iterator[tuple[str, Relation]]:
    """Tier A relations between the two, each with the id that the second has in it."""
    for second in statement.second[:_MOST_NAMESAKES]:
        triples = network.triples_between(first.id, second.id)
        stated = {triple: [one for one in rows if one.row.tier == "A"] for triple, rows in triples.items()}
        yield from ((second.id, network.relation(rows)) for rows in stated.values() if rows)
        dated = kind_by_object(kind, second.id)
        if dated in DATED and is_date(second.id):
            year = second.name.removesuffix("年")
            for relation in life_years(network, first, {dated}):
                if relation.object.name == year or (year.isdigit() and len(statement.first) == 1):
                    yield f"={year}", relation


def _compared(claimed: Fact, relation: Relation, network: Network, *, is_denied: bool) -> Ruling | None:
    fact = fact_of((relation.subject.id, relation.predicate, relation.object.id), network.types)
    if fact.kind != claimed.kind:
        return None
    is_symmetric, is_same = network.types[fact.kind].symmetric, fact[:3] == claimed[:3]
    if (is_same or (is_symmetric and not claimed.narrow)) and claimed.narrow in ("", fact.narrow):
        if is_denied:
            return Ruling(
                "contradicted", _reason("states what the claim denies", "与这句话的否定相反", relation), relation
            )
        return Ruling("supported", _reason("states it", "是这样说的", relation), relation)
    if is_denied:
        return None
    if is_same or is_symmetric:
        return Ruling("unknown", _reason("does not say quite this", "与这句话不尽相同", relation), relation)
    if fact.subject == claimed.subject:
        return Ruling("contradicted", _reason("has another year", "所记的年份不同", relation), relation)
    # Nothing says that a kind of the table's own cannot hold both ways, as 朋友 does.
    status: Status = "contradicted" if fact.kind in network.types else "unknown"
    return Ruling(status, _reason("runs the other way", "方向与这句话相反", relation), relation)


def _reason(english: str, chinese: str, relation: Relation) -> str:
    return say(f"A curated relation {english}: {relation}.", f"经人整理的关系{chinese}：{relation}。")
