"""Read a research package: a folder with corpus/documents.jsonl and the tables under graph/."""

import os
from collections import defaultdict
from collections.abc import Iterator

from youju.errors import UnreadableFile
from youju.graph.relation_types import CLAIM
from youju.ingest.readers import Document, read_file
from youju.ingest.records import Record, read_records
from youju.paths import as_text, is_within, on_disk

MANIFEST = os.path.join("corpus", "documents.jsonl")
_ENTITIES = os.path.join("graph", "entities.csv")


def is_package(folder: str) -> bool:
    return all(os.path.isfile(os.path.join(folder, name)) for name in (MANIFEST, _ENTITIES))


def documents(folder: str) -> Iterator[Document | UnreadableFile]:
    seen = set()
    for record in read_records(os.path.join(folder, MANIFEST)):
        try:
            row_id = str(record.pick("document_id") or "")
            if not row_id or row_id in seen:
                raise UnreadableFile("Its document_id is missing or used twice.", "document_id 缺失或重复。")
            seen.add(row_id)
            read = read_file(_text_path(folder, str(record.pick("text_path") or "")))
        except UnreadableFile as problem:
            yield UnreadableFile(f"Line {record.line}: {problem.english}", f"第 {record.line} 行：{problem.chinese}")
            continue
        about = {
            "book": record.pick("book_title"),
            "category": record.pick("category"),
            "url": record.pick("source_url"),
        }
        metadata = read.metadata | {name: str(value) for name, value in about.items() if value}
        yield Document(
            read.text, str(record.pick("title") or read.title), row_id, metadata, read.first_line, read.pages
        )


def _text_path(folder: str, named: str) -> str:
    """A package from someone else must not bring in files from outside itself."""
    relative = named.replace("\\", "/").replace("\0", "")
    for base in (folder, os.path.join(folder, "corpus")):
        path = os.path.realpath(on_disk(os.path.join(as_text(base), relative)))
        if is_within(path, folder) and os.path.isfile(path):
            return path
    raise UnreadableFile(
        f"The package has no file {named!r}. Put the text there, or correct text_path.",
        f"数据包中没有文件 {named!r}。请放入该文件，或改正 text_path。",
    )


def tables(folder: str) -> Iterator[tuple[str, list[Record]]]:
    """Each table by path. A relation comes once for each of its quotes."""

    def read(name: str) -> tuple[str, list[Record]]:
        path = os.path.join(folder, "graph", f"{name}.csv")
        return path, list(read_records(path)) if os.path.isfile(path) else []

    claims = {record.pick("claim_id") for record in read("claims")[1]}
    found = [
        read("entities"),
        read("aliases"),
        _with_quotes(*read("relations"), read("relation_evidence")[1], "relation_id"),
    ]
    path, links = read("claim_relations")
    found.append(_with_quotes(path, list(_claim_links(links, claims)), read("claim_evidence")[1], "claim_id"))
    yield from ((path, records) for path, records in found if records)


def claim_rows(folder: str) -> list[Record]:
    """The claims, as the values that entities' relations to them end in."""
    path = os.path.join(folder, "graph", "claims.csv")
    records = read_records(path) if os.path.isfile(path) else ()
    return [
        Record(one.line, {"id": one.pick("claim_id"), "name": one.pick("text"), "type": "value"}) for one in records
    ]


def _claim_links(links: list[Record], claims: set[str]) -> Iterator[Record]:
    """Whichever way a link runs, it says that an entity is the subject of a claim."""
    for link in links:
        entity, claim = link.pick("source_id"), link.pick("target_id")
        entity, claim = (claim, entity) if entity in claims else (entity, claim)
        if entity not in claims:
            fields = {"source_id": entity, "target_id": claim, "relation": CLAIM, "claim_id": claim, "tier": "B"}
            yield Record(link.line, fields | {"role": link.pick("relation_label")})


def _with_quotes(path: str, rows: list[Record], evidence: list[Record], id_column: str) -> tuple[str, list[Record]]:
    quotes = defaultdict(list)
    for one in evidence:
        quotes[one.pick(id_column)].append({"quote": one.pick("text"), "document": one.pick("document_id")})
    return path, [
        Record(row.line, row.fields | quote) for row in rows for quote in quotes.get(row.pick(id_column)) or [{}]
    ]
