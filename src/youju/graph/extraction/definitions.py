"""What kind of thing a name is, from the sentence that defines it: "Lyon is a city", 嘉善南站是一个车站."""

import re

from youju.graph.extraction.word_sets import word_types
from youju.text.fold import fold

_ENGLISH = re.compile(
    r"""["”*]{0,3},? ?(\([^()]{0,200}(?:\([^()]{0,60}\)[^()]{0,100})?\))?"""
    r"(?:(?:,[^,.]{1,80},)? ?(?:is|was|are|were) (?:an?|the|one of the) ((?:[^.,;:(]|\.(?! [A-Z])){1,120}))?"
)
_ENGLISH_LIFE = re.compile(r"\b(?:born|died|née)\b|\d{3} ?[–—-] ?(?:\d\d? [A-Z]|[A-Z][a-z]+ \d)")
_PHRASE_END = re.compile(
    r" (?:of|in|on|at|by|for|from|to|with|who|that|which|whose|about|near|and the|written|known|best|built|held"
    r"|starring|featuring|(?:direct|bas|locat|releas|found|produc|record|publish|form|own|situat|creat|develop)ed)\b"
)
_CHINESE = re.compile(
    r"[》」”*]{0,3} ?(\([^()]{0,200}\))?([^。\n]{0,100}?)"
    r"(?:(?<![但于或就凡称])是|[,)]为|^为|系指|乃)([^,。;:(\n]{1,60})"
)
_CHINESE_LIFE = re.compile(
    r"[》」”*]{0,3} ?(?:\([^()]{0,200}\))?,?(?:[^。\n]{0,30},)?(?:[表小]?字[^母体幕符典数面]|俗姓)"
)
_CHINESE_DATES = re.compile(r"\([^()]{0,60}?(?:\d+年\d+月\d+日[-—–~至]|\d年?出?生[,)])")
_CHINESE_CLAUSES = re.compile(r"[》」”*]{0,3} ?(?:\([^()]{0,200}\))?,([^。\n]{2,100})")


def english_kind(text: str, end: int) -> str:
    """The type that the words after a name give it, or "" when they give none."""
    match = _ENGLISH.match(text, end)
    if not match:
        return ""
    if match[1] and _ENGLISH_LIFE.search(match[1]):
        return "person"
    if not match[2]:
        return ""
    kinds = word_types("english_words", "kinds")
    phrase = _PHRASE_END.split(match[2], maxsplit=1)[0]
    # The head of a noun phrase is its last word: a film director is no film.
    for part in phrase.split(" and "):
        words = re.findall(r"\w+", fold(part))
        if words[-2:] in (["radio", "station"], ["television", "station"]):
            return "organization"
        if words and words[-1] in kinds:
            return kinds[words[-1]]
    return ""


def chinese_kind(folded: str, end: int) -> str:
    """The type that the words after a name give it, or "" when they give none."""
    rest = folded[end : end + 400]
    if _CHINESE_LIFE.match(rest):
        return "person"
    phrases = [match[3]] if (match := _CHINESE.match(rest)) else []
    # A definition often has no verb: 王连，南阳人，蜀汉官员。
    phrases += match[1].split(",") if (match := _CHINESE_CLAUSES.match(rest)) else []
    kinds = word_types("modern_words", "kinds")
    for phrase in phrases:
        phrase = phrase.removesuffix("之一")
        for size in (4, 3, 2, 1):
            if phrase[-size:] in kinds:
                return kinds[phrase[-size:]]
    return "person" if _CHINESE_DATES.match(rest) else ""
