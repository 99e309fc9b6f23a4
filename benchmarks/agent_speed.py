"""What the checkpoints, the log and the record cost for each step, against one durable SQLite commit on the same disk.

python benchmarks/agent_speed.py [FOLDER]
"""

import os
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from scripted import Server

from youju import Library

STEPS, ROUNDS = 12, 30


def commit_seconds(connection: sqlite3.Connection) -> float:
    started = time.perf_counter()
    for _ in range(STEPS):
        connection.execute("INSERT INTO log VALUES (?)", [os.urandom(100).hex()])
    return (time.perf_counter() - started) / STEPS


def task_seconds(library: Library, server: Server, folder: Path, steps: int) -> float:
    plan = [{"tool": "read_file", "args": {"path": f"{number}.txt"}} for number in range(steps)]
    server.script["plan"] = [{"steps": plan}]
    started = time.perf_counter()
    if (task := library.agent().run("Read the files.", workspace=folder)).status != "done":
        raise SystemExit(task.note)
    return time.perf_counter() - started


def main(folder: Path) -> None:
    server = Server()
    (folder / "settings.toml").touch()
    os.environ.update(YOUJU_BASE_URL=server.url, YOUJU_MODEL="scripted", YOUJU_SETTINGS=str(folder / "settings.toml"))
    for number in range(STEPS):
        (folder / f"{number}.txt").write_text("A line.")
    with closing(sqlite3.connect(folder / "bare.sqlite", isolation_level=None)) as bare:
        bare.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (line)")
        for edition in ("personal", "organisation"):
            os.environ["YOUJU_EDITION"] = edition
            commits, steps = [], []
            with Library(folder / edition) as library:
                for _ in range(ROUNDS):
                    commits.append(commit_seconds(bare))
                    # The difference leaves out planning, and keeps the reading of the file.
                    long, short = (task_seconds(library, server, folder, count) for count in (STEPS, 1))
                    steps.append((long - short) / (STEPS - 1))
            step, commit = median(steps) * 1000, median(commits) * 1000
            print(f"{edition}: a step {step:.2f} ms, a commit {commit:.2f} ms, {step / commit:.1f}×")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=sys.argv[1] if sys.argv[1:] else None) as scratch:
        main(Path(scratch))
