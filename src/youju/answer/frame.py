"""The bare shape of a question: the things that it names, and the relations that it asks for."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from youju.graph.keys import name_key
from youju.graph.network import Network
from youju.graph.relation_types import Cue
from youju.graph.resolve import names_within
from youju.search.query import FUNCTION_TOKENS, Query, without_asking
from youju.store.store import View
from youju.text.fold import fold
from youju.text.terms import BAR, is_word, key_of, tokens_of

NAME = "\ue000"
_LONGEST_UNKNOWN_NAME = 8
_LONGEST_UNKNOWN_NAME_IN_WORDS = 3

# What a question asks to have done with its subjects. These words are no part of a subject.
_ASKS = {
    "compare": r"比较|对比|相比|比起来|比一比|区别|不同之处|不同点?|不一样|异同|差[别异]|差在"
    r"|共同点?|共同之处|相同点?|相似之处"
    r"|\b(?:compar\w+|differ\w*|contrast|in common|versus|vs|similar\w*)\b",
    "connect": r"关系|联系|关联|连[接结到]|相连|相关联?|有关[系联]?|渊源|交集|扯上|路径|[串连]起|[串连]上"
    r"|\b(?:connect\w*|link\w*|relat\w+|associated|path|chain|to do with)\b",
    "explain": r"什么是|什么叫做?|何谓|谁是|啥是|啥叫|"
    r"是(?:一?[个部位种座本])?(?:谁|啥|什么样?|何人|怎样|何许人|干[什嘛]|做什么)"
    r"|介绍|解释|讲讲|说说"
    r"|谈谈|聊聊|简述|简介|概述|说明|含义|定义|意思|指的?是?什么|^(?:who|what)(?: exactly)?(?: is| was| are| were|'s)\b"
    r"|\b(?:explain|describe|tell me|introduce|define|definition|overview|mean\w*)\b",
}
_ASKING = {name: re.compile(pattern) for name, pattern in _ASKS.items()}
_MANNER = re.compile(r"(?:怎么|如何|怎样)(?!的|一)|^how (?:did|was|were|does|do)\b")
# Questions that ask for a relation without its word.
_IMPLIED = tuple(
    (re.compile(pattern), meant)
    for pattern, meant in (
        (r"是?(?:哪里|哪儿|何处|何地|什么地方|哪国)的?人氏?", "的籍贯"),
        (
            r"(?<![生于住世寂葬家])[是]?(?:在(?:哪里|哪儿|何处|什么地方|哪一?[个座][^的]{1,2}|哪))(?=[呢啊呀]?\W*$)",
            "位于",
        ),
        (r"^where (?:is|was) (.*) from\W*$", r"\1 hometown"),
        (r"^where is ((?!.*\b(?:located|situated|buried)\b).*?)\W*$", r"\1 located"),
        (r"是?[跟向从]谁[学受]\w*", "师从谁"),
    )
)
# Words that may stand round a subject without adding a condition to the question.
_IDLE = """
人 人物 地方 地点 名字 机构 组织 实体 寺院 寺庙 城市 国家 书 经 经典 佛经 论 作品 部 本 位 座 过 曾 曾经 由 给 去 啊
呀 啦 呢 吧 呗 吗 嘛 出 成 来 里 哪 些 一 还 又 主要 分别 到底 究竟 直接 年 年份 时候 叫 啥 之间 中间 两 者 俩 间 上
下 中 图谱 样 么 东西 概念 词 术语 我 你 请 帮 能 可以 有没有 他 她 它 他们 后来 通过 透过 详细 简单 简要 更多 再
继续 然后 生平 指 大师 法师 禅师 和尚 三藏 先生 起来 回事 列出 列举 收 school person people place name organisation
organization entity temple monastery city country book text sutra work year term concept list all ever two each other
graph exactly under more give brief briefly short him they get show directly what which who whom where when why how
"""
_IDLE_KEYS = frozenset(map(key_of, _IDLE.split())) | FUNCTION_TOKENS
_EDGES = sorted(_IDLE_KEYS, key=len, reverse=True)
_BETWEEN_SLOTS = re.compile(r"[|的和与跟同到从]| (?:and|of|between|to|from|with|by|s) ")


@dataclass(frozen=True)
class AskedRelation:
    cues: list[Cue]
    at: int  # Where its word stands in `Frame.key`.
    end: int


@dataclass
class Frame:
    key: str = ""  # The question's key, with NAME in place of each known entity.
    names: list[str] = field(default_factory=list)  # Their keys, in order.
    relations: list[AskedRelation] = field(default_factory=list)
    asks: set[str] = field(default_factory=set)
    slots: int = 0  # The stretches that are left when relations and idle words are gone.
    words: int = 0  # About how many words they hold.
    slots_are_names: bool = False  # Each is a known entity, or could be one that extraction missed.
    is_plain: bool = False  # Each is a known entity, so the question says nothing that the graph cannot check.


def frame_of(query: Query, network: Network, view: View) -> Frame:
    folded = fold(query.text)
    for pattern, meant in _IMPLIED:
        folded = pattern.sub(meant, folded) if not _ASKING["compare"].search(folded) else folded
    frame = Frame(asks={name for name, pattern in _ASKING.items() if pattern.search(folded)})
    if _MANNER.search(folded) and not frame.asks & {"connect", "compare"}:
        frame.asks.add("manner")
    frame.key, frame.names = _with_names_marked(name_key(folded), network)
    cues = network.types.cues
    for word in sorted((word for word in cues if word in frame.key), key=len, reverse=True):
        start = frame.key.index(word)
        if all(start + len(word) <= other.at or start >= other.end for other in frame.relations):
            frame.relations.append(AskedRelation(cues[word], start, start + len(word)))
    frame.relations.sort(key=lambda asked: asked.at)
    slots = _slots(folded, frame)
    unknown = [slot for slot in slots if slot.strip(NAME)]
    frame.slots = sum(len(slot) if not slot.strip(NAME) else 1 for slot in slots)
    frame.words = round(sum(1 if is_word(token) else 0.5 for slot in unknown for token in tokens_of(slot)))
    frame.slots_are_names = all(_may_be_a_name(slot, frame, view) for slot in unknown)
    frame.is_plain = not unknown
    return frame


def _with_names_marked(key: str, network: Network) -> tuple[str, list[str]]:
    names, pieces, at = [], [], 0
    for start, end in sorted(names_within(key, network.identities)):
        if (tokens := key_of(key[start:end])) not in network.types.cues and tokens not in _IDLE_KEYS:
            names.append(key[start:end])
            pieces.append(key_of(key[at:start]))
            at = end
    return NAME.join([*pieces, key_of(key[at:])]), names


def _slots(folded: str, frame: Frame) -> list[str]:
    for pattern in _ASKING.values():
        folded = pattern.sub(" 的 ", folded)
    rest = key_of(name_key(without_asking(folded, " 的 ")))
    for name in sorted(frame.names, key=len, reverse=True):
        rest = rest.replace(key_of(name), NAME)
    for asked in frame.relations:
        rest = rest.replace(frame.key[asked.at : asked.end], BAR)
    rest = re.sub(f"{NAME}[是有在]", NAME + BAR, rest)
    return [slot for piece in _BETWEEN_SLOTS.split(rest) if (slot := _trimmed(piece))]


def _trimmed(slot: str) -> str:
    while slot and (idle := next((key for key in _EDGES if slot.startswith(key) or slot.endswith(key)), None)):
        slot = slot.removeprefix(idle) if slot.startswith(idle) else slot.removesuffix(idle)
    return slot


def _may_be_a_name(slot: str, frame: Frame, view: View) -> bool:
    """Short, and found in the collection."""
    if NAME in slot:
        # A known name with one more character, as in 阿摩罗识, is a longer name.
        return len(slot) == 2 and not frame.relations
    tokens = tokens_of(slot)
    if any(map(is_word, tokens)):
        fits, terms = len(tokens) <= _LONGEST_UNKNOWN_NAME_IN_WORDS and FUNCTION_TOKENS.isdisjoint(tokens), tokens
    else:
        fits, terms = 1 < len(tokens) <= _LONGEST_UNKNOWN_NAME, [first + second for first, second in pairwise(tokens)]
    found = view.frequencies(terms)
    return fits and 2 * sum(map(bool, found.values())) > len(found)
