"""The library's own files. In a folder they may also be edited in place."""

import re
from contextlib import suppress

from youju.agent import catalogue
from youju.agent.archive import KNOWLEDGE
from youju.errors import InvalidInput
from youju.governance import constitution
from youju.graph.extraction.relations import load_patterns
from youju.graph.relation_types import relation_types
from youju.graph.settings import USER_RELATIONS
from youju.store.shelf import Shelf
from youju.text.encoding import text_of_file

MOST_BYTES = 2**20
_NAME = re.compile(
    rf"{re.escape(constitution.FILE)}|{re.escape(USER_RELATIONS)}|(?:{catalogue.FOLDER}"
    rf"|{KNOWLEDGE})(?:/\w[\w .()-]{{0,80}}){{1,4}}"
)


class Files:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def names(self) -> list[str]:
        return sorted({constitution.FILE, *filter(_NAME.fullmatch, self._shelf.names())})

    def read(self, name: str) -> bytes:
        if name == constitution.FILE:  # It is written when first needed.
            with suppress(InvalidInput):
                constitution.text_of(self._shelf)
        if (data := self._shelf.read(_checked(name))) is None:
            raise InvalidInput(
                f"The library has no {name}. See `youju files list`.", f"文库中没有 {name}。请查看 `youju files list`。"
            )
        return data

    def put(self, name: str, data: bytes) -> None:
        if len(data) > MOST_BYTES:
            raise InvalidInput(f"{name} is over 1 MB. Add it as a document.", f"{name} 超过 1 MB。请作为文档加入。")
        # A fault in one of these would stop every server.
        text = text_of_file(data, _checked(name))
        if name == USER_RELATIONS:
            relation_types(text), load_patterns(text)
        elif name == constitution.FILE:
            constitution.checked(text, name)
        elif name.startswith(catalogue.FOLDER):
            catalogue.check_change(self._shelf, name, catalogue.parse(text, name))
        self._shelf.write(name, data)

    def remove(self, name: str) -> None:
        self.read(name)
        # Where the dimensions are at fault already, removing a file may be what mends them.
        if name.startswith(catalogue.FOLDER) and self._has_sound_dimensions():
            catalogue.check_change(self._shelf, name, None)
        self._shelf.write(name, None)

    def _has_sound_dimensions(self) -> bool:
        with suppress(InvalidInput):
            return bool(catalogue.defined(self._shelf))
        return False


def _checked(name: str) -> str:
    if not _NAME.fullmatch(name):
        names = f"{constitution.FILE}, {USER_RELATIONS}, {catalogue.FOLDER}/…, {KNOWLEDGE}/…"
        raise InvalidInput(
            f"{name!r} is not one of a library's files. Use: {names}", f"文库不用 {name!r}。可用：{names}"
        )
    return name
