"""People's tokens. Only a digest of each is kept."""

import json
from typing import NamedTuple

from youju.store.database import Database


class TokenRow(NamedTuple):
    id: str  # The digest's beginning, by which people name it.
    person: str
    role: str
    collections: tuple[str, ...]
    per_minute: int
    made: str
    revoked: str


class Tokens:
    """Callers hold the transaction for writes."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, digest: str, row: TokenRow) -> None:
        self._db.rows(
            "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [digest, *row[:3], json.dumps(row.collections), *row[4:]],
        )

    def standing(self, digest: str) -> TokenRow | None:
        return next(iter(self._where("digest = ? AND revoked = ''", digest)), None)

    def all(self) -> list[TokenRow]:
        return self._where("1 = 1")

    def any(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM tokens LIMIT 1"))

    def revoke(self, token_id: str, at: str) -> None:
        self._db.rows("UPDATE tokens SET revoked = ? WHERE id = ?", [at, token_id])

    def _where(self, condition: str, *parameters: str) -> list[TokenRow]:
        sql = f"SELECT {', '.join(TokenRow._fields)} FROM tokens WHERE {condition} ORDER BY made, id"
        rows = map(TokenRow._make, self._db.rows(sql, parameters))
        return [row._replace(collections=tuple(json.loads(str(row.collections)))) for row in rows]
