"""Sources that have no file on this machine: an upload, or notes from another program."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, count
from typing import Literal

from youju.errors import InvalidInput, LibraryUnavailable, NameTaken, UnreadableFile
from youju.ingest.prepare import is_own_output, prepare
from youju.ingest.readers import ROW_SUFFIXES, Document, read_file, read_rows, suffix_of
from youju.ingest.report import AddReport
from youju.ingest.sync import extraction_for, running
from youju.store.records import FileState
from youju.store.store import Store

Existing = Literal["refuse", "replace", "keep"]

_LONGEST_NAME = 200
_FOLDER = "uploads/"


@dataclass
class Upload(AddReport):
    name: str = ""  # What it is kept under.


def receive_rows(
    store: Store, collection: str, path: str, rows: Iterable[Document | UnreadableFile], size: int = 0
) -> AddReport:
    """Rows that came under this path before, and do not now, are removed."""
    with running(store, extraction_for(store), size, size, None, wait=False) as run:
        run.sync_rows(FileState(collection, path, "imported", os.path.basename(path), ""), iter(rows), size)
    return run.report


def receive_file(store: Store, collection: str, name: str, data: Iterator[bytes], existing: Existing) -> Upload:
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable() or re.search(r"[/\\]", name):
        raise InvalidInput("Give the file a plain name, with no folder in it.", "请使用不含路径的普通文件名。")
    suffix = suffix_of(name)
    with tempfile.TemporaryDirectory() as scratch:
        with open(copy := os.path.join(scratch, "upload" + re.sub(r"[^a-z0-9.]", "", suffix)[:20]), "wb") as file:
            file.writelines(data)
        with _claimed(store, collection, name, existing) as name:
            if suffix in ROW_SUFFIXES:
                report = receive_rows(store, collection, _FOLDER + name, read_rows(copy), os.path.getsize(copy))
            else:
                report = _receive_document(store, collection, name, copy)
    return Upload(**vars(report), name=name)


@contextmanager
def _claimed(store: Store, collection: str, name: str, existing: Existing) -> Iterator[str]:
    """The name to use. It is claimed in the library, since another server may be sent the same one."""
    if existing == "replace":
        yield name
        return
    cut = len(name) - len(suffix_of(name))
    others = (f"{name[:cut]} ({number}){name[cut:]}" for number in count(2)) if existing == "keep" else ()
    chosen = next((one for one in chain([name], others) if store.catalogue.claim(collection, _FOLDER + one)), None)
    if chosen is None:
        raise NameTaken(
            f"{name} was uploaded before. Send it with existing=replace, or with existing=keep to keep both.",
            f"已上传过名为 {name} 的文件。请加上 existing=replace 以替换，或加上 existing=keep 以保留两份。",
        )
    try:
        yield chosen
    except BaseException:
        with suppress(LibraryUnavailable):
            store.catalogue.drop_claim(collection, _FOLDER + chosen)
        raise


def _receive_document(store: Store, collection: str, name: str, copy: str) -> AddReport:
    try:
        document = read_file(copy)
    except UnreadableFile as problem:
        raise InvalidInput(f"{name}: {problem.english}", f"{name}：{problem.chinese}") from None
    if is_own_output(document):
        raise InvalidInput(f"{name} was written by youju, and is no evidence.", f"{name} 由有据生成，不能作为证据。")
    source, path = prepare(document, os.path.splitext(name)[0], extraction := extraction_for(store)), _FOLDER + name
    with running(store, extraction, 0, 0, None, wait=False) as run:
        run.write([(FileState(collection, path, "imported", path, ""), [source])])
        run.report.unchanged = 1 - run.report.added - run.report.changed
    return run.report
