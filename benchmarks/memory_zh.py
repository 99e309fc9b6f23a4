"""Recall@3 on paraphrased Chinese questions. The sets are model-written and model-labelled.

    python benchmarks/memory_zh.py [FILE]

memories_zh.jsonl, the default, was written before any tuning and is not used for it; memories_zh_tuning.jsonl is.
"""

import json
import sys
import tempfile
from pathlib import Path

from youju import Library


def main(path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    questions = [row for row in rows if "question" in row]
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        memory = library.memory
        ids = {row["id"]: memory.store(row["text"], at=row["at"]).id for row in rows if "id" in row}
        found = sum(ids[row["memory"]] in [one.id for one in memory.recall(row["question"])] for row in questions)
        cued = sum(f"#{ids[row['memory']]} " in memory.cues(row["question"]) for row in questions)
    print(f"{len(ids)} memories, {len(questions)} questions: {found} among the first three, {cued} in the cue")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("memories_zh.jsonl"))
