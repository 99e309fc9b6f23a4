"""What an `add` did."""

from collections.abc import Callable
from dataclasses import dataclass, field

# Called with the bytes read so far and the bytes to read in all.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str


@dataclass
class AddReport:
    """The counts are of sources: files, or rows of a JSONL file."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # Pictures, sound and the like, which hold no text to miss.
    note: str = ""  # Why what was stored cannot be searched yet, if it cannot.
