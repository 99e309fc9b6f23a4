from concurrent.futures import ThreadPoolExecutor

import pytest

from youju.errors import InvalidInput

pytestmark = pytest.mark.both

NOTES = {
    "罗什.md": "---\ntitle: 鸠摩罗什\naliases: [罗什]\n---\n鸠摩罗什是后秦时期的译经家。鸠摩罗什翻译了《金刚经》。",
    "僧肇.txt": "僧肇師從羅什。僧肇撰寫了《肇論》。",
    "玄奘.txt": "玄奘翻译了《心经》。玄奘没有翻译《法华经》。玄奘翻译了《楞严经》吗？相传玄奘翻译了《道德经》。",
    "alice.txt": "Alice Chen works for Acme Corp. Alice Chen was born in Boston.",
    "大师.txt": "星云大师创办了佛光山。大师常说要有欢喜心。",
}


@pytest.fixture
def graph(library, write):
    library.add(write(NOTES))
    return library.graph


def triples(relations):
    return {(one.subject.name, one.predicate, one.object.name) for one in relations}


def test_only_plain_statements_become_relations_each_with_its_quote(graph):
    (relation,) = graph.relations(source="玄奘.txt")
    assert (triples([relation]), relation.tier) == ({("玄奘", "translated", "心经")}, "B")
    assert NOTES["玄奘.txt"][relation.evidence[0].start : relation.evidence[0].end] == relation.evidence[0].quote
    assert ("Alice Chen", "works_for", "Acme Corp") in {(s, p, o.rstrip(".")) for s, p, o in triples(graph.relations())}


def test_scripts_and_aliases_are_one_entity(graph):
    assert graph.resolve("羅什").entity == graph.resolve("鸠摩罗什").entity
    assert ("鸠摩罗什", "taught", "僧肇") in triples(graph.relations(entity="鸠摩罗什", relation="taught"))
    assert [(one.quote, one.entity.name) for one in graph.mentions("僧肇.txt") if one.start == 4] == [
        ("羅什", "鸠摩罗什")
    ]


def test_a_title_is_never_the_person(graph, library):
    assert (graph.resolve("大师").entity.type, graph.resolve("星云大师").entity.type) == ("title", "person")
    with pytest.raises(InvalidInput, match="title"):
        library.review.merge("大师", "星云")


@pytest.mark.parametrize(
    ("query", "step", "name"),
    [
        ("ＡＬＩＣＥ chen", "exact", "Alice Chen"),
        ("摩罗什", "substring", "鸠摩罗什"),
        ("Chen Alice", "tokens", "Alice Chen"),
        ("我想了解佛光山的历史", "reverse", "佛光山"),
        ("Alise Chen", "fuzzy", "Alice Chen"),
    ],
)
def test_five_steps_of_resolution(graph, query, step, name):
    found = graph.resolve(query)
    assert (found.step, found.entity.name) == (step, name)


@pytest.mark.parametrize("query", ["玄宗", "量子力学", "Bob Chan", "ice", "？"])
def test_unrelated_name_resolves_to_nothing(graph, query):
    assert graph.resolve(query).entity is None


def test_namesakes_stay_apart(library, write):
    library.add(
        write(
            {"a.txt": "王明（1904—1974）是政治人物。王明生于安徽。", "b.txt": "王明（1961—2020）是画家。王明生于浙江。"}
        )
    )
    found = library.graph.resolve("王明")
    assert (found.entity, len(found.candidates)) == (None, 2)
    assert triples(library.graph.relations(entity="王明 (1961)", relation="born_in")) == {("王明", "born_in", "浙江")}


