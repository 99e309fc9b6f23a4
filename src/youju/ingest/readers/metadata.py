"""The facts about a source that are kept, whichever format states them."""

import re
from collections.abc import Mapping

_KEYS = {"author": ("author", "authors"), "date": ("date",), "url": ("url",)}
_BETWEEN_ALIASES = re.compile("[,，、;；]")
# What programs write when nobody gave a title: a placeholder, or the name of the file.
_NO_TITLE = re.compile(
    r"(untitled|unknown|unnamed|no title|title|none|null|(word )?document|(powerpoint )?presentation|slide"
    r"|[无無未][标標][题題]|未命名|[标標][题題]|文[档檔]|(powerpoint |wps )?(演示文稿|演示|簡報)|幻灯片|投影片)"
    r"( document| presentation|文[档檔件])?[\s_-]*\d*"
    r"|about:blank|microsoft (word|powerpoint|excel) - .*|.*\.(docx?|pptx?|xlsx?|pdf|dvi|tex|rtf|txt|odt|indd"
    r"|qxd|wps|x?html?)|\W*",
    re.IGNORECASE,
)
# A heading that any document might have, with or without its number.
_SECTION = re.compile(
    r"(?:(?:chapter|section|part) \w{1,5}|第.{1,3}[章节節]|[\d.]+|[ivx]+\b|[一二三四五六七八九十]+[、. ])?[\s.:：、]*"
    r"(?:introduction|abstract|preface|foreword|(?:table of )?contents|overview|summary|background"
    r"|引言|前言|序言|[绪緒导導][论論言]|摘要|目[录錄]|概述|[简簡]介|背景)",
    re.IGNORECASE,
)
_NO_AUTHOR = {"unknown", "anonymous", "administrator", "admin", "user", "python-docx", "microsoft office user"}


def scalar(value: object) -> str:
    """A string or a number as one line of text. Anything else is ""."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return " ".join(str(value).split()) if type(value) in (str, int, float) else ""


def metadata_of(fields: Mapping[str, object]) -> dict[str, str | list[str]]:
    """Aliases, author, date and url, from fields whose keys are in lower case."""
    found: dict[str, str | list[str]] = {}
    if aliases := fields.get("aliases") or fields.get("alias"):
        names = _values(_BETWEEN_ALIASES.split(aliases) if isinstance(aliases, str) else aliases)
        if names:
            found["aliases"] = names
    for name, keys in _KEYS.items():
        if values := [value for key in keys if key in fields for value in _values(fields[key])]:
            found[name] = ", ".join(values)
    return found


def _values(value: object) -> list[str]:
    return list(dict.fromkeys(filter(None, map(scalar, value if isinstance(value, list) else [value]))))


def real_title(title: str | None) -> str:
    """The title in a file's properties, unless a program filled it in."""
    title = scalar(title)
    return "" if _NO_TITLE.fullmatch(title) else own_title(title)


def own_title(heading: str) -> str:
    """A document's first heading, unless it names only a section."""
    return "" if _SECTION.fullmatch(heading) else heading


def real_author(author: str | None) -> str:
    author = scalar(author)
    return "" if author.lower() in _NO_AUTHOR else author
