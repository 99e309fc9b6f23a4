"""Storing memories and changing them. What an agent may not do by itself becomes a proposal."""

import json
import re
import time
from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from youju.errors import InvalidInput, UnknownSource
from youju.memory.context import KINDS, LAYERS, LINK_KINDS, ORIGINS, Context, layer_of, one_of
from youju.settings import MAX_MEMORY_CHARACTERS
from youju.store.memories import FactRow, LinkRow, MemoryRow, State
from youju.store.store import Store
from youju.text.dates import periods_in
from youju.text.fold import fold
from youju.text.secrets import without_secrets
from youju.text.terms import BAR, key_of

Ref = int | str
_INDEX_EVERY = 64
_SESSION_SECONDS = 24 * 3600
_LONGEST_LABEL = 500


class UnknownMemory(InvalidInput, UnknownSource):
    """A memory is its own source. One that is out of sight gets the same error as one that never was."""


class Draft(NamedTuple):
    text: str
    title: str = ""
    summary: str = ""
    kind: str = "note"
    layer: str = "project"
    speaker: str = ""
    at: datetime | date | str | None = None
    thread: str = ""
    origin: str = ""  # The caller's, unless given.
    role: str = ""
    parent: int = 0


def title_key(title: str) -> str:
    return key_of(title).replace(BAR, "")


def keep(store: Store, context: Context, draft: Draft, *, pending: bool = False) -> MemoryRow:
    origin = one_of("origin", draft.origin or ("agent" if context.is_agent else "person"), ORIGINS)
    if context.is_agent and origin == "person":
        raise InvalidInput("An agent cannot store words as a person's.", "智能体不能以人的名义存入记忆。")
    if context.is_agent:
        draft = draft._replace(text=_safe(draft.text), title=_safe(draft.title), summary=_safe(draft.summary))
    state: State = "pending" if pending or origin == "distilled" else "active"
    row = new_row(draft, context.place(draft.layer), origin, state)
    with store.writing():
        return add(store, row)


def _safe(text: str) -> str:
    return without_secrets(text) if len(text) <= MAX_MEMORY_CHARACTERS else text


def new_row(draft: Draft, place: str, origin: str, state: State) -> MemoryRow:
    _check(draft)
    at = _moment(draft.at)
    periods = [(one.words, str(one.first), str(one.last)) for one in periods_in(draft.text, at.date())]
    return MemoryRow(
        id=0,
        ref=0,
        place=place,
        state=state,
        text=draft.text,
        title=draft.title,
        title_key=title_key(draft.title),
        summary=draft.summary,
        key="",
        kind=one_of("kind", draft.kind, KINDS),
        origin=origin,
        confirmed=origin == "person" and state == "active",
        speaker=draft.speaker,
        at=at.isoformat(),
        stamp=at.timestamp(),
        periods=json.dumps(periods, ensure_ascii=False),
        thread=draft.thread,
        role=draft.role,
        parent=draft.parent,
        expires=time.time() + _SESSION_SECONDS if layer_of(place) == "session" else 0,
    )


def add(store: Store, row: MemoryRow) -> MemoryRow:
    """Works out what the row is found by, and stores it."""
    periods = json.loads(row.periods)
    facts = []
    if _may_state_facts(row):
        from youju.memory.facts import facts_in

        facts = facts_in(row.text, row.speaker, [one[0] for one in periods])
    fact_rows = []
    for fact in facts:
        # 我2015年搬到北京 holds from then, however late it is said. A date that is the value says nothing of that.
        since = [last for words, _, last in periods if words in (fact.words or row.text) and fact.asked_by]
        stamp = min([row.stamp, *(datetime.fromisoformat(f"{day}T23:59").timestamp() for day in since if day > "1971")])
        fact_rows.append(FactRow(0, fact.slot, fact.value, fact.words, stamp, fact.replaces, fact.is_whole))
    key = BAR.join(
        key_of(one)
        for one in (row.title, row.summary, row.text, *(fact.asked_by.replace(" ", ",") for fact in facts))
        if one
    )
    titles = [
        LinkRow(0, "references", 0, title_key(one))
        for one in re.findall(r"\[\[([^\[\]|#]{1,200})[^\[\]]{0,200}\]\]", row.text)
    ]
    return store.memories.add(row._replace(key=key), fact_rows, [one for one in titles if one.title_key])


def _may_state_facts(row: MemoryRow) -> bool:
    """A prompt is read for facts only if it tells of the user or of a change. In a reply, "I" is the assistant."""
    if row.role != "turn":
        return True
    telling = (
        r"(?<![帮给替让诉])我(?![想要需])|[改换][成为用]|\b(?:my|i(?:'m| am| live| work| \w+ed)|changed|switched)\b"
    )
    return row.origin == "person" and not row.text.endswith(("?", "？")) and bool(re.search(telling, fold(row.text)))


