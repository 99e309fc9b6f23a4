import csv
import json

import openpyxl
import pytest
import rustworkx

from youju import Library
from youju.errors import InvalidInput

pytestmark = pytest.mark.both

NODES = "id,name,dynasty,birth,death\n1,道安,東晉,312,385\n2,慧遠,東晉,334,416\n3,慧遠,隋,523,592\n4,法上,北齊,0,0\n"
EDGES = "source_id,source,target_id,target,desc\n1,道安,2,慧遠,道安  is teacher of 慧遠\n3,慧遠,4,法上,法上 is teacher of 慧遠\n1,道安,4,法上,\n"


def stated(library):
    return {(str(one.subject), one.predicate, str(one.object), one.tier) for one in library.graph.relations()}


def test_network_keeps_namesakes_direction_and_rows_as_evidence(library, write):
    folder = write({"nodes.csv": NODES, "edges.csv": EDGES})
    assert library.graph.import_(folder).relations == 3
    assert stated(library) == {
        ("道安", "taught", "慧遠 (東晉 334–416)", "A"),
        ("法上", "taught", "慧遠 (隋 523–592)", "A"),
        ("道安", "associated_with", "法上", "A"),
    }
    for relation in library.graph.relations():
        evidence = relation.evidence[0]
        assert library.source(evidence.source).text[evidence.start : evidence.end] == evidence.quote
        assert relation.directed == (relation.predicate == "taught")
    assert library.graph.import_(folder).files_changed == 0
    assert library.search("teacher") == []
    library.remove(folder)
    assert library.graph.entities() == []


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("g.csv", "師承表\r\n\r\n起點;關係;終點\r\n慧远;是…的弟子;道安\r\n".encode("gb18030"), {}),
        ("g.TSV", "Subject\tPredicate\tObject\n道安\tteacher of\t慧远\n".encode("utf-16"), {}),
        ("g.jsonl", [{"head": "慧远", "relation": "师从", "tail": "道安"}], {}),
        ("g.csv", "甲,乙,何事\n道安,慧远,taught\n", {"source": "甲", "target": "乙", "relation": "何事"}),
    ],
)
def test_one_edge_however_it_is_saved(library, write, name, content, columns):
    library.graph.import_(write({name: content}) / name, columns=columns)
    assert stated(library) == {("道安", "taught", "慧远", "A")}


def test_workbook_with_a_sheet_of_nodes_and_one_of_edges(library, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in (
        (book.active, [["Source", "Target", "Type"], [1, 2, "Undirected"]]),
        (book.create_sheet(), [["Id", "Label"], [1, "道安"], [2, "慧远"]]),
    ):
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "g.xlsx")
    library.graph.import_(tmp_path / "g.xlsx")
    assert stated(library) == {("道安", "associated_with", "慧远", "A")}


def test_unknown_headers_are_named_and_nothing_is_imported(library, write):
    with pytest.raises(InvalidInput, match="甲, 乙"):
        library.graph.import_(write({"a.csv": EDGES, "b.csv": "甲,乙\n道安,慧远\n"}))
    assert library.sources() == []


PACKAGE = {
    "corpus/documents.jsonl": [
        {"document_id": "D1", "title": "开山", "book_title": "全集", "text_path": "corpus/texts/1.txt"},
        {"document_id": "D2", "title": "外面", "text_path": "../secret.txt"},
    ],
    "corpus/texts/1.txt": "一九六七年，云山在此地开了白塔寺的山门。\n给人欢喜，就是修行。",
    "graph/entities.csv": "entity_id,name,entity_type\nE1,云山,Person\nE2,白塔寺,Organization\nE3,青龙寺,Organization\n",
    "graph/aliases.csv": "alias,entity_id\n今觉,E1\n",
    "graph/relations.csv": "relation_id,source_id,relation_type,relation_label,target_id\nR1,E1,FOUNDED,创办,E2\nR2,E1,FOUNDED,创办,E3\n",
    "graph/relation_evidence.csv": "relation_id,document_id,text\nR1,D1,雲山在此地開了白塔寺的山門\nR2,D1,云山创办青龙寺\n",
    "graph/claims.csv": "claim_id,text\nC1,修行在于给人欢喜\n",
    "graph/claim_relations.csv": "source_id,relation_label,target_id\nC1,主张者,E1\n",
    "graph/claim_evidence.csv": 'claim_id,document_id,text\nC1,D1,"给人欢喜，就是修行。"\n',
}


