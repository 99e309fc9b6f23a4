"""Measure search and ask without vectors and with them, using the configured embedder.

    python benchmarks/vectors.py WORK_FOLDER SET...

A set has docs.jsonl and questions.jsonl, whose rows give `doc` and `answers`, or several `docs`. The libraries stay in
WORK_FOLDER, so that a second run embeds nothing again.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from youju import Library


def figures(library: Library, rows: list[dict]) -> dict[str, float]:
    outcomes = defaultdict(list)
    for row in rows:
        if gold := set(row.get("docs") or filter(None, [row.get("doc")])):
            found = list(dict.fromkeys(hit.source for hit in library.search(row["question"], 20)))
            for first in (1 if "doc" in row else 2, 5):
                outcomes[f"recall@{first}"].append(len(gold.intersection(found[:first])) / len(gold))
        if "doc" in row:
            answer = library.ask(row["question"])
            quoted = "".join(one.quote for each in answer.sentences for one in each.evidence if one.source in gold)
            is_right = any(one in quoted for one in row["answers"]) if gold else answer.status == "no_evidence"
            outcomes["answer quoted" if gold else "refused"].append(is_right)
    return {name: round(100 * mean(values), 1) for name, values in sorted(outcomes.items())}


def main(work: Path, sets: list[Path]) -> None:
    for folder in sets:
        rows = [json.loads(line) for line in (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()]
        with Library(path := work / folder.parent.name / folder.name) as library, Library(path, offline=True) as plain:
            library.add(folder / "docs.jsonl")
            library.models.embed()
            print(folder.name, "without", figures(plain, rows))
            print(folder.name, "with   ", figures(library, rows), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]])
