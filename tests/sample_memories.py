"""Notes to fill a memory with."""

import json
from pathlib import Path

NOTES = [
    json.loads(line)["text"]
    for line in (Path(__file__).parents[1] / "benchmarks/memories_zh_tuning.jsonl")
    .read_text("utf-8")
    .splitlines()[:200]
]


def texts(memories):
    return [one.text for one in memories]
