"""What models have done for the library: cached replies, tokens spent, and passages read. It leaves with its source."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from youju.errors import LibraryUnavailable
from youju.store.database import Database

Outcome = Literal["read", "moderated", "failed"]

_MOST_REPLIES = 20_000


class UsageRow(NamedTuple):
    role: str
    model: str
    calls: int
    prompt_tokens: int
    reply_tokens: int


class ModelWork:
    def __init__(self, db: Database) -> None:
        self._db = db

    def reply(self, digest: str) -> str | None:
        value: str | None = self._db.value("SELECT value FROM replies WHERE digest = ?", [digest])
        return value

    def keep_reply(self, digest: str, value: str, source_ids: Sequence[int]) -> None:
        """Keeps nothing if one of the sources left while the model was writing."""
        wanted = set(source_ids)
        with self._db.writing():
            if len(self._db.rows_among("SELECT id FROM sources WHERE id IN ({})", wanted)) < len(wanted):
                return
            sql = "INSERT INTO replies (digest, value) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING id"
            for (reply_id,) in self._db.rows(sql, [digest, value]):
                self._db.run_many("INSERT INTO reply_sources VALUES (?, ?)", [(reply_id, one) for one in wanted])
                self._db.rows("DELETE FROM replies WHERE id <= ?", [reply_id - _MOST_REPLIES])

    def count(self, role: str, model: str, prompt_tokens: int, reply_tokens: int) -> None:
        """A query is embedded while the library is being read, and a reader cannot turn writer, so it may wait."""
        sql = """INSERT INTO token_counts VALUES (?, ?, 1, ?, ?) ON CONFLICT (role, model) DO UPDATE
            SET calls = token_counts.calls + 1, prompt_tokens = token_counts.prompt_tokens + excluded.prompt_tokens,
            reply_tokens = token_counts.reply_tokens + excluded.reply_tokens"""

        def write() -> None:
            with suppress(LibraryUnavailable), self._db.writing():
                self._db.rows(sql, [role, model, prompt_tokens, reply_tokens])

        self._db.after_commit(write, write) if self._db.in_transaction() else write()

    def usage(self) -> list[UsageRow]:
        return [UsageRow(*row) for row in self._db.rows("SELECT * FROM token_counts ORDER BY role, model")]

    def outcomes(self) -> dict[int, Outcome]:
        """Of extraction, by passage."""
        return dict(self._db.rows("SELECT passage_id, outcome FROM extractions"))

    def record(self, passage_id: int, outcome: Outcome, model: str) -> bool:
        """False when the passage has gone, or another process has read it meanwhile."""
        sql = """INSERT INTO extractions SELECT id, source_id, ?, ? FROM passages WHERE id = ?
            ON CONFLICT (passage_id) DO UPDATE SET outcome = excluded.outcome, model = excluded.model
            WHERE extractions.outcome <> 'read' RETURNING passage_id"""
        return bool(self._db.rows(sql, [outcome, model, passage_id]))

    def carry(self, old_id: int, new_id: int, first_passage: int) -> None:
        """A source is stored again with the same text, so what was paid for moves to its new ids."""
        shift = first_passage - self._db.value("SELECT first_passage FROM sources WHERE id = ?", [old_id])
        for table in ("vectors", "extractions"):
            sql = f"UPDATE {table} SET source_id = ?, passage_id = passage_id + ? WHERE source_id = ?"
            self._db.rows(sql, [new_id, shift, old_id])
        sql = "UPDATE relations SET owner_id = ?, source_id = ? WHERE owner_id = ? AND model IS NOT NULL"
        self._db.rows(sql, [new_id, new_id, old_id])
        self._db.rows("UPDATE names SET source_id = ? WHERE source_id = ? AND role = 'model'", [new_id, old_id])

    def carry_quotes(self, old_id: int, new_id: int, passages: Iterable[str]) -> None:
        """A source is edited. A profile stays as long as the sentences that it was written from do."""
        quotes = self._db.rows("SELECT DISTINCT quote FROM profile_quotes WHERE source_id = ?", [old_id])
        text = "".join(passages) if quotes else ""
        sql = "UPDATE profile_quotes SET source_id = ? WHERE source_id = ? AND quote = ?"
        self._db.run_many(sql, [(new_id, old_id, quote) for (quote,) in quotes if quote in text])

    def forget(self, source_id: int) -> None:
        self._db.rows(
            "DELETE FROM profiles WHERE id IN (SELECT profile_id FROM profile_quotes WHERE source_id = ?)", [source_id]
        )
        sql = "DELETE FROM replies WHERE id IN (SELECT reply_id FROM reply_sources WHERE source_id = ?)"
        self._db.rows(sql, [source_id])
        for table in ("vectors", "extractions"):
            self._db.rows(f"DELETE FROM {table} WHERE source_id = ?", [source_id])
