"""Check the options that narrow a query."""

import os
from collections.abc import Sequence

from youju.errors import InvalidInput
from youju.language import say
from youju.paths import on_disk, stored_path
from youju.settings import MAX_RESULTS
from youju.store.records import Scope
from youju.store.store import Store

_LONGEST_COLLECTION_NAME = 100


def checked_limit(limit: int) -> int:
    return checked_range(say("The limit", "数量上限"), limit, MAX_RESULTS)


def checked_range(name: str, value: int, most: int) -> int:
    if not 1 <= value <= most:
        raise InvalidInput(
            f"{name} is {value}. Give a number from 1 to {most:,}.",
            f"{name} 是 {value}。请给出 1 到 {most:,} 之间的数。",
        )
    return value


def collection_name(name: str | None) -> str | None:
    if name is not None and not (name.strip() and name.isprintable() and len(name) <= _LONGEST_COLLECTION_NAME):
        raise InvalidInput(
            f"{name[:40]!r} cannot name a collection. Use 1 to {_LONGEST_COLLECTION_NAME} printable characters.",
            f"{name[:40]!r} 不能作为文集名。请使用 1 到 {_LONGEST_COLLECTION_NAME} 个可打印字符。",
        )
    return name


def scope_of(
    store: Store,
    collection: str | Sequence[str] | None,
    within: str | os.PathLike[str] | None = None,
    allowed: Sequence[str] = (),
) -> Scope:
    """A mistyped collection is an error, since "no evidence" would be a wrong answer.

    Where some are `allowed`, the others do not exist.
    """
    names = () if collection is None else (collection,) if isinstance(collection, str) else tuple(collection)
    known = (allowed or store.catalogue.collections()) if names else []
    for name in names:
        if name not in known:
            raise InvalidInput(
                f"There is no collection called {name!r}. The library has: {', '.join(known) or 'none yet'}.",
                f"没有名为 {name!r} 的文集。文库中现有：{'、'.join(known) or '（无）'}。",
            )
    scope = Scope(names or tuple(allowed), "" if within is None else stored_path(within))
    if scope.within and not os.path.exists(on_disk(scope.within)) and not store.catalogue.count(scope):
        raise InvalidInput(
            f"Nothing was added from {scope.within}. Check the path.", f"没有来自 {scope.within} 的资料。请检查路径。"
        )
    return scope
