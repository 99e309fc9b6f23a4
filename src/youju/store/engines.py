"""Where a library is kept: in a folder, or in PostgreSQL and OpenSearch."""

import os
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from youju import extras
from youju.errors import InvalidInput
from youju.store.database import Database
from youju.store.index import Index
from youju.store.shelf import Shelf

if TYPE_CHECKING:
    from youju.store.vectors import Neighbours

# A folder, or a PostgreSQL address that may hold a password.
Location = Path | str
IndexKind = Literal["index", "memory-index"]


class Engines(Protocol):
    is_shared: bool  # Among machines.

    @property
    def db(self) -> Database: ...

    @property
    def shelf(self) -> Shelf: ...

    @property
    def trial(self) -> Location:
        """Of the library beside this one, for the agent's test mode."""

    def index(self, kind: IndexKind, identity: str) -> Index: ...

    def neighbours(self, identity: str) -> "Neighbours": ...

    def admit(self, token_id: str, seconds: float) -> bool:
        """Whether a request that is worth so many seconds fits in the token's minute. If so, it is counted."""

    def exists(self) -> bool: ...

    def create(self) -> None: ...

    def filled_anew(self) -> AbstractContextManager["Engines"]:
        """Refuses a place that is in use. What is written inside appears whole, or not at all."""

    def close(self) -> None: ...


def location_of(named: str | os.PathLike[str]) -> Location:
    text = os.fspath(named)
    if text.startswith(("postgresql://", "postgres://")):
        return text
    if "://" in text or text.startswith(("postgresql:", "postgres:")):  # It is not repeated, as it may hold a password.
        raise InvalidInput(
            "A library is a folder, or an address that begins with postgresql://. Name one, as text.",
            "文库是一个文件夹，或以 postgresql:// 开头的地址。请重新指定。",
        )
    return Path(text).expanduser().resolve()


def engines_at(location: Location, patience: float) -> Engines:
    if isinstance(location, Path):
        from youju.store.embedded.folder import Folder

        return Folder(location, patience)
    extras.require("cluster")
    from youju.store.cluster.servers import Servers

    return Servers(location, patience)


def require_library(location: Location) -> None:
    with closing(engines_at(location, 0)) as engines:
        if not engines.exists():
            place = engines.db.place
            raise InvalidInput(f"There is no library at {place}. Check the name.", f"{place} 处没有文库。请检查名称。")
