"""What a reader makes of a file."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    title: str = ""  # Empty when the file states none.
    row_id: str = ""  # Only for a JSONL row.
    metadata: dict[str, str | list[str]] = field(default_factory=dict)  # aliases (a list), author, date, url
    first_line: int | None = None  # The file's line on which `text` begins; None where a format has no lines.
    pages: tuple[int, ...] = ()  # The offset in `text` at which each page or slide begins.
