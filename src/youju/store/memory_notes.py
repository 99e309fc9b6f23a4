"""What memory learns from being asked: the gaps in it, the wordings that people use, and how far it has distilled."""

from collections.abc import Sequence
from typing import NamedTuple

from youju.store.database import Database, marks


class Gap(NamedTuple):
    key: str
    text: str
    misses: int
    at: str


class Wording(NamedTuple):
    wording: str
    standard: str  # Empty while it is only being counted, or once a person has taken it away.
    ref: int
    hits: int


class MemoryNotes:
    def __init__(self, db: Database) -> None:
        self._db = db

    def log_gap(self, place: str, gap: Gap) -> None:
        sql = """INSERT INTO gaps VALUES (?, ?, ?, ?, ?) ON CONFLICT (place, key) DO UPDATE
            SET misses = gaps.misses + 1, at = excluded.at"""
        with self._db.writing():
            self._db.rows(sql, [place, *gap])

    def gaps(self, places: Sequence[str]) -> list[Gap]:
        sql = f"""SELECT key, text, misses, at FROM gaps WHERE place IN ({marks(places)})
            ORDER BY misses DESC, substr(at, 1, 10) DESC, key"""
        return list(map(Gap._make, self._db.rows(sql, places)))

    def close_gaps(self, places: Sequence[str], keys: Sequence[str]) -> None:
        self._db.rows_among(f"DELETE FROM gaps WHERE key IN ({{}}) AND place IN ({marks(places)})", keys, places)

    def count_wording(self, place: str, wording: str, ref: int) -> int:
        """How often it has now led weakly to this memory; 0 if the library was busy."""
        sql = """INSERT INTO wordings VALUES (?, ?, '', ?, 1) ON CONFLICT (place, wording, ref) DO UPDATE
            SET hits = wordings.hits + 1 RETURNING hits"""
        return next((hits for (hits,) in self._db.write_if_free(sql, [place, wording, ref])), 0)

    def bridge(self, place: str, wording: str, ref: int, standard: str) -> None:
        sql = "UPDATE wordings SET standard = ? WHERE place = ? AND wording = ? AND ref = ?"
        with self._db.writing():
            self._db.rows(sql, [standard, place, wording, ref])

    def bridges(self, places: Sequence[str]) -> list[Wording]:
        sql = f"SELECT wording, standard, ref, hits FROM wordings WHERE standard <> '' AND place IN ({marks(places)})"
        return list(map(Wording._make, self._db.rows(sql, places)))

    def distilled_through(self, place: str, thread: str) -> int:
        return self._db.value("SELECT turn FROM distilled WHERE place = ? AND thread = ?", [place, thread]) or 0

    def note_distilled(self, place: str, thread: str, turn: int) -> None:
        sql = "INSERT INTO distilled VALUES (?, ?, ?) ON CONFLICT (place, thread) DO UPDATE SET turn = excluded.turn"
        self._db.rows(sql, [place, thread, turn])
