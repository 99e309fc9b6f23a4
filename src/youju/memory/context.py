"""The layers and kinds of memory, and who is asking."""

import os
import re
import time
from typing import Literal, NamedTuple, TypeVar, get_args

from youju.errors import InvalidInput
from youju.paths import as_text, on_disk
from youju.store.memories import Sight

Layer = Literal["session", "project", "global"]
Kind = Literal["fact", "decision", "event", "note", "lesson"]
Origin = Literal["person", "agent", "distilled"]
LinkKind = Literal["causes", "depends-on", "references"]
LAYERS: tuple[Layer, ...] = get_args(Layer)
KINDS: tuple[Kind, ...] = get_args(Kind)
ORIGINS: tuple[Origin, ...] = get_args(Origin)
LINK_KINDS: tuple[LinkKind, ...] = get_args(LinkKind)
Choice = TypeVar("Choice", bound=str)
_LONGEST_NAME = 1000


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

    def project_named(self, name: str) -> str:
        """A named person is at another machine. Looking their project up on this one would tell them of its folders."""
        return checked_name(name) if self.owner else project_of(name)

    def place(self, layer: str) -> str:
        if one_of("layer", layer, LAYERS) == "session" and not self.session:
            raise InvalidInput(
                "A session memory needs a session. Name one with --session, or use the project layer.",
                "会话层的记忆需要指定会话。请用 --session 指定，或改用项目层。",
            )
        return f"{self.prefix}{layer}\t{ {'session': self.session, 'project': self.project}.get(layer, '') }"

    def sight(self, layer: str | None = None) -> Sight:
        layers = LAYERS[not self.session :] if layer is None else [layer]
        return Sight(tuple(map(self.place, layers)), time.time(), bool(self.owner))


def project_of(folder: str) -> str:
    """The root of the repository that holds the folder, or else the folder."""
    start = path = os.path.realpath(os.path.expanduser(on_disk(checked_name(as_text(folder)))))
    while not os.path.exists(os.path.join(path, ".git")):
        if path == (path := os.path.dirname(path)):
            return as_text(start)
    return as_text(path)


def checked_name(name: str) -> str:
    """Of a project or a session. Tabs part the fields of a place."""
    if re.search(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", name) or len(name) > _LONGEST_NAME:
        raise InvalidInput(
            f"That is no project or session. Use at most {_LONGEST_NAME:,} characters and no control character.",
            f"这不能作为项目或会话。请给出不超过 {_LONGEST_NAME:,} 个字符、不含控制字符的名称。",
        )
    return name


def layer_of(place: str) -> str:
    return place.split("\t")[1]


def one_of(name: str, value: str, allowed: tuple[Choice, ...]) -> Choice:
    if value not in allowed:
        raise InvalidInput(
            f"The {name} must be one of: {', '.join(allowed)}.", f"{name} 须是以下之一：{'、'.join(allowed)}。"
        )
    return allowed[allowed.index(value)]
