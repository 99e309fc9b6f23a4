"""Record a conversation's turns as they were said, without secrets and without what was injected into them."""

import re

from youju.memory.context import Context
from youju.memory.keeping import Draft, add, new_row
from youju.settings import MAX_MEMORY_CHARACTERS
from youju.store.memories import MemoryRow
from youju.store.store import Store
from youju.text.secrets import without_secrets

ASSISTANT = "assistant"
DISTIL_EVERY = 6
_MOST_PARTS = 10
_INJECTED = r"(?s)<(youju-memory|system-reminder|memory-context)>.*?(?:</\1>|\Z)"


def record(store: Store, context: Context, text: str, speaker: str, thread: str) -> list[MemoryRow]:
    """A turn is unconfirmed even as the user's, since a host also sends prompts that no person wrote."""
    text = text[: _MOST_PARTS * MAX_MEMORY_CHARACTERS].encode(errors="replace").decode().replace("\0", "")
    text = without_secrets(re.sub(_INJECTED, "", text) if "<" in text else text).strip()
    parts: list[str] = []
    while len(text) > MAX_MEMORY_CHARACTERS:
        cut = text.rfind("\n", MAX_MEMORY_CHARACTERS // 2, MAX_MEMORY_CHARACTERS) + 1 or MAX_MEMORY_CHARACTERS
        parts, text = [*parts, text[:cut]], text[cut:]
    parts.append(text)
    origin, place = "agent" if speaker == ASSISTANT else "person", context.place("project")
    drafts = [Draft(part, kind="event", speaker=speaker, thread=thread, role="turn") for part in parts if part.strip()]
    rows = [new_row(draft, place, origin, "active")._replace(confirmed=False) for draft in drafts]
    with store.writing():
        return [add(store, row) for row in rows]


def is_due(store: Store, row: MemoryRow) -> bool:
    """Whether enough turns have passed to distil them."""
    return row.turn - store.memory_notes.distilled_through(row.place, row.thread) >= DISTIL_EVERY
