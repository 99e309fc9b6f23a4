"""How the graph is extracted, and the library's own additions to it."""

import zlib
from typing import NamedTuple

from youju.store.shelf import Shelf, shelved_text
from youju.text.fold import FOLD_VERSION

# Raise it whenever extraction or a reader's text changes: the next `add` then reads every source again.
_EXTRACTION_VERSION = 4
USER_RELATIONS = "relations.toml"


class Extraction(NamedTuple):
    patterns: str | None  # The user's own patterns, or None for no graph at all.

    @property
    def signature(self) -> str:
        if self.patterns is None:
            return ""
        # Names are stored by their folded keys, so a new folding table needs a new reading too.
        return f"g{_EXTRACTION_VERSION}-{zlib.crc32(self.patterns.encode(), FOLD_VERSION):08x}"


NO_GRAPH = Extraction(None)


def user_relations(shelf: Shelf) -> str:
    return shelved_text(shelf, USER_RELATIONS) or ""
