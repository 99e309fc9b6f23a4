"""Write the graph for other tools: GraphML, CSV, JSON and Neo4j's bulk importer."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Literal, get_args

from youju.errors import InvalidInput
from youju.graph.health import all_entities
from youju.graph.model import Entity, Relation
from youju.graph.network import Network

Format = Literal["graphml", "json", "csv", "neo4j"]
FORMATS: tuple[Format, ...] = get_args(Format)
_NODE_FIELDS = ("id", "name", "type", "detail", "aliases")
_EDGE_FIELDS = (
    "source_id",
    "source",
    "relation",
    "target_id",
    "target",
    "directed",
    "tier",
    "quote",
    "document",
    "start",
    "end",
)
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def export(network: Network, path: Path, form: Format | None) -> list[Path]:
    """GraphML and JSON go to a new file, and the others to a folder. Returns the files written."""
    chosen = form or path.suffix.lower().removeprefix(".") or "csv"
    if chosen not in FORMATS:
        raise InvalidInput(
            f"Cannot tell the format of {path}. Name a .graphml or .json file or a folder, or give --format.",
            f"无法判断 {path} 的格式。请指定 .graphml 或 .json 文件、一个文件夹，或加上 --format。",
        )
    names = {"csv": ("nodes.csv", "edges.csv"), "neo4j": ("nodes.csv", "relationships.csv")}.get(chosen)
    files = [path / name for name in names] if names else [path]
    if names and path.suffix.lower() == ".csv":
        files = [path.with_suffix(".nodes.csv"), path]
    if taken := [file for file in files if file.exists()]:
        raise InvalidInput(f"{taken[0]} exists already. Name a new place.", f"{taken[0]} 已存在。请另选位置。")
    with network.store.reading():
        relations = network.relations_from(network.triples(network.graph.relations()))
        values = {relation.object.id: relation.object for relation in relations}
        entities = list((values | {entity.id: entity for entity in all_entities(network)}).values())
    try:
        files[0].parent.mkdir(parents=True, exist_ok=True)
        {"graphml": _graphml, "json": _json, "csv": _csv, "neo4j": _neo4j}[chosen](files, entities, relations)
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path}: {error.strerror}. Name a place that you may write to.",
            f"无法写入 {path}：{error.strerror}。请指定一个可写入的位置。",
        ) from error
    return files


def _node(entity: Entity) -> tuple[str, ...]:
    # An id must not begin like a formula, as the ids of values do.
    return _id(entity), entity.name, entity.type, entity.detail, "|".join(entity.aliases)


def _id(entity: Entity) -> str:
    return entity.id.replace("=", "value:", 1) if entity.type == "value" else entity.id


def _edge(relation: Relation) -> tuple[str, ...]:
    evidence = relation.evidence[0]
    ends = (
        _id(relation.subject),
        relation.subject.name,
        relation.predicate,
        _id(relation.object),
        relation.object.name,
    )
    cited = (relation.tier, evidence.quote, evidence.source, str(evidence.start), str(evidence.end))
    return *ends, str(relation.directed).lower(), *cited


def _json(files: list[Path], entities: list[Entity], relations: list[Relation]) -> None:
    edges = [
        vars(one) | {"subject": one.subject.id, "object": one.object.id, "evidence": list(map(asdict, one.evidence))}
        for one in relations
    ]
    content = json.dumps({"entities": list(map(vars, entities)), "relations": edges}, ensure_ascii=False)
    files[0].write_text(content + "\n", encoding="utf-8")


def _graphml(files: list[Path], entities: list[Entity], relations: list[Relation]) -> None:
    from lxml import etree

    def add_data(element: etree._Element, prefix: str, names: Sequence[str], values: Sequence[str]) -> None:
        for name, value in zip(names, values, strict=True):
            etree.SubElement(element, "data", key=prefix + name).text = _NOT_IN_XML.sub("\ufffd", value)

    root = etree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    edge_fields = ("relation", *_EDGE_FIELDS[5:])
    for owner, names in (("node", _NODE_FIELDS[1:]), ("edge", edge_fields)):
        for name in names:
            etree.SubElement(
                root, "key", {"id": f"{owner}_{name}", "for": owner, "attr.name": name, "attr.type": "string"}
            )
    graph = etree.SubElement(root, "graph", edgedefault="directed")
    for node_id, *values in map(_node, entities):
        add_data(etree.SubElement(graph, "node", id=node_id), "node_", _NODE_FIELDS[1:], values)
    for edge in map(_edge, relations):
        add_data(
            etree.SubElement(graph, "edge", source=edge[0], target=edge[3]), "edge_", edge_fields, (edge[2], *edge[5:])
        )
    files[0].write_bytes(etree.tostring(root, encoding="utf-8", xml_declaration=True))


def _csv(files: list[Path], entities: list[Entity], relations: list[Relation]) -> None:
    """For spreadsheets: with a byte order mark, and with no cell that would run as a formula."""
    for file, header, rows in zip(
        files, (_NODE_FIELDS, _EDGE_FIELDS), (map(_node, entities), map(_edge, relations)), strict=True
    ):
        safe = (["'" + cell if cell.startswith(tuple("=+-@\t\r")) else cell for cell in row] for row in rows)
        _write_rows(file, header, safe, "utf-8-sig")


def _neo4j(files: list[Path], entities: list[Entity], relations: list[Relation]) -> None:
    nodes = ((*_node(one), re.sub(r"\W", "_", one.type).title()) for one in entities)
    _write_rows(files[0], ("id:ID", *_NODE_FIELDS[1:], ":LABEL"), nodes, "utf-8")
    edges = ((edge[0], edge[3], re.sub(r"\W", "_", edge[2]).upper(), *edge[5:]) for edge in map(_edge, relations))
    header = (":START_ID", ":END_ID", ":TYPE", "directed:boolean", "tier", "quote", "document", "start:int", "end:int")
    _write_rows(files[1], header, edges, "utf-8")


def _write_rows(file: Path, header: Sequence[str], rows: Iterable[Sequence[str]], encoding: str) -> None:
    with file.open("w", encoding=encoding, newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(header)
        writer.writerows(rows)
