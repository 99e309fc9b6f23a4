"""Other names and years of birth that a source gives."""

from collections.abc import Sequence

from youju.graph.extraction.found import Alias, Name


def find_aliases(text: str, folded: str, mentions: Sequence[Name], subject: Name | None) -> list[Alias]:
    return []


def birth_years(folded: str, mentions: Sequence[Name]) -> dict[str, str]:
    return {}
