"""Listen on a port."""

import os
import socket
from collections.abc import Callable, Sequence

import uvicorn
from starlette.types import ASGIApp

from youju.errors import InvalidInput
from youju.governance.tokens import new_token
from youju.library import Library
from youju.server.guard import Access, Guard

_SHORTEST_TOKEN = 16


def access_for(library: Library, host: str, public_hosts: Sequence[str] = ()) -> Access:
    token = os.environ.get("YOUJU_TOKEN") or new_token()
    if len(token) < _SHORTEST_TOKEN or not (token.isascii() and token.replace("-", "").replace("_", "").isalnum()):
        raise InvalidInput(
            f"YOUJU_TOKEN needs at least {_SHORTEST_TOKEN} letters and digits. Unset it to have one made.",
            f"YOUJU_TOKEN 至少须有 {_SHORTEST_TOKEN} 个字母或数字。不设置则自动生成。",
        )
    return Access(host, token, tuple(name.lower() for name in public_hosts), library.tokens)


def run(
    app: ASGIApp, access: Access, port: int, announce: Callable[[str], object], certificate: str | None = None
) -> None:
    """`announce` gets the server's address once the port is open."""
    is_six = ":" in access.host
    try:
        listener = socket.create_server((access.host, port), family=socket.AF_INET6 if is_six else socket.AF_INET)
    except OSError as error:
        raise InvalidInput(
            f"Cannot listen on {access.host}:{port} ({error.strerror}). Choose another with --port or --host.",
            f"无法监听 {access.host}:{port}（{error.strerror}）。请用 --port 或 --host 另选一个。",
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(access.host, f"[{access.host}]" if is_six else access.host)
    # No access log: an address may hold a token, or a reader's question.
    config = uvicorn.Config(
        Guard(app, access),
        log_level="warning",
        access_log=False,
        ws="none",
        timeout_graceful_shutdown=3,
        ssl_certfile=certificate,
    )
    try:
        config.load()
    except OSError as error:
        raise InvalidInput(
            f"Cannot use {certificate}. Put the private key and the certificates in it, as PEM.",
            f"无法使用 {certificate}。请把私钥和证书以 PEM 格式放在这个文件中。",
        ) from error
    announce(f"http{'s' * bool(certificate)}://{host}:{listener.getsockname()[1]}")
    uvicorn.Server(config).run([listener])
