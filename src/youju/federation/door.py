"""Let a request in only with a good seal or bearer token, and seal the reply."""

import logging
import os
import time
from collections import deque
from functools import cache
from pathlib import Path

import jwt
from starlette.authentication import SimpleUser
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from youju.addresses import is_private_line
from youju.errors import YoujuError
from youju.federation import exchanges
from youju.federation.peers import Settings, keys_of, read_settings
from youju.federation.seal import HEADER, WINDOW_SECONDS, Seal
from youju.language import say
from youju.store.store import Store

_ALGORITHMS = ["RS256", "PS256", "ES256", "EdDSA"]
# A stranger must not be able to fill the disk through the log.
_REFUSALS_A_MINUTE = 60


class _Refused(Exception):
    pass


class Discreet:
    """A fault in the settings or the library may name this machine's files, so only the operator reads it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except YoujuError as error:
            logging.getLogger(__name__).warning("%s", error)
            await JSONResponse({"error": say("The agent is unavailable.", "智能体暂不可用。")}, 503)(
                scope, receive, send
            )


class Door:
    def __init__(self, app: ASGIApp, store: Store) -> None:
        self._app = app
        self._store = store
        self._refusals = deque([-60.0], _REFUSALS_A_MINUTE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        body = await request.body()
        try:
            settings, sender, seal = await run_in_threadpool(self._admit, request.headers, body)
        except _Refused as why:
            error = say(
                f"Refused: {why}. Send a fresh seal or a valid token.", f"已拒绝（{why}）。请附上新的印信或有效的令牌。"
            )
            await JSONResponse({"error": error}, 401, {"www-authenticate": "Bearer"})(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]
        written: list[Message] = []

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        async def hold(message: Message) -> None:
            written.append(message)

        await self._app({**scope, "user": SimpleUser(sender), "auth": settings}, again, hold)
        if seal:
            said = b"".join(one.get("body", b"") for one in written)
            back = Seal.on(said, settings.id, sender, keys_of(sender), seal.reply_nonce())
            MutableHeaders(scope=written[0])[HEADER] = back.header()
        for message in written:
            await send(message)

    def _admit(self, headers: Headers, body: bytes) -> tuple[Settings, str, Seal | None]:
        settings, seal = read_settings(), Seal.read(headers.get(HEADER, ""))
        scheme, _, token = headers.get("authorization", "").partition(" ")
        try:
            if not seal:
                if scheme.lower() != "bearer":
                    raise _Refused("unsigned")
                return settings, _bearer(token.strip(), settings), None
            keys = keys_of(seal.sender) if seal.sender in settings.peers else []
            if fault := seal.fault(body, settings.id, keys):
                raise _Refused(fault)
            with self._store.writing():
                is_new = self._store.peers.spend(seal.sender, seal.nonce, seal.at + 2 * WINDOW_SECONDS, time.time())
            if not is_new:
                raise _Refused("replayed")
        except _Refused as why:
            if len(self._refusals) < _REFUSALS_A_MINUTE or time.monotonic() - self._refusals[0] > 60:
                self._refusals.append(time.monotonic())
                claimed = f", as {seal.sender}" if seal and seal.sender in settings.peers else ""
                exchanges.log(self._store, f"refused: {why}{claimed}")
            raise
        return settings, seal.sender, seal


@cache
def _key_set(url: str) -> jwt.PyJWKClient:
    return jwt.PyJWKClient(url, timeout=5)


def _bearer(token: str, settings: Settings) -> str:
    """The peer that the issuer vouches for."""
    try:
        if not (settings.issuer and settings.issuer_key):
            raise ValueError
        key = (
            _key_set(settings.issuer_key).get_signing_key_from_jwt(token).key
            if is_private_line(settings.issuer_key)
            else Path(os.path.expanduser(settings.issuer_key)).read_bytes()
        )
        claims = jwt.decode(
            token, key, _ALGORITHMS, {"require": ["exp", "sub"]}, audience=settings.id, issuer=settings.issuer
        )
    except (jwt.PyJWTError, OSError, ValueError, TypeError):
        raise _Refused("bad token") from None
    if claims["sub"] not in settings.peers:
        raise _Refused("not a peer")
    return str(claims["sub"])
