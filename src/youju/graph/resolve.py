"""Find the entity that a name means, in five steps that each guess more than the last."""

import re
from collections.abc import Callable, Iterable

from youju.errors import InvalidInput
from youju.graph.identity import Identities
from youju.graph.keys import name_key
from youju.graph.model import Entity, Resolution, Step
from youju.text.fold import HAN

MOST_CANDIDATES = 10
_MOST_KEYS = 60
# One entity leads when this many times as many sources name it as name the next.
_CLEAR_LEAD = 3
_LONGEST_NAME = 24
_LONG_NAME_LETTERS = 9
_LEAST_SIMILARITY = 0.74
_UNIT = re.compile(f"[{HAN}]|[^ {HAN}]+")
_HONORIFIC = re.compile(
    r"^(?:释|沙门|master |dr |mr |ven )|(?:三藏|三藏法师|大师|法师|禅师|律师|国师|和尚|长老|尊者|居士|先生|教授)$"
)
_QUALIFIED = re.compile(r"(.+?)\s*(?:#|[(（])([^()（）]+)[)）]?")


def resolve(query: str, identities: Identities) -> Resolution:
    key = name_key(query)
    if found := _qualified(query.strip(), identities) or exactly(key, identities):
        return _chosen(query, "exact", found)
    steps: tuple[tuple[Step, Callable[[str, Identities], list[str]]], ...] = (
        ("substring", _containing),
        ("tokens", lambda _, identities: _with_tokens(query, identities)),
        ("reverse", _inside),
        ("fuzzy", _similar),
    )
    for step, find in steps if key else ():
        keys = find(key, identities)[:_MOST_KEYS]
        identities.load_names(keys)
        if found := [entity for one in keys for entity in identities.named(one) if entity.type != "title"]:
            return _chosen(query, step, found, is_sure=_is_sure(step, query, keys))
    return Resolution(query, None, None, ())


def the_entity(name: str, identities: Identities) -> Entity:
    """For acting on an entity, where a guess will not do."""
    found = resolve(name, identities)
    if found.entity and found.step == "exact":
        return found.entity
    near = ", ".join(f"{one.reference}{f' ({one.detail})' * bool(one.detail)}" for one in found.candidates)
    raise InvalidInput(
        f"{name} does not name one entity. "
        + (f"Give one of: {near}." if near else "Look it up with `youju graph quick`."),
        f"{name} 不是唯一确定的实体。" + (f"请从中选择：{near}。" if near else "可用 `youju graph quick` 查找。"),
    )


def without_honorific(key: str) -> str:
    return _HONORIFIC.sub("", key)


def exactly(key: str, identities: Identities) -> list[Entity]:
    """By name or alias, with or without an honorific."""
    bare = without_honorific(key)
    found = identities.named(key) if key else []
    return found or [one for one in (identities.named(bare) if len(bare) > 1 else ()) if one.type in ("person", "name")]


def _qualified(query: str, identities: Identities) -> list[Entity]:
    """An entity's id, or a name with a detail in brackets: 慧遠 (東晉)."""
    if query.endswith("#"):  # Of several namesakes, the one that nothing qualifies.
        return [one for one in identities.named(name_key(query[:-1])) if "#" not in one.id]
    if not (parts := _QUALIFIED.fullmatch(query)):
        return []
    detail = name_key(parts[2])
    named = identities.named(name_key(parts[1]))
    by_id = [one for one in named if one.id.partition("#")[2] in (parts[2], detail)]
    return by_id or [one for one in named if detail and detail in name_key(one.detail)]


def _chosen(query: str, step: Step, found: Iterable[Entity], *, is_sure: bool = True) -> Resolution:
    key = name_key(query)
    ranked = sorted(set(found), key=lambda one: (one.id.partition("#")[0] != key, -one.sources, one.id))
    best, others = ranked[0], ranked[1:]
    name = best.id.partition("#")[0]
    # Being better known does not make one of two people of a name the one that is meant.
    rivals = [other for other in others if name != key or other.id.partition("#")[0] == name]
    leads = all(
        best.sources >= _CLEAR_LEAD * other.sources and (other.type != best.type or other.id.partition("#")[0] != name)
        for other in rivals
    )
    return Resolution(query, best if leads and is_sure else None, step, tuple(ranked[:MOST_CANDIDATES]))


def _is_sure(step: Step, query: str, keys: list[str]) -> bool:
    """Whether a match is the name that was meant, or only a candidate."""
    key, found = name_key(query), keys[0]
    if step == "substring":
        return 2 * len(key) >= len(found) or key.isascii()
    if step == "fuzzy":
        # Xuanzong is not Xuanzang: in a short name, a changed letter often makes another name.
        return (
            not key.isascii()
            or len(key) >= _LONG_NAME_LETTERS
            or len(key) != len(found)
            or sorted(key) == sorted(found)
        )
    # Nor is India Pale Ale India.
    is_longer_name = key.isascii() and query.istitle()
    return step != "reverse" or (not is_longer_name and (len(found) > 2 or 4 * len(found) >= len(key)))


def _containing(key: str, identities: Identities) -> list[str]:
    if len(key) < 2:
        return []
    whole_words = re.compile(f"(?<![a-z0-9]){re.escape(key)}(?![a-z0-9])")
    return sorted(filter(whole_words.search, identities.keys(containing=key)), key=len)


def _with_tokens(query: str, identities: Identities) -> list[str]:
    from youju.text.words import words

    tokens = [name_key(word.text) for word in words(query)]
    if len(tokens) < 2 or max(map(len, tokens)) < 2:
        return []
    keys = identities.keys(containing=max(tokens, key=len))
    found = [key for key in keys if all(token in (key.split() if token.isascii() else key) for token in tokens)]
    return sorted((key for key in found if len(key) <= 2 * len("".join(tokens))), key=len)


def spans_of(key: str) -> list[tuple[int, int]]:
    """Every stretch of a folded text that could be a name."""
    units = [match.span() for match in _UNIT.finditer(key)]
    return [(start, end) for at, (start, _) in enumerate(units) for _, end in units[at : at + _LONGEST_NAME]]


def names_within(key: str, identities: Identities) -> list[tuple[int, int]]:
    """Where known names stand in a folded text: the longest first, and never overlapping."""
    spans = [(start, end) for start, end in spans_of(key) if end - start > 1]
    identities.load_names(key[start:end] for start, end in spans)
    taken: list[tuple[int, int]] = []
    for start, end in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
        is_free = all(end <= first or start >= last for first, last in taken)
        if is_free and any(one.type != "title" for one in identities.named(key[start:end])):
            taken.append((start, end))
    return taken


def _inside(key: str, identities: Identities) -> list[str]:
    from youju.text.words import words

    # 长安 is not in 延长安排.
    edges = {edge for word in words(key) for edge in (word.start, word.start + len(word.text))}
    spans = [(start, end) for start, end in names_within(key, identities) if end - start > 2 or {start, end} <= edges]
    return [key[start:end] for start, end in spans if end - start == spans[0][1] - spans[0][0]]


def _similar(key: str, identities: Identities) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slack = int(len(key) * (1 - _LEAST_SIMILARITY))
    if not slack:
        return []
    keys = identities.keys(lengths=(len(key) - slack, len(key) + slack))
    near = process.extract(key, keys, scorer=OSA.distance, score_cutoff=min(slack, 2), limit=_MOST_KEYS)
    return [other for other, distance, _ in near if distance == near[0][1]]
