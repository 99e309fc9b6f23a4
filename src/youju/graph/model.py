"""What the graph gives out."""

from dataclasses import dataclass
from typing import Literal

from youju.text.spans import Evidence, Span
from youju.text.tiers import Tier

# An import may bring others.
ENTITY_TYPES = ("person", "place", "organization", "work", "concept", "event", "system", "title", "name")


@dataclass(frozen=True)
class Entity:
    id: str  # The folded name, followed by "#" and a qualifier where it has namesakes.
    name: str
    type: str
    detail: str = ""  # What tells it from its namesakes, such as a dynasty or years.
    aliases: tuple[str, ...] = ()
    sources: int = 0  # How many sources name it.

    @property
    def reference(self) -> str:
        """A name that resolves to this entity alone."""
        return self.id if "#" in self.id else f"{self.id}#"

    def __str__(self) -> str:
        return f"{self.name} ({self.detail})" if self.detail and "#" in self.id else self.name


@dataclass(frozen=True)
class Mention(Span):
    entity: Entity


@dataclass(frozen=True)
class Relation:
    id: str
    subject: Entity
    predicate: str
    object: Entity
    label: str  # The predicate in the reader's language.
    directed: bool
    tier: Tier  # C is a co-mention: the two are only named in one sentence.
    evidence: tuple[Evidence, ...]  # Never empty; the strongest first.

    def __str__(self) -> str:
        return f"{self.subject} —{self.label}{'→' if self.directed else '—'} {self.object}"

    def other(self, entity_id: str) -> Entity:
        return self.object if self.subject.id == entity_id else self.subject


Step = Literal["exact", "substring", "tokens", "reverse", "fuzzy"]


@dataclass(frozen=True)
class Resolution:
    query: str
    entity: Entity | None  # None when nothing matched, or no candidate has a clear lead.
    step: Step | None
    candidates: tuple[Entity, ...]
