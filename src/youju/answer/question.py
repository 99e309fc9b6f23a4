"""What a question asks for: the kind of answer, the words that matter, and the words round the gap."""

import re
from itertools import pairwise
from typing import Literal

from youju.search.query import FUNCTION_TOKENS
from youju.search.terms import Terms
from youju.text.fold import fold
from youju.text.terms import BAR, is_word, tokens_of
from youju.text.words import Word, words

Kind = Literal["time", "amount", "person", "place", "reason", "name", "definition", "other"]

_NUMBER = r"(?:\d|[〇零一二两三四五六七八九十百千万亿])"
_COUNTING = (
    "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\\w+teen|\\w+ty|hundred|thousand|\\w+illion|half"
)
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
# For each kind: how a question asks for it, and how a sentence shows that it has one.
_KINDS: tuple[tuple[Kind, str, str], ...] = (
    (
        "time",
        r"什么时[候间期]|何时|[哪何几]一?个?(?:年|月|天|日|世纪|朝|时)|多少年(?!的|历史)|\bwhen\b"
        r"|\b(?:what|which) (?:\w+ )?(?:year|date|day|century|month|decade|time|period|era)",
        rf"{_NUMBER}\s*(?:年|月|日|世纪)|元年|[朝代]|时期|年间"
        rf"|\b(?:1\d|20)\d\ds?\b|\b(?:{_MONTHS}|century|BCE?|AD|CE)\b",
    ),
    (
        "amount",
        r"多少|(?<!哪)几(?![乎何内])|多[长大高久远重深宽]|\bhow (?:many|much|long|old|far|large|big|high|often)"
        r"|\bwhat (?:percent|number|proportion|age)",
        rf"\d+(?![\d年月日])|[二两三四五六七八九十百千万亿]|\b(?i:{_COUNTING})\b",
    ),
    (
        "reason",
        # 称为什么 asks for a name, and a closing 为何 for a thing.
        r"(?<![称名誉译视封改])为(?:什么|啥|何(?!\W*$))|原因|缘故|因何|\bwhy\b",
        r"因|由于|为了|所以|故|导致|以[便免]|\b(?:because|due|since|so|order)\b",
    ),
    ("person", r"谁|何人|哪一?[位名]|什么人|\bwho(?:m|se)?\b", r"[·‧．由]|(?<=\w )[A-Z][a-z]+"),
    (
        "place",
        r"哪[里儿]|何[处地]|什么地[方区]|哪一?[个些座]?(?:国|城|地|省|市)|在哪|\bwhere\b"
        r"|\b(?:what|which) (?:country|city)",
        r"[省市县州国区洲岛山江河湖海镇村寺]|位于|\b(?:in|at|from|near) (?:the )?[A-Z]",
    ),
    (
        "name",
        r"[称叫]|名[字为]|[别又]名|\b(?:called|name[ds]?|term|known)\b",
        r"[称叫名「“《\"]|\b(?:called|named?|term|known)\b",
    ),
)
_ASKS = [(kind, re.compile(asks), re.compile(shows)) for kind, asks, shows in _KINDS]
_ASKS_DEFINITION = re.compile(
    r"(?:(?:什么是|什么叫做?|何谓|谁是)([^的]{1,12}?)|([^的]{1,12}?)(?:是什么(?:意思)?|的(?:意思|定义|含义)是什么|是谁)"
    r"|(?:what|who) (?:is|are|was|were) (?:an? |the )?([\w-]+(?: [\w-]+)?))\W*"
)
_SHOWS_DEFINITION = (
    r"(?:^|[\W谓]|\ban? |\bthe ){0}[》」”\]*]*\s*(?:\([^)]*\))?[,:—\s]*"
    r"(?:[就乃即]?是|者|即|系?指|谓|为(?!何)|意[为即思]|又[称名]"
    r"|(?:is|are|was|were) (?:an?|the|one)\b|refers|means)"
    r"|(?:[称名谓叫]之?[为做作曰]|是名|called |known as )\W?{0}"
)
_SHOWS_WHERE = r"位[于在]|[坐座]落|地处|{0}.{{0,6}}[在址]|[省市县州].{{0,6}}{0}|{0}.*\b(?:in|at|on|near) "
_BEFORE_ASKING = re.compile("(?=是[谁誰哪什])")
_NEAR_GAP_TOKENS = 4


