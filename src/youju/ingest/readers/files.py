"""File names and sizes: what is known of a file before it is parsed."""

import os
import stat

from youju import settings
from youju.ingest.readers import problems


def suffix_of(name: str) -> str:
    """The lower-case suffix with its dot, or "" when the name has none."""
    name = name.lower()
    return ".jsonl.gz" if name.endswith(".jsonl.gz") else os.path.splitext(name)[1]


def check_file(path: str) -> None:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
        raise problems.not_a_file()
    if status.st_size > settings.MAX_FILE_BYTES:
        raise problems.too_large()
    if not status.st_size:
        raise problems.empty()
