"""The rows of memories. An edit is a new row with the same `ref`, so that history stays and the index can follow."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from youju.store.database import Database, marks

# Only an active row is ever recalled. A pending one is a proposal: of a memory, of a new version, or of a removal.
State = Literal["active", "pending", "replaced", "removed", "rejected"]

# Each owner counts in a block of refs, so that no id tells of another's memories. The library's owner has the first.
_REFS_IN_A_BLOCK = 10**9
_BLOCKS = 9 * 10**6  # The last ref is below 2**53, which JavaScript reads exactly.
_LAST_REF = "ref of "  # With an owner's name, it names a counter.


class MemoryRow(NamedTuple):
    id: int
    ref: int
    place: str  # Its owner, its layer, and the project or session.
    state: State
    text: str
    title: str
    title_key: str
    summary: str
    key: str  # All that it is found by.
    kind: str
    origin: str
    confirmed: bool
    speaker: str
    at: str
    stamp: float
    periods: str  # JSON: the words, first day and last day of each date that it speaks of.
    thread: str = ""
    turn: int = 0
    role: str = ""  # turn, card, placeholder, removal or promotion; empty for a plain memory.
    parent: int = 0  # The ref of the turn that it was distilled from.
    expires: float = 0
    uses: int = 0
    used: float = 0


class FactRow(NamedTuple):
    memory_id: int
    slot: str  # The speaker, the subject and the relation.
    value: str
    words: str
    stamp: float
    replaces: bool  # Whether the relation has one value at a time, or the words speak of a change.
    is_whole: bool  # Whether the memory says nothing else.


class LaterFact(NamedTuple):
    ref: int
    value: str
    replaces: bool


class LinkRow(NamedTuple):
    ref: int
    kind: str
    target: int
    title_key: str = ""  # For [[title]], which finds its target when it is followed.


class Sight(NamedTuple):
    """The places that one call may see, and the moment at which it looks."""

    places: tuple[str, ...]
    now: float
    is_apart: bool = False  # The library has other people, whose words must not move this one's scores.


_FIELDS = ", ".join(f"m.{name}" for name in MemoryRow._fields)


def visible(sight: Sight) -> tuple[str, list[object]]:
    return f"+m.place IN ({marks(sight.places)}) AND (m.expires = 0 OR m.expires > ?)", [*sight.places, sight.now]


class Memories:
    """Callers hold the transaction for writes."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, row: MemoryRow, facts: Sequence[FactRow], links: Sequence[LinkRow]) -> MemoryRow:
        """A row with no `ref` is a new memory."""
        id_ = self._db.next_id("memories")
        row = row._replace(id=id_, ref=row.ref or self._next_ref(row.place.partition("\t")[0]))
        if row.thread and not row.turn:
            sql = "SELECT max(turn) FROM memories WHERE thread = ? AND place = ?"
            row = row._replace(turn=(self._db.value(sql, [row.thread, row.place]) or 0) + 1)
        self._db.rows(
            f"INSERT INTO memories VALUES ({marks(row)})",
            [int(one) if one is True or one is False else one for one in row],
        )
        self._db.run_many(
            "INSERT INTO memory_facts VALUES (?, ?, ?, ?, ?, ?, ?, 0)",
            [(id_, *fact[1:5], int(fact.replaces), int(fact.is_whole)) for fact in facts],
        )
        self.link([link._replace(ref=row.ref) for link in links])
        return row

    def change(self, row: MemoryRow, state: State, *, confirmed: bool | None = None, decision_id: int = 0) -> None:
        """With a decision, the change can be undone until the memory next changes."""
        sql = "DELETE FROM memory_undo WHERE decision_id <> ? AND memory_id IN (SELECT id FROM memories WHERE ref = ?)"
        self._db.rows(sql, [decision_id, row.ref])
        if decision_id:
            self._db.rows(
                "INSERT INTO memory_undo VALUES (?, ?, ?, ?)", [decision_id, row.id, row.state, int(row.confirmed)]
            )
        is_confirmed = int(row.confirmed if confirmed is None else confirmed)
        self._db.rows("UPDATE memories SET state = ?, confirmed = ? WHERE id = ?", [state, is_confirmed, row.id])

    def withdraw(self, decision_id: int) -> None:
        sql = "DELETE FROM memory_undo WHERE decision_id = ? RETURNING state, confirmed, memory_id"
        self._db.run_many(
            "UPDATE memories SET state = ?, confirmed = ? WHERE id = ?", self._db.rows(sql, [decision_id])
        )

    def active(self, ids: Iterable[int], sight: Sight) -> list[MemoryRow]:
        return self._where("m.id IN ({}) AND m.state = 'active'", ids, sight)

    def current(self, refs: Iterable[int], sight: Sight) -> list[MemoryRow]:
        return self._where("m.ref IN ({}) AND m.state = 'active'", refs, sight)

    def versions(self, ref: int, sight: Sight) -> list[MemoryRow]:
        return sorted(self._where("m.ref IN ({})", [ref], sight))

    def version_numbers(self, refs: Iterable[int]) -> dict[int, int]:
        """By row id, from 1. A row id counts everyone's rows, so a person is shown this instead."""
        sql = "SELECT id, row_number() OVER (PARTITION BY ref ORDER BY id) FROM memories WHERE ref IN ({})"
        return dict(self._db.rows_among(sql, set(refs)))

    def titled(self, keys: Iterable[str], sight: Sight) -> list[MemoryRow]:
        return sorted(
            self._where("m.title_key IN ({}) AND m.title_key <> '' AND m.state IN ('active', 'pending')", keys, sight)
        )

    def newer(self, after: int, sight: Sight, limit: int) -> list[MemoryRow]:
        return self._first("m.id > ? AND m.state = 'active'", [after], sight, "m.id DESC", limit)

    def listed(self, sight: Sight, state: State, limit: int, **equal: str | None) -> list[MemoryRow]:
        """Newest first."""
        wanted = {name: value for name, value in {"state": state, **equal}.items() if value is not None}
        condition = " AND ".join(f"m.{name} = ?" for name in wanted)
        return self._first(condition, wanted.values(), sight, "m.stamp DESC, m.id DESC", limit)

    def said_between(self, first: float, last: float, sight: Sight, limit: int) -> list[MemoryRow]:
        condition = "m.stamp BETWEEN ? AND ? AND m.state = 'active'"
        return self._first(condition, [first, last], sight, "m.stamp DESC", limit)

    def around(self, rows: Sequence[MemoryRow], reach: int, sight: Sight) -> list[MemoryRow]:
        """The turns on either side of these, in their threads."""
        condition, parameters = visible(sight)
        sql = f"""SELECT DISTINCT m.id FROM memories c JOIN memories m ON m.thread = c.thread AND m.place = c.place
            AND m.turn BETWEEN c.turn - {reach:d} AND c.turn + {reach:d} WHERE c.id IN ({{}}) AND m.thread <> '' AND
            {condition}"""
        ids = {id_ for (id_,) in self._db.rows_among(sql, [row.id for row in rows if row.thread], parameters)}
        return self.active(ids.difference(row.id for row in rows), sight)

    def places(self, prefix: str) -> list[str]:
        sql = "SELECT DISTINCT place FROM memories WHERE substr(place, 1, ?) = ? ORDER BY 1"
        return [place for (place,) in self._db.rows(sql, [len(prefix), prefix])]

    def counts(self, sight: Sight) -> list[tuple[str, str, str, int]]:
        """By place, state and kind."""
        condition, parameters = visible(sight)
        return self._db.rows(
            f"SELECT place, state, kind, count(*) FROM memories m WHERE {condition} GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
            parameters,
        )

    def count_since(self, prefix: str, roles: Sequence[str], stamp: float) -> int:
        sql = (
            "SELECT count(DISTINCT ref) FROM memories WHERE stamp >= ? AND substr(place, 1, ?) = ? AND role IN "
            f"({marks(roles)})"
        )
        count: int = self._db.value(f"{sql} AND origin = 'distilled'", [stamp, len(prefix), prefix, *roles])
        return count

    def children(self, refs: Iterable[int]) -> set[int]:
        """The refs of the memories distilled from these."""
        sql = "SELECT ref FROM memories WHERE parent IN ({}) AND parent <> 0"
        return {ref for (ref,) in self._db.rows_among(sql, refs)}

    def expired(self, now: float) -> list[int]:
        sql = """SELECT DISTINCT ref FROM memories m WHERE expires > 0 AND expires <= ?
            AND NOT EXISTS (SELECT 1 FROM memories n WHERE n.ref = m.ref AND (n.expires = 0 OR n.expires > ?))"""
        return [ref for (ref,) in self._db.rows(sql, [now, now])]

    def facts(self, memory_ids: Iterable[int]) -> list[FactRow]:
        """Without those that a person has said still hold."""
        sql = f"SELECT {', '.join(FactRow._fields)} FROM memory_facts WHERE memory_id IN ({{}}) AND is_kept = 0"
        return list(map(FactRow._make, self._db.rows_among(sql, memory_ids)))

    def later_facts(self, fact: FactRow, row: MemoryRow, now: float) -> list[LaterFact]:
        """What is said later in the same slot and place, with no less authority."""
        sql = """SELECT m.ref, f.value, f.replaces FROM memory_facts f CROSS JOIN memories m WHERE m.id = f.memory_id
            AND f.slot = ? AND f.stamp >= ? AND (f.stamp > ? OR m.ref > ?) AND m.place = ? AND m.state = 'active'
            AND m.confirmed >= ? AND (m.expires = 0 OR m.expires > ?) ORDER BY f.stamp DESC, m.ref DESC LIMIT 50"""
        rows = self._db.rows(sql, [fact.slot, fact.stamp, fact.stamp, row.ref, row.place, int(row.confirmed), now])
        return list(map(LaterFact._make, rows))

    def kept(self) -> set[int]:
        return {id_ for (id_,) in self._db.rows("SELECT memory_id FROM memory_facts WHERE is_kept = 1")}

    def keep_facts(self, memory_id: int) -> None:
        self._db.rows("UPDATE memory_facts SET is_kept = 1 WHERE memory_id = ?", [memory_id])

    def link(self, links: Sequence[LinkRow]) -> None:
        self._db.run_many("INSERT INTO memory_links VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", links)

    def unlink(self, ref: int, target: int) -> int:
        """With no target, drops the links that [[titles]] made."""
        return len(self._db.rows("DELETE FROM memory_links WHERE ref = ? AND target = ? RETURNING ref", [ref, target]))

    def links(self, rows: Sequence[MemoryRow]) -> list[LinkRow]:
        """From and to these."""
        refs, keys = [row.ref for row in rows], [row.title_key for row in rows if row.title_key]
        found = [
            link
            for column, values in (("ref", refs), ("target", refs), ("title_key", keys))
            for link in self._db.rows_among(f"SELECT * FROM memory_links WHERE {column} IN ({{}})", values)
        ]
        return list(map(LinkRow._make, dict.fromkeys(found)))

    def note_use(self, memory_id: int, now: float) -> None:
        self._db.write_if_free("UPDATE memories SET uses = uses + 1, used = ? WHERE id = ?", [now, memory_id])

    def delete(self, refs: Sequence[int]) -> None:
        # A person's profile of an entity that only memories name is kept under their place.
        named = "SELECT n.key FROM memory_names n JOIN memories m ON m.id = n.memory_id WHERE m.ref IN ({})"
        keys = self._db.rows_among(named, refs)
        for table in ("memory_facts", "memory_undo"):
            self._db.rows_among(
                f"DELETE FROM {table} WHERE memory_id IN (SELECT id FROM memories WHERE ref IN ({{}}))", refs
            )
        for table, column in (
            ("memory_links", "ref"),
            ("memory_links", "target"),
            ("wordings", "ref"),
            ("memories", "ref"),
        ):
            self._db.rows_among(f"DELETE FROM {table} WHERE {column} IN ({{}})", refs)
        unnamed = "NOT EXISTS (SELECT 1 FROM memory_names WHERE key = entity)"
        self._db.run_many(f"DELETE FROM profiles WHERE entity = ? AND substr(scope, 1, 1) <> '[' AND {unnamed}", keys)

    def _next_ref(self, owner: str) -> int:
        counter = _LAST_REF + owner
        if not self._db.rows("SELECT 1 FROM counters WHERE name = ?", [counter]):
            block = self._free_block(owner) if owner else 0
            self._db.rows("INSERT INTO counters VALUES (?, ?)", [counter, block * _REFS_IN_A_BLOCK])
        return self._db.next_id(counter)

    def _free_block(self, owner: str) -> int:
        import hashlib  # Not at the top, where the hook would wait for it.

        counters = self._db.rows("SELECT name, last FROM counters")
        taken = {0} | {last // _REFS_IN_A_BLOCK for name, last in counters if name.startswith(_LAST_REF)}
        # From the name, as the next free block would tell how many people came before.
        block = int.from_bytes(hashlib.sha256(owner.encode()).digest()) % _BLOCKS
        while block in taken:
            block = (block + 1) % _BLOCKS
        return block

    def _first(self, condition: str, values: Iterable[object], sight: Sight, order: str, limit: int) -> list[MemoryRow]:
        seen, parameters = visible(sight)
        sql = f"SELECT {_FIELDS} FROM memories m WHERE {condition} AND {seen} ORDER BY {order} LIMIT ?"
        return list(map(MemoryRow._make, self._db.rows(sql, [*values, *parameters, limit])))

    def _where(self, condition: str, values: Iterable[object], sight: Sight) -> list[MemoryRow]:
        seen, parameters = visible(sight)
        sql = f"SELECT {_FIELDS} FROM memories m WHERE {condition} AND {seen} ORDER BY m.id"
        return list(map(MemoryRow._make, self._db.rows_among(sql, values, parameters)))
