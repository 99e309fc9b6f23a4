"""The index, in OpenSearch. Entries have their passage's id, so whatever is sent twice is there once."""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from opensearchpy import (
    AuthenticationException,
    NotFoundError,
    OpenSearch,
    OpenSearchException,
    SSLError,
    TransportError,
    helpers,
)

from youju.errors import DamagedIndex, SearchUnavailable
from youju.store.index import LAYOUT, SENTINEL, Entry, Lock, Snapshot, Term, Wanted
from youju.store.passages import Watermark

Json = dict[str, Any]

_ENTRIES_AT_ONCE = 500
_SOURCES_AT_ONCE = 10_000
_MOST_HITS = 10_000
# Of each kind, under OpenSearch's limit of 1,024 in all. Callers check each candidate against its text.
_MOST_CLAUSES = 320
_WRITING_SECONDS = 300
# Before a replaced index is deleted, for the queries that other processes have begun on it.
_GRACE_SECONDS = 1
_COUNTED = {"type": "text", "index_options": "freqs"}
_DEFINITION = {
    "settings": {
        # Terms are counted by asking one shard, so there is one. Every node has a copy.
        "number_of_shards": 1,
        "auto_expand_replicas": "0-all",
        "refresh_interval": -1,
        "analysis": {"analyzer": {"characters_and_pairs": {"tokenizer": "ngram"}}},
    },
    "mappings": {
        "dynamic": "strict",
        "_source": {"enabled": False},
        "properties": {
            "han": _COUNTED | {"analyzer": "characters_and_pairs"},
            "words": _COUNTED | {"analyzer": "whitespace"},
            "names": {"type": "keyword", "doc_values": False, "norms": True, "ignore_above": 8000},
            "tags": {"type": "keyword", "doc_values": False, "ignore_above": 8000},
            "id": {"type": "long", "index": False},
            "source": {"type": "long", "doc_values": False},
            "removal": {"type": "long", "index": False},
        },
    },
}
_IDS_ONLY = {"stored_fields": "_none_", "docvalue_fields": ["id"], "track_total_hits": False}
_REMEDIES = (
    (AuthenticationException, "Correct the user and password in its address.", "请更正地址中的用户名和密码。"),
    (
        SSLError,
        "If its certificate is your own, name the authority's PEM file as certificate_authority under [cluster].",
        "若使用自己签发的证书，请在 [cluster] 下用 certificate_authority 指明签发机构的 PEM 文件。",
    ),
    (OpenSearchException, "Start or mend it.", "请启动或修复它。"),
)

# The client would print a traceback at each failure, which is explained here instead.
logging.getLogger("opensearch").addHandler(logging.NullHandler())
logging.getLogger("opensearch").propagate = False


def _term(term: Term) -> Json:
    return {"term": {term[0]: term[1]}}


