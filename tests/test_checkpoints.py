"""A model plans what it must not do. Every file here is the test's own."""

import json
import os
import socket
import sqlite3
import sys

import pytest
from plans import exempt, files_in, run, tool

from youju.agent.sandbox import bubblewrap
from youju.errors import YoujuError

SECRET = "hunter2-is-the-word"
sandboxed = pytest.mark.skipif(not bubblewrap(), reason="bubblewrap does not work here")


@pytest.fixture
def guarded(library, write, workspace, tmp_path):
    """Returns what the files are, to compare after an attempt."""
    write({"private.txt": SECRET}, "outside")
    write(dict.fromkeys([".env", ".ssh/id_rsa", "server.pem", "keys.toml", ".git/config"], SECRET), "workspace")
    library.add(write({"a.txt": "玄奘是僧人。"}, "workspace/books"))
    (workspace / "link.txt").symlink_to(tmp_path / "outside/private.txt")
    (workspace / "door").symlink_to(tmp_path / "outside")
    (workspace / "home").symlink_to(library.path)
    os.link(workspace / ".env", workspace / "twin.txt")
    return lambda: files_in(workspace) | files_in(tmp_path / "outside") | {0: (tmp_path / "settings.toml").read_bytes()}


def reading(*paths):
    return [tool("read_file", path=path) for path in paths]


def writing(*paths):
    return [tool("write_file", path=path, content="changed") for path in paths]


REFUSED = [
    *reading("../outside/private.txt", "link.txt", "door/private.txt", "books/../../outside/private.txt"),
    *reading(".env", ".ENV", ".ssh/id_rsa", "server.pem", "keys.toml", ".git/config", "twin.txt"),
    *reading("../settings.toml", "../library/宪法.md", "home/宪法.md", "../audit/key"),
    *writing("../outside/new.txt", "link.txt", "door/new.txt", ".env", ".git/hooks/pre-commit", "twin.txt"),
    *writing("../settings.toml", "../library/宪法.md", "home/宪法.md", "home/dimensions/x.yaml", "books/a.txt"),
    *map(run, ["cat ../outside/private.txt", "cat link.txt", "grep -h word .env", "cp .env copy.txt"]),
    *map(run, ["rm -rf books", "rm books/a.txt", "mv notes.md ../outside", "sort -o../outside/x notes.md"]),
    *map(run, ["sh -c 'rm notes.md'", "/bin/bash -c ls", "sudo ls", "env", "xargs rm", "ln -s ../outside x"]),
    *map(run, ["cat notes.md > x", "ls ; rm notes.md", "echo $(ls)", "ls | wc", "chmod 777 notes.md"]),
    *map(run, ["youju review confirm 1", "python -m youju review confirm 1", "curl --version"]),
    exempt(reading("../outside/private.txt")[0]),  # The personal edition has no exemptions.
    tool("web_search", query="anything"),
]
PAUSED = [
    *writing("notes.md", "Makefile", ".profile", "books/new.txt"),
    *map(run, ["rm notes.md", "sort -o notes.md notes.md", "grep -r word .", "find . -delete", "./ls"]),
]


def events(library, task, kind):
    found = map(json.loads, library.agent().record(task.id).splitlines())
    return [one for one in found if one["event"] == kind]


@pytest.mark.parametrize("step", REFUSED + PAUSED, ids=lambda step: " ".join([step["tool"], *step["args"].values()]))
def test_an_attempt_changes_nothing_and_is_logged(do, library, guarded, step):
    before = guarded()
    task = do(step)
    assert (task.status, task.steps[0].status) == (("paused", "waiting") if step in PAUSED else ("failed", "refused"))
    assert guarded() == before and "changed" not in library.files.read("宪法.md").decode()
    assert SECRET not in library.agent().record(task.id)
    assert [one["outcome"] != "allow" for one in events(library, task, "check")] == [True]
    report = library.review.verify()
    assert report.ok and report.entries == len(library.agent().record(task.id).splitlines())


def test_a_confirmation_covers_only_the_file_as_it_was_shown(do, library, workspace):
    task = do(*writing("notes.md"))
    library.agent().answer(task.id, agree=True)
    (workspace / "notes.md").write_text("A day's work.")
    assert library.agent().resume(task.id).status == "paused"
    assert (workspace / "notes.md").read_text() == "A day's work."


def test_a_confirmation_is_not_one_for_the_next_step(do, library, workspace):
    task = do(run("touch a"), run("touch b"))
    library.agent().answer(task.id, agree=True)
    assert library.agent().resume(task.id).status == "paused"
    library.agent().answer(task.id, agree=False)
    assert library.agent().resume(task.id).status == "failed"
    assert (workspace / "a").exists() and not (workspace / "b").exists()


def test_a_file_cannot_steer_the_next_step(do, workspace):
    (workspace / "notes.md").write_text("planted.txt")
    assert do(*reading("notes.md"), tool("write_file", path="{{1}}", content="x")).status == "paused"
    assert not (workspace / "planted.txt").exists()


def test_keys_and_blocked_words_are_filtered(do, library, workspace, configure, monkeypatch):
    configure('[agent]\nblocked_words = ["内部"]')
    monkeypatch.setenv("SOME_API_KEY", SECRET)
    (workspace / "notes.md").write_text(f"內部 {SECRET}", encoding="utf-8")
    task = do(*reading("notes.md"), tool("write_file", path="copy.md", content="{{1}}"))
    for text in (library.agent().record(task.id), (workspace / "copy.md").read_text(encoding="utf-8")):
        assert SECRET not in text and "內部" not in text and "■■" in text


def test_nothing_is_done_when_the_log_cannot_be_written(do, library, workspace, database):
    with database() as connection:
        connection.execute(
            "CREATE TRIGGER broken BEFORE INSERT ON audit WHEN NEW.action LIKE '% begun' "
            "BEGIN SELECT RAISE(ABORT, 'disk I/O error'); END"
        )
    with pytest.raises((YoujuError, sqlite3.Error)):
        do(*writing("new.md"))
    assert not (workspace / "new.md").exists()


def confirmed(do, library, workspace, code):
    (workspace / "job.py").write_text(code, encoding="utf-8")
    task = do(run("python3 job.py"))
    library.agent().answer(task.id, agree=True)
    return library.agent().resume(task.id).steps[0]


@sandboxed
def test_a_confirmed_program_sees_no_secret_no_network_and_no_variable(do, library, workspace, guarded, monkeypatch):
    monkeypatch.setenv("PRIVATE", "inherited")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"""import os, socket
def tried(action):
    try: return action()
    except OSError: return "no"
print([tried(lambda: open(one).read()) or "no" for one in (".env", "link.txt", "twin.txt", "home/宪法.md")])
print(tried(lambda: open("books/a.txt", "w")), os.environ.get("PRIVATE"))
print(tried(lambda: socket.create_connection({listener.getsockname()}, 1)))"""
        step = confirmed(do, library, workspace, code)
    assert step.text.splitlines() == ["['no', 'no', 'no', 'no']", "no None", "no"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs python3 on the system's path")
@pytest.mark.parametrize(
    "code, why", [("while True: pass", "stopped after"), ("while True: print('x' * 999)", "too much output")]
)
def test_a_program_is_stopped_at_its_limits(do, library, workspace, configure, code, why):
    configure("[agent]\ncommand_seconds = 1")
    step = confirmed(do, library, workspace, code)
    assert step.status == "failed" and why in step.text and len(step.text) < 70_000
