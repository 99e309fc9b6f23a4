"""The library's own files, which people edit: its constitution, relations, dimensions and knowledge."""

from typing import Protocol

from youju.text.encoding import text_of_file


class Shelf(Protocol):
    def names(self, folder: str = "") -> list[str]:
        """Of all the files below it, with forward slashes, in order."""

    def read(self, name: str) -> bytes | None: ...

    def write(self, name: str, data: bytes | None) -> None:
        """None removes it."""

    def shown(self, name: str) -> str:
        """What a message calls it."""


def shelved_text(shelf: Shelf, name: str) -> str | None:
    data = shelf.read(name)
    return None if data is None else text_of_file(data, shelf.shown(name))
