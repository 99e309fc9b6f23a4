"""Carry one message to one peer, on the A2A SDK's client. Nothing else in this package opens a connection."""

import asyncio
import os
import ssl
import uuid
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Self

import httpx2
from a2a import types as a2a
from a2a.client import A2ACardResolver, ClientCallContext
from a2a.client.transports.jsonrpc import JsonRpcTransport
from a2a.helpers import get_data_parts, new_data_part, new_text_part
from a2a.utils.errors import A2AError
from google.protobuf.json_format import MessageToDict, ParseError

from youju.addresses import is_private_line
from youju.errors import YoujuError
from youju.federation import exchanges
from youju.federation.message import Message
from youju.federation.offers import EXTENSION, Offer, Request
from youju.federation.peers import Settings, keys_of
from youju.federation.replies import Reply
from youju.federation.seal import HEADER, Seal
from youju.settings_file import bad_setting
from youju.store.store import Store

PATH = "/a2a"
_LOOK_UP_SECONDS = 3


class Unanswered(YoujuError):
    """A peer could not be reached, or would not take the message."""


class _Sealing(httpx2.Auth):
    requires_request_body = requires_response_body = True

    def __init__(self, sender: str, recipient: str) -> None:
        self._sender = sender
        self._recipient = recipient

    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, httpx2.Response, None]:
        if not (keys := keys_of(self._recipient)):
            command = f"`youju peers key {self._recipient}`"
            raise Unanswered(f"No key is shared with it. Run {command}.", f"尚未与对方共用密钥。请运行 {command}。")
        seal = Seal.on(request.content, self._sender, self._recipient, keys)
        request.headers[HEADER] = seal.header()
        response = yield request
        if response.status_code == 401:
            raise Unanswered(
                "It refused the seal. Check both ends' ids, keys and clocks.",
                "对方不认可印信。请核对双方的标识、密钥和时钟。",
            )
        if response.status_code == 503:
            raise Unanswered(
                "Its settings or library have a fault. Ask its operator.", "对方的设置或文库有误。请联系其管理员。"
            )
        back = Seal.read(response.headers.get(HEADER, ""))
        if request.method == "POST" and (
            not back or back.nonce != seal.reply_nonce() or back.fault(response.content, self._sender, keys)
        ):
            raise Unanswered(
                f"Its reply (HTTP {response.status_code}) bears no valid seal. Check its address.",
                f"对方的回复（HTTP {response.status_code}）没有有效的印信。请核对地址。",
            )


@cache
def _trust(ca_file: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=os.path.expanduser(ca_file) or None)
    except OSError:
        raise bad_setting("federation.ca_file", "must be a file of PEM certificates", "须是 PEM 证书文件") from None


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (A2AError, TimeoutError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise Unanswered(f"It did not answer ({cause}).", f"对方没有应答（{cause}）。") from None
    except (ValueError, LookupError, TypeError, ParseError):
        raise Unanswered("Its reply cannot be read.", "无法解析对方的回复。") from None


class Courier:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._clients: dict[str, httpx2.AsyncClient] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for client in self._clients.values():
            await client.aclose()

    async def deliver(self, peer: str, url: str, message: Message, request: Request) -> Reply:
        text = message.printed("zh")
        exchanges.log(self._store, f"sent to {peer}", text)
        try:
            with _explained():
                metadata, seconds = {"youju": request.model_dump()}, self._settings.reply_seconds
                response = await self._send(peer, url, new_text_part(text), metadata, seconds)
                reply = Reply.model_validate(get_data_parts(response.task.artifacts[0].parts)[0])
        except Unanswered:
            exchanges.log(self._store, f"no reply from {peer}")
            raise
        exchanges.log(self._store, f"reply from {peer}: {reply.status}", reply.model_dump_json())
        return reply.marked(peer)

    async def registry(self, own: Offer | None = None) -> list[Offer]:
        """The living agents, after registering `own`."""
        peer = self._settings.registry
        part = new_data_part({"register": own and own.model_dump()})
        with _explained():
            response = await self._send(peer, self._settings.peers[peer].url, part, {}, _LOOK_UP_SECONDS)
            return list(map(Offer.model_validate, get_data_parts(response.message.parts)[0]["agents"]))

    async def card(self, peer: str) -> Offer:
        """The address in a card is not followed."""
        url = self._settings.peers[peer].url
        with _explained():
            async with asyncio.timeout(_LOOK_UP_SECONDS):
                card = await A2ACardResolver(self._client(peer, url), url).get_agent_card()
            profile = {one.uri: MessageToDict(one.params) for one in card.capabilities.extensions}[EXTENSION]
            return Offer(
                id=peer, url=url, dimensions=[one.id for one in card.skills], profile=profile["inference_profile"]
            )

    async def _send(
        self, peer: str, url: str, part: a2a.Part, metadata: dict[str, Any], seconds: float
    ) -> a2a.SendMessageResponse:
        transport = JsonRpcTransport(self._client(peer, url), a2a.AgentCard(), url.rstrip("/") + PATH)
        message = a2a.Message(message_id=str(uuid.uuid4()), role=a2a.Role.ROLE_USER, parts=[part], metadata=metadata)
        async with asyncio.timeout(seconds):
            return await transport.send_message(a2a.SendMessageRequest(message=message), context=ClientCallContext())

    def _client(self, peer: str, url: str) -> httpx2.AsyncClient:
        if not is_private_line(url):
            raise Unanswered(
                "It is not registered just now, and the settings give it no url.",
                "对方目前未注册，设置中也没有它的 url。",
            )
        if peer not in self._clients:
            token = os.environ.get(self._settings.peers[peer].token_variable, "").strip()
            self._clients[peer] = httpx2.AsyncClient(
                auth=None if token else _Sealing(self._settings.id, peer),
                headers={"a2a-version": "1.0"} | ({"authorization": f"Bearer {token}"} if token else {}),
                verify=_trust(self._settings.ca_file)
                if url.lower().startswith("https")
                else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                timeout=httpx2.Timeout(None, connect=_LOOK_UP_SECONDS),
                trust_env=False,
            )
        return self._clients[peer]
