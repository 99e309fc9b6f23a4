"""Finding past tasks (查档案), and knowledge (查知识)."""

import json
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import PurePosixPath

from youju.agent.record import Record
from youju.errors import InvalidInput, UnreadableFile
from youju.ingest.readers.plain import text_in
from youju.search.query import FUNCTION_TOKENS, checked, parse_query
from youju.store.shelf import Shelf
from youju.store.store import Store
from youju.text.fold import fold
from youju.text.sentences import passages
from youju.text.terms import key_of

KNOWLEDGE = "知识库"
_WARM_AFTER_DAYS, _COLD_AFTER_DAYS = 7, 90
_MOST_PASSAGES = 3
_LEAST_SHARE = 0.25


def age(store: Store) -> None:
    store.tasks.age(*(time.time() - days * 86400 for days in (_WARM_AFTER_DAYS, _COLD_AFTER_DAYS)))


def find_tasks(
    store: Store, owner: str | None, words: str = "", tag: str = "", since: str = "", until: str = ""
) -> Iterator[Record]:
    """Newest first, however old. `since` and `until` are days, and both are included."""
    wanted = fold(checked(words)).split() if words.strip() else []
    for row in store.tasks.listed(since=_stamp(since, 0) if since else 0, until=_stamp(until, 1) if until else 1e12):
        if owner in (None, row.owner):
            record = Record(store, row)
            said = (
                fold(json.dumps([list(one.values())[2:-1] for one in record.events], ensure_ascii=False))
                if wanted
                else ""
            )
            if all(word in said for word in wanted) and (not tag or tag in record.tags):
                yield record


def _stamp(day: str, days_on: int) -> float:
    try:
        return (datetime.fromisoformat(day) + timedelta(days_on)).timestamp()
    except (ValueError, OverflowError, OSError):
        raise InvalidInput(
            f"{day[:40]!r} is not a day. Write it as 2026-05-08.", f"{day[:40]!r} 不是日期。请写成 2026-05-08。"
        ) from None


def find_knowledge(shelf: Shelf, query: str) -> list[tuple[str, str]]:
    """The best passages of the knowledge folder, each with its file. It is small, so it is read when asked."""
    parsed = parse_query(query, is_question=True)
    terms = [token for token in parsed.tokens if token not in FUNCTION_TOKENS] + [
        "".join(pair) for pair in parsed.pairs
    ]
    found = []
    for path in map(PurePosixPath, shelf.names(KNOWLEDGE)):
        if path.suffix.lower() in (".md", ".yaml", ".yml"):
            try:
                text = text_in(shelf.read(str(path)) or b"")
            except (UnreadableFile, InvalidInput):
                continue
            for start, end in passages(text):
                key = key_of(f"{path.stem}。{text[start:end]}")
                found.append(
                    (
                        sum(term in key for term in terms) / max(len(terms), 1),
                        str(path.relative_to(KNOWLEDGE)),
                        text[start:end].strip(),
                    )
                )
    return [(name, text) for share, name, text in sorted(found, reverse=True)[:_MOST_PASSAGES] if share >= _LEAST_SHARE]
