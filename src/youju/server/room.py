"""The reading room's pages. They only read: the script changes things through the API."""

import re
from typing import Annotated, Literal
from urllib.parse import parse_qs

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from youju.errors import UnknownSource
from youju.graph.metrics import Measure
from youju.ingest.excerpts import Excerpt, file_mark
from youju.language import say
from youju.library import Library
from youju.server.api.common import Names, Offset, Text, library_of
from youju.server.api.knowledge import pages_of
from youju.server.discretion import DISCREET
from youju.server.guard import cookie_name
from youju.server.rendering import choice_label, render
from youju.text.spans import Span

router = APIRouter(dependencies=DISCREET)

_ON_A_PAGE = 50
_YEAR = 365 * 86400
_NUMBER = re.compile(r"\s*(\d{1,2})\W*")


async def _form(request: Request) -> dict[str, str]:
    fields = parse_qs((await request.body()).decode(errors="replace"))
    return {name: values[0].replace("\0", "") for name, values in fields.items()}


Form = Annotated[dict[str, str], Depends(_form)]


def _chosen(collection: list[str]) -> list[str]:
    """The menu's "all" is an empty value."""
    return list(filter(None, collection))


@router.get("/healthz")
async def alive() -> dict[str, bool]:
    return {"ok": True}


@router.get("/")
def ask(request: Request, history: Names, collection: Names, q: Text = "") -> Response:
    library = library_of(request)
    answer = library.ask(q, history=history, collection=_chosen(collection)) if q.strip() else None
    return render(
        request,
        "ask",
        answer=answer,
        history=history,
        labels=_labels(library, [*history, q], _chosen(collection)) if answer else [],
        collections=library.collections(),
        note="" if answer else library.caveat(),
    )


def _labels(library: Library, turns: list[str], collection: list[str]) -> list[str]:
    """Each turn as it is shown. A number that picked one of several namesakes is shown as that one."""
    labels = list(turns)
    for at, turn in enumerate(turns):
        if at and turns[at - 1].strip() and (number := _NUMBER.fullmatch(turn)):
            choices = library.quoting().ask(turns[at - 1], history=turns[: at - 1], collection=collection).choices
            if 0 < int(number[1]) <= len(choices):
                labels[at] = choice_label(choices[int(number[1]) - 1], choices)
    return labels


@router.get("/search")
def search(
    request: Request,
    collection: Names,
    q: Text = "",
    mode: Literal["best", "all"] = "best",
    source: Text = "",
    limit: int = 20,
) -> Response:
    library, hits, found = library_of(request), None, None
    if q.strip() and mode == "all":
        found = library.concordance(q, collection=_chosen(collection), source=source, limit=10 * limit)
    elif q.strip():
        hits = library.search(q, limit, collection=_chosen(collection))
    return render(request, "search", hits=hits, found=found, mode=mode, limit=limit, collections=library.collections())


@router.get("/locate")
def locate(request: Request, collection: Names, q: Text = "") -> Response:
    library = library_of(request)
    locations = library.locate(q, collection=_chosen(collection)) if q.strip() else None
    return render(
        request,
        "locate",
        locations=locations and [(one, _in_context(library, one, 30)) for one in locations],
        collections=library.collections(),
    )


@router.api_route("/check", methods=["GET", "POST"])
def check(request: Request, form: Form) -> Response:
    library, text = library_of(request), form.get("text", "")
    report = library.verify_text(text, collection=_chosen([form.get("collection", "")])) if text.strip() else None
    return render(request, "check", text=text, report=report, collections=library.collections())


@router.get("/source")
def source(
    request: Request, name: Text, collection: Names, start: Offset = 0, end: Offset = 0, file: Text = ""
) -> Response:
    return render(
        request, "source", excerpt=library_of(request).excerpt(name, start, end, collection=collection, file=file)
    )


@router.get("/sources")
def sources(request: Request, collection: Names, q: Text = "", offset: Offset = 0) -> Response:
    library = library_of(request)
    listed = library.sources(collection=_chosen(collection), containing=q.strip(), offset=offset, limit=_ON_A_PAGE + 1)
    return render(request, "sources", sources=listed, offset=offset, size=_ON_A_PAGE, collections=library.collections())


@router.get("/entity")
def entity(request: Request, name: Text, project: Text | None = None, limit: int = 30) -> Response:
    return render(
        request, "entity", page=pages_of(library_of(request), [], project).page(name, limit=limit), limit=limit
    )


@router.get("/entities")
def entities(request: Request, by: Measure | None = None, type: Text = "") -> Response:
    return render(request, "entities", ranking=library_of(request).graph.rank(by, type=type or None, limit=_ON_A_PAGE))


@router.get("/graph")
def graph(request: Request) -> Response:
    return render(request, "graph")


@router.get("/health")
def health(request: Request) -> Response:
    library = library_of(request)
    return render(request, "health", overview=library.overview(), graph=library.graph.health())


@router.get("/review")
def review(request: Request, entity: Text = "") -> Response:
    library = library_of(request)
    items = library.review.items(entity=entity.strip() or None)
    shown = [(item, [_in_context(library, one) for one in item.evidence[:1]]) for item in items]
    standing = [one for one in library.review.history() if not one.undone]
    return render(request, "review", items=shown, decisions=standing[::-1][:_ON_A_PAGE])


def _in_context(library: Library, span: Span, reach: int = 80) -> Excerpt:
    try:
        return library.excerpt(
            span.source, span.start, span.end, collection=span.collection, file=file_mark(span.path), reach=reach
        )
    except UnknownSource:
        return Excerpt(span, "", "", 0, {})


@router.get("/memory")
def memory(
    request: Request,
    q: Text = "",
    project: Text = "",
    state: Literal["active", "pending", "removed"] = "active",
    open: Text = "",
) -> Response:
    library = library_of(request)
    memories = library.memory.of(project=project or None)
    found = memories.search(q, _ON_A_PAGE) if q.strip() else memories.latest(_ON_A_PAGE, state=state)
    named = library.pages(memories=memories).remembered(_ON_A_PAGE)
    opened = memories.open(open) if open else None
    return render(
        request,
        "memory",
        memories=found,
        opened=opened,
        status=memories.status(),
        projects=memories.projects(),
        named=named,
        state=state,
    )


@router.get("/tasks")
def tasks(request: Request, q: Text = "") -> Response:
    found = library_of(request).agent().tasks(q, limit=_ON_A_PAGE)
    return render(request, "tasks", tasks=sorted(found, key=lambda task: task.question is None))


@router.get("/models")
def models(request: Request) -> Response:
    models = library_of(request).models
    return render(request, "models", settings=models.settings(), usage=models.usage())


@router.api_route("/sign-in", methods=["GET", "POST"])
def sign_in(request: Request, form: Form, token: Text = "") -> Response:
    if not (token := (form.get("token") or token).strip()):
        return render(request, "sign_in", reason="")
    if request.app.state.access.person_for(token) is None:
        return render(
            request,
            "sign_in",
            401,
            reason=say(
                "That token is revoked, or from an earlier run. Ask an administrator.",
                "令牌已吊销，或是上一次运行时生成的。请联系管理员。",
            ),
        )
    # The redirect takes the token out of the address bar.
    response = RedirectResponse("/", 303)
    is_secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response.set_cookie(cookie_name(request), token, _YEAR // 12, httponly=True, samesite="lax", secure=is_secure)
    return response


@router.post("/sign-out")
async def sign_out(request: Request) -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(cookie_name(request))
    return response
