"""Find the relations that a source plainly states, with the patterns of patterns.toml and the user's own."""

import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from youju.errors import InvalidInput
from youju.graph.extraction.actors import Actors
from youju.graph.extraction.ends import Ends
from youju.graph.extraction.found import Name, Names, Statement
from youju.graph.extraction.hedges import is_hedged
from youju.graph.extraction.matching import Patterns
from youju.graph.extraction.notation import Notation, Pattern
from youju.graph.extraction.skeleton import Skeleton
from youju.text.fold import fold
from youju.text.sentences import sentences

# How far, in characters, a sentence may reach from its match.
_SENTENCE_REACH = 400


@lru_cache(maxsize=8)
def load_patterns(extra_toml: str = "") -> Patterns:
    here = Path(__file__).parent
    tables = [
        tomllib.loads((here / name).read_text(encoding="utf-8")) for name in ("pattern_words.toml", "patterns.toml")
    ]
    try:
        tables.append(tomllib.loads(extra_toml.removeprefix("\ufeff")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidInput(
            f"The file of relations is not valid TOML: {error}.", f"关系文件不是有效的 TOML：{error}。"
        ) from error
    lists: dict[str, list[str]] = {}
    for table in tables:
        for name, words in _table("words", table.pop("words", {})).items():
            lists.setdefault(name, []).extend(word for line in _strings(name, words) for word in line.split())
    notation = Notation(lists)
    patterns = [
        _compiled(notation, kind, written)
        for table in tables
        for kind, keys in table.items()
        for written in _strings(kind, _table(kind, keys).get("patterns", []))
    ]
    return Patterns(notation, patterns)


def _table(name: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InvalidInput(
            f"In the file of relations, “{name}” must stand under a heading such as [founded].",
            f"关系文件中的“{name}”须写在 [founded] 这样的标题之下。",
        )
    return value


def _strings(name: str, value: object) -> list[str]:
    values: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in values):
        raise InvalidInput(
            f"In the file of relations, “{name}” must list text in quotation marks.",
            f"关系文件中的“{name}”须列出带引号的文字。",
        )
    return values


def _compiled(notation: Notation, kind: str, written: str) -> Pattern:
    try:
        return notation.pattern(kind, written)
    except InvalidInput as fault:
        raise InvalidInput(
            f"The pattern “{written}” of [{kind}] cannot be used: {fault.english}.",
            f"[{kind}] 的句式“{written}”无法使用：{fault.chinese}。",
        ) from None


def find_statements(text: str, folded: str, names: Names, patterns: Patterns) -> list[Statement]:
    skeleton = Skeleton(text, folded, list(_without_offices(text, folded, names.mentions, patterns.notation)))
    ends = Ends(skeleton, patterns.notation)
    actors = Actors(skeleton, patterns.notation, names.subject)
    found: dict[tuple[int, str, str, str], Statement] = {}
    for pattern, match in patterns.matches(skeleton.text):
        filled: dict[str, list[Name]] = {}
        for slot in pattern.ends:
            if not (read := ends.read(slot, *match.span(slot.role))):
                break
            filled[slot.role] = read
        if len(filled) < len(pattern.ends):
            continue
        if pattern.actor:
            filled[pattern.actor.role] = actors.before(pattern.actor, match.start("all"))
        if not all(filled.values()):
            continue
        if not pattern.is_granted and is_hedged(
            skeleton.text, *match.span("all"), patterns.notation, presupposed=not pattern.actor
        ):
            continue
        start, end = _sentence(text, *skeleton.span(*match.span("all")))
        for subject in filled["S"]:
            for other in filled["O"]:
                key = (start, pattern.predicate, fold(subject.name), fold(other.name))
                if key[2] != key[3]:
                    found.setdefault(key, Statement(subject, pattern.predicate, other, start, end))
    return [found[key] for key in sorted(found)]


def _without_offices(text: str, folded: str, mentions: list[Name], notation: Notation) -> Iterator[Name]:
    """Patterns need to read 老师, 住持 and the "CEO of" in "CEO of Apple" as words."""
    for name in mentions:
        if name.type in ("title", "name") and notation.regex("{office}").fullmatch(folded, name.start, name.end):
            continue
        if " of " in name.name and (office := notation.regex("{head} of (?:the )?").match(folded, *name[:2])):
            yield Name(office.end(), name.end, "name", text[office.end() : name.end])
        else:
            yield name


def _sentence(text: str, start: int, end: int) -> tuple[int, int]:
    """The sentence, or run of sentences, that holds this span. Only its paragraph is split."""
    low, high = max(start - 2 * _SENTENCE_REACH, 0), end + 2 * _SENTENCE_REACH
    # A sentence may run over one page break, so the paragraph on either side is read too.
    before = text.rfind("\n\n", low, max(text.rfind("\n\n", low, start), low))
    after = text.find("\n\n", (text.find("\n\n", end, high) + 1 or high) + 1, high)
    first = max(text.rfind("。\n", low, start) + 1, before, low)
    last = min(text.find("。\n", end, high) + 1 or high, after if after > 0 else high)
    spans = [(first + a, first + b) for a, b in sentences(text[first:last]) if first + b > start and first + a < end]
    return (spans[0][0], spans[-1][1]) if spans else (start, end)