def _check(draft: Draft) -> None:
    if not draft.text.strip():
        raise InvalidInput("The memory is empty. Give its text.", "记忆是空的。请给出内容。")
    for name in ("text", "title", "summary", "speaker", "thread"):
        value, most = getattr(draft, name), MAX_MEMORY_CHARACTERS if name == "text" else _LONGEST_LABEL
        if len(value) > most:
            advice = ("Shorten it, or add it as a document.", "请缩短，或作为文档加入。")
            raise InvalidInput(
                f"The {name} is over {most:,} characters. {advice[0]}", f"{name} 超过 {most:,} 个字符。{advice[1]}"
            )
        if "\0" in value or value.encode(errors="ignore").decode() != value:
            raise InvalidInput(
                f"The {name} is not valid text. Send it as UTF-8.", f"{name} 不是有效的文本。请使用 UTF-8。"
            )


def _moment(at: datetime | date | str | None) -> datetime:
    """A time with no zone is local."""
    try:
        written = re.sub(r"^(\d{4})[/.年-](\d\d?)[/.月-](\d\d?)日?(?: (\d)(?=:))?", _padded, str(at).strip())
        if (
            re.search("[a-z]{3}", written)
            and len(days := periods_in(written, date.today())) == 1
            and not days[0].is_of_any_year
        ):
            written = str(days[0].first)
        moment = datetime.now().replace(microsecond=0) if at is None else datetime.fromisoformat(written)
        return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OverflowError, OSError):
        raise InvalidInput(
            f"{str(at)[:40]!r} is not a date. Write it as 2026-05-08 or 2026-05-08T13:56.",
            f"{str(at)[:40]!r} 不是日期。请写成 2026-05-08 或 2026-05-08T13:56。",
        ) from None


def _padded(day: re.Match[str]) -> str:
    """A spreadsheet writes 2026/5/8 9:30."""
    return f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}" + (f" 0{day[4]}" if day[4] else "")


def versions_of(store: Store, context: Context, ref: Ref) -> list[MemoryRow]:
    """By id, or by title, where the nearest layer and then the newest memory wins. Oldest version first."""
    sight, name = context.sight(), str(ref).strip()
    number = re.fullmatch(r"(?:#|memory:)?([0-9]{1,16})", name)
    if number and (versions := store.memories.versions(int(number[1]), sight)):
        return versions
    if titled := store.memories.titled([title_key(name[:_LONGEST_LABEL])], sight):
        best = min(titled, key=lambda row: (row.state != "active", sight.places.index(row.place), -row.id))
        return store.memories.versions(best.ref, sight)
    raise UnknownMemory(
        f"No memory here has the id or title {name[:60]!r}. Recall or list memories to see their ids.",
        f"这里没有编号或标题为 {name[:60]!r} 的记忆。可先召回或列出记忆以查看编号。",
    )


def standing(versions: list[MemoryRow]) -> MemoryRow:
    """The version that is in force; or else the one that waits, or the last."""
    return max(
        versions, key=lambda row: (row.state == "active", row.state == "pending", row.state == "removed", row.id)
    )


def readable(rows: list[MemoryRow], context: Context) -> list[MemoryRow]:
    """A draft is for a person to read. Given to an agent, it would be recalled in all but name."""
    hidden = [context.is_agent and row.origin == "distilled" and not row.confirmed for row in rows]
    return [
        row._replace(text="", summary="", periods="[]") if hide else row for row, hide in zip(rows, hidden, strict=True)
    ]


def living(store: Store, context: Context, ref: Ref) -> MemoryRow:
    row = standing(versions_of(store, context, ref))
    if row.state not in ("active", "pending"):
        raise InvalidInput(
            f"Memory {row.ref} is {row.state}. `youju memory restore {row.ref}` brings it back.",
            f"记忆 {row.ref} 已被移除或驳回。可用 `youju memory restore {row.ref}` 恢复。",
        )
    return row


def update(store: Store, context: Context, ref: Ref, changes: dict[str, str]) -> MemoryRow:
    if not changes:
        raise InvalidInput(
            "Nothing to update. Give a text, title, summary or kind.",
            "没有要更新的内容。请给出正文、标题、摘要或类别。",
        )
    with store.writing():
        old = living(store, context, ref)
        changes = {name: _safe(one) if context.is_agent else one for name, one in changes.items()}
        # New words are said now, and new labels leave the date alone.
        at = None if changes.get("text", old.text) != old.text else old.at
        role = "card" if old.role == "placeholder" and at is None else old.role.replace("promotion", "")
        draft = Draft(old.text, old.title, old.summary, old.kind, "", old.speaker, at, old.thread, "", role, old.parent)
        origin = "agent" if context.is_agent else "person" if at is None else old.origin
        must_wait = old.state == "pending" or (context.is_agent and old.confirmed)
        row = new_row(draft._replace(**changes), old.place, origin, "pending" if must_wait else "active")  # type: ignore[arg-type]
        row = row._replace(ref=old.ref, turn=old.turn, uses=old.uses, used=old.used)
        return _succeed(
            store,
            old,
            row._replace(confirmed=row.state == "active" and (row.confirmed or (old.confirmed and at is not None))),
        )


