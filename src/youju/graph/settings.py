"""How the graph is extracted, and the library's own additions to it."""

import zlib
from pathlib import Path
from typing import NamedTuple

from youju.errors import InvalidInput

# Raise it whenever extraction changes: the next `add` then reads every source again.
_EXTRACTION_VERSION = 2
USER_RELATIONS = "relations.toml"


class Extraction(NamedTuple):
    patterns: str | None  # The user's own patterns, or None for no graph at all.

    @property
    def signature(self) -> str:
        return "" if self.patterns is None else f"g{_EXTRACTION_VERSION}-{zlib.crc32(self.patterns.encode()):08x}"


NO_GRAPH = Extraction(None)


def user_relations(library: Path) -> str:
    path = library / USER_RELATIONS
    try:
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except (OSError, UnicodeError) as error:
        raise InvalidInput(
            f"Cannot read {path} ({error}). Save it as UTF-8.", f"无法读取 {path}（{error}）。请以 UTF-8 编码保存。"
        ) from error
