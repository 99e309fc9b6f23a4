"""Judge whether the best sentence's passage answers the question, or only resembles it."""

from math import log
from typing import NamedTuple

from youju.answer.question import Question, held_share
from youju.answer.selection import Candidate
from youju.search.ranking import passage_features
from youju.search.weights import MODELS
from youju.text.terms import BAR

_PLAIN_CASE = 0.6
_RARE = 0.4


class VerdictFeatures(NamedTuple):
    """None compares one passage with another: a collection that says a thing twice must not be trusted less."""

    sentence_score: float
    passage_score: float
    tokens_in_passage: float
    pairs_in_passage: float
    tokens_in_sentence: float
    pairs_in_sentence: float
    words_in_passage: float
    words_nearby: float
    words_in_sentence: float
    rarity_found_in_passage: float
    rarity_found_nearby: float
    rarity_missing: float
    rarest_missing: float
    rarest_found: float
    names_missing: float
    names_found: float
    numbers_missing: float
    unknown_words: float
    longest_stretch_missing: float
    title_pairs: float
    share_of_title_named: float
    longest_run: float
    near_gap: float
    has_kind: float
    lacks_kind: float
    lacks_number: float
    defines: float
    says_it_all: float
    log_words: float
    in_chinese: float
    names_not_nearby: float
    pairs_nearby: float
    distinctive_terms: float


def verdict_features(question: Question, best: Candidate) -> VerdictFeatures:
    match, terms, weights = best.match, question.terms, question.weights
    passage = passage_features(match)
    whole = match.heading_key + BAR + match.key
    nearby = BAR.join([match.heading_key, *match.keys[max(best.number - 1, 0) : best.number + 2]])
    sentence = match.heading_key + BAR + match.keys[best.number]
    in_passage = {word: held_share(word, whole) for word in weights}
    found = [
        sum(weight * held_share(word, key) for word, weight in weights.items()) for key in (whole, nearby, sentence)
    ]
    total = sum(weights.values()) or 1.0
    missing = {word: weight * (1 - in_passage[word]) for word, weight in weights.items()}
    paired = {token for pair in terms.query.pairs if "".join(pair) in whole for token in pair}
    stretch = longest_stretch = 0.0
    for token in terms.query.sequence:
        absent = token != BAR and token not in paired and (token[0] != " " or token not in whole)
        stretch = stretch + terms.rarity[token] if absent else 0.0
        longest_stretch = max(longest_stretch, stretch)
    return VerdictFeatures(
        best.score / 5,
        MODELS["passage"](passage) / 10,
        passage.tokens,
        passage.pairs,
        *terms.covers(match.in_sentence[best.number] | match.in_heading),
        found[0] / total,
        found[1] / total,
        found[2] / total,
        log(1 + found[0]),
        log(1 + found[1]),
        log(1 + sum(missing.values())),
        max(missing.values(), default=0.0),
        max((weight for word, weight in weights.items() if in_passage[word] == 1), default=0.0),
        min(2.0, sum(missing[word.key] for word in question.words if word.is_name)),
        min(2.0, sum(weights[word.key] for word in question.words if word.is_name and in_passage[word.key] == 1)),
        min(1.0, sum(missing[word.key] for word in question.words if word.is_number)),
        sum(weight for word, weight in missing.items() if weights[word] > 0.999) / total,
        log(1 + longest_stretch),
        passage.title_pairs,
        passage.share_of_title_named,
        best.features.longest_run,
        best.features.near_gap,
        best.features.has_kind,
        best.features.lacks_kind,
        best.features.lacks_number,
        best.features.defines,
        all(word in match.keys[best.number] for word in weights) and not best.features.lacks_kind,
        log(1 + len(weights)),
        terms.query.in_chinese,
        min(2.0, sum(weights[word.key] for word in question.words if word.is_name and word.key not in nearby)),
        terms.covers(term for term in terms.shares if term in nearby)[1],
        best.features.distinctive_terms,
    )


def confidence(question: Question, best: Candidate) -> float:
    """The estimated chance that the sentence's passage answers the question."""
    features = verdict_features(question, best)
    chance = MODELS["verdict"].chance(features)
    # The fit has seen few questions as short as "X生于哪里". With so few words, what the sentence holds must decide.
    if len(question.words) == 1 and features.lacks_kind:
        return min(chance, 1 - _PLAIN_CASE)
    is_stated = features.says_it_all and features.has_kind and features.rarest_found >= _RARE
    return max(chance, _PLAIN_CASE) if len(question.words) == 2 and question.terms.paraphrases and is_stated else chance
