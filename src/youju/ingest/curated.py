"""Read tables of entities and relations, as people save them, into the graph's rows."""

import re
from collections import Counter
from collections.abc import Mapping, MutableMapping
from typing import NamedTuple

from youju.errors import InvalidInput
from youju.graph.facts import is_date
from youju.graph.keys import name_key, relation_key
from youju.graph.relation_types import ASSOCIATED, LINKED, PAST, RelationTypes
from youju.ingest.readers.layout import one_line, row_line
from youju.ingest.records import Record, header_key, whole_number, yes_or_no
from youju.store.records import AliasRow, End, NameRow, RelationRow, SourceGraph
from youju.text.tiers import Tier

# For each column that an option may name, its usual headers.
HEADERS = {
    "source": "source source_name from subject head start node1 entity1 起点 源 源节点 主体 主语 头实体 实体1 人物1",
    "target": "target target_name to object tail end node2 entity2 终点 目标 目标节点 客体 宾语 尾实体 实体2 人物2",
    "source_id": "source_id from_id subject_id head_id start_id 起点id 源id 起点编号",
    "target_id": "target_id to_id object_id tail_id end_id 终点id 目标id 终点编号",
    "relation": "relation relation_type predicate relationship relation_label label 关系 关系类型 谓词 谓语 type 类型",
    "description": "desc description note 描述 说明 备注",
    "directed": "directed direction type 方向 有向",
    "quote": "quote evidence text 引文 原文 证据",
    "document": "document document_id doc file 出处 文件 文献",
    "id": "id entity_id node_id 编号 实体id",
    "name": "name label entity entity_name title term 名称 姓名 名字 人名 地名 书名 实体 术语 词条",
    "type": "type entity_type category kind 类型 类别 实体类型",
    "aliases": "aliases alias other_names 别名 又名 异名",
    "born": "birth born birth_year 生年 出生年",
    "died": "death died death_year 卒年",
    "detail": "detail dynasty era period 朝代 时代",
}
_TYPES = {
    name_key(word): kind
    for kind, words in {
        "person": "person people per monk 人 人物 人名 僧人",
        "place": "place location loc 地点 地名 地方",
        "organization": "organization organisation org institution temple 机构 组织 寺院",
        "work": "work book text scripture sutra 作品 著作 书 书名 经典 典籍",
        "concept": "concept term 概念 术语",
        "event": "event 事件",
        "title": "title roletitle 称谓 头衔",
        "value": "value",
    }.items()
    for word in words.split()
}
_PLAIN_HEADERS = "name names 名称 姓名 人名 地名 书名"
_MOST_TITLES = 2
_ONLY_DIRECTION = frozenset(["directed", "undirected", "有向", "无向"])
_LIST_ITEM = re.compile(r"(?:[-*•·]\s+|\d+[.、)]\s*(?!\d))?(.+?)(?:\s*[(（]([^()（）]+)[)）])?")


class Listed(NamedTuple):
    row: NameRow
    aliases: list[str]


