"""Evidence, and how much weight it may carry."""

from dataclasses import dataclass
from typing import Literal

from youju.text.spans import Span

# A: confirmed by a person. B: a claim extracted from a passage. C: a passage from full-text search.
Tier = Literal["A", "B", "C"]


@dataclass(frozen=True)
class Evidence(Span):
    tier: Tier
