"""Rule out sentences that tell the thing asked about of someone else, or another thing of the right person.

Only the plainest questions are judged: one name, and a birth, a death, or a tie such as father or teacher.
"""

import re
from collections.abc import Iterator

from youju.answer.frame import NAME, Frame
from youju.answer.from_graph import Wanted, wanted_by
from youju.answer.ownership import Telling
from youju.answer.question import Question
from youju.answer.selection import Candidate
from youju.graph.relation_types import relation_types
from youju.text.terms import key_of

_TIES = ("taught", "parent_of", "ancestor_of", "succeeded", "spouse_of", "sibling_of")
_EVENTS = {
    "born": r"出生|诞生|降生|出世|诞于|诞辰|(?<![发产先学])生[于在年日]|(?<=[\d年月日])生(?![产活成物命长])"
    r"|\bb(?:orn|irth\w*)\b",
    "died": r"(?<![士兵狱])卒|[殁薨崩逝]|(?<![生不])死(?!刑)|[圆示入顺归]寂|寂于|[去过辞离谢下]世|[病身亡]故"
    r"|[身阵]亡|寿终|[入示]灭|灭度|涅槃(?![经宗])|[坐迁]化|往生|舍报|遇[害难刺]|牺牲|殉|被[杀害]|自[杀尽缢]"
    r"|处决|享年|世寿|\b(?:die[ds]|death|killed|executed|murdered|assassinated|passed away)\b",
}
_EVENT = r"|".join(f"(?P<{name}>{pattern})" for name, pattern in _EVENTS.items())
_LIFE_SPAN = r"\([^()]*\d[^()]*[-–—~─至][^()]*\)|\d{3,4}年(?:\d+月)?(?:\d+日)? ?[-–—~─](?=[ \d]*年|\W)"
_ORIGIN = rf"(?<![学之的门夫世时后等此其诗僧商一二三个有])人[也氏]?(?:\W|$)|籍|\bnative of\b|(?<={NAME}) (?:of|from) "
_DATE = (
    r"(?:公元|西元|民国|约|前)*[\d〇零一二三四五六七八九十廿元]+ ?(?:[年月日岁]|世纪)|[同是次翌]年|年间|\d+|\bcentury\b"
    r"|\b(?:(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber)\b"
)
# Short or old words for the listed nouns.
_ALSO = {
    "父亲": "父", "母亲": "母 所生", "儿子": "之子 长子 次子 幼子 独子 其子 有子 生子 太子",
    "女儿": "之女 长女 次女 独女 其女",
    "老师": "之师 其师 恩师 本师 为师", "弟子": "之徒 其徒 为徒 高足 门生", "妻子": "妻", "丈夫": "其夫 之夫",
    "哥哥": "兄", "弟弟": "其弟 之弟 胞弟", "姐姐": "姐 姊", "妹妹": "妹", "孙子": "之孙 其孙",
}  # fmt: skip
_HONORIFIC = "(?:法师|大师|禅师|和尚|先生)?"


def is_of_another(question: Question, frame: Frame, candidate: Candidate) -> bool:
    if not frame.subject:
        return False
    kinds = {cue.predicate.partition("_")[0] for cue in frame.relations[0].cues}
    if event := next((one for one in _EVENTS if one in kinds), None):
        is_judged = question.kind in ("time", "place") and "发生" not in frame.key
        return is_judged and not _tells_event(Telling(frame.subject, candidate), event, question.kind)
    # An unknown name keeps its length, so that the relation keeps its place.
    key = frame.key if NAME in frame.key else frame.key.replace(frame.subject, NAME * len(frame.subject), 1)
    wanted = wanted_by(key, key.find(NAME), frame.relations[0], question.kind)
    ties = [one for one in wanted if one.cue.predicate in _TIES and question.kind in ("person", "name", "other")]
    return bool(ties) and not any(_tells_tie(Telling(frame.subject, candidate), one) for one in ties)


def _tells_event(telling: Telling, event: str, kind: str) -> bool:
    text = telling.text
    if text.startswith("|"):
        is_told = re.search(_EVENTS[event], text) or ((event, kind) == ("born", "place") and "籍" in text)
        return bool(is_told) and telling.is_their_row
    return any(map(telling.is_theirs, _places(text, event, kind)))


