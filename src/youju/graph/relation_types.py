"""The kinds of relation: their labels, and the words by which people ask for them or write them in a table."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from youju.errors import InvalidInput
from youju.graph.settings import USER_RELATIONS
from youju.language import say
from youju.text.terms import BAR, key_of

ASSOCIATED = "associated_with"
CO_MENTIONED = "mentioned_with"
DEFINED = "is_a"
CLAIM = "claim"
LINKED = "linked_to"

Role = Literal["verbs", "reverse_verbs", "subjects", "objects"]
_ROLES: tuple[Role, ...] = ("verbs", "reverse_verbs", "subjects", "objects")
_KEYS = ("en", "zh", "symmetric", *_ROLES, "patterns")


@dataclass(frozen=True)
class RelationType:
    id: str
    en: str
    zh: str
    symmetric: bool = False

    @property
    def label(self) -> str:
        return say(self.en, self.zh)


class Cue(NamedTuple):
    predicate: str
    role: Role


class RelationTypes:
    def __init__(self, tables: dict[str, dict[str, object]]) -> None:
        self._types = {CO_MENTIONED: RelationType(CO_MENTIONED, "is mentioned with", "同句提及", symmetric=True)}
        self.read = cache(self._read)
        self.cues: dict[str, list[Cue]] = {}  # By the key of the word.
        for name, table in tables.items():
            en, zh = (str(table.get(language, name.replace("_", " "))) for language in ("en", "zh"))
            self._types[name] = RelationType(name, en, zh, bool(table.get("symmetric")))
            words = [(word, role) for role in _ROLES for word in str(table.get(role, "")).split()]
            for word, role in words or [(en, "verbs"), (zh, "verbs")] * (
                name not in (DEFINED, ASSOCIATED, CLAIM, LINKED)
            ):
                self.cues.setdefault(key_of(word), []).append(Cue(name, role))

    def __getitem__(self, predicate: str) -> RelationType:
        """A curated graph may bring kinds of its own, which are shown as written."""
        return self._types.get(predicate) or RelationType(predicate, predicate, predicate)

    @property
    def ids(self) -> list[str]:
        return [name for name in self._types if name not in (CO_MENTIONED, CLAIM, LINKED)]

    def is_bare_noun(self, wording: str) -> bool:
        """A word such as 父亲 or "author", which alone does not say which end it names."""
        cues = self.cues.get(key_of(wording), [])
        is_label = any(wording == kind.zh for kind in self._types.values())
        return not is_label and any(cue.role in _ROLES[2:] and not self[cue.predicate].symmetric for cue in cues[:1])

    def _read(self, wording: str) -> tuple[str, bool] | None:
        """The kind meant by words that stand between two names, and whether it runs from the second to the first."""
        key = key_of(wording).replace(BAR, "")
        for kind in self._types.values():
            if key in map(key_of, (kind.id, kind.en, kind.zh)):
                return kind.id, False
        tokens = key
        for filler in map(key_of, ("is", "was", "a", "the", "of", "by", "是", "为", "的", "之", "了")):
            tokens = tokens.replace(filler, "")
        if not (cues := self.cues.get(key) or self.cues.get(tokens)):
            return None
        predicate, role = cues[0]
        return predicate, (role in ("reverse_verbs", "objects")) != (key_of("by") in key)


def _checked(name: str, table: dict[str, object]) -> dict[str, object]:
    """With lists of words joined, as the built-in file has them."""
    for key, value in table.items():
        if key not in _KEYS or (key == "symmetric") != isinstance(value, bool):
            raise InvalidInput(
                f"In {USER_RELATIONS}, `{name}.{key}` cannot be used. The keys are {', '.join(_KEYS)}; "
                "symmetric is true or false, with no quotation marks.",
                f"{USER_RELATIONS} 中的 `{name}.{key}` 无法使用。可用的键：{'、'.join(_KEYS)}；"
                "symmetric 的值是 true 或 false，不加引号。",
            )
    return {key: " ".join(map(str, value)) if isinstance(value, list) else value for key, value in table.items()}


@cache
def relation_types(user_toml: str = "") -> RelationTypes:
    tables = tomllib.loads(Path(__file__).with_name("relation_types.toml").read_text(encoding="utf-8"))
    try:
        for name, table in tomllib.loads(user_toml).items():
            if name != "words":  # Word lists for the patterns.
                tables[name] = tables.get(name, {}) | _checked(name, table)
    except (tomllib.TOMLDecodeError, AttributeError, RecursionError) as error:
        raise InvalidInput(
            f"The library's {USER_RELATIONS} cannot be read ({error}). Give each kind of relation a [table].",
            f"文库中的 {USER_RELATIONS} 无法读取（{error}）。每种关系应写成一个 [表]。",
        ) from error
    return RelationTypes(tables)
