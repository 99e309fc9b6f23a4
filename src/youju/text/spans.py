"""A span: a source's own words, and where they stand."""

import os
from dataclasses import dataclass

from youju.language import say
from youju.text.tiers import Tier


@dataclass(frozen=True)
class Span:
    """`quote` is always `text[start:end]` of the source's stored text, counted in code points."""

    source: str
    start: int
    end: int
    quote: str
    title: str
    collection: str
    path: str
    line: int | None
    page: int | None

    @property
    def place(self) -> str:
        """The source with its page or line, as a citation gives it. A row's id means nothing without its file."""
        file = os.path.basename(self.path)
        name = self.source if self.source.endswith(file) else f"{file}#{self.source}"
        if self.page:
            return say(f"{name}, page {self.page}", f"{name}，第 {self.page} 页")
        if self.line:
            return say(f"{name}, line {self.line}", f"{name}，第 {self.line} 行")
        return name

    def overlaps(self, other: "Span") -> bool:
        same_source = (self.collection, self.path, self.source) == (other.collection, other.path, other.source)
        return same_source and self.start < other.end and other.start < self.end

    def as_evidence(self, tier: Tier) -> "Evidence":
        return Evidence(**{name: getattr(self, name) for name in Span.__dataclass_fields__}, tier=tier)


@dataclass(frozen=True)
class Evidence(Span):
    tier: Tier