def _places(text: str, event: str, kind: str) -> Iterator[int]:
    """Where the sentence tells of the event, with a time or a place as asked."""
    found = list(re.finditer(_EVENT, text))
    others = [one for one in found if one.lastgroup != event]
    for one in (one for one in found if one.lastgroup == event):
        start = max((other.end() for other in others if other.start() < one.start()), default=0)
        end = min((other.start() for other in others if other.start() > one.start()), default=len(text))
        before, after = text[start : one.start()], text[one.end() : end]
        # The rest of the other event's clause is that event's.
        before = re.sub(r"^.*?(?:[,;]|\band\b|$)", "", before, count=1) if start else before
        after = re.sub("[,;][^,;]*$", "", after) if end < len(text) else after
        if kind == "time":
            is_told = re.search(_DATE, f"{before} {after}")
        else:
            nearby = re.sub(_DATE, ",", f"{before}|{one[0][-1]}{after}")
            is_told = re.search(r"[于在地][^\W于在]|\|[^\W\d]{3}|\b(?:in|at|near|is|was) (?!in\b|on\b)\w", nearby)
        if is_told:
            yield one.start()
    if kind == "time" or event == "born":
        yield from (one.start() for one in re.finditer(_LIFE_SPAN if kind == "time" else _ORIGIN, text))


def _tells_tie(telling: Telling, wanted: Wanted) -> bool:
    """The sentence has the named one at the right end of the tie."""
    roles = ("subjects", "objects", "verbs", "reverse_verbs")
    if not wanted.is_subject:
        roles = ("objects", "subjects", "reverse_verbs", "verbs")
    # The nouns for what the named one is and for what is asked, and the verbs of which each is the subject.
    own, asked, does, is_done = (_words(wanted, role) for role in roles)
    if relation_types()[wanted.cue.predicate].symmetric:
        does = is_done = _words(wanted, "verbs")
    key = _key(telling.text)
    if telling.text.startswith("|"):
        return bool(
            re.search(rf"{own}\|{NAME}", key) or (telling.is_their_row and re.search(rf"{asked}\|(?!{NAME})", key))
        )
    if re.search(f"{_has(asked)}|{_is(own)}|{is_done}[^|]{{0,6}}{NAME}|{NAME}.*{is_done} by ", key):
        return True
    if re.match(f"(?:(?=其)|[他她]的| his | her ){own}{NAME}", _key(telling.following)):
        return True  # It says whose.
    if re.search(f"{_is(asked)}|{_has(own)}|{does}[^|]{{0,6}}{NAME}", key) and key.count(NAME) == 1:
        return False
    # With no name beside it, the word belongs to whoever the sentence is about.
    has = f"(?:(?<![的之])|(?<=[他她]的))(?<! s )(?!之){asked}(?! of )"
    is_ = rf"(?:[是为]|(?<![^|])(?![^|]*[是为]))[^|]+(?<![他她])(?:[的之]|(?=之)){own}(?:之一|也)?(?![^|])"
    loose = rf"{has}|{does}|{is_}| (?:is|was) (?: \w+ ){{1,2}}{own} of "
    return any(telling.is_theirs(telling.place_of(key, found.start())) for found in re.finditer(loose, key))


def _key(text: str) -> str:
    return NAME.join(map(key_of, re.sub("[·・‧]", " ", text).split(NAME)))


def _words(wanted: Wanted, role: str) -> str:
    """A pattern for the kind's words in that role, without those that say something else than the question's."""
    cue, types = wanted.cue, relation_types()
    listed = [
        word
        for word, cues in types.cues.items()
        for one in cues
        if one[:2] == (cue.predicate, role)
        and (role != cue.role or not one.narrow or types.implies(cue.predicate, one.narrow, cue.narrow))
    ]
    listed += [other for word in listed for other in _ALSO.get(word, "").split()]
    return f"(?:{'|'.join(sorted(listed, key=len, reverse=True)) or '(?!)'})"


def _has(noun: str) -> str:
    """X的弟子, "X's pupil", "a pupil of X"."""
    return rf"{NAME}{_HONORIFIC}(?:[的之有][^|的是]{{0,3}}| s (?: \w+ )?)?{noun}|{noun} of (?: \w+ )?{NAME}"


def _is(noun: str) -> str:
    """弟子X, X是某人的弟子, "X, a pupil of someone"."""
    chinese = rf"{NAME}{_HONORIFIC}(?:\|?[^|]{{0,2}}[是为乃即系][^|]{{0,10}}|\|[^|他她]{{1,8}}(?:[的之]|(?=之))){noun}"
    english = rf"{NAME}\|?(?: (?:is|was) )?(?:(?: \w+ ){{0,2}}{noun} of |(?: \w+ ){{1,2}} s {noun})"
    return rf"{noun}(?:[是为叫即]| (?:is|was) |\|(?=.(?:\||$)))?{NAME}(?![的之]| s )|{chinese}|{english}"
