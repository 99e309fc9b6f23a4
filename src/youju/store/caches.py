"""Results that are slow to work out, kept until the graph changes."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from youju.errors import LibraryUnavailable
from youju.store.database import Database
from youju.store.graph_reader import GraphReader

Value = TypeVar("Value")

_MOST_IN_MEMORY = 24  # A few values for each set of collections in use.
_SAVE = """INSERT INTO caches SELECT ?, ?, ? FROM counters WHERE name = 'graph' AND CAST(last AS TEXT) = ?
    ON CONFLICT (name) DO UPDATE SET state = excluded.state, value = excluded.value"""


class _Turn:
    """Threads that want the same value wait for the first to work it out."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.generation, self.value = -1, ""


class Caches:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._unsaved: dict[str, tuple[str, str]] = {}
        self._turns: WeakValueDictionary[str, _Turn] = WeakValueDictionary()
        self._turns_lock = threading.Lock()
        self._in_memory: dict[object, tuple[int, Any]] = {}

    def in_memory(self, name: str, graph: GraphReader, compute: Callable[[], Value]) -> Value:
        """Keeps a value in this process. A writer gets its own, since what it sees may never be committed."""
        if self._db.is_writing():
            return compute()
        key, generation = (name, graph.scope), graph.generation()
        kept = self._in_memory.get(key)
        if kept is None or kept[0] != generation:
            kept = generation, compute()
            current = [one for one in [*self._in_memory.items()] if one[1][0] >= generation]
            self._in_memory = dict(current[-_MOST_IN_MEMORY:]) | {key: kept}
        value: Value = kept[1]
        return value

    def forget(self, name: str, graph: GraphReader) -> None:
        self._in_memory.pop((name, graph.scope), None)

    def stored(self, name: str, graph: GraphReader, compute: Callable[[], Any]) -> Any:
        """Keeps a JSON value in the library, for every process. `compute` may run after the graph has changed."""
        name = f"{name} {json.dumps(graph.scope)}"
        arrived, is_pinned = graph.generation(), self._db.in_transaction()
        with self._turns_lock:
            turn = self._turns.setdefault(name, _Turn())
        with turn.lock:
            # What was worked out while this request waited is new enough, however the graph has changed since.
            if turn.generation < arrived or (is_pinned and turn.generation != arrived):
                with self._db.reading():
                    generation = graph.generation()
                    turn.value, turn.generation = self._value(name, str(generation), compute), generation
            value = turn.value
        self._save()
        return json.loads(value)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One moment for several reads. What was worked out is saved afterwards, as a reader cannot turn writer."""
        with self._db.reading():
            yield
        self._save()

    def _value(self, name: str, state: str, compute: Callable[[], Any]) -> str:
        value: str | None = self._db.value("SELECT value FROM caches WHERE name = ? AND state = ?", [name, state])
        if value is None:
            unsaved = self._unsaved.get(name)
            value = unsaved[1] if unsaved and unsaved[0] == state else json.dumps(compute(), ensure_ascii=False)
            self._unsaved[name] = (state, value)
        return value

    def _save(self) -> None:
        if self._unsaved and not self._db.in_transaction():
            unsaved, self._unsaved = self._unsaved, {}
            # A library that is read-only or full can still be asked.
            with suppress(LibraryUnavailable), self._db.writing():
                self._db.run_many(_SAVE, [(name, state, value, state) for name, (state, value) in [*unsaved.items()]])
