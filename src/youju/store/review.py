"""The rows of the review queue and the audit log. Callers hold the transaction."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from youju.store.database import Database, marks


class ProposalRow(NamedTuple):
    id: str
    kind: str
    details: str
    at: str


class DecisionRow(NamedTuple):
    id: int
    item: str
    action: str
    details: str
    summary: str
    person: str
    at: str
    salt: str
    undone: bool


class AuditRow(NamedTuple):
    id: int
    at: str
    action: str
    decision_id: int
    digest: str
    hash: str
    seal: str = ""


class ReviewRecords:
    def __init__(self, db: Database) -> None:
        self._db = db

    def next_id(self, table: str) -> int:
        return self._db.next_id(table)

    def issued(self, table: str) -> int:
        """How many ids the table has been given."""
        issued: int = self._db.value("SELECT last FROM counters WHERE name = ?", [table])
        return issued

    def propose(self, row: ProposalRow) -> None:
        self._db.rows("INSERT INTO proposals VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", row)

    def proposals(self) -> list[ProposalRow]:
        return [ProposalRow(*row) for row in self._db.rows("SELECT * FROM proposals ORDER BY at, id")]

    def drop_proposals(self, ids: Sequence[str]) -> None:
        self._db.rows_among("DELETE FROM proposals WHERE id IN ({})", ids)

    def person_of(self, decision_id: int) -> str:
        return str(self._db.value("SELECT person FROM decisions WHERE id = ?", [decision_id]))

    def keep_replaced(self, decision_id: int, what: str) -> None:
        self._db.rows("INSERT INTO replaced_files VALUES (?, ?)", [decision_id, what])

    def take_replaced(self, decision_id: int) -> str | None:
        what: str | None = self._db.value(
            "DELETE FROM replaced_files WHERE decision_id = ? RETURNING what", [decision_id]
        )
        return what

    def hash_at(self, entry_id: int) -> str | None:
        found: str | None = self._db.value("SELECT hash FROM audit WHERE id = ?", [entry_id])
        return found

    def after_commit(self, action: Callable[[], None]) -> None:
        self._db.after_commit("audit", action)

    def decide(self, row: DecisionRow) -> None:
        self._db.rows(f"INSERT INTO decisions VALUES ({marks(row)})", [*row[:-1], int(row.undone)])

    def confine(self, decision_id: int, collections: Sequence[str]) -> None:
        self._db.insert("decided_in", [(decision_id, name) for name in set(collections)])

    def confined_to(self, collections: Sequence[str]) -> set[int]:
        """The decisions that hold in some of these collections, and in no other."""
        rows = self._db.rows("SELECT decision_id, collection FROM decided_in")
        return {id_ for id_, _ in rows} - {id_ for id_, name in rows if name not in collections}

    def mark_undone(self, decision_id: int) -> None:
        self._db.rows("UPDATE decisions SET undone = 1 WHERE id = ?", [decision_id])

    def decisions(self) -> list[DecisionRow]:
        return [DecisionRow(*row) for row in self._db.rows("SELECT * FROM decisions ORDER BY id")]

    def standing(self, actions: Sequence[str]) -> list[DecisionRow]:
        sql = "SELECT * FROM decisions WHERE action IN ({}) AND undone = 0 ORDER BY id"
        return [DecisionRow(*row) for row in self._db.rows_among(sql, actions)]

    def name_source(self, decision_id: int, fingerprint: Sequence[str]) -> None:
        sql = "INSERT INTO decided_sources (decision_id, collection, label, digest) VALUES (?, ?, ?, ?)"
        self._db.rows(sql, [decision_id, *fingerprint])

    def follow_source(self, row_id: int, fingerprint: Sequence[str]) -> None:
        sql = "UPDATE decided_sources SET collection = ?, label = ?, digest = ? WHERE id = ?"
        self._db.rows(sql, [*fingerprint, row_id])

    def decided_sources(self) -> list[tuple[int, int, str, str, str]]:
        """Its own id, the decision's, and the source's collection, label and digest."""
        return self._db.rows("SELECT * FROM decided_sources")

    def log(self, row: AuditRow) -> None:
        self._db.rows(f"INSERT INTO audit VALUES ({marks(row)})", row)

    def last_entry(self) -> tuple[str, str]:
        """Its hash and its seal."""
        return next(iter(self._db.rows("SELECT hash, seal FROM audit ORDER BY id DESC LIMIT 1")), ("", ""))

    def audit(self) -> list[AuditRow]:
        return [AuditRow(*row) for row in self._db.rows("SELECT * FROM audit ORDER BY id")]
