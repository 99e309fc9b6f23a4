"""Routes for the graph, its pages, its review, and the models."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from youju.governance.queue import Decision, Item
from youju.graph.health import GraphHealth
from youju.graph.metrics import Measure, Ranking
from youju.graph.model import Resolution
from youju.graph.paths import Paths
from youju.graph.walk import Neighbourhood
from youju.library import Library
from youju.library.pages import Pages
from youju.models.probe import Probe
from youju.models.setup import Role
from youju.pages.page import Page
from youju.search.graph_text import Findings
from youju.server.api.common import Body, Names, Text, as_json, library_of
from youju.server.discretion import DISCREET

router = APIRouter(dependencies=DISCREET)


class ProfileEdit(Body):
    name: Text
    text: Text
    project: Text | None = None
    whole: bool = Field(False, description="Also drop the lines of earlier edits that this one leaves out.")


class Decisions(Body):
    ids: list[Text] = Field(min_length=1, max_length=1000)
    action: Literal["confirm", "reject", "correct"]
    subject: Text | None = None
    predicate: Text | None = None
    object: Text | None = None
    reverse: bool = False
    quote: Text | None = None


class Undoing(Body):
    decisions: list[int] = Field([], max_length=1000, description="With none, the latest.")


class ModelChoices(Body):
    offline: bool | None = None
    roles: dict[Role, list[Text]] = Field(default_factory=dict)


def pages_of(library: Library, collection: list[str], project: str | None) -> Pages:
    """With the memories of anyone who may have some."""
    return library.pages(
        collection, memories=library.memory.of(project=project) if library.person.may("reader") else None
    )


@router.get("/graph/resolve", response_model=Resolution)
def resolve(request: Request, name: Text, collection: Names) -> Response:
    return as_json(library_of(request).graph.of(collection).resolve(name))


@router.get("/graph/neighbours", response_model=Neighbourhood)
def neighbours(
    request: Request, name: Text, relation: Names, collection: Names, hops: int = 1, limit: int = 20
) -> Response:
    return as_json(library_of(request).graph.of(collection).neighbours(name, hops=hops, relation=relation, limit=limit))


@router.get("/graph/deep", response_model=Findings)
def deep(request: Request, query: Text, collection: Names, limit: int = 20) -> Response:
    return as_json(library_of(request).graph.of(collection).deep(query, limit=limit))


@router.get("/graph/path", response_model=Paths)
def path(request: Request, start: Text, end: Text, collection: Names, limit: int = 3) -> Response:
    return as_json(library_of(request).graph.of(collection).path(start, end, limit=limit))


@router.get("/graph/rank", response_model=Ranking)
def rank(
    request: Request, collection: Names, by: Measure | None = None, type: Text | None = None, limit: int = 20
) -> Response:
    return as_json(library_of(request).graph.of(collection).rank(by, type=type, limit=limit))


@router.get("/graph/health", response_model=GraphHealth)
def graph_health(request: Request, collection: Names) -> Response:
    return as_json(library_of(request).graph.of(collection).health())


@router.get("/pages", response_model=Page)
def page(request: Request, name: Text, collection: Names, project: Text | None = None, limit: int = 40) -> Response:
    return as_json(pages_of(library_of(request), collection, project).page(name, limit=limit))


@router.put("/pages", response_model=Page)
def edit_profile(request: Request, body: ProfileEdit) -> Response:
    """Keep a person's own lines of a profile. An empty text ends the edit."""
    return as_json(pages_of(library_of(request), [], body.project).edit(body.name, body.text, whole=body.whole))


@router.get("/review", response_model=list[Item])
def queue(
    request: Request, relation: Names, entity: Text | None = None, source: Text | None = None, limit: int = 20
) -> Response:
    return as_json(library_of(request).review.items(entity=entity, source=source, relation=relation, limit=limit))


@router.post("/review", response_model=list[Decision])
def decide(request: Request, body: Decisions) -> Response:
    review = library_of(request).review
    if body.action == "correct":
        return as_json(review.correct(*body.ids, **body.model_dump(exclude={"ids", "action"})))
    return as_json((review.confirm if body.action == "confirm" else review.reject)(*body.ids))


@router.post("/review/undo", response_model=list[Decision])
def undo(request: Request, body: Undoing) -> Response:
    return as_json(library_of(request).review.undo(*body.decisions))


@router.get("/review/history", response_model=list[Decision])
def history(request: Request) -> Response:
    return as_json(library_of(request).review.history())


@router.put("/models")
def choose_models(request: Request, body: ModelChoices) -> dict[str, list[str]]:
    """Models are `provider/model`. Addresses and keys are set only in the settings file."""
    models = library_of(request).models
    models.configure(offline=body.offline, roles=body.roles)
    return models.roles()


@router.post("/models/probe", response_model=list[Probe])
def probe(request: Request) -> Response:
    return as_json(library_of(request).models.probe())
