"""An answer and its parts."""

from dataclasses import dataclass
from typing import Literal

from youju.evidence.tiers import Evidence
from youju.language import Language
from youju.search.hits import Hit

Status = Literal["answered", "no_evidence", "clarify", "general"]
Route = Literal["corpus_retrieve"]


@dataclass(frozen=True)
class Sentence:
    text: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Coverage:
    note: str  # In the question's language.
    missing: tuple[str, ...]  # Words of the question that the nearest passage lacks.
    confidence: float


@dataclass(frozen=True)
class Step:
    name: str
    detail: str


@dataclass(frozen=True)
class Answer:
    question: str
    language: Language
    status: Status
    route: Route
    sentences: tuple[Sentence, ...]
    coverage: Coverage
    leads: tuple[Hit, ...]  # The nearest passages when there is no answer. They are not evidence.
    trace: tuple[Step, ...]
