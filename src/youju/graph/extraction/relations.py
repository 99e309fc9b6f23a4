"""Find the relations that a source plainly states."""

from youju.graph.extraction.found import Names, Statement


class Patterns:
    pass


def load_patterns(extra_toml: str = "") -> Patterns:
    return Patterns()


def find_statements(text: str, folded: str, names: Names, patterns: Patterns) -> list[Statement]:
    return []