class CuratedTable:
    """One table. The stored text has a line for each row, which a relation with no quote of its own cites."""

    def __init__(self, path: str, records: list[Record], columns: Mapping[str, str]) -> None:
        self.path = path
        self.records = records
        present = Record(0, {header: None for record in records for header in record.fields})
        named = {name: header_key(header) for name, header in columns.items() if present.has(header_key(header))}
        self.used_columns = set(named)
        usual = {
            name: [one for one in headers.split() if header_key(one) not in named.values()]
            for name, headers in HEADERS.items()
        }
        self._headers = {name: " ".join(filter(present.has, headers)) for name, headers in usual.items()} | named
        self._has = {name for name, headers in self._headers.items() if headers}
        self.has_names = "name" in self._has
        self.has_edges = all(self._has & {end, f"{end}_id"} for end in ("source", "target"))
        if not records:
            raise InvalidInput(
                f"{path} has no rows below its header. Add some.", f"{path} 的表头之下没有数据行。请补上。"
            )
        if not self.has_edges and not self.has_names and not {"id", "aliases"} <= self._has:
            found = ", ".join(list(present.fields)[:12])
            raise InvalidInput(
                f"{path} has neither `source` and `target` columns nor a `name` column (it has: {found}). "
                "Name them with --source and --target, or --name.",
                f"{path} 既没有“起点”“终点”两列，也没有“名称”列（现有：{found}）。"
                "请用 --source 和 --target，或 --name 指定。",
            )
        self.skipped: list[tuple[int, str, str]] = []  # Line, and the reason in English and Chinese.
        self.by_id: MutableMapping[str, NameRow] = {}
        self._listed: list[Listed] = []

    def cell(self, record: Record, column: str) -> str:
        value = record.pick(self._headers[column]) if column in self._has else None
        text = "|".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
        # A spreadsheet's guard against formulas is not part of the text.
        return text[1:] if text[:1] == "'" and text[1:2] in tuple("=+-@") else text.strip()

    def read_entities(self, default_type: str) -> None:
        """Adds the entities that have ids to `by_id`, for the files that refer to them."""
        records = [] if self.has_edges else self.records
        uses = Counter(name_key(self.cell(record, "name")) for record in records)
        for record in records:
            name, own_id = one_line(self.cell(record, "name")), whole_number(self.cell(record, "id"))
            aliases = list(filter(None, map(str.strip, re.split("[|;；,，、/]", self.cell(record, "aliases")))))
            if not self.has_names and own_id in self.by_id:
                self._listed.append(Listed(self.by_id[own_id], aliases))
            elif self.has_names and name_key(name := name if name_key(name) else own_id):
                row = self._entity(record, name, own_id, default_type)
                if not own_id and uses[row.key] > 1:
                    row = row._replace(qualifier=name_key(row.detail))
                self._listed.append(Listed(row, aliases))
                if own_id:
                    self.by_id[own_id] = row
            else:
                self.skipped.append((record.line, "The row names no entity.", "该行没有实体名称。"))

    def _entity(self, record: Record, name: str, own_id: str, default_type: str) -> NameRow:
        born, died = (_year(whole_number(self.cell(record, column))) for column in ("born", "died"))
        years = f"{born or '?'}–{died or '?'}" if born or died else ""
        detail = " ".join(filter(None, [self.cell(record, "detail"), years]))
        stated = name_key(self.cell(record, "type"))
        implied = "person" if {"born", "died"} & self._has else default_type
        kind = _TYPES.get(stated.replace(" ", ""), stated) or implied
        return _listed_as(name, own_id, kind)._replace(born=born, detail=detail)

    @staticmethod
    def contents(tables: list["CuratedTable"], types: RelationTypes, default_type: str) -> tuple[str, SourceGraph]:
        """The text and graph of all the tables of one file."""
        lines, relations, start = [], [], 0
        listed = [one for table in tables for one in table._listed]
        names = {one.row[:2]: one.row for one in listed}
        for table, record in ((one, record) for one in tables for record in one.records):
            lines.append(line := row_line(f"{header}: {value}" for header, value in record.fields.items() if value))
            if table.has_edges and (ends := table._ends(record, default_type)):
                for end in ends:
                    names.setdefault(end[:2], end)
                relations.append(table._relation(record, ends, types, line, start))
            start += len(line) + 1
        aliases = {
            AliasRow(name_key(alias), alias, one.row.key, one.row.qualifier, True): None
            for one in listed
            for alias in one.aliases
            if name_key(alias) not in ("", one.row.key)
        }
        entities = [row for row in names.values() if row.type != "value"]
        return "\n".join(lines), SourceGraph(entities, "", list(aliases), relations)

    def _ends(self, record: Record, default_type: str) -> list[NameRow]:
        ends = []
        for column in ("source", "target"):
            name, own_id = one_line(self.cell(record, column)), whole_number(self.cell(record, f"{column}_id"))
            key = name_key(name)
            known = self.by_id.get(own_id or whole_number(name))
            # Two graphs may use the same ids; the name shows which is meant.
            if known and (not (own_id and key) or key == known.key):
                ends.append(known)
            elif key:
                ends.append(_listed_as(name, own_id, default_type))
            else:
                english = (
                    f"No entity has the id {own_id}. Import its table too." if own_id else f"The row has no {column}."
                )
                chinese = f"没有编号为 {own_id} 的实体。请一并导入实体表。" if own_id else "该行缺少关系的一端。"
                self.skipped.append((record.line, english, chinese))
                return []
        # A row that joins an entity to itself says nothing.
        return [] if ends[0][:2] == ends[1][:2] or ends[0].type == "value" else ends

    def _relation(
        self, record: Record, ends: list[NameRow], types: RelationTypes, line: str, start: int
    ) -> RelationRow:
        subject, object_ = (End(*end[:4]) for end in ends)
        predicate, backwards = self._predicate(record, subject, object_, types)
        if backwards:
            subject, object_ = object_, subject
        # An export of youju's own keeps its tiers: only a person moves a relation up.
        stated = str(record.pick("tier")).strip().upper()
        tier: Tier = "B" if stated == "B" else "A"
        row = RelationRow(
            relation_key(subject, predicate, object_), subject, predicate, object_, tier, line, start, record.line
        )
        quote = self.cell(record, "quote")
        # In such an export, a curated relation's quote is the row that it once came from.
        if quote and not (stated == "A" and quote.startswith("| ")):
            return row._replace(quote=quote, start=None, line=None, home=self.cell(record, "document"))
        return row

    def _predicate(self, record: Record, subject: End, object_: End, types: RelationTypes) -> tuple[str, bool]:
        """The kind of relation, and whether it runs from the target to the source."""
        wording, direction = one_line(self.cell(record, "relation")), name_key(self.cell(record, "directed"))
        if wording and name_key(wording) not in _ONLY_DIRECTION:
            other = str(record.pick("relation_label label") or "")
            known = _kind(wording, subject, object_, types) or _kind(other, subject, object_, types)
            return known or (other or wording, False)
        description = one_line(self.cell(record, "description"))
        for first, second, swapped in ((subject, object_, False), (object_, subject, True)):
            between, found, after = description.removeprefix(first.name).rpartition(second.name)
            known = _kind(f"{between}…{after}", first, second, types) if found else None
            if description.startswith(first.name) and known:
                return known[0], known[1] != swapped
        if known := _kind(description, subject, object_, types):
            return known
        return LINKED if direction in ("directed", "有向") or yes_or_no(direction) else ASSOCIATED, False


