"""A span: a source's own words, and where they stand."""

from dataclasses import dataclass

from youju.language import say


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
        """The source with its page or line, as a citation gives it."""
        if self.page:
            return say(f"{self.source}, page {self.page}", f"{self.source}，第 {self.page} 页")
        if self.line:
            return say(f"{self.source}, line {self.line}", f"{self.source}，第 {self.line} 行")
        return self.source
