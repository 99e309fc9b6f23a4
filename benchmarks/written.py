"""Ask questions with the configured model, and print every written sentence beside its evidence, to be read.

python benchmarks/written.py QA_FOLDER [COUNT]
"""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from youju import Library


def main(folder: Path, count: int) -> None:
    rows = [json.loads(line) for line in (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()]
    tally = Counter[str]()
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        library.add(folder / "docs.jsonl")
        started = time.monotonic()
        for row in rows[:: len(rows) // count][:count]:
            answer = library.ask(row["question"])
            tally.update([answer.status, *(sentence.kind for sentence in answer.sentences)])
            tally.update(withheld=answer.coverage.withheld, tokens=answer.usage.tokens)
            tally[("answers with no usable draft")] += bool(answer.sentences) and all(
                one.name != "write" for one in answer.trace
            )
            for sentence in answer.sentences:
                if sentence.kind == "written":
                    quotes = " ".join(one.quote for one in sentence.evidence)
                    print(f"{row['question']}\n  wrote: {sentence.text}\n  source: {quotes}", flush=True)
    print(dict(tally), f"{(time.monotonic() - started) / count:.1f} s a question")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 50)