def _succeed(store: Store, old: MemoryRow, new: MemoryRow) -> MemoryRow:
    if new.state == old.state:
        store.memories.change(old, "replaced")
        store.memories.unlink(old.ref, 0)
    return add(store, new)


def promote(store: Store, context: Context, ref: Ref, layer: str | None) -> MemoryRow:
    with store.writing():
        old = living(store, context, ref)
        above = LAYERS[LAYERS.index(layer_of(old.place)) + 1 :]
        if not above or one_of("layer", layer or above[0], LAYERS) not in above:
            raise InvalidInput(
                f"Memory {old.ref} is in the {layer_of(old.place)} layer, and only moves up: session, project, global.",
                f"记忆 {old.ref} 位于 {layer_of(old.place)} 层，只能按 session、project、global 的顺序上移。",
            )
        moved = old._replace(place=context.place(layer or above[0]), expires=0, turn=0)
        # Other projects would see a person's words, so the person decides.
        must_wait = context.is_agent and old.confirmed and layer_of(moved.place) == "global"
        return _succeed(
            store, old, moved._replace(state="pending", confirmed=False, role="promotion") if must_wait else moved
        )


def remove(store: Store, context: Context, ref: Ref) -> MemoryRow:
    with store.writing():
        row = living(store, context, ref)
        if context.is_agent and row.confirmed:
            waiting = [
                one for one in versions_of(store, context, row.ref) if (one.state, one.role) == ("pending", "removal")
            ]
            return waiting[0] if waiting else add(store, row._replace(state="pending", role="removal", confirmed=False))
        state: State = "removed" if row.state == "active" else "rejected"
        store.memories.change(row, state)
        return row._replace(state=state)


def restore(store: Store, context: Context, ref: Ref) -> MemoryRow:
    """Undoes a removal or a rejection; or says that a superseded memory still holds."""
    require_person(context)
    with store.writing():
        row = standing(versions_of(store, context, ref))
        state: State = "active" if row.state in ("active", "removed") else "pending"
        store.memories.change(row, state)
        if row.state == "active":
            store.memories.keep_facts(row.id)
        return row._replace(state=state)


def erase(store: Store, context: Context, refs: Sequence[Ref]) -> int:
    """With every version, the turn that it was distilled from, and all that was distilled from that."""
    from youju.governance.erasing import erase_tasks, tasks_holding

    require_person(context)
    with store.writing():
        rows = [row for ref in refs for row in versions_of(store, context, ref)]
        gone = {ref for row in rows for ref in (row.ref, row.parent) if ref}
        gone |= store.memories.children(gone)
        places, said = store.memories.places(context.prefix), [title_key(row.title + row.text) for row in rows]
        places += context.sight().places
        asked = [
            gap.key
            for gap in store.memory_notes.gaps(places)
            if any(gap.key in one or one in gap.key for one in said if one)
        ]
        store.memory_notes.close_gaps(places, asked)
        store.memories.delete(sorted(gone))
        erase_tasks(store, tasks_holding(store, gone, [row.text for row in rows]))
        store.memory_index.note_erasure()
    store.scrub()
    return len(gone)


def link(store: Store, context: Context, origin: Ref, target: Ref, kind: str, *, bidirectional: bool) -> None:
    with store.writing():
        ends = [living(store, context, ref).ref for ref in (origin, target)]
        if ends[0] == ends[1]:
            raise InvalidInput("A link needs two different memories.", "连接的两端须是不同的记忆。")
        pairs = [ends, ends[::-1]][: 1 + bidirectional]
        store.memories.link([LinkRow(one, one_of("kind", kind, LINK_KINDS), other) for one, other in pairs])


def unlink(store: Store, context: Context, origin: Ref, target: Ref) -> int:
    with store.writing():
        one, other = (living(store, context, ref).ref for ref in (origin, target))
        return store.memories.unlink(one, other) + store.memories.unlink(other, one)


def require_person(context: Context) -> None:
    if context.is_agent:
        raise InvalidInput(
            "Only a person can do that, with `youju review` or `youju memory`.",
            "这只能由人通过 `youju review` 或 `youju memory` 来做。",
        )


def tidy(store: Store) -> None:
    """After a write: drops what has expired, and lets the index catch up when that is due."""
    if refs := store.memories.expired(time.time()):
        with store.writing():
            store.memories.delete(refs)
    store.memory_index.catch_up(_INDEX_EVERY)
