"""Markdown. The source is kept as it is written, less its front matter and with its tables' rows labelled."""

import re

from youju.ingest.readers.document import Document
from youju.ingest.readers.headers import MOST_COLUMNS, Row, lines_of, table_of
from youju.ingest.readers.metadata import metadata_of, own_title, scalar
from youju.ingest.readers.plain import read_text

_FRONT_MATTER = re.compile(r"\s*^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
# Fenced code is matched only to be passed over: a comment in it looks like a heading.
_CODE = r"(```|~~~)(?s:.*?)(?:^ {0,3}\1|\Z)"
_CODE_OR_HEADING = re.compile(rf"^ {{0,3}}(?:{_CODE}|#[ \t\u3000]+(\S.*))", re.MULTILINE)
_RULE = r" {0,3}\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+$"
_ROW = r"(?! {0,3}[#>])[^|\n]*+\|.*+"
_CODE_OR_TABLE = re.compile(rf"^ {{0,3}}+(?:{_CODE}|(?![ \t])({_ROW}\n(?=.*\|){_RULE}(?:\n{_ROW})++))", re.MULTILINE)
# A bar parts no cells when it is escaped, or inside a link such as [[page|name]].
_CELL = re.compile(r"((?:\\.|\[\[[^][]*+\]\]|[^|])*+)\|")


def read(path: str) -> Document:
    text = read_text(path)
    front = _FRONT_MATTER.match(text)
    fields = _fields(front[1]) if front else None
    if not front or fields is None:
        return Document(_labelled(text), _first_heading(text), first_line=1)
    body, first_line = text[front.end() :], front[0].count("\n") + 1
    if not body.strip():  # A note that is all properties has nothing else to be found by.
        body, first_line = text, 1
    title = scalar(fields.get("title")) or _first_heading(text[front.end() :])
    return Document(_labelled(body), title, metadata=metadata_of(fields), first_line=first_line)


def _labelled(text: str) -> str:
    return _CODE_OR_TABLE.sub(lambda found: _table(found[2]) if found[2] else found[0], text) if "|" in text else text


def _table(source: str) -> str:
    """Each row stays on its line."""
    lines = source.split("\n")
    rows = [Row(number, _cells(line)) for number, line in enumerate(lines) if number != 1]
    if not any(rows[0].cells) or max(len(row.cells) for row in rows) > MOST_COLUMNS:
        return source
    written = dict(lines_of(table_of("", [row for row in rows if any(row.cells)])))
    return "\n".join(written.get(number, line) for number, line in enumerate(lines))


def _cells(line: str) -> tuple[str, ...]:
    # The space keeps a backslash at the end from escaping the last bar.
    return tuple(map(str.strip, _CELL.findall(line.strip().removeprefix("|") + " |")))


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
