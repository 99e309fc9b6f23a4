"""Exchanges in the audit log."""

import os
from typing import NamedTuple

from youju.governance import audit
from youju.store.store import Store

_KIND = "exchange "


class Exchange(NamedTuple):
    at: str
    what: str


def log(store: Store, what: str, content: object = "") -> None:
    with store.writing():
        audit.log(store, _KIND + what, audit.digest(os.urandom(8).hex(), content))


def logged(store: Store) -> list[Exchange]:
    entries = store.records.audit()
    return [Exchange(one.at, one.action.removeprefix(_KIND)) for one in entries if one.action.startswith(_KIND)]
