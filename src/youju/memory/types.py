"""A memory, and who is asking for it."""

import json
import os
import time
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from youju.errors import InvalidInput
from youju.store.memories import MemoryRow, Sight

Layer = Literal["session", "project", "global"]
Kind = Literal["fact", "decision", "event", "note", "lesson"]
Origin = Literal["person", "agent", "distilled"]
LinkKind = Literal["causes", "depends-on", "references"]
LAYERS: tuple[Layer, ...] = get_args(Layer)
KINDS: tuple[Kind, ...] = get_args(Kind)
ORIGINS: tuple[Origin, ...] = get_args(Origin)
LINK_KINDS: tuple[LinkKind, ...] = get_args(LinkKind)


class Context(NamedTuple):
    """It travels with each call. Nothing outside its three places is seen, followed or changed."""

    project: str
    session: str = ""
    is_agent: bool = False
    owner: str = ""

    @property
    def prefix(self) -> str:
        """How each of the owner's places begins."""
        return f"{self.owner}\t"

    def place(self, layer: str) -> str:
        if one_of("layer", layer, LAYERS) == "session" and not self.session:
            raise InvalidInput(
                "A session memory needs a session. Name one with --session, or use the project layer.",
                "会话层的记忆需要指定会话。请用 --session 指定，或改用项目层。",
            )
        return f"{self.prefix}{layer}\t{ {'session': self.session, 'project': self.project}.get(layer, '') }"

    def sight(self, layer: str | None = None) -> Sight:
        layers = LAYERS[not self.session :] if layer is None else [layer]
        return Sight(tuple(map(self.place, layers)), time.time())


def project_of(folder: str) -> str:
    """The root of the repository that holds the folder, or else the folder."""
    start = path = os.path.realpath(os.path.expanduser(folder))
    while not os.path.exists(os.path.join(path, ".git")):
        if path == (path := os.path.dirname(path)):
            return start
    return path


def layer_of(place: str) -> str:
    return place.split("\t")[1]


def one_of(name: str, value: str, allowed: tuple[str, ...]) -> str:
    if value not in allowed:
        raise InvalidInput(f"The {name} must be one of: {', '.join(allowed)}.", f"{name} 须是以下之一：{'、'.join(allowed)}。")
    return value


@dataclass(frozen=True)
class Memory:
    id: int
    text: str
    title: str
    summary: str
    kind: str
    layer: str
    origin: str
    speaker: str
    at: str
    thread: str
    status: str  # current, earlier, pending, replaced, removed or rejected.
    confirmed: bool  # A person stored it, or has vouched for it.
    dates: tuple[dict[str, str], ...]  # The `words`, `first` day and `last` day of each date that it speaks of.
    outdated: tuple[str, ...] = ()  # Its words that a later memory has superseded.
    superseded_by: int | None = None
    score: float = 0.0
    via: str = ""  # How it was reached, if not by the query's own words.

    # A memory is its own source, and is quoted whole.
    start = 0
    source = property(lambda self: f"memory:{self.id}")
    quote = property(lambda self: self.text)
    end = property(lambda self: len(self.text))


def memory_of(row: MemoryRow) -> Memory:
    dates = tuple(dict(zip(("words", "first", "last"), one, strict=True)) for one in json.loads(row.periods))
    status = "current" if row.state == "active" else row.state
    about = (row.kind, layer_of(row.place), row.origin, row.speaker, row.at, row.thread)
    return Memory(row.ref, row.text, row.title, row.summary, *about, status, bool(row.confirmed), dates)
