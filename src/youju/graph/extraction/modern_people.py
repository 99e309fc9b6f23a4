"""People in modern Chinese: surnames with given names, and names before a form of address."""

import re
from collections.abc import Iterator
from functools import cache

from youju.graph.extraction.lexicon import (
    MODERN_SURNAMES,
    PROPER_TAGS,
    character_class,
    characters,
    in_dictionary,
    is_han,
    is_ordinary,
    listed,
)
from youju.graph.extraction.tagged import Tagged
from youju.graph.extraction.word_sets import any_of

Span = tuple[int, int, str]

_LIFE = re.compile(r"\((?:[^()]{0,30}[,;])?(?:约|前)?\d{3,4}年?[^()]{0,8}[-—–~至]|,字")
_REIGN_YEAR = re.compile("[元一二三四五六七八九十]{1,3}年|年间|[初末]年?[,。]")
# What only a person does, with the place or the other party in between.
_LIVES = re.compile(
    r"在\w{2,14}?(?:工作|上班|任职|任教|教书|读书|实习)|(?:[和与跟]\w{2,3})?是(?:同事|同学|夫妻|朋友|兄弟|姐妹|邻居)"
    r"|[和与跟向]\w{2,3}(?:结婚|离婚|汇报)|是\w{2,12}的(?:同事|同学|朋友|丈夫|妻子|父亲|母亲|经理|工程师|创始人|老师|学生)"
)
_RULER = (
    "[秦汉魏晋隋唐宋辽金元明清梁陈齐周吴楚]"
    "(?:[太高世中玄肃代德宪穆文武宣僖昭真仁英神哲徽钦孝光宁理成熹思圣][祖宗]"
    "|[文武明景元成哀惠献灵桓炀孝宣昭章和庄][帝王]|始皇)"
)
# These end a word about someone, never a given name.
_NOT_GIVEN = frozenset("氏家姓族朝代们式派本版语兄县市省村镇寺军队率任称说曰云死卒著撰译等传案")
# These end the name of a thing more often than a person's.
_THINGS = frozenset(
    "诗词曲画经菜酒茶剧岭道街路湾岛河湖镇城宫殿塔桥站王色性期率体器物花鱼蛇座土病人宗教藏般地郡区奖庙庄科会堡"
)
# The segmenter glues these to a name that it does not know: 刘洋住在.
_GLUED = frozenset("时于曾为则乃亦均以向从和是在与及也都就去率住打说找带送问吃买看写出赠派有")
VERB_TAGS = frozenset(("v", "p", "c", "d", "r", "f", "uj", "ul", "u", "q"))


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    surnames = character_class(*MODERN_SURNAMES)
    return re.compile(
        {
            "titled": any_of(listed("religious_titles") | listed("titles")),
            "ruler": _RULER,
            "everyday": f"[{surnames}](?<![^\\W和与跟].)[{character_class('modern_given')}](?=[在和与跟向是])",
            "familiar": f"[小老][{character_class('plain_surnames')}]",
        }[kind]
    )


def surname_length(word: str) -> int:
    """How many of the word's first characters are a surname."""
    long = listed("double_surnames", "japanese_surnames")
    for surname in (word[:4], word[:3], word[:2]):
        if surname in long:
            return len(surname)
    return int(word[0] in characters(*MODERN_SURNAMES))


def surnamed(tagged: Tagged, number: int) -> Span | None:
    """The person whose surname opens this word. The segmenter often cuts a rare given name off, or in two."""
    text, start = tagged.text, tagged.starts[number]
    word, tag = tagged.pairs[number]
    size = surname_length(word)
    is_tagged = tag.startswith("nr")
    if len(word) > size + 2 and not (size > 1 and is_tagged):
        return None
    end = _given_name_end(tagged, number, size)
    name = text[start:end]
    if end - start <= size or name in listed("false_names") or not may_be_given(name[size:]):
        return None
    if "氏" in name or any(name[size:] in listed(key) for key in ("roles", "titles", "generic")):
        return None
    if _REIGN_YEAR.match(text, end) and word[0] in "唐宋魏梁陈周秦金":
        return None
    if size == 1 and characters("modern_sounds").issuperset(name) and name[-1] in "斯尔拉特姆兹":
        return None
    plain = size > 1 or word[0] in characters("plain_surnames")
    known = is_tagged and name == word and in_dictionary(word)
    # 华严宗 and 金光明 only look like a surname and a given name.
    thing = name[-1] in _THINGS or (
        len(name) == 3 and size == 1 and (name[:2] in listed("false_names") if plain else is_ordinary(name[:2]))
    )
    if known and not thing and (plain or len(word) > 2):
        return start, end, "person"
    before, after = tagged.follows(start, "roles"), acts(tagged, end)
    apart = start == 0 or not is_han(text[start - 1]) or text[start - 1] in "由与和及是为被"
    closed = not is_han(text[end : end + 1]) or text[end] in "是在的于与和及为等曾"
    if word[0] in characters("particles") and not (
        known or (before and is_tagged and not (len(name) > 2 and is_ordinary(name[size:])))
    ):
        return None
    placed = (is_tagged and len(word) > 1) or before or after or (apart and closed)
    if placed and not thing and _has_usual_given_name(name, size):
        return start, end, "person"
    if is_tagged and len(word) > 1:
        shaped = (plain and len(name) > 2) or (
            apart and closed and (plain or (len(name) > 2 and not is_ordinary(name[1:])))
        )
        sure = before or after or (shaped and not thing)
    else:
        sure = ((before or apart) and after and (plain or len(name) > 2)) or (before and closed)
        sure = sure or (plain and apart and closed and len(name) > 2 and not is_ordinary(name[size:]))
        sure = sure or (len(name) == 3 and text[start - 1 : start] == "、" == text[end : end + 1] and not thing)
    if not sure and word[0] in characters("sure_surnames") and not thing and not is_ordinary(name):
        last_tag = tagged.pairs[tagged.number_at(end - 1)][1]
        sure = last_tag not in VERB_TAGS and last_tag != "m" and not (len(name) > 2 and is_ordinary(name[1:]))
    return (start, end, "person") if sure else None


