"""Reading passages, and the record of changes that the index follows."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from youju.store.database import Database
from youju.store.records import Passage, Scope
from youju.store.scope import scope_clause

if TYPE_CHECKING:
    from youju.text.spans import Span

_SELECT = """SELECT p.id, p.source_id, p.start, p.line, p.ahead, p.names, p.text,
    s.label, s.title, s.heading, s.pages, f.collection, f.path
    FROM passages p CROSS JOIN sources s CROSS JOIN files f WHERE s.id = p.source_id AND f.id = s.file_id"""
_SEARCHED = "f.kind <> 'graph'"


class Watermark(NamedTuple):
    """The last passage and the last removal, of the rows or of what the index has seen."""

    passage: int = 0
    removal: int = 0


class Passages:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, ids: Sequence[int]) -> list[Passage]:
        """In the order asked for, without those that have been removed."""
        found: dict[int, Passage] = {}
        for row in self._db.rows_among(f"{_SELECT} AND p.id IN ({{}})", ids):
            found[row[0]] = Passage(*row)
        return [found[id_] for id_ in ids if id_ in found]

    def widened(self, passage: Passage, *, before: int = 0, after: int = 0) -> Passage:
        """The passage with enough of its neighbours to add that many characters, where the source has them."""
        for step, wanted in ((-1, before), (1, after)):
            at = passage.id
            while wanted > 0 and (near := self.get([at := at + step])) and near[0].source_id == passage.source_id:
                wanted -= len(near[0].text)
                first, second = (near[0], passage) if step < 0 else (passage, near[0])
                passage = first._replace(id=passage.id, text=first.text + second.text, ahead=second.ahead)
        return passage

    def between(self, after: int, through: int) -> list[Passage]:
        sql = f"{_SELECT} AND {_SEARCHED} AND p.id > ? AND p.id <= ? ORDER BY p.id"
        return [Passage(*row) for row in self._db.rows(sql, [after, through])]

    def newest(self, after: int, scope: Scope, limit: int) -> list[Passage]:
        condition, parameters = scope_clause(scope)
        sql = f"{_SELECT} AND {_SEARCHED} AND p.id > ? AND {condition} ORDER BY p.id DESC LIMIT ?"
        return [Passage(*row) for row in self._db.rows(sql, [after, *parameters, limit])]

    def ids(self, scope: Scope) -> list[int]:
        """Of every passage that is searched."""
        condition, parameters = scope_clause(scope)
        sql = "SELECT first_passage, last_passage FROM sources s JOIN files f ON f.id = s.file_id"
        rows = self._db.rows(f"{sql} WHERE {_SEARCHED} AND {condition} ORDER BY s.id", parameters)
        return [id_ for first, last in rows for id_ in range(first, last + 1)]

    def between_offsets(self, source_id: int, start: int, end: int) -> list[Passage]:
        """The passages of a source that hold these characters. Ids rise with offsets."""
        ends = self._db.rows("SELECT first_passage, last_passage FROM sources WHERE id = ?", [source_id])
        ids = range(ends[0][0], ends[0][1] + 1) if ends else range(0)

        def start_of(passage_id: int) -> int:
            return int(self._db.value("SELECT start FROM passages WHERE id = ?", [passage_id]) or 0)

        first, last = (max(bisect_right(ids, offset, key=start_of) - 1, 0) for offset in (start, max(end - 1, start)))
        return self.get(ids[first : last + 1])

    def holding(self, span: "Span") -> Passage | None:
        """The passage in which a span begins, widened to its end; None if the source no longer says that."""
        sql = f"""{_SELECT} AND p.id = (SELECT max(q.id) FROM sources t JOIN files g ON g.id = t.file_id
            JOIN passages q ON q.id BETWEEN t.first_passage AND t.last_passage
            WHERE t.label = ? AND g.collection = ? AND g.path = ? AND q.start <= ?)"""
        for row in self._db.rows(sql, [span.source, span.collection, span.path, span.start]):
            passage = Passage(*row)
            passage = self.widened(passage, after=span.end - passage.start - len(passage.text))
            if passage.text[span.start - passage.start : span.end - passage.start] == span.quote:
                return passage
        return None

    def removed_sources(self, after: int, through: int) -> list[int]:
        sql = "SELECT source_id FROM removals WHERE id > ? AND id <= ?"
        return [id_ for (id_,) in self._db.rows(sql, [after, through])]

    def watermark(self) -> Watermark:
        last: dict[str, int] = dict(self._db.rows("SELECT name, last FROM counters"))
        return Watermark(last["passages"], last["removals"])

    def of_source(self, source_id: int) -> list[Passage]:
        sql = f"{_SELECT} AND p.id BETWEEN (SELECT first_passage FROM sources WHERE id = ?) AND"
        rows = self._db.rows(f"{sql} (SELECT last_passage FROM sources WHERE id = ?) ORDER BY p.id", [source_id] * 2)
        return [Passage(*row) for row in rows]

    def count(self, scope: Scope | None = None) -> int:
        """Of the passages that are searched."""
        condition, parameters = scope_clause(scope or Scope())
        sql = "SELECT sum(last_passage - first_passage + 1) FROM sources s JOIN files f ON f.id = s.file_id"
        return self._db.value(f"{sql} WHERE {_SEARCHED} AND {condition}", parameters) or 0

    def incomplete_sources(self) -> list[str]:
        """Labels of the sources that have lost a passage."""
        sql = """SELECT label FROM sources s WHERE last_passage - first_passage + 1 <>
            (SELECT count(*) FROM passages WHERE id BETWEEN first_passage AND last_passage AND source_id = s.id)"""
        return [label for (label,) in self._db.rows(sql)]
