"""Choose, by rules, which of the six routes a question takes."""

import re
from dataclasses import dataclass
from typing import Literal

from youju.answer.frame import WORDINGS, Frame, frame_of
from youju.answer.question import Kind
from youju.answer.types import Route
from youju.graph.facts import DATED
from youju.graph.network import Network
from youju.graph.relation_types import LOCATING, OWN
from youju.search.query import Query
from youju.store.store import View
from youju.text.fold import fold

Intent = Literal[
    "help", "correction", "out_of_scope", "no_subject", "rank", "bridges", "communities", "size",
    "mentions", "text", "connect", "compare", "explain", "relations",
]  # fmt: skip
_ROUTES: dict[Intent, Route] = {
    "help": "llm_direct",
    **dict.fromkeys(("correction", "out_of_scope", "no_subject"), "clarify_or_refuse"),
    **dict.fromkeys(("rank", "bridges", "communities", "size"), "graph_analytics"),
    **dict.fromkeys(("mentions", "text"), "corpus_retrieve"),
    **dict.fromkeys(("connect", "compare", "explain"), "graph_retrieve"),
    "relations": "graph_direct",
}
_STILL_ASKS = re.compile(r"\?\W*$|我[问说指]的是|[谁哪]|什么|^\w+, (?:who|what|when|where|which|how)\b|\bi mean")
_OF_THE_GRAPH = re.compile(
    r"(?<![因识])图谱|关系网|整[个张](?:网络|图)|\b(?:the|this) (?:whole |entire )?graph\b|\bwhole network\b"
)
_OF_THE_COLLECTION = re.compile(
    r"资料|文献|文库|语料|图谱|网络|\b(?:collection|library|sources|documents|corpus|graph|network)\b"
)
_OF_THE_TOOL = re.compile(r"[你您]|这个?(?:工具|系统|软件)|\b(?:your?|this (?:tool|program|app))\b")
_LONGEST_GRAPH_QUESTION = 60
_WORDS_THAT_STAND_ALONE = 3
_WORDS_BESIDE_NAMES = 2


@dataclass(frozen=True)
class Routing:
    intent: Intent
    frame: Frame
    is_sure: bool = True  # Or else a model may choose another intent.

    @property
    def route(self) -> Route:
        return _ROUTES[self.intent]


_BY_WORDING: list[tuple[Intent, re.Pattern[str]]] = [
    (intent, re.compile(re.sub(r"\{([a-z]+)\}", lambda part: WORDINGS["parts"][part[1]], "|".join(patterns))))
    for intent, patterns in WORDINGS["intents"].items()
]


def route(query: Query, kind: Kind, network: Network, view: View, *, has_dangling_pronoun: bool) -> Routing:
    folded = fold(query.text)
    for intent, wording in _BY_WORDING:
        if wording.search(folded) and (intent != "correction" or not _STILL_ASKS.search(folded)):
            return Routing(intent, Frame())
    if len(query.sequence) > _LONGEST_GRAPH_QUESTION:
        return Routing("text", Frame())
    frame = frame_of(query, network, view)
    if not frame.names and kind != "definition" and _OF_THE_GRAPH.search(folded):
        return Routing("rank", frame)
    if not frame.names and (not frame.slots or (has_dangling_pronoun and frame.words < _WORDS_THAT_STAND_ALONE)):
        return Routing("no_subject", frame, is_sure=has_dangling_pronoun)
    intent = _by_shape(frame, kind, query)
    return Routing(intent, frame, is_sure=bool(frame.names) and frame.is_plain)


def advised(routing: Routing, intent: Intent, question: str) -> Routing:
    """A model's choice stands if the question has what that intent needs. It cannot make up for missing evidence."""
    names, folded = len(routing.frame.names), fold(question)
    if intent == "help":
        fits = not names and (routing.intent == "no_subject" or bool(_OF_THE_TOOL.search(folded)))
    elif _ROUTES[intent] == "graph_analytics":
        fits = not names and bool(_OF_THE_COLLECTION.search(folded))
    else:
        fits = names >= (2 if intent in ("connect", "compare") else 0 if intent == "text" else 1)
    return Routing(intent, routing.frame) if fits else routing


def _by_shape(frame: Frame, kind: Kind, query: Query) -> Intent:
    """A few words beyond the names do not change what is asked; they only keep the graph from answering alone."""
    is_about_names = frame.slots_are_names or (bool(frame.names) and frame.words <= _WORDS_BESIDE_NAMES)
    if len(frame.names) > 1 or (frame.slots > 1 and is_about_names):
        if "compare" in frame.asks:
            return "compare"
        if "connect" in frame.asks and (len(frame.names) > 1 or frame.has_pair):
            return "connect"
    kinds = [cue.predicate for asked in frame.relations for cue in asked.cues]
    is_dated = any(one in DATED or (one.startswith(OWN) and one.endswith(LOCATING)) for one in kinds)
    wants_detail = kind in ("amount", "reason") or (kind == "time" and not is_dated) or "manner" in frame.asks
    if not is_about_names or (wants_detail and not (kind == "other" and ("explain" in frame.asks or frame.has_pair))):
        return "text"
    if frame.relations and "explain" in frame.asks and not frame.names and kind == "definition":
        return "explain"
    if frame.relations or "connect" in frame.asks:
        return "relations" if frame.names or frame.slots == 1 else "text"
    if frame.has_pair and len(frame.names) == 2 and kind == "other":
        return "connect"
    # "X in a nutshell" asks about X, and "X's style" about something that X has.
    is_about_one = len(frame.names) == 1 and not frame.has_possessive and kind in ("other", "definition", "person")
    if "explain" in frame.asks and ((frame.slots == 1 and frame.slots_are_names) or is_about_one):
        return "explain"
    return "explain" if query.gap is None and not frame.asks and frame.names and frame.is_plain else "text"
