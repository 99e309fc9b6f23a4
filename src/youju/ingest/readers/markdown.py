"""Markdown. The source is kept as it is written, less its front matter."""

import re

from youju.ingest.readers.document import Document
from youju.ingest.readers.metadata import metadata_of, own_title, scalar
from youju.ingest.readers.plain import read_text

_FRONT_MATTER = re.compile(r"\s*^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
# Fenced code is matched only to be passed over: a comment in it looks like a heading.
_CODE_OR_HEADING = re.compile(r"^ {0,3}(?:(```|~~~)(?s:.*?)(?:^ {0,3}\1|\Z)|#[ \t\u3000]+(\S.*))", re.MULTILINE)


def read(path: str) -> Document:
    text = read_text(path)
    front = _FRONT_MATTER.match(text)
    fields = _fields(front[1]) if front else None
    if not front or fields is None:
        return Document(text, _first_heading(text), first_line=1)
    body, first_line = text[front.end() :], front[0].count("\n") + 1
    if not body.strip():  # A note that is all properties has nothing else to be found by.
        body, first_line = text, 1
    title = scalar(fields.get("title")) or _first_heading(text[front.end() :])
    return Document(body, title, metadata=metadata_of(fields), first_line=first_line)


def _fields(source: str) -> dict[str, object] | None:
    """None when the lines between the rules are not a YAML mapping."""
    if not source.strip():
        return {}
    import yaml

    try:
        # The base loaders build only strings, lists and mappings, so `title: No` and `date: 0401` stay as written.
        parsed = yaml.load(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        return None
    if not isinstance(parsed, dict):
        return None
    return {key.lower(): value for key, value in parsed.items() if value not in ("null", "~")}


def _first_heading(text: str) -> str:
    heading = next((match[2] for match in _CODE_OR_HEADING.finditer(text) if match[2]), "")
    return own_title(re.sub(" #+$", "", scalar(heading)))
