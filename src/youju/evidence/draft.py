"""Check someone's own draft: each sentence as a claim, and each quotation for its wording."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from youju.errors import InvalidInput, UnreadableFile
from youju.evidence.reading import read
from youju.evidence.rules import QUOTED
from youju.evidence.verify import Verdict, verify
from youju.ingest.readers import read_file
from youju.language import say
from youju.paths import on_disk, stored_path
from youju.search.locate import Location, locate
from youju.settings import MAX_DRAFT_CHARACTERS, MAX_QUERY_CHARACTERS
from youju.store.store import View
from youju.text.lines import unwrapped
from youju.text.sentences import Range, sentences

# Headings, code, tables and the text of footnotes assert nothing.
_NOT_PROSE = re.compile(r"^(```|~~~).*?(?:^\1|\Z)|<!--.*?(?:-->|\Z)|^ {0,3}(?:#|\||\[\^?\w+\]:)[^\n]*", re.M | re.S)
_BLOCK_QUOTE = re.compile(r"(?:^ {0,3}>[^\n]*\n?)+", re.M)
_MARKUP = re.compile(r"\[\^?\d+\]|\[\^\w+\]|(?<=\])\([^()\s]*\)|[*`\[\]]|^\s*(?:[-+>]|\d+[.)、])\s", re.M)
# A citation in brackets: a year after an author, or a page.
_PAGE = r"(?:\bpp?\. ?\d[\d–, -]*|第?\d[\d–—、-]*[页頁]|[页頁] ?\d[\d–—、-]*)"
_CITATION = re.compile(
    rf" ?[(（](?:[^()（）\n]{{0,60}}{_PAGE}|[Ii]bid\.?|同上"
    r"|(?![^()（）]*(?:\b(?:[Bb]orn|[Dd]ied|[Ii]n|[Ss]ince|[Uu]ntil|[Ff]rom|ca?|[bdr]|AD)\b|[生卒于於约約]|[公西]元))"
    r"[^\W\d][^()（）\d\n]{0,40}(?:1[5-9]|20)\d\d[a-z]?(?:[:：,，] ?\d[\d–-]*)?(?:[;；][^()（）\n]{1,80})?)[)）]"
    r"|(?<=[a-z]) \((?:1[5-9]|20)\d\d[a-z]?: ?\d[\d–-]*\)"
)
_PAGE_STOP = re.compile(r"\bp\.(?= ?\d)")
_PRONOUN = re.compile(r"^(?:[他她](?![们們])|(?:He|She)\b)")
_LONGEST_QUOTATION = 1000


@dataclass(frozen=True)
class Quotation:
    text: str
    match: Literal["exact", "equivalent", "approximate", "not_found"]
    location: Location | None


@dataclass(frozen=True)
class DraftSentence:
    text: str
    line: int | None
    verdict: Verdict
    quotations: tuple[Quotation, ...]


@dataclass(frozen=True)
class DraftReport:
    path: str
    sentences: tuple[DraftSentence, ...]
    counts: dict[str, int]  # Of sentences by status, and of `quotations` and those `misquoted`.


def verify_text(text: str, view: View) -> DraftReport:
    """Pasted text is read as a Markdown file would be."""
    with TemporaryDirectory() as scratch:
        (draft := Path(scratch, "draft.md")).write_text(text, encoding="utf-8-sig", errors="replace")
        return replace(verify_draft(str(draft), view), path="")


def verify_draft(path: str, view: View) -> DraftReport:
    path = stored_path(path)
    try:
        document = read_file(path)
        if path.lower().endswith(".docx"):
            from youju.ingest.readers.word import marked_text

            document = replace(document, text=marked_text(on_disk(path)))
    except UnreadableFile as error:
        raise InvalidInput(f"{path}: {error.english}", f"{path}：{error.chinese}") from None
    if len(document.text) > MAX_DRAFT_CHARACTERS:
        raise InvalidInput(
            f"{path} has over {MAX_DRAFT_CHARACTERS:,} characters. Check it a chapter at a time.",
            f"{path} 超过 {MAX_DRAFT_CHARACTERS:,} 个字符。请分章核对。",
        )
    view.hidden_path = path  # A draft in a folder that was added would otherwise support itself.
    text = _NOT_PROSE.sub(lambda found: re.sub(".", " ", found[0]), document.text)
    checked, subject, line, reached = [], "", document.first_line, 0
    for start, end in _statements(text):
        line, reached = line and line + text.count("\n", reached, start), start
        said = unwrapped(_MARKUP.sub("", _CITATION.sub("", text[start:end])))[:MAX_QUERY_CHARACTERS]
        is_quoted = text[start] == ">"
        if not any(map(str.isalpha, said)):
            continue
        quoted = (
            [said.lstrip("> ")]
            if is_quoted
            else [found[found.lastindex or 0] for found in QUOTED.finditer(said) if found[0][0] != "《"]
        )
        quotations = tuple(_quotation(one, view) for one in quoted if any(map(str.isalnum, one)))
        if said.endswith(("?", "？")) and not quotations:
            continue
        verdict = _of_quotation(quotations[0]) if is_quoted else _of_sentence(said, subject, view)
        checked.append(DraftSentence(said, line, verdict, quotations))
        subject = subject if is_quoted or _PRONOUN.match(said) else _subject(said)
    counts = Counter[str](one.verdict.status for one in checked)
    matches = [quotation.match for one in checked for quotation in one.quotations]
    tally = {status: counts[status] for status in ("supported", "contradicted", "unknown")}
    misquoted = sum(match in ("approximate", "not_found") for match in matches)
    return DraftReport(path, tuple(checked), tally | {"quotations": len(matches), "misquoted": misquoted})


def _statements(text: str) -> Iterator[Range]:
    """Sentences, but never cut inside a quotation."""
    spans = [found.span() for found in _BLOCK_QUOTE.finditer(text)]
    spans += [found.span() for found in _CITATION.finditer(text)]
    spans += [(found.start(), found.end() + 2) for found in _PAGE_STOP.finditer(text)]
    spans += [
        found.span()
        for found in QUOTED.finditer(text)
        if len(found[0]) <= _LONGEST_QUOTATION and "\n\n" not in found[0]
    ]
    inside = {at for start, end in spans for at in range(start + 1, start + len(text[start:end].rstrip()))}
    first = None
    for start, end in sentences(text, join_scraps=False):
        first = start if first is None else first
        if end not in inside:
            yield first, end
            first = None


def _subject(sentence: str) -> str:
    reading = read(sentence)
    name = next((term for term in reading.terms if term.kind == "name"), None)
    return reading.written(name) if name else ""


def _of_sentence(sentence: str, subject: str, view: View) -> Verdict:
    if not _PRONOUN.match(sentence):
        return verify(sentence, view)
    if not subject:
        return Verdict(sentence, "unknown", say("It does not say who is meant.", "这句话没有说明指的是谁。"), ())
    return verify(_PRONOUN.sub(lambda _: subject, sentence)[:MAX_QUERY_CHARACTERS], view)


def _of_quotation(quotation: Quotation) -> Verdict:
    evidence = (quotation.location.as_evidence("C"),) if quotation.location else ()
    if quotation.match in ("exact", "equivalent"):
        return Verdict(quotation.text, "supported", say("These are the source's words.", "这是原文的字句。"), evidence)
    return Verdict(quotation.text, "unknown", say("These are not a source's words.", "这不是原文的字句。"), evidence)


def _quotation(text: str, view: View) -> Quotation:
    location = next(iter(locate(text, view, 1)), None)
    if location is None:
        return Quotation(text, "not_found", None)
    # What an ellipsis leaves out is no misquotation.
    is_abridged = bool(re.search(r"…|\.{3}", text)) and all(one.kind == "omitted" for one in location.differences)
    return Quotation(text, "equivalent" if is_abridged and location.differences else location.match, location)
