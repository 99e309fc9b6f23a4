"""Word lists kept as TOML beside the code that reads them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

# By each cache of judgements on words. Ten times as many cost every worker 100 MB, and save little time.
WORDS_KEPT = 10_000


@cache
def word_lists(file: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{file}.toml").read_text(encoding="utf-8"))


@cache
def word_set(file: str, key: str) -> frozenset[str]:
    """A list of words with spaces between them. An underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in word_lists(file)[key].split())


@cache
def word_types(file: str, table: str) -> dict[str, str]:
    """A table of such lists, one for each type of entity, as the type of each word."""
    return {word.replace("_", " "): kind for kind, words in word_lists(file)[table].items() for word in words.split()}


def any_of(words: frozenset[str]) -> str:
    """The words as alternatives of a pattern, longest first."""
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))
