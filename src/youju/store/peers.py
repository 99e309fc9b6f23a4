"""The nonces that other agents have spent, and the agents that have registered."""

from youju.store.database import Database


class Peers:
    """Callers hold the transaction for writes."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def spend(self, sender: str, nonce: str, keep_until: float, now: float) -> bool:
        """False if it was spent before."""
        self._db.rows("DELETE FROM nonces WHERE keep_until < ?", [now])
        sql = "INSERT INTO nonces VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING nonce"
        return bool(self._db.rows(sql, [sender, nonce, keep_until]))

    def register(self, agent: str, offer: str, expires: float) -> None:
        self._db.rows("DELETE FROM registrations WHERE agent = ?", [agent])
        self._db.rows("INSERT INTO registrations VALUES (?, ?, ?)", [agent, offer, expires])

    def registered(self, now: float) -> dict[str, str]:
        return dict(self._db.rows("SELECT agent, offer FROM registrations WHERE expires > ? ORDER BY agent", [now]))
