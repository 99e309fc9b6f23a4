"""Routes that ask, search and check, and that manage the sources."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import anyio.from_thread
from fastapi import APIRouter, Request, Response
from pydantic import Field

from youju.answer import export
from youju.answer.types import Answer
from youju.evidence.draft import DraftReport
from youju.evidence.verify import Verdict
from youju.ingest.excerpts import Excerpt
from youju.ingest.received import Existing, Upload
from youju.library.overview import Overview
from youju.search.hits import Hit
from youju.search.locate import Location
from youju.search.phrases import Concordance
from youju.server.api.common import Body, Names, Offset, OneOrMore, Text, as_json, library_of
from youju.server.discretion import DISCREET, told
from youju.store.catalogue import Source

router = APIRouter(dependencies=DISCREET)


class Message(Body):
    role: str
    content: Text


class Question(Body):
    query: Text
    history: list[Text | Message] = Field(
        [], max_length=200, description="Earlier questions or chat messages, oldest first."
    )
    collection: OneOrMore = Field([])


class Claim(Body):
    claim: Text
    collection: OneOrMore = Field([])


class Draft(Body):
    text: Text
    collection: OneOrMore = Field([])


def _answer(request: Request, asked: Question) -> Answer:
    history = [one if isinstance(one, str) else one.model_dump() for one in asked.history]
    return library_of(request).ask(asked.query, history=history, collection=asked.collection)


@router.post("/ask", response_model=Answer)
def ask(request: Request, asked: Question) -> Response:
    return as_json(_answer(request, asked))


@router.post("/export", responses={200: {"content": {"text/markdown": {}}}})
def export_pack(request: Request, asked: Question, format: Literal["markdown", "json"] = "markdown") -> Response:
    """The answer with all that is needed to check it, as a file."""
    answer = _answer(request, asked)
    if format == "json":
        response, suffix = as_json(answer, indent=2), "json"
    else:
        answer = replace(answer, coverage=replace(answer.coverage, note=told(answer.coverage.note)))
        response, suffix = Response(export.as_markdown(answer), media_type="text/markdown"), "md"
    response.headers["content-disposition"] = f'attachment; filename="evidence.{suffix}"'
    return response


@router.get("/health", response_model=Overview)
def health(request: Request) -> Response:
    return as_json(library_of(request).overview())


@router.get("/search", response_model=list[Hit])
def search(request: Request, query: Text, collection: Names, limit: int = 10) -> Response:
    return as_json(library_of(request).search(query, limit, collection=collection))


@router.get("/concordance", response_model=Concordance)
def concordance(request: Request, query: Text, collection: Names, limit: int = 500) -> Response:
    """Occurrences of a phrase. `total` and `counts` cover all of them."""
    return as_json(library_of(request).concordance(query, collection=collection, limit=limit))


@router.get("/locate", response_model=list[Location])
def locate(request: Request, query: Text, collection: Names, limit: int = 5) -> Response:
    return as_json(library_of(request).locate(query, limit, collection=collection))


@router.post("/verify", response_model=Verdict)
def verify(request: Request, body: Claim) -> Response:
    return as_json(library_of(request).verify(body.claim, collection=body.collection))


@router.post("/verify/draft", response_model=DraftReport)
def verify_draft(request: Request, body: Draft) -> Response:
    return as_json(library_of(request).verify_text(body.text, collection=body.collection))


@router.get("/sources", response_model=list[Source])
def sources(
    request: Request, collection: Names, containing: Text = "", offset: Offset = 0, limit: int = 100
) -> Response:
    return as_json(
        library_of(request).sources(collection=collection, containing=containing, offset=offset, limit=limit)
    )


@router.get("/excerpt", response_model=Excerpt)
def excerpt(
    request: Request, source: Text, collection: Names, start: Offset = 0, end: Offset = 0, file: Text = ""
) -> Response:
    """A span of a source, with the text on either side."""
    return as_json(library_of(request).excerpt(source, start, end, collection=collection, file=file))


_BYTES = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


@router.put("/sources/{name}", response_model=Upload, openapi_extra=_BYTES)
def upload(request: Request, name: Text, collection: Text | None = None, existing: Existing = "refuse") -> Response:
    """The body is the file. It becomes the source `uploads/NAME`, and the reply also has that `name`.

    A name in use is a 409, unless `existing` says to `replace` the earlier upload or to `keep` both.
    """

    def chunks() -> Iterator[bytes]:
        stream = request.stream()

        async def following() -> bytes:
            return await anext(stream, b"")

        while chunk := anyio.from_thread.run(following):
            yield chunk

    return as_json(library_of(request).receive(name, chunks(), collection=collection, existing=existing))


@router.delete("/sources")
def remove(request: Request, source: Text, collection: Names) -> dict[str, int]:
    return {"removed": library_of(request).remove(source, collection=collection)}
