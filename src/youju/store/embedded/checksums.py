"""Neither tantivy nor usearch checks what it reads, and a changed byte would silently change results."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_BLOCK_BYTES = 2**18
# A large file that has been checked is given this time, which any later write to it replaces.
_CHECKED_AT = 10**9


def crc_of(file: Path, length: int) -> int:
    """Of its first bytes."""
    crc = 0
    with file.open("rb") as stream:
        for at in range(0, length, _BLOCK_BYTES):
            crc = zlib.crc32(stream.read(min(_BLOCK_BYTES, length - at)), crc)
    return crc


def is_sound(file: Path, matches_checksum: Callable[[Path], bool]) -> bool:
    """A small file is read each time, and a large one only if it was written since it last was."""
    status = file.stat()
    if status.st_mtime == _CHECKED_AT:
        return True
    if (is_matching := matches_checksum(file)) and status.st_size > _BLOCK_BYTES:
        with suppress(OSError):
            os.utime(file, (status.st_atime, _CHECKED_AT))
    return is_matching


def stamp_of(file: Path) -> tuple[int, int, int] | None:
    """It changes whenever the file does."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
