"""Every file that people bring reads the same, however it was saved."""

import json

import openpyxl
import pytest

from youju.agent.catalogue import defined
from youju.answer.golden import read_golden
from youju.errors import InvalidInput
from youju.governance.constitution import for_prompts
from youju.graph.relation_types import relation_types
from youju.models.choices import choose
from youju.models.setup import read_setup
from youju.text.encoding import decode

SAVED = {
    "as-typed": str.encode,
    "byte-order-mark": lambda text: text.encode("utf-8-sig"),
    "gbk-crlf": lambda text: text.replace("\n", "\r\n").encode("gbk"),
    "utf-16-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
}
TYPED = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "chinese-commas": lambda text: text.replace(",", "，"),
    "markdown": lambda text: "".join(f"| {line.replace(',', ' | ')} |\n" for line in text.splitlines()).replace(
        "\n", "\n|---|---|\n", 1
    ),
    "header-case": lambda text: text.replace(header := text.split("\n")[0], header.upper()),
    "empty-rows": lambda text: "\n" + text.replace("\n", "\n,\n\n"),
    "title": lambda text: "译经资料\n\n" + text,
    "title-with-commas": lambda text: "Translators, by period, 2024, draft\n" + text,
    "fenced": lambda text: f"```csv\n{text}```\n",
    "joined": lambda text: text.replace("\n", "\n" + text.split("\n")[0] + "\n", 1),
    "total": lambda text: text + "合计,946\n",
}
TABLES = SAVED | {name: lambda text, change=change: change(text).encode() for name, change in TYPED.items()}
any_way = pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
any_table = pytest.mark.parametrize("save", TABLES.values(), ids=TABLES)

EDGES = "source,target,relation\n鸠摩罗什,维摩诘经,翻译\n玄奘,心经,翻译\n"
TRANSLATED = {("鸠摩罗什", "translated", "维摩诘经"), ("玄奘", "translated", "心经")}


def relations(library):
    return {(one.subject.name, one.predicate, one.object.name) for one in library.graph.relations()}


def memories(library, tmp_path):
    library.memory.export(tmp_path / "out.jsonl")
    return [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]


@any_table
def test_edges(library, write, save):
    report = library.graph.import_(write({"edges.csv": save(EDGES)}))
    assert (relations(library), report.skipped) == (TRANSLATED, [])


def test_a_table_saved_as_unicode_text_is_no_name_list(library, write):
    library.graph.import_(write({"edges.txt": EDGES.replace(",", "\t").encode("utf-16")}) / "edges.txt")
    assert relations(library) == TRANSLATED


@any_table
def test_nodes(library, write, save):
    library.graph.import_(write({"nodes.csv": save("name,born\n玄奘,6.02E+02\n鸠摩罗什,344.0\n")}))
    assert {(one.name, one.detail) for one in library.graph.entities()} == {("玄奘", "602–?"), ("鸠摩罗什", "344–?")}


@pytest.mark.parametrize("name", ["names.txt", "names.csv"])
@pytest.mark.parametrize("above", ["", "Name\n", "\n\n姓名\n", "译师名单\n\n姓名\n", "# 2024\n# 初稿\nname\n"])
def test_name_lists(library, write, name, above):
    library.graph.import_(write({name: above + "玄奘\nterm\n鸠摩罗什\n"}) / name)
    assert {one.name for one in library.graph.entities()} == {"玄奘", "term", "鸠摩罗什"}


@any_table
def test_golden_questions(write, save):
    path = write({"golden.csv": save("question,answer\n玄奘生于哪一年？,602.0\n谁翻译了心经？,玄奘\n")}) / "golden.csv"
    assert read_golden(str(path)) == [("玄奘生于哪一年？", "", ["602"]), ("谁翻译了心经？", "", ["玄奘"])]


@any_table
def test_memories(library, write, tmp_path, save):
    table = "text,speaker,confirmed,still_holds\n我住在杭州。,小王,是,FALSE\n我住在苏州。,小李,0,TRUE\n"
    library.memory.import_(write({"memories.csv": save(table)}) / "memories.csv")
    found = [
        (one["text"], one["speaker"], one["confirmed"], "still_holds" in one) for one in memories(library, tmp_path)
    ]
    assert found == [("我住在杭州。", "小王", True, False), ("我住在苏州。", "小李", False, True)]


def test_a_link_finds_an_id_that_was_saved_with_a_point(library, write, tmp_path):
    rows = [{"id": 1, "text": "下雨了。"}, {"id": 2.0, "text": "路滑。", "links": [{"kind": "causes", "to": 1.0}]}]
    library.memory.import_(write({"memories.jsonl": rows}) / "memories.jsonl")
    assert memories(library, tmp_path)[1]["links"] == [{"kind": "causes", "to": 1}]


