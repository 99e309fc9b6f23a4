"""Test the set-up with one small call to each model."""

import time
from dataclasses import dataclass

from youju.errors import MissingExtra
from youju.models.caller import Caller, Prompt
from youju.models.failures import ModelUnavailable
from youju.models.setup import ROLES, Model, Role

_PROMPT = Prompt("Say whether you can read the data.", {"ready": True}, {"data": "有据"}, {"ready": bool}, 200)


@dataclass(frozen=True)
class Probe:
    model: str
    address: str
    roles: tuple[Role, ...]
    ok: bool
    seconds: float
    problem: str


def probe(caller: Caller) -> list[Probe]:
    if not any(map(caller.has, ROLES)):
        caller.models("write")  # Raises, and says why.
    chat: dict[str, tuple[Model, list[Role]]] = {}
    for role in ROLES[:-1]:
        for model in caller.setup.roles[role]:
            chat.setdefault(str(model), (model, []))[1].append(role)
    probes = [_try(caller, model, roles) for model, roles in chat.values()]
    for model in caller.setup.roles["embed"][:1]:
        embedder = _try(caller, model, ["embed"])
        # YOUJU_MODEL names one model for every role, and a chat model that cannot embed is no fault.
        if embedder.ok or str(model) not in chat:
            probes.append(embedder)
    return probes


def _try(caller: Caller, model: Model, roles: list[Role]) -> Probe:
    started, problem = time.monotonic(), ""
    try:
        if roles == ["embed"]:
            caller.embed(["有据"])
        else:
            caller.ask(roles[0], _PROMPT, keep_if=lambda _: False, among=[model])
    except (ModelUnavailable, MissingExtra) as error:
        problem = str(error)
    seconds = round(time.monotonic() - started, 2)
    return Probe(str(model), model.provider.base_url, tuple(roles), not problem, seconds, problem)
