"""Keep what a task says about the library tied to its sources, on the way through steps and into files."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from youju.agent.record import Event
from youju.answer.types import Answer
from youju.evidence.citing import support
from youju.evidence.verify import Verdict
from youju.language import say
from youju.store.store import Store
from youju.text.lines import unwrapped
from youju.text.sentences import sentences
from youju.text.spans import Evidence
from youju.text.wikilinks import unlinked

Cited = list[dict[str, Any]]

TOOLS = ("ask", "delegate")  # Their results come with evidence.
_LONGEST_HEADING = 40
_CITATION = re.compile(r"\s*[\[〔【][^\[\]〔〕【】]*[\]〕】]")
# What names a file, a line or a page within brackets. A Markdown link does not count.
_POSING = re.compile(
    r" ?[\[〔【][^\[\]〔〕【】\n]*(?:第\s*\d+\s*[行页頁]|\b(?:line|page) \d|\.(?:md|txt|pdf|docx|html|epub)\b"
    r"|\w[,，] ?[ABC](?=[\]〕】]))"
    r"[^\[\]〔〕【】\n]*[\]〕】](?![(\]])"
)
_HEADING = re.compile(rf"#+ [^\d。.，,\[〔【]{{1,{_LONGEST_HEADING}}}|[^\d。.，,\[〔【]{{1,20}}[:：] *")


def is_from_library(steps: Sequence[Event], number: int) -> bool:
    step = steps[number - 1]
    return step.get("tool") in TOOLS or (
        step["type"] == "dimension" and any(is_from_library(steps, one) for one in step["uses"])
    )


def is_prose(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown", ".txt", ".html", ".rst"))


def uncited(text: str, material: str = "") -> str:
    """A model's words without the citations that it made up: only youju, or the `material`, can give one."""
    return _POSING.sub(lambda found: found[0] * (found[0].strip() in material), text)


def line(text: str, evidence: Sequence[Evidence]) -> str:
    return (
        f"{unlinked(unwrapped(text))} [{'; '.join(f'{one.place}, {one.tier}' for one in evidence)}]"
        if evidence
        else text
    )


def of_answer(answer: Answer) -> tuple[str, Cited]:
    lines = [line(one.wording, one.evidence) for one in answer.sentences] or [answer.coverage.note]
    return "\n\n".join(lines), [asdict(one) for sentence in answer.sentences for one in sentence.evidence]


def checked_against(text: str, cited: Cited, store: Store, material: str) -> tuple[str, Cited]:
    """The sentences that the evidence states, each with its citation. The quotes stand in for any that it does not.

    Headings stay, and so does a whole sentence of the other `material`.
    """
    spans = list(dict.fromkeys(Evidence(**one) for one in cited))
    held = [(one, passage) for one in spans if (passage := store.passages.holding(one))]
    copied, lines, withheld = set(_sentences(material)), [], 0
    used: list[Evidence] = []
    for paragraph in text.split("\n"):
        if _HEADING.fullmatch(paragraph):
            lines.append(paragraph)
            continue
        for one in _sentences(paragraph):
            if (evidence := support(one, held)[0]) or one in copied:
                lines.append(line(one, evidence))
                used += evidence
            else:
                withheld += 1
    quotes = [one for one, _ in held if one not in used] if withheld or not used else []
    lines += [line(one.quote, [one]) for one in quotes]
    return "\n\n".join([*lines, *_withheld(withheld)]), [asdict(one) for one in dict.fromkeys(used + quotes)]


def checked_wording(text: str, verify: Callable[[str], Verdict]) -> tuple[str, int]:
    """For words that the plan itself put beside the library's, before anything was read. With the count left out."""
    kept, withheld = [], 0
    for paragraph in text.split("\n"):
        if _HEADING.fullmatch(paragraph) or not any(map(str.isalnum, paragraph)):
            kept.append(paragraph)
            continue
        verdicts = [verify(one[:1000]) for one in _sentences(paragraph)]
        kept += [line(one.claim, one.evidence) for one in verdicts if one.status == "supported"]
        withheld += sum(one.status != "supported" for one in verdicts)
    return "\n".join([*kept, *(f"{note}\n" for note in _withheld(withheld))]), withheld


def _sentences(text: str) -> list[str]:
    """Without any citation of the model's own making."""
    plain = re.sub(r"(?m)^\s*(?:[-*#]+|\d+[.、])\s+", "", _CITATION.sub("", text))
    return [one[start:end] for one in re.split(r"(?<=[。！？])(?![”」』])|\n", plain) for start, end in sentences(one)]


def _withheld(count: int) -> list[str]:
    return [
        say(
            f"(Sentences withheld as not supported by the library: {count}.)",
            f"（另有 {count} 句没有文库依据，已略去。）",
        )
    ] * bool(count)
