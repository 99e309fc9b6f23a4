"""Other names and years of birth that a source gives. An alias with no clear owner is left out."""

import re
from collections.abc import Iterator, Sequence

from youju.graph.extraction.found import Alias, Name
from youju.graph.extraction.lexicon import IDEOGRAPH, characters, in_dictionary, is_han, is_ordinary, listed
from youju.graph.extraction.modern_people import surname_length
from youju.graph.extraction.modern_places import suffix_of
from youju.graph.extraction.word_sets import word_set
from youju.text.fold import fold

_REACH = 300

# Names that only people have, and that many of them share.
_PERSONAL = "[表小一]?字|[别自法道晚又赐]?号|法名|法讳|[追赐]?谥号?|庙号|小名|乳名"
_SHARED = "俗称|[旧古曾别人世]称|[旧古初]名|[昵暱]称|绰号|外号|艺名|笔名|缩写|简称|略称"
_IDENTIFYING = "[又亦也][名称译作叫]|或[称译]|[原本俗全别学一]名|全称|通称|[音旧]译名?"
_CUE = re.compile(f"(?:({_IDENTIFYING})|({_SHARED})|({_PERSONAL}))(?:之?为|叫做|叫|作|做|曰|是)?:? ?")
# Finding one of these characters first is many times faster than searching for the cues.
_CUE_HINT = re.compile(
    "[名称译字号谥讳写叫作](?:(?<=[又亦也或原本俗全别学一通音旧古曾人世初昵艺笔简略法小乳缩绰外自道晚赐追庙表].)|(?<=[,(。][字号谥])|(?<=字)(?=..[,。)]))"
)
_ITEM = re.compile(
    f'[「“《『"]([^「」“”《》『』"\\n,。]{{2,30}})[」”》』"]|([a-z][a-z .\'-]{{1,40}}+)(?=[,。;)、])'
    f"|([{IDEOGRAPH}·‧]{{2,16}}?)(?:等等?)?(?=[,。;()、\\n]|或|$)"
)
_ONE_CHARACTER = re.compile(r"\w[,、;]")
_NEXT_ITEM = re.compile("(?:\\([^()]{0,60}\\))?(?:、|或(?![称译])|(?=[「“《]))")
# What may stand between a name and its alias: a bracket, or the opening of one, and a person's family and home.
_BETWEEN = re.compile(
    r"[》」”*\]]{0,3} ?(?:\([^()]{0,120}\))?"
    r"(?:(\((?:[^()]{0,80}[,;])?)|者?[,。]?((?:俗?姓\w{1,3}|\w{2,7}人也?|\w{1,3}氏)[,。]){0,2})"
)
_HONORIFIC = re.compile("(?:[大法禅律国]师|[老大]?和尚|上人|居士|长老|先生|菩萨)$")

_LABEL = "(?:[^():,;]{1,20}: ?)?"
_LATIN_FORM = re.compile(f"[》」”*\\]]{{0,3}} ?\\( ?{_LABEL}([a-z][a-z .'’-]{{2,60}}?)[,;)]")
_CHINESE_FORM = re.compile(f'["”*\\]]{{0,3}} ?\\( ?{_LABEL}([{IDEOGRAPH}·]{{2,20}})[,;)]')
_ENGLISH_CUE = re.compile(
    r"[\"”*]{0,3} ?(?:\([^()]{0,120}\))?(?:,| is| was|,? ?\((?:[^()]{0,80}[,;])?)? ?"
    r"(?:((?:also|better|commonly|otherwise|professionally|popularly|formerly|originally|often|or) "
    r"(?:known|called|spelled|spelt|written|titled|released|referred to)"
    r"|known|a\.?k\.?a\.?|abbreviated|officially|born|formerly|nicknamed)"
    r"(?: professionally| simply)?(?: as| by (?:his|her) (?:stage|pen) name)?,? ?(?:the )?[\"“*]? ?)?"
)
_ENGLISH_END = re.compile(r"[\"”*]? ?(?:[,;.()]|$|(?:is|was|or|and|on|in) )")
_ENGLISH_HINT = re.compile(r"[\"”*]{0,3}(?:,| ?\(| is| was| also| known| a\.?k)")

