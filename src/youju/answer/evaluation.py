"""Score a library on golden questions."""

from dataclasses import dataclass
from typing import Literal

from youju.answer.ask import ask
from youju.answer.golden import GoldenQuestion, read_golden
from youju.search.hits import search
from youju.store.records import Scope
from youju.store.store import Store, View
from youju.text.spans import Span
from youju.text.terms import BAR, key_of

Outcome = Literal["right", "refused", "wrong_source", "answer_missing", "not_refused", "unknown_source"]


@dataclass(frozen=True)
class Figure:
    count: int
    of: int
    percent: float | None  # None when no question bears on it.


@dataclass(frozen=True)
class Miss:
    question: str
    outcome: Outcome
    cited: str


@dataclass(frozen=True)
class Evaluation:
    questions: int
    hit_at_1: Figure
    right: Figure
    wrong_source: Figure
    refused: Figure
    misses: list[Miss]


def evaluate(path: str, store: Store, scope: Scope) -> Evaluation:
    questions = read_golden(path)
    view = store.view(scope)
    right: list[bool] = []
    refused: list[bool] = []
    first, wrong, misses = [], [], []
    for golden in questions:
        outcome, cited = _judge(golden, view)
        if outcome != "right":
            if golden.source and not store.catalogue.named(golden.source, scope):
                outcome = "unknown_source"
            misses.append(Miss(golden.question, outcome, cited))
        (right if golden.source or golden.answers else refused).append(outcome == "right")
        if golden.source:
            wrong.append(outcome == "wrong_source")
            first.append(any(_is_from(hit, golden.source) for hit in search(golden.question, view, 1)))
    return Evaluation(len(questions), _figure(first), _figure(right), _figure(wrong), _figure(refused), misses)


def _judge(golden: GoldenQuestion, view: View) -> tuple[Outcome, str]:
    evidence = [
        one for sentence in ask(golden.question, view, may_propose=False).sentences for one in sentence.evidence
    ]
    answerable = golden.source or golden.answers
    if not evidence:
        return "refused" if answerable else "right", ""
    cited = evidence[0].source
    if not answerable:
        return "not_refused", cited
    if golden.source and not any(_is_from(one, golden.source) for one in evidence[:2]):
        return "wrong_source", cited
    quoted = [_bare(one.quote) for one in evidence if not golden.source or _is_from(one, golden.source)]
    holds_answer = any(_bare(answer) in quote for answer in golden.answers for quote in quoted)
    return "right" if holds_answer or not golden.answers else "answer_missing", cited


def _is_from(span: Span, name: str) -> bool:
    return name in (span.source, span.path) or span.source.endswith(f"/{name}")


def _bare(text: str) -> str:
    return key_of(text).replace(BAR, "")


def _figure(outcomes: list[bool]) -> Figure:
    return Figure(sum(outcomes), len(outcomes), round(100 * sum(outcomes) / len(outcomes), 1) if outcomes else None)
