"""Results that are slow to work out, kept until the graph changes."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from youju.store.database import Database
from youju.store.graph_reader import GraphReader

Value = TypeVar("Value")


class Caches:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._in_memory: dict[str, tuple[object, Any]] = {}

    def in_memory(self, name: str, graph: GraphReader, compute: Callable[[], Value]) -> Value:
        """Keeps the latest value of each name, for this process."""
        state = (graph.generation(), graph.scope)
        kept = self._in_memory.get(name)
        if kept is None or kept[0] != state:
            kept = self._in_memory[name] = (state, compute())
        value: Value = kept[1]
        return value

    def stored(self, name: str, graph: GraphReader, compute: Callable[[], Any]) -> Any:
        """Keeps a JSON value in the library, for every process."""
        name = f"{name} {json.dumps(graph.scope)}"
        with self._db.reading():
            state = str(graph.generation())
            if kept := self._db.value("SELECT value FROM caches WHERE name = ? AND state = ?", [name, state]):
                return json.loads(kept)
            value = json.dumps(compute(), ensure_ascii=False)
        with self._db.writing():
            if state == str(graph.generation()):
                self._db.rows("DELETE FROM caches WHERE name = ?", [name])
                self._db.rows("INSERT INTO caches VALUES (?, ?, ?)", [name, state, value])
        return json.loads(value)
