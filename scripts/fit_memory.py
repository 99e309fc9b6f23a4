"""Fit the weights that rank memories and decide whether any is relevant. docs/ranking.md describes the method.

    python scripts/fit_memory.py --conversations FILE --notes FILE --unrelated QUESTIONS...

Conversations are rows of {turns: [{id, session, speaker, at, text}], questions: [{question, turns}]}. Notes are in the
format of benchmarks/memories_zh_tuning.jsonl. Unrelated files have rows with a `question` that no memory answers.
"""

import argparse
import random
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from fit_weights import FOLDS, Case, Example, fit_stage, read_rows, save_weights

from youju import Library
from youju.memory.context import Context, project_of
from youju.memory.ranking import MemoryFeatures
from youju.memory.recall import Recalled, matching
from youju.memory.relevance import RelevanceFeatures, is_small_talk, relevance_features
from youju.search.weights import MODELS, Model
from youju.store.store import Store

SMALL_STORE = 8
UNRELATED_PER_STORE = 150


class Asked(NamedTuple):
    group: str
    fold: int
    store: Store
    question: str
    gold: set[int]

    def recall(self) -> Recalled:
        sight = Context(project_of(".")).sight()
        with closing(self.store):
            return matching(self.store, sight, self.question, 10)


def stored(scratch: str, turns: list[dict]) -> tuple[Store, dict[str, int]]:
    with Library(tempfile.mkdtemp(dir=scratch)) as library:
        ids = {
            one["id"]: library.memory.store(one["text"], one.get("speaker"), one["at"], one.get("session")).id
            for one in turns
        }
    store = Store(library.path)
    store.close()  # It opens again when asked, and hundreds are made.
    return store, ids


def questions(
    scratch: str, group: str, fold: int | None, turns: list[dict], asked: list[dict], unrelated: list[str]
) -> Iterator[Asked]:
    """As given; with the speaker as "I" or unnamed, as a prompt would have it; and in stores of a few memories."""
    chance = random.Random(0)
    store, ids = stored(scratch, turns)
    speakers = "|".join({one["speaker"] for one in turns if "speaker" in one}) or "(?!)"
    for number, row in enumerate(asked):
        at, gold = number % FOLDS if fold is None else fold, {ids[one] for one in row["turns"] if one in ids}
        yield Asked(group, at, store, row["question"], gold)
        unnamed = re.sub(f"(?:{speakers})(?:'s)?", "my" * (number % 2), row["question"])
        if unnamed != row["question"] and number % 3 == 0:
            yield Asked(f"{group}, unnamed", at, store, unnamed, gold)
        if fold is None or number % 7 == 0:
            few = [one for one in turns if one["id"] in row["turns"]] + chance.sample(turns, SMALL_STORE)
            small, small_ids = stored(scratch, [{name: one[name] for name in ("id", "text", "at")} for one in few])
            yield Asked(
                f"{group}, small", at, small, unnamed, {small_ids[one] for one in row["turns"] if one in small_ids}
            )
            yield from (Asked(f"{group}, small", at, small, one, set()) for one in chance.sample(unrelated, 6))
    for number, question in enumerate(chance.sample(unrelated, UNRELATED_PER_STORE * (3 if fold is None else 1))):
        yield Asked(group, number % FOLDS, store, question, set())


def ranking_examples(asked: Asked) -> Iterator[Example]:
    """One for each memory that answers it, against all that do not."""
    matches, case = asked.recall().matches, Case(asked.group, asked.fold, None, [], None, [])
    others = [one.features for one in matches if one.row.ref not in asked.gold]
    for one in matches:
        if one.row.ref in asked.gold:
            yield Example(case, [one.features, *others], [True] + [False] * len(others))


def relevance_examples(asked: Asked) -> Iterator[Example]:
    asking, matches = asked.recall()
    is_found = any(one.row.ref in asked.gold for one in matches[:5])
    if matches and not is_small_talk(asking) and is_found == bool(asked.gold):
        yield Example(
            Case(asked.group, asked.fold, None, [], None, []), [relevance_features(matches, asking)], [is_found]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--conversations", type=Path, required=True)
    parser.add_argument("--notes", type=Path, required=True)
    parser.add_argument("--unrelated", type=Path, nargs="+", required=True)
    options = parser.parse_args()
    unrelated = [row["question"] for path in options.unrelated for row in read_rows(path)]
    english, chinese = ([one for one in unrelated if (max(one) < "\u3400") == wanted] for wanted in (True, False))
    if MODELS.get("memory", Model([], [], 0, [])).features != list(MemoryFeatures._fields):
        MODELS["memory"] = Model([], [1.0] * 4, 0.0, [])
    with tempfile.TemporaryDirectory() as scratch:
        asked = []
        for number, chat in enumerate(read_rows(options.conversations)):
            asked += questions(scratch, "conversations", number % FOLDS, chat["turns"], chat["questions"], english)
        rows = read_rows(options.notes)
        noted = [row | {"turns": [row["memory"]]} for row in rows if "memory" in row]
        chinese += 10 * [row["chat"] for row in rows if "chat" in row]
        asked += questions(scratch, "notes", None, [row for row in rows if "id" in row], noted, chinese)
        ranked = [one for one in asked if one.gold and "small" not in one.group]
        fit_stage(
            "memory", (one for each in ranked for one in ranking_examples(each)), MemoryFeatures._fields, hinges=0
        )
        fit_stage(
            "relevance",
            (one for each in asked for one in relevance_examples(each)),
            RelevanceFeatures._fields,
            hinges=0,
        )
    save_weights()


if __name__ == "__main__":
    main()
