"""Read a query: the tokens to look for, the phrases that it demands, and the words that only ask."""

import re
from itertools import pairwise
from typing import NamedTuple

from youju.errors import InvalidInput
from youju.language import Language
from youju.settings import MAX_QUERY_CHARACTERS
from youju.text.fold import HAN, fold
from youju.text.terms import BAR, is_word, key_of, tokens_of

_QUOTED = re.compile(r'["＂“]([^"＂“”]+)["＂”]')
_ASKING = re.compile(
    r"[为叫]?[什甚]么(?:时候|时间|地方|名字|原因|意思|样的?)?|啥|咋|怎么样?的?|怎样的?|如何|多少|多久|是否"
    r"|哪(?!吒)(?:里|儿|些|[一两二三四几]?[个位种项部座条家本首支名类]?)|谁|[吗呢](?=\W*$)|为何"
    r"|何(?=[时处地人种年者谓物事国])."
    r"|(?<=[是于在有为因以由])何|几(?![乎何内])"
    r"|\b(?:how (?:many|much|long)|what (?:kind|type|sort) of|what|which|who[m]?|whose|when|where|why|how)\b"
)
_IS_QUESTION = re.compile(r"\?|^(?:who|what|which|when|where|why|how) (?:is|are|was|were|do|does|did)\b")
_FILLER = re.compile(
    r"^(?:不对|不是|no|actually|so),|^(?:事实上|其实|那么)|我[问说指]的是|请问(?:一下)?|[你您]?(?:能不能"
    r"|可不可以|可以|能否|能|请)?告诉我|我想(?:知道|了解|问)(?:一下)?|[你您]知道|麻烦[你您]?|帮我查"
    r"|请?(?:介绍|解释|说明|讲|说|查)一下|请(?:介绍|解释)|的时候|\b(?:please|tell me|i(?: want|'d like"
    r"| would like) to know|do you know)\b"
)
_NATIVE_OF = re.compile(r"是?(?:哪里|哪儿|何处|何地|什么地方|哪国)的?人(?:氏)?")
_FUNCTION_WORDS = """
a about also am an and any are as at be been being but by can could did do does for from had has have he her his i if
in into is it its me my of on or s she so than that the their them there these they this those to was we were will with
would you your 的 了 是 在 和 与 及 被 把 之 其 所 而 并 或 也 都 就 于 这 那 个 有 为 着
"""
FUNCTION_TOKENS = frozenset(tokens_of(key_of(_FUNCTION_WORDS)))
_FRAMING = FUNCTION_TOKENS.union(tokens_of(key_of("what which who when where why how 谁 什 哪 吗 何 几")))
# Fewer tokens than this, with no question mark, are words to find even if they include 如何 or "who".
_SHORTEST_QUESTION = 7


class Query(NamedTuple):
    text: str
    phrases: tuple[str, ...]
    sequence: tuple[str, ...]  # Tokens in order, with a bar at punctuation and where a question word stood.
    tokens: tuple[str, ...]  # Each once, without bars.
    pairs: tuple[tuple[str, str], ...]  # Tokens that stand side by side.
    gap: int | None  # Where in `sequence` the question word stood.
    is_question: bool
    characters_as_typed: frozenset[str]
    in_chinese: bool


def language_of(text: str) -> Language:
    """The language that frames a question or claim, which need not be that of the names in it."""
    framing = [is_word(token) for token in tokens_of(key_of(text[:MAX_QUERY_CHARACTERS])) if token in _FRAMING]
    if framing:
        return "en" if 2 * sum(framing) > len(framing) else "zh"
    return "zh" if re.search(f"[{HAN}]", text) else "en"


def checked(text: str) -> str:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InvalidInput(
            f"The query has {len(text):,} characters, and the limit is {MAX_QUERY_CHARACTERS:,}. Shorten it.",
            f"查询有 {len(text):,} 个字符，上限是 {MAX_QUERY_CHARACTERS:,}。请缩短。",
        )
    if not text.strip():
        raise InvalidInput("The query is empty. Type some words or a question.", "查询是空的。请输入词语或问题。")
    if text.encode(errors="ignore").decode() != text:
        raise InvalidInput(
            "The query is not valid Unicode. Set your terminal to UTF-8.",
            "查询不是有效的 Unicode。请把终端设为 UTF-8。",
        )
    return text.strip()


def parse_query(text: str, *, is_question: bool = False, is_claim: bool = False) -> Query:
    """A claim's quotation marks demand no phrase, and its question words ask nothing."""
    text = checked(text)
    folded = fold(text)
    sequence, gap = _sequence(folded), None
    is_question = is_question or bool(_IS_QUESTION.search(_QUOTED.sub("", folded)))
    # People put quotation marks round names in a question, and seldom copy those exactly.
    phrases = (
        ()
        if is_question or is_claim
        else tuple(phrase for phrase in _QUOTED.findall(text) if key_of(phrase).strip(BAR))
    )
    if not is_claim and (is_question or len(sequence) >= _SHORTEST_QUESTION):
        parts = [_sequence(part) for part in _ASKING.split(_NATIVE_OF.sub("|籍贯哪里", _FILLER.sub(BAR, folded)))]
        if any(token != BAR for part in parts for token in part):
            sequence = [token for part in parts for token in (*part, BAR)][: None if parts[1:] else -1]
            gap = len(parts[0]) if parts[1:] else None
    tokens = tuple(dict.fromkeys(token for token in sequence if token != BAR))
    pairs = tuple(dict.fromkeys(pair for pair in pairwise(sequence) if BAR not in pair))
    typed = frozenset(character for character in text if character >= "\u3400" and character.isalpha())
    in_chinese = len(tokens) > 2 * sum(map(is_word, tokens))
    return Query(text, phrases, tuple(sequence), tokens, pairs, gap, is_question or gap is not None, typed, in_chinese)


def _sequence(folded: str) -> list[str]:
    # A space that someone types between Han characters separates two words.
    return tokens_of(key_of(re.sub(r"(?<=[^\0-\u3006])\s+(?=[^\0-\u3006])", BAR, folded)))


def without_asking(folded: str, gap: str) -> str:
    """The text with `gap` in place of its question words and politeness."""
    return _ASKING.sub(gap, _FILLER.sub(gap, folded))
