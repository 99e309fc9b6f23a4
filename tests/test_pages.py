import os
import re
import subprocess
import sys
import time

import pytest
import yaml
from backends import on_disk
from fake_trilium import TOKEN, Trilium
from hypothesis import given
from hypothesis import strategies as st

from youju.errors import UnknownEntity, YoujuError
from youju.pages.profile import as_text, parse

pytestmark = pytest.mark.both

DEFINITION = "玄奘是唐代的译经僧人，生于洛州缑氏。"
BOOKS = {
    "玄奘.md": f"# 玄奘\n\n{DEFINITION}玄奘翻译了《心经》，流传很广。",
    "窥基.md": "# 窥基\n\n窥基是唐代的僧人，他撰写了《成唯识论述记》。",
}
MARKUP = "<img src=x onerror=alert(1)> [[x]] [a](http://evil.example)"


@pytest.fixture
def books(library, write):
    library.add(folder := write(BOOKS))
    return folder


@pytest.fixture
def marked_up(library, write):
    rows = [{"subject": f"../甲{MARKUP}", "predicate": "runOnNoteChange", "object": "CON"}]
    library.graph.import_(write({"edges.jsonl": rows}, "graph") / "edges.jsonl")


def test_a_page_has_three_lines_triples_mentions_and_backlinks(library, books):
    page = library.pages().page("玄奘")
    assert page.profile.text == f"【类型】人物\n【别名】\n【说明】{DEFINITION}"
    assert page.profile.evidence[0].quote == DEFINITION
    assert ("translated", "心经", "B") in [(one.predicate, one.object.name, one.tier) for one in page.relations]
    assert [one.source for one in page.mentions] == ["books/玄奘.md"]
    assert [one.name for one in library.pages().page("心經").backlinks] == ["玄奘"]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (
            "[类型] 服务器\r\n[别名]：a · b\r\n【說明】见 [别名] 一节",
            {"type": "服务器", "aliases": "a · b", "description": "见 [别名] 一节"},
        ),
        ("【类型】人物【说明】僧人", {"type": "人物", "description": "僧人"}),
        ("只有一句话", {"description": "只有一句话"}),
        ("", {}),
    ],
)
def test_parsing_accepts_half_width_brackets_and_missing_lines(text, fields):
    assert parse(text) == fields


@given(st.lists(st.sampled_from(["【说明】", "[类型]", "【别名", "】", "\n", " ", "甲"])).map("".join))
def test_any_description_survives_the_three_lines(description):
    assert parse(as_text("person", ("乙",), description))["description"] == " ".join(description.split())


def test_a_machine_s_addresses_are_its_aliases_and_a_memory_s_entities_stay_in_scope(library, write, tmp_path):
    library.add(write({"ops.md": "nimbus（nimbus.example.com，192.0.2.5）是我们的备份服务器。"}))
    assert library.pages().page("nimbus").profile.aliases == ("192.0.2.5", "nimbus.example.com")
    here, there = (library.memory.of(project=tmp_path / name) for name in "ab")
    saved = here.store("Trilium 运行在 cirrus 服务器上，cirrus 的地址是 192.0.2.9。")
    page = library.pages(memories=here).page("cirrus")
    assert (page.profile.aliases, [str(one) for one in page.relations]) == (("192.0.2.9",), ["cirrus —hosts→ Trilium"])
    library.pages(memories=here).edit("cirrus", "zzqx 的机器")
    for pages in (library.pages(), library.pages(memories=there)):
        with pytest.raises(UnknownEntity):
            pages.page("cirrus")
    here.erase(saved.id)
    assert not any(word in on_disk(library) for word in (b"cirrus", b"zzqx"))


def test_a_model_describes_once_and_again_only_when_the_evidence_changes(library, books, write, model):
    model.script["describe"] = [{"description": "玄奘是唐代的译经僧人。玄奘还发明了指南针，并且远航到美洲。"}]
    pages = library.pages()
    assert (pages.page("玄奘").profile.description, pages.page("玄奘").profile.origin) == (
        "玄奘是唐代的译经僧人。",
        "model",
    )
    library.add(
        write({"玄奘.md": BOOKS["玄奘.md"] + "\n\n那一年的冬天格外寒冷，河水都结了冰。", "别的.md": "与此无关的一篇。"})
    )
    assert (pages.page("玄奘").profile.origin, len(model.calls)) == ("model", 1)
    library.add(write({"玄奘.md": "# 玄奘\n\n玄奘是一位旅行家，到过很多国家。"}))
    assert (pages.page("玄奘").profile.description, pages.page("玄奘").profile.origin) == (
        "玄奘是一位旅行家，到过很多国家。",
        "rule",
    )
    assert len(model.calls) == 2


