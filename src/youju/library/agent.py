"""The library's agent, Fuxi (伏羲). It wires the parts and holds no logic."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from youju.agent import archive, catalogue, learning, mediator
from youju.agent.approvals import TaskReview
from youju.agent.executor import Executor, Setting
from youju.agent.gate import Gate
from youju.agent.planning import TOOLS
from youju.agent.record import Record, Task
from youju.agent.tools import Result, Services, Tools
from youju.errors import InvalidInput
from youju.federation.peers import has_peers
from youju.governance.edition import agent_settings
from youju.governance.erasing import erase_tasks
from youju.governance.output import OutputFilter
from youju.governance.paths import PathRules
from youju.governance.people import OWNER
from youju.governance.queue import Queue
from youju.language import speaking
from youju.memory.context import one_of
from youju.models.caller import Caller
from youju.paths import absolute
from youju.search.options import checked_limit
from youju.search.query import checked, language_of
from youju.settings_file import settings_path
from youju.store.store import Store

if TYPE_CHECKING:
    from youju.library import Library, PathLike
    from youju.library.memory import Memories


class Remote(NamedTuple):
    """The limits on a task from another agent. It can ask nobody for leave."""

    tools: Sequence[str]
    steps: int
    via: Sequence[str]


class Agent:
    def __init__(self, library: Library, store: Store, test: Library | None, records: Store, *, offline: bool) -> None:
        """In test mode, `test` is a library of its own and `records` is its store. Otherwise `records` is `store`."""
        self._library = library
        self._store = store
        self._test = test
        self._records = records
        self._offline = offline
        self._owner = library.person.name

    def run(
        self,
        task: str,
        *,
        workspace: PathLike = ".",
        tags: Sequence[str] = (),
        amend: bool = False,
        dimensions: Sequence[str] = (),
        guidance: str = "",
        remote: Remote | None = None,
    ) -> Task:
        """Runs to the end, or to a pause for a person."""
        if not os.path.isdir(folder := absolute(workspace)):
            raise InvalidInput(
                f"The workspace {folder} is no folder. Create it first.", f"工作区 {folder} 不是文件夹。请先创建。"
            )
        self._library.person.require("guest" if remote else "administrator")
        catalogue.require(catalogue.defined(self._store.shelf), dimensions)
        archive.age(self._records)
        about = {
            "input": self._filter()(checked(task)),
            "workspace": folder,
            "tags": list(tags),
            "dimensions": list(dimensions),
            "guidance": guidance,
        }
        modes = {
            "may_amend": amend,
            "is_test": bool(self._test),
            "is_remote": bool(remote),
            "tools": list(remote.tools if remote else TOOLS),
            "steps": remote.steps if remote else 0,
            "via": list(remote.via) if remote else [],
        }
        return self._carry_on(Record.begin(self._records, self._owner, **about, **modes))

    def resume(self, task_id: str) -> Task:
        """After a pause or a crash. A task whose question has no answer yet stays paused."""
        self._library.person.require("administrator")
        return self._carry_on(Record.of(self._records, task_id, self._owner))

    def answer(self, task_id: str, *, agree: bool, choice: str = "", question_id: str = "") -> None:
        """A person's answer to the question that the task has paused at, by way of the review queue."""
        self._library.person.require("administrator")
        if not (question := self.task(task_id).question):
            raise InvalidInput("The task is not waiting for an answer.", "任务并未在等待答复。")
        if question_id not in ("", question.id):
            raise InvalidInput(
                f"That question was answered elsewhere. See the next with `youju run --resume {task_id}`.",
                f"这项请示已在别处答复。可用 `youju run --resume {task_id}` 查看下一项。",
            )
        if choice and not question.options:
            raise InvalidInput(
                f"This question has no options. Confirm or reject {question.id} in `youju review`.",
                f"这项请示没有选项。请在 `youju review` 中确认或驳回 {question.id}。",
            )
        numbered = {str(number): option for number, option in enumerate(question.options, 1)}
        if choice and choice not in (*numbered, *question.options):
            raise InvalidInput(f"Choose from 1 to {len(numbered)}.", f"请在 1 到 {len(numbered)} 之间选择。")
        changes = {"choice": numbered.get(choice, choice)} if choice else {}
        Queue(self._records, [TaskReview(self._records, self._owner)], self._owner).decide(
            [question.id], "confirm" if agree else "reject", changes
        )

    def task(self, task_id: str) -> Task:
        return self._record(task_id).view()

    def record(self, task_id: str) -> str:
        """The task's record (文书), as JSON Lines."""
        return "".join(f"{line}\n" for line in self._records.tasks.lines(self._record(task_id).row.id))

    def tasks(self, words: str = "", *, tag: str = "", since: str = "", until: str = "", limit: int = 20) -> list[Task]:
        self._library.person.require("administrator")
        found = archive.find_tasks(self._records, self._owner or None, words, tag, since, until)
        return [one.view() for one in islice(found, checked_limit(limit))]

    def erase(self, task_id: str) -> None:
        erase_tasks(self._records, [self._record(task_id).row.id])
        self._records.scrub()

    def feedback(self, task_id: str, *, good: bool) -> None:
        learning.give_feedback(self._record(task_id), is_good=good)

    def prefer(self, blend: str | None) -> None:
        """Always blend clashing views this way. None goes back to what was learnt."""
        mediator.override(self._records, self._owner, blend and one_of("blend", blend, mediator.BLENDS))

    def preference(self) -> mediator.Preference | None:
        return mediator.preference(self._records, self._owner, [])

    def dimensions(self) -> dict[str, catalogue.Dimension]:
        return catalogue.weighted(self._store)

    def evaluate(self, *names: str) -> list[learning.Evaluated]:
        self._library.person.require("administrator")
        known, caller = self.dimensions(), self._caller()
        return [
            learning.evaluate(self._store, known[one_of("dimension", name, tuple(known))], caller)
            for name in names or known
        ]

    def propose_dimension(self, name: str, parents: Sequence[str], description: str = "") -> str:
        self._library.person.require("administrator")
        return learning.propose_dimension(self._records, name, list(parents), description, self._caller())

    def learn(self) -> list[str]:
        """Proposes metaprompts, dimensions and knowledge drafts, and returns their ids in the review queue."""
        self._library.person.require("administrator")
        return learning.learn(self._records, self._owner, self._caller())

    def _record(self, task_id: str) -> Record:
        self._library.person.require("administrator")
        return Record.of(self._records, task_id, self._owner or None)

    def _caller(self) -> Caller:
        return Caller(self._records, offline=self._offline)

    def _filter(self) -> OutputFilter:
        return OutputFilter(self._caller().setup.key_file, agent_settings().blocked_words)

    def _carry_on(self, record: Record) -> Task:
        task, settings, caller, library = record.events[0], agent_settings(), self._caller(), self._library
        settings = settings._replace(steps=task["steps"] or settings.steps)
        home = os.path.dirname(settings_path())
        protected = [
            library.place,
            f"{library.place}-test",
            settings_path(),
            caller.setup.key_file,
            os.path.join(home, "audit"),
            os.path.join(home, "keys"),
        ]
        paths = PathRules(
            task["workspace"], settings.readable, protected, [root.path for root in self._store.catalogue.roots()]
        )

        def memory(of: Library) -> Memories:
            return of.memory.of(project=task["workspace"], agent=True)

        def delegate(text: str) -> Result:
            return library.seen_by(OWNER).federation.delegate(text, task["via"])

        services = Services(
            self._store,
            library.quoting().ask,
            library.verify,
            lambda query: memory(library).search(query, 5),
            lambda text: memory(self._test or library).store(text),
            delegate,
        )
        is_set_up = {"web_search": bool(settings.search_url), "delegate": has_peers()}
        tools = [name for name in task["tools"] if is_set_up.get(name, True)]
        gate = Gate(
            record,
            Tools(services, paths, settings, self._records, self._owner),
            task["tools"],
            self._filter(),
            is_organisation=settings.is_organisation,
        )
        with speaking(language_of(task["input"])):
            Executor(record, gate, Setting(services, caller, settings, paths, tools)).run()
        return record.view()
