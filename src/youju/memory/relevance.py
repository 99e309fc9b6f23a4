"""Is the best match about the prompt at all? Most prompts have nothing to do with any memory."""

from math import inf, log1p
from typing import NamedTuple

from youju.memory.ranking import Asking, Scored, units_held
from youju.memory.related import is_listed
from youju.search.query import FUNCTION_TOKENS
from youju.search.weights import MODELS
from youju.text.terms import is_word, key_of, tokens_of

RELEVANT_ENOUGH = 0.7
_SHORT_PROMPT, _HARDLY_ANY, _FEW_MEMORIES = 12, 2, 100
# A prompt made of these alone says nothing to remember by.
_SMALL_TALK = FUNCTION_TOKENS.union(
    tokens_of(
        key_of(
            """hi hello hey thanks thank ok okay yes yeah no sure please good great nice cool fine bye morning night
                evening go
            ahead continue proceed again sounds looks how doing today help helps sorry lol right well done next much lot
            你 您 我 好 谢 嗯 哦 啊 哈 呀 吧 吗 呢 行 对 不 没 可 以 继 续 再 见 早 晚 上 安 辛 苦 麻 烦 问 题 明 白
            收 到 样 请 多 感 太 棒 错"""
        )
    )
)


class RelevanceFeatures(NamedTuple):
    share: float
    share_nearby: float
    related_share: float
    log_worth: float
    rarest_unit: float
    log_units: float
    longest_run: float
    share_unknown: float
    speaker_named: float
    dated: float
    speaks_of_self: float
    in_chinese: float
    share_in_chinese: float
    run_in_chinese: float
    lead: float


def is_small_talk(asking: Asking) -> bool:
    return not asking.periods and _SMALL_TALK.issuperset(asking.query.tokens)


def relevance_features(matches: list[Scored], asking: Asking) -> RelevanceFeatures:
    best, terms = matches[0], asking.terms
    features, units = best.features, units_held(best, asking)
    worth = sum(asking.rarity[unit] * (1 + is_word(unit)) for unit in units) + features.related
    in_chinese, run = asking.query.in_chinese, min(terms.longest_run(best.row.key), 6)
    return RelevanceFeatures(
        features.share,
        features.share_nearby,
        min(features.related_share, 1.0),
        log1p(worth),
        max((asking.rarity[unit] for unit in units), default=0.0),
        log1p(len(units)),
        run,
        sum(share for token, share in terms.tokens.items() if not terms.frequency[token])
        * (asking.view.han_passages > 200),
        bool(asking.speakers),
        features.said_then or features.speaks_of_then,
        any(token in ("我", " i ", " my ", " we ", " our ") for token in asking.query.tokens),
        in_chinese,
        features.share * in_chinese,
        run * in_chinese,
        min(best.score - matches[min(3, len(matches) - 1)].score, 6.0) if matches[3:] else 3.0,
    )


def relevance(matches: list[Scored], asking: Asking, repeats: int = 0) -> float:
    """`repeats` counts the recorded turns that only say the prompt again. They make none of its words common."""
    if not matches or is_small_talk(asking) or not bears_on(matches[0], asking):
        return 0.0
    chance = MODELS["relevance"].chance(relevance_features(matches, asking))
    return max(chance, RELEVANT_ENOUGH) if _names_its_subject(matches[0], asking, repeats) else chance


def bears_on(one: Scored, asking: Asking) -> bool:
    """More than stray characters. A recorded turn needs the words itself, unless it answers a question with them."""
    features = one.features
    is_beside = features.asked_before if one.row.role == "turn" else features.share_nearby > features.share
    return bool(
        units_held(one, asking) or features.related or features.said_then or features.speaks_of_then or is_beside
    )


def _names_its_subject(one: Scored, asking: Asking, repeats: int) -> bool:
    """A short prompt and a note that someone chose to keep share a word that hardly any other memory has."""
    tokens = [token for token in asking.query.tokens if token not in FUNCTION_TOKENS]
    if one.row.thread or len(tokens) > (_SHORT_PROMPT if asking.query.in_chinese else _SHORT_PROMPT // 2):
        return False
    rare = [unit for unit in units_held(one, asking) if asking.terms.frequency.get(unit, inf) - repeats <= _HARDLY_ANY]
    # A pair of characters may lie across two words.
    return (
        any(len(unit) > 4 if is_word(unit) else is_listed(unit) for unit in rare)
        and asking.view.han_passages <= _FEW_MEMORIES
    )
