"""The language of youju's own words. Quotes are never translated."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Language = Literal["en", "zh"]

_chosen: ContextVar[Language | None] = ContextVar("language", default=None)


def current_language() -> Language:
    if chosen := _chosen.get():
        return chosen
    named = next(filter(None, map(os.environ.get, ("YOUJU_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return "zh" if named.lower().startswith("zh") else "en"


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)


def say(english: str, chinese: str) -> str:
    return chinese if current_language() == "zh" else english
