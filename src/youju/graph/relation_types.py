"""The kinds of relation: their labels, and the words by which people ask for them or write them in a table."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from youju.errors import InvalidInput
from youju.graph.keys import name_key
from youju.graph.phrasing import SECOND, Phrasing, phrasings
from youju.graph.settings import USER_RELATIONS
from youju.language import say
from youju.text.terms import key_of

ASSOCIATED = "associated_with"
CO_MENTIONED = "mentioned_with"
DEFINED = "is_a"
CLAIM = "claim"
LINKED = "linked_to"

Role = Literal["verbs", "reverse_verbs", "subjects", "objects"]
_ROLES: tuple[Role, ...] = ("verbs", "reverse_verbs", "subjects", "objects")
_KEYS = ("en", "zh", "symmetric", *_ROLES, "narrower", "patterns")
# The ids of kinds that end in a place or a time.
LOCATING = ("_in", "_at", "_on")
OWN = "~"  # Begins the id of a kind that is in no word list.
DOER = re.compile(r"(?<=\w\w)[者人]$|(?<=[a-z]{3}[eo]r)s?$")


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
    narrow: str = ""  # Where the word says more than its kind does, as 父亲 does, the first word that says the same.


class Sense(NamedTuple):
    """What the words between two names state."""

    kind: str
    backwards: bool  # It runs from the second name to the first.
    narrow: str = ""
    own_word: str = ""  # For a kind that is in no word list, the word by which it is asked for.


class RelationTypes:
    def __init__(self, tables: dict[str, dict[str, object]]) -> None:
        self._types = {CO_MENTIONED: RelationType(CO_MENTIONED, "is mentioned with", "同句提及", symmetric=True)}
        self.sense = lru_cache(maxsize=4096)(self._sense)
        self.cues: dict[str, list[Cue]] = {}  # By the key of the word.
        for name, table in tables.items():
            en, zh = (str(table.get(language, name.replace("_", " "))) for language in ("en", "zh"))
            self._types[name] = RelationType(name, en, zh, bool(table.get("symmetric")))
            words = [(word, role) for role in _ROLES for word in str(table.get(role, "")).split()]
            groups = [group.split() for group in str(table.get("narrower", "")).split("|")]
            narrow = {word: group[0] for group in groups for word in group}
            for word, role in words or [(en, "verbs"), (zh, "verbs")] * (
                name not in (DEFINED, ASSOCIATED, CLAIM, LINKED)
            ):
                self.cues.setdefault(key_of(word), []).append(Cue(name, role, narrow.get(word, "")))
        self._labels = {
            _label_key(label): kind.id
            for kind in reversed(self._types.values())
            for label in (kind.id, kind.en, kind.zh)
        }

    def __getitem__(self, predicate: str) -> RelationType:
        """A curated graph may bring kinds of its own, which are shown as written."""
        return self._types.get(predicate) or RelationType(predicate, predicate, predicate)

    @property
    def ids(self) -> list[str]:
        return [name for name in self._types if name not in (CO_MENTIONED, CLAIM, LINKED)]

    def __contains__(self, predicate: str) -> bool:
        return predicate in self._types

    def is_bare_noun(self, wording: str) -> bool:
        """A word such as 父亲 or "author", which alone does not say which end it names."""
        bare = next((one for one in phrasings(wording) if one.form == "bare"), None)
        cue = self._cue(bare) if bare and _label_key(wording) not in self._labels else None
        return bool(cue and cue.role in _ROLES[2:] and not self[cue.predicate].symmetric)

    def read(self, wording: str) -> tuple[str, bool] | None:
        """The listed kind that the wording states, and whether it runs from the second name to the first."""
        sense = self.sense(wording)
        if not sense or sense.own_word:
            return None
        return sense.kind, sense.backwards and not self[sense.kind].symmetric

    def _sense(self, wording: str) -> Sense | None:
        """A noun alone names the second of the two: "A, father, B" is "A's father is B"."""
        if SECOND not in wording and (kind := self._labels.get(_label_key(wording))):
            return Sense(kind, False)
        readings = list(phrasings(wording))
        for one in readings:
            if cue := self._cue(one):
                return Sense(cue.predicate, _is_backwards(one, cue.role), cue.narrow)
        if not readings:
            return None
        first = readings[0]
        is_doer = first.form in ("has", "is", "bare") and bool(DOER.search(first.word))
        word = DOER.sub("", first.word) if is_doer else first.word
        role: Role = "subjects" if is_doer else "objects" if first.form in ("has", "is") else "verbs"
        return Sense(OWN + key_of(word).strip() + LOCATING[0] * bool(first.at), _is_backwards(first, role), "", word)

    def _cue(self, phrasing: Phrasing) -> Cue | None:
        form, word, at = phrasing
        # "Founded in" has the stems of "found in".
        whole = self.cues.get(key_of(word + at), []) if word + at != "founded in" else []
        cues = whole or [
            cue
            for cue in self.cues.get(key_of(word), []) * bool(at)
            if cue.predicate.endswith(LOCATING) or (at == "于" and ("_" in cue.predicate or cue.role == _ROLES[1]))
        ]
        if kind := self._labels.get(name_key(word + at)):
            cues = [Cue(kind, "verbs"), *cues]
        nouns = [cue for cue in cues if cue.role in _ROLES[2:]]
        verbs = [cue for cue in cues if cue not in nouns]
        if form == "both":
            return next((cue for cue in cues if self[cue.predicate].symmetric), None)
        if form == "bare":
            # "Translator" has the stem of "translated".
            return next(iter(nouns + verbs if DOER.search(word) else verbs + nouns), None)
        # An English doer is a verb too: "mentored".
        doers = [
            cue._replace(role="verbs") for cue in nouns if cue.role == "subjects" and word.endswith(("ored", "ered"))
        ]
        return next(iter(nouns if form in ("has", "is") else verbs + doers), None)


def _label_key(wording: str) -> str:
    return re.sub("^(?:is|was) ", "", name_key(wording))


def _is_backwards(phrasing: Phrasing, role: Role) -> bool:
    if role in ("verbs", "reverse_verbs"):
        return (role == "reverse_verbs") != (phrasing.form == "passive")
    return (role == "objects") == (phrasing.form == "is")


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
