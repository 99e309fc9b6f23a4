"""What limits a statement from outside its words: a question, another's voice, an era, a superlative's range."""

import re
from collections.abc import Iterator

from youju.evidence.alignment import Alignment
from youju.evidence.findings import Finding
from youju.evidence.lexicon import COPULAS, FRAMING, RELATIVES
from youju.evidence.reading import Reading
from youju.text.numbers import side_of
from youju.text.terms import is_word

_ASKING = re.compile(r"[耶乎吗欤][。,;]|[^\W\d]?[」』”]?\?")
_INNER_QUOTE = re.compile("[『』]")
_LEAD_IN = re.compile(r"^.{0,20}(?:以下|下列|下面|\bfollowing\b)[^\n。.]{0,60}$", re.MULTILINE)
_SUPERLATIVE = re.compile(
    r"最(?![后终初近])|第一|唯一|\b(?:first|only|last|most|best|(?:earli|old|larg|high|long|great)est)\b"
)


def _question(text: Reading, at: int) -> str:
    """What makes the token's clause a question."""
    last = text.tokens[text.clause_of(at).stop - 1]
    found = _ASKING.match(text.folded, last.end - 1)
    is_name = text.term_at(text.clause_of(at).stop - 1).kind == "name" and "?" not in (found[0] if found else "")
    return text.text[found.start() : found.end()] if found and not is_name else ""


def questions(aligned: Alignment) -> Iterator[Finding]:
    if "?" in aligned.claim.folded:
        return
    for there, at in aligned.used.items():
        asking = _question(aligned.source, there)
        if asking and not aligned.distance(there) and not _question(aligned.claim, at):
            yield Finding("question", asking)
            return


def reports(aligned: Alignment) -> Iterator[Finding]:
    """Words that a speaker quotes are as often a view to be refuted as the speaker's own."""
    source = aligned.source
    if not aligned.used or _INNER_QUOTE.search(aligned.claim.text):
        return
    start, end = source.tokens[min(aligned.used)].start, source.tokens[max(aligned.used)].end
    before, after = _INNER_QUOTE.findall(source.text, 0, start), _INNER_QUOTE.findall(source.text, end)
    # The quotation may have opened before the passage did.
    is_open = before[-1] == "『" if before else after[:1] == ["』"]
    if is_open and not _INNER_QUOTE.search(source.text, start, end):
        yield Finding("reported")


def lead_ins(aligned: Alignment) -> Iterator[Finding]:
    """A heading such as 以下传说均不可信 holds for all that follows, as far as the next heading."""
    source = aligned.source
    start = source.sentences[aligned.anchor][0]
    section = source.folded.rfind("\n#", 0, start) + 1
    for text, first, stop in ((source, section, start), (aligned.title, 0, len(aligned.title.text) * (not section))):
        for line in _LEAD_IN.finditer(text.folded, first, stop):
            places = range(*text.between(*line.span()))
            for mark in text.marks:
                if (
                    mark.first in places
                    and mark.stance == "doubt"
                    and not aligned.claim.find(text.keys[mark.first : mark.stop])
                ):
                    yield Finding("hedge_dropped", text.written(mark))


def eras(aligned: Alignment) -> Iterator[Finding]:
    """645, before 645 and 645 BC are three dates."""
    claim, source = aligned.claim, aligned.source
    for token, there in zip(claim.tokens, aligned.to, strict=True):
        if token.is_number and there is not None:
            ours = side_of(claim.folded, token.start, token.end)
            stated = [
                side_of(source.folded, source.tokens[at].start, source.tokens[at].end)
                for at in source.places.get(token.key, ())
                if source.tokens[at].sentence == source.tokens[there].sentence
            ]
            if stated and all(theirs.keys() != ours.keys() for theirs in stated):
                added = [ours[side] for side in ours if side not in stated[0]]
                dropped = [words for side, words in stated[0].items() if side not in ours]
                yield Finding("hedge_added", added[0]) if added else Finding("hedge_dropped", dropped[0])


def superlatives(aligned: Alignment) -> Iterator[Finding]:
    """The earliest that survives need not be the earliest."""
    claim, source = aligned.claim, aligned.source
    for found in _SUPERLATIVE.finditer(claim.folded):
        first = claim.between(*found.span())[0]
        there = aligned.to[first] if first < len(aligned.to) else None
        if there is None:
            continue
        clause = source.clause_of(there)
        if is_word(source.keys[there]):
            start = next((at for at in range(there, clause.stop) if source.keys[at] in RELATIVES), clause.stop)
            limit = range(start, clause.stop)
        else:
            start = next((at + 1 for at in reversed(range(clause.start, there)) if source.keys[at] in COPULAS), there)
            limit = range(start, there)
        words = [at for at in limit if source.keys[at] not in FRAMING]
        is_limitless = source.key(limit.start, limit.stop).startswith(("世界", "全球", "全世界"))
        if words and not is_limitless and not any(source.keys[at] in claim.places for at in words):
            yield Finding("hedge_dropped", source.said(limit.start, limit.stop))
