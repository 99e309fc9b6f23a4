"""An entity's profile: three lines of plain text, which each renderer dresses in its own way."""

import re
from dataclasses import dataclass
from typing import Literal

from youju.language import say
from youju.text.spans import Evidence

_TYPES = {
    "person": "人物", "place": "地点", "organization": "机构", "work": "著作", "concept": "概念", "event": "事件",
    "title": "称号", "system": "系统", "name": "名称",
}  # fmt: skip
_LINE = re.compile(
    r"[【\[［]\s*(类型|類型|type|别名|別名|aliases|说明|說明|description)\s*[】\]］]\s*[:：]?", re.IGNORECASE
)
_FIELDS = {"类": "type", "類": "type", "t": "type", "别": "aliases", "別": "aliases", "a": "aliases"}


@dataclass(frozen=True)
class Profile:
    type: str
    aliases: tuple[str, ...]
    description: str
    origin: Literal["rule", "model", "person"]
    evidence: tuple[Evidence, ...]  # What the description quotes, or was checked against.
    text: str  # As stored.


def type_name(kind: str) -> str:
    """In the reader's language. A kind that an import or a person brought stays as it is."""
    english = next((name for name, chinese in _TYPES.items() if chinese == kind), kind)
    return say(english, _TYPES.get(english, english))


def as_text(kind: str, aliases: tuple[str, ...], description: str) -> str:
    lines = {"类型": _TYPES.get(kind, kind), "别名": " · ".join(aliases), "说明": description}
    return "\n".join(_line(label, " ".join(value.split())) for label, value in lines.items())


def from_fields(fields: dict[str, str]) -> str:
    """Only the lines that are given. The description is last, as it runs to the end."""
    labels = {"type": "类型", "aliases": "别名", "description": "说明"}
    return "\n".join(_line(label, fields[name]) for name, label in labels.items() if name in fields)


def _line(label: str, value: str) -> str:
    # One colon after a label is read as the label's own.
    return f"【{label}】{'：' * value.startswith((':', '：'))}{value}"


def parse(text: str) -> dict[str, str]:
    """The lines that it has, by field. Words before any label are the description, which runs to the end."""
    found: dict[str, str] = {}
    field, start = "description", 0
    for label in _LINE.finditer(text):
        begins_line = not text[text.rfind("\n", 0, label.start()) + 1 : label.start()].strip()
        if begins_line or field != "description":
            if start or text[: label.start()].strip():
                found.setdefault(field, text[start : label.start()])
            field, start = _FIELDS.get(label[1][0].lower(), "description"), label.end()
    if start or text.strip():
        found.setdefault(field, text[start:])
    return {name: " ".join(value.split()) for name, value in found.items()}


def split_aliases(line: str) -> tuple[str, ...]:
    # A dot with no spaces belongs to a name, as in 约翰·洛克.
    return tuple(filter(None, map(str.strip, re.split(r" · |[、，;；]", line))))