def test_walk_goes_layer_by_layer_and_path_quotes_each_step(graph):
    walked = {(one.entity.name, one.hops) for one in graph.neighbours("肇论", hops=3).neighbours}
    assert {("僧肇", 1), ("鸠摩罗什", 2), ("金刚经", 3)} <= walked
    (path,) = graph.path("肇论", "金刚经").paths
    assert [entity.name for entity in path.entities] == ["肇論", "僧肇", "鸠摩罗什", "金刚经"]
    assert [step.evidence[0].source for step in path.steps] == ["books/僧肇.txt", "books/僧肇.txt", "books/罗什.md"]
    assert graph.path("肇论", "Boston").paths == ()


def test_co_mention_is_a_weaker_link_and_no_relation(graph):
    tiers = {one.entity.name: one.relation.tier for one in graph.neighbours("玄奘").neighbours}
    assert (tiers["心经"], tiers["法华经"]) == ("B", "C")


def test_hub_does_not_flood_a_walk(library, write):
    rows = ["source,target", "甲,枢纽", "甲,乙", "乙,丙", *(f"枢纽,路人{number}" for number in range(100))]
    library.graph.import_(write({"edges.csv": "\n".join(rows)}) / "edges.csv")
    assert len(library.graph.neighbours("枢纽").neighbours) == 20
    second = [one.entity.name for one in library.graph.neighbours("甲", hops=2).neighbours if one.hops == 2]
    assert (second[0], len(second)) == ("丙", 2)


def test_deep_puts_the_graph_before_the_text(graph):
    findings = graph.deep("玄奘 翻译").findings
    assert findings[0].relation.object.name == "心经"


def test_rank_and_health_follow_changes(library, write):
    cliques = [f"{side}{a},{side}{b}" for side in "LR" for a in range(4) for b in range(a)]
    folder = write({"edges.csv": "\n".join(["source,target", *cliques, "L0,mid", "mid,R0"])})
    library.graph.import_(folder)
    ranking = library.graph.rank("bridge")
    assert (ranking.entities[0].entity.name, ranking.entities[0].degree) == ("mid", 2)
    community = {one.entity.name: one.community for one in ranking.entities}
    assert community["L1"] == community["L2"] != community["R1"]
    assert (library.graph.health().components, library.graph.health().relations_by_tier) == (1, {"A": 14})
    library.graph.import_(write({"edges.csv": "\n".join(["source,target", *cliques])}))
    assert library.graph.health().components == 2
    assert library.graph.rank("bridge").entities[0].bridge == 0


def test_collections_see_only_their_own_graph(library, write):
    library.add(write({"a.txt": "僧肇师从鸠摩罗什。"}, "open"), collection="open")
    library.add(write({"b.txt": "鸠摩罗什翻译了《金刚经》。"}, "closed"), collection="closed")
    assert library.graph.path("僧肇", "金刚经").paths
    visible = library.graph.of("open")
    assert [one.entity.name for one in visible.neighbours("僧肇", hops=3).neighbours] == ["鸠摩罗什"]
    assert (visible.resolve("金刚经").entity, visible.health().entities) == (None, 2)


def test_graph_can_be_left_out_and_built_later(library, write):
    folder = write(NOTES)
    library.add(folder, graph=False)
    assert library.graph.entities() == []
    library.add(folder)
    assert library.add(folder, graph=False).changed == 0
    assert library.graph.relations()


def test_user_patterns_add_a_kind_of_relation(library, write):
    folder = write({"a.txt": "玄奘校勘了《金刚经》。"})
    library.add(folder)
    kind = '[collated]\nzh = "校勘"\nen = "collated"\npatterns = ["<S:person> 校勘 [了] {O:work}"]\n'
    library.files.put("relations.toml", kind.encode())
    library.add(folder)
    assert triples(library.graph.relations(relation="校勘")) == {("玄奘", "collated", "金刚经")}
    assert library.ask("谁校勘了金刚经？").sentences[0].evidence[0].tier == "B"


