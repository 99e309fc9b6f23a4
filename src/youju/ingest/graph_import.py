"""Import curated graphs and name lists. Each file becomes a source, so importing it again replaces it."""

import hashlib
import os
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from youju.errors import InvalidInput, MissingFolder
from youju.graph.relation_types import relation_types
from youju.graph.settings import NO_GRAPH, user_relations
from youju.ingest import package
from youju.ingest.curated import HEADERS, CuratedTable, name_list
from youju.ingest.prepare import prepare
from youju.ingest.readers import Document, suffix_of
from youju.ingest.records import Record, header_key, read_records
from youju.ingest.report import Progress, Skipped
from youju.ingest.sync import extraction_for, running
from youju.language import say
from youju.paths import absolute, as_text
from youju.settings import DEFAULT_COLLECTION
from youju.store.records import CONTENT_DIGITS, FileState, NameRow, NewSource, Scope
from youju.store.store import Store

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".json")
_NAME_LIST_SUFFIXES = (".txt", ".text")


@dataclass
class ImportReport:
    entities: int = 0
    relations: int = 0
    files_changed: int = 0
    documents: int = 0  # Added or changed, from a package.
    quotes_not_found: int = 0  # They wait in the review queue.
    skipped: list[Skipped] = field(default_factory=list)


def import_graph(
    store: Store,
    paths: Sequence[str | os.PathLike[str]],
    collection: str | None,
    columns: Mapping[str, str],
    default_type: str,
    progress: Progress | None,
) -> ImportReport:
    """Every file is read before anything is written, so a bad one changes nothing."""
    wanted = list(dict.fromkeys(map(absolute, paths)))
    packages = [path for path in wanted if package.is_package(path)]
    imported_before = (
        file.collection
        for path in wanted
        for file in store.catalogue.files(Scope((), as_text(path)))
        if file.kind == "graph"
    )
    collection = collection or next(imported_before, DEFAULT_COLLECTION)
    if unknown := columns.keys() - HEADERS.keys():
        raise InvalidInput(
            f"{min(unknown)} is not one of: {', '.join(HEADERS)}.",
            f"{min(unknown)} 不是可指定的列：{', '.join(HEADERS)}。",
        )
    tables = [CuratedTable(path, records, columns) for one in wanted for path, records in _tables(one, columns)]
    if unused := columns.keys() - {name for table in tables for name in table.used_columns}:
        header = columns[min(unused)]
        raise InvalidInput(
            f"No file has a column called {header}. Check its header.", f"没有文件含有名为 {header} 的列。请核对表头。"
        )
    claims = [
        CuratedTable(os.path.join(folder, "graph", "claims.csv"), rows, {})
        for folder in packages
        if (rows := package.claim_rows(folder))
    ]
    _read_entities(claims + tables, store.graph(Scope((collection,))).curated(), default_type)
    report = ImportReport()
    batch = _sources(store, tables, collection, default_type, report)
    size = sum(
        os.path.getsize(os.path.join(top, name)) for one in packages for top, _, names in os.walk(one) for name in names
    )
    with running(store, extraction_for(store), size, size, progress) as run:
        for folder in packages:
            named = as_text(folder)
            file = FileState(collection, os.path.join(named, package.MANIFEST), "imported", os.path.basename(named), "")
            run.sync_rows(file, package.documents(folder), size)
        changes = store.catalogue.write(batch)
    report.files_changed = changes["added"] + changes["changed"]
    report.documents = run.report.added + run.report.changed
    report.skipped += run.report.skipped
    report.quotes_not_found = sum(one.known_sources is None for one in store.graph(Scope((collection,))).uncited())
    return report


def _read_entities(tables: list[CuratedTable], stored: list[NameRow], default_type: str) -> None:
    """An id means the entity of its own folder; else that of any other table, so long as they agree on it."""
    folders: dict[str, dict[str, NameRow]] = defaultdict(dict)
    elsewhere = _agreed((row.qualifier[1:] or row.key, row) for row in stored)
    # A table of aliases refers to the ids of another.
    for table in sorted(tables, key=lambda table: not table.has_names):
        table.by_id = ChainMap(folders[os.path.dirname(table.path)], elsewhere)
        table.read_entities(default_type)
    named_now = [entry for by_id in folders.values() for entry in by_id.items()]
    for own_id, _ in named_now:
        elsewhere.pop(own_id, None)
    elsewhere |= _agreed(named_now)


def _agreed(entries: Iterable[tuple[str, NameRow]]) -> dict[str, NameRow]:
    meanings = defaultdict(list)
    for own_id, row in entries:
        meanings[own_id].append(row)
    return {own_id: rows[-1] for own_id, rows in meanings.items() if len({row.key for row in rows}) == 1}


def _tables(path: str, columns: Mapping[str, str]) -> Iterator[tuple[str, list[Record]]]:
    if package.is_package(path):
        yield from package.tables(path)
        return
    files, headers = [path], " ".join([*HEADERS.values(), *map(header_key, columns.values())])
    if os.path.isdir(path):
        names = [name for name in sorted(os.listdir(path)) if not name.startswith((".", "~$"))]
        files = [os.path.join(path, name) for name in names if suffix_of(name) in _TABLE_SUFFIXES]
    if not files or not all(suffix_of(file) in _TABLE_SUFFIXES + _NAME_LIST_SUFFIXES for file in files):
        raise MissingFolder(
            f"{path} is no graph. Name CSV, TSV, XLSX or JSONL files, a folder of them, a name list or a package.",
            f"{path} 不是图谱。请指定 CSV、TSV、XLSX 或 JSONL 文件、含有它们的文件夹、名单文本，或数据包。",
        )
    for file in files:
        is_list = suffix_of(file) in _NAME_LIST_SUFFIXES
        records = list(read_records(file, headers, lines_as="name" if is_list else None))
        if all(len(record.fields) == 1 for record in records):
            records = name_list(records, has_header=not is_list)
        # The sheets of a workbook, or the rows of a JSONL file, may be entities and relations both.
        groups: dict[bool, list[Record]] = {}
        ends = f"{HEADERS['target']} {HEADERS['target_id']}"
        for record in records:
            groups.setdefault(record.has(ends), []).append(record)
        yield from ((file, group) for group in groups.values() or [records])


def _sources(
    store: Store,
    tables: list[CuratedTable],
    collection: str,
    default_type: str,
    report: ImportReport,
) -> list[tuple[FileState, list[NewSource]]]:
    types = relation_types(user_relations(store.shelf))
    batch, entities = [], set()
    for spelt in dict.fromkeys(table.path for table in tables):
        path, parts = as_text(spelt), [table for table in tables if table.path == spelt]
        text, graph = CuratedTable.contents(parts, types, default_type)
        label = "/".join(path.split(os.sep)[-2:])
        source = prepare(Document(text, os.path.basename(path)), "", NO_GRAPH)
        digest = hashlib.sha256(repr((text, graph)).encode()).hexdigest()[:CONTENT_DIGITS]
        batch.append((FileState(collection, path, "graph", label, ""), [source._replace(digest=digest, graph=graph)]))
        entities |= {row[:2] for row in graph.names}
        report.relations += len({row.key for row in graph.relations})
        for line, english, chinese in (one for table in parts for one in table.skipped):
            report.skipped.append(Skipped(path, say(f"Line {line}: {english}", f"第 {line} 行：{chinese}")))
    report.entities = len(entities)
    return batch