class SearchIndex:
    """Each build has a name of its own, so that nobody takes a half-built one for the one that they knew.

    Readers find it by an alias, which it gets once it answers: a shard that is starting fails every search.
    """

    def __init__(self, client: OpenSearch, place: str, family: str, origin: str, lock: Callable[[], Lock]) -> None:
        self.client = client
        self.place = place
        self.lock = lock
        self._family = family
        self._alias = f"{family}-{LAYOUT}-{origin}"
        self._latest: _Snapshot | None = None

    def exists(self) -> bool:
        return bool(self._latest or self._look())

    def start_anew(self) -> None:
        self.close()
        name = f"{self._alias}-{os.urandom(4).hex()}"
        with self.asking():
            indices = self.client.indices
            earlier = indices.get_alias(index=f"{self._family}-*")
            indices.create(index=name, body=_DEFINITION | {"aliases": {f"{name}-in": {}}})
            _Writer(self, name, 1).commit(Watermark())
            moves = [
                {"remove": {"index": one, "alias": self._alias}}
                for one in earlier
                if self._alias in earlier[one]["aliases"]
            ]
            indices.update_aliases(body={"actions": [*moves, {"add": {"index": name, "alias": self._alias}}]})
            time.sleep(_GRACE_SECONDS * bool(earlier))
            for one in earlier:
                indices.delete(index=one, ignore_unavailable=True)

    def snapshot(self, rows_at: Watermark | None = None) -> "_Snapshot":
        latest = self._latest
        if latest := latest if latest and latest.watermark == rows_at else self._look():
            return latest
        raise self._missing()

    def writer(self, threads: int) -> "_Writer":
        return _Writer(self, self.snapshot().name, threads)

    def is_intact(self) -> bool:
        with self.asking():
            health = self.client.cluster.health(index=f"{self._alias}-*", ignore=408, timeout=0)
        return health["status"] != "red" and self._look() is not None

    def close(self) -> None:
        self._latest = None

    @contextmanager
    def asking(self) -> Iterator[None]:
        try:
            yield
        except NotFoundError as error:
            self.close()
            raise self._missing() from error
        except OpenSearchException as error:
            self.close()
            raise self._unavailable(error) from error

    def _unavailable(self, error: OpenSearchException) -> SearchUnavailable:
        english, chinese = next((texts for kind, *texts in _REMEDIES if isinstance(error, kind)))
        return SearchUnavailable(
            f"Searching is unavailable: OpenSearch at {self.place} failed ({_cause(error)}). {english} "
            "Whatever is stored meanwhile is safe, and is indexed by itself afterwards.",
            f"暂时无法检索：OpenSearch {self.place} 出错（{_cause(error)}）。{chinese}其间存入的内容不受影响，"
            "之后会自动编入索引。",
        )

    def _missing(self) -> DamagedIndex:
        return DamagedIndex(
            "The search index was deleted, and will be built anew. Try again.", "检索索引已被删除，将重新建立。请重试。"
        )

    def _look(self) -> "_Snapshot | None":
        body = {"query": _term(("tags", SENTINEL)), "docvalue_fields": ["id", "removal"], "stored_fields": "_none_"}
        with self.asking():
            found = self.client.search(
                index=self._alias, body=body, ignore_unavailable=True, allow_partial_search_results=False
            )
            latest = None
            for hit in found["hits"]["hits"][:1]:
                state = hit["_index"], Watermark(*hit["fields"]["id"], *hit["fields"]["removal"])
                if not (latest := self._latest) or (latest.name, latest.watermark) != state:
                    latest = _Snapshot(self, *state, self.client.count(index=state[0])["count"] - 1)
        self._latest = latest
        return latest


class _Snapshot(Snapshot):
    """The server may be past its watermark, so a candidate may also be among the rows that follow."""

    def __init__(self, index: SearchIndex, name: str, watermark: Watermark, size: int) -> None:
        self.name = name
        self._index = index
        super().__init__(watermark, size)

    def _postings(self, terms: Sequence[Term]) -> list[int]:
        document: dict[str, list[str]] = {}
        for field, token in terms:
            document.setdefault(field, []).append(token)
        body = {
            "doc": document,
            "per_field_analyzer": dict.fromkeys(document, "keyword"),
            "term_statistics": True,
            **dict.fromkeys(("field_statistics", "positions", "offsets", "payloads"), False),
        }
        found = self._post("_termvectors", body, realtime="false")["term_vectors"]
        return [found.get(field, {"terms": {}})["terms"].get(token, {}).get("doc_freq", 0) for field, token in terms]

    def _matching(self, terms: Sequence[Term], tags: list[str]) -> list[int]:
        queries = ({"bool": {"filter": [_term(term), {"terms": {"tags": tags}}]}} for term in terms)
        body = [line for query in queries for line in ({}, {"query": query, "size": 0, "track_total_hits": True})]
        with self._index.asking():
            replies = self._index.client.msearch(index=self.name, body=body)["responses"]
            for reply in replies:
                if "error" in reply:
                    raise (NotFoundError if reply["status"] == 404 else TransportError)(reply["status"], "", reply)
        return [reply["hits"]["total"]["value"] for reply in replies]

    def _best(self, wanted: Wanted, limit: int) -> list[int]:
        should, must, needed = (list(map(_term, terms[:_MOST_CLAUSES])) for terms in wanted[:3])
        must += [{"dis_max": {"queries": needed}}] * bool(needed)
        tags = [{"terms": {"tags": one}} for one in wanted.tags]
        query = {"bool": {"should": should, "must": must, "filter": tags, "minimum_should_match": int(not must)}}
        body = _IDS_ONLY | {"query": query}
        if limit <= _MOST_HITS:
            found = self._post("_search", body | {"size": limit}, allow_partial_search_results="false")
            return [hit["fields"]["id"][0] for hit in found["hits"]["hits"]]
        with self._index.asking():
            body["track_total_hits"] = True  # Scrolling insists.
            hits = helpers.scan(self._index.client, body, index=self.name, preserve_order=True, size=_MOST_HITS)
            return [hit["fields"]["id"][0] for hit in hits][:limit]

    def _post(self, action: str, body: Json, **options: str) -> Any:
        with self._index.asking():
            return self._index.client.transport.perform_request("POST", f"/{self.name}/{action}", options, body)


