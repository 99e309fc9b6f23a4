"""Learn from past tasks. Feedback moves weights at once; everything else is only proposed."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from youju.agent import catalogue
from youju.agent.archive import find_tasks
from youju.agent.catalogue import Dimension
from youju.agent.proposals import DIMENSION, DRAFT, METAPROMPT
from youju.agent.record import ENDED, Record, name_of
from youju.agent.thinking import own_words, think
from youju.errors import InvalidInput
from youju.governance import constitution
from youju.governance.queue import propose
from youju.models.caller import Caller, Prompt
from youju.models.failures import ModelUnavailable
from youju.store.store import Store
from youju.text.fold import fold

_FAILURES, _RECURRENCES = 2, 3


@dataclass(frozen=True)
class Evaluated:
    dimension: str
    passed: int
    of: int
    missed: tuple[str, ...]


def _dimensions_in(record: Record) -> list[str]:
    return list(dict.fromkeys(step["dimension"] for step in record.steps if step["type"] == "dimension"))


def give_feedback(record: Record, *, is_good: bool) -> None:
    """A second opinion on a task replaces the first."""
    if record.row.status not in ENDED:
        raise InvalidInput("The task has not ended. Resume it first.", "任务尚未结束。请先继续执行。")
    vote = 1 if is_good else -1
    with record.store.writing():
        for name in _dimensions_in(record):
            record.store.tasks.count("", "dimension", name, vote - record.last("feedback").get("vote", 0))
        record.add("feedback", vote=vote)


def evaluate(store: Store, dimension: Dimension, caller: Caller) -> Evaluated:
    """A case passes when the reply has one of the words that it expects."""
    rules, missed = constitution.for_prompts(store.shelf), []
    for case in dimension.evaluation:
        thought = think(caller, rules, dimension.metaprompt_for(case["task"]), case["task"], (), store)
        said = fold(thought.text.removeprefix(own_words()))
        missed += [] if any(fold(word) in said for word in case["expects"]) else [case["task"]]
    return Evaluated(dimension.name, len(dimension.evaluation) - len(missed), len(dimension.evaluation), tuple(missed))


def learn(store: Store, owner: str, caller: Caller) -> list[str]:
    """The ids of the new proposals. What was proposed before, whatever became of it, is not proposed again."""
    dimensions, records = (
        catalogue.defined(store.shelf),
        [one for one in find_tasks(store, owner) if one.row.status in ENDED],
    )
    known = {row.details for row in store.records.proposals()}
    bad = [one for one in records if one.row.status == "failed" or one.last("feedback").get("vote") == -1]
    good = [one for one in records if one.row.status == "done" and one not in bad]
    made = []

    def is_new(cause: str) -> bool:
        return not any(f'"cause": "{cause}"' in details for details in known)

    for name in dimensions:
        failed = [one for one in bad if name in _dimensions_in(one)]
        if len(failed) >= _FAILURES and is_new(cause := f"{name} {len(failed) // _FAILURES}"):
            inputs = [one.events[0]["input"][:200] for one in failed[:5]]
            text = _drafted(
                caller,
                f"Write one short Chinese metaprompt that would help the dimension {name} with these failed tasks.",
                inputs,
            )
            text = text or "请先复述任务的要求，再逐项完成并自查 / Restate what is asked, then do and check each part"
            made.append(
                propose(
                    store,
                    METAPROMPT,
                    {"dimension": name, "text": text, "cause": cause, "tasks": [one.row.id for one in failed[:5]]},
                )
            )
    pairs = Counter(
        pair for one in good for pair in combinations(sorted(set(_dimensions_in(one)) & dimensions.keys()), 2)
    )
    for pair, count in pairs.items():
        is_derived = any(set(one.parents) == set(pair) for one in dimensions.values())
        if (
            count >= _RECURRENCES
            and not is_derived
            and is_new(cause := "+".join(pair))
            and len(dimensions) < catalogue.MOST_DIMENSIONS
        ):
            made.append(propose_dimension(store, "".join(pair), list(pair), "", caller, cause))
    ways = defaultdict(list)
    for one in good:
        ways[tuple(map(name_of, one.steps))].append(one)
    for way, tasks in ways.items():
        if len(way) > 1 and len(tasks) >= _RECURRENCES and is_new(name := "-".join(way)[:80]):
            examples = "".join(f"- {' '.join(one.events[0]['input'].split())[:200]}\n" for one in tasks[:5])
            text = (
                f"# 惯例 / Practice: {' → '.join(way)}\n\n以下任务都按这些步骤完成 / These tasks were all done "
                f"by these steps:\n\n{examples}"
            )
            made.append(
                propose(
                    store,
                    DRAFT,
                    {"name": name, "text": text, "cause": name, "tasks": [one.row.id for one in tasks[:5]]},
                )
            )
    return made


def propose_dimension(
    store: Store, name: str, parents: list[str], description: str, caller: Caller, cause: str = ""
) -> str:
    dimensions = catalogue.defined(store.shelf)
    if name in dimensions or not re.fullmatch(r"\w{1,20}", name) or not parents:
        raise InvalidInput(
            "Give a short new name, and the dimensions that it comes from.",
            "请给出一个简短的新名称，以及它派生自哪些维度。",
        )
    catalogue.require(dimensions, parents)
    titles = "、".join(dimensions[one].title for one in parents)
    description = description or f"兼用{titles}。"
    drafted = _drafted(
        caller, "Write one short Chinese metaprompt that calls up this way of thinking.", [name, description]
    )
    metaprompts = (*filter(None, [drafted]), "；".join(dimensions[one].metaprompts[0] for one in parents))
    cases = tuple(case for one in parents for case in dimensions[one].evaluation[:1])
    dimension = Dimension(name, titles, description, metaprompts, parents=tuple(parents), weight=0.8, evaluation=cases)
    catalogue.checked(dimensions | {name: dimension})
    return propose(store, DIMENSION, {"dimension": name, "text": catalogue.as_yaml(dimension), "cause": cause})


def _drafted(caller: Caller, instructions: str, material: list[str]) -> str:
    with suppress(ModelUnavailable):
        prompt = Prompt(instructions, {"metaprompt": "…"}, {"material": material}, {"metaprompt": str}, 200)
        return " ".join(caller.ask("write", prompt, keep_if=lambda _: False)[0]["metaprompt"].split())[:200]
    return ""
