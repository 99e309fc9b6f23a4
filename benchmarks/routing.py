"""How often `ask` takes the route that a question calls for, over the sample collection.

The rules were tuned on routing.jsonl. Do not tune them on routing_unseen.jsonl: it shows how they do on new wordings.
"""

import json
import tempfile
from pathlib import Path

from youju import Library

HERE = Path(__file__).parent


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        library.add(HERE.parent / "examples/translators")
        for name in ("routing.jsonl", "routing_unseen.jsonl"):
            rows = [json.loads(line) for line in (HERE / name).read_text(encoding="utf-8").splitlines()]
            right = sum(library.ask(row["question"]).route == row["route"] for row in rows)
            print(f"{name}: the right route for {100 * right / len(rows):.1f}% of {len(rows)}")


if __name__ == "__main__":
    main()
