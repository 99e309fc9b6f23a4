"""Write a small text file whole or not at all."""

import os
from pathlib import Path


def save(path: Path, text: str, *, mode: int = 0o666) -> None:
    """It is never more open than `mode`, nor than the file that it replaces."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    mode = mode & path.stat().st_mode if path.exists() else mode
    try:
        with open(partial, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
