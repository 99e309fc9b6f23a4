"""Keeps the server's own folders out of what it tells readers."""

import os
import re

from youju.library import Library
from youju.settings_file import settings_path

# The fields of a result that hold our own words, which may name a path.
MESSAGES = ("note", "detail")
_FOLDERS = re.compile(r"(?<![^\s(（：'\"`])(?:[A-Za-z]:)?[/\\](?:[^\s/\\]+[/\\])+")
_SEARCH_SERVERS = re.compile(r"(?<=OpenSearch)(?: at)?(?:,? https?://[^\s,]+)+")


def own_folders(library: Library) -> tuple[str, ...]:
    """Those to keep from the library's person; none for one who may know where the server keeps its files."""
    if library.person.may("librarian") and not library.person.collections:
        return ()
    return library.place, os.path.dirname(settings_path())


def without_folders(message: str, folders: tuple[str, ...]) -> str:
    """Our own folders are known by name, because a pattern cannot tell where a path with spaces ends."""
    for folder in sorted(filter(os.path.basename, folders), key=len, reverse=True):
        message = message.replace(folder, "PostgreSQL" if "://" in folder else os.path.basename(folder))
    return _FOLDERS.sub("", _SEARCH_SERVERS.sub("", message)) if folders else message
