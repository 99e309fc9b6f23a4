"""What a curated table's own row says of an entity: its period and years, which no relation holds."""

import re
from typing import NamedTuple

from youju.graph.keys import name_key
from youju.graph.model import Entity, Relation
from youju.graph.network import Network
from youju.language import say
from youju.store.records import NameRow, span_among
from youju.text.spans import Evidence

DESCRIBED = "described_as"
_DETAIL = re.compile(r"(.*?) ?(?:(-?\d+)|\?)–(?:(-?\d+)|\?)")
_NUMBER = re.compile(r"\d,\d{3}|\d+")


class _Entry(NamedTuple):
    period: str
    years: dict[str, str]  # By predicate.
    evidence: Evidence


def description(network: Network, entity: Entity) -> list[Relation]:
    """Who or what the table says it is. These relations are not stored, so they have no id to review."""
    if not (entry := _entry(network, entity)):
        return []
    labels = {"born_on": say("born {}", "生于 {} 年"), "died_on": say("died {}", "卒于 {} 年")}
    parts = [entry.period, *(labels[predicate].format(year) for predicate, year in entry.years.items())]
    said = say(", ", "，").join(filter(None, parts))
    return [Relation("", entity, DESCRIBED, _value(said), "", True, "A", (entry.evidence,))]


def life_years(network: Network, entity: Entity, predicates: set[str]) -> list[Relation]:
    if not predicates or not (entry := _entry(network, entity)):
        return []
    return [
        Relation("", entity, predicate, _value(year), network.types[predicate].label, True, "A", (entry.evidence,))
        for predicate, year in entry.years.items()
        if predicate in predicates
    ]


def _value(text: str) -> Entity:
    return Entity(f"={text}", text, "value")


def _entry(network: Network, entity: Entity) -> _Entry | None:
    rows = [one for one in network.identities.rows_of(entity.id) if one[1].role == "listed" and one[1].detail]
    # A table of relations repeats the entity without its years, and is usually the longer.
    for source_id, row in sorted(rows, key=lambda one: network.store.catalogue.source(one[0]).characters):
        passages = network.store.passages.of_source(source_id)
        text = "".join(one.text for one in passages)
        for found in re.finditer(re.escape(f": {row.name} |"), text):
            start = text.rfind("\n", 0, found.start()) + 1
            line = text[start : end if (end := text.find("\n", start)) >= 0 else None]
            if read := _read(row, [cell.partition(": ")[2] for cell in line.strip("| ").split(" | ")]):
                span = span_among(passages, text, start, start + len(line))
                span["line"] = None  # The stored text has no header, so its lines are not the file's.
                return _Entry(*read, Evidence(**span, tier="A"))
    return None


def _read(row: NameRow, cells: list[str]) -> tuple[str, dict[str, str]] | None:
    """The period and years, if these cells are the entity's and state all of them."""
    if row.qualifier.startswith("@") and row.qualifier[1:] not in (cell.removesuffix(".0") for cell in cells):
        return None
    keys = set(map(name_key, cells))
    # Years within one cell may be a reign or a term of office; only columns of their own are a life.
    if name_key(row.detail) in keys and not row.born and any(row.detail in cell for cell in cells):
        return row.detail, {}
    if not (parts := _DETAIL.fullmatch(row.detail)) or (parts[1] and name_key(parts[1]) not in keys):
        return None
    years = {predicate: year for predicate, year in (("born_on", parts[2]), ("died_on", parts[3])) if year}
    numbers = {int(found[0].replace(",", "")) for cell in cells if (found := _NUMBER.search(cell))}
    return (parts[1], years) if all(abs(int(year)) in numbers for year in years.values()) else None
