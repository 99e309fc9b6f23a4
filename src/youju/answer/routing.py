"""Choose, by rules, which of the six routes a question takes."""

import re
from dataclasses import dataclass, field
from typing import Literal

from youju.answer.types import Route
from youju.graph.keys import name_key
from youju.graph.network import Network
from youju.graph.relation_types import Cue
from youju.graph.resolve import names_within
from youju.search.query import FUNCTION_TOKENS, Query
from youju.text.fold import fold
from youju.text.terms import BAR, is_word, key_of, tokens_of

Intent = Literal[
    "help", "correction", "out_of_scope", "no_subject", "rank", "bridges", "communities", "size",
    "mentions", "text", "connect", "compare", "explain", "relations",
]  # fmt: skip
_ROUTES: dict[Intent, Route] = {
    "help": "llm_direct",
    **dict.fromkeys(("correction", "out_of_scope", "no_subject"), "clarify_or_refuse"),
    **dict.fromkeys(("rank", "bridges", "communities", "size"), "graph_analytics"),
    **dict.fromkeys(("mentions", "text"), "corpus_retrieve"),
    **dict.fromkeys(("connect", "compare", "explain"), "graph_retrieve"),
    "relations": "graph_direct",
}

# All patterns are matched against the folded question.
_GRAPH = r"(?:图谱|图中|图里|网络|实体|节点|资料|文库|馆藏|\b(?:graph|network|entit(?:y|ies)|nodes?|collection)\b)"
_TOOL = r"(?:有据|youju|这个?(?:工具|系统|软件|程序)|本(?:工具|系统)|this (?:tool|system|app|program))"
_BY_WORDING: tuple[tuple[Intent, str], ...] = (
    (
        "help",
        r"^\W*(?:[你您]好|嗨|哈[喽啰]|早上好|早安|晚上好|晚安|再见|拜拜|谢谢|多谢|感谢|辛苦了|好的|帮助|使用说明|在吗)[^?]{0,12}$"
        r"|^\W*(?:hi|hello|hey|thanks|thank you|good (?:morning|afternoon|evening)|(?:good)?bye|help)\b[^?]{0,25}$"
        r"|^\W*(?:[你您]好\W*)?[你您](?:是谁|是什么|叫什么|(?:都|还)?(?:能|会|可以)(?:帮我)?[做干回])"
        r"|\b(?:who|what) are you\b|\bwhat (?:\w+ ){0,3}can (?:you|i) (?:do|ask|help)|\bhow (?:do|can|should) i (?:use|ask|add|export|search|import)"
        rf"|{_TOOL}.*(?:怎么|如何|怎样|功能|支持|能|可以|work|use|do)|(?:怎么|如何|怎样)(?:用|使用){_TOOL}"
        r"|^\W*(?:我[该要]?)?(?:怎么|如何|怎样)(?:用|使用|提问|导出|导入|添加|加入|把.*(?:加|导))\W*(?:$|.*(?:证据|文档|文件|资料|文库))"
        r"|证据(?:的)?(?:层级|等级)|[abc] ?[层级]|\btiers? [abc]\b|\bevidence tiers?\b",
    ),
    (
        "correction",
        r"^\W*(?:不对|错了|不是的|更正|纠正|勘误)|[你您](?:刚才)?(?:说|答|搞|弄|写)错|(?:说法|答案|回答|关系|这条|图谱|资料)[^?]{0,20}(?:不对|有误|错了|是错的)[^?]*$"
        r"|请(?:更正|纠正|改正)|^\W*(?:no,|actually,|correction\b)|\b(?:that|this|you)(?:'s| is| are|'re) (?:wrong|incorrect|mistaken|not right)",
    ),
    (
        "out_of_scope",
        r"^\W*(?:请|麻烦你?)?(?:帮我|给我|替我|为我|帮忙)?(?:写一?[首篇封个段]|订|预订|买|发一?[封条个]|画一|播放|打电话|设一?个|删[除掉]|把.*删)"
        r"|^\W*(?:please |can you |could you )?(?:write (?:me )?an?|book (?:me |an? )|send (?:an? |this)|order|draw|play|delete|remind|set an?)\b",
    ),
    (
        "bridges",
        rf"桥接|中介中心|介数|\b(?:betweenness|bridge score)|(?:{_GRAPH}|^哪些?(?:人|位)|^谁|^who\b).*(?:起.{{0,6}}桥梁|桥梁(?:作用|人物|节点)|\bbridges?\b.*\b(?:groups|between))",
    ),
    (
        "communities",
        rf"{_GRAPH}.*(?:社[区群团]|群[落组体]|聚类|圈子|\b(?:communities|clusters))|\b(?:communities|clusters)\b.*{_GRAPH}|社[区群](?:划分|结构)",
    ),
    (
        "size",
        rf"{_GRAPH}.*(?:多少个?条?(?:实体|节点|关系|边)|规模|多大)|(?:多少|几)[个条](?:实体|节点)|\bhow (?:many|big|large)\b.*\bgraph\b|孤立(?:节点|实体|的实体)",
    ),
    (
        "rank",
        rf"中心[性度]|pagerank|centrality|\bmost (?:\w+ )?(?:connected|central|connections|links)|(?:连接|关系|联系|关联|连线)数?最多|最(?:核心|中心)的(?:人物|实体|节点)"
        rf"|{_GRAPH}.*(?:最重要|最核心|最中心|最有影响|排名|排行|枢纽|\b(?:most important|most influential|hubs?|rank))|\b(?:top \w+|rank|hubs?|most important)\b.*{_GRAPH}",
    ),
    (
        "mentions",
        r"(?:哪|那)(?:些|几?篇|几?部|几?本|个|一篇)?(?:文章|文献|资料|文件|文本|文档|段落|地方|篇|里)[中里]?有?(?:提|谈|讲|讨论|说|写|记载|出现|涉及)"
        r"|出自(?:哪|何)|出处|原文|有没有.*(?:提到|谈到)|\b(?:which|what|any) (?:texts?|articles?|documents?|sources?|passages?|files?)\b"
        r"|\bwhere (?:is|does|did) (?:the (?:quot|line|phrase|saying)|[\"“'])|\bmention",
    ),
)
_WORDINGS = [(intent, re.compile(pattern)) for intent, pattern in _BY_WORDING]
_COMPARING = re.compile(
    r"比较|对比|相比|区别|不同|异同|差[别异]|共同|相同|\b(?:compar|differ|contrast|in common|versus|vs\b|similar)"
)
_CONNECTING = re.compile(r"关系|联系|关联|连接|连到|相连|渊源|交集|扯上|路径|\b(?:connect|link|relat|path|to do with)")
_EXPLAINING = re.compile(
    r"^\W*(?:请问)?(?:什么是|什么叫|何谓|谁是|啥是|啥叫)|是(?:谁|啥|什么|何人|怎样|何许)|介绍|解释|讲讲|说说|谈谈|聊聊|简述|含义|意思|指的?是?什么"
    r"|^(?:who|what)(?: is| was| are| were|'s)\b|\b(?:explain|describe|tell me about|introduce|define|overview|mean)"
)
_ANY_RELATION = (
    "关系 联系 关联 连接 相连 相关 有关 直接 connected connection linked related relation relationship direct directly"
)
# Words that a question may have besides its entities and relations and still be answered from the graph alone.
_IDLE = """
    人 人物 地方 地点 名字 机构 组织 实体 寺院 寺 城市 国家 书 经 经典 佛经 论 作品 部 本 位 座 所 过 曾 曾经 由 给 从 跟 同 向 去 啊 呀 啦
    呢 吧 出 成 来 到 里 哪 些 一 还 又 主要 分别 最早 当年 年 年份 时候 叫 啥 之间 两 者 俩 间 上 中 图谱 怎么 样 怎样 么 东西 概念
    person people place name organisation organization entity temple monastery city country book text sutra work year
    list all ever between two each other graph exactly under
"""
_IDLE_KEYS = sorted(map(key_of, _IDLE.split()), key=len, reverse=True)
_EXPLAINING_KEYS = "介绍 解释 讲讲 说说 谈谈 聊聊 简述 简单 简要 含义 意思 指 何许 谓 生平 下 请 给我 explain describe introduce define overview mean meant give brief concept"


