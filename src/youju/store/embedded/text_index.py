"""The index, in tantivy's files."""

import json
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import tantivy
from tantivy import Occur, Query

from youju.errors import DamagedIndex
from youju.store.embedded.checksums import crc_of, is_sound, stamp_of
from youju.store.index import SENTINEL, Entry, Snapshot, Term, Wanted
from youju.store.passages import Watermark

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

# For each thread: large enough that 30M characters make fewer than the eight segments that start a merge.
_HEAP_BYTES = 85_000_000
# tantivy keeps no checksum of its list of segments. This file has one, except while a writer may change the list.
_META, _META_CHECKSUM = "meta.json", "meta.crc"
_SEGMENT_PARTS = ("term", "idx", "pos", "fast", "fieldnorm", "store")


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("han", tokenizer_name="characters_and_pairs", index_option="freq")
    builder.add_text_field("words", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("names", tokenizer_name="raw", index_option="freq")
    builder.add_text_field("tags", tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("id", fast=True)
    builder.add_integer_field("source", indexed=True)
    builder.add_integer_field("removal", fast=True)
    return builder.build()


_SCHEMA = _schema()


def _term(term: Term) -> Query:
    return Query.term_query(_SCHEMA, *term, index_option="freq")


def _any_tag(tags: list[str]) -> Query:
    return Query.const_score_query(Query.term_set_query(_SCHEMA, "tags", tags), 0.0)


def _all(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A Rust panic is not an Exception, and its class cannot be imported.
        if (
            not isinstance(error, ValueError | OSError | LookupError | TypeError)
            and type(error).__name__ != "PanicException"
        ):
            raise
        raise DamagedIndex(
            f"The search index in {folder.parent.parent} is damaged. Run `youju doctor` to rebuild it.",
            f"文库 {folder.parent.parent} 的检索索引已损坏。请运行 `youju doctor` 重建。",
        ) from error


class _Snapshot(Snapshot):
    def __init__(self, searcher: tantivy.Searcher, folder: Path) -> None:
        self._searcher = searcher
        self._folder = folder
        found = [address for _, address in searcher.search(_any_tag([SENTINEL]), 1, count=False).hits]
        marks = (int(value or 0) for name in ("id", "removal") for value in searcher.fast_field_values(name, found))
        super().__init__(Watermark(*marks), searcher.num_docs - len(found))

    def _postings(self, terms: Sequence[Term]) -> list[int]:
        with _reading(self._folder):
            return [self._searcher.doc_freq(*term) for term in terms]

    def _matching(self, terms: Sequence[Term], tags: list[str]) -> list[int]:
        among = _any_tag(tags)
        with _reading(self._folder):
            found = (self._searcher.search(_all(_term(term), among), 1, count=True) for term in terms)
            return [one.count or 0 for one in found]  # type: ignore[attr-defined]

    def _best(self, wanted: Wanted, limit: int) -> list[int]:
        clauses = [(Occur.Should, _term(term)) for term in wanted.any_of]
        clauses += [(Occur.Must, _term(term)) for term in wanted.all_of]
        if wanted.one_of:
            clauses.append((Occur.Must, Query.disjunction_max_query(list(map(_term, wanted.one_of)))))
        query = Query.boolean_query(clauses)
        if wanted.tags:
            query = _all(query, *map(_any_tag, wanted.tags))
        with _reading(self._folder):
            hits = self._searcher.search(query, limit, count=False).hits
            return self._searcher.fast_field_values("id", [address for _, address in hits])  # type: ignore[return-value]


class _Writer:
    """Holds tantivy's lock until closed. Its methods raise ValueError when the disk refuses."""

    def __init__(self, index: tantivy.Index, folder: Path, threads: int) -> None:
        self._folder = folder
        (folder / _META_CHECKSUM).unlink(missing_ok=True)
        self._writer = index.writer(_HEAP_BYTES * threads, threads)

    def add(self, entry: Entry) -> None:
        document = tantivy.Document(id=entry.id, source=entry.source, han=entry.han, words=entry.words, tags=entry.tags)
        for key in entry.names:
            document.add_text("names", key)
        self._writer.add_document(document)

    def delete_source(self, source_id: int) -> None:
        self._writer.delete_documents_by_term("source", source_id)

    def commit(self, watermark: Watermark) -> None:
        self._writer.delete_documents_by_term("tags", SENTINEL)
        self._writer.add_document(tantivy.Document(id=watermark.passage, removal=watermark.removal, tags=SENTINEL))
        self._writer.commit()

    def close(self) -> None:
        self._writer.wait_merging_threads()
        with suppress(OSError):
            (partial := self._folder / "meta.partial").write_bytes(_checksum((self._folder / _META).read_bytes()))
            partial.replace(self._folder / _META_CHECKSUM)


class _Lock:
    def __init__(self, path: Path) -> None:
        from filelock import FileLock

        self._lock = FileLock(path)

    def take(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except TimeoutError:
            return False
        return True

    def release(self) -> None:
        self._lock.release(force=True)


class TextIndex:
    def __init__(self, folder: Path, lock: Path) -> None:
        self.folder = folder
        self.place = str(lock.parent)
        self._lock = lock
        self._alias: TemporaryDirectory[str] | None = None
        self._meta = folder / _META
        self._latest: tuple[dict[Path, object], Snapshot] | None = None

    def exists(self) -> bool:
        return self._meta.exists()

    def start_anew(self) -> None:
        import shutil  # Not at the top, where the hook would wait for it.

        self.close()
        shutil.rmtree(self.folder.parent, ignore_errors=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        tantivy.Index(_SCHEMA, self._spelt(self.folder))

    def lock(self) -> _Lock:
        return _Lock(self._lock)

    def snapshot(self, rows_at: Watermark | None = None) -> Snapshot:
        """Opens the files again only after a commit, which replaces the list of segments, or after damage."""
        latest = self._latest
        if not latest or any(stamp_of(file) != stamp for file, stamp in latest[0].items()):
            with _reading(self.folder):
                stamps: dict[Path, object] = {self._meta: stamp_of(self._meta)}
                for file in self._files():
                    # A merge may have just removed it. If it is lost, tantivy says so.
                    with suppress(FileNotFoundError):
                        if not is_sound(file, _matches_checksum):
                            raise ValueError(file)
                    stamps[file] = stamp_of(file)
                latest = self._latest = stamps, _Snapshot(self._open().searcher(), self.folder)
        return latest[1]

    def writer(self, threads: int) -> _Writer:
        with _reading(self.folder):
            index = self._open()
            # A killed commit leaves lists of deletions, and tantivy would fail for ever on finding their names taken.
            for file in set(self.folder.glob("*.del")).difference(self._files()):
                with suppress(OSError):
                    file.unlink()
        return _Writer(index, self.folder, threads)

    def is_intact(self) -> bool:
        """Whether every segment file matches the checksum in its footer."""
        try:
            self.close()
            self.snapshot()
            return all(map(_matches_checksum, self._files()))
        except (DamagedIndex, OSError, ValueError, KeyError):
            return False

    def close(self) -> None:
        self._latest = None

    def _files(self) -> Iterator[Path]:
        """Those of the last commit, and none that a writer is still at."""
        meta = self._meta.read_bytes()
        with suppress(FileNotFoundError):
            # Read again, as a whole commit may have come between.
            if (self.folder / _META_CHECKSUM).read_bytes() != _checksum(meta) and self._meta.read_bytes() == meta:
                raise ValueError(self._meta)
        for segment in json.loads(meta)["segments"]:
            deleted = [f"{segment['deletes']['opstamp']}.del"] if segment["deletes"] else []
            for part in (*_SEGMENT_PARTS, *deleted):
                yield self.folder / f"{str(segment['segment_id']).replace('-', '')}.{part}"

    def _open(self) -> tantivy.Index:
        if os.access(self.folder, os.W_OK):
            return self._opened(self.folder)
        # tantivy takes a lock in the folder even to read, so a read-only index is opened through links.
        from tempfile import TemporaryDirectory

        self._links = TemporaryDirectory()
        for file in self.folder.iterdir():
            if file.suffix != ".lock":
                Path(self._links.name, file.name).symlink_to(file)
        return self._opened(Path(self._links.name))

    def _spelt(self, folder: Path) -> str:
        """tantivy spells every path in UTF-8, so a folder named in another encoding is reached through a link."""
        try:
            return os.fsencode(folder).decode()
        except UnicodeDecodeError:
            from tempfile import TemporaryDirectory

            self._alias = self._alias or TemporaryDirectory()
            if not (link := Path(self._alias.name, "index")).is_symlink():
                link.symlink_to(folder.absolute())
            return str(link)

    def _opened(self, folder: Path) -> tantivy.Index:
        index = tantivy.Index.open(self._spelt(folder))
        index.config_reader("manual")
        analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(1, 2)).build()
        index.register_tokenizer("characters_and_pairs", analyzer)
        return index


def _checksum(data: bytes) -> bytes:
    return b"%08x" % zlib.crc32(data)


def _matches_checksum(file: Path) -> bool:
    with file.open("rb") as stream:
        end = stream.seek(-8, os.SEEK_END)
        footer_start = stream.seek(end - int.from_bytes(stream.read(4), "little"))
        footer = json.loads(stream.read(end - footer_start))
    return bool(footer["crc"] == crc_of(file, footer_start))
