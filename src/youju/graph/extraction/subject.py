"""The entity that a source is about, when its title names one. Most headings and file names do not."""

import re
from collections.abc import Sequence

from youju.graph.extraction.definitions import chinese_kind, english_kind
from youju.graph.extraction.english import english_names
from youju.graph.extraction.found import Name
from youju.graph.extraction.lexicon import PROPER_TAGS, characters, in_dictionary, is_han, listed
from youju.graph.extraction.modern import modern_names
from youju.graph.extraction.modern_people import surname_length
from youju.graph.extraction.modern_places import suffix_of
from youju.graph.extraction.tagged import Tagged
from youju.graph.extraction.word_sets import word_set, word_types
from youju.text.fold import fold

_OPENING = 600
_LONGEST_CHINESE = 24
_LONGEST_UNDEFINED = 10
_LONGEST_ENGLISH_WORDS = 14
_NUMBER = "一二三四五六七八九十百千〇零廿卅0-9"

# A poem or a letter is headed by its occasion: 登金山, 赠某上人.
_OCCASIONS = "游登过宿题重望访咏入至赠送和次与寄答挽悼祭示呈哭礼"

_QUALIFIED = re.compile(r"(.+?) ?\(([^()]{1,60})\)")
_CODE = re.compile(
    r"[\W\d_]*|[a-z]{1,4}[-_ ]?\d[\d_.:-]*[a-z]?|.*\d{4}[-_./]\d\d?[-_./]\d.*|\w*_\w*\d\w*|[\da-f-]{12,}"
)
_NUMBERED = re.compile(
    f"第[{_NUMBER}]+[章节品卷篇部回编类分经课讲集\\W]|[{_NUMBER}]+(?:[、. :]|$)"
    f"|[甲乙丙丁][{_NUMBER}]|.*(?:第|卷|之)[{_NUMBER}上中下]+$"
    r"|\d+年\d+月|(?:chapter|section|part|appendix|page|table|figure|week|day|list of) "
)
_BIOGRAPHY = re.compile(f".*?(?:(?:沙门|寺|院|庵|山)释|沙门|比丘尼|[寺庵]尼|^释)(\\w{{2,6}}?)传[{_NUMBER}]*")
_HONOURED = re.compile(
    "(\\w+?)(?:[大法禅律国]师|[老大]?和尚|上人|居士|长老|先生)(?:略?传|传略|行状|塔铭|年谱|简介|生平)?"
)
_DEFINED = re.compile(
    r"[》」”*]{0,3} ?(?:\([^\n]{0,200}?\))?,?(?:是|为|指|系|乃|位于|[又亦也简俗全通旧古][称名译作叫]|[原本学]名|字)"
)
_ENGLISH_DEFINED = re.compile(r"""["”*]{0,3},? ?(?:\(|(?:is|was|are|were|refers?|also) )""")
_DEEDS = (
    "(?:率|担任|出任|兼任|出生|生于|病逝|逝世|去世|结婚|娶|认为|主持|会见|即位|登基|的(?:父亲|母亲|妻子|儿子|女儿))"
)
_KIN = r"[(,][^。\n]{0,60}(?:第[一二三四五六七八九十]{1,3}[子女]|[长次之][子女]|功臣|皇后|王后|妻子)[,。]"
_CLAUSE_TAGS = frozenset(("uj", "ul", "r", "y", "p", "c"))
_CLAUSE_WORDS = frozenset(
    "is are was were has have do does did how why what when who we i you my our should can will".split()
)


