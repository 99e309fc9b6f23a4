"""Reading the graph's rows, within one scope."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from youju.store.database import Database, Row, marks
from youju.store.records import AliasRow, End, NameRow, RelationRow, Scope
from youju.store.scope import scope_clause

_COLLECTION = """coalesce(r.collection,
    (SELECT g.collection FROM sources t CROSS JOIN files g WHERE t.id = r.source_id AND g.id = t.file_id))"""
_DECIDED_IN = "SELECT 1 FROM decided_in d WHERE d.decision_id = o.decision_id"
# A decision overrules what was stated before it, and never a later decision.
_STANDING = f"""NOT EXISTS (SELECT 1 FROM overruled o WHERE o.key = r.key AND o.decision_id > coalesce(r.decision_id, 0)
    AND (NOT EXISTS ({_DECIDED_IN}) OR EXISTS ({_DECIDED_IN} AND d.collection = {_COLLECTION})))"""
_RELATION = """r.id, r.source_id, r.key, r.subject_key, r.subject_qualifier, r.subject_name, r.subject_type,
    r.predicate, r.object_key, r.object_qualifier, r.object_name, r.object_type, r.tier, r.quote, r.start, r.line,
    r.page, r.home"""
_CITED = f"""SELECT {_RELATION}, s.label, s.title, f.collection, f.path
    FROM relations r CROSS JOIN sources s CROSS JOIN files f WHERE s.id = r.source_id AND f.id = s.file_id"""

SourceIds = str  # With commas between. They are many, and seldom needed one by one.


def each_id(sources: SourceIds) -> list[int]:
    return list(map(int, sources.split(",")))


class Cited(NamedTuple):
    """A relation whose quote stands in a source."""

    source_id: int
    row: RelationRow
    label: str
    title: str
    collection: str
    path: str


class Naming(NamedTuple):
    """The rows that differ only in their source. A name has few namings, however many sources use it."""

    key: str
    qualifier: str
    name: str
    type: str
    role: str
    born: int | None
    detail: str
    rows: int
    sources: SourceIds


class Uncited(NamedTuple):
    """A confirmed or imported relation whose quote is in no source."""

    id: int
    row: RelationRow
    collection: str
    known_sources: int | None  # The last source's id when the quote was last found; None if it never was.
    surroundings: str | None


def _relation(row: Row) -> RelationRow:
    return RelationRow(row[2], End(*row[3:7]), row[7], End(*row[8:12]), *row[12:18])


class GraphReader:
    def __init__(self, db: Database, scope: Scope) -> None:
        self.scope = scope
        self._db = db
        self._files, self._parameters = scope_clause(scope)
        # Row by row: most queries read a few rows, and a list of all visible sources would be built for each.
        visible = f"""EXISTS (SELECT 1 FROM sources v CROSS JOIN files f
            WHERE v.id = source_id AND f.id = v.file_id AND {self._files})"""
        self._visible = f"+{visible}" if self._parameters else "1 = 1"

    def generation(self) -> int:
        """Changes whenever the graph does."""
        generation: int = self._db.value("SELECT last FROM counters WHERE name = 'graph'")
        return generation

    def names(self, keys: Iterable[str], *, only_telling: bool = False) -> list[tuple[int, NameRow]]:
        """Each with its source's id. The telling rows are the few that may tell namesakes apart."""
        sql = f"SELECT * FROM names WHERE key IN ({{}}) AND {self._visible}"
        sql += " AND (qualifier <> '' OR role = 'subject')" * only_telling
        return [(row[0], NameRow(*row[1:])) for row in self._db.rows_among(sql, keys, self._parameters)]

    def namings(self, keys: Iterable[str]) -> list[Naming]:
        alike = ", ".join(Naming._fields[:-2])
        sql = f"SELECT {alike}, count(*), group_concat(source_id) FROM names WHERE key IN ({{}}) AND {self._visible}"
        sql += f" GROUP BY {alike} ORDER BY {alike}"
        return list(map(Naming._make, self._db.rows_among(sql, keys, self._parameters)))

    def names_in(self, source_id: int) -> list[NameRow]:
        """Those that its mentions refer to by number, which a model's are not."""
        sql = "SELECT * FROM names WHERE source_id = ? AND role <> 'model' ORDER BY key, qualifier"
        return [NameRow(*row[1:]) for row in self._db.rows(sql, [source_id])]

    def mentions_in(self, source_id: int) -> str:
        return self._db.value("SELECT spans FROM mentions WHERE source_id = ?", [source_id]) or "[]"

    def curated(self) -> list[NameRow]:
        sql = f"SELECT * FROM names WHERE role = 'listed' AND {self._visible} ORDER BY source_id"
        return [NameRow(*row[1:]) for row in self._db.rows(sql, self._parameters)]

    def keys(self) -> list[str]:
        """Of names and aliases."""
        columns = (("names", "key"), ("aliases", "alias_key"))
        queries = (f"SELECT DISTINCT {column} FROM {table} WHERE {self._visible}" for table, column in columns)
        return sorted({key for sql in queries for (key,) in self._db.rows(sql, self._parameters)})

    def subjects(self) -> list[tuple[str, str, int, int]]:
        """The key and name of what each source is about, with the ids of the source and its first passage."""
        sql = (
            "SELECT key, name, s.id, first_passage FROM names JOIN sources s ON s.id = source_id WHERE role = 'subject'"
        )
        return self._db.rows(f"{sql} AND {self._visible}", self._parameters)

    def vocabulary(self, least_sources: int) -> list[tuple[str, str]]:
        """The key and name of every subject and listed name, and of the terms that enough sources propose."""
        sql = (
            f"SELECT key, min(name) FROM names WHERE role NOT IN ('mention', 'model') AND {self._visible} GROUP BY key"
        )
        return self._db.rows(f"{sql} HAVING count(*) >= ? OR min(role) <> 'term'", [*self._parameters, least_sources])

    def aliases(self, keys: Iterable[str], *, of_owners: bool) -> list[tuple[SourceIds, AliasRow]]:
        """The aliases that these keys have, or else that they are; each with the sources that give it."""
        alike, column = ", ".join(AliasRow._fields), "key" if of_owners else "alias_key"
        sql = f"SELECT group_concat(source_id), {alike} FROM aliases WHERE {column} IN ({{}}) AND {self._visible}"
        sql += f" GROUP BY {alike} ORDER BY {alike}"
        return [(row[0], AliasRow(*row[1:])) for row in self._db.rows_among(sql, keys, self._parameters)]

    def relations_of(self, keys: Iterable[str]) -> list[Cited]:
        listed = list(keys)
        found = self._cited("r.subject_key IN ({})", listed) + self._cited("r.object_key IN ({})", listed)
        return list(dict.fromkeys(found))

    def relations_between(self, keys: Sequence[str], others: Sequence[str]) -> list[Cited]:
        found = [
            one
            for near, far in (("subject", "object"), ("object", "subject"))
            for one in self._cited(f"r.{near}_key IN ({{}}) AND +r.{far}_key IN ({marks(others)})", keys, others)
        ]
        return list(dict.fromkeys(found))

    def relations_keyed(self, keys: Iterable[str]) -> list[Cited]:
        return self._cited("r.key IN ({})", keys)

    def relations_in(self, source_id: int) -> list[Cited]:
        own = self._cited("r.home IS NULL AND r.owner_id IN ({})", [source_id])
        return own + self._cited("r.home IS NOT NULL AND r.source_id IN ({})", [source_id])

    def relations(self) -> list[Cited]:
        return self._cited("1 IN ({})", [1])

    def related_keys(self) -> list[str]:
        """Of the names at either end of a relation."""
        ends = [
            f"SELECT {end}_key FROM relations WHERE {end}_type <> 'value' AND {self._visible}"
            for end in ("subject", "object")
        ]
        return [key for (key,) in self._db.rows(" UNION ".join(ends), self._parameters * 2)]

    def count(self) -> int:
        """Of the statements of relations."""
        count: int = self._db.value(f"SELECT count(*) FROM relations WHERE {self._visible}", self._parameters)
        return count

    def predicates(self) -> list[str]:
        sql = f"SELECT DISTINCT predicate FROM relations WHERE {self._visible} ORDER BY predicate"
        return [predicate for (predicate,) in self._db.rows(sql, self._parameters)]

    def unreviewed(self, predicates: Iterable[str], limit: int) -> list[str]:
        """The keys of some extracted relations that nobody has decided."""
        wanted = list(predicates)
        sql = f"""SELECT r.key FROM relations r WHERE r.tier = 'B' AND {_STANDING} AND {self._visible}
            AND NOT EXISTS (SELECT 1 FROM relations a WHERE a.key = r.key AND a.tier = 'A' AND {self._visible})"""
        sql += f" AND r.predicate IN ({marks(wanted)})" * bool(wanted)
        rows = self._db.rows(f"{sql} ORDER BY r.id LIMIT ?", [*self._parameters * 2, *wanted, limit])
        return [key for (key,) in rows]

    def stated_ends(self) -> list[tuple[int, End]]:
        """The ends of the relations that people stated, which no source's names need hold."""
        rows = self._cited("r.owner_id IS NULL AND 1 IN ({})", [1])
        return [(one.source_id, end) for one in rows for end in (one.row.subject, one.row.object)]

    def uncited(self) -> list[Uncited]:
        sql = f"""SELECT {_RELATION}, r.collection, r.known_sources, r.surroundings FROM relations r
            WHERE r.home IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM sources s WHERE s.id = r.source_id) AND {_STANDING}"""
        found = [Uncited(row[0], _relation(row), *row[18:]) for row in self._db.rows(sql)]
        return [one for one in found if not self.scope.collections or one.collection in self.scope.collections]

    def unsettled(self) -> list[Uncited]:
        """Without those that lost their quote, but stand confirmed on another."""
        found = self.uncited()
        standing = {one.row.key for one in self.relations_keyed({one.row.key for one in found}) if one.row.tier == "A"}
        return [one for one in found if one.known_sources is None or one.row.key not in standing]

    def _cited(self, condition: str, values: Iterable[object], more: Sequence[str] = ()) -> list[Cited]:
        sql = f"{_CITED} AND {condition} AND {self._files} AND {_STANDING}"
        return [
            Cited(row[1], _relation(row), *row[18:])
            for row in self._db.rows_among(sql, values, [*more, *self._parameters])
        ]
