"""Templates for the reading room. They escape everything, so a document's markup stays text."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from youju.answer.wording import translation_label
from youju.evidence.report import MARKS, about_quotation, status_name, summary
from youju.graph.model import Entity
from youju.ingest.excerpts import file_mark
from youju.language import current_language, say
from youju.pages.markup import origin_note
from youju.pages.profile import type_name
from youju.server.discretion import told
from youju.text.lines import unwrapped
from youju.text.sentences import Range
from youju.text.spans import Span
from youju.text.wikilinks import link_marks, unlinked


def url(path: str, **fields: object) -> str:
    given = {name: value for name, value in fields.items() if value not in (None, "", [], ())}
    return f"{path}?{urlencode(given, doseq=True, errors='replace')}" if given else path


def source_url(span: Any) -> str:
    """For a span, the source opens at it."""
    if not span.path:
        return url("/memory", open=span.source.partition(":")[2])
    at = {"start": span.start, "end": span.end} if isinstance(span, Span) else {}
    return url(
        "/source", name=span.source, collection=span.collection, file=file_mark(span.path), **at
    ) + "#cited" * bool(at)


def entity_url(entity: Entity) -> str:
    return url("/entity", name=entity.reference if entity.sources else entity.name)


def marked(text: str, ranges: Sequence[Range] = ()) -> Markup:
    """On one line, and with a [[wiki link]] shown as its words alone."""
    hidden = link_marks(text)

    def shown(start: int, end: int) -> str:
        kept = "".join(text[at] for at in range(start, end) if at not in hidden) if hidden else text[start:end]
        return unwrapped(f"。{kept}。")[1:-1]  # The full stops keep the spaces at its ends.

    pieces, reached = [], 0
    for start, end in ranges:
        pieces.append(Markup("{}<mark>{}</mark>").format(shown(reached, start), shown(start, end)))
        reached = end
    return Markup("").join([*pieces, shown(reached, len(text))])


def cells(row: str, *, ids: bool = True) -> list[tuple[str, str]]:
    """The column and the value of each cell of a table's row. With no `ids`, only those that a person would read."""
    parted = (cell.partition(": ") for cell in unlinked(row).strip("| ").split(" | "))
    found = [(column, value) if value else ("", column) for column, _, value in parted]
    return [cell for cell in found if ids or cell[0].lower().replace(" ", "_").rpartition("_")[2] != "id"]


def choice_label(entity: Entity, choices: Sequence[Entity]) -> str:
    if [one.name for one in choices].count(entity.name) == 1:
        return entity.name
    return f"{entity.name} ({entity.detail or say('as the documents name it', '文档中所称')})"


def citation(span: Span) -> str:
    quote = unwrapped(unlinked(span.quote))
    return say(
        f"“{quote}” {span.title}, {span.place}.",
        f"“{quote}”——《{span.title}》，{span.place}。",
    )


_TEMPLATES = Environment(
    loader=PackageLoader("youju.server"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_HELPERS = (url, source_url, entity_url, marked, citation, type_name, origin_note, translation_label, current_language)
_TEMPLATES.globals |= {one.__name__: one for one in (*_HELPERS, about_quotation, status_name, summary)} | {
    "t": say,
    "marks": MARKS,
    "cells": cells,
    "choice_label": choice_label,
}
_TEMPLATES.filters |= {"line": marked, "unlinked": unlinked, "told": told, "number": "{:,}".format}


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    asked = request.query_params
    page = _TEMPLATES.get_template(f"{template}.html")
    text = page.render(path=request.scope["path"], person=request.state.person, asked=asked, **values)
    return HTMLResponse(text.encode(errors="replace"), status)


def failure_page(request: Request, status: int, reason: str, candidates: Sequence[object]) -> HTMLResponse:
    status = 300 if candidates else status  # Multiple Choices: something was found, only more than one.
    return render(
        request, "sign_in" if status == 401 else "failure", status, reason=reason, candidates=candidates, code=status
    )