def test_refresh_is_capped_and_force_redoes_all_but_a_person_s_edit(library, books, model):
    model.script["describe"] = [{"description": "玄奘是唐代的译经僧人。"}]
    pages = library.pages()
    pages.edit("窥基", "[说明]慈恩大师")
    first = pages.refresh(limit=2)
    pages.refresh()
    calls = len(model.calls)
    assert (first.usage.calls, first.left, pages.refresh().usage.calls) == (2, calls - 2, 0)
    assert pages.refresh(force=True).usage.calls == calls
    assert pages.page("窥基").profile.text == "【类型】人物\n【别名】\n【说明】慈恩大师"
    assert pages.edit("窥基", "").profile.origin == "rule"


@pytest.mark.parametrize("html", [False, True])
def test_an_export_rewrites_only_what_changed_keeps_edits_and_is_never_evidence(library, books, write, html):
    vault, suffix = books / "vault", ".html" if html else ".md"
    write({f"vault/entities/心经{suffix}": "我自己的笔记"})
    first = library.pages().export(vault, html=html)
    assert [path.endswith(f"心经{suffix}") for path in first.kept] == [True]
    assert library.pages().export(vault, html=html).written == 0
    edited = vault / os.fsdecode(f"entities/玄奘{suffix}".encode())
    edited.write_text(mine := edited.read_text("utf-8") + "补一句。", encoding="utf-8")
    (books / "窥基.md").unlink()
    assert (library.add(books).added, library.search("窥基")) == (1, [])
    second = library.pages().export(vault, html=html)
    assert (second.written, len(second.kept), edited.read_text("utf-8")) == (1, 2, mine)
    assert not any("窥基" in path.read_text("utf-8") for path in vault.rglob(f"*{suffix}"))


