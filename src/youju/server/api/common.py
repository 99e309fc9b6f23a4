"""What every route shares: the caller's library, checked text, and JSON out."""

import json
from typing import Annotated, Any

from fastapi import Query, Request, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from youju.library import Library
from youju.server.discretion import shown

# No database takes a NUL, and no person types one.
Text = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]
Names = Annotated[list[Text], Query(default_factory=list, max_length=100)]
_Several = Annotated[list[Text], Field(max_length=100)]
OneOrMore = Annotated[
    _Several,
    BeforeValidator(
        lambda given: [given] * bool(given) if isinstance(given, str) else given, json_schema_input_type=Text | _Several
    ),
]
Offset = Annotated[int, Query(ge=0, le=2**40)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    error: str


def library_of(request: Request) -> Library:
    library: Library = request.app.state.library.seen_by(request.state.person)
    return library


def _fields(value: Any) -> dict[str, object]:
    return shown({name: getattr(value, name) for name in value.__dataclass_fields__})


def as_json(result: object, *, indent: int | None = None) -> Response:
    """The API's own fields. FastAPI's encoder would take longer than the answer did."""
    return Response(
        json.dumps(result, default=_fields, ensure_ascii=False, indent=indent).encode(errors="replace"),
        media_type="application/json",
    )
