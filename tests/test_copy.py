import subprocess
import sys
import threading

import pytest
from conftest import EXAMPLES

from youju import Library
from youju.agent.sandbox import bubblewrap


@pytest.mark.both
@pytest.mark.parametrize("to_a_folder", [True, False])
def test_a_copy_of_a_library_in_use_is_whole(library, youju, tmp_path, new_place, to_a_folder):
    backup = tmp_path / "backup" if to_a_folder else new_place()
    library.add(EXAMPLES / "translators")
    library.review.confirm(library.review.items()[0].id)
    library.agent().run("玄奘生于哪里？")
    token, kept, stop = library.tokens.add("甲"), library.memory.store("我住在北京。"), threading.Event()

    def keep_writing():
        while not stop.wait(0.002):
            library.tokens.add("乙")

    (writer := threading.Thread(target=keep_writing)).start()
    try:
        assert youju("copy", library.path, backup).returncode == 0
    finally:
        stop.set()
        writer.join()
    with Library(backup) as copy:
        assert copy.ask("玄奘生于哪里？").sentences == library.ask("玄奘生于哪里？").sentences
        assert copy.memory.recall("我住在哪里")[0].id == kept.id and copy.tokens.holder(token).name == "甲"
        assert copy.review.history() == library.review.history() and copy.review.verify().ok
        assert copy.agent().tasks() == library.agent().tasks() and copy.files.names() == ["宪法.md"]
        assert youju("copy", library.path, backup).returncode == 2


def test_a_copy_overwrites_nothing(library, youju, write, tmp_path):
    used = write({"a.txt": "Mine."})
    for origin, target in (
        (library.path, used),
        (library.path, library.path / "inner"),
        (tmp_path / "typo", tmp_path / "new"),
        (library.path, "https://library.example/youju"),
    ):
        assert youju("copy", origin, target).returncode == 2
    assert [one.name for one in used.iterdir()] == ["a.txt"] and not (tmp_path / "typo").exists()


@pytest.mark.skipif(not bubblewrap(), reason="bubblewrap makes the folder read-only, even for root")
def test_a_copy_on_read_only_media_can_be_asked(library, write, tmp_path):
    library.add(EXAMPLES / "translators")
    library.memory.store("我住在北京。")
    library.copy(disc := tmp_path / "disc #1")

    def youju(*arguments):
        walls = [bubblewrap(), "--dev-bind", "/", "/", "--ro-bind", disc, disc]
        command = [*walls, sys.executable, "-m", "youju", "--library", disc, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    for arguments, expected in [
        (["ask", "玄奘生于哪里？"], "洛州"),
        (["search", "那烂陀"], "玄奘.md"),
        (["graph", "rank"], "玄奘"),
        (["memory", "recall", "我住在哪里"], "北京"),
    ]:
        assert expected in youju(*arguments).stdout
    refused = youju("add", write({"a.txt": "New."}))
    assert refused.returncode == 2 and "Traceback" not in refused.stderr


@pytest.mark.both
@pytest.mark.parametrize(
    "name, text",
    [("relations.toml", "not [toml"), ("dimensions/a.yaml", "name: a"), ("宪法.md", "长" * 9000), ("../a.md", "")],
    ids=["relations", "dimension", "constitution", "outside"],
)
def test_a_file_that_would_stop_the_library_is_not_put(library, youju, write, name, text):
    assert youju("files", "put", name, write({"file": text}) / "file").returncode == 2
    assert library.files.names() == ["宪法.md"] and "[安全]" in youju("files", "show", "宪法.md").stdout
