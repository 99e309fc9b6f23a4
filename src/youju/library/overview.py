"""The state of a library at a glance."""

from dataclasses import dataclass

from youju.store.records import Scope
from youju.store.store import Store


@dataclass(frozen=True)
class Overview:
    models: dict[str, list[str]]
    corpus: dict[str, int]
    graph: dict[str, int]
    vectors: dict[str, int | str | None]
    note: str


def overview(store: Store, scope: Scope, roles: dict[str, list[str]], note: str) -> Overview:
    embedded = store.vectors.count(scope)
    embedder = store.vectors.embedder() if embedded else None
    return Overview(
        roles,
        {"sources": store.catalogue.count(scope), "passages": store.passages.count(scope)},
        {"statements": store.graph(scope).count()},
        {"model": embedder.name if embedder else None, "passages": embedded},
        note,
    )