@dataclass(frozen=True)
class AskedRelation:
    cues: list[Cue]
    at: int  # Where its word stands in `Routing.frame`.
    end: int


@dataclass
class Routing:
    intent: Intent
    names: list[str] = field(default_factory=list)  # The keys of the entities that it names, in order.
    frame: str = ""  # The question's key, with NAME in place of each.
    relations: list[AskedRelation] = field(default_factory=list)
    # Whether the question says nothing but what the graph can check.
    is_plain: bool = False

    @property
    def route(self) -> Route:
        return _ROUTES[self.intent]


NAME = "\ue000"
_LONGEST_GRAPH_QUESTION = 60


def route(query: Query, network: Network) -> Routing:
    folded = fold(query.text)
    for intent, wording in _WORDINGS:
        if wording.search(folded):
            return Routing(intent)
    if len(query.sequence) > _LONGEST_GRAPH_QUESTION:
        return Routing("text")
    routing = _framed(query.text, network)
    rest = _rest(routing, query)
    if not routing.names:
        has_subject = _without(rest, _EXPLAINING_KEYS + " " + _ANY_RELATION)
        routing.intent = "no_subject" if not has_subject else "text"
    elif len(routing.names) > 1 and _COMPARING.search(folded):
        routing.intent = "compare"
    elif len(routing.names) > 1 and _CONNECTING.search(folded):
        routing.intent, routing.is_plain = "connect", not _without(rest, _ANY_RELATION + " 渊源 交集 扯上 路径 path")
    elif routing.relations or _CONNECTING.search(folded):
        left = _without(rest, _ANY_RELATION)
        routing.intent, routing.is_plain = "relations" if len(left) <= 1 else "text", not left
    elif (_EXPLAINING.search(folded) or query.gap is None) and not _without(rest, _EXPLAINING_KEYS):
        routing.intent, routing.is_plain = "explain", True
    return routing


