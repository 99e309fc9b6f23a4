"""Check what a model wrote against the spans that it cites, and against nothing else."""

import re
from collections import defaultdict
from collections.abc import Sequence

from youju.evidence.checker import check
from youju.evidence.findings import Finding
from youju.store.records import Passage
from youju.text.fold import fold
from youju.text.numbers import numbers_in
from youju.text.spans import Evidence

Cited = tuple[Evidence, Passage]

_ORDINARY = frozenset(fold(",.;:'\"()-，。；：、“”‘’「」『』《》（）—–·"))
_WHOLE_SENTENCE = re.compile(r"[^.…,，].*[^.…][.。!！][\"'”’」』)）]*|.*[。.!！?？][”’」』\"]")
_LINK = re.compile(r"[a-z]+://\S+|www\.\S+|\S+@\S+|<\w[^>]*>")
_LONGEST_TRANSLATION = 6


def support(sentence: str, cited: Sequence[Cited]) -> tuple[tuple[Evidence, ...], Finding | None]:
    """The citations that state the sentence; or none, and why. Two sources never add up to one statement."""
    if not _WHOLE_SENTENCE.fullmatch(sentence):
        return (), Finding("fragment")
    by_passage: dict[Passage, list[Evidence]] = defaultdict(list)
    for evidence, passage in cited:
        by_passage[passage].append(evidence)
    supporting: list[Evidence] = []
    finding = Finding("scattered")
    for passage, spans in by_passage.items():
        # The checker reads words. A sign such as ≠, < or ? can turn them round.
        quoted = fold(passage.title + "".join(one.quote for one in spans))
        if signs := {one for one in fold(sentence) if not (one.isalnum() or one.isspace())} - _ORDINARY - set(quoted):
            finding = Finding("words", " ".join(sorted(signs)))
            continue
        ranges = [(one.start - passage.start, one.end - passage.start) for one in spans]
        checked = check(sentence, passage.text, passage.heading, cited=ranges, strict=True)
        if checked.status == "supported":
            used = checked.sentences
            supporting += [
                one
                for one, (first, last) in zip(spans, ranges, strict=True)
                if any(first < end and start < last for start, end in used)
            ]
        finding = checked.finding or finding
    return tuple(supporting), None if supporting else finding


def could_translate(translation: str, quote: str) -> bool:
    """No check of meaning. It only stops a translation that is far too long, or brings a figure or link of its own."""
    ours, theirs = fold(translation), fold(quote)
    figures = {value for start, _, value in numbers_in(ours) if ours[start].isascii() and ours[start].isdigit()}
    # A month's name becomes a number in Chinese.
    known = {value for *_, value in numbers_in(theirs)} | set(re.findall(r"(\d+) ?月", ours))
    fits = 0 < len(translation.encode()) <= _LONGEST_TRANSLATION * len(quote.encode()) / 2
    return fits and figures <= known and all(link in theirs for link in _LINK.findall(ours))
