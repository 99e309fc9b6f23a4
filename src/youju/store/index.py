"""What either engine's index holds and answers. It only finds candidates, and can always be rebuilt from the rows."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, Self

from youju.store.passages import Watermark
from youju.store.records import Passage, Scope
from youju.text.fold import FOLD_VERSION
from youju.text.terms import BAR, han_and_words, is_word

# Raise the number whenever the fields or the tokens change: an index of another layout is built anew.
LAYOUT = f"3-{FOLD_VERSION:08x}"
# The tag of the one entry that holds the watermark, so that the two are committed together.
SENTINEL = "watermark"
_TERMS_KEPT = 50_000
_NAME_MARK = "@"
# A passage counts as written in a script when it has this many tokens of it.
_SCRIPT_TOKENS = 5

Term = tuple[str, str]  # A field, and a token in it.
_SCRIPTS = (("tags", "han"), ("tags", "words"))


class Entry(NamedTuple):
    """A passage, as it is indexed."""

    id: int
    source: int
    han: str  # Cut into characters and pairs. Those with a bar are never asked for, but cost less than cutting runs.
    words: str
    tags: list[str]
    names: list[str]


def entry_of(passage: Passage) -> Entry:
    han, words = han_and_words(f"{passage.heading}。{passage.text}{passage.ahead}")
    tags = [f"collection:{passage.collection}", *_path_tags(passage.path)]
    if len(han) - han.count(BAR) >= _SCRIPT_TOKENS:
        tags.append("han")
    if len(words) >= _SCRIPT_TOKENS and sum(map(str.isalpha, words)) >= _SCRIPT_TOKENS:
        tags.append("words")
    names = passage.names.split("\t") if passage.names else []
    return Entry(passage.id, passage.source_id, han, " ".join(words), tags, names)


def name_term(key: str) -> str:
    """The term for the passages in which extraction found this name."""
    return _NAME_MARK + key


def _in_field(term: str) -> Term:
    if term[0] == _NAME_MARK:
        return "names", term[1:]
    return ("words", term[1:-1]) if is_word(term) else ("han", term)


def _path_tags(path: str) -> Iterator[str]:
    while path:
        yield f"in:{path}"
        path = path.rpartition(os.sep)[0]


def _collection_tags(collections: Iterable[str]) -> list[str]:
    return [f"collection:{name}" for name in collections]


class Wanted(NamedTuple):
    any_of: list[Term]
    all_of: list[Term]
    one_of: list[Term]  # One is needed, and only the best of them scores.
    tags: list[list[str]]  # One of each list is needed.


class Snapshot(ABC):
    """The index as of one commit."""

    _known: dict[str, int]

    def __init__(self, watermark: Watermark, size: int) -> None:
        self.watermark = watermark
        self.size = size
        self._count_among([])

    def of(self, collections: tuple[str, ...]) -> Self:
        """With the counts that these collections alone would give, so that no score tells of the others."""
        if not collections:
            return self
        if (part := self._parts.get(collections)) is None:
            from copy import copy

            part = copy(self)
            part._count_among(tags := _collection_tags(collections))
            part.size = sum(self._matching([("tags", tag) for tag in set(tags)], tags))
            self._parts[collections] = part
        return part

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        if len(known := self._known) > _TERMS_KEPT:
            known = self._known = {}
        wanted = dict.fromkeys(terms)
        if missing := [term for term in wanted if term not in known]:
            known.update(zip(missing, self._counts(list(map(_in_field, missing))), strict=True))
        return {term: known[term] for term in wanted}

    def best(
        self, any_of: Sequence[str], all_of: Sequence[str], scope: Scope, limit: int, *, one_of: Sequence[str] = ()
    ) -> list[int]:
        """Passage ids by BM25."""
        if not (any_of or all_of or one_of):
            return []
        within = scope.within.rstrip(os.sep)
        tags = [one for one in (_collection_tags(scope.collections), [f"in:{within}"] * bool(within)) if one]
        should, must, needed = (list(map(_in_field, terms)) for terms in (any_of, all_of, one_of))
        return self._best(Wanted(should, must, needed, tags), max(1, min(limit, self.size)))

    def _count_among(self, tags: list[str]) -> None:
        self._among = tags
        self._known = {}
        self._parts: dict[tuple[str, ...], Self] = {}
        self.han_passages, self.word_passages = self._counts(_SCRIPTS)

    def _counts(self, terms: Sequence[Term]) -> list[int]:
        return self._matching(terms, self._among) if self._among else self._postings(terms)

    @abstractmethod
    def _postings(self, terms: Sequence[Term]) -> list[int]:
        """Quick, as it counts deleted passages too. Ratios of such counts stay true."""

    @abstractmethod
    def _matching(self, terms: Sequence[Term], tags: list[str]) -> list[int]:
        """How many passages have each term and one of the tags."""

    @abstractmethod
    def _best(self, wanted: Wanted, limit: int) -> list[int]: ...


class Writer(Protocol):
    def add(self, entry: Entry) -> None: ...

    def delete_source(self, source_id: int) -> None: ...

    def commit(self, watermark: Watermark) -> None: ...

    def close(self) -> None: ...


class Lock(Protocol):
    def take(self) -> bool:
        """Does not wait."""

    def release(self) -> None: ...


class Index(Protocol):
    place: str

    def exists(self) -> bool: ...

    def start_anew(self) -> None:
        """Empty, and with no trace of what it held."""

    def snapshot(self, rows_at: Watermark | None = None) -> Snapshot:
        """Told where the rows stand, it need not ask a server whether there is a later one."""

    def lock(self) -> Lock: ...

    def writer(self, threads: int) -> Writer: ...

    def is_intact(self) -> bool: ...

    def close(self) -> None: ...
