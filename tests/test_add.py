import os
import shutil
import subprocess
import sys
import threading

import pytest

from youju import Library
from youju.errors import MissingFolder, UnknownSource

pytestmark = pytest.mark.both


def counts(report):
    return report.added, report.changed, report.removed, report.unchanged


def labels(library, **scope):
    return [source.source for source in library.sources(**scope)]


def test_sync_follows_adds_edits_and_removals(library, write):
    folder = write({"a.txt": "玄奘西行。", "b.txt": "法显渡海。", "卷 一/C.TXT": "义净求法。"})
    assert counts(library.add(folder)) == (3, 0, 0, 0)
    write({"a.txt": "真谛来华。", "d.txt": "道安编目。"})
    (folder / "b.txt").unlink()
    assert counts(library.add(folder)) == (1, 1, 1, 1)
    assert labels(library) == ["books/a.txt", "books/d.txt", "books/卷 一/C.TXT"]
    assert library.search("玄奘") == library.search("法显") == []
    assert library.search("真谛")[0].source == "books/a.txt"


def test_unchanged_files_are_not_read_and_none_is_written(library, write):
    folder = write({"a.txt": "玄奘西行。", "bad.pdf": b"%PDF-1.4 broken"})
    before = [(path.stat().st_mtime_ns, path.read_bytes()) for path in sorted(folder.iterdir())]
    library.add(folder)
    read = []
    report = library.add(folder, progress=lambda done, total: read.append(done))
    assert (read, counts(report), len(report.skipped)) == ([], (0, 0, 0, 1), 1)
    assert [(path.stat().st_mtime_ns, path.read_bytes()) for path in sorted(folder.iterdir())] == before


def test_edit_that_keeps_size_and_time_is_noticed(library, write):
    file = write({"a.txt": "玄奘西行。"}) / "a.txt"
    library.add(file)
    status = file.stat()
    write({"a.txt": "法显西行。"})
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert library.add(file).changed == 1


@pytest.mark.parametrize("lose", [shutil.rmtree, lambda folder: (folder / "a.txt").unlink()])
def test_missing_or_emptied_folder_removes_nothing_without_prune(library, write, lose):
    folder = write({"a.txt": "玄奘西行。"})
    library.add(folder)
    lose(folder)
    with pytest.raises(MissingFolder, match="--prune"):
        library.add(folder)
    assert labels(library) == ["books/a.txt"]
    assert library.add(folder, prune=True).removed == 1
    assert library.search("玄奘") == []


def test_bad_files_are_named_and_the_rest_added(library, write):
    files = {
        "good.txt": "玄奘西行。",
        "zeros.txt": bytes(range(256)),
        "x.docx": b"PK\3\4",
        "old.doc": b"x",
        "p.png": b"x",
    }
    report = library.add(write(files))
    assert report.added == 1
    assert sorted(os.path.basename(skipped.path) for skipped in report.skipped) == ["old.doc", "x.docx", "zeros.txt"]
    assert [os.path.basename(path) for path in report.ignored] == ["p.png"]


def test_file_that_turns_corrupt_keeps_its_text_and_an_emptied_one_leaves(library, write):
    library.add(write({"a.txt": "玄奘西行。", "b.txt": "法显渡海。"}))
    report = library.add(write({"a.txt": bytes(range(256)), "b.txt": ""}))
    assert "earlier text is kept" in report.skipped[0].reason
    assert labels(library) == ["books/a.txt"]


def test_folders_of_one_name_keep_their_files_apart(library, write):
    library.add(write({"a.txt": "玄奘西行。"}, "tang/docs"), write({"a.txt": "法显渡海。"}, "jin/docs"))
    assert library.source(library.search("玄奘")[0].source).text == "玄奘西行。"
    assert library.source(library.search("法显")[0].source).text == "法显渡海。"
    with pytest.raises(UnknownSource, match="names 2 sources"):
        library.source("a.txt")


def test_nested_paths_make_no_second_copy(library, write):
    folder = write({"inner/a.txt": "玄奘西行。", "b.txt": "法显渡海。"})
    for path in (folder / "inner", folder, folder / "inner/a.txt", folder / "inner"):
        library.add(path)
    assert labels(library) == ["books/b.txt", "books/inner/a.txt"]


