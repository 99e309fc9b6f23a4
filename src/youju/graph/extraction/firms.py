"""Firms and schools in modern Chinese whose names have no proper word or no telling ending."""

import re
from collections.abc import Iterator
from functools import cache

from youju.graph.extraction.lexicon import character_class, listed
from youju.graph.extraction.modern_people import Span
from youju.graph.extraction.modern_places import is_anchor, is_one_of_a_kind
from youju.graph.extraction.tagged import Tagged
from youju.graph.extraction.word_sets import any_of

_WORKPLACE = re.compile(
    r"在(\w{2,8}?)(?:工作|上班|任职|任教|实习)|(?:任职于|供职于|就职于|毕业于|就读于|加入了?)(\w{2,8})(?=[,。;]|$)"
)
_EMPLOYER_BEFORE = re.compile(r"(?:(?:任职|供职|就职)于|(?:加入|入职|创办|创立|收购|离开|投资)了?|跳槽到)\Z")
_EMPLOYER_AFTER = re.compile(
    "工作|上班|任职|实习|担任|位于|成立于|收购|发布|宣布"
    "|的?(?:创始人|创办人|董事长|总裁|总?经理|员工|工程师|总部|ceo|cto)"
)


def workplaces(tagged: Tagged) -> Iterator[Span]:
    """A firm or a school known by one word with no ending, which shows by what is done there: 在腾讯工作."""
    for match in _WORKPLACE.finditer(tagged.text):
        start, end = match.span(match.lastindex or 0)
        word, tag = tagged.pairs[tagged.number_at(start)]
        name = tagged.text[start:end]
        if name in listed("organizations") or (word == name and tag != "ns" and is_anchor(word, tag)):
            yield start, end, "organization"


@cache
def _firm() -> re.Pattern[str]:
    endings = any_of(frozenset("公司 集团 银行 医院 大学 学院 中学 小学 学校 书店 协会 基金会 工作室 实验室".split()))
    hopeful, trades = character_class("hopeful"), any_of(listed("trades"))
    return re.compile(f"([{hopeful}][{hopeful}])(?:(?:{trades}){{1,4}}({endings})?|({endings}))")


def firms(tagged: Tagged) -> Iterator[Span]:
    """Names made of common words: 星辰网络公司. With no ending, the words around must say that it is an employer."""
    text = tagged.text
    for match in _firm().finditer(text):
        start, end = match.span()
        if match[1] in listed("generic", "trades", "never_inner"):
            continue
        if tagged.starts[tagged.number_at(start)] != start or tagged.cuts_word(end) or is_one_of_a_kind(text, start):
            continue
        employs = _EMPLOYER_BEFORE.search(text, max(start - 4, 0), start) or _EMPLOYER_AFTER.match(text, end)
        if match[2] or match[3] or employs:
            yield start, end, "organization"
