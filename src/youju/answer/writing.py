"""Have a model put an answer's evidence into sentences, and let through only those that the evidence states."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from youju.answer import prompts, wording
from youju.answer.types import Answer, Sentence, Step
from youju.evidence.citing import Cited, could_translate, support
from youju.language import say, speaking
from youju.models.caller import Caller
from youju.models.failures import ModelUnavailable
from youju.search.query import language_of
from youju.store.store import Store
from youju.text.lines import unwrapped
from youju.text.sentences import sentences
from youju.text.spans import Evidence

_MARKER = re.compile(r"\s*[\[【][^\W\d]?(\d{1,6}(?:\s*[,，、]\s*[^\W\d]?\d{1,6})*)[\]】]")
_LONGEST_SENTENCE = 1000


class _Written(NamedTuple):
    text: str
    evidence: tuple[Evidence, ...]  # Empty when it is refused.
    cause: str = ""  # Safe to show: it has none of the model's words.
    problem: str = ""  # For the model alone.


def write(answer: Answer, store: Store, caller: Caller) -> Answer:
    """`answer` is the model-free one, which is also what remains wherever the model fails."""
    spans = dict.fromkeys(one for sentence in answer.sentences for one in sentence.evidence)
    cited = [(one, passage) for one in spans if (passage := store.passages.holding(one))]
    native = [one for one in cited if language_of(one[0].quote) == answer.language]
    writer = _Writer(answer.understood, caller)
    shown, withheld = writer.sentences(native) if native else ([], 0)
    translations = writer.translations([one for one in cited if one not in native], answer.language)
    covered = {one for sentence in shown for one in sentence.evidence}
    quotes = [
        replace(sentence, translation=translations.get(sentence.evidence[0], "") if sentence.evidence else "")
        for number, sentence in enumerate(answer.sentences)
        # The model may leave out a weaker passage, but never the best one or a relation.
        if not (sentence.evidence and covered.issuperset(sentence.evidence))
        and (withheld or not shown or not number or sentence.relation or translations)
    ]
    note = wording.about_writing(len(shown), withheld, len(translations), writer.problems)
    return replace(
        answer,
        sentences=(*(Sentence(one.text, one.evidence, kind="written") for one in shown), *quotes),
        coverage=replace(answer.coverage, note=wording.joined(answer.coverage.note, note), withheld=withheld),
        trace=(*answer.trace, *writer.steps),
    )


class _Writer:
    def __init__(self, question: str, caller: Caller) -> None:
        self.steps: list[Step] = []
        self.problems: list[str] = []
        self._question = question
        self._caller = caller
        self._reviewed: dict[str, bool] = {}

    def sentences(self, cited: list[Cited]) -> tuple[list[_Written], int]:
        """Those that pass, and how many were withheld."""
        cited = prompts.fitting(cited, self._question, self._caller.room("write"))
        first = self._draft(cited, []) or []
        refused = [one for one in first if not one.evidence]
        second = self._draft(cited, refused) if refused and not self.problems else None
        passing: dict[tuple[Evidence, ...], dict[str, _Written]] = {}
        for one in first + (second or []):
            if one.evidence:
                passing.setdefault(one.evidence, {}).setdefault(one.text, one)
        shown = [
            one
            for same in passing.values()
            for one in same.values()
            if not any(_is_part(one.text, other) for other in same)
        ]
        mended = sum(one not in first for one in shown)
        return shown, max(len(refused) - mended, sum(not one.evidence for one in second or ()))

    def translations(self, cited: list[Cited], language: str) -> dict[Evidence, str]:
        if not (cited := prompts.fitting(cited, "", self._caller.room("write"))):
            return {}

        def usable(reply: Any) -> dict[Evidence, str]:
            quotes = {number: evidence for number, (evidence, _) in enumerate(cited, 1)}
            found = [(quotes.get(one["evidence"]), unwrapped(one["text"])) for one in reply["translations"]]
            return {
                one: text
                for one, text in found
                if one and language_of(text) == language and could_translate(text, one.quote)
            }

        try:
            prompt, sources = prompts.translating(cited, language), _sources(cited)
            reply, model = self._caller.ask(
                "write", prompt, sources=sources, keep_if=lambda one: len(usable(one)) == len(cited)
            )
        except ModelUnavailable as error:
            self.problems.append(str(error))
            return {}
        self.steps.append(Step("translate", f"{model}: {len(usable(reply))}/{len(cited)}"))
        return usable(reply)

    def _draft(self, cited: list[Cited], refused: Sequence[_Written]) -> list[_Written] | None:
        def is_valid(reply: Any) -> bool:
            return bool(reply["sentences"]) and all(one.evidence for one in _checked(reply, cited))

        prompt = prompts.writing(self._question, cited, [(one.text, one.problem) for one in refused])
        try:
            reply, model = self._caller.ask("write", prompt, sources=_sources(cited), keep_if=is_valid)
        except ModelUnavailable as error:
            self.problems.append(str(error))
            return None
        draft = self._review(_checked(reply, cited), cited)
        causes = ", ".join(sorted(one.cause for one in draft if one.cause))
        tally = say(f"{len(draft)} sentences", f"{len(draft)} 句") + (
            say("; refused for: ", "；未通过：") + causes
        ) * bool(causes)
        self.steps.append(Step("revise" if refused else "write", f"{model}: {tally}"))
        return draft

    def _review(self, draft: list[_Written], cited: list[Cited]) -> list[_Written]:
        """The reviewer sees only what the rules passed. Its silence or its failure is a refusal."""
        if not self._caller.has("review"):
            return draft
        if waiting := [one for one in draft if one.evidence and one.text not in self._reviewed]:
            prompt = prompts.reviewing([(one.text, one.evidence) for one in waiting])
            verdicts = []
            try:
                verdicts = self._caller.ask(
                    "review",
                    prompt,
                    sources=_sources(cited),
                    keep_if=lambda reply: len(reply["verdicts"]) == len(waiting),
                )[0]["verdicts"]
            except ModelUnavailable as error:
                self.problems.append(str(error))
            for number, one in enumerate(waiting, 1):
                self._reviewed[one.text] = {each["supported"] for each in verdicts if each["sentence"] == number} == {
                    True
                }
        objection = "A reviewer found that its evidence does not state it."
        return [
            _Written(one.text, (), "review", objection) if one.evidence and not self._reviewed[one.text] else one
            for one in draft
        ]


def _is_part(text: str, other: str) -> bool:
    return text != other and text.rstrip("。.") in other


def _sources(cited: Sequence[Cited]) -> list[int]:
    return [passage.source_id for _, passage in cited]


def _checked(reply: Any, cited: list[Cited]) -> list[_Written]:
    written: dict[str, _Written] = {}
    for entry in reply["sentences"][: 4 * prompts.MOST_SENTENCES]:
        inline = [int(number) for marker in _MARKER.findall(entry["text"]) for number in re.findall(r"\d+", marker)]
        numbers = sorted({*entry["evidence"], *inline})
        text = unwrapped(_MARKER.sub("", entry["text"]))
        for start, end in sentences(text) if len(text) <= _LONGEST_SENTENCE else [(0, _LONGEST_SENTENCE)]:
            written.setdefault(text[start:end], _sentence(text[start:end], numbers, cited))
    return list(written.values())


def _sentence(text: str, numbers: list[int], cited: list[Cited]) -> _Written:
    if not numbers or numbers[0] < 1 or numbers[-1] > len(cited):
        return _Written(text, (), "citation", f"It must cite evidence numbered from 1 to {len(cited)}.")
    evidence, finding = support(text, [cited[number - 1] for number in numbers])
    with speaking("en"):
        return _Written(text, (), finding.cause, finding.reason) if finding else _Written(text, evidence)
