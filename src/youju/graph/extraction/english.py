"""Proper names in English: runs of capitalised words, and titles in quotation marks or italics."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from youju.graph.extraction.definitions import english_kind
from youju.graph.extraction.found import Name
from youju.graph.extraction.word_sets import word_set, word_types
from youju.text.fold import fold

_LONGEST_NAME_WORDS = 12
_WRAPPED_LINE = 55
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036fḀ-ỿ"
_PARTICLES = "de la|de los|van der|van den|von der|de|del|della|der|des|di|da|do|dos|du|von|van|zu|bin|bint|ibn|ben|al|el|la|le|y"
_SMALL_WORDS = frozenset(
    "a an and as at but by for from in into is n of on or the to vs with de la le du des di del der von y et & -".split()
)
_OF_SEVERAL_THINGS = ("department", "ministry", "academy", "institute", "school", "college", "museum")
_SHORTENED = "St Mt Dr Mr Mrs Ms Jr Sr Prof Rev Ven Gen Col Lt Bros".split()
_NUMERAL = re.compile(r"[IVX]{1,5}")
_SENTENCE_START = re.compile(r"(?:^|[.!?:。|\n•]|\n\s*(?:[-+>]|#+|\d+\)))[\s\"“”'‘’*_(\[\])]*\Z|[\"“]\Z")
_INFLECTED = re.compile(r"...(?:ing|ed|ly|tions?|sions?|ments?|ness|ity|ities|ism|ists?|ous|ive|ical|able|ogy|ance|ence)$")
_ACTS = re.compile(
    r"['’]s\b| \(| (?:and|of) [A-Z]|,? (?:who|was|is|has|had|also|then|later|[a-z]+ed|wrote|went|left|won|took|made|became"
    r"|began|taught|built|met|said|came|grew|led|lives|works|spent|gave|sang|lies|owns|leads|teaches|likes|runs)\b"
)
_PERSON_BEFORE = re.compile(r"(?:(?:directed|written|composed) by|starring|stars|married(?: to)?|(?:son|daughter|wife) of) \Z")
_PLACE_BEFORE = re.compile(r"(?:(?:born|died|lives?|lived|located|based|buried|settled) (?:in|near)|(?:city|town) of) \Z")
_WORD_BEFORE = re.compile(r"([a-z]+) \Z")
# An article on a work opens with its title, unmarked: By the Grace of God is a 2019 film.
_OPENING_TITLE = re.compile(r"(?!(?:This|That|It|Its|His|Her|Their) )[A-Z0-9][^\n(\"“*]{1,70}?(?=,? ?\(| (?:is|was) an? )")
_LIST_LINK = re.compile(r",|,? and")
_LOOK_BEHIND = 24


class _Patterns(NamedTuple):
    word: re.Pattern[str]
    run: re.Pattern[str]
    quoted: re.Pattern[str]


class _Word(NamedTuple):
    start: int
    end: int
    key: str  # Folded, with no full stop after an abbreviation.
    link: str  # What stands between the word before and this one, without spaces.


@cache
def _patterns() -> _Patterns:
    capital = "".join(filter(str.isupper, map(chr, [*range(0x250), *range(0x1E00, 0x1F00)])))
    word = (
        f"[{capital}](?<![{_LETTER}0-9].)(?:(?:\\.[{capital}])+\\b\\.?|\\.(?= [{capital}])(?! (?:The|He|She|It|In) )"
        f"|[{_LETTER}0-9]{{0,40}}+(?:-(?:(?:on|upon|en|sur|le|de|al|ud|ul)-)?[{capital}][{_LETTER}]{{0,40}}+"
        f"|-[a-z]{{2,5}}\\b(?<!-born)(?<!-based)(?<!-led)(?<!-era)(?<!-style)(?<!-owned)(?<!-like)(?<!-made)(?<!-run)"
        f"|['’](?!(?:s|t|d|m|ll|re|ve)\\b)[{_LETTER}]{{1,40}}+){{0,4}}(?:\\.(?:{'|'.join(f'(?<={w}[.])' for w in _SHORTENED)}))?)"
    )
    link = (
        f"(?: (?:(?:of the|for the|of|for|and|the|upon|&|{_PARTICLES}) )?(?:al-|el-|d['’]|l['’])?"
        f"|['’]s |, (?:\\d\\d?(?:st|nd|rd|th) )?| [\"“]|[\"”] |\\n)"
    )
    quoted = f"[\"“*_](?:(?<![\\w*].)|(?<=\\S\") )([{capital}0-9][^\"“”*_\\n]{{1,90}})[\"”*_](?![\\w*])"
    return _Patterns(re.compile(word), re.compile(f"{word}(?:{link}{word}){{0,40}}"), re.compile(quoted))




def _listed(key: str) -> frozenset[str]:
    return word_set("english_words", key)


def english_names(text: str, start: int, end: int) -> list[Name]:
    """The names in a stretch of text, in order. A bare surname carries the full name that came before it."""
    sure: list[Name] = []
    doubtful: list[Name] = []
    for title in [*_titles(text, start, end), Name(end, end, "", "")]:
        for run in _patterns().run.finditer(text, start, title.start):
            for words in _split(text, _words(text, run)):
                if judged := _judge(text, words):
                    (sure if judged[1] else doubtful).append(judged[0])
        sure.append(title)
        start = title.end
    sure.pop()
    # A capital that opens a sentence proves nothing, unless the word is part of a name elsewhere.
    known = {word for name in sure for word in name.name.split()}
    sure += [name for name in doubtful if name.name in known or _reads_as_name(text, name)]
    return _unify(text, sorted(sure))


def _titles(text: str, start: int, end: int) -> Iterator[Name]:
    opening = _OPENING_TITLE.match(text, start, end)
    if opening and _is_title_case(opening[0].split()) and english_kind(text, opening.end()) == "work":
        yield Name(start, opening.end(), "work", opening[0])
        start = opening.end()
    for match in _patterns().quoted.finditer(text, start, end):
        title = match[1].rstrip(",.; ")
        words = title.split()
        before = text[max(match.start() - _LOOK_BEHIND, 0) : match.start()]
        nickname = re.search(r"\b[A-Z]\w+ \Z", before) and re.match(r" [A-Z]", text[match.end() : match.end() + 2])
        if not _is_title_case(words) or nickname or fold(title) in _listed("peoples") or match[1][-1] == " ":
            continue
        if any(map(str.isalpha, title)) and len(title) > 1 and fold(title).rstrip("!?") not in _listed("openers"):
            kind = "name" if re.search(r"(?:known as|called|nicknamed|name|:) \Z", before) else "work"
            yield Name(match.start(1), match.start(1) + len(title), kind, title)


def _is_title_case(words: list[str]) -> bool:
    if not any(word[0].islower() and word not in _SMALL_WORDS for word in words):
        return len(words) <= _LONGEST_NAME_WORDS
    # Other languages capitalise only a title's first word.
    return len(words) <= 4 and not any(_is_ordinary(fold(word)) for word in words)


def _words(text: str, run: re.Match[str]) -> list[_Word]:
    words, previous = [], run.start()
    for word in _patterns().word.finditer(text, run.start(), run.end() + 2):
        if word.start() >= run.end():
            break
        key = fold(word[0])
        key = key.removesuffix(".") if key.count(".") == 1 and len(key) > 2 else key
        words.append(_Word(word.start(), min(word.end(), run.end()), key, text[previous : word.start()].strip(" ")))
        previous = word.end()
    return words


def _split(text: str, words: list[_Word]) -> Iterator[list[_Word]]:
    """Cuts a run wherever a link or an office stands between two names and not inside one."""
    if words and words[0].key in _listed("openers") and _opens_sentence(text, words[0].start):
        if not (words[0].key in ("the", "a") and english_kind(text, words[-1].end) == "work"):
            words = words[1:]
    first = 0
    for number in range(1, len(words)):
        if not _joins(text, words[first:number], words[number:]):
            yield words[first:number]
            first = number
    if words:
        yield words[first:]


def _joins(text: str, left: list[_Word], rest: list[_Word]) -> bool:
    link, last, following = rest[0].link, left[-1].key, rest[0].key
    heads = word_types("english_words", "heads")
    right = rest[: next((number for number, word in enumerate(rest) if number and word.link), len(rest))]
    if last in _listed("calendar") and len(left) == 1 and link:
        return False
    if link == "":
        if following in _listed("calendar") and re.match(r" \d", text[rest[0].end : rest[0].end + 2]):
            return False
        ended = text[left[-1].end - 1] == "." and following in _listed("openers")
        return not ended and not (last in _listed("offices") and _is_after_office(right))
    if link == "\n":
        return left[-1].end >= _WRAPPED_LINE and "\n" not in text[left[-1].end - _WRAPPED_LINE : left[-1].end]
    if link[0] == ",":
        titled = following in _listed("ranks") and (link != "," or (len(rest) > 1 and rest[1].link == "of"))
        return following in ("jr", "sr") or (titled and last not in _listed("places"))
    if link in ("of", "of the"):
        return _takes_of(left, right)
    if link in ("for", "for the"):
        return heads.get(last) in ("organization", "name")
    if link == "and":
        after_of = any(word.link in ("of", "for") for word in left) and left[0].key in _OF_SEVERAL_THINGS
        paired = len(left) == 1 and len(right) == 2 and right[-1].key in ("museum", "company", "railway", "railroad")
        return (after_of and len(right) <= 2 and right[-1].key not in heads) or paired
    if link == "the":
        return len(right) == 1 and (last in _listed("given_names") or following in ("great", "elder", "younger"))
    if link in ("'s", "’s"):
        return len(left) <= 2 and right[-1].key in heads and (len(right) == 1 or _is_ordinary(last))
    return True


def _is_after_office(words: list[_Word]) -> bool:
    """President Lincoln and Dr. Watson are people, but General Motors and Major League Baseball are not."""
    heads = word_types("english_words", "heads")
    if words[0].key in _listed("given_names"):
        return words[-1].key not in heads
    return not any(word.key in heads for word in words) and not _is_ordinary(words[0].key)


def _takes_of(left: list[_Word], right: list[_Word]) -> bool:
    heads, last = word_types("english_words", "heads"), left[-1].key
    if last in _listed("offices") or " ".join(word.key for word in left) in _listed("places"):
        return last == "states" and right[0].key == "america"
    if last in heads:
        # A county is "of" its state, but that is no part of its name.
        return len(left) == 1 or heads[last] != "place" or last in ("republic", "kingdom", "duchy", "hall")
    if last in _listed("ranks") or left[0].key in _listed("ranks") or _NUMERAL.fullmatch(last.upper()):
        return True
    if heads.get(right[-1].key) == "organization" or any(word.link == "of" for word in left[1:]):
        return False
    return len(left) == 1 or last in _listed("given_names") or any(_is_ordinary(word.key) for word in left)


def _opens_sentence(text: str, start: int) -> bool:
    if start > 1 and text[start - 1] == " " and text[start - 2].isalpha():
        return False
    return bool(_SENTENCE_START.search(text, max(start - 8, 0), start))


def _is_ordinary(key: str) -> bool:
    singular = key[:-3] + "y" if key.endswith("ies") else key.removesuffix("s")
    return key in _ordinary() or (singular in _ordinary() and key not in _listed("given_names"))


@cache
def _ordinary() -> frozenset[str]:
    lists = [_listed(key) for key in ("openers", "common", "calendar", "peoples", "offices", "ranks")]
    return frozenset().union(*lists, word_types("english_words", "heads"), word_types("english_words", "kinds"))


def _is_no_name(keys: list[str]) -> bool:
    if len(keys) == 1:
        parts = keys[0].split("-")
        return len(keys[0].rstrip(".")) < 2 or all(map(_is_ordinary, parts)) or bool(_NUMERAL.fullmatch(keys[0].upper()))
    peoples = _listed("peoples")
    if keys[-1].removesuffix("s") in peoples or " ".join(keys) in peoples:
        return " ".join(keys) in peoples or all(key in peoples or key in _listed("regions") for key in keys[:-1])
    office = keys[-1] in _listed("offices") and keys[0] not in _listed("given_names")
    return office or len(keys) > _LONGEST_NAME_WORDS or all(key in _listed("calendar") for key in keys)


def _judge(text: str, words: list[_Word]) -> tuple[Name, bool] | None:
    """The name that these words make, and whether its capitals prove it one."""
    opens = _opens_sentence(text, words[0].start)
    if len(words) > 2 and words[1].key in _listed("given_names") and not words[1].link:
        if words[0].key not in _listed("given_names") | _listed("ranks") and opens and _is_ordinary(words[0].key):
            words = words[1:] if words[-1].key not in word_types("english_words", "heads") else words
    keys = [word.key for word in words]
    start, end = words[0].start, words[-1].end
    if words[0].link.endswith("-"):
        start -= len("al-")
    written = " ".join(text[start:end].split())
    if written != "US" and _is_no_name(keys):
        return None
    if written.count('"') == 1 or written.count("“") != written.count("”"):
        return None
    kind = _type_of(text, words, start, end)
    return Name(start, end, kind, written), not opens or len(words) > 1 or kind != "name" or not written[1:].islower()


def _type_of(text: str, words: list[_Word], start: int, end: int) -> str:
    if fold(text[start:end]) in _listed("places"):
        return "place"
    defined = english_kind(text, end)
    head = next((word for word, after in zip(words, words[1:], strict=False) if after.link[:2] in ("of", "fo")), words[-1])
    given = words[0].key in _listed("given_names")
    kind = word_types("english_words", "heads").get(head.key)
    if defined in ("work", "person") or (defined and not kind):
        return defined
    if kind and not (given and len(words) == 2 and head.key in ("hall", "hill", "park", "street", "bridge", "house")):
        return kind
    if words[0].key in _listed("place_openers") and len(words) > 1:
        return "place"
    before = text[max(start - _LOOK_BEHIND, 0) : start]
    noun = _WORD_BEFORE.search(fold(before).replace(". ", " ") if re.search(r"\b[A-Z]\w{1,3}\. \Z", before) else fold(before))
    if noun and (kind := word_types("english_words", "kinds").get(noun[1])):
        return kind
    titled = words[0].key in _listed("ranks") or (noun and noun[1] in _listed("offices"))
    initial = len(words) > 1 and any(len(word.key) == 2 and word.key[1] == "." for word in words[:-1])
    if given or titled or initial or _PERSON_BEFORE.search(before) or any(word.link in ("bin", "ibn", "von") for word in words):
        return "person"
    return "place" if _PLACE_BEFORE.search(before) else "name"


def _reads_as_name(text: str, name: Name) -> bool:
    if not name.name.isascii():
        return True
    if _INFLECTED.search(name.name) or name.name.lower() in text[max(name.start - 2000, 0) : name.end + 2000]:
        return False
    acts = _ACTS.match(text, name.end)
    # A plural followed by a verb is more often a common noun: "Storms damaged the ship".
    plural = re.search(r"[^uias]s$", name.name)
    return bool(acts) and not plural


def _unify(text: str, names: list[Name]) -> list[Name]:
    """Gives a name one type throughout, and a surname the full name of the only person before it who bears it."""
    types: dict[str, str] = {}
    for before, name in zip([None, *names], names, strict=False):
        if name.type != "name":
            types.setdefault(name.name, name.type)
        elif before and types.get(before.name) == "person" and " and" in text[before.end : name.end + 40]:
            # The rest of a list that begins with a person.
            listed = _LIST_LINK.fullmatch(text, before.end, name.start - 1)
            if listed and " " in name.name and _may_be_person(name.name.split()):
                types.setdefault(name.name, "person")
    bearers: dict[str, set[str]] = {}
    unified = []
    for name in names:
        kind, full = types.get(name.name, "name"), name.name
        words = full.removesuffix(" Jr.").removesuffix(" Sr.").rstrip(",").split()
        if kind in ("person", "name") and len(bearers.get(full, ())) == 1:
            [full] = bearers[full]
            kind = types.get(full, kind)
        elif len(words) > 1 and "of" not in words and (kind == "person" or (kind == "name" and _may_be_person(words))):
            bearers.setdefault(words[-1], set()).add(full)
            if words[-2].islower():
                bearers.setdefault(" ".join(words[-2:]), set()).add(full)
        unified.append(Name(name.start, name.end, kind, full))
    return unified


def _may_be_person(words: list[str]) -> bool:
    return len(words) <= 3 and not any(_is_ordinary(fold(word)) or word.isupper() for word in words)