class Question:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        query = terms.query
        folded = fold(query.text)
        self.kind: Kind = "other"
        self._shows: re.Pattern[str] | None = None
        for kind, asks, shows in _ASKS:
            if asks.search(folded):
                self.kind, self._shows = kind, shows
                break
        if asked := _ASKS_DEFINITION.fullmatch(folded):
            subject = re.escape(next(filter(None, asked.groups())).strip('《》“”"「」 '))
            self.kind, self._shows = "definition", re.compile(_SHOWS_DEFINITION.format(subject), re.IGNORECASE)
        self._folded = folded
        self.words = self._content_words()
        if self.kind == "place" and len(self.words) == 1:
            self._shows = re.compile(_SHOWS_WHERE.format(re.escape(fold(self.words[0].text))), re.IGNORECASE)
        self.weights = {word.key: self._weight(word) for word in self.words}
        gap = len(query.sequence) if query.gap is None else query.gap
        self.before_gap = [token for token in query.sequence[:gap] if token != BAR][-_NEAR_GAP_TOKENS:]
        self.after_gap = [token for token in query.sequence[gap:] if token != BAR][:_NEAR_GAP_TOKENS]
        self.nearness = {token: 1 / (1 + abs(at - gap) / 3) for at, token in enumerate(query.sequence) if token != BAR}

    def answers_shown(self, sentence: str) -> int:
        """How many things of the kind asked for the sentence has, that the question does not have already."""
        if not self._shows:
            return 0
        text = sentence if not self.terms.query.in_chinese and self.kind != "definition" else fold(sentence)
        return sum(fold(found) not in self._folded for found in self._shows.findall(text))

    def _content_words(self) -> list[Word]:
        remaining = "".join(self.terms.query.sequence)
        found = {}
        for word in self._rejoined(words(_BEFORE_ASKING.sub(" ", self.terms.query.text))):
            key = word.key
            # The segmenter may join a question word to its neighbour, as in 哪年.
            while key and key not in remaining and not is_word(key):
                key = key[1:] if key[0] not in remaining or key[:2] not in remaining else key[:-1]
            if key and key in remaining and key not in FUNCTION_TOKENS:
                found[key] = word._replace(key=key, text=word.text if key == word.key else key)
        # A rewording of the question adds words of its own.
        for key in self.terms.paraphrases:
            if not any(key in other or other in key for other in found):
                found[key] = Word(key, key, 0, False, False, "")
        return list(found.values())

    def _rejoined(self, segmented: list[Word]) -> list[Word]:
        """The segmenter cuts a name that it does not know (均如) into characters, each too common to count."""
        joined: list[Word] = []
        for word in segmented:
            last = joined[-1] if joined else word
            is_pair = len(last.key) == len(word.key) == word.start - last.start == 1
            if (
                is_pair
                and self.terms.frequency.get(last.key + word.key)
                and FUNCTION_TOKENS.isdisjoint(last.key + word.key)
            ):
                joined[-1] = last._replace(text=last.text + word.text, key=last.key + word.key)
            else:
                joined.append(word)
        return joined

    def _weight(self, word: Word) -> float:
        tokens = tokens_of(word.key)
        parts = [first + second for first, second in pairwise(tokens)] or tokens
        return max(self.terms.rarity.get(part, 0.0) for part in parts)


def held_share(word: str, key: str) -> float:
    """1 when the key has the word, and up to a half when it has only the word's characters."""
    if word in key:
        return 1.0
    return 0.0 if is_word(word) else sum(character in key for character in word) / len(word) / 2
