"""Write a small library with every kind of record, which all later versions must open.

    python scripts/make_stored_library.py

It adds tests/stored/format-N.tar.xz for today's format, and never replaces one. It needs bubblewrap: the work is done
under /sample, so that the library names no folder or user of the machine that made it.
"""

import os
import sqlite3
import subprocess
import sys
import tarfile
import time
from contextlib import closing
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import Any

from youju import Library
from youju.federation import exchanges
from youju.federation.offers import InferenceProfile, Offer
from youju.governance.people import Person
from youju.governance.queue import propose
from youju.store.migrations import MIGRATIONS
from youju.store.store import Store

PROJECT, HOME = Path(__file__).resolve().parents[1], Path("/sample")
BOOKS = ("玄奘.md", "鸠摩罗什.md", "僧肇.md", "Faxian.md", "译场.html")


def written(name: str, text: str) -> Path:
    (path := HOME / name).write_text(text, encoding="utf-8")
    return path


def add_sources(library: Library) -> None:
    library.files.put("relations.toml", '[admired]\nzh = "仰慕"\nen = "admired"\n'.encode())
    examples = PROJECT / "examples" / "translators"
    library.add(copytree(examples, HOME / "books", ignore=lambda _, names: set(names) - set(BOOKS)))
    text = "窥基师从玄奘。僧叡师从鸠摩罗什。鸠摩罗什翻译了《中论》。"
    rows = f'{{"id": "r1", "title": "札记", "text": "{text}", "author": "编者"}}\n'
    library.add(written("notes.jsonl", rows), collection="notes")
    library.receive("upload.txt", iter(["义净翻译了《金光明最胜王经》。".encode()]))
    library.add(written("removed.txt", "这一篇后来被移除。"))
    library.remove(HOME / "removed.txt")
    library.graph.import_(written("curated.csv", "source,relation,target\n义净,admired,法显\n"))


def decide(library: Library) -> None:
    for words, decision in (("窥基", library.review.confirm), ("中论", library.review.reject)):
        decision(next(one.id for one in library.review.relations(source="r1") if words in one.summary))
    library.review.undo(library.review.merge("窥基", "义净").id)
    library.review.split("义净", sources=["upload.txt"], label="译者")


def use_models(library: Library, script: dict[str, Any]) -> None:
    script["extract"] = [{"relations": [], "claims": []}]
    script["embed"] = [lambda call: [[float("窥基" in text), float("窥基" not in text)] for text in call.body["input"]]]
    script["describe"] = [lambda call: {"description": "窥基师从玄奘。"}]
    script["write"] = [{"sentences": [{"text": "窥基师从玄奘。", "evidence": [1]}]}]
    library.models.extract(collection="notes")
    library.models.embed()
    library.ask("窥基师从谁？", collection="notes")
    library.pages().page("窥基")
    library.pages().edit("僧肇", "【说明】解空第一。")


def remember(library: Library) -> None:
    memory = library.memory
    memory.store("我住在北京。", "甲", "2025-01-01", title="住处")
    moved = memory.store("我昨天搬到了上海。", "甲", "2025-06-02", kind="event")
    reading = memory.store("先读玄奘的传记。", layer="global", title="计划", causes=[moved.id])
    memory.update(reading.id, "先读玄奘的译本。")
    memory.confirm(memory.store("书库周一闭馆。", pending=True).id)
    memory.store("待定的事。", pending=True)
    memory.remove(memory.store("作废的事。").id)
    memory.erase(memory.store("抹去的事。").id)
    memory.store("机房的交换机每月重启")
    for number in range(30):
        memory.store(f"Shelf {number} was counted.")
    for _ in range(3):
        memory.recall("机房的黑匣儿")
    memory.respond("潮汐成因")
    memory.record("我们决定用 PostgreSQL 存订单。", "user", "talk")
    memory.distil("talk")
    memory.of(session="once").store("只在这次会话有效。", layer="session")
    library.pages(memories=memory).remembered()