def find_subject(text: str, folded: str, title: str, mentions: Sequence[Name]) -> tuple[Name | None, str]:
    """The subject, and the bracketed part of the title that tells it from its namesakes."""
    title, qualifier = " ".join(title.split()), ""
    # A title that is only the first line must prove itself in the lines after it.
    first_line = text[:_OPENING].lstrip().partition("\n")[0]
    body = text.index(first_line) + len(first_line) if title and " ".join(first_line.split()) == title else 0
    if qualified := _QUALIFIED.fullmatch(fold(title)):
        title, qualifier = title[: qualified.end(1)], title[qualified.start(2) : qualified.end(2)]
    key = fold(title)
    if (
        len(key) < 2
        or key in word_set("heading_words", "headings")
        or key.removesuffix("s") in word_set("heading_words", "headings")
    ):
        return None, ""
    if not any(map(is_han, key)):
        name, kind = _english(text, title, qualifier, body)
        qualifier = qualifier or title[len(name) :].strip(", ")
    elif person := _biography(key, folded, mentions, body):
        # A bracket after such a heading lists the people who are appended to the life.
        name, kind, qualifier = title[person[0] : person[1]], "person", ""
    elif re.fullmatch("《[^《》]+》", key):
        name, kind = title[1:-1], "work"
    else:
        name, kind = title, _chinese(folded, key, fold(qualifier), mentions, body)
    if not kind:
        return None, ""
    if kind in ("concept", "name") and not body and _acts_as_person(folded, key):
        kind = "person"
    start = folded.find(fold(name))
    # In a book's heading, a bracket is an editor's note.
    return Name(max(start, 0), start + len(name) if start >= 0 else 0, kind, name), "" if body else qualifier


def _acts_as_person(folded: str, key: str) -> bool:
    """Whether a name of no telling shape is someone's, since the text says of it what only people do."""
    if len(key) > 12 or not is_han(key[0]):
        return False
    deeds = re.findall(re.escape(key) + _DEEDS, folded[: 10 * _OPENING])
    opening = re.match(re.escape(key) + _KIN, folded[:_OPENING])
    return bool(opening) or len(set(deeds)) > 1


def _biography(key: str, folded: str, mentions: Sequence[Name], body: int) -> tuple[int, int] | None:
    """Where the person's name is, in a heading such as 唐京师西明寺沙门释道宣传 or 星云大师."""
    if match := _BIOGRAPHY.fullmatch(key):
        return match.span(1)
    if match := re.fullmatch("(?:释|沙门|沙弥|比丘尼?)(\\w\\w)", key):
        return match.span(1) if match[1] not in listed("generic") and not in_dictionary(key) else None
    match = _HONOURED.fullmatch(key)
    if not match or match[1] in listed("generic") or _NUMBERED.match(key):
        return None
    stem = match[1]
    if len(stem) == 2:
        return match.span(1) if stem[0] not in _OCCASIONS else None
    # The name comes after a dynasty and a temple, so only the text can say where it starts.
    for mention in mentions[:8]:
        name = fold(mention.name)
        if mention.type == "person" and stem.endswith(name) and (name == stem or body <= mention.start <= body + 6):
            return len(stem) - len(name), len(stem)
    return None


def _chinese(folded: str, key: str, qualifier: str, mentions: Sequence[Name], body: int) -> str:
    if len(key) > _LONGEST_CHINESE or re.search("[,。;?!]", key):
        return ""
    start = folded.find(key, body, body + _OPENING)
    opens = start >= 0 and (start == body or not is_han(folded[start - 1]))
    defined = opens and bool(_DEFINED.match(folded, start + len(key)))
    if not defined and (
        _NUMBERED.match(key) or re.search("[ :、]", key) or key.endswith(tuple(word_set("heading_words", "endings")))
    ):
        return ""
    if body and not defined and key[0] in _OCCASIONS:
        return ""
    if opens and folded[start - 1 : start] == "《":
        return "work"
    named = next(
        (
            name.type
            for name in mentions[:200]
            if name.end - name.start == len(key) and folded.startswith(key, name.start)
        ),
        "",
    )
    # The text's own definition outranks a guess from the name's shape. Old books have none that can be read so.
    kind = chinese_kind(folded, start + len(key)) if opens and (defined or not body) else ""
    kind = kind or word_types("modern_words", "kinds").get(qualifier[-2:], "") or named.replace("name", "")
    if kind:
        return kind
    if body and not defined:
        return _heading_type(key, recurs=folded.count(key, body) - folded.count(f"\n{key}", body))
    return _type_by_shape(key, defined=defined, recurs=start >= 0 or key in folded) or named


