"""Pick from recent turns the sentences worth keeping. Each is a quote from its turn, and waits for a person."""

import re
from collections.abc import Iterator
from contextlib import suppress

from youju.memory.context import KINDS, Context
from youju.memory.facts import facts_in
from youju.memory.keeping import Draft, keep
from youju.memory.turns import ASSISTANT
from youju.models.caller import Caller, Prompt
from youju.models.failures import ModelUnavailable
from youju.store.memories import MemoryRow
from youju.store.store import Store
from youju.text.fold import fold
from youju.text.secrets import REMOVED
from youju.text.sentences import sentences

Pick = tuple[MemoryRow, str, str]  # A turn, a quote from it, and its kind.

_MOST_PICKS = 3
_MOST_TURNS = 12
_LONGEST_TURN = 1500
_SIGNS = {
    "lesson": re.compile(
        r"教训|踩[了过]?.{0,2}坑|根本原因|千万[别不]|以后[别不]|\b(?:lesson|root cause|gotcha|never again)\b"
    ),
    "decision": re.compile(
        r"决定|敲定|就这么定|以后[都一统]|一律|\b(?:decided|agreed to|from now on|let's go with|we will use)\b"
    ),
    "fact": re.compile(
        r"记住|我(?:不?喜欢|习惯|讨厌|对.{1,8}过敏)|\b(?:remember that|i (?:prefer|always|never|hate|am allergic))\b"
    ),
}


def distil(store: Store, context: Context, thread: str, caller: Caller) -> list[MemoryRow]:
    place = context.place("project")
    with store.writing():  # Claimed first, so that two processes never distil the same turns.
        done = store.memory_notes.distilled_through(place, thread)
        turns = store.memories.listed(context.sight("project"), "active", _MOST_TURNS, thread=thread, role="turn")
        if not (turns := sorted(row for row in turns if row.turn > done)):
            return []
        store.memory_notes.note_distilled(place, thread, max(row.turn for row in turns))
    picks = list(_by_model(turns, caller)) or list(_by_rule(turns))
    kept = []
    with store.writing():
        waiting = {row.text for row in store.memories.listed(context.sight(), "pending", 1000)}
        for turn, quote, kind in picks[:_MOST_PICKS]:
            # The turn may have been erased while the model was reading.
            if REMOVED not in quote and quote not in waiting and store.memories.active([turn.id], context.sight()):
                draft = Draft(quote, kind=kind, speaker=turn.speaker, at=turn.at, origin="distilled", parent=turn.ref)
                kept.append(keep(store, context, draft))
                waiting.add(quote)
    return kept


def _by_model(turns: list[MemoryRow], caller: Caller) -> Iterator[Pick]:
    instructions = (
        f"Pick up to {_MOST_PICKS} sentences of this conversation that will still matter in a month: facts, decisions "
        "and lessons. Copy each letter for letter."
    )
    with suppress(ModelUnavailable):
        most = min(_LONGEST_TURN, (caller.room("extract") - 700) // len(turns))
        data = {"turns": [{"speaker": row.speaker, "text": row.text[: max(most, 50)]} for row in turns]}
        shape = {"memories": [{"quote": str, "kind": KINDS}, _MOST_PICKS]}
        prompt = Prompt(instructions, {"memories": [{"quote": "…", "kind": "decision"}]}, data, shape, 500)
        for one in caller.ask("extract", prompt, keep_if=lambda _: False)[0]["memories"]:
            quote = one["quote"].strip()
            for turn in (turn for turn in turns if len(quote) > 3 and quote in turn.text):
                # Whole sentences, so that a "not" is never left behind.
                first = turn.text.index(quote)
                touched = [
                    (start, end) for start, end in sentences(turn.text) if start < first + len(quote) and first < end
                ]
                yield turn, turn.text[touched[0][0] : touched[-1][1]], one["kind"]
                break


def _by_rule(turns: list[MemoryRow]) -> Iterator[Pick]:
    for turn in sorted(turns, key=lambda row: row.speaker == ASSISTANT):
        for start, end in sentences(turn.text[: 4 * _LONGEST_TURN]):
            said = turn.text[start:end]
            kind = next((kind for kind, sign in _SIGNS.items() if sign.search(fold(said))), "")
            if turn.speaker == ASSISTANT:
                kind *= kind == "lesson"
            elif not kind and any(fact.replaces for fact in facts_in(said, turn.speaker, [])):
                kind = "fact"
            if kind and not said.endswith(("?", "？")):
                yield turn, said, kind
