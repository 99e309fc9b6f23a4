"""Read from a memory the values that a later one may supersede: where someone lives, what a thing's port is."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from youju.text.fold import fold
from youju.text.stance import markers_in
from youju.text.terms import BAR, key_of

_LONGEST_TEXT = 2000
_NOW = "(?:现在|目前|如今|已经?|刚刚?|最近|又|也|就|还|一直|后来|正式|终于|其实|今后|以后)*"
_WHO = f"(?P<who>[^的]{{0,12}}?(?:的[^的]{{1,6}}?)?){_NOW}"
_EN_WHO = (
    r"(?P<who>(?:[\w'.-]+ ){0,3}?[\w.-]+?)(?:'m|'ve|'s| am| is| are| have| has)?(?: (?:now|just|currently"
    r"|recently|finally|still))*"
)
_CHANGE = "(?:改|换|变|调整?|更新|变更|升级|切换|推迟|提前|迁移)(?:成|为|到)了?|改用了?|换用了?"
# The relation, with the words by which a question asks for it, and its patterns.
_RELATIONS = {
    "住在 居住 live home": (
        f"{_WHO}(?:从.{{1,10}})?(?:居?住在|现居|定居[在于]?|搬家?[到去来]了?|移居到?)(?P<value>.+?)",
        f"{_WHO}在(?P<value>.+?)(?:住|定居)",
        f"{_EN_WHO} (?:lives? in|living in|(?:moved|relocated)(?: back| from .+?)? to) (?P<value>.+?)",
    ),
    "工作 上班 公司 work job employer": (
        f"{_WHO}在(?P<value>.+?)(?:工作|上班|任职)",
        f"{_WHO}(?:从.{{1,10}})?(?:入职了?|跳槽[到去]了?|就职于|供职于)(?P<value>.+?)",
        f"{_EN_WHO} (?:works?|working|started working|took a job|got a job) (?:at|for) (?P<value>.+?)",
    ),
    "名字 叫 name": (f"(?P<who>我){_NOW}(?:叫|改名叫|改名为)(?P<value>[^他她你了]{{2,4}}|[a-z ]+)",),
}
_ATTRIBUTES = (
    f"(?P<thing>.{{2,30}}?){_NOW}(?:从.{{1,20}}?)?(?P<change>{_CHANGE})(?P<value>.+?)",
    f"(?P<thing>.{{2,30}}?){_NOW}(?:用的是|使用|[是为用]|定在|(?<=[^\\0-~]) ?[:=])(?P<value>.+?)",
    r"(?:i |we )?(?P<change>changed|switched) (?P<thing>(?:my|our|the) .{2,40}?)(?: from .+?)? to (?P<value>.+?)",
    r"(?P<thing>[\w' .-]{2,50}?) (?:(?:has |have |was |were |has been )?(?P<change>changed|switched"
    r"|moved)(?: from .+?)? to|(?:is|are)(?P<now> now)?) (?P<value>.+?)",
)
# A thing with one of these endings has one value at a time.
_SINGLE = re.compile(
    "(?:电话|手机号?|号码|邮箱|地址|住址|端口号?|版本号?|生日|年龄|职位|职业|头衔|老板|上司|主管|导师|负责人|房东|域名|ip|时区|名字|昵称|用户名"
    "|截止日期|截止时间|预算|房租|租金|工资|体重|上限|超时|妻子|丈夫|老婆|老公|主分支)$|最(?:喜欢|爱|常用)|默认|当前|首选"
    r"|\b(?:phone|number|email|address|port|version|birthday|age|title|role|job|boss|manager|supervisor|owner|landlord|domain|ip"
    r"|timezone|time zone|name|nickname|username|deadline|budget|rent|salary|weight|limit|timeout|wife|husband)$"
    r"|\b(?:favou?rite|default|current|preferred)\b"
)
# What was so once, or only for a while, or may come to be, is no value for now.
_NOT_NOW = re.compile(
    r"以前|从前|之前|过去|曾|原来|原先|当时|那时|小时候|想|要|准备|考虑|会|将|明[天年]|下个?[周月]|出差|旅[游行]|暂|[吗呢哪谁]|什么|多少|说"
    r"|\b(?:used to|formerly|previous(?:ly)?|old|once|want|going to|would|could|should|next|temporar\w+|said"
    r"|says|what|where|who|which)\b"
)
_VAGUE = re.compile(r"[他她它这那你]|(?:he|she|it|they|this|that|there|you)\b")
_SELF = re.compile(r"^(?:我们?家?|本人|(?:i|my|we|our)\b)")
_IDLE = re.compile(
    r"^(?:请?记住|更正|不对|另外|对了|但是?|不过|remember(?: that)?|actually|correction|note|update|but"
    r"|and)\b[: ]*|^(?:请?记住|更正)|^the |'s\b|的新?|新(?=..$)|\bnew\b"
)


class Fact(NamedTuple):
    slot: str
    value: str
    words: str
    replaces: bool
    is_whole: bool
    asked_by: str  # More words to find the memory by.


@cache
def _patterns(in_chinese: bool) -> list[tuple[str, re.Pattern[str]]]:
    listed = [(words, pattern) for words, patterns in _RELATIONS.items() for pattern in patterns]
    listed += [("", pattern) for pattern in _ATTRIBUTES]
    return [(words, re.compile(f"{one}(?:去?了|啦| now)?")) for words, one in listed if one.isascii() != in_chinese]


def facts_in(text: str, speaker: str, dates: list[str]) -> list[Fact]:
    """`dates` are the text's words for dates, which are no part of a subject or a value."""
    folded = fold(text).replace("’", "'")
    if len(text) > _LONGEST_TEXT:
        return []
    for words in dates:
        folded = folded.replace(fold(words), "\0" * len(words), 1)
    clauses = [
        found
        for found in re.finditer(r"(?:[^,;。!?\n.]|\.(?=\S)|(?<=\d),(?=\d))+[?]?", folded)
        if _IDLE.sub("", found[0].strip("\0 "))
    ]
    facts, who, doubted_to = [], "我", -1
    for clause in clauses:
        said = clause[0].strip()
        stances = {marker.stance for marker in markers_in(said)}
        if stances - {"negation"}:
            doubted_to = clause.end() + len(re.split(r"[。!?\n]|\. ", folded[clause.end() :])[0])
        if not (stances or said.endswith("?") or _NOT_NOW.search(said) or clause.start() < doubted_to):
            words = text[clause.start() : clause.end()].strip()
            for subject, relation, value, replaces in _read(said, fold(words), who):
                slot = (
                    f"{key_of(speaker)}\t"
                    f"{key_of(_IDLE.sub('', _SELF.sub(lambda _: speaker or '我', subject))).replace(BAR, '')}"
                    f"\t{relation[:2]}"
                )
                facts.append(Fact(slot, key_of(value).strip(BAR), words, replaces, len(clauses) == 1, relation))
        # A clause with no subject goes on about the one before, which is known only if it was the speaker.
        who = (
            "我"
            if re.match(r"我(?![的们妈爸哥姐弟妹儿女朋同老家])", said) or (who == "我" and not _IDLE.sub("", said))
            else ""
        )
    return facts


def _read(clause: str, as_written: str, who: str) -> Iterator[tuple[str, str, str, bool]]:
    """The subject, relation and value of the first pattern that fits, and whether the value replaces others."""
    for relation, pattern in _patterns(not clause.isascii()):
        # A date may itself be the value, as in 截止日期是5月3日.
        said = re.sub(" *\0+ *", " " * clause.isascii(), clause).strip() if relation else as_written
        if match := pattern.fullmatch(re.sub(r"^(?:请?记住|remember(?: that)?)[: ]*", "", said)):
            subject = (match["who"] or who if relation else match["thing"]).strip()
            if subject and not _VAGUE.match(subject) and (relation or not _SELF.fullmatch(subject)):
                is_change = any(match.groupdict().get(name) for name in ("change", "now"))
                yield subject, relation, match["value"], bool(relation or is_change or _SINGLE.search(subject))
            return
