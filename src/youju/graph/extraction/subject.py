"""The entity that a source is about, from its title."""

from collections.abc import Sequence

from youju.graph.extraction.found import Name


def find_subject(text: str, folded: str, title: str, mentions: Sequence[Name]) -> tuple[Name | None, str]:
    return next((mention for mention in mentions if mention.name == title), None), ""
