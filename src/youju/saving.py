"""Write a small text file whole or not at all."""

import os
from pathlib import Path


def save(path: Path, text: str, *, mode: int = 0o666) -> None:
    """It is never more open than `mode`, nor than the file that it replaces."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    partial.touch(mode & path.stat().st_mode if path.exists() else mode, exist_ok=False)
    try:
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
