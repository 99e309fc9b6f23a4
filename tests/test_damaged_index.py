"""Whatever becomes of an index's files, a search gives what it gave before, or says what is wrong."""

import json
import os
import random
import shutil
import subprocess
import sys

import pytest

from youju import Library
from youju.agent.sandbox import bubblewrap
from youju.errors import DamagedIndex


def flip(file, chance):
    with file.open("r+b") as stream:
        at = stream.seek(chance.randrange(file.stat().st_size))
        byte = stream.read(1)[0]
        stream.seek(at)
        stream.write(bytes([byte ^ 1 << chance.randrange(8)]))


def blank(file, chance):
    """All but its two ends, so that it still opens."""
    with file.open("r+b") as stream:
        stream.seek((size := file.stat().st_size) // 8)
        stream.write(bytes(size // 2))


DAMAGES = [flip, blank, lambda file, _: os.truncate(file, file.stat().st_size // 2), lambda file, _: file.unlink()]


def vector_of(text):
    chance = random.Random(text.partition("n")[2].partition("x")[0])
    return [chance.gauss(0, 1) for _ in range(512)]


@pytest.fixture
def filled(library, write, model):
    """With more rows than are searched without an index, and vectors enough for a file that is checked only once."""
    model.script["embed"] = [lambda call: list(map(vector_of, call.body["input"]))]
    rows = [{"id": number, "text": f"译场 n{number}x"} for number in range(300)]
    library.add(write({"a.jsonl": [{"id": "gone", "text": "译场"}, *rows]}))
    library.add(folder := write({"a.jsonl": rows}))
    library.memory.import_(folder / "a.jsonl")
    library.models.embed()
    return library


def answers(library):
    return (
        library.concordance("译场").total,
        [hit.source for hit in library.locate("译场 n7x", 1)],
        [one.text for one in library.memory.search("n7x")],
        [hit.source for hit in library.search("zzn7xzz", 1)],  # Only its vector is near.
    )


RIGHT = (300, ["7"], ["译场 n7x"], ["7"])


@pytest.mark.skipif(sys.platform == "win32", reason="files that are open cannot be changed there")
@pytest.mark.parametrize("part", ["index/*/*.idx", "index/*/meta.json", "index/*/*.usearch", "memory-index/*/*.term"])
def test_a_search_rebuilds_what_is_damaged_even_while_it_is_open(filled, part):
    chance = random.Random(part)
    for damage in DAMAGES:
        with Library() as opened:
            assert answers(opened) == answers(filled) == RIGHT
        damage(max(filled.path.glob(f"youju-{part}"), key=lambda file: file.stat().st_size), chance)
        assert answers(filled) == RIGHT


def test_a_list_of_segments_that_is_wrong_but_well_formed_is_not_believed(filled):
    for number, change in enumerate(({"max_doc": 64}, {"deletes": None})):
        filled.remove(f"20{number}")
        expected = answers(filled)
        meta = json.loads((file := next(filled.path.glob("youju-index/*/meta.json"))).read_bytes())
        damaged = json.dumps(meta | {"segments": [one | change for one in meta["segments"]]})
        file.write_text(damaged)
        assert answers(filled) == expected
        assert file.read_text() != damaged


def test_deleted_indexes_are_rebuilt(filled):
    for name in ("youju-index", "youju-memory-index"):
        shutil.rmtree(filled.path / name)
    with Library() as opened:
        assert answers(opened) == RIGHT


def test_memories_that_cannot_be_indexed_are_not_silently_left_out(filled, monkeypatch):
    monkeypatch.setattr("youju.store.memory_index._MOST_UNINDEXED", 100)
    shutil.rmtree(folder := filled.path / "youju-memory-index")
    folder.touch()
    with pytest.raises(DamagedIndex, match="doctor"):
        filled.memory.search("n7x")


@pytest.mark.skipif(not bubblewrap(), reason="bubblewrap makes the folder read-only, even for root")
@pytest.mark.parametrize("damage", [shutil.rmtree, lambda folder: blank(next(folder.rglob("*.idx")), None)])
def test_an_index_that_cannot_be_rebuilt_on_read_only_media_says_so(write, damage):
    with Library() as library:
        library.add(write({"a.txt": "玄奘西行。"}))
    damage(library.path / "youju-index")
    walls = [bubblewrap(), "--dev-bind", "/", "/", "--ro-bind", library.path, library.path]
    done = subprocess.run([*walls, sys.executable, "-m", "youju", "search", "玄奘"], capture_output=True, text=True)
    assert (done.returncode, "read-only. Use a copy" in done.stderr) == (2, True)


def test_files_left_by_a_killed_commit_do_not_stop_the_next(library, write):
    library.add(write({"a.txt": "玄奘西行。"}))
    for segment in library.path.glob("youju-index/*/*.term"):
        for operation in range(30):
            segment.with_suffix(f".{operation}.del").touch()
    library.add(write({"b.txt": "法显渡海。"}))
    assert [hit.source for hit in library.search("法显")] == ["books/b.txt"]
