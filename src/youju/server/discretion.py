"""A guest or a reader learns a file's name, and never where the server keeps it."""

import os
import re
from collections.abc import AsyncIterator
from contextvars import ContextVar

from fastapi import Depends, Request

from youju.errors import YoujuError
from youju.ingest.excerpts import file_mark
from youju.settings_file import settings_path

# Set for those alone. These are known by name, because a pattern cannot tell where a path with spaces ends.
_OWN_FOLDERS: ContextVar[tuple[str, ...]] = ContextVar("own_folders", default=())
_FOLDERS = re.compile(r"(?<![^\s(（：'\"`])(?:[A-Za-z]:)?[/\\](?:[^\s/\\]+[/\\])+")
_MESSAGES = ("note", "detail")


async def _discreetly(request: Request) -> AsyncIterator[None]:
    is_outsider = not request.state.person.may("librarian")
    _OWN_FOLDERS.set((str(request.app.state.library.path), os.path.dirname(settings_path())) if is_outsider else ())
    try:
        yield
    except YoujuError as error:
        error.english, error.chinese = told(error.english), told(error.chinese)
        raise


# For every router that a guest or a reader can reach.
DISCREET = (Depends(_discreetly),)


def told(message: str) -> str:
    """One of our own messages, as this caller may read it. Not for a quote, which is never changed."""
    if not (folders := _OWN_FOLDERS.get()):
        return message
    for folder in sorted(filter(os.path.basename, folders), key=len, reverse=True):
        message = message.replace(folder, os.path.basename(folder))
    return _FOLDERS.sub("", message)


def shown(fields: dict[str, object]) -> dict[str, object]:
    """A result's fields, as this caller may read them. `file` tells apart two files of one name, for /excerpt."""
    if not _OWN_FOLDERS.get():
        return fields
    if isinstance(path := fields.get("path"), str) and path:
        fields |= {"path": os.path.basename(path), "file": file_mark(path)}
    return fields | {name: told(text) for name in _MESSAGES if isinstance(text := fields.get(name), str) and text}