_BIRTH = re.compile(
    r"[\]*]{0,2}(?:[大法禅]师|先生)?,? ?(?:\((?:[^()\d]{0,80}[,;])? ?(?:"
    r"(?:born|b\.|生于) ?(?:[^()\d]{0,40}|[^()\d]{0,30}\d\d?\b[^()\d]{1,12})(?P<born>\d{3,4})(?!\d)"
    r"|(?:公元|西元)?(?:[a-z]{3,9} \d\d?,? |\d\d? [a-z]{3,9},? )?(?P<span>\d{3,4})"
    r"(?:年[\d月日]{0,6})? ?(?:[-—–―─~至]|出?生)"
    r")|,?(?:出?生于| was born (?:in |on [a-z]+ \d\d?, |on \d\d? [a-z]+ ))(?P<said>\d{3,4})(?!\d))"
)
_LAST_YEAR = re.compile(r"[^()\d]{0,14}(?:\d\d?\b[^()\d]{1,12})?(\d{3,4})")
_LIFE_YEARS = range(18, 125)


def find_aliases(text: str, folded: str, mentions: Sequence[Name], subject: Name | None) -> list[Alias]:
    owners = {mention.end: mention for mention in mentions if mention.type not in ("title", "value")}
    if subject:
        key = fold(subject.name)
        start = folded.find(key, 0, _REACH)
        while start >= 0:
            end = start + len(key)
            if end not in owners or owners[end].start >= start:
                owners[end] = subject._replace(start=start, end=end)
            start = folded.find(key, end, _REACH)
    found = [*_stated(text, folded, owners, subject), *_beside(text, folded, owners), *_fuller(text, mentions, subject)]
    return [alias for alias in dict.fromkeys(found) if fold(alias.alias) != fold(alias.name)]


def _stated(text: str, folded: str, owners: dict[int, Name], subject: Name | None) -> Iterator[Alias]:
    """Aliases after a Chinese cue. One owner may have a chain of them: 苏轼，字子瞻，号东坡。"""
    previous: Name | None = None
    done = 0
    for hint in _CUE_HINT.finditer(folded) if owners or subject else ():
        cue = _CUE.match(folded, max(hint.start() - 1, 0)) or _CUE.match(folded, hint.start())
        if not cue or cue.start() < done:
            continue
        chained = previous and cue.start() - done <= 1 and folded[done : cue.start()] in ",、;"
        owner = previous if chained else _owner(folded, cue, owners, subject)
        previous = None
        if not owner or (cue[3] and owner.type not in ("person", "name")):
            continue
        if _ONE_CHARACTER.match(folded, cue.end()):
            # Too short to be an alias, but the chain goes on.
            previous, done = owner, cue.end() + 1
        for start, end, after in _items(folded, cue):
            previous, done = owner, after
            alias = _HONORIFIC.sub("", folded[start:end]) if owner.type == "person" else folded[start:end]
            if owner.type == "work" and alias[-1:] in tuple("山峰寺岩岭湖"):
                continue  # A gazetteer is being cited.
            if cue[0] == "旧译" and is_han(folded[after : after + 1]):
                continue  # An old translation of some other work.
            if _may_be_alias(alias, cue, quoted=after > end) and (after > end or _fits(alias, cue, owner)):
                yield Alias(owner.name, text[start : start + len(alias)], _identifies(alias, cue, owner))


