"""How often `ask` takes the route that a question calls for, over the sample collection."""

import json
import tempfile
from pathlib import Path

from youju import Library

HERE = Path(__file__).parent


def main() -> None:
    rows = [json.loads(line) for line in (HERE / "routing.jsonl").read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        library.add(HERE.parent / "examples/translators")
        misses = [(row, taken) for row in rows if (taken := library.ask(row["question"]).route) != row["route"]]
    for row, taken in misses:
        print(f"{row['question']}  {row['route']}, but took {taken}")
    print(f"Right route: {100 * (1 - len(misses) / len(rows)):.1f}% of {len(rows)}")


if __name__ == "__main__":
    main()