def _heading_type(key: str, *, recurs: int) -> str:
    if re.fullmatch(r"\w{2,4}[寺庵院山峰岩洞桥]", key) and _is_nominal(key):
        return "place"
    kind = _type_by_shape(key, defined=False, recurs=True) if recurs else ""
    # Many a heading recurs below it by chance, so a common noun must be a known word that the text dwells on.
    return kind if kind != "concept" or (recurs > 1 and in_dictionary(key) and len(key) > 2) else ""


def _is_nominal(key: str) -> bool:
    return (characters("particles") - characters("inner_particles")).isdisjoint(key)


def _type_by_shape(key: str, *, defined: bool, recurs: bool) -> str:
    names = modern_names(key, key, 0, len(key))
    if names and names[0].end - names[0].start == len(key):
        return names[0].type
    if re.fullmatch(r"\w{2,}(?:[·‧•・]\w{2,})+", key) and not characters("sure_modern_sounds").isdisjoint(key):
        return "person"
    suffix = suffix_of(key)
    common = in_dictionary(key)
    if suffix and not common and key != suffix and (defined or _is_nominal(key)):
        return word_types("modern_words", "suffixes")[suffix]
    if defined:
        return "concept"
    tags = [tag for _, tag in Tagged(key).pairs]
    if common:
        if tags[0].startswith("nr") and len(key) == 3 and surname_length(key) and key not in listed("false_names"):
            return "person"
        return "concept" if tags[0][0] in "njlb" or (recurs and tags[0] in ("vn", "v", "i", "t")) else ""
    if not _CLAUSE_TAGS.isdisjoint(tags) or (not recurs and ("v" in tags or len(key) > _LONGEST_UNDEFINED)):
        return ""
    if "v" in tags[1:-1] and len(key) > _LONGEST_UNDEFINED:
        return ""
    return "concept" if PROPER_TAGS.isdisjoint(tags) else "name"


def _english(text: str, title: str, qualifier: str, body: int) -> tuple[str, str]:
    """The subject's name and type. The type is "" when the title names nothing."""
    key, words = fold(title), title.split()
    opening = text[body : body + _OPENING]
    place = title.partition(", ")[0]
    if place != title and opening.startswith(place) and english_kind(opening, len(place)) == "place":
        return place, "place"
    start = fold(opening).find(key)
    defined = 0 <= start <= len('The "') and bool(_ENGLISH_DEFINED.match(opening, start + len(key)))
    capitalised = title != title.lower() and all(not word[0].islower() or len(word) <= 4 for word in words)
    if not defined:
        clause = key[-1] in "?:" or any(word in _CLAUSE_WORDS for word in words) or (not capitalised and len(words) > 6)
        filed = title == title.lower() and (start < 0 or not key.replace(" ", "").isalpha())
        numbered = (
            _CODE.fullmatch(key) or _NUMBERED.match(key) or words[-1].lower() in word_set("heading_words", "endings")
        )
        if (
            clause
            or filed
            or numbered
            or len(words) > _LONGEST_ENGLISH_WORDS
            or (body and key not in fold(text[body:]))
        ):
            return title, ""
    elif key in word_set("english_words", "openers") and not qualifier:
        return title, ""
    kind = _english_type(opening, title, qualifier, start)
    if kind != "work" and (title.lower() in text or (not kind and not capitalised)):
        return title, "concept"
    return title, kind or "name"


def _english_type(opening: str, title: str, qualifier: str, start: int) -> str:
    kinds = word_types("english_words", "kinds")
    if kind := next((kinds[word] for word in reversed(re.findall(r"\w+", fold(qualifier))) if word in kinds), ""):
        return kind
    if start >= 0 and (kind := english_kind(opening, start + len(title))):
        return kind
    # An article often opens with a fuller form of its title: Sir Kenneth Charles Branagh.
    for name in english_names(opening, 0, min(len(opening), 120))[:1]:
        same = name.start <= len("Professor ") and not set(name.name.split()).isdisjoint(title.split())
        if same and (kind := english_kind(opening, name.end) or name.type.replace("name", "")):
            return kind
    names = english_names(title, 0, len(title))
    return names[0].type.replace("name", "") if len(names) == 1 and names[0].end - names[0].start == len(title) else ""
