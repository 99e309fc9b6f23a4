"""Answer "which texts mention X?" and "where is this line from?" with the places themselves."""

import re

from youju.answer.types import Sentence
from youju.search.hits import search
from youju.store.store import View
from youju.text.fold import fold

_MOST_SOURCES = 5
_QUOTED = re.compile(r"[\"“「『]([^\"”」』]+)[\"”」』]")
_SUBJECT = re.compile(
    r"(?:[提谈讲说写][到及起]|讨论|记载|涉及|出现)[了过]?([^?吗呢]+?)(?:的(?:内容|文章|事))?[吗呢]?\W*$"
    r"|^(.+?)(?:这句话?)?(?:出自|的出处)"
    r"|\b(?:mentions?|discuss(?:es)?|(?:talk|speak)s? (?:about|of)|refers? to) (?:the )?([^?]+)"
)


def mentioning(question: str, view: View) -> list[Sentence]:
    """One sentence from each source that has the words as a phrase."""
    asked = _QUOTED.search(question) or _SUBJECT.search(fold(question))
    phrase = re.sub('["“”?]', " ", next(filter(None, asked.groups()))) if asked else ""
    if not any(map(str.isalnum, phrase)):
        return []
    first = {
        hit.source: hit for hit in reversed(search(f'"{phrase}"', view, 4 * _MOST_SOURCES)) if hit.quote != hit.title
    }
    best = sorted(first.values(), key=lambda hit: -hit.score)[:_MOST_SOURCES]
    return [Sentence(hit.quote, (hit.as_evidence("C"),)) for hit in best]
