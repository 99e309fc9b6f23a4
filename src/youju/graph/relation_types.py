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
_KEYS = ("en", "zh", "symmetric", *_ROLES, "narrower", "related", "patterns")
# The ids of kinds that end in a place or a time.
LOCATING = ("_in", "_at", "_on")
OWN = "~"  # Begins the id of a kind that is in no word list.
DOER = re.compile(r"(?<=\w\w)[者人]$|(?<=[a-z]{3}[eo]r)(?<!\bunder)(?<!\bafter)(?<!together)s?$")
# A state that has ended, which its kind's label would put in the present.
PAST = re.compile(
    r"曾(?!经?师)|(?:lived|resided|worked|led|headed|owned|operated|bordered|hosted|was part|was a member)\b"
)
_OFFICE = re.compile(r"(?<=\w)[长主员官监]$|主[任席编]$|(?:president|chair|man|dean|principal|secretary)$")
_DERIVED = re.compile(r"(?:ion|ment|ity|[ae]nce|[ae]nt|[eo]r|al|ive)s?$")
# Other verbs, though they have the stems of "founded" and "found in".
_FALSE_STEMS = ("found", "founded in")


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
    word: str = ""  # As listed.
    is_loose: bool = False  # It asks for the kind, but does not state it.


class Sense(NamedTuple):
    """What the words between two names state."""

    kind: str
    backwards: bool  # It runs from the second name to the first.
    narrow: str = ""
    own_word: str = ""  # For a kind that is in no word list, the word by which it is asked for.
    noun: Role | None = None  # For a noun alone, the end that it names. Only custom says which name that is.


