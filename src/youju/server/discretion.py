"""A guest, a reader or a librarian of some collections learns a file's name, and never where the server keeps it."""

import os
from collections.abc import AsyncIterator
from contextvars import ContextVar

from fastapi import Depends, Request

from youju.errors import YoujuError
from youju.hosts.discretion import MESSAGES, own_folders, without_folders
from youju.ingest.excerpts import file_mark

# Set for those alone.
_OWN_FOLDERS: ContextVar[tuple[str, ...]] = ContextVar("own_folders", default=())


async def _discreetly(request: Request) -> AsyncIterator[None]:
    _OWN_FOLDERS.set(own_folders(request.app.state.library.seen_by(request.state.person)))
    try:
        yield
    except YoujuError as error:
        error.english, error.chinese = told(error.english), told(error.chinese)
        raise


# For every router that they can reach.
DISCREET = (Depends(_discreetly),)


def told(message: str) -> str:
    """One of our own messages, as this caller may read it. Not for a quote, which is never changed."""
    return without_folders(message, _OWN_FOLDERS.get())


def shown(fields: dict[str, object]) -> dict[str, object]:
    """A result's fields, as this caller may read them. `file` tells apart two files of one name, for /excerpt."""
    if not _OWN_FOLDERS.get():
        return fields
    if isinstance(path := fields.get("path"), str) and path:
        fields |= {"path": os.path.basename(path), "file": file_mark(path)}
    return fields | {name: told(text) for name in MESSAGES if isinstance(text := fields.get(name), str) and text}
