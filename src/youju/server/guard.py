"""The checks that every request passes first: its Host, its Origin, its size and its token."""

import hmac
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from youju.addresses import host_of, is_loopback
from youju.errors import LibraryUnavailable
from youju.governance.people import GUEST, OWNER, Person
from youju.language import Language, current_language, say, speaking
from youju.library.tokens import Tokens
from youju.settings import MAX_FILE_BYTES

_MOST_BODY_BYTES = 4 * 2**20
_UPLOADS = "/api/v1/sources/"
_NEED_NO_LIBRARY = ("/static/", "/healthz")
# Other agents prove who they are at their own door.
_OPEN_TO_ALL = ("/sign-in", "/.well-known/agent-card.json", "/a2a")
_HEADERS = {
    "content-security-policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
}


@dataclass(frozen=True)
class Access:
    host: str  # The address that is listened on.
    token: str  # The owner's.
    public_hosts: tuple[str, ...] = ()
    people: Tokens | None = None

    def person_for(self, token: str) -> Person | None:
        if hmac.compare_digest(token.encode(errors="replace"), self.token.encode()):
            return OWNER
        return self.people.holder(token) if self.people and token else None

    def admits_guests(self) -> bool:
        """A reverse proxy arrives on loopback too, so a public name closes the door.

        So does the first person's token: a guest would see more than a reader with a limit.
        """
        return is_loopback(self.host) and not (self.public_hosts or (self.people and self.people.were_issued()))

    def knows(self, host: str) -> bool:
        # On another address everything needs a token, which a page under a borrowed name does not have.
        return is_loopback(host) or host in self.public_hosts or not (is_loopback(self.host) or self.public_hosts)


def cookie_name(request: HTTPConnection) -> str:
    """A browser sends a host's cookies to all of its ports, so two servers must not share a name."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"youju-{port}" if port.isascii() and port.isdigit() else "youju"


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        most, seen = MAX_FILE_BYTES if scope["path"].startswith(_UPLOADS) else _MOST_BODY_BYTES, 0

        async def counted() -> Message:
            nonlocal seen
            message = await receive()
            if (seen := seen + len(message.get("body", b""))) > most:
                raise HTTPException(413, _too_large(most))
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("cache-control", "no-cache" if scope["path"].startswith("/static/") else "no-store")
            await send(message)

        with speaking(_language(request)):
            try:
                refusal = self._refusal(request, most)
                if not (refusal or scope["path"].startswith(_NEED_NO_LIBRARY)):
                    refusal = await run_in_threadpool(self._admit, request)
            except LibraryUnavailable:  # Its message is not for someone who has yet to show a token.
                refusal = _error(
                    503, say("The library is unavailable. Try again soon.", "文库暂时不可用。请稍后再试。")
                )
            await (refusal or self._app)(scope, counted, with_headers)

    def _refusal(self, request: HTTPConnection, most: int) -> Response | None:
        headers, access = request.headers, self._access
        host, origin = headers.get("host", ""), headers.get("origin")
        if not access.knows(host_of(f"//{host}")):
            return _error(
                421,
                say(
                    "Unknown Host. Start the server with --public-host NAME.",
                    "未知的 Host。请在启动时加上 --public-host 域名。",
                ),
            )
        is_own = origin is None or origin.partition("://")[2] == host or host_of(origin) in access.public_hosts
        # Another site's page may link here, but may not make the browser ask, and spend tokens, unseen.
        is_embedded = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-dest") != "document"
        )
        if not is_own or is_embedded:
            return _error(403, say("Requests from other sites are refused.", "不接受来自其他网站的请求。"))
        if (length := headers.get("content-length", "")).isascii() and length.isdigit() and int(length[:20]) > most:
            return _error(413, _too_large(most))
        request.scope.setdefault("state", {})["person"] = GUEST
        return None

    def _admit(self, request: HTTPConnection) -> Response | None:
        headers, path, access = request.headers, request.scope["path"], self._access
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer"
        person = access.person_for(bearer.strip() if is_bearer else request.cookies.get(cookie_name(request), ""))
        is_mcp = path.startswith("/mcp")
        if person is None and not path.startswith(_OPEN_TO_ALL) and (is_bearer or is_mcp or not access.admits_guests()):
            if "text/html" in headers.get("accept", "") and not is_mcp:
                return RedirectResponse("/sign-in", 303)
            return _error(
                401,
                say(
                    "This needs a valid token: send `Authorization: Bearer TOKEN`.",
                    "需要有效的令牌：请发送 `Authorization: Bearer 令牌`。",
                ),
            )
        if person and access.people and (seconds := access.people.seconds_to_wait(person)):
            refusal = _error(429, say(f"Too many requests. Wait {seconds} s.", f"请求过于频繁。请等候 {seconds} 秒。"))
            refusal.headers["retry-after"] = str(seconds)
            return refusal
        request.scope["state"]["person"] = person or GUEST
        return None


def _language(request: HTTPConnection) -> Language:
    named = request.cookies.get("language") or request.headers.get("accept-language", "")
    return "zh" if named.startswith("zh") else "en" if named.startswith("en") else current_language()


def _too_large(most: int) -> str:
    return say(f"The request is over {most // 2**20} MB. Send less.", f"请求超过 {most // 2**20} MB。请减少内容。")


def _error(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status, {"www-authenticate": "Bearer"} if status == 401 else None)
