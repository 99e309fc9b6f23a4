"""The bare shape of a question: the things that it names, and the relations that it asks for."""

import re
import tomllib
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from youju.graph.facts import cues_of
from youju.graph.keys import name_key
from youju.graph.network import Network
from youju.graph.relation_types import DOER, Cue
from youju.graph.resolve import names_within
from youju.search.query import FUNCTION_TOKENS, Query, without_asking
from youju.store.store import View
from youju.text.fold import fold
from youju.text.terms import BAR, is_word, key_of, tokens_of

NAME = "\ue000"
_LONGEST_UNKNOWN_NAME = 8
_LONGEST_UNKNOWN_NAME_IN_WORDS = 3

WORDINGS = tomllib.loads(Path(__file__).with_name("intents.toml").read_text(encoding="utf-8"))
_ASKING = {name: re.compile("|".join(patterns)) for name, patterns in WORDINGS["asks"].items()}
_IMPLIED = [(re.compile(pattern), meant) for pattern, meant in WORDINGS["implied"].items()]
_MANNER = re.compile(r"(?:怎么|如何|怎样)(?!的|一)|^how (?:did|was|were|does|do)\b")
_IDLE_KEYS = frozenset(map(key_of, WORDINGS["words"]["idle"].split())) | FUNCTION_TOKENS
_EDGES = sorted(_IDLE_KEYS, key=len, reverse=True)
_PAIR = re.compile(
    f"{NAME}[是怎么样如何]*[和与跟同到](?![哪谁什])|.[和与跟同到]{NAME}|{NAME}.* (?:and|to|with) (?! wh)."
    f"|{NAME}.*[联接结]到(?![哪谁什])|. and {NAME}"
)
# The noun after a question word names the kind of answer: 什么学派, which monastery.
_KIND_OF_ANSWER = re.compile(r"(?:什么|哪[些几一]?[部个位本座种]?)[^\W的和与跟了是有]{1,2}(?=[呢啊呀]?\W*$)")
_POSSESSIVE = re.compile(f"{NAME}(?:.{{0,4}}[的之]| s )| (?:of|in) (?: the )?{NAME}")
_BEFORE_NOUN = re.compile("(?:[的之]| s | whose )$")
_AFTER_NOUN = re.compile(" of ")
_BETWEEN_SLOTS = re.compile(r"[|的和与跟同从]|到(?!底)| (?:and|of|between|to|from|with|by|s) ")


@dataclass(frozen=True)
class AskedRelation:
    cues: list[Cue]
    at: int  # Where its word stands in `Frame.key`.
    end: int


@dataclass
class Frame:
    key: str = ""  # The question's key, with NAME in place of each known entity.
    names: list[str] = field(default_factory=list)  # Their keys, in order.
    relations: list[AskedRelation] = field(default_factory=list)
    asks: set[str] = field(default_factory=set)
    slots: int = 0  # The stretches that are left when relations and idle words are gone.
    words: int = 0  # About how many words they hold.
    has_pair: bool = False  # Two things are set side by side: A 和 B, A to B.
    has_possessive: bool = False
    slots_are_names: bool = False  # Each is a known entity, or could be one that extraction missed.
    is_plain: bool = False  # Each is a known entity, so the question says nothing that the graph cannot check.
    subject: str = (
        ""  # The key of the one name that it asks about, known or not, if it asks for one relation and no more.
    )


def frame_of(query: Query, network: Network, view: View) -> Frame:
    folded = fold(query.text)
    for pattern, meant in _IMPLIED:
        folded = pattern.sub(meant, folded) if not _ASKING["compare"].search(folded) else folded
    frame = Frame(asks={name for name, pattern in _ASKING.items() if pattern.search(folded)})
    if _MANNER.search(folded) and not frame.asks & {"connect", "compare"}:
        frame.asks.add("manner")
    cues = cues_of(network)
    frame.key, frame.names = _with_names_marked(name_key(folded), network, cues)
    frame.relations = _relations(frame.key, folded, cues)
    slots = _slots(folded, frame)
    unknown = [slot for slot in slots if slot.strip(NAME)]
    # Names that touch, as in 庐山慧远, are one thing.
    frame.slots = len(slots)
    frame.words = round(
        sum(
            1 if is_word(token) else 0.5
            for slot in unknown
            for token in tokens_of(slot)
            if token not in _IDLE_KEYS and token != NAME
        )
    )
    frame.slots_are_names = all(_may_be_a_name(slot, frame, view) for slot in unknown)
    frame.has_pair = bool(_PAIR.search(frame.key))
    frame.has_possessive = bool(_POSSESSIVE.search(frame.key))
    frame.is_plain = not unknown
    frame.subject = _subject(frame, slots) if len(frame.relations) == len(slots) == 1 else ""
    return frame