def test_a_vault_s_links_all_resolve_and_markup_stays_text(library, books, marked_up, tmp_path, youju):
    for options in ((), ("--html",)):
        assert youju("pages", "export", tmp_path / "out", *options).returncode == 0
    notes = {os.fsencode(path.stem).decode(): path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.md")}
    links = [link.partition("|")[0] for text in notes.values() for link in re.findall(r"(?<!\\)\[\[(.+?)\]\]", text)]
    assert "心经" in links
    assert set(links) <= notes.keys()
    assert "- **玄奘** —translated→ [[心经]] (B)" in notes["玄奘"]
    assert yaml.safe_load(notes["玄奘"].split("---")[1]) == {"aliases": []}
    assert not any(re.search(r"(?<!\\)<img|\]\(http:", text) for text in notes.values())
    pages = [path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.html")]
    assert (any("&lt;img" in text for text in pages), any("<img" in text for text in pages)) == (True, False)


@pytest.fixture
def trilium():
    fake = Trilium()
    yield fake
    fake.close()


def sync(library, trilium, **options):
    return library.pages().sync_trilium(trilium.url, TOKEN, **options)


def mirrored(trilium):
    own = {
        id_: sorted((one["name"], one["value"]) for one in trilium.of(id_) if one["name"] != "internalLink")
        for id_ in trilium.notes
    }
    return {id_: (note, own[id_]) for id_, note in trilium.notes.items()}


def test_trilium_gets_links_relations_and_keys_and_a_second_run_writes_nothing(library, books, marked_up, trilium):
    assert (sync(library, trilium, dry_run=True).created > 0, trilium.writes) == (True, [])
    created = sync(library, trilium).created
    person, work = trilium.titled("玄奘"), trilium.titled("心经")
    assert (
        f'<strong>玄奘</strong> —translated→ <a class="reference-link" href="#root/{work}">'
        in trilium.notes[person]["content"]
    )
    assert {"syncKey", "yj_translated"} <= {one["name"] for one in trilium.of(person)}
    assert "runOnNoteChange" not in {one["name"] for one in trilium.attributes.values()}
    assert not any("<img" in note["content"] for note in trilium.notes.values())
    writes = len(trilium.writes)
    assert (sync(library, trilium).unchanged, len(trilium.writes)) == (created, writes)


def test_a_sync_that_fails_at_any_write_resumes_to_the_same_end(library, books, write):
    def run(fail_at):
        library.add(write(BOOKS))
        fake = Trilium()
        for text in (None, "# 玄奘\n\n玄奘是一位旅行家，他撰写了《大唐西域记》。"):
            if text:
                library.add(write({"玄奘.md": text}))
            fake.fail_from = fail_at if fail_at is not None and fail_at >= len(fake.writes) else None
            try:
                sync(library, fake)
            except YoujuError:
                fake.fail_from = fail_at = None
                assert sync(library, fake).kept == []
        fake.close()
        return mirrored(fake), len(fake.writes)

    expected, writes = run(None)
    assert [at for at in range(writes) if run(at)[0] != expected] == []


def test_people_s_notes_are_never_lost_and_flow_back_but_mirrors_never_do(library, books, trilium):
    trilium.add("mine", "root", "读书笔记", "<p>窥基的<b>因明</b>之学值得细读。</p>")
    sync(library, trilium)
    trilium.add("filed", trilium.titled("窥基"), "旁注", "<p>夹在镜像下面的旁注。</p>")
    trilium.notes[trilium.titled("心经")]["content"] = "<p>有人改写过。</p>"
    library.remove("窥基.md")
    report = sync(library, trilium, notes="root")
    assert (report.kept, report.notes.added) == (["心经"], 2)
    assert {one.title for one in library.sources(collection="trilium")} == {"读书笔记", "旁注"}
    assert "filed" in trilium.notes
    assert "成唯识论" not in repr(trilium.notes)
    del trilium.notes["mine"]
    assert (sync(library, trilium, notes="root").notes.removed, library.search("因明")) == (1, [])


def test_the_command_watches_and_names_a_wrong_token(library, books, write, trilium, youju, monkeypatch):
    done = youju("pages", "trilium", "--url", trilium.url, TRILIUM_TOKEN="wrong")
    assert (done.returncode, "401" in done.stderr, "wrong" in done.stderr) == (2, True, False)
    monkeypatch.setenv("TRILIUM_TOKEN", TOKEN)
    command = [sys.executable, "-m", "youju", "pages", "trilium", "--url", trilium.url, "--watch", "--every", "0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as watching:
        watching.stdout.readline()
        library.add(write({"义净.md": "# 义净\n\n义净是唐代的僧人，他翻译了《金光明经》。"}))
        deadline = time.monotonic() + 60
        while "义净" not in [note["title"] for note in list(trilium.notes.values())] and time.monotonic() < deadline:
            time.sleep(0.1)
        watching.kill()
    assert trilium.titled("义净")


def test_an_edit_keeps_the_lines_it_does_not_give_and_its_aliases_find_the_page(library, books):
    pages = library.pages()
    pages.edit("玄奘", "我的说明")
    assert pages.edit("玄奘", "【别名】唐三藏").profile.text == "【类型】人物\n【别名】唐三藏\n【说明】我的说明"
    assert pages.page("唐三藏").entity.name == "玄奘"
    pages.edit("窥基", "【别名】唐三藏")
    with pytest.raises(UnknownEntity, match=r"玄奘.*窥基"):
        pages.page("唐三藏")
    assert pages.edit("玄奘", "【类型】僧人", whole=True).profile.description == DEFINITION
    assert pages.page("唐三藏").entity.name == "窥基"


def test_an_alias_finds_a_remembered_entity_and_is_erased_with_it(library):
    saved, pages = library.memory.store("Trilium 运行在 cirrus 服务器上。"), library.pages(memories=library.memory)
    pages.edit("cirrus", "【别名】zzqx")
    assert pages.page("zzqx").entity.name == "cirrus"
    library.memory.erase(saved.id)
    assert b"zzqx" not in on_disk(library)


def test_a_description_is_a_defining_sentence_or_none(library, write):
    library.add(write({"目录.txt": "藥師琉璃光如來本願功德經一卷唐玄奘譯\n\n玄奘翻译了《心经》。"}))
    page = library.pages().page("玄奘")
    assert (page.profile.description, bool(page.relations)) == ("", True)
    library.add(write({"杂记.txt": DEFINITION}))
    assert library.pages().page("玄奘").profile.description == DEFINITION


@pytest.mark.parametrize("html", [False, True])
def test_an_export_shows_a_source_s_wiki_links_as_plain_names(library, write, tmp_path, html):
    library.add(write({"僧肇.md": "# 僧肇\n\n僧肇是[[鸠摩罗什#生平]]的弟子，生于[[长安城|长安]]。"}))
    library.pages().export(tmp_path / "out", html=html)
    text = next((tmp_path / "out/entities").glob(os.fsdecode("僧肇.*".encode()))).read_text("utf-8")
    assert text.count("僧肇是鸠摩罗什的弟子，生于长安。") > 1
    assert ("[[" if html else "\\[") not in text
