"""Add the agent's card and endpoint to a server."""

import threading
from collections.abc import Callable

from fastapi import FastAPI

from youju.addresses import is_loopback
from youju.errors import InvalidInput
from youju.library import Library


def add_agent(app: FastAPI, library: Library, host: str, *, has_tls: bool) -> Callable[[str], None]:
    """Returns what to call with the server's address, once it listens."""
    engine = library.federation.engine()
    from youju.federation import service

    if not (has_tls or is_loopback(host)):
        raise InvalidInput(
            "Off loopback, --agent needs TLS. Give --certificate, or listen on loopback behind a proxy.",
            "在本机之外提供 --agent 须使用 TLS。请指定 --certificate，或只监听本机并使用反向代理。",
        )
    app.router.routes += service.routes(engine)

    def listening(url: str) -> None:
        engine.url = url
        threading.Thread(target=service.beat, args=[engine], daemon=True).start()

    return listening
