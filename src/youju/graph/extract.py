"""Turn what extraction finds in one source into the graph's rows."""

import json
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from youju.graph.extraction.aliases import birth_years
from youju.graph.extraction.found import Name, Names, Statement
from youju.graph.extraction.relations import load_patterns
from youju.graph.extraction.sections import read_in_sections
from youju.graph.extraction.word_sets import WORDS_KEPT
from youju.graph.keys import name_key, relation_key
from youju.store.records import AliasRow, End, NameRow, NewPassage, RelationRow, SourceGraph
from youju.text.fold import fold

VALUE = "value"
Identity = tuple[str, str]  # A key and a qualifier.
_key = lru_cache(WORDS_KEPT)(name_key)


class About(NamedTuple):
    title: str
    aliases: Sequence[str]
    author: str
    pages: Sequence[int]


def extract(about: About, text: str, passages: list[NewPassage], patterns: str) -> tuple[SourceGraph, list[NewPassage]]:
    """The source's rows, and its passages with the names that each mentions."""
    folded, starts = fold(text), [passage.start for passage in passages]
    names, statements = read_in_sections(text, folded, about.title, about.aliases, starts, load_patterns(patterns))
    mentions = [mention for mention in _with_ends(names.mentions, statements) if _key(mention.name)]
    authors = [Name(0, 0, "person", one) for one in about.author.split(", ") if one]
    identify = _identifier(folded, names)
    rows = _name_rows(names, mentions + authors, statements, identify)
    mentioned: list[dict[str, None]] = [{} for _ in passages]
    numbers = {key: number for number, key in enumerate(rows)}
    spans: list[int] = []
    for mention in mentions:
        identity = identify(mention)
        spans += (mention.start, mention.end, numbers[identity])
        if mention.type != "title":
            mentioned[bisect_right(starts, mention.start) - 1][identity[0]] = None
    relations = {}
    for statement in statements:
        subject, object_ = (_end(end, rows.get(identify(end))) for end in (statement.subject, statement.object))
        if subject.key and object_.key and subject.key != object_.key:
            start, passage = statement.start, passages[bisect_right(starts, statement.start) - 1]
            line = passage.line and passage.line + text.count("\n", passage.start, start)
            key = relation_key(subject, statement.predicate, object_)
            placed = (text[start : statement.end], start, line, bisect_right(about.pages, start) or None)
            relations[key, start] = RelationRow(key, subject, statement.predicate, object_, "B", *placed)
    other_names = [
        AliasRow(_key(alias.alias), alias.alias, owner.key, owner.qualifier, alias.identifying)
        for alias in dict.fromkeys(names.aliases)
        if (owner := rows.get(identify(Name(0, 0, "", alias.name)))) and _key(alias.alias) not in ("", owner.key)
    ]
    packed = json.dumps(spans, separators=(",", ":")) if spans else ""
    graph = SourceGraph(list(map(tuple, rows.values())), packed, other_names, list(relations.values()))
    return graph, [one._replace(names="\t".join(keys)) for one, keys in zip(passages, mentioned, strict=True)]


def _with_ends(mentions: list[Name], statements: list[Statement]) -> list[Name]:
    """Adds the names that only a pattern found."""
    added = {}
    for statement in statements:
        for end in (statement.subject, statement.object):
            at = bisect_right(mentions, (end.end,))
            if end.type != VALUE and end.start < end.end and not (at and mentions[at - 1].end > end.start):
                added[end.start] = end
    return sorted([*mentions, *added.values()]) if added else mentions


def _identifier(folded: str, names: Names) -> Callable[[Name], Identity]:
    """Where one source gives a name several years of birth, a mention means the person introduced last."""
    stated = {_key(name): detail for name, detail in names.qualifiers.items()}
    introduced: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for mention in names.mentions if stated else ():
        if (key := _key(mention.name)) in stated:
            introduced[key] += [(mention.start, year) for year in birth_years(folded, [mention]).values()]

    def identify(name: Name) -> Identity:
        key = _key(name.name)
        if len(years := introduced.get(key, ())) > 1 and _year(stated[key]) is not None:
            return key, years[max(bisect_right(years, (name.start + 1,)) - 1, 0)][1]
        return key, _qualifier(stated.get(key, ""))

    return identify


def _year(detail: str) -> int | None:
    return int(detail) if detail.removeprefix("-").isdecimal() and len(detail) <= 5 else None


def _qualifier(detail: str) -> str:
    return detail if not detail or _year(detail) is not None else _key(detail)


def _name_rows(
    names: Names, mentions: list[Name], statements: list[Statement], identify: Callable[[Name], Identity]
) -> dict[Identity, NameRow]:
    """In sorted order, which is how a mention refers to one."""
    ends = [end for statement in statements for end in (statement.subject, statement.object) if end.type != VALUE]
    counts = Counter(map(identify, mentions))
    forms: dict[Identity, list[Name]] = defaultdict(list)
    for name in filter(None, [names.subject, *mentions, *ends]):
        forms[identify(name)].append(name)
    details = {_qualifier(detail): detail for detail in names.qualifiers.values()}
    subject = names.subject and identify(names.subject)
    rows = {(key, ""): NameRow(key, "", term, "concept", "term", 0) for term in names.terms if (key := _key(term))}
    for identity, found in forms.items():
        key, qualifier = identity
        kind = next((one.type for one in found if one.type != "name"), "name")
        row = NameRow(key, qualifier, " ".join(found[0].name.split()), kind, "mention", counts[identity])
        if qualifier:
            row = row._replace(born=_year(qualifier), detail=details.get(qualifier, qualifier))
        rows[identity] = row._replace(role="subject") if identity == subject else row
    return {identity: rows[identity] for identity in sorted(rows) if identity[0]}


def _end(name: Name, row: NameRow | None) -> End:
    if name.type == VALUE or row is None:
        return End(_key(name.name), "", " ".join(name.name.split()), VALUE)
    return End(row.key, row.qualifier, row.name, row.type)
