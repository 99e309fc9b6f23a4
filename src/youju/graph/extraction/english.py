"""Proper names in English."""

import re

from youju.graph.extraction.found import Name


def english_names(text: str, start: int, end: int) -> list[Name]:
    runs = re.compile(r"[A-Z][a-z]+(?: (?:of )?[A-Z][a-z]+)+").finditer(text, start, end)
    return [Name(run.start(), run.end(), "name", run[0]) for run in runs]
