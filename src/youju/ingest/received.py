"""Sources that have no file on this machine: an upload, or notes from another program."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator

from youju.errors import InvalidInput, UnreadableFile
from youju.ingest.prepare import is_own_output, prepare
from youju.ingest.readers import ROW_SUFFIXES, Document, read_file, read_rows, suffix_of
from youju.ingest.report import AddReport
from youju.ingest.sync import extraction_for, running
from youju.store.records import FileState
from youju.store.store import Store

_LONGEST_NAME = 200


def receive_rows(
    store: Store, collection: str, path: str, rows: Iterable[Document | UnreadableFile], size: int = 0
) -> AddReport:
    """Rows that came under this path before, and do not now, are removed."""
    with running(store, extraction_for(store), size, size, None) as run:
        run.sync_rows(FileState(collection, path, "imported", os.path.basename(path), ""), iter(rows), size)
    return run.report


def receive_file(store: Store, collection: str, name: str, data: Iterator[bytes]) -> AddReport:
    """A later upload of the same name replaces it."""
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable() or re.search(r"[/\\]", name):
        raise InvalidInput("Give the file a plain name, with no folder in it.", "请使用不含路径的普通文件名。")
    path, suffix = f"uploads/{name}", suffix_of(name)
    with tempfile.TemporaryDirectory() as scratch:
        with open(copy := os.path.join(scratch, "upload" + re.sub(r"[^a-z0-9.]", "", suffix)[:20]), "wb") as file:
            file.writelines(data)
        if suffix in ROW_SUFFIXES:
            return receive_rows(store, collection, path, read_rows(copy), os.path.getsize(copy))
        try:
            document = read_file(copy)
        except UnreadableFile as problem:
            raise InvalidInput(f"{name}: {problem.english}", f"{name}：{problem.chinese}") from None
    if is_own_output(document):
        raise InvalidInput(f"{name} was written by youju, and is no evidence.", f"{name} 由有据生成，不能作为证据。")
    source = prepare(document, os.path.splitext(name)[0], extraction := extraction_for(store))
    with running(store, extraction, 0, 0, None) as run:
        changes = store.catalogue.write([(FileState(collection, path, "imported", path, ""), [source])])
    return AddReport(
        added=changes["added"], changed=changes["changed"], unchanged=changes["unchanged"], note=run.report.note
    )
