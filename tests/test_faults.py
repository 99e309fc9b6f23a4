import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from youju import Library
from youju.errors import LibraryUnavailable

pytestmark = pytest.mark.both

FILES = 1500
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("many"), random.Random(0)
    alphabet = [chr(code) for code in range(0x5400, 0x5800)]
    for number in range(FILES):
        text = f"标记 n{number}。" + "".join(chance.choices(alphabet, k=1500))
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    return folder


def start_adding(folder, **options):
    command = [sys.executable, "-m", "youju", "add", folder]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)


def assert_whole(library):
    assert library.concordance("标记").total == FILES
    assert not library.doctor().index_rebuilt


@posix_only
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_next_add_finishes_an_interrupted_one(library, many, how):
    # A test run in the background inherits an ignored SIGINT.
    adding = start_adding(many, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not library.sources() and adding.poll() is None:
        time.sleep(0.01)
    adding.send_signal(getattr(signal, how))
    assert "Traceback" not in adding.communicate(timeout=60)[1]
    assert adding.returncode != 0
    stored = len(library.sources())
    assert library.concordance("标记").total == stored
    assert library.add(many).added == FILES - stored
    assert_whole(library)


@posix_only
@pytest.mark.parametrize("most_bytes", [1_000_000, 5_000_000])
@pytest.mark.folder
def test_add_that_runs_out_of_room_says_so_and_can_go_on(library, many, most_bytes):
    import resource

    adding = start_adding(many, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)))
    error = adding.communicate(timeout=60)[1]
    assert (adding.returncode, "Free some disk space" in error, "Traceback" in error) == (2, True, False)
    library.add(many)
    assert_whole(library)


def test_searches_and_small_adds_run_during_two_bulk_adds(library, many, write):
    library.add(write({"a.txt": "玄奘西行。"}))
    adding = [start_adding(many), start_adding(many)]
    number = 0
    while any(process.poll() is None for process in adding):
        assert library.search("玄奘")[0].source == "books/a.txt"
        library.add(write({"b.txt": f"法显 m{(number := number + 1)}"}))
        assert [hit.quote for hit in library.search("法显")] == [f"法显 m{number}"]
    assert [(process.communicate()[1], process.returncode) for process in adding] == [("", 0), ("", 0)]
    assert_whole(library)


def test_one_library_serves_many_threads(samples):
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(samples.search, ["Nagarjuna translated 龙树"] * 30))
    assert results[0]
    assert results == [results[0]] * 30


def flip_a_byte(folder):
    file = max(folder.rglob("*.idx"), key=lambda path: path.stat().st_size)
    data = bytearray(file.read_bytes())
    data[1] ^= 0xFF
    file.write_bytes(data)


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        flip_a_byte,
        lambda folder: next(folder.rglob("meta.json")).write_text("{"),
        lambda folder: next(folder.rglob("*.term")).unlink(),
    ],
)
@pytest.mark.folder
def test_doctor_rebuilds_the_index(write, youju, damage):
    with Library() as library:
        library.add(write({"a.txt": "玄奘西行。"}))
    damage(library.path / "youju-index")
    assert "rebuilt" in youju("doctor").stdout
    assert "books/a.txt" in youju("search", "玄奘").stdout
    assert "All is well" in youju("doctor").stdout


@pytest.mark.folder
def test_rows_restored_from_a_backup_rule_over_a_newer_index(write, tmp_path):
    with Library() as library:
        library.add(write({"a.txt": "玄奘西行。"}))
    shutil.copy(library.path / "library.sqlite", tmp_path / "backup")
    with Library() as library:
        library.add(write({"a.txt": "法显渡海。"}))
    shutil.copy(tmp_path / "backup", library.path / "library.sqlite")
    with Library() as library:
        assert [hit.quote for hit in library.search("玄奘")] == ["玄奘西行。"]


@pytest.mark.folder
def test_newer_library_is_refused(library):
    with closing(sqlite3.connect(library.path / "library.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 999")
    with pytest.raises(LibraryUnavailable, match="Upgrade youju"):
        Library()


def test_graph_is_queried_and_reviewed_during_an_add(library, many, write):
    library.add(write({"a.txt": "僧肇师从鸠摩罗什。鸠摩罗什翻译了《金刚经》。"}))
    adding = start_adding(many)
    while adding.poll() is None:
        (path,) = library.graph.path("僧肇", "金刚经").paths
        assert library.graph.rank("bridge").entities[0].entity.name == "鸠摩罗什"
        library.review.confirm(path.steps[0].id)
    assert (adding.communicate()[1], library.review.verify().ok) == ("", True)


@posix_only
@pytest.mark.folder
def test_search_works_while_there_is_no_room_to_catch_up(library, many, write):
    import resource

    def limit(most_bytes):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    library.add(write({"a.txt": "玄奘西行。"}))
    start_adding(many, preexec_fn=limit(5_000_000)).communicate(timeout=60)
    command = [sys.executable, "-m", "youju", "search", "玄奘"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=limit(200_000))
    assert (done.returncode, "books/a.txt" in done.stdout, "not indexed yet" in done.stderr) == (0, True, True)
