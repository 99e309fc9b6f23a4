"""The tokens of the people who use a served library. It wires the parts and holds no logic."""

from collections.abc import Sequence

from youju.governance import tokens
from youju.governance.people import Person
from youju.search.options import checked_range, scope_of
from youju.store.store import Store
from youju.store.tokens import TokenRow


class Tokens:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(
        self, name: str, role: str = "reader", *, collections: str | Sequence[str] = (), per_minute: int = 300
    ) -> str:
        """The token, which cannot be shown again. With no `collections` it sees all, and those added later."""
        named = scope_of(self._store, collections).collections
        return tokens.issue(self._store, name, role, named, checked_range("--per-minute", per_minute, 10**6))

    def all(self) -> list[TokenRow]:
        return self._store.tokens.all()

    def revoke(self, id_or_name: str) -> int:
        """One token, or all of a person's. Returns how many."""
        return tokens.revoke(self._store, id_or_name)

    def holder(self, token: str) -> Person | None:
        return tokens.holder(self._store, token)

    def were_issued(self) -> bool:
        return self._store.tokens.any()

    def seconds_to_wait(self, person: Person) -> int:
        return tokens.seconds_to_wait(self._store, person)
