"""Respond to a condition with confirmed cards. Where there is none, log the gap and leave a card for a person."""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from youju.governance.audit import now
from youju.language import say, speaking
from youju.memory.context import Context
from youju.memory.keeping import Draft, keep, title_key
from youju.memory.recall import gathered, matching
from youju.memory.relevance import RELEVANT_ENOUGH, is_small_talk, relevance
from youju.memory.types import Memory, memory_of
from youju.models.caller import Caller, Prompt
from youju.models.failures import ModelUnavailable
from youju.search.query import checked, language_of
from youju.store.memory_notes import Gap
from youju.store.store import Store
from youju.text.secrets import without_secrets

DRAFTS_A_DAY = 5
_MOST_CARDS = 3
_LONGEST_TITLE = 200
_WORTH_SHOWING = 2.5


@dataclass(frozen=True)
class Response:
    condition: str
    cards: tuple[Memory, ...]
    pending: int | None  # After a miss, the card that waits for a person. Its words are not given out.
    note: str


def respond(store: Store, context: Context, condition: str, caller: Caller) -> Response:
    condition, sight = checked(condition), context.sight()
    found = matching(store, sight, condition, 10)
    confirmed = [one for one in found.matches if one.row.confirmed]
    asked = without_secrets(condition)[:_LONGEST_TITLE]
    with speaking(language_of(condition)):
        if relevance(confirmed, found.asking) >= RELEVANT_ENOUGH:
            near = [one for one in confirmed if one.score >= confirmed[0].score - _WORTH_SHOWING]
            memories = gathered(store, found._replace(matches=near), _MOST_CARDS, spreads=False)
            cards = tuple(memory_of(one) for one in memories if not one.is_earlier)
            store.memories.note_use(confirmed[0].row.id, sight.now)
            return Response(condition, cards, None, say("A person confirmed these.", "以上内容经人确认。"))
        missed = say("No confirmed card matches. ", "没有相符的已确认卡片。")
        if is_small_talk(found.asking):
            return Response(condition, (), None, missed.strip())
        store.memory_notes.log_gap(context.place("project"), Gap(title_key(asked), asked, 1, now()))
        if pending := _card_for(store, context, asked, caller):
            return Response(
                condition,
                (),
                pending,
                missed + say("A card waits in `youju review`.", "已有一张卡片在 `youju review` 中待审。"),
            )
        return Response(
            condition,
            (),
            None,
            missed + say("The gap is logged; today's cards are used up.", "已记下这个缺口；今天的补卡名额已用完。"),
        )


def _card_for(store: Store, context: Context, condition: str, caller: Caller) -> int | None:
    def waiting() -> int | None:
        return next(
            (
                row.ref
                for row in store.memories.titled([title_key(condition)], context.sight())
                if row.state == "pending"
            ),
            None,
        )

    def has_room() -> bool:
        midnight = time.mktime(date.today().timetuple())
        return store.memories.count_since(context.prefix, ("card", "placeholder"), midnight) < DRAFTS_A_DAY

    if waiting() or not has_room():
        return waiting()
    draft = Draft(say("(To be written.)", "（待补写）"), condition, origin="distilled", role="placeholder")
    with suppress(ModelUnavailable):
        instructions = "Draft a knowledge card that answers the request, in its language, in at most 100 words."
        prompt = Prompt(instructions, {"card": "…"}, {"request": condition}, {"card": str}, 500)
        if text := caller.ask("write", prompt, keep_if=lambda _: False)[0]["card"].replace("\0", "").strip():
            draft = draft._replace(text=without_secrets(text[:2000]), role="card")
    with store.writing():  # Counted again, as another process may have drafted meanwhile.
        return waiting() or (keep(store, context, draft).ref if has_room() else None)
