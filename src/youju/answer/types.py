"""An answer and its parts."""

from dataclasses import dataclass
from typing import Literal

from youju.graph.model import Entity
from youju.language import Language
from youju.models.usage import NO_USAGE, Usage
from youju.search.hits import Hit
from youju.text.spans import Evidence

Status = Literal["answered", "no_evidence", "clarify", "general"]
Route = Literal[
    "graph_direct", "graph_retrieve", "corpus_retrieve", "graph_analytics", "llm_direct", "clarify_or_refuse"
]


@dataclass(frozen=True)
class Sentence:
    text: str
    evidence: tuple[Evidence, ...]
    reading: str = ""  # The relation that the quote states, in words.
    relation: str = ""  # Its id, for review; with several, their ids and spaces between.
    kind: Literal["quote", "written"] = "quote"  # Written by a model, and checked against its evidence.
    translation: str = ""  # A model's, of the quote. It is never checked.

    @property
    def wording(self) -> str:
        """What to show first. A curated table's row is hard to read, so the relation that it states stands for it."""
        is_curated_row = self.reading and self.text.startswith("|") and self.evidence[0].tier == "A"
        return self.reading if is_curated_row else self.text


@dataclass(frozen=True)
class Coverage:
    note: str  # In the question's language.
    missing: tuple[str, ...]  # Words of the question that the nearest passage lacks.
    confidence: float | None  # That the text found by search answers the question.
    withheld: int = 0  # Sentences that a model wrote and the evidence did not support.


@dataclass(frozen=True)
class Step:
    name: str
    detail: str


@dataclass(frozen=True)
class Answer:
    question: str
    understood: str  # With pronouns replaced by names.
    language: Language
    status: Status
    route: Route
    sentences: tuple[Sentence, ...]
    coverage: Coverage
    leads: tuple[Hit, ...]  # The nearest passages when there is no answer. They are not evidence.
    trace: tuple[Step, ...]
    entities: tuple[Entity, ...] = ()  # What a later pronoun may mean.
    choices: tuple[Entity, ...] = ()  # The namesakes that a clarification offers.
    usage: Usage = NO_USAGE
