"""Routes for the caller's own memories. Each takes `project` and `session`."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field

from youju.evidence.verify import Verdict
from youju.library.memory import Memories
from youju.memory.cards import Response as Cards
from youju.memory.clusters import Clusters
from youju.memory.context import Kind, Layer, LinkKind
from youju.memory.opening import Opened, Status
from youju.memory.types import Memory
from youju.server.api.common import Body, Text, as_json, library_of
from youju.server.discretion import DISCREET

router = APIRouter(prefix="/memory", dependencies=DISCREET)


async def _in_scope(request: Request, project: Text | None = None, session: Text | None = None) -> Memories:
    return library_of(request).memory.of(project=project, session=session)


Scoped = Annotated[Memories, Depends(_in_scope)]


class NewMemory(Body):
    text: Text
    title: Text = ""
    summary: Text = ""
    kind: Kind = "note"
    layer: Layer = "project"
    speaker: Text | None = None
    at: Text | None = None
    thread: Text | None = None
    links: list[int | Text] = Field([], max_length=100)
    pending: bool = False


class Changes(Body):
    text: Text | None = None
    title: Text | None = None
    summary: Text | None = None
    kind: Kind | None = None


class Link(Body):
    to: int | Text
    kind: LinkKind = "references"
    bidirectional: bool = False


class Said(Body):
    text: Text


@router.get("", response_model=list[Memory])
def find(
    memory: Scoped,
    query: Text = "",
    layer: Layer | None = None,
    state: Literal["active", "pending", "removed"] = "active",
    limit: int = 10,
) -> Response:
    """Recalls by the query, or with none lists the latest."""
    return as_json(
        memory.recall(query, limit, layer=layer) if query else memory.latest(limit, layer=layer, state=state)
    )


@router.post("", response_model=Memory)
def store(memory: Scoped, body: NewMemory) -> Response:
    """The reply also has `suggestions`: memories that it might be linked to."""
    saved = memory.store(**body.model_dump())
    return as_json(asdict(saved) | {"suggestions": saved.suggestions})


@router.get("/status", response_model=Status)
def status(memory: Scoped) -> Response:
    return as_json(memory.status())


@router.get("/clusters", response_model=Clusters)
def clusters(memory: Scoped, resolution: float = 1.0) -> Response:
    return as_json(memory.clusters(resolution))


@router.post("/cues")
def cues(memory: Scoped, body: Said) -> dict[str, str]:
    return {"cues": memory.cues(body.text)}


@router.post("/verify", response_model=Verdict)
def verify(memory: Scoped, body: Said) -> Response:
    return as_json(memory.verify(body.text))


@router.post("/respond", response_model=Cards)
def respond(memory: Scoped, body: Said) -> Response:
    return as_json(memory.respond(body.text))


@router.get("/{ref:int}", response_model=Opened)
def open_memory(memory: Scoped, ref: int) -> Response:
    return as_json(memory.open(ref))


@router.patch("/{ref:int}", response_model=Memory)
def update(memory: Scoped, ref: int, body: Changes) -> Response:
    return as_json(memory.update(ref, **body.model_dump()))


@router.post("/{ref:int}/links", response_model=Opened)
def link(memory: Scoped, ref: int, body: Link) -> Response:
    memory.link(ref, body.to, body.kind, bidirectional=body.bidirectional)
    return as_json(memory.open(ref))


@router.post("/{ref:int}/{action}", response_model=Memory)
def act(memory: Scoped, ref: int, action: Literal["confirm", "reject", "promote", "remove", "restore"]) -> Response:
    return as_json(getattr(memory, action)(ref))


@router.delete("/{ref:int}")
def erase(memory: Scoped, ref: int) -> dict[str, int]:
    """For good."""
    return {"erased": memory.erase(ref)}
