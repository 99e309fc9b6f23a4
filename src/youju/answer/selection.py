"""Choose the sentences that answer a question."""

from collections import Counter
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from youju.answer.question import Question
from youju.search.matching import Match
from youju.search.weights import MODELS
from youju.text.terms import BAR

_PASSAGES_READ = 8
# A passage this far below the best has less than one chance in a thousand.
_HOPELESS_GAP = 7.0
_SENTENCES_PER_PASSAGE = 8
_LONGEST_BARE_HEADING_BYTES = 24


class SentenceFeatures(NamedTuple):
    """Shares of the question, from 0 to 1, unless the name says otherwise."""

    passage_below_best: float
    tokens: float
    pairs: float
    tokens_beyond_title: float
    pairs_beyond_title: float
    words: float
    words_beyond_title: float
    distinctive_terms: float
    below_best_sentence: float
    gained_from_previous: float
    gained_from_next: float
    previous: float
    following: float
    near_gap: float
    run_before_gap: float
    run_after_gap: float
    longest_run: float
    has_kind: float
    lacks_kind: float
    lacks_number: float
    defines: float
    asks: float
    log_length: float
    is_first: float
    refers_back: float
    new_characters: float
    in_chinese: float


@dataclass(frozen=True)
class Candidate:
    match: Match
    number: int
    features: SentenceFeatures
    score: float


_REFERS_BACK = (
    "他",
    "她",
    "它",
    "其",
    "该",
    "此",
    "这",
    "因此",
    "所以",
    " he ",
    " she ",
    " it ",
    " they ",
    " this ",
    " these ",
)


def candidates(question: Question, matches: list[Match]) -> list[Candidate]:
    """Sentences of the best passages, best first."""
    found = []
    for match in matches[:_PASSAGES_READ]:
        if (gap := matches[0].score - match.score) < _HOPELESS_GAP:
            for number, features in _sentence_features(question, match, gap).items():
                found.append(Candidate(match, number, features, MODELS["sentence"](features)))
    return sorted(found, key=lambda candidate: -candidate.score)


def is_heading(match: Match, number: int) -> bool:
    """A heading names a subject and states nothing about it."""
    start, end = match.sentences[number]
    sentence, following = match.passage.text[start:end], match.passage.text[end : end + 1]
    is_bare_line = following == "\n" and len(sentence.encode()) <= _LONGEST_BARE_HEADING_BYTES and sentence.isalpha()
    return is_bare_line or sentence.startswith(("# ", "## ", "### ", "#### "))


def _sentence_features(question: Question, match: Match, gap: float) -> dict[int, SentenceFeatures]:
    terms, held, titled = match.terms, [set(), *match.in_sentence, set()], match.in_heading
    covers = [0.0, *match.sentence_covers, 0.0]
    spread = Counter(term for one in held for term in one)
    distinctive = [sum(terms.shares[term] / spread[term] for term in one) for one in held]
    most_distinctive = max(distinctive) or 1.0
    all_words = sum(question.weights.values()) or 1.0
    near_gap = {token: terms.tokens[token] * nearness for token, nearness in question.nearness.items()}
    all_near_gap = sum(near_gap.values())
    promising = sorted(
        range(len(match.keys)), key=lambda n: -(distinctive[n + 1] + (distinctive[n] + distinctive[n + 2]) / 4)
    )
    # Every row has the columns' names, so one that has only a part of what another has is not the row asked about.
    rows = {
        number: frozenset(term for term in held[number + 1] if len(term) > 1)
        for number, (start, _) in enumerate(match.sentences)
        if match.passage.text[start] == "|"
    }
    asked_rows, features = set(rows.values()), {}
    for number in promising[:_SENTENCES_PER_PASSAGE]:
        start, end = match.sentences[number]
        key, (before, own, after) = match.keys[number], held[number : number + 3]
        sentence = match.passage.text[start:end]
        if not key.strip(BAR) or is_heading(match, number):
            continue
        # A table's row is about its own subject, whatever the rows beside it say.
        if number in rows and ((terms.pairs and not rows[number]) or any(rows[number] < one for one in asked_rows)):
            continue
        in_words = {word: weight / all_words for word, weight in question.weights.items() if word in key}
        shown = question.answers_shown(sentence)
        size = len(sentence.encode())
        features[number] = SentenceFeatures(
            gap / 4,
            *terms.covers(own),
            *terms.covers(own - titled),
            sum(in_words.values()),
            sum(weight for word, weight in in_words.items() if word not in match.heading_key),
            distinctive[number + 1],
            1 - distinctive[number + 1] / most_distinctive,
            terms.cover(before - own - titled),
            terms.cover(after - own - titled),
            covers[number],
            covers[number + 2],
            sum(near_gap.get(term, 0.0) for term in own) / all_near_gap,
            sum("".join(question.before_gap[at:]) in key for at in range(len(question.before_gap))) / 4,
            sum("".join(question.after_gap[: at + 1]) in key for at in range(len(question.after_gap))) / 4,
            terms.longest_run(key) / len(terms.query.sequence),
            bool(shown),
            not shown and question.kind != "other",
            not shown and question.kind in ("time", "amount"),
            bool(shown) and question.kind == "definition",
            any(mark in sentence[-3:] for mark in "?？"),
            log(size / 150),
            number == 0 and match.passage.start == 0,
            key.startswith(_REFERS_BACK),
            min(1.0, max(0, size - sum(len(term.encode()) for term in own if term in terms.tokens)) / 45),
            terms.query.in_chinese,
        )
    return features
