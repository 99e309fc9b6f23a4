"""Profiles that a model wrote or a person edited, and the entities that memories name."""

from collections.abc import Sequence
from typing import NamedTuple

from youju.store.database import Database
from youju.store.memories import Sight, visible


class ProfileRow(NamedTuple):
    scope: str
    entity: str
    text: str  # Its three lines.
    origin: str  # model or person; rule, where a model was tried and failed the check.
    digest: str  # Of the evidence that it was made from.
    cited: str  # JSON: the places, in that evidence, of what the description rests on.


class Profiles:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, scope: str, entity: str) -> ProfileRow | None:
        sql = f"SELECT {', '.join(ProfileRow._fields)} FROM profiles WHERE entity = ? AND scope = ?"
        return next(map(ProfileRow._make, self._db.rows(sql, [entity, scope])), None)

    def put(self, row: ProfileRow, quotes: Sequence[tuple[int, str]] = ()) -> None:
        """It was written from `quotes`. A model's never replaces a person's, nor outlives a source."""
        with self._db.writing():
            held, sources = self.get(row.scope, row.entity), {source_id for source_id, _ in quotes}
            is_whole = len(self._db.rows_among("SELECT id FROM sources WHERE id IN ({})", sources)) == len(sources)
            if is_whole and (row.origin == "person" or not held or held.origin != "person"):
                self.delete(row.scope, row.entity)
                self._db.rows(
                    "INSERT INTO profiles VALUES (?, ?, ?, ?, ?, ?, ?)", [id_ := self._db.next_id("profiles"), *row]
                )
                self._db.run_many("INSERT INTO profile_quotes VALUES (?, ?, ?)", [(id_, *quote) for quote in quotes])

    def delete(self, scope: str, entity: str) -> None:
        with self._db.writing():
            self._db.rows("DELETE FROM profiles WHERE entity = ? AND scope = ?", [entity, scope])

    def unread_memories(self, sight: Sight, limit: int) -> list[int]:
        """Recorded turns are left out: nobody chose to keep them."""
        condition, parameters = visible(sight)
        sql = f"""SELECT id FROM memories m WHERE state = 'active' AND role <> 'turn' AND {condition}
            AND NOT EXISTS (SELECT 1 FROM memory_graphs g WHERE g.memory_id = m.id) LIMIT ?"""
        return [id_ for (id_,) in self._db.rows(sql, [*parameters, limit])]

    def put_memory_graph(self, memory_id: int, graph: str, keys: Sequence[str]) -> None:
        sql = (
            "INSERT INTO memory_graphs SELECT id, ? FROM memories WHERE id = ? ON CONFLICT DO NOTHING RETURNING "
            "memory_id"
        )
        if self._db.rows(sql, [graph, memory_id]):
            self._db.run_many("INSERT INTO memory_names VALUES (?, ?)", [(key, memory_id) for key in keys])

    def memory_graphs(self, keys: Sequence[str], sight: Sight) -> dict[int, str]:
        condition, parameters = visible(sight)
        sql = f"""SELECT m.id, g.graph FROM memory_names n CROSS JOIN memories m CROSS JOIN memory_graphs g
            WHERE n.key IN ({{}}) AND m.id = n.memory_id AND g.memory_id = m.id AND m.state = 'active' AND
            {condition}"""
        return dict(self._db.rows_among(sql, keys, parameters))

    def memory_keys(self, sight: Sight) -> list[str]:
        """The most named first."""
        condition, parameters = visible(sight)
        sql = (
            "SELECT n.key FROM memory_names n JOIN memories m ON m.id = n.memory_id WHERE m.state = 'active' "
            f"AND {condition}"
        )
        return [key for (key,) in self._db.rows(f"{sql} GROUP BY n.key ORDER BY count(*) DESC, n.key", parameters)]
