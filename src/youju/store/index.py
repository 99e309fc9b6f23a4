"""The tantivy index. It only finds candidates, and can always be rebuilt from the rows."""

import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from youju.errors import DamagedIndex
from youju.store.passages import Watermark
from youju.store.records import Passage, Scope
from youju.text.fold import FOLD_VERSION
from youju.text.terms import BAR, han_and_words, is_word

# Raise the number whenever the fields or the tokens change: an index of another layout is built anew.
LAYOUT = f"2-{FOLD_VERSION:08x}"
# For each thread: large enough that 30M characters make fewer than the eight segments that start a merge.
_HEAP_BYTES = 85_000_000
_TERMS_KEPT = 20_000
_NAME_MARK = "@"
_SENTINEL = "watermark"
# A passage counts as written in a script when it has this many tokens of it.
_SCRIPT_TOKENS = 5


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    # Terms with a bar in them are never asked for. Indexing them costs less than one value for each run.
    builder.add_text_field("han", tokenizer_name="characters_and_pairs", index_option="freq")
    builder.add_text_field("words", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("names", tokenizer_name="raw", index_option="freq")
    builder.add_text_field("tags", tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("id", fast=True)
    builder.add_integer_field("source", indexed=True)
    builder.add_integer_field("removal", fast=True)
    return builder.build()


_SCHEMA = _schema()


def name_term(key: str) -> str:
    """The term for the passages in which extraction found this name."""
    return _NAME_MARK + key


def _field(term: str) -> tuple[str, str]:
    if term[0] == _NAME_MARK:
        return "names", term[1:]
    return ("words", term[1:-1]) if is_word(term) else ("han", term)


def _term(term: str) -> Query:
    return Query.term_query(_SCHEMA, *_field(term), index_option="freq")


def _any_tag(tags: Iterable[str]) -> Query:
    return Query.const_score_query(Query.term_set_query(_SCHEMA, "tags", list(tags)), 0.0)


def _path_tags(path: str) -> Iterator[str]:
    while path:
        yield f"in:{path}"
        path = path.rpartition(os.sep)[0]


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A Rust panic is not an Exception, and its class cannot be imported.
        if not isinstance(error, ValueError | OSError) and type(error).__name__ != "PanicException":
            raise
        raise DamagedIndex(
            f"The search index in {folder.parent.parent} is damaged. Run `youju doctor` to rebuild it.",
            f"文库 {folder.parent.parent} 的检索索引已损坏。请运行 `youju doctor` 重建。",
        ) from error


class Snapshot:
    """The index as of one commit."""

    def __init__(self, searcher: tantivy.Searcher, folder: Path) -> None:
        self._searcher = searcher
        self._folder = folder
        found = [address for _, address in searcher.search(_any_tag([_SENTINEL]), 1, count=False).hits]
        marks = (int(value or 0) for name in ("id", "removal") for value in searcher.fast_field_values(name, found))
        self.watermark = Watermark(*marks)
        self.size = searcher.num_docs - len(found)
        # Both counts include deleted passages, as term frequencies do, so their ratio stays true.
        self.han_passages = searcher.doc_freq("tags", "han")
        self.word_passages = searcher.doc_freq("tags", "words")
        self._filter: Query | None = None
        self._frequency: Callable[[str], int] = self._counted
        self._parts: dict[tuple[str, ...], Snapshot] = {}

    def of(self, collections: tuple[str, ...]) -> "Snapshot":
        """With the counts that these collections alone would give, so that no score tells of the others."""
        if not collections:
            return self
        if (part := self._parts.get(collections)) is None:
            from copy import copy

            part = copy(self)
            part._filter = _any_tag(f"collection:{name}" for name in collections)
            part.size, part.han_passages, part.word_passages = map(
                part._count, (part._filter, _any_tag(["han"]), _any_tag(["words"]))
            )
            # Counting a common term reads all its postings, and the same ones are asked for again and again.
            part._frequency = lru_cache(_TERMS_KEPT)(part._counted)
            self._parts[collections] = part
        return part

    def _counted(self, term: str) -> int:
        return self._count(_term(term))

    def _count(self, query: Query) -> int:
        with _reading(self._folder):
            both = Query.boolean_query([(Occur.Must, query), (Occur.Must, self._filter or query)])
            return self._searcher.search(both, 1, count=True).count or 0  # type: ignore[attr-defined]

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        if self._filter:
            return {term: self._frequency(term) for term in terms}
        with _reading(self._folder):
            return {term: self._searcher.doc_freq(*_field(term)) for term in terms}

    def best(
        self, any_of: Sequence[str], all_of: Sequence[str], scope: Scope, limit: int, *, one_of: Sequence[str] = ()
    ) -> list[int]:
        """Passage ids by BM25."""
        clauses = [(Occur.Should, _term(term)) for term in any_of] + [(Occur.Must, _term(term)) for term in all_of]
        if one_of:
            needed = Query.disjunction_max_query(list(map(_term, one_of)))
            clauses.append((Occur.Must, needed))
        query = Query.boolean_query(clauses)
        filters = [[f"collection:{name}" for name in scope.collections]] if scope.collections else []
        filters += [[f"in:{scope.within.rstrip(os.sep)}"]] if scope.within.rstrip(os.sep) else []
        if filters:
            query = Query.boolean_query([(Occur.Must, part) for part in (query, *map(_any_tag, filters))])
        with _reading(self._folder):
            hits = self._searcher.search(query, max(1, min(limit, self.size)), count=False).hits
            return self._searcher.fast_field_values("id", [address for _, address in hits])  # type: ignore[return-value]


class Writer:
    """Holds tantivy's lock until closed. Its methods raise ValueError when the disk refuses."""

    def __init__(self, index: tantivy.Index, threads: int) -> None:
        self._writer = index.writer(_HEAP_BYTES * threads, threads)

    def add(self, passage: Passage) -> None:
        han, words = han_and_words(f"{passage.heading}。{passage.text}{passage.ahead}")
        tags = [f"collection:{passage.collection}", *_path_tags(passage.path)]
        if len(han) - han.count(BAR) >= _SCRIPT_TOKENS:
            tags.append("han")
        if len(words) >= _SCRIPT_TOKENS and sum(map(str.isalpha, words)) >= _SCRIPT_TOKENS:
            tags.append("words")
        document = tantivy.Document(id=passage.id, source=passage.source_id, han=han, words=" ".join(words), tags=tags)
        for key in filter(None, passage.names.split("\t")):
            document.add_text("names", key)
        self._writer.add_document(document)

    def delete_source(self, source_id: int) -> None:
        self._writer.delete_documents_by_term("source", source_id)

    def commit(self, watermark: Watermark) -> None:
        self._writer.delete_documents_by_term("tags", _SENTINEL)
        self._writer.add_document(tantivy.Document(id=watermark.passage, removal=watermark.removal, tags=_SENTINEL))
        self._writer.commit()

    def close(self) -> None:
        self._writer.wait_merging_threads()


class Index:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._meta = folder / "meta.json"
        self._latest: tuple[tuple[int, int], Snapshot] | None = None

    def exists(self) -> bool:
        return self._meta.exists()

    def create(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        tantivy.Index(_SCHEMA, str(self.folder))

    def snapshot(self) -> Snapshot:
        """Opens the files again only after a commit, which replaces the list of segments."""
        with _reading(self.folder):
            status = self._meta.stat()
            stamp = (status.st_ino, status.st_mtime_ns)
            if not self._latest or self._latest[0] != stamp:
                self._latest = stamp, Snapshot(self._open().searcher(), self.folder)
            return self._latest[1]

    def writer(self, threads: int) -> Writer:
        with _reading(self.folder):
            index = self._open()
        return Writer(index, threads)

    def is_intact(self) -> bool:
        """Whether every segment file matches the checksum in its footer."""
        try:
            self.close()
            self.snapshot()
            segments = json.loads(self._meta.read_bytes())["segments"]
            files = [
                file for entry in segments for file in self.folder.glob(entry["segment_id"].replace("-", "") + ".*")
            ]
            return all(map(_matches_checksum, files))
        except (DamagedIndex, OSError, ValueError, KeyError):
            return False

    def close(self) -> None:
        self._latest = None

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

    def _opened(self, folder: Path) -> tantivy.Index:
        index = tantivy.Index.open(str(folder))
        index.config_reader("manual")
        analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(1, 2)).build()
        index.register_tokenizer("characters_and_pairs", analyzer)
        return index


def _matches_checksum(file: Path) -> bool:
    data = memoryview(file.read_bytes())
    footer_start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    return bool(json.loads(bytes(data[footer_start:-8]))["crc"] == zlib.crc32(data[:footer_start]))
