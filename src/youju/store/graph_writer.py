"""Writing the graph's rows. Callers hold the transaction."""

from collections.abc import Sequence

from youju.store.database import Database
from youju.store.records import NameRow, QuotePlace, RelationRow, SourceGraph

_RELATIONS = """relations (owner_id, decision_id, source_id, key,
    subject_key, subject_qualifier, subject_name, subject_type, predicate,
    object_key, object_qualifier, object_name, object_type, tier, quote, start, line, page, home,
    collection, known_sources)"""
_INSERT_RELATION = f"INSERT INTO {_RELATIONS} VALUES ({', '.join('?' * 21)})"
_INSERT_NAME = "INSERT INTO names VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (source_id, key, qualifier) DO"
_AS_GIVEN = ", ".join(f"{field} = excluded.{field}" for field in NameRow._fields[2:])
_LAST_SOURCE = "SELECT last FROM counters WHERE name = 'sources'"


def _fields(row: RelationRow) -> tuple[object, ...]:
    return (row.key, *row.subject, row.predicate, *row.object, *row[4:])


class GraphWriter:
    def __init__(self, db: Database) -> None:
        self._db = db

    def insert(self, graphs: Sequence[tuple[int, str, SourceGraph]]) -> None:
        """Each with its source's id and collection."""
        names = [(id_, *row) for id_, _, graph in graphs for row in graph.names]
        aliases = [(id_, *row) for id_, _, graph in graphs for row in graph.aliases]
        relations = [
            (id_, None, None, *_fields(row), collection, None)
            if row.home is not None
            else (id_, None, id_, *_fields(row), None, None)
            for id_, collection, graph in graphs
            for row in graph.relations
        ]
        if not graphs:
            return
        # A name that a model found may be here already, carried over from an earlier reading of the same text.
        if self._db.value("SELECT 1 FROM names WHERE source_id >= ? LIMIT 1", [graphs[0][0]]):
            self._db.run_many(f"{_INSERT_NAME} UPDATE SET {_AS_GIVEN}", names)
        else:
            self._db.insert("names", names)
        self._db.insert("mentions", [(id_, graph.mentions) for id_, _, graph in graphs if graph.mentions])
        self._db.insert("aliases", aliases)
        self._db.insert(_RELATIONS, relations)
        self.touch()

    def add_from_model(self, source_id: int, model: str, rows: Sequence[RelationRow]) -> int:
        """Returns how many were new to the source."""
        added = 0
        for row in rows:
            sql = "SELECT 1 FROM relations WHERE key = ? AND +owner_id = ? AND start = ?"
            if not self._db.value(sql, [row.key, source_id, row.start]):
                fields = [source_id, None, source_id, *_fields(row), None, None]
                relation_id = self._db.value(f"{_INSERT_RELATION} RETURNING id", fields)
                self._db.rows("UPDATE relations SET model = ? WHERE id = ?", [model, relation_id])
                names = [NameRow(*end, "model", 1) for end in (row.subject, row.object) if end.type != "value"]
                self._db.run_many(f"{_INSERT_NAME} NOTHING", [(source_id, *name) for name in names])
                added += 1
        if added:
            self.touch()
        return added

    def delete(self, source_id: int) -> None:
        for table in ("names", "mentions", "aliases"):
            self._db.rows(f"DELETE FROM {table} WHERE source_id = ?", [source_id])
        self._db.rows("DELETE FROM relations WHERE owner_id = ?", [source_id])
        self.touch()

    def state(self, decision_id: int, row: RelationRow, place: QuotePlace) -> None:
        """A relation that a person vouches for."""
        fields = [None, decision_id, None, *_fields(row), place.span["collection"], None]
        self.anchor(self._db.value(f"{_INSERT_RELATION} RETURNING id", fields), place)

    def overrule(self, decision_id: int, keys: Sequence[str]) -> None:
        self._db.run_many("INSERT INTO overruled VALUES (?, ?)", [(key, decision_id) for key in set(keys)])

    def withdraw(self, decision_id: int) -> None:
        self._db.rows("DELETE FROM relations WHERE owner_id IS NULL AND decision_id = ?", [decision_id])
        self._db.rows("DELETE FROM overruled WHERE decision_id = ?", [decision_id])

    def anchor(self, relation_id: int, place: QuotePlace) -> None:
        span = place.span
        where = (span["quote"], span["start"], span["line"], span["page"], span["source"])
        self._db.rows(
            f"""UPDATE relations SET source_id = ?, surroundings = ?, quote = ?, start = ?, line = ?, page = ?,
            home = ?, known_sources = ({_LAST_SOURCE}) WHERE id = ?""",
            [place.source_id, place.surroundings, *where, relation_id],
        )
        self.touch()

    def touch(self) -> None:
        """The graph has changed. Cached results go too, since they may hold removed words."""
        self._db.next_id("graph")
        self._db.rows("DELETE FROM caches")