def _framed(text: str, network: Network) -> Routing:
    key, cues = name_key(text), network.types.cues
    routing, pieces, at = Routing("text"), [], 0
    for start, end in sorted(names_within(key, network.identities)):
        if (
            (tokens := key_of(key[start:end])) not in cues
            and tokens not in _IDLE_KEYS
            and tokens not in FUNCTION_TOKENS
        ):
            routing.names.append(key[start:end])
            pieces.append(key_of(key[at:start]))
            at = end
    routing.frame = NAME.join([*pieces, key_of(key[at:])])
    routing.frame = re.sub(f"{NAME}(?:三藏)?(?:大师|法师|禅师|和尚|先生)|(?:三藏)?法师{NAME}", NAME, routing.frame)
    routing.frame = re.sub("是?(?:哪里|哪儿|何处|何地|什么地方|哪国)的?人氏?", "的籍贯", routing.frame)
    for word in sorted((word for word in cues if word in routing.frame), key=len, reverse=True):
        start = routing.frame.index(word)
        if all(start + len(word) <= other.at or start >= other.end for other in routing.relations):
            routing.relations.append(AskedRelation(cues[word], start, start + len(word)))
    routing.relations.sort(key=lambda asked: asked.at)
    return routing


def _rest(routing: Routing, query: Query) -> str:
    """The frame without its names, relations and question words."""
    frame = routing.frame
    for asked in reversed(routing.relations):
        frame = frame[: asked.at] + BAR + frame[asked.end :]
    kept = set(query.tokens)
    return "".join(token if token in kept else BAR for token in tokens_of(frame))


def _without(rest: str, words: str) -> list[str]:
    """The tokens that are left when these and the idle words are gone. Two Han characters count as one word."""
    for key in sorted([*map(key_of, words.split()), *_IDLE_KEYS], key=len, reverse=True):
        rest = rest.replace(key, BAR)
    tokens = [token for token in tokens_of(rest) if token != BAR and token not in FUNCTION_TOKENS]
    han = [token for token in tokens if not is_word(token)]
    return [token for token in tokens if is_word(token)] + han[::2]
