"""The library's own files, which people edit: its constitution, relations, dimensions and knowledge."""

from typing import Protocol

from youju.errors import InvalidInput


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
    try:
        return None if data is None else data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeError as error:
        raise InvalidInput(
            f"Cannot read {shelf.shown(name)} ({error}). Save it as UTF-8.",
            f"无法读取 {shelf.shown(name)}（{error}）。请以 UTF-8 编码保存。",
        ) from error