def _owner(folded: str, cue: re.Match[str], owners: dict[int, Name], subject: Name | None) -> Name | None:
    start = cue.start()
    for end in filter(owners.__contains__, range(start, max(start - _REACH // 2, 0), -1)):
        if between := _BETWEEN.fullmatch(folded, end, start):
            name = owners[end]
            opens = name.start == 0 or not is_han(folded[name.start - 1]) or folded[name.start - 1] == "释"
            if between[2] and name.type not in ("person", "name"):
                continue
            # In 它位于北京，又名…, the nearest name is not the owner.
            if end == start and folded[name.start : end] in listed("countries"):
                return None  # 中国古称… says who uses a name.
            if end == start and cue[0].startswith(("赐", "追")):
                return None  # The giver.
            if (
                between[1]
                or (opens and folded[name.start - 1 : name.start] != "、")
                or (cue[3] and name.type == "person")
            ) and not (cue[3] and name.type == "place"):
                return name
    if not subject or start > _REACH or cue[1] == "一名":
        return None
    sentence = folded[max(folded.rfind("。", 0, start), folded.rfind("\n", 0, start)) + 1 : start]
    first = folded.count("。", 0, start) <= 1 and sentence in ("", "他", "她", "师")
    return subject if first and (sentence or start > 0) and folded[start - 1] != "\n" else None


def _items(folded: str, cue: re.Match[str]) -> Iterator[tuple[int, int, int]]:
    """The span of each name in the list after a cue, and where its closing mark ends."""
    position = cue.end()
    while item := _ITEM.match(folded, position):
        if _CUE.match(folded, position) and position > cue.end():
            return
        yield *item.span(item.lastindex or 0), item.end()
        if not (following := _NEXT_ITEM.match(folded, item.end())):
            return
        position = following.end()


def _may_be_alias(alias: str, cue: re.Match[str], *, quoted: bool) -> bool:
    if len(alias) < 2 or any(
        alias in listed(key) for key in ("generic", "false_names", "religious_titles", "titles", "roles")
    ):
        return False
    if quoted or not is_han(alias[0]):
        return True
    if cue[3] and len(alias) > (2 if cue[3].endswith("字") else 5):
        return False
    # 一名 is also "one person", and 作 "to do".
    if cue[0].startswith(("一名", "亦作", "也作", "又作")) and (
        len(alias) > 5 or (in_dictionary(alias) and len(alias) < 3)
    ):
        return False
    if (
        cue[1] == "一名"
        and not surname_length(alias)
        and (alias[-1] in "人者员生家手师士子" or alias[-2:] in listed("roles"))
    ):
        return False
    grammar = set(alias) & characters("particles") - characters("inner_particles") - characters("modern_sounds")
    return not grammar and not re.search(f"名|称|.为.|[故者也]$|{_PERSONAL}", alias[1:])


def _fits(alias: str, cue: re.Match[str], owner: Name) -> bool:
    """Whether words with no quotation marks can be a name of this owner, and not the rest of a sentence."""
    name = fold(owner.name)
    alike = not is_han(name[0]) or not is_han(alias[0]) or not set(name).isdisjoint(alias)
    if alias[0] in "之乃即或其此" or (owner.type == "person" and alias[-1] in "人师"):
        return False
    if cue[1] == "一名" and owner.type == "place" and surname_length(alias) and not suffix_of(alias):
        return False  # One person from there.
    # 亦作一偈 is "also made a verse", and 又译十住经 "also translated a sutra". A variant spelling is like the name.
    if cue[1] and cue[1][-1] in "作译" and not alike:
        return characters("modern_sounds").issuperset(alias[:2])
    return owner.type != "work" or alike or not cue.string.endswith("。", 0, cue.start())


def _identifies(alias: str, cue: re.Match[str], owner: Name) -> bool:
    """Whether another entity of this name is the same one. Short and former names are too often another's."""
    if (
        not cue[1]
        or (cue[1] in ("原名", "本名") and owner.type != "person")
        or (cue[1] == "俗名" and owner.type != "person")
    ):
        return False
    if not is_han(alias[0]):
        return " " in alias
    # Every province has a 法雨寺 and a 七宝山, and many scriptures are named for one teaching.
    if (len(alias) < 4 and alias[-1] in "寺庵院山峰岩") or alias.endswith(tuple(listed("loanwords"))):
        return False
    return len(alias) > 2 or (owner.type == "person" and surname_length(alias) == 1)


def _beside(text: str, folded: str, owners: dict[int, Name]) -> Iterator[Alias]:
    """A name in the other script in brackets, and aliases after an English cue."""
    starts: dict[int, Name] = {}
    for end, owner in owners.items():
        if folded[end - 1] >= "\u3400":
            if "(" in folded[end : end + 4] and (form := _LATIN_FORM.match(folded, end)):
                alias = text[form.start(1) : form.end(1)]
                # The bracket may gloss a longer phrase, of which this name is only the end.
                before = folded[max(owner.start - 1, 0) : owner.start]
                paired = " and " in alias and before in ("和", "与", "及", "-")
                glued = is_han(before) and before not in characters("particles") and owner.type != "person"
                # 蔡斯 in 坎诺克蔡斯 (Cannock Chase) is only the end of what the bracket spells.
                glued = glued or before in characters("modern_sounds") or (" " in alias and before in tuple("·‧•"))
                if alias[0].isupper() and not alias.endswith(".") and not paired and " in " not in alias:
                    # A Chinese person's one-word English name is shared with many.
                    nickname = (
                        owner.type == "person"
                        and surname_length(fold(owner.name))
                        and len(owner.name) <= 3
                        and alias.isascii()
                    )
                    yield Alias(owner.name, alias, not (glued or alias.isupper()) and (" " in alias or not nickname))
        elif _ENGLISH_HINT.match(folded, end):
            form = _CHINESE_FORM.match(folded, end)
            # In Chinese prose such a bracket is as often a remark as a name, unless it spells the sounds.
            in_english = folded[max(owner.start - 20, 0) : owner.start].isascii()
            if form and (in_english or _is_spelt_by_sound(form[1])):
                yield Alias(owner.name, text[form.start(1) : form.end(1)], True)
            starts = starts or {name.start: name for name in owners.values()}
            yield from _english(text, folded, owner, starts)


def _is_spelt_by_sound(word: str) -> bool:
    return characters("modern_sounds").issuperset(word.replace("·", "")) and not is_ordinary(word)


def _english(text: str, folded: str, owner: Name, starts: dict[int, Name]) -> Iterator[Alias]:
    cue = _ENGLISH_CUE.match(folded, owner.end)
    other = starts.get(cue.end()) if cue else None
    if not cue or not other or not _ENGLISH_END.match(folded, other.end):
        return
    alias = text[other.start : other.end]
    if not cue[1]:
        initials = "".join(filter(str.isupper, owner.name))
        if cue[0].strip() == "(" and len(alias) > 1 and alias == initials:
            yield Alias(owner.name, alias, False)
        return
    # After "in Paris, also known as", the owner may be an earlier name.
    governed = re.search(
        r"\b(?:in|of|by|at|from|to|for|with|on|and) (?:the )?\Z|, \Z", folded[max(owner.start - 9, 0) : owner.start]
    )
    if (governed and "(" not in cue[0]) or (cue[1] == "born" and other.type == "place"):
        return
    if folded[other.start : other.end] not in word_set("english_words", "offices"):
        shared = cue[1].startswith(("formerly", "originally", "nicknamed", "abbreviated", "known")) or alias.isupper()
        yield Alias(owner.name, alias, " " in alias and not shared)


def _fuller(text: str, mentions: Sequence[Name], subject: Name | None) -> Iterator[Alias]:
    """An article on a person opens with the whole name: Kenneth Charles Branagh, under the title Kenneth Branagh."""
    if subject and subject.type == "person" and " " in subject.name and mentions:
        first, words = mentions[0], subject.name.split()
        fuller = first.name.split()
        if first.type == "person" and first.start <= len("Professor ") and len(fuller) > 1 and words[-1] in fuller[1:]:
            yield Alias(subject.name, text[first.start : first.end], first.name not in subject.name)


def birth_years(folded: str, mentions: Sequence[Name]) -> dict[str, str]:
    """By name, the first year of birth that the source gives."""
    years: dict[str, str] = {}
    for mention in mentions:
        if mention.type in ("person", "name") and (match := _BIRTH.match(folded, mention.end)):
            last = _LAST_YEAR.match(folded, match.end()) if match["span"] else None
            # A span too short for a life is a reign or a term of office.
            reign = "在位" in folded[match.end() : match.end() + 16].partition(")")[0]
            lived = not reign and (not last or int(last[1]) - int(match["span"]) in _LIFE_YEARS)
            if lived and (mention.type == "person" or not match["span"]):
                years.setdefault(mention.name, match["born"] or match["span"] or match["said"])
    return years
