"""Choose the name that an upload is kept under, so that it replaces nothing unasked."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Literal

from youju.ingest.readers import ROW_SUFFIXES, suffix_of
from youju.library import Library

Existing = Literal["refuse", "replace", "keep"]

_CHOOSING = threading.Lock()
# An upload that is still arriving is not in the library yet, but its name is taken.
_arriving: list[tuple[str, str]] = []


@contextmanager
def reserved(library: Library, name: str, collection: str | None, existing: Existing) -> Iterator[str | None]:
    """The name to use; None if it is taken and the caller has not said what to do then."""
    within = library.destination(collection)
    with _CHOOSING:
        chosen = name if existing == "replace" else _free_name(library, name, within)
        _arriving.append((within, chosen))
    try:
        yield chosen if chosen == name or existing == "keep" else None
    finally:
        _arriving.remove((within, chosen))


def _free_name(library: Library, name: str, collection: str) -> str:
    suffix = suffix_of(name)
    # A row is labelled by its id, so only its path says which upload it came in.
    label = "" if suffix in ROW_SUFFIXES else "uploads/"
    held = library.sources(collection=collection, containing=label) if collection in library.collections() else []
    paths, cut = {one.path for one in held}, len(name) - len(suffix)
    names = (f"{name[:cut]} ({number}){name[cut:]}" if number > 1 else name for number in count(1))
    return next(one for one in names if f"uploads/{one}" not in paths and (collection, one) not in _arriving)