def _year(text: str) -> int | None:
    if not (digits := re.search(r"\d,\d{3}|\d{1,4}", text)):
        return None
    sign = -1 if re.search(r"^\W*-\d|前|b\.?c", text.lower()) else 1
    return sign * int(digits[0].replace(",", "")) or None


def _listed_as(name: str, own_id: str, kind: str) -> NameRow:
    key = name_key(name)
    return NameRow(key, f"@{own_id}" if own_id not in ("", key) else "", name, kind, "listed", 0)


def _kind(wording: str, subject: End, object_: End, types: RelationTypes) -> tuple[str, bool] | None:
    """The wording is kept wherever its kind's label would say something else, as "parent" does for "mother of"."""
    if not (sense := types.sense(wording)) or not (read := types.read(wording)):
        return None
    is_misdated = is_date(object_.key) and wording not in types and not sense.kind.startswith(("born_", "died_"))
    if sense.narrow or is_misdated or PAST.match(name_key(wording)):
        return wording.strip("… "), False
    if not sense.noun or types[sense.kind].symmetric:
        return read
    # A noun alone does not say which end it names, but only a person can be the author of a work.
    ends = [subject.type, object_.type]
    return (sense.kind, ends[0] == "work") if sorted(ends) == ["person", "work"] else (wording, False)


def name_list(records: list[Record], *, has_header: bool) -> list[Record]:
    """From a single column, which may lack a header and have bullets, numbers, comments and details in brackets.

    With `has_header`, the records' one key is the first line of a table, and so may be a name.
    """
    if not records:
        return records
    lines = [(0, header) for header in records[0].fields if has_header]
    lines += [(record.line, str(value)) for record in records for value in record.fields.values()]
    lines = [(line, text) for line, text in lines if not text.startswith("#")]
    # Only the plainest header shows that the lines above it are titles: "term" or "title" may be an entry.
    for at, (line, text) in enumerate(lines[: _MOST_TITLES + 1]):
        if Record(line, {text: None}).has(_PLAIN_HEADERS if at else f"{HEADERS['name']} names"):
            lines = lines[at + 1 :]
            break
    items = ((line, _LIST_ITEM.fullmatch(text)) for line, text in lines)
    return [Record(line or 1, {"name": parts[1], "detail": parts[2]}) for line, parts in items if parts]
