"""The gateway: plain language in, a message out."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from youju.agent.catalogue import Dimension
from youju.errors import YoujuError
from youju.federation.message import Message, Subject, is_meant_as_message, parse
from youju.memory.ranking import units_of
from youju.models.caller import Caller, Prompt
from youju.search.query import checked
from youju.text.fold import fold
from youju.text.terms import key_of
from youju.threads import in_thread

ADDS_DIMENSION, ACTIVATES = 0.9, 0.7
_MODEL_SECONDS = 0.2
_CANDIDATES = 3
# Against this much doubt, one cue with no rival is just enough.
_DOUBT = 0.1
_QUESTION = re.compile(r"[?谁哪吗]|什么|多少|何时|^(?:who|what|when|where|which|did|was|is|how)\b")
_WORTH_OF_A_QUESTION = 0.4
_ALL = re.compile(
    r"(?:所有|每个|各个?|全部)的?(?:智能体|图书馆|馆)|大家"
    r"|\b(?:every(?:one|body)|(?:all|every|each) (?:the )?(?:agent|peer|librar))"
)
_SELF = re.compile(r"你自己|在?本[地馆]|\b(?:yourself|locally)\b")

Scores = dict[str, float]


class Reading(NamedTuple):
    message: Message
    similarity: float
    candidates: tuple[str, ...]
    by: str  # syntax, rules, vectors or model.


def read(text: str, dimensions: Mapping[str, Dimension], peers: Collection[str], caller: Caller) -> Reading:
    if is_meant_as_message(text := checked(text)):
        return Reading(parse(text), 1.0, (), "syntax")
    scores, by = _by_rules(text, dimensions), "rules"
    if max(scores.values()) <= ADDS_DIMENSION:
        helped = _in_time(text, dimensions, caller)
        scores, by = helped if helped and max(helped[0].values()) > max(scores.values()) else (scores, by)
    ranked = sorted(scores, key=lambda name: -scores[name])
    is_sure = scores[ranked[0]] > ADDS_DIMENSION
    subject, agent = _subject(text, peers)
    message = Message(subject, text, tuple(ranked[:is_sure]), "", agent)
    offered = ranked[:_CANDIDATES] if scores[ranked[0]] else [name for name in ranked if not dimensions[name].parents]
    return Reading(message, scores[ranked[0]], () if is_sure else tuple(offered), by)


def _subject(text: str, peers: Collection[str]) -> tuple[Subject, str]:
    """A peer counts as named only at the start, where it is addressed and not talked about."""
    for peer in peers:
        opening = rf"(?:请?[让问请叫@]|(?:please )?(?:ask|tell|have) )\s*{re.escape(fold(peer))}(?![a-z0-9_-])"
        if re.match(opening, fold(text)):
            return "agent", peer
    return "all" if _ALL.search(fold(text)[:25]) else "self" if _SELF.search(fold(text)[:10]) else "any", ""


def _by_rules(text: str, dimensions: Mapping[str, Dimension]) -> Scores:
    """Each dimension's share of the evidence: its cues, and its examples that the request nearly repeats."""
    folded, units, evidence = fold(text), set(units_of(key_of(text))), {}
    for name, one in dimensions.items():
        cues = sum(bool(re.search(r"\b" * cue.isascii() + re.escape(fold(cue)), folded)) for cue in one.cues)
        examples = filter(None, (units_of(key_of(example)) for example in (one.title, *one.examples)))
        shared = max((len(units.intersection(own)) / len(own) for own in examples), default=0)
        evidence[name] = cues + shared * (shared > 0.5)
    if "藏" in evidence and _QUESTION.search(folded) and max(evidence.values()) < 1:
        evidence["藏"] += _WORTH_OF_A_QUESTION
    return {name: value / (sum(evidence.values()) + _DOUBT) for name, value in evidence.items()}


def _in_time(text: str, dimensions: Mapping[str, Dimension], caller: Caller) -> tuple[Scores, str] | None:
    if not (caller.has("embed") or caller.has("route")):
        return None
    # One model named for every role is a chat model.
    embeds = caller.has("embed") and caller.setup.roles["embed"][:1] != caller.setup.roles["route"][:1]
    if embeds:
        caller.embedder()  # A missing extra is reported, where a model that fails is passed over.
    import_module("youju.models.connection")  # Loading the client is not the model's time.
    with suppress(TimeoutError, YoujuError):
        return in_thread(lambda: (_by_vectors if embeds else _by_model)(text, dimensions, caller), _MODEL_SECONDS)
    return None


def _by_vectors(text: str, dimensions: Mapping[str, Dimension], caller: Caller) -> tuple[Scores, str]:
    examples = [(name, said) for name, one in dimensions.items() for said in one.examples or (one.description,)]
    vectors, scores = (
        caller.embed([text, *(said for _, said in examples)], are_queries=True),
        dict.fromkeys(dimensions, 0.0),
    )
    for (name, _), cosine in zip(examples, vectors[1:] @ vectors[0], strict=True):
        scores[name] = max(scores[name], float(cosine))
    return scores, "vectors"


def _by_model(text: str, dimensions: Mapping[str, Dimension], caller: Caller) -> tuple[Scores, str]:
    listed = " ".join(f"{name}: {one.description}" for name, one in dimensions.items())
    example, shape = {"dimension": "析", "percent_sure": 80}, {"dimension": str, "percent_sure": int}
    prompt = Prompt(f"Choose the dimension that the request calls for. {listed}", example, {"request": text}, shape, 40)
    said = caller.ask("route", prompt, keep_if=lambda _: False)[0]
    return {name: min(said["percent_sure"], 100) / 100 * (name == said["dimension"]) for name in dimensions}, "model"
