"""MCP over streamable HTTP. The person's own client names the project and session in headers; no tool can."""

from urllib.parse import unquote

from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette

from youju.hosts.mcp_server import Call, build_server
from youju.library import Library
from youju.library.memory import Memories


def mcp_app(library: Library, project: str | None, session: str | None = None) -> Starlette:
    def opener(call: Call) -> tuple[Library, Memories]:
        request = call.request_context.request
        seen, headers = library.seen_by(request.state.person), request.headers  # type: ignore[union-attr]
        named = unquote(headers.get("youju-project", "")) or (None if seen.person.name else project)
        return seen, seen.memory.of(project=named, session=headers.get("youju-session") or session)

    # The guard in front has checked Host and Origin, by the same rules as for every other route.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    return build_server(opener).streamable_http_app(transport_security=unchecked)