def test_known_folder_keeps_its_collection(library, write):
    folder = write({"a.txt": "玄奘西行。"})
    library.add(folder, collection="唐")
    write({"b.txt": "义净求法。"})
    assert counts(library.add()) == (1, 0, 0, 1)
    library.add(folder)
    assert [source.collection for source in library.sources()] == ["唐", "唐"]


def test_rows_sync_by_id_and_keep_their_text_unchanged(library, write):
    rows = [
        {"id": "1", "title": "玄奘", "text": " 西行\r\n求法。"},
        {"id": "2", "text": "法显渡海。"},
        {"id": "3", "text": "义净。"},
    ]
    folder = write({"a.jsonl": rows, "b.jsonl": [{"id": "2", "text": "另一份。"}]})
    assert library.add(folder).added == 4
    assert library.source("1").text == " 西行\r\n求法。"
    write({"a.jsonl": [rows[0], {"id": "2", "text": "法显归国。"}]})
    assert counts(library.add(folder)) == (0, 1, 1, 2)
    assert library.source(f"{folder / 'a.jsonl'}#2").text == "法显归国。"


def test_broken_row_removes_no_row(library, write):
    library.add(write({"a.jsonl": [{"id": "1", "text": "玄奘西行。"}, {"id": "2", "text": "法显渡海。"}]}))
    report = library.add(write({"a.jsonl": '{"id": "1", "text": "玄奘西行。"}\n{"id": "2", "te'}))
    assert "Line 2" in report.skipped[0].reason
    assert labels(library) == ["1", "2"]


def test_remove_then_restore(library, write):
    folder = write({"a.txt": "玄奘西行。", "b.txt": "法显渡海。"})
    library.add(folder)
    with pytest.raises(UnknownSource):
        library.remove("a.txt", "nothing.txt")
    assert library.remove("a.txt") == 1
    assert library.search("玄奘") == []
    assert library.add(folder).added == 1
    assert library.remove(folder) == 2
    assert counts(library.add()) == (0, 0, 0, 0)
    assert len(list(folder.iterdir())) == 2


def test_library_inside_the_folder_and_link_loops_are_passed_over(write):
    folder = write({"a.txt": "玄奘西行。"})
    (folder / "loop").symlink_to(folder)
    with Library(folder / "library") as inside:
        report = inside.add(folder)
    assert (report.added, report.skipped) == (1, [])


def test_watch_reports_changes_until_stopped(library, write):
    folder, stop = write({"a.txt": "玄奘西行。"}), threading.Event()
    reports = library.watch(folder, stop=stop)
    assert next(reports).added == 1
    threading.Timer(1, write, [{"b.txt": "法显渡海。"}]).start()
    while not next(reports).added:
        pass
    assert library.search("法显")[0].source == "books/b.txt"
    stop.set()
    assert list(reports) == []


def test_workers_need_no_main_guard(library, write):
    folder = write({f"{number}.md": f"编号{number}。" + "如是我闻，一时佛在舍卫国。" * 3000 for number in range(40)})
    script = write({"add.py": f"from youju import Library\nprint(Library().add({str(folder)!r}).added)"}, "script")
    assert subprocess.check_output([sys.executable, script / "add.py"], text=True).split() == ["40"]
    assert library.search("编号 37")[0].source == "books/37.md"


def test_one_missing_folder_does_not_stop_a_sync_of_everything(library, write):
    gone, kept = write({"a.txt": "玄奘西行。"}, "gone"), write({"b.txt": "法显渡海。"}, "kept")
    library.add(gone, kept)
    shutil.rmtree(gone)
    write({"c.txt": "义净求法。"}, "kept")
    report = library.add()
    assert (report.added, report.removed, [one.path for one in report.skipped]) == (1, 0, [str(gone)])


def test_removed_file_is_not_looked_for_again(library, write):
    file = write({"a.txt": "玄奘西行。"}) / "a.txt"
    library.add(file)
    file.unlink()
    library.remove("a.txt")
    assert library.add().skipped == []


def test_row_is_cited_and_named_with_its_file(library, write):
    library.add(write({"a.jsonl": [{"id": "1", "text": "玄奘西行。"}], "b.jsonl": [{"id": "1", "text": "法显渡海。"}]}))
    place = library.search("法显")[0].place
    assert (place, library.source(place).text) == ("b.jsonl#1", "法显渡海。")
    assert library.remove("a.jsonl") == 1