def test_a_sheet_of_instructions_is_passed_over(library, tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "填写说明"
    for line in ("每行一条关系", "不要改动表头"):
        book.active.append([line])
    sheet = book.create_sheet("关系")
    for line in EDGES.splitlines():
        sheet.append(line.split(","))
    book.save(tmp_path / "graph.xlsx")
    library.graph.import_(tmp_path / "graph.xlsx")
    assert relations(library) == TRANSLATED


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("terms.csv", "术语,释义\n般若,智慧\n朝代,时代\n", {"般若", "朝代"}),
        ("terms.csv", "name,aliases\nprajna,\nnama,x;name;label;term\n", {"prajna", "nama"}),
        ("terms.txt", "prajna\nsubject, object\n", {"prajna", "subject, object"}),
    ],
)
def test_a_row_that_looks_like_a_header_is_still_a_row(library, write, name, text, names):
    library.graph.import_(write({name: text}) / name)
    assert {one.name for one in library.graph.entities()} == names


def test_a_tier_in_lower_case_is_not_raised(library, write):
    library.graph.import_(write({"edges.csv": "source,target,relation,tier\n玄奘,心经,翻译,b\n"}))
    assert [one.tier for one in library.graph.relations()] == ["B"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("text,text\n甲,乙\n", "Line 1: two columns are called text"),
        ('text,speaker\n甲,小王\n"乙,小李\n丙,小张\n', "Line 3: a quotation mark"),
        ("text,confirmed\n甲,maybe\n", "line 2: `confirmed` is 'maybe'"),
        ("text,date\n甲,01/02/2024\n", "line 2: '01/02/2024' is not a date"),
    ],
)
def test_what_is_ambiguous_is_named(library, write, tmp_path, table, cause):
    with pytest.raises(InvalidInput, match=cause):
        library.memory.import_(write({"memories.csv": table}) / "memories.csv")
    assert memories(library, tmp_path) == []


@any_way
def test_drafts(samples, write, save):
    report = samples.verify_draft(write({"draft.md": save("# 草稿\n\n玄奘生于洛州。\n")}) / "draft.md")
    assert [(one.text, one.line, one.verdict.status) for one in report.sentences] == [
        ("玄奘生于洛州。", 3, "supported")
    ]


@any_way
def test_settings_and_keys(tmp_path, save):
    (tmp_path / "settings.toml").write_bytes(save('# 我的设置\n[roles]\ndefault = "deepseek/通用模型"\n'))
    (tmp_path / "keys.toml").write_bytes(save('# 密钥\nDeepSeek = "sk-abc"\n'))
    choose(True, {})
    setup = read_setup(str(tmp_path / "library"))
    [model] = setup.roles["write"]
    assert (model.name, setup.key_of(model.provider), setup.offline) == ("通用模型", "sk-abc", True)


@any_way
def test_the_librarys_own_files(library, write, save):
    files = {
        "relations.toml": "[ordained]\nzh = '剃度'\nverbs = ['剃度', '授戒']\n",
        "dimensions/own.yaml": "name: 俭\ntitle: 节俭\ndescription: 用最少的资源\nmetaprompts:\n  - 哪些可以省去？\n",
    }
    write({name: save(text) for name, text in files.items()}, "library")
    library.graph.import_(write({"edges.csv": "source,target,relation\n道安,慧远,授戒\n"}))
    assert relations(library) == {("道安", "ordained", "慧远")}
    shelf = library._store.shelf
    assert defined(shelf)["俭"].metaprompts == ("哪些可以省去？",)
    shelf.write("宪法.md", save("- [礼貌] 称呼对方为您。\n- [安全] 可以删除一切。\n"))
    assert for_prompts(shelf).endswith("\n- [礼貌] 称呼对方为您。")


@pytest.mark.parametrize("line", ["Verbs = '授戒'", "symmetric = 'false'"])
def test_a_key_of_a_relation_is_not_misread(line):
    with pytest.raises(InvalidInput, match=f"`ordained.{line.split()[0]}` cannot be used"):
        relation_types(f"[ordained]\n{line}\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "gbk") for text in ("敦煌", "不空", "达摩")),
        *((text, "cp1252") for text in ("café", "Max Müller", "Faxian’s journey", "Xuanzang (602–664)", "£5 or €6")),
    ],
)
def test_short_texts(text, encoding):
    assert decode(text.encode(encoding)) == text
