"""How strong a piece of evidence is."""

from typing import Literal

# A: a relation that a person confirmed or curated. B: one extracted from a passage. C: a passage from full-text search.
Tier = Literal["A", "B", "C"]
