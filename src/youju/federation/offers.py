"""What an agent offers, and what a request needs. These cross the wire, so pydantic checks them."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from youju.federation.message import AGENT_ID
from youju.federation.peers import Settings
from youju.language import say
from youju.models.caller import Caller

EXTENSION = "urn:youju:inference-profile:1"
AgentId = Annotated[str, Field(pattern=f"^{AGENT_ID}$")]
Short = Annotated[str, Field(max_length=300)]


class InferenceProfile(BaseModel):
    """An agent with no model has the family "none"."""

    model_family: Short
    context_length: int = Field(ge=0)
    version: Short


class Needs(BaseModel):
    family: Short = ""
    version: Short = ""
    context_length: int = 0


class Request(BaseModel):
    """It travels in the A2A message's metadata, beside the message's text."""

    needs: Needs = Needs()
    via: list[AgentId] = Field(default=[], max_length=20)  # Those for whom the sender acts, the first asker first.


class Offer(BaseModel):
    id: AgentId
    url: Short
    dimensions: list[Short] = Field(max_length=64)
    profile: InferenceProfile
    heartbeat_seconds: float = Field(default=20, gt=0, le=600)

    def described(self) -> str:
        family, tokens, version = self.profile.model_dump().values()
        model = say(f"{family}: {version}, {tokens:,} tokens", f"{family}：{version}，{tokens:,} 词元")
        return f"{' '.join(self.dimensions)} ({model if version else say('no model', '无模型')})"

    def meets(self, dimensions: Sequence[str], needs: Needs) -> bool:
        profile = self.profile
        return (
            set(dimensions) <= set(self.dimensions)
            and needs.family.casefold() in ("", profile.model_family.casefold())
            and needs.version in ("", profile.version)
            and needs.context_length <= profile.context_length
        )


def own_profile(settings: Settings, caller: Caller) -> InferenceProfile:
    if not caller.has("write"):
        return InferenceProfile(model_family="none", context_length=0, version="")
    model = caller.models("write")[0]
    name = model.name.replace("\\", "/").rpartition("/")[2]
    family = settings.family or re.split("[^a-z]", name.lower())[0] or name
    return InferenceProfile(model_family=family, context_length=model.provider.context_tokens, version=name)
