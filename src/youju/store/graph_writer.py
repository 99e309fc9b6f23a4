"""Writing the graph's rows. Callers hold the transaction."""

from collections.abc import Sequence

from youju.store.database import Database
from youju.store.records import QuotePlace, RelationRow, SourceGraph

_INSERT_RELATION = f"""INSERT INTO relations (owner_id, decision_id, source_id, key,
    subject_key, subject_qualifier, subject_name, subject_type, predicate,
    object_key, object_qualifier, object_name, object_type, tier, quote, start, line, page, home,
    collection, known_sources) VALUES ({", ".join("?" * 21)})"""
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
        self._db.run_many("INSERT INTO names VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", names)
        self._db.run_many(
            "INSERT INTO mentions VALUES (?, ?)", [(id_, g.mentions) for id_, _, g in graphs if g.mentions]
        )
        self._db.run_many("INSERT INTO aliases VALUES (?, ?, ?, ?, ?, ?)", aliases)
        self._db.run_many(_INSERT_RELATION, relations)
        if graphs:
            self.touch()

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