def test_package_quotes_are_located_and_a_missing_one_waits_uncited(library, write):
    write({"secret.txt": "不应读入。"}, "outer")
    folder = write(PACKAGE, "outer/package")
    report = library.graph.import_(folder)
    assert (report.documents, report.quotes_not_found, len(report.skipped)) == (1, 1, 1)
    relations = {one.object.name: one for one in library.graph.relations(entity="今觉")}
    assert {name: one.tier for name, one in relations.items()} == {"白塔寺": "A", "修行在于给人欢喜": "B"}
    assert (relations["白塔寺"].evidence[0].source, relations["白塔寺"].evidence[0].start) == ("D1", 6)
    assert [item.kind for item in library.review.waiting()] == ["missing_quote"]
    again = library.graph.import_(folder)
    assert (again.files_changed, again.documents, len(library.review.waiting())) == (0, 0, 1)


def test_exports_open_in_other_tools_and_csv_comes_back_with_its_tiers(new_place, library, write, tmp_path):
    folder = write({"a.txt": "玄奘翻译了《心经》。"})
    library.add(folder)
    library.graph.import_(write({"g.csv": "source,relation,target\n=1+1,founded,<b>&寺\n"}, "curated"))
    (graph,) = rustworkx.read_graphml(str(library.graph.export(tmp_path / "g.graphml")[0]))
    assert {node["name"] for node in graph.nodes()} == {"玄奘", "心经", "=1+1", "<b>&寺"}
    assert len(json.loads(library.graph.export(tmp_path / "g.json")[0].read_bytes())["relations"]) == 2
    assert ":START_ID,:END_ID,:TYPE" in library.graph.export(tmp_path / "neo", "neo4j")[1].read_text(encoding="utf-8")
    for file in library.graph.export(tmp_path / "tables"):
        cells = [cell for row in csv.reader(file.read_text(encoding="utf-8-sig").splitlines()) for cell in row]
        assert "'=1+1" in cells
    with pytest.raises(InvalidInput, match="exists"):
        library.graph.export(tmp_path / "tables")
    with Library(new_place()) as other:
        other.add(folder, graph=False)
        other.graph.import_(tmp_path / "tables")
        assert stated(other) == stated(library)


def test_ids_belong_to_their_own_folder(library, write):
    edges = "source_id,target_id,relation\n1,2,taught\n"
    one = write({"nodes.csv": "id,name\n1,道安\n2,慧远\n", "edges.csv": edges}, "one")
    library.graph.import_(one, write({"nodes.csv": "id,name\n1,玄奘\n2,窥基\n", "edges.csv": edges}, "two"))
    assert stated(library) == {("道安", "taught", "慧远", "A"), ("玄奘", "taught", "窥基", "A")}


def test_a_bare_noun_gets_a_direction_only_from_the_types(library, write):
    nodes = "name,type,id\n心经,work,心经\n玄奘,person,玄奘\n"
    library.graph.import_(write({"n.csv": nodes, "e.csv": "主体,关系,客体\n心经,译者,玄奘\n苏轼,父亲,苏洵\n"}))
    assert stated(library) == {("玄奘", "translated", "心经", "A"), ("苏轼", "父亲", "苏洵", "A")}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "n.csv",
            "姓名,朝代,生年\n慧远,东晋,约334\n慧远,隋,523\n孔丘,,前551\n",
            {"慧远 (东晋 334–?)", "慧远 (隋 523–?)", "孔丘"},
        ),
        ("n.txt", "姓名\n# 东晋\n- 法显\n1. 道安（东晋）\n2. 道安（北周）\n", {"法显", "道安 (东晋)", "道安 (北周)"}),
        ("n.csv", "法显\n道安\n", {"法显", "道安"}),
        (
            "g.json",
            '{"nodes": [{"id": 1, "name": "法显"}],\n"links": [{"source": 1, "target": "道安"}]}',
            {"法显", "道安"},
        ),
    ],
)
def test_lists_of_names(library, write, name, content, expected):
    library.graph.import_(write({name: content}) / name)
    assert set(map(str, library.graph.entities())) == expected


def test_an_answer_words_a_row_as_its_relation_and_quotes_the_row(library, write, youju):
    library.graph.import_(write({"edges.csv": "source,relation,target\n道安,taught,慧远\n"}))
    (sentence,) = library.ask("Who taught 慧远?").sentences
    row = "| source: 道安 | relation: taught | target: 慧远 |"
    assert (sentence.wording, sentence.evidence[0].quote) == ("道安 —taught→ 慧远", row)
    first, second, *_ = youju("ask", "Who taught 慧远?").stdout.splitlines()
    assert (first, row in second) == ("[1] 道安 —taught→ 慧远", True)