class RelationTypes:
    def __init__(self, tables: dict[str, dict[str, object]]) -> None:
        self._types = {CO_MENTIONED: RelationType(CO_MENTIONED, "is mentioned with", "同句提及", symmetric=True)}
        self.sense = lru_cache(maxsize=4096)(self._sense)
        self.cues: dict[str, list[Cue]] = {}  # By the key of the word.
        self._groups: dict[tuple[str, str], list[str]] = {}
        for name, table in tables.items():
            en, zh = (str(table.get(language, name.replace("_", " "))) for language in ("en", "zh"))
            self._types[name] = RelationType(name, en, zh, bool(table.get("symmetric")))
            words = [(word, role) for role in _ROLES for word in str(table.get(role, "")).split()]
            groups = [group.split() for group in str(table.get("narrower", "")).split("|")]
            narrow = {word: group[0] for group in reversed(groups) for word in group}
            self._groups |= {(name, group[0]): group for group in groups if group}
            loose = str(table.get("related", "")).split()
            for word, role in words or [(en, "verbs"), (zh, "verbs")] * (
                name not in (DEFINED, ASSOCIATED, CLAIM, LINKED)
            ):
                cue = Cue(name, role, narrow.get(word, ""), name_key(word), word in loose)
                self.cues.setdefault(key_of(word), []).append(cue)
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

    def implies(self, kind: str, stated: str, asked: str) -> bool:
        """Whether one narrower word says all that another does. The empty word is the kind itself."""
        return asked in ("", stated) or stated in self._groups.get((kind, asked), ())

    def read(self, wording: str) -> tuple[str, bool] | None:
        """The listed kind that the wording states, and whether it runs from the second name to the first."""
        sense = self.sense(wording)
        if not sense or sense.own_word:
            return None
        return sense.kind, sense.backwards and not self[sense.kind].symmetric

    def _sense(self, wording: str) -> Sense | None:
        """A noun alone names the second of the two: "A, father, B" is "A's father is B"."""
        if SECOND not in wording and (kind := self._labels.get(_label_key(wording))):
            # A label may be a narrower word too, or a noun: 演唱, 导演.
            same = [cue for cue in self.cues.get(key_of(wording), []) if (cue.predicate, cue.word) == (kind, wording)]
            is_noun = any(cue.role == "subjects" for cue in same)
            return Sense(kind, False, same[0].narrow if same else "", noun="subjects" if is_noun else None)
        readings = list(phrasings(wording))
        for one in readings:
            if cue := self._cue(one):
                noun = cue.role if one.form == "bare" and cue.role in _ROLES[2:] else None
                return Sense(cue.predicate, _is_backwards(one, cue.role), cue.narrow, noun=noun)
        if not readings:
            return None
        first = readings[0]
        is_doer = first.form in ("has", "is", "bare") and bool(DOER.search(first.word))
        if first.form == "bare" and first.word.endswith("s"):  # "Sponsors" and "remembers" are verbs.
            is_doer = False
        word = DOER.sub("", first.word) if is_doer else first.word
        role: Role = "subjects" if is_doer else "objects" if first.form in ("has", "is") else "verbs"
        office: Role | None = "subjects" if is_doer else "objects" if _OFFICE.search(word) else None
        kind = OWN + key_of(word).strip() + LOCATING[0] * bool(first.at)
        return Sense(kind, _is_backwards(first, role), "", word, office if first.form == "bare" else None)

    def _listed(self, word: str) -> list[Cue]:
        cues = [] if word in _FALSE_STEMS else self.cues.get(key_of(word), [])
        cues = [cue for cue in cues if cue.word == word] or cues  # "Head" is the noun, though "heads" is listed.
        # An English doer is a verb too: "mentored".
        is_deed = word.endswith(("ored", "ered")) or word == "mentors"
        cues = [cue._replace(role="verbs") if is_deed and cue.role == "subjects" else cue for cue in cues]
        return [cue for cue in cues if _is_form_of(word, cue)]

    def _cue(self, phrasing: Phrasing) -> Cue | None:
        form, word, at = phrasing
        cues = [cue for cue in self._listed(word + at) if not cue.is_loose] or [
            cue for cue in self._listed(word) * bool(at) if ends_in_place(cue.predicate) or self._takes(at, cue)
        ]
        if kind := self._labels.get(name_key(word + at)):
            cues = [Cue(kind, "verbs", next((cue.narrow for cue in cues if cue.predicate == kind), "")), *cues]
        if form == "passive":  # "Buried by" leads to no place.
            cues = [cue for cue in cues if not ends_in_place(cue.predicate)]
        nouns = [cue for cue in cues if cue.role in _ROLES[2:]]
        verbs = [cue for cue in cues if cue not in nouns]
        if form == "both":
            return next((cue for cue in cues if self[cue.predicate].symmetric), None)
        if form == "bare":
            # "Translator" has the stem of "translated".
            return next(iter(nouns + verbs if DOER.search(word) else verbs + nouns), None)
        return next(iter(nouns if form in ("has", "is") else verbs), None)

    def _takes(self, at: str, cue: Cue) -> bool:
        """任职于 and 受业于 lead to the relation's other end, but 创建于 and 结婚于 to a place or a time."""
        is_oblique = ("_" in cue.predicate and cue.predicate != "commented_on") or cue.role == "reverse_verbs"
        return at == "于" and is_oblique and not cue.is_loose and not self[cue.predicate].symmetric


def ends_in_place(kind: str) -> bool:
    """Or in a time, or in a work that one appears in."""
    return kind.endswith(LOCATING) and kind not in ("commented_on", "based_on")


def _is_form_of(word: str, cue: Cue) -> bool:
    """A shared stem is not enough: "employed" is not "employer", nor "government" "governed"."""
    if not word.isascii() or word == cue.word:
        return True
    if cue.role in _ROLES[2:]:
        return not word.endswith(("ed", "ing")) and _ending(word) == _ending(cue.word)
    return not _ending(word) or cue.word.startswith(word.removesuffix("s"))


def _ending(word: str) -> str:
    return found[0].removesuffix("s") if (found := _DERIVED.search(word)) else ""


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
