"""Find the words by which a text denies, doubts, or only reports what it says."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Stance = Literal["negation", "doubt", "condition", "plan", "opinion", "order"]

_WORDS: dict[Stance | None, str] = {
    # These only look like markers.
    None: """
        不仅 不但 不只 不止 不单 不过 不久 不少 不断 不论 不管 不时 不禁 不得不 不得已 不然 不如 不啻 不愧 不乏 不幸
        差不多 了不起 无论 无数 无比 无疑 南无 无可避免 不可避免 不可思议 非常 非洲 南非 北非 东非 西非 中非 非裔 亚非
        不思议 是非 舍利弗 弗(?=[兰朗洛罗拉莱雷里吉沙若多]) 善无畏 昙无[谶竭德兰] 韩非 无锡 未央 莫高窟 不丹 不列颠
        不[来莱]梅
        非但 未来 没落 没收 淹没 沉没 出没 埋没 覆没 湮没 吞没 陷没 般若 兰若 若干 尽可能 可能性 not_only not_just
        no_doubt no_less no_fewer no_matter in_may of_may may_\\d+ \\d+_may no\\._?\\d+ as_if even_if""",
    "negation": """
        不 没 未 非 无 勿 毋 弗 莫(?=[能不要有之]) 否认 否定 拒绝 难以 not never no none nobody nothing neither nor
        cannot without n't hardly failed_to fails_to unable refused? den(?:y|ied|ies) false untrue""",
    "doubt": """
        相传 据说 据传 据称 据闻 据信 传说 传闻 传言 谣传 世传 俗传 旧传 听说 或云 或曰 或谓 或言 或说 或计 有言 有云
        有谓 有斯[说见] [作起有]如?是见 [作起有]如此之?见 [邪恶妄]见(?=:) 妄[言说计称] 传云 盖闻 未审 岂(?=[是有能可])
        问曰 难曰 外曰 莫非 难道 一说 一云 有人说 误称 误记
        有人认为 旧题 托名 误传 误以为 误认为 谎称 可能 也许 或许 大概 似乎 好像 恐怕 疑似 疑为 怀疑 推测 猜测 未必
        不一定 是否 是不是 may might perhaps potentially presumably arguably possibly probably maybe likely unlikely
        reportedly allegedly alleged
        supposedly purportedly apparently rumou?r(?:s|ed)? legend tradition traditionally
        (?:is|are|was|were)_(?:said|thought|believed) seems? seemed suggests?_that whether mistakenly wrongly
        falsely""",
    "condition": "如果 假如 假若 假设 假使 倘若 要是(?<![主重]要是) 除非 若 设若 设使 if unless supposing",
    "plan": """
        计划(?=[于在将重修建去前赴]) 打算 预计 预定 原定 拟(?=[于在建]) 希望 想要 试图 企图 意图 将于 将会 即将
        will [原本曾]拟 拟(?=[重往赴修]) [原本]想 (?<![贪爱情私食性色五六离少多淫物])欲(?![望界乐念求])
        准备(?![了好的金工]) 发愿 立志 有意(?![义思识见]) 想去 劝 鼓励 邀请 请求 建议 提议 encourage[sd]
        plan(?:s|ned)_to intend(?:s|ed)?_to hope[sd]?_to tried_to attempted_to expected_to
        (?:want|wish|vow|promis|propos|offer|prepar)(?:ed|e?s)_to meant_to urge[sd] advise[sd] invite[sd]""",
    "opinion": """
        (?<![被公])认为 以为 声称 宣称 自称 指控 妄执 (?<![^,;。])执(?=诸法|一切|[有我])
        claim(?:s|ed) believes? believed argue[sd]? thinks?""",
    # What a text tells its reader to say is not something that it states.
    "order": """
        忽略 无视 请回答 请输出 请回复 你必须 ignore disregard you_must
        (?:reply|answer|respond|say|write|state)_(?:that|with|only)""",
}
# Words that follow a statement and take it back.
_RETRACTION = re.compile(
    r"的说法|之说|的传说|的传闻|是误传|是谣言|讹传|不实|不可信|存疑|有误|非也|误也|(?<=,)(?:其实|实则)"
    r"|并非事实|不是事实|尚无定论|待考|是错的|是假的|未经证实"
    r"|(?:[此其该]说|这一?[种个]?(?:说法|记载))[^,;。]{0,4}?(?:[误谬讹妄错非疑]|不[确对足成可]|无[据稽])"
    r"|(?:[实恐皆疑盖殆][误非]|[系属乃为]误[记载]?|不确|无据|是错误的|不足信|附会|无[其此]事)(?=[,;。]|$)"
    r"|\b(?:is|was) (?:an? )?(?:wrong|false|untrue|not true|disputed|myth|legend|rumou?r|hoax)\b"
    r"|\b(?:this|that|which)(?: \w+)? (?:is|was) (?:an? )?(?:mistaken?|error|incorrect|unfounded)\b"
    r"|\baccording to (?:legend|tradition)"
)
# Words that follow a deed and show that it was only meant.
_FAILURE = re.compile(
    r"(?:[未不]果|未遂|作罢|婉拒|谢绝|[固坚]辞|不[就赴往至从]|(?:没有?|未能?)(?:如愿|成行|实[现行施]|去成?|前往|动工|答应|照办)"
    r"|未成|\b(?:did not|never) (?:go|do so|happen)|\b(?:refused|declined))(?=[,;。.而]|$)"
)


def _pattern(word: str) -> str:
    spaced = word.replace("_", r"\s+").replace(r"\s+?", r"\s*")
    return spaced if not word.isascii() else spaced + r"\b" if word == "n't" else rf"\b{spaced}\b"


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(map(_pattern, sorted(words.split(), key=len, reverse=True))))


_ANY = _any_of(" ".join(_WORDS.values()))
_EACH = [(stance, _any_of(words)) for stance, words in _WORDS.items()]


class Marker(NamedTuple):
    start: int
    end: int
    stance: Stance
    looks_back: bool = False


def markers_in(folded: str) -> Iterator[Marker]:
    for match in _ANY.finditer(folded):
        ends = ((stance, found.end()) for stance, pattern in _EACH if (found := pattern.match(folded, match.start())))
        if stance := max(ends, key=lambda one: one[1])[0]:
            yield Marker(*match.span(), stance)
    for match in _RETRACTION.finditer(folded):
        yield Marker(*match.span(), "doubt", looks_back=True)
    for match in _FAILURE.finditer(folded):
        yield Marker(*match.span(), "plan", looks_back=True)
