"""Memories to and from JSON Lines: every version, with its links."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from youju.errors import InvalidInput
from youju.ingest.records import Record, at_line, read_records, whole_number, yes_or_no
from youju.memory.context import LINK_KINDS, ORIGINS, Context, checked_name, one_of
from youju.memory.keeping import Draft, add, new_row
from youju.store.memories import LinkRow, MemoryRow, Sight, State
from youju.store.store import Store

_HEADERS = {
    "text": "text content memory 内容 正文 记忆",
    "title": "title 标题",
    "summary": "summary 摘要",
    "kind": "kind 类别",
    "layer": "layer 层",
    "speaker": "speaker 说话人",
    "at": "at date created_at 日期 时间",
    "thread": "thread",
    "role": "role",
}
_EVERYTHING = 10**9


def exported(store: Store, sight: Sight) -> Iterator[str]:
    rows = sorted(row for state in get_args(State) for row in store.memories.listed(sight, state, _EVERYTHING))
    refs, links = {row.ref for row in rows}, dict[int, list[dict[str, object]]]()
    for link in store.memories.links(rows):
        if link.target in refs:
            links.setdefault(link.ref, []).append({"kind": link.kind, "to": link.target})
    kept = store.memories.kept()
    for row in rows:
        _, layer, where = row.place.split("\t")
        fields = {
            name: getattr(row, name) for name in (*_HEADERS, "origin", "state", "parent", "uses") if name != "layer"
        }
        more = {
            "layer": layer,
            layer: where,
            "confirmed": bool(row.confirmed),
            "still_holds": row.id in kept,
            "links": links.pop(row.ref, []),
        }
        given = {name: value for name, value in (fields | more).items() if value or name == "confirmed"}
        yield json.dumps({"id": row.ref} | given, ensure_ascii=False) + "\n"


def export_to(store: Store, sight: Sight, path: Path) -> int:
    with store.reading():
        lines = list(exported(store, sight))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.writelines(lines)
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path} ({error.strerror}). Name a new file in a folder that exists.",
            f"无法写入 {path}（{error.strerror}）。请在已有的文件夹中指定一个新文件。",
        ) from error
    return len(lines)


def import_from(store: Store, context: Context, path: str) -> int:
    """All of the file or none of it. A row that is here already is passed over. Returns how many were added."""
    rows, records = [], list(read_records(path, " ".join(_HEADERS.values())))
    # One project's memories come into this project. Those of several go back to where they were.
    has_several = len({str(named) for one in records if (named := one.pick("project"))}) > 1
    for record in records:
        with at_line(path, record):
            _flag(record, "still_holds")
            rows.append((record, _row(record, context, keeps_project=has_several), _links(record)))
    refs: dict[str, int] = {}
    added = 0
    with store.writing():
        sight = Sight(("", *{row.place for _, row, _ in rows}), 0)
        held = [row for state in get_args(State) for row in store.memories.listed(sight, state, _EVERYTHING)]
        here = {(row.place, row.text, row.title, row.speaker, at): row.ref for row in held for at in (row.stamp, None)}
        for record, row, _ in rows:
            name = _name(record)
            if not (
                ref := here.get(
                    (row.place, row.text, row.title, row.speaker, row.stamp if record.pick(_HEADERS["at"]) else None)
                )
            ):
                earlier = store.memories.current([refs[name]], sight) if name in refs and row.state == "active" else []
                row = add(
                    store,
                    row._replace(
                        ref=0 if earlier else refs.get(name, 0),
                        parent=refs.get(whole_number(str(record.pick("parent"))), 0),
                    ),
                )
                if _flag(record, "still_holds"):
                    store.memories.keep_facts(row.id)
                ref, added = row.ref, added + 1
            refs[name] = ref
        for record, _, links in rows:
            origin = refs[_name(record)]
            store.memories.link([LinkRow(origin, kind, refs[target]) for kind, target in links if target in refs])
    return added


def _row(record: Record, context: Context, *, keeps_project: bool) -> MemoryRow:
    if not record.has(_HEADERS["text"]):
        raise InvalidInput("It has no column called `text`. Rename one.", "没有名为 `text` 或“内容”的列。请修改表头。")
    given: dict[str, Any] = {
        name: str(value) for name, headers in _HEADERS.items() if (value := record.pick(headers)) is not None
    }
    draft = Draft(given.pop("text", ""), **given)
    if draft.role not in ("turn", "card", "placeholder", "removal", "promotion"):
        draft = draft._replace(role="")
    where = {
        layer: checked_name(str(named))
        for layer in ("session", "project")[: 1 + keeps_project]
        if (named := record.pick(layer))
    }
    origin = one_of("origin", str(record.pick("origin") or "person"), ORIGINS)
    state: Any = one_of("state", str(record.pick("state") or "active"), get_args(State))
    row = new_row(draft, context._replace(**where).place(draft.layer), origin, state)  # type: ignore[arg-type]
    confirmed, uses = _flag(record, "confirmed"), whole_number(str(record.pick("uses")))
    return row._replace(
        confirmed=row.confirmed if confirmed is None else confirmed,
        uses=int(uses) if uses.isdecimal() and len(uses) < 10 else 0,
    )


def _name(record: Record) -> str:
    return whole_number(str(record.pick("id") or f"line {record.line}"))


def _flag(record: Record, header: str) -> bool | None:
    if (value := record.pick(header)) is not None and yes_or_no(value) is None:
        raise InvalidInput(
            f"`{header}` is {value!r}. Write true or false.", f"`{header}` 的值是 {value!r}。请写 true 或 false。"
        )
    return yes_or_no(value)


def _links(record: Record) -> list[tuple[str, str]]:
    links = record.pick("links") or []
    if not (isinstance(links, list) and all(isinstance(one, dict) for one in links)):
        raise InvalidInput(
            '`links` must look like [{"kind": "causes", "to": 2}].', '`links` 应形如 [{"kind": "causes", "to": 2}]。'
        )
    return [(one_of("kind", str(one.get("kind")), LINK_KINDS), whole_number(str(one.get("to")))) for one in links]
