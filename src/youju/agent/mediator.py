"""The mediator (中庸协调器): when views clash, it offers blends of them, and learns which the person likes."""

import re
from typing import NamedTuple

from youju.language import say
from youju.store.store import Store
from youju.text.fold import fold

BLENDS = ("理性优先", "感性优先", "并列呈现")
_ENGLISH = dict(zip(BLENDS, ("reason first", "feeling first", "side by side"), strict=True))
_REASONING = ("析", "止", "藏", "起", "决行", "创制")
_SURE = 0.8
_OVERRIDE = "blend chosen"


class Situation(NamedTuple):
    mood: str
    is_urgent: bool
    expertise: str


class Preference(NamedTuple):
    blend: str
    confidence: float


def situation_of(task: str) -> Situation:
    folded = fold(task)
    is_upset = re.search(
        r"[焦烦怕愁慌]|难过|生气|担心|沮丧|崩溃|\b(?:worried|anxious|upset|angry|afraid|sad|stressed)\b", folded
    )
    is_urgent = re.search(
        r"(?<![不别])(?:紧急|着急|急需)|马上|立[刻即]|尽快|赶紧|来不及|(?<!not )\b(?:urgent\w*|asap|right now"
        r"|immediately)\b",
        folded,
    )
    is_new = re.search(r"不懂|新手|初学|外行|第一次|\b(?:beginner|new to|first time)\b", folded)
    is_expert = re.search(r"专业|严谨|技术细节|论证|\b(?:rigorous|technical|expert)\b", folded)
    return Situation(
        "upset" if is_upset else "calm", bool(is_urgent), "novice" if is_new else "expert" if is_expert else "ordinary"
    )


def offered(situation: Situation, dimensions: list[str]) -> list[str]:
    """The likeliest first. Where all views reason, or none does, there is no choice between reason and feeling."""
    first = BLENDS[1] if situation.mood == "upset" or situation.expertise == "novice" else BLENDS[0]
    kinds = {BLENDS[name not in _REASONING] for name in dimensions}
    return sorted([*(one for one in BLENDS[:2] if one in kinds), BLENDS[2]], key=lambda one: one != first)


def named(blend: str) -> str:
    return say(f"{blend} ({_ENGLISH[blend]})", blend)


def in_order(blend: str, dimensions: list[str]) -> list[int]:
    leading = {BLENDS[0]: True, BLENDS[1]: False}.get(blend)
    return sorted(
        range(len(dimensions)), key=lambda at: leading is not None and (dimensions[at] in _REASONING) != leading
    )


def _kind(dimensions: list[str]) -> str:
    return "blend " + "+".join(sorted(set(dimensions)))


def preference(store: Store, owner: str, dimensions: list[str]) -> Preference | None:
    """What the person set; or else what they chose for this kind of clash, or for any."""
    if chosen := store.tasks.tallies(owner, _OVERRIDE):
        return Preference(next(iter(chosen)), 1.0)
    counts = store.tasks.tallies(owner, _kind(dimensions)) or store.tasks.tallies(owner, "blend")
    # One choice more is counted against it, so that it takes five alike to pass 80%.
    return next((Preference(blend, count / (sum(counts.values()) + 1)) for blend, count in counts.items()), None)


def follows(liked: Preference | None, situation: Situation) -> bool:
    return bool(liked and (liked.confidence > _SURE or situation.is_urgent))


def note_choice(store: Store, owner: str, dimensions: list[str], blend: str) -> None:
    for kind in ("blend", _kind(dimensions)):
        store.tasks.count(owner, kind, blend)


def override(store: Store, owner: str, blend: str | None) -> None:
    with store.writing():
        store.tasks.clear(owner, _OVERRIDE)
        if blend:
            store.tasks.count(owner, _OVERRIDE, blend)
