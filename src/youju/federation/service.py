"""The A2A server's side: the card, the endpoint and the heartbeat."""

import asyncio
import logging
import time
from collections import deque
from importlib.metadata import version

from a2a import types as a2a
from a2a.helpers import get_data_parts, new_data_message, new_data_part, new_task, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH
from a2a.utils.errors import InvalidParamsError, TaskNotCancelableError
from google.protobuf.json_format import MessageToDict, ParseDict
from pydantic import ValidationError
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from youju.errors import YoujuError
from youju.federation import registry
from youju.federation.courier import PATH, Courier
from youju.federation.door import Discreet, Door
from youju.federation.engine import Engine
from youju.federation.offers import EXTENSION, InferenceProfile, Offer, Request
from youju.federation.peers import Settings, read_settings
from youju.federation.seal import HEADER
from youju.language import say

_STATES = {
    **dict.fromkeys(("done", "no_evidence"), a2a.TaskState.TASK_STATE_COMPLETED),
    "rejected": a2a.TaskState.TASK_STATE_REJECTED,
}
_TASKS_KEPT = 200


class _RecentTasks(InMemoryTaskStore):
    """The library holds the lasting record."""

    def __init__(self) -> None:
        super().__init__()
        self._saved: deque[tuple[str, ServerCallContext]] = deque()

    async def save(self, task: a2a.Task, context: ServerCallContext) -> None:
        await super().save(task, context)
        self._saved.append((task.id, context))
        if len(self._saved) > _TASKS_KEPT:
            await self.delete(*self._saved.popleft())


class _Executor(AgentExecutor):
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        try:
            await event_queue.enqueue_event(await asyncio.to_thread(self._answer, context))
        except ValidationError as error:
            raise InvalidParamsError(message=str(error.errors()[0]["loc"])) from None

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise TaskNotCancelableError

    def _answer(self, context: RequestContext) -> a2a.Task | a2a.Message:
        store, message = self._engine.store, context.message or a2a.Message()
        sender, settings = context.call_context.user.user_name, context.call_context.state["auth"]
        for data in get_data_parts(message.parts):
            if isinstance(data, dict) and "register" in data:
                if settings.registry != settings.id:
                    raise InvalidParamsError(message="This agent keeps no registry.")
                if data["register"]:
                    registry.register(store, settings, sender, Offer.model_validate(data["register"]))
                return new_data_message({"agents": [one.model_dump() for one in registry.living(store)]})
        text = context.get_user_input()
        request = Request.model_validate(MessageToDict(message.metadata).get("youju", {}))
        reply = self._engine.receive(settings, sender, text, request)
        parts = [new_text_part(reply.result or reply.note), new_data_part(reply.model_dump())]
        state = _STATES.get(reply.status, a2a.TaskState.TASK_STATE_FAILED)
        artifact = a2a.Artifact(artifact_id="result", parts=parts)
        return new_task(context.task_id or "", context.context_id or "", state, [artifact])


def card_of(engine: Engine, settings: Settings) -> a2a.AgentCard:
    offer = engine.offer(settings)
    profile = {"inference_profile": offer.profile.model_dump(), "schema": InferenceProfile.model_json_schema()}
    schemes = {
        "seal": {"apiKeySecurityScheme": {"location": "header", "name": HEADER}},
        "bearer": {"httpAuthSecurityScheme": {"scheme": "Bearer", "bearerFormat": "JWT"}},
    }
    card = {
        "name": settings.id,
        "description": "有据：回答皆有出处。 A youju library's agent. Its answers cite their sources.",
        "version": version("youju"),
        "supportedInterfaces": [
            {"url": offer.url.rstrip("/") + PATH, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
        ],
        "capabilities": {"streaming": False, "extensions": [{"uri": EXTENSION, "params": profile}]},
        "securitySchemes": schemes,
        "securityRequirements": [{"schemes": {name: {}}} for name in schemes],
        "defaultInputModes": ["text/plain"],
        "defaultOutputModes": ["text/plain", "application/json"],
        "skills": [
            {
                "id": one.name,
                "name": f"{one.title} {one.title_en}".strip(),
                "description": f"{one.description} {one.description_en}".strip(),
                "tags": [one.category],
                "examples": list(one.examples),
            }
            for one in engine.offered(settings)
        ],
    }
    parsed: a2a.AgentCard = ParseDict(card, a2a.AgentCard())
    return parsed


def routes(engine: Engine) -> list[Route]:
    """The settings are read at each request, so a new key, peer or model needs no restart."""

    async def current_card(scope: Scope, receive: Receive, send: Send) -> None:
        await JSONResponse(agent_card_to_dict(card_of(engine, read_settings())))(scope, receive, send)

    card = card_of(engine, settings := read_settings())
    for name, peer in settings.peers.items():
        for missing in set(peer.collections) - set(engine.store.catalogue.collections()):
            logging.getLogger(__name__).warning(
                say("There is no collection %r to share with %s.", "没有名为 %r 的文集可与 %s 共享。"), missing, name
            )
    (endpoint,) = create_jsonrpc_routes(DefaultRequestHandler(_Executor(engine), _RecentTasks(), card), PATH)
    return [
        Route(AGENT_CARD_WELL_KNOWN_PATH, Discreet(current_card), methods=["GET"]),
        Route(PATH, Discreet(Door(endpoint.app, engine.store)), methods=["POST"]),
    ]


def beat(engine: Engine) -> None:
    """Registers, again and again, until the process ends."""

    async def register(settings: Settings, offer: Offer) -> None:
        async with Courier(engine.store, settings) as courier:
            await courier.registry(offer)

    seconds, last_fault = 5.0, ""
    while True:
        try:
            offer = engine.offer(settings := read_settings())
            seconds = offer.heartbeat_seconds
            if settings.registry == settings.id:
                registry.register(engine.store, settings, settings.id, offer)
            elif settings.registry:
                asyncio.run(register(settings, offer))
            last_fault = ""
        except YoujuError as error:
            if last_fault != (last_fault := str(error)):
                logging.getLogger(__name__).warning("%s%s", say("Cannot register. ", "无法注册。"), error)
        time.sleep(seconds)