def _subject(frame: Frame, slots: list[str]) -> str:
    if frame.names:
        return key_of(frame.names[0]) if frame.is_plain and len(frame.names) == 1 else ""
    if len(slot := slots[0]) == 1:  # Half of a name may look like an idle word: 了尘.
        return frame.key[:2] if slot in frame.key[:2] and frame.key[1] not in "的是在于" else ""
    return slot if frame.slots_are_names and (is_word(slot) or frame.key.startswith(slot)) else ""


def _relations(key: str, folded: str, cues: dict[str, list[Cue]]) -> list[AskedRelation]:
    relations: list[AskedRelation] = []
    doers = tuple(key_of(word) for word in re.findall("[a-z]+", folded) if DOER.search(word))
    for word in sorted((word for word in cues if word in key), key=len, reverse=True):
        if word in FUNCTION_TOKENS:
            continue
        # One character is a verb only by itself: 译了, but not 译主.
        alone = f"(?=[了过的出有在于哪什啥谁是|{NAME}]|$)" if len(word) == 1 else ""
        for start, end in (found.span() for found in re.finditer(re.escape(word) + alone, key)):
            if all(end <= other.at or start >= other.end for other in relations):
                is_noun = bool(_BEFORE_NOUN.search(key[:start]) or _AFTER_NOUN.match(key, end))
                used = _as_used(cues[word], is_noun=is_noun, is_doer=word.endswith(doers))
                if is_word(word) and key[:start].endswith(NAME) and used[0].role == "subjects":
                    used = [cue._replace(role="verbs") for cue in used]  # Whom did X mentor?
                relations.append(AskedRelation(used, start, end))
    return sorted(relations, key=lambda asked: asked.at)


def _as_used(cues: list[Cue], *, is_noun: bool, is_doer: bool) -> list[Cue]:
    """One word, or one stem, may be a verb and a noun for either end: "translated" and "translator"."""
    order = ("subjects", "objects") if is_doer else ("objects", "subjects") if is_noun else ("verbs", "reverse_verbs")
    chosen: dict[str, Cue] = {}
    for cue in sorted(cues, key=lambda cue: (*order, cue.role).index(cue.role)):
        chosen.setdefault(cue.predicate, cue)
    return list(chosen.values())


def _with_names_marked(key: str, network: Network, cues: dict[str, list[Cue]]) -> tuple[str, list[str]]:
    names, pieces, at = [], [], 0
    for start, end in sorted(names_within(key, network.identities)):
        if (tokens := key_of(key[start:end])) not in cues and tokens not in _IDLE_KEYS:
            names.append(key[start:end])
            pieces.append(key_of(key[at:start]))
            at = end
    return NAME.join([*pieces, key_of(key[at:])]), names


def _slots(folded: str, frame: Frame) -> list[str]:
    if frame.relations:
        folded = _KIND_OF_ANSWER.sub(" 的 ", folded)
    for pattern in _ASKING.values():
        folded = pattern.sub(" 的 ", folded)
    rest = key_of(name_key(without_asking(folded, " 的 ")))
    for name in sorted(frame.names, key=len, reverse=True):
        rest = rest.replace(key_of(name), NAME)
    for asked in sorted(frame.relations, key=lambda asked: asked.at - asked.end):
        rest = rest.replace(frame.key[asked.at : asked.end], BAR)
    rest = re.sub(f"{NAME}[是有在]", NAME + BAR, rest)
    return [slot for piece in _BETWEEN_SLOTS.split(rest) if (slot := _trimmed(piece))]


def _trimmed(slot: str) -> str:
    while slot and (idle := next((key for key in _EDGES if slot.startswith(key) or slot.endswith(key)), None)):
        slot = slot.removeprefix(idle) if slot.startswith(idle) else slot.removesuffix(idle)
    return slot


def _may_be_a_name(slot: str, frame: Frame, view: View) -> bool:
    """Short, and found in the collection."""
    if NAME in slot:
        # A known name with one more character, as in 阿摩罗识, is a longer name.
        return len(slot) == 2 and not frame.relations
    tokens = tokens_of(slot)
    if any(map(is_word, tokens)):
        fits, terms = len(tokens) <= _LONGEST_UNKNOWN_NAME_IN_WORDS and FUNCTION_TOKENS.isdisjoint(tokens), tokens
    else:
        fits, terms = 1 < len(tokens) <= _LONGEST_UNKNOWN_NAME, [first + second for first, second in pairwise(tokens)]
    found = view.frequencies(terms)
    return fits and 2 * sum(map(bool, found.values())) > len(found)
