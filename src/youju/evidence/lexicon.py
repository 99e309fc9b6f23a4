"""The checker's word lists, as keys."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from youju.graph.relation_types import relation_types
from youju.text.terms import key_of

_LISTS: dict[str, str] = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def _keys(words: str) -> frozenset[str]:
    return frozenset(word if word == "%" else key_of(word) for word in words.split())


def _related(groups: list[tuple[str, str]]) -> dict[str, frozenset[str]]:
    related: dict[str, frozenset[str]] = defaultdict(frozenset)
    for group in groups:
        for words, others in (group, group[::-1]):
            for word in _keys(words):
                related[word] |= _keys(others) - {word}
    return dict(related)


FRAMING, UNITS, NOT_AGENT, PASSIVE, JOINING, NOT_DENYING = (
    _keys(_LISTS[name]) for name in ("framing", "units", "not_agent", "passive", "joining", "not_denying")
)
ALIKE = _related([(line, line) for line in _LISTS["alike"].splitlines()])
OPPOSITE = _related(
    [line.partition("|")[::2] for line in _LISTS["opposite"].splitlines()]
    + [(line, line) for line in _LISTS["exclusive"].splitlines()]
)
SWEEPING, WEAKENING, GENERALIZING, COMPARING, WHENCE, WHITHER = (
    _keys(_LISTS[name]) for name in ("sweeping", "weakening", "generalizing", "comparing", "whence", "whither")
)
COPULAS, AUXILIARIES, PREPOSITIONS, PRONOUNS, RELATIVES = (
    _keys(_LISTS[name]) for name in ("copulas", "auxiliaries", "prepositions", "pronouns", "relatives")
)
IDLE, HONORIFICS, PERSONS, RECEIVING = (_keys(_LISTS[name]) for name in ("idle", "honorifics", "persons", "receiving"))
LOCATING, IMPLIED = _keys(_LISTS["locating"]), _keys(_LISTS["implied"])
KIN, PARTS, PROMPTING = (_keys(_LISTS[name]) for name in ("kin", "parts", "prompting"))
ARTICLES = _keys("a an the")
CAUSE_BEFORE, CAUSE_AFTER = _keys(_LISTS["cause_before"]), _keys(_LISTS["cause_after"])

_CUES = {key: cues[0] for key, cues in relation_types().cues.items()}
RELATION_WORDS = frozenset(_CUES)
SYMMETRIC = frozenset(key for key, cue in _CUES.items() if relation_types()[cue.predicate].symmetric)
DEEDS = frozenset(
    key for key, cue in _CUES.items() if cue.predicate in _LISTS["one_fact"].split() and cue.role == "verbs"
)
KINSHIP = frozenset(key for key, cue in _CUES.items() if cue.predicate in _LISTS["kinship"].split())


@cache
def wordings(key: str) -> dict[str, bool]:
    """The word and those that say the same, each with whether it runs the other way, as 师从 does from 教导."""
    found = dict.fromkeys([key, *sorted(ALIKE.get(key, ()), key=lambda other: (-len(other), other))], False)
    if (cue := _CUES.get(key)) and cue.predicate in _LISTS["one_fact"].split():
        # With these roles, the party nearest to the word is the relation's object.
        backward = ("reverse_verbs", "subjects")
        for other, kind in _CUES.items():
            if kind.predicate == cue.predicate:
                found[other] = (kind.role in backward) != (cue.role in backward)
    return found


# What the stemmer leaves of the ends of kindred words: invade and invasion, design and designer, colour and color.
_ENDINGS = "d:s t:ss b:pt c:ct is:iz :is our:or r:er :er :or :ist :ment :ern :at :al :ic i:ic :ship"


@cache
def kindred(key: str) -> list[str]:
    """The keys that other forms of an English word may have."""
    stem, pairs = key.strip(), [pair.split(":") for pair in _ENDINGS.split()]
    return [
        f" {stem.removesuffix(ending)}{other} "
        for pair in pairs
        for ending, other in (pair, pair[::-1])
        if stem.isascii() and stem.endswith(ending) and len(stem) - len(ending) >= 4
    ]
