import asyncio
import os
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import pytest

from youju import extras
from youju.errors import InvalidInput, MissingExtra
from youju.langchain import YoujuRetriever

ROOT = Path(__file__).parents[1]
BOOKS = {"a.txt": "序言。\n玄奘翻译了《心经》。玄奘生于洛州。", "b.txt": "鸠摩罗什翻译了《金刚经》。"}


@contextmanager
def without(*modules):
    with pytest.MonkeyPatch.context() as patch:
        for module in modules:
            patch.setitem(sys.modules, module, None)
        yield


def test_every_extra_that_an_error_names_exists_and_is_in_all_and_in_the_manual():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    names, manual = get_args(extras.Extra), (ROOT / "docs/install.md").read_text(encoding="utf-8")
    assert declared["all"] == [f"youju[{','.join(names)}]"]
    assert [name for name in names if name not in declared or f"| `{name}` |" not in manual] == []


def test_the_graph_is_ranked_by_degree_until_its_extra_is_installed(library, write):
    library.add(write(BOOKS))
    with without("rustworkx", "numpy"):
        ranking = library.graph.rank()
        assert (ranking.by, ranking.entities[0].entity.name, ranking.entities[0].pagerank) == ("degree", "玄奘", None)
        assert (library.graph.health().components, len(library.graph.path("心经", "洛州").paths)) == (2, 1)
        with pytest.raises(MissingExtra, match=r'pip install "youju\[metrics\]"'):
            library.graph.rank("pagerank")
    assert library.graph.rank().by == "pagerank"
    assert library.graph.rank("degree").entities[0].pagerank > 0.2


def test_without_the_vectors_extra_a_model_works_and_vectors_are_kept(library, write, model):
    model.script["embed"] = [[[1.0, 0.0], [0.0, 1.0]]]
    library.add(write(BOOKS))
    library.models.embed()
    with without("usearch", "numpy"):
        with pytest.raises(MissingExtra, match=r"youju\[vectors\]"):
            library.models.embed(replace=True)
        hits = library.search("心经")
        assert (hits[0].source, "youju[vectors]" in hits.note) == ("books/a.txt", True)
        assert [probe.ok for probe in library.models.probe()] == [True]
    assert library.graph.health().vectors == 2


def test_a_local_embedder_names_its_extra(library, write, configure):
    configure('[roles]\nembed = "local/any"')
    library.add(write(BOOKS))
    with without("sentence_transformers"), pytest.raises(MissingExtra, match=r"youju\[embed\]"):
        library.models.embed()


def test_the_retriever_gives_exact_quotes_with_their_place(library, write):
    library.add(write(BOOKS), collection="译经")
    library.add(write({"c.txt": "义净翻译了《药师经》。"}, "other"), collection="其他")
    retriever = YoujuRetriever(library=library, collection="译经")
    documents = retriever.invoke("翻译")
    assert {one.metadata["place"] for one in documents} == {"books/a.txt, line 2", "books/b.txt, line 1"}
    for one in documents:
        text = library.source(one.metadata["source"]).text
        assert text[one.metadata["start"] : one.metadata["end"]] == one.page_content
    assert asyncio.run(retriever.ainvoke("翻译")) == documents
    assert retriever.invoke("翻译", k=1) == asyncio.run(retriever.ainvoke("翻译", k=1)) == documents[:1]
    assert (retriever | len).batch(["心经", "zebra"]) == [1, 0]
    with pytest.raises(InvalidInput, match="no collection"):
        YoujuRetriever(library=library, collection="没有").invoke("翻译")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("se", "search send serve"), ("graph ra", "rank"), ("graph rank --by d", "degree"), ("add --pr", "--prune")],
)
def test_bash_completes_and_no_library_is_made(typed, offered):
    script = f"""eval "$(youju completion bash)"; COMP_WORDS=(youju {typed}); COMP_CWORD={len(typed.split())}
        _youju_completion youju; echo "${{COMPREPLY[@]}}" """
    path = {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, env=os.environ | path)
    assert (sorted(done.stdout.split()), done.stderr) == (offered.split(), "")
    assert not os.path.exists(os.environ["YOUJU_LIBRARY"])