def acts(tagged: Tagged, end: int) -> bool:
    """Whether what follows is said of a person."""
    if tagged.precedes(end, "deeds") or tagged.precedes(end, "titles"):
        return True
    return bool(_LIFE.match(tagged.text, end) or _LIVES.match(tagged.text, end))


def _has_usual_given_name(name: str, size: int) -> bool:
    # 四 ends 李四, but in 高四丈 and 周三 it counts.
    if name[-1] in "三四五六" or name[size] in "三四五六":
        return len(name) == 2 and name[0] in "张李王赵"
    return characters("modern_given").issuperset(name[size:]) and not (is_ordinary(name[:2]) or is_ordinary(name))


def everyday(tagged: Tagged) -> Iterator[Span]:
    """A name that is also a word, where it opens a phrase that says what it does: 方明在医院工作."""
    for match in _pattern("everyday").finditer(tagged.text):
        is_word = match[0] in listed("generic", "false_names") or match[0][1] in "三四五六"
        if _LIVES.match(tagged.text, match.end()) and not is_word:
            yield *match.span(), "person"


def _given_name_end(tagged: Tagged, number: int, size: int) -> int:
    start, end = tagged.starts[number], tagged.starts[number + 1]
    longest = start + size + (3 if tagged.text[start : start + size] in listed("japanese_surnames") else 2)
    for word, tag in tagged.pairs[number + 1 : number + 3]:
        needed = end - start == size
        if end + len(word) > longest or not is_han(word) or not may_be_given(word) or word in listed("generic"):
            break
        if any(tagged.precedes(end, key) for key in ("deeds", "titles", "religious_titles", "roles")):
            break
        known = end - start > size and in_dictionary(tagged.text[start:end])
        if not needed and (word in characters("particles") or (len(word) > 1 and tag not in PROPER_TAGS)):
            break
        # A single character that ends the phrase belongs to the name, whatever it means alone.
        after = end + len(word)
        last = (
            not is_han(tagged.text[after : after + 1])
            or tagged.text[after] in "是在的与和任"
            or tagged.precedes(after, "deeds")
        )
        if not needed and ((known and (tag in VERB_TAGS or not last)) or (tag in VERB_TAGS and not last)):
            break
        end = after
    if end - start == size + 2 and tagged.text[end - 1] == "和" and tagged.precedes(end, "roles"):
        return end - 1
    guessed = end - start == size + 2 and not in_dictionary(tagged.text[start:end])
    if end - start == size + 2 and tagged.text.startswith(("之乱", "之子", "之女", "之妻", "之父"), end - 1):
        # 之 ends the given name of someone who is so written elsewhere too.
        elsewhere = re.search(re.escape(tagged.text[start:end]) + "[^子女妻父乱]", tagged.text)
        return end if elsewhere else end - 1
    glued = tagged.text[end - 1] in _GLUED and tagged.text[end : end + 1].isalnum()
    return end - 1 if guessed and glued else end


@cache
def _never_inside() -> frozenset[str]:
    return characters("particles") - characters("inner_particles")


def may_be_given(given: str) -> bool:
    return is_han(given) and _never_inside().isdisjoint(given) and (given[-1] not in _NOT_GIVEN or given[-1] == "云")


def addressed(tagged: Tagged) -> Iterator[Span]:
    """Names in religion, which have no surname and show only by the title after them: 星云大师. Also rulers."""
    text = tagged.text
    for ruler in _pattern("ruler").finditer(text):
        if not tagged.cuts_word(ruler.start()) and not tagged.cuts_word(ruler.end()):
            yield ruler.start(), ruler.end(), "person"
    for familiar in _pattern("familiar").finditer(text):
        if not tagged.cuts_word(familiar.start()) and acts(tagged, familiar.end()):
            yield familiar.start(), familiar.end(), "person"
    for title in _pattern("titled").finditer(text):
        end = title.start()
        name = text[max(end - 2, 0) : end]
        if title[0] not in listed("religious_titles") or len(name) < 2 or not may_be_given(name):
            continue
        number = tagged.number_at(end - 2)
        word, tag = tagged.pairs[number]
        if name in listed("generic") or name in listed("false_names") or name in listed("countries"):
            continue
        if tagged.cuts_word(end - 2) or tagged.cuts_word(title.end()) or name[1] in "位名大老诸众":
            continue
        if tagged.starts[number] < end - 2 and tag in PROPER_TAGS and in_dictionary(word) and title[0] not in word:
            continue
        opens = end == 2 or not is_han(text[end - 3]) or text[end - 3] in characters("particles")
        fitting = sum(map(characters("given", "monk_tails", "other_monk_heads", "scenic").__contains__, name))
        # A master of the piano is no monk.
        if title[0] == "大师" and tag not in PROPER_TAGS and fitting < (2 if word == name else 1):
            continue
        if word == name and in_dictionary(word):
            # 律师 is also a lawyer, and 导师 a tutor.
            sure = tag in PROPER_TAGS or (tag in ("n", "a", "z") and title[0] not in ("律师", "导师", "长老", "尊者"))
        else:
            sure = (opens or tagged.starts[number] == end - 2) and name[0] not in characters("particles") - set(
                "如自无不"
            )
        if sure:
            yield end - 2, end, "person"