def test_listed_names_are_mentions_in_sources_added_before(library, write):
    library.add(write({"a.txt": "他们讨论了无记空的问题。"}))
    library.graph.import_(write({"terms.txt": "無記空\n"}, "lists") / "terms.txt", type="concept")
    assert [(one.quote, one.entity.type) for one in library.graph.mentions("a.txt")] == [("无记空", "concept")]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        (
            "Where was the director of the film Silver Harbour born?",
            {
                "Silver Harbour": "Silver Harbour is a 1950 film directed by Anna Lindqvist.",
                "Anna Lindqvist": "Anna Lindqvist grew up in Uppsala and studied painting.",
                **{
                    f"Film {n}": f"The director of this film was born in a harbour town, number {n}." for n in range(20)
                },
            },
        ),
        (
            "白塔寺的创建者晚年住在什么地方？",
            {
                "白塔寺": "白塔寺由高僧释慧明创建，香火很盛。",
                "释慧明": "释慧明退隐于天台山，不再见客。",
                **{f"杂记{n}": f"这座寺的创建者不详，他晚年住在第{n}村。" for n in range(20)},
            },
        ),
    ],
)
def test_search_hops_to_a_passage_that_shares_no_word_with_the_question(library, write, question, rows):
    library.add(write({"a.jsonl": [{"id": title, "title": title, "text": text} for title, text in rows.items()]}))
    assert [hit.source for hit in library.search(question, limit=2)] == list(rows)[:2]


def test_namesakes_in_one_source_stay_apart(library, write):
    text = "John Smith (1901–1980) was born in London.\n\nJohn Smith (1580–1631) was born in Willoughby."
    library.add(write({"a.txt": text}))
    born = {(one.subject.detail, one.object.name) for one in library.graph.relations(relation="born_in")}
    assert born == {("1901", "London"), ("1580", "Willoughby")}


@pytest.mark.parametrize(
    "doubted",
    [
        "Suppose Carl West was born in Leeds.",
        "Carl West was born in Leeds, according to an unreliable source.",
        "Carl West was born in Leeds. This is untrue.",
        "In the novel, Carl West was born in Leeds.",
        "唐文龙出生于西安。此说不确。",
        "在小说中，唐文龙出生于西安。",
    ],
)
def test_supposed_fictional_and_retracted_statements_are_no_relations(library, write, doubted):
    library.add(write({"doubted.txt": doubted, "plain.txt": "Carl West was born in Leeds.\n\n唐文龙出生于西安。"}))
    assert (len(library.graph.relations(source="plain.txt")), library.graph.relations(source="doubted.txt")) == (2, [])


@pytest.mark.folder
def test_a_very_long_source_keeps_its_relations_and_their_places(library, write):
    filler = "It rained. " * 230_000
    library.add(write({"long.txt": f"僧肇师从鸠摩罗什。\n{filler}\n玄奘翻译了《心经》。"}))
    text, relations = library.source("long.txt").text, library.graph.relations()
    assert {(one.subject.name, one.object.name) for one in relations} == {("鸠摩罗什", "僧肇"), ("玄奘", "心经")}
    spans = [*library.graph.mentions("long.txt"), *(one.evidence[0] for one in relations)]
    assert {"僧肇", "玄奘", "玄奘翻译了《心经》。"} <= {one.quote for one in spans}
    assert all(text[one.start : one.end] == one.quote for one in spans)


def test_names_in_short_sentences_side_by_side_are_not_mentioned_together(library, write):
    library.add(write({"a.txt": "王大年生于北京。李小山生于南京。"}))
    assert [one.entity.name for one in library.graph.neighbours("王大年").neighbours] == ["北京"]


def test_reports_that_readers_share_are_never_older_than_their_request(library, graph):
    before, stored = graph.health().sources, []

    def keep_reading():
        while (known := len(stored)) < 12:
            assert graph.health().sources >= before + known

    with ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(keep_reading) for _ in range(4)]
        for number in range(12):
            stored.append(library.receive(f"{number}.txt", iter([f"僧肇撰寫了《肇論{number}》。".encode()])))
    assert [reader.exception() for reader in readers] == [None] * 4
    assert graph.health().entities == len(graph.entities())
