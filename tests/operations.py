"""Numbered writes of each kind, and a process that forks to have one killed or starved of disk space."""

import json
import os
import resource
import shutil
import signal
import sqlite3
import statistics
import subprocess
import sys
import time
import traceback
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from youju import Library
from youju.errors import YoujuError
from youju.governance.queue import propose
from youju.store.embedded.sqlite import SQLite
from youju.store.migrations import MIGRATIONS
from youju.store.store import Store


class Operation:
    """`prepare` returns the write itself. `parts` counts each of its effects: all are 1, or all are 0."""

    def __init__(self, home):
        self.home = Path(home)

    def place(self, number):
        return self.home / "library"

    def file(self, name, text):
        (path := self.home / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path


class Add(Operation):
    """Edits one file and adds another."""

    def prepare(self, number):
        with Library(self.place(number)) as library:
            library.add(folder := self.file(f"{number}/edited.txt", f"旧稿 old{number}x。").parent)
        self.file(f"{number}/edited.txt", f"新稿 edited{number}x。" + "译场的规矩很多。" * 300)
        self.file(f"{number}/added.txt", f"僧肇师从鸠摩罗什。added{number}x。")
        return lambda library: library.add(folder)

    def parts(self, library, number):
        old, edited, added = (len(library.search(f"{word}{number}x")) for word in ("old", "edited", "added"))
        sources = library.sources(within=self.home / str(number))
        stated = [one for source in sources for one in library.graph.relations(source.path)]
        return [1 - old, edited, added, len(stated), sum(one.characters > 2400 for one in sources)]


class Import(Operation):
    def prepare(self, number):
        files = [self.file(f"{number}/{end}.csv", f"source,relation,target\nM{number}x,taught,{end}\n") for end in "PQ"]
        return lambda library: library.graph.import_(*files)

    def parts(self, library, number):
        taught = [one.object.name for one in library.graph.relations() if one.subject.name == f"M{number}x"]
        return [taught.count("P"), taught.count("Q"), len(library.sources(within=self.home / str(number))) / 2]


class Review(Operation):
    """One decision on a proposed file, a relation and a memory. Every other one is the undoing of such a decision."""

    def prepare(self, number):
        with closing(Store(self.place(number))) as store:
            ids = [propose(store, "knowledge", {"name": f"k{number}", "text": "译场的规矩。"})]
        with Library(self.place(number)) as library:
            library.add(book := self.file(f"{number}/a.txt", f"鸠摩罗什翻译了《第{number}经》。"))
            library.memory.store(f"pending{number}x", pending=True)
            ids += [library.review.relations(source=str(book))[0].id]
            ids += [one.id for one in library.review.waiting() if f"pending{number}x" in one.summary]
            self.file(f"{number}.json", json.dumps(ids))
            if number % 2:
                library.review.confirm(*ids)
        return lambda library: library.review.undo() if number % 2 else library.review.confirm(*ids)

    def parts(self, library, number):
        standing = [one.item for one in library.review.history() if not one.undone]
        found = [standing.count(id_) for id_ in json.loads((self.home / f"{number}.json").read_text())]
        found += [
            library.files.names().count(f"知识库/k{number}.md"),
            int((library.path / f"知识库/k{number}.md").exists()),
            [one.tier for one in library.graph.relations(self.home / f"{number}/a.txt")].count("A"),
            len(library.memory.search(f"pending{number}x")),
        ]
        return [1 - one for one in found] if number % 2 else found


class Remember(Operation):
    """In turn: stores with a link, imports enough to commit the index, updates, and erases."""

    def prepare(self, number):
        with Library(self.place(number)) as library:
            ids = [library.memory.store(f"{word}{number}x").id for word in ("first", "second")]
        rows = self.file(f"{number}.jsonl", "".join(f'{{"text": "new{number}x {row}"}}\n' for row in range(70)))
        return [
            lambda library: library.memory.store(f"new{number}x", causes=ids[:1]),
            lambda library: library.memory.import_(rows),
            lambda library: library.memory.update(ids[0], f"new{number}x"),
            lambda library: library.memory.erase(*ids),
        ][number % 4]

    def parts(self, library, number):
        first, second, new = (library.memory.search(f"{word}{number}x", 100) for word in ("first", "second", "new"))
        return [
            lambda: [len(new), len(library.memory.open(first[0].id).links)],
            lambda: [len(new) / 70],
            lambda: [len(new), 1 - len(first)],
            lambda: [1 - len(first), 1 - len(second)],
        ][number % 4]()


class Migrate(Operation):
    """Opens a library of each older format in turn."""

    def place(self, number):
        return self.home / str(number)

    def version(self, number):
        return 1 + number % (len(MIGRATIONS) - 1)

    def prepare(self, number):
        self.place(number).mkdir(parents=True)
        shutil.copy(self.older(self.version(number)), self.place(number) / "library.sqlite")
        return lambda library: None

    def older(self, version):
        """What that format could hold of today's rows."""
        path, today = self.home / f"format-{version}.sqlite", self.home / "today"
        if not today.exists():
            with Library(today) as library:
                library.add(self.file("books/a.txt", "僧肇师从鸠摩罗什。"))
                library.review.confirm(library.review.items()[0].id)
                library.memory.store("我住在北京。")
        if not path.exists():
            with closing(SQLite(path, 5)) as db:
                db.rows("ATTACH ? AS today", [str(today / "library.sqlite")])
                with db.writing():
                    for step in MIGRATIONS[:version]:
                        step(db)
                    db.set_version(version)
                    db.rows(
                        "UPDATE counters SET last = (SELECT last FROM today.counters t WHERE t.name = counters.name)"
                    )
                    for table in [one for one in db.tables() if one not in ("counters", "library")]:
                        columns = ", ".join(row[1] for row in db.rows(f"PRAGMA main.table_info({table})"))
                        db.rows(f"INSERT INTO main.{table} SELECT {columns} FROM today.{table}")
                    if version < 3:
                        for table in {"relations"} & set(db.tables()):
                            db.rows(f"DELETE FROM main.{table} WHERE decision_id IS NOT NULL")
        return path

    def is_whole_format(self, number):
        """Before anything opens it again, it has all of the old schema or all of the new."""
        files = self.place(number) / "library.sqlite", self.older(self.version(number)), self.older(len(MIGRATIONS))
        found, *allowed = map(_schema, files)
        return found in allowed

    def parts(self, library, number):
        version = self.version(number)
        assert [hit.quote for hit in library.search("僧肇")] == ["僧肇师从鸠摩罗什。"]
        assert [one.tier for one in library.graph.relations()] == {1: [], 2: ["B"]}.get(version, ["A"])
        assert [one.text for one in library.memory.recall("我住在哪里")] == ["我住在北京。"] * (version >= 5)
        return [int(library.tokens.holder(library.tokens.add("甲")).name == "甲")]


def _schema(path):
    with closing(sqlite3.connect(path)) as connection:
        return [connection.execute(sql).fetchall() for sql in ("PRAGMA user_version", "SELECT sql FROM sqlite_schema")]


OPERATIONS = {one.__name__.lower(): one for one in (Add, Import, Review, Remember, Migrate)}


def _write(operation, numbers, most_bytes, tell):
    for number in numbers:
        tell("preparing", number)
        write = operation.prepare(number)
        if most_bytes is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
        tell("begun", number)
        try:
            with Library(operation.place(number)) as library:
                write(library)
                tell("acknowledged", number)
        except YoujuError as error:
            tell("refused", number, str(error))


def _round(operation, first, durations, *, share=None, most_bytes=None):
    """Kills the child once that share of a write's usual time has passed. Returns all that the child told."""
    reading, writing = os.pipe()
    if not (child := os.fork()):

        def tell(*event):
            os.write(writing, json.dumps([time.monotonic(), *event]).encode() + b"\n")

        try:
            _write(operation, [first] if share is None else count(first), most_bytes, tell)
        except BaseException:
            tell("crashed", first, traceback.format_exc())
        finally:
            os._exit(0)
    os.close(writing)
    events = []
    with open(reading) as pipe:
        for line in pipe:
            at, *event = json.loads(line)
            events.append(event)
            if event[0] == "begun":
                began = at
                if share is not None:
                    time.sleep(max(0, at + share * statistics.median(durations) - time.monotonic()))
                    os.kill(child, signal.SIGKILL)
            elif event[0] == "acknowledged" and share is None:
                durations.append(at - began)
    return {"events": events, "status": os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}


@contextmanager
def forker(home, **environment):
    """The tests' own process has threads, so it cannot be the one that forks."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, __file__, home], text=True, env=os.environ | environment, **pipes
    ) as process:

        def run(kind, folder, first, **how):
            print(json.dumps([kind, str(folder), first, how]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run


if __name__ == "__main__":
    # Once here, so that no child spends its time on imports.
    for name, kind in OPERATIONS.items():
        _write(kind(Path(sys.argv[1], name)), range(4), None, lambda *_: None)
    timings = {}
    for request in sys.stdin:
        name, folder, number, options = json.loads(request)
        outcome = _round(OPERATIONS[name](folder), number, timings.setdefault(folder, []), **options)
        sys.stdout.write(json.dumps(outcome) + "\n")
        sys.stdout.flush()
