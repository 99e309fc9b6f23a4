"""Turn what extraction finds in one source into the graph's rows."""

import json
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from youju.graph.extraction.found import Name, Names, Statement
from youju.graph.extraction.names import find_names
from youju.graph.extraction.relations import find_statements, load_patterns
from youju.graph.keys import name_key, relation_key
from youju.store.records import AliasRow, End, NameRow, NewPassage, RelationRow, SourceGraph
from youju.text.fold import fold

VALUE = "value"
_key = lru_cache(maxsize=50_000)(name_key)


class About(NamedTuple):
    title: str
    aliases: Sequence[str]
    author: str
    pages: Sequence[int]


def extract(about: About, text: str, passages: list[NewPassage], patterns: str) -> tuple[SourceGraph, list[NewPassage]]:
    """The source's rows, and its passages with the names that each mentions."""
    folded = fold(text)
    names = find_names(text, folded, about.title, about.aliases)
    statements = find_statements(text, folded, names, load_patterns(patterns))
    mentions = [mention for mention in _with_ends(names.mentions, statements) if _key(mention.name)]
    rows = _name_rows(
        names, mentions + [Name(0, 0, "person", one) for one in about.author.split(", ") if one], statements
    )
    starts = [passage.start for passage in passages]
    mentioned: list[dict[str, None]] = [{} for _ in passages]
    numbers = {key: number for number, key in enumerate(rows)}
    spans: list[int] = []
    for start, end, kind, name in mentions:
        key = _key(name)
        spans += (start, end, numbers[key])
        if kind != "title":
            mentioned[bisect_right(starts, start) - 1][key] = None
    relations = {}
    for statement in statements:
        subject, object_ = (_end(end, rows) for end in (statement.subject, statement.object))
        if subject.key and object_.key and subject.key != object_.key:
            start, passage = statement.start, passages[bisect_right(starts, statement.start) - 1]
            line = passage.line and passage.line + text.count("\n", passage.start, start)
            key = relation_key(subject, statement.predicate, object_)
            placed = (text[start : statement.end], start, line, bisect_right(about.pages, start) or None)
            relations[key, start] = RelationRow(key, subject, statement.predicate, object_, "B", *placed)
    other_names = [
        AliasRow(_key(alias.alias), alias.alias, owner.key, owner.qualifier, alias.identifying)
        for alias in dict.fromkeys(names.aliases)
        if (owner := rows.get(_key(alias.name))) and _key(alias.alias) not in ("", owner.key)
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


def _name_rows(names: Names, mentions: list[Name], statements: list[Statement]) -> dict[str, NameRow]:
    """In the order of their keys, which is how a mention refers to one."""
    ends = [end for statement in statements for end in (statement.subject, statement.object) if end.type != VALUE]
    counts = Counter(_key(mention.name) for mention in mentions)
    forms: dict[str, list[Name]] = defaultdict(list)
    for name in [names.subject] * bool(names.subject) + mentions + ends:
        if name:
            forms[_key(name.name)].append(name)
    qualifiers = {_key(name): qualifier for name, qualifier in names.qualifiers.items()}
    subject = names.subject and _key(names.subject.name)
    rows = {key: NameRow(key, "", term, "concept", "term", 0) for term in names.terms if (key := _key(term))}
    for key, found in forms.items():
        kinds = [one.type for one in found if one.type != "name"]
        kind = "title" if "title" in kinds else next(iter(kinds), "name")
        detail = qualifiers.get(key, "")
        born = int(detail) if detail.removeprefix("-").isdecimal() and len(detail) <= 5 else None
        qualifier = name_key(detail) if born is None else str(born)
        role = "subject" if key == subject else "mention"
        rows[key] = NameRow(key, qualifier, " ".join(found[0].name.split()), kind, role, counts[key], born, detail)  # type: ignore[arg-type]
    return {key: rows[key] for key in sorted(rows) if key}


def _end(name: Name, rows: dict[str, NameRow]) -> End:
    row = rows.get(_key(name.name))
    if name.type == VALUE or row is None:
        return End(_key(name.name), "", " ".join(name.name.split()), VALUE)
    return End(row.key, row.qualifier, row.name, row.type)
