"""What comes back from other agents. Whatever they say is marked with where it came from."""

import re
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any, Literal

from pydantic import BaseModel

from youju.text.tiers import Tier


class RemoteEvidence(BaseModel):
    """A span of the origin's library. It is checked there, and cannot be checked here."""

    source: str
    start: int
    end: int
    quote: str
    title: str
    collection: str
    line: int | None = None
    page: int | None = None
    tier: Tier
    origin: str = ""

    @classmethod
    def of(cls, evidence: dict[str, Any]) -> "RemoteEvidence":
        """The file's place on this machine stays here."""
        file = PureWindowsPath(evidence.get("path", "")).name
        source = evidence["source"] if evidence["source"].endswith(file) else f"{file}#{evidence['source']}"
        return cls.model_validate(evidence | {"source": source})


class Reply(BaseModel):
    agent: str = ""
    status: Literal["done", "no_evidence", "paused", "failed", "cancelled", "rejected"]
    result: str = ""
    note: str = ""
    evidence: list[RemoteEvidence] = []

    @property
    def is_answer(self) -> bool:
        return self.status in ("done", "no_evidence")

    def marked(self, peer: str) -> "Reply":
        """A peer can say that something came from further on, but never that it did not come through the peer."""
        evidence = [
            one.model_copy(update={"origin": "→".join(filter(None, [peer, one.origin]))}) for one in self.evidence
        ]
        result = re.sub(r"(?m)^(?=.*\S)", f"〔{peer}〕", "\n".join(self.result.splitlines()))
        return self.model_copy(update={"agent": peer, "result": result, "evidence": evidence})


@dataclass(frozen=True)
class Delivery:
    message: str
    replies: tuple[Reply, ...]
    unanswered: dict[str, str]  # Each agent, and why.
    candidates: tuple[str, ...] = ()  # Dimensions to choose from, when the gateway was not sure enough to send.
