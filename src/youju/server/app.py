"""The HTTP application: the API, the reading room and MCP."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from youju.errors import LibraryUnavailable, NameTaken, NotAllowed, UnknownEntity, UnknownSource, YoujuError
from youju.library import Library
from youju.models.failures import ModelUnavailable
from youju.paths import printable
from youju.server import room
from youju.server.api import documents, knowledge, memories, tasks
from youju.server.api.common import Problem
from youju.server.guard import Access
from youju.server.mcp_route import mcp_app
from youju.server.rendering import failure_page

_STATUSES = {
    UnknownSource: 404,
    UnknownEntity: 404,
    NotAllowed: 403,
    ModelUnavailable: 409,
    NameTaken: 409,
    LibraryUnavailable: 503,
}


def build_app(library: Library, access: Access) -> FastAPI:
    mcp = mcp_app(library, None)
    # FastAPI's own pages of documentation load their script from a CDN.
    app = FastAPI(title="youju", version="1", docs_url=None, redoc_url=None, lifespan=mcp.router.lifespan_context)
    app.state.library, app.state.access = library, access
    for part in (documents, knowledge, memories, tasks):
        app.include_router(part.router, prefix="/api/v1", responses={"4XX": {"model": Problem}})
    app.include_router(room.router, include_in_schema=False)
    app.router.routes += mcp.routes
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (YoujuError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, RequestValidationError):
        status, reason = 422, "; ".join(f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5])
    elif isinstance(error, HTTPException):
        status, reason, headers = error.status_code, error.detail, error.headers
    else:
        status, reason = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400), str(error)
    if status == 403 and request.state.person.role == "guest":
        status, headers = 401, {"www-authenticate": "Bearer"}
    reason = printable(reason)
    if request.scope["path"].startswith(("/api/", "/mcp")):
        return JSONResponse({"error": reason}, status, headers)
    return failure_page(request, status, reason, getattr(error, "candidates", ()))
