"""What a check of the library found."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Health:
    path: str
    sources: int
    passages: int
    index_rebuilt: bool
    problems: tuple[str, ...]