def run_tasks(library: Library, store: Store, script: dict[str, Any]) -> None:
    agent = library.agent()
    script["think"] = [{"text": "两种译本各有所长。"}]
    script["plan"] = [{"steps": [{"type": "dimension", "dimension": "析", "task": "比较。"}]}]
    agent.feedback(agent.run("比较两种译本", tags=["译本"]).id, good=True)
    store.tasks.age(time.time() + 1, time.time() + 1)
    script["plan"] = [{"steps": [{"type": "tool", "tool": "run_command", "args": {"command": "touch made"}}]}]
    agent.answer(agent.run("新建文件").id, agree=False)
    agent.run("再建一个文件")
    dimension = "name: 校\ntitle: 校勘\ndescription: 对读异文。\nparents: [析]\nmetaprompts: [请逐字对读]\n"
    library.files.put("dimensions/校.yaml", dimension.encode())
    library.files.put("宪法.md", library.files.read("宪法.md") + "- [署名] 注明译者。\n".encode())
    library.review.confirm(propose(store, "knowledge", {"name": "译例", "text": "五种不翻。"}))
    propose(store, "knowledge", {"name": "待审", "text": "尚未决定。"})


def meet_others(library: Library, store: Store) -> None:
    limited = library.seen_by(Person("丁", "librarian", ("default",))).review
    limited.reject(limited.relations(source="upload.txt")[0].id)
    written("token", library.tokens.add("乙", collections="notes"))
    library.tokens.add("丙")
    library.tokens.revoke("丙")
    profile = InferenceProfile(model_family="none", context_length=0, version="")
    offer = Offer(id="luoyang", url="https://luoyang.example", dimensions=["藏"], profile=profile)
    with store.writing():
        # As a server would write them, but never to expire.
        store.peers.register("luoyang", offer.model_dump_json(), 1e12)
        store.peers.spend("luoyang", "spent", 1e12, 0)
    exchanges.log(store, "registered luoyang")


def build() -> None:
    sys.path.append(str(PROJECT / "tests"))
    server = __import__("scripted").Server()
    os.environ["YOUJU_SETTINGS"] = str(written("settings.toml", ""))
    with Library(HOME / "library") as library, closing(Store(library.path)) as store:
        add_sources(library)
        decide(library)
        remember(library)
        os.environ.update(YOUJU_BASE_URL=server.url, YOUJU_MODEL="scripted")
        use_models(library, server.script)
        run_tasks(library, store, server.script)
        meet_others(library, store)
        library.graph.rank()
    with closing(sqlite3.connect(HOME / "library" / "library.sqlite")) as connection:
        connection.execute("VACUUM")


def packed(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    if member.name.endswith(("-index", ".lock")):
        return None
    member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "", "", 0
    return member


def main() -> None:
    target = PROJECT / "tests" / "stored" / f"format-{len(MIGRATIONS)}.tar.xz"
    with TemporaryDirectory() as scratch:
        needed = ("/usr", "/bin", "/lib", "/lib64", "/etc", sys.base_prefix, sys.prefix, str(PROJECT))
        system = [word for one in needed for word in ("--ro-bind-try", one, one)]
        walls = [
            "bwrap",
            *system,
            "--dev",
            "/dev",
            "--tmpfs",
            "/tmp",
            "--bind",
            scratch,
            str(HOME),
            "--chdir",
            str(HOME),
        ]
        environment = {"PATH": os.defpath, "USER": "owner", "TZ": "UTC", "LANG": "C.UTF-8", "YOUJU_LANG": "en"}
        subprocess.run([*walls, sys.executable, Path(__file__).resolve(), "--inside"], env=environment, check=True)
        target.parent.mkdir(exist_ok=True)
        with tarfile.open(target, "x:xz") as archive:
            for name in ("library", "token"):
                archive.add(Path(scratch, name), name, filter=packed)
    print(f"{target}: {target.stat().st_size:,} bytes")


if __name__ == "__main__":
    build() if sys.argv[1:] == ["--inside"] else main()