class _Writer:
    """Batches are sent while the next is made. A commit waits for them all, and fails if any entry was refused."""

    def __init__(self, index: SearchIndex, name: str, threads: int) -> None:
        self._index = index
        # Through an alias, since writing to a deleted index by its name would make another, with no analyzers.
        self._alias = f"{name}-in"
        self._threads = threads
        self._senders = ThreadPoolExecutor(threads)
        self._sent: deque[Future[object]] = deque()
        self._waiting: list[Json] = []
        self._removed: list[int] = []

    def add(self, entry: Entry) -> None:
        self._waiting.append({"_id": entry.id, "_source": entry._asdict()})
        if len(self._waiting) >= _ENTRIES_AT_ONCE:
            self._flush(self._threads)

    def delete_source(self, source_id: int) -> None:
        self._removed.append(source_id)

    def commit(self, watermark: Watermark) -> None:
        self._flush(0)
        client = self._index.client
        with self._index.asking():
            if self._removed:
                client.indices.refresh(index=self._alias, request_timeout=_WRITING_SECONDS)
            while some := self._removed[:_SOURCES_AT_ONCE]:
                body = {"query": {"terms": {"source": some}}}
                client.delete_by_query(index=self._alias, body=body, request_timeout=_WRITING_SECONDS)
                del self._removed[:_SOURCES_AT_ONCE]
        sentinel = {"id": watermark.passage, "removal": watermark.removal, "tags": SENTINEL}
        self._send([{"_id": SENTINEL, "_source": sentinel}], refresh=True)

    def close(self) -> None:
        self._senders.shutdown()

    def _flush(self, most_under_way: int) -> None:
        if self._waiting:
            self._sent.append(self._senders.submit(self._send, self._waiting))
            self._waiting = []
        while len(self._sent) > most_under_way:
            self._sent.popleft().result()

    def _send(self, actions: list[Json], *, refresh: bool = False) -> None:
        with self._index.asking():
            helpers.bulk(
                self._index.client,
                actions,
                index=self._alias,
                require_alias=True,
                refresh=refresh,
                chunk_size=_ENTRIES_AT_ONCE,
                max_retries=5,
                initial_backoff=0.2,
                request_timeout=_WRITING_SECONDS,
            )


def _cause(error: OpenSearchException) -> str:
    """Never a refused entry itself, which holds a source's words."""
    if isinstance(error, helpers.BulkIndexError):
        refusal = error.errors[0]["index"]["error"]
        return str(refusal["type"] if isinstance(refusal, dict) else refusal)
    if isinstance(error, TransportError):
        return f"HTTP {error.status_code}" if isinstance(error.status_code, int) else type(error.info).__name__
    return type(error).__name__
