"""Choose, by rules, which of the six routes a question takes."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from youju.answer.frame import Frame, frame_of
from youju.answer.question import Kind
from youju.answer.types import Route
from youju.graph.network import Network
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
_LONGEST_GRAPH_QUESTION = 60
_WORDS_THAT_STAND_ALONE = 3
DATED = ("born_on", "died_on")


@dataclass(frozen=True)
class Routing:
    intent: Intent
    frame: Frame

    @property
    def route(self) -> Route:
        return _ROUTES[self.intent]


@cache
def _wordings() -> list[tuple[Intent, re.Pattern[str]]]:
    table = tomllib.loads(Path(__file__).with_name("intents.toml").read_text(encoding="utf-8"))
    return [
        (intent, re.compile(re.sub(r"\{([a-z]+)\}", lambda part: table["parts"][part[1]], "|".join(patterns))))
        for intent, patterns in table["intents"].items()
    ]


def route(query: Query, kind: Kind, network: Network, view: View, *, has_dangling_pronoun: bool) -> Routing:
    folded = fold(query.text)
    for intent, wording in _wordings():
        if wording.search(folded) and (intent != "correction" or not _STILL_ASKS.search(folded)):
            return Routing(intent, Frame())
    if len(query.sequence) > _LONGEST_GRAPH_QUESTION:
        return Routing("text", Frame())
    frame = frame_of(query, network, view)
    if not frame.names and (not frame.slots or (has_dangling_pronoun and frame.words < _WORDS_THAT_STAND_ALONE)):
        return Routing("no_subject", frame)
    return Routing(_by_shape(frame, kind, query), frame)


def _by_shape(frame: Frame, kind: Kind, query: Query) -> Intent:
    if frame.slots > 1 and frame.names and "compare" in frame.asks:
        return "compare"
    if not frame.slots_are_names:
        return "connect" if len(frame.names) > 1 and "connect" in frame.asks else "text"
    if frame.slots == 2 and ("connect" in frame.asks or "compare" in frame.asks):
        return "compare" if "compare" in frame.asks else "connect"
    is_dated = any(cue.predicate in DATED for asked in frame.relations for cue in asked.cues)
    if kind in ("amount", "reason") or (kind == "time" and not is_dated) or "manner" in frame.asks:
        return "explain" if frame.slots == 1 and "explain" in frame.asks and kind == "other" else "text"
    if frame.slots == 1 and (frame.relations or "connect" in frame.asks):
        return "relations"
    if frame.relations:
        return "relations" if len(frame.names) == frame.slots == 2 else "text"
    is_bare = query.gap is None and not frame.asks
    return "explain" if frame.slots == 1 and ("explain" in frame.asks or (is_bare and frame.names)) else "text"
