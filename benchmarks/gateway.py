"""How often the gateway's rules pick the right dimension, or offer it.

The requests are model-written and model-labelled.

python benchmarks/gateway.py [REQUESTS]
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from youju import Library

if __name__ == "__main__":
    path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("gateway.jsonl")
    outcomes = Counter[str]()
    with tempfile.TemporaryDirectory() as scratch, Library(scratch, offline=True) as library:
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            reading = library.federation.read(row["request"])
            # With nothing to go by it offers every dimension, which is no success.
            if reading.similarity and row["dimension"] in reading.message.dimensions + reading.candidates:
                outcomes["offered" if reading.candidates else "picked"] += 1
            else:
                outcomes["missed"] += 1
                print(row, reading.message.dimensions, reading.candidates)
    print(dict(outcomes))
