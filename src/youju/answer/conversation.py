"""Read a question in the light of the turns before it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from youju.answer.types import Answer
from youju.graph.keys import name_key
from youju.graph.model import Entity
from youju.text.fold import fold

_ANYTHING = ("work", "place", "organization", "concept", "event", "name")
# Each pronoun, and the types of entity that it can mean.
_PRONOUNS = tuple(
    (re.compile(pattern), types)
    for pattern, types in (
        (
            r"[这那该]一?[本部卷]?(?:书|经|论|作品)(?![历常济过])|此[书经]"
            r"|\b(?:this|that|the) (?:book|work|text|sutra)\b(?! of)",
            ("work",),
        ),
        (
            r"[这那该]一?[个座]?(?:地方|寺|城市?)|那里|那儿|此地|\b(?:this|that) (?:place|temple|city)\b",
            ("place", "organization"),
        ),
        (r"(?<![其吉利排])[他她](?![们人方乡])|此人|[这那][个位]人|\b(?:he|she|him|his|her)\b", ("person", "name")),
        (r"(?<!其)它(?!们)|\b(?:it|its)\b", _ANYTHING),
    )
)
_POSSESSIVE = ("his", "its")
_ORDINALS = {
    word: number
    for number, words in enumerate(("一 first", "二 second", "三 third", "四 fourth", "五 fifth"), 1)
    for word in words.split()
}
_PICKS_BY_NUMBER = re.compile(
    r"\W*(?:the |第|选)?(\d+|[一二三四五]|first|second|third|fourth|fifth)(?: one|[个位])?\W*"
)
_ONLY_POINTS = re.compile(r"的?[那这]一?[个位]|我[是说指]+的?是?|[的是]|\b(?:the|one|i mean|from|of|in)\b")


class Reading(NamedTuple):
    question: str
    chosen: dict[str, Entity]  # By the key of the name that the question now has for it.
    dangling: str = ""  # A pronoun that nothing earlier explains.
    choices: tuple[Entity, ...] = ()  # What the reader has yet to choose between.
    is_presumed: bool = False  # `chosen` comes from a pronoun, and the reader never picked it from its namesakes.


def read_in_context(question: str, history: Sequence[Answer]) -> Reading:
    if history and (last := history[-1]).choices:
        if picked := _picked(question, last.choices):
            chosen = dict.fromkeys(map(name_key, (picked.name, *picked.aliases)), picked)
            is_named = any(name in name_key(last.understood) for name in chosen)
            return Reading(last.understood, chosen) if is_named else _with_pronoun(last.understood, [[picked]])
        if _PICKS_BY_NUMBER.fullmatch(fold(question)):
            return Reading(last.understood, {}, choices=last.choices)
    groups = []
    for answer in reversed(history):
        # What the reader asked about comes before what the answer brought in.
        asked = name_key(answer.understood)
        named = [one for one in answer.entities if any(name_key(name) in asked for name in (one.name, *one.aliases))]
        groups += [named, list(answer.entities)]
    reading = _with_pronoun(question, groups)
    offered = {
        one.id
        for answer in history
        for one in answer.choices
        if sum(name_key(other.name) == name_key(one.name) for other in answer.choices) > 1
    }
    return reading._replace(is_presumed=any(one.id not in offered for one in reading.chosen.values()))


def _with_pronoun(question: str, groups: list[list[Entity]]) -> Reading:
    """The first group that has an entity of the right type decides."""
    for pronoun, types in _PRONOUNS:
        if found := pronoun.search(fold(question)):
            meant = next(filter(None, ([one for one in group if one.type in types] for group in groups)), [])
            meant = [one for one in meant if one.type != "name"] or meant
            if len(meant) != 1:
                return Reading(question, {}, question[found.start() : found.end()], tuple(meant))
            name = meant[0].name + "'s" * (found[0] in _POSSESSIVE)
            return Reading(
                question[: found.start()] + name + question[found.end() :], {name_key(meant[0].name): meant[0]}
            )
    return Reading(question, {})


def _picked(reply: str, choices: Sequence[Entity]) -> Entity | None:
    """By number, or by words that only one choice's name or detail has."""
    if number := _PICKS_BY_NUMBER.fullmatch(fold(reply)):
        place = _ORDINALS.get(number[1]) or int(number[1])
        if 1 <= place <= len(choices):
            return choices[place - 1]
    words = _telling(fold(reply).replace(fold(choices[0].name), " ")).split()
    fitting = [
        one
        for one in choices
        if words and all(word in _telling(fold(f"{one.name} {one.detail} {one.type}")) for word in words)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _telling(folded: str) -> str:
    """Without the words that only point. A label loses them too, so that repeating it picks it."""
    return re.sub("[朝代]", " ", name_key(_ONLY_POINTS.sub(" ", folded)))
