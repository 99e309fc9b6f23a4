"""The fitted weights of every ranking decision, from scripts/fit_weights.py. docs/ranking.md gives the method."""

import json
from collections.abc import Sequence
from math import exp
from operator import mul
from pathlib import Path
from typing import NamedTuple

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Model(NamedTuple):
    """A weighted sum of features, plus a few hinges that let features act together."""

    features: list[str]
    weights: list[float]
    bias: float
    hinges: list[tuple[list[float], float, float]]  # Each has its weights, its bias and its own weight.

    def __call__(self, features: Sequence[float]) -> float:
        score: float = self.bias + sum(map(mul, self.weights, features))
        for weights, bias, weight in self.hinges:
            if (excess := bias + sum(map(mul, weights, features))) > 0:
                score += weight * excess
        return score

    def chance(self, features: Sequence[float]) -> float:
        return 1 / (1 + exp(-max(-30.0, self(features))))


MODELS = {name: Model(**fields) for name, fields in json.loads(WEIGHTS_FILE.read_bytes()).items()}
