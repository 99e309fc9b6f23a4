"""Proper names in English: runs of capitalised words, and titles in quotation marks or italics."""

import re
from collections.abc import Iterator
from itertools import pairwise

from youju.graph.extraction.definitions import english_kind
from youju.graph.extraction.english_runs import (
    NUMERAL,
    Word,
    capitalised_runs,
    english_list,
    is_ordinary,
    opens_sentence,
    patterns,
)
from youju.graph.extraction.found import Name
from youju.graph.extraction.word_sets import word_types
from youju.text.fold import fold

_LONGEST_NAME_WORDS = 12
_SMALL_WORDS = frozenset(
    "a an and as at but by for from in into is of on or the to vs with de la le du des di del der von y et & -".split()
)
_INFLECTED = re.compile(
    r"...(?:ing|ed|ly|tions?|sions?|ments?|ness|ity|ities|ism|ists?|ous|ive|ical|able|ogy|ance|ence)$"
)
_ACTS = re.compile(
    r"['’]s\b| \(| (?:and|of) [A-Z]|,? (?:who|was|is|has|had|also|then|later|[a-z]+ed|wrote|went|left|won|took"
    r"|made|became|began|taught|built|met|said|came|grew|led|lives|works|spent|gave|sang|lies|owns|leads|teaches)\b"
)
_PERSON_BEFORE = re.compile(
    r"(?:(?:directed|written|composed) by|starring|stars|married(?: to)?|(?:son|daughter|wife) of) \Z"
)
_PLACE_BEFORE = re.compile(
    r"(?:(?:born|died|lives?|lived|located|based|buried|settled) (?:in|near)|(?:city|town) of) \Z"
)
_WORD_BEFORE = re.compile(r"([a-z]+)(?:(?<=\bdr|\bmr|\bms)\.|(?<=mrs|rev|ven)\.|(?<=prof)\.)? \Z")
# An article on a work opens with its title, unmarked: By the Grace of God is a 2019 film.
_OPENING_TITLE = re.compile(
    r"(?!(?:This|That|It|Its|His|Her|Their) )[A-Z0-9][^\n(\"“*]{1,70}?(?=,? ?\(| (?:is|was) an? )"
)
_PAIR = re.compile(r"[A-Z][a-zà-ž]+(?:-[A-Za-z][a-z]+)? (?:Ma?c|O['’])?[A-Z][a-zà-ž]+(?:-[A-Z][a-z]+)?")
_THING_BEFORE = re.compile(
    r"\b(?:[Tt]he|[Aa]n?|[Ii]n|[Aa]t|[Oo]n|near|into|via|our|its|us(?:e[sd]?|ing)|install(?:ed)?|joined|founded"
    r"|acquired|visited|(?:moved|went|flew) to|(?:works?|worked|plays?|played) for|of) \Z|[(（：\u3400-\u9fff] ?\Z"
)
_THING_AFTER = re.compile(r" v?\d|,? which\b| (?:is|was) (?:located|founded|released|built|based|published)\b")
_LIST_LINK = re.compile(r",|,? and")
_LOOK_BEHIND = 24


def english_names(text: str, start: int, end: int) -> list[Name]:
    """The names in a stretch of text, in order. A bare surname carries the full name that came before it."""
    sure: list[Name] = []
    doubtful: list[Name] = []
    for title in [*_titles(text, start, end), Name(end, end, "", "")]:
        for words in capitalised_runs(text, start, title.start):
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
    for match in patterns().quoted.finditer(text, start, end):
        title = match[1].rstrip(",.; ")
        words = title.split()
        before = text[max(match.start() - _LOOK_BEHIND, 0) : match.start()]
        nickname = re.search(r"\b[A-Z]\w+ \Z", before) and re.match(r" [A-Z]", text[match.end() : match.end() + 2])
        if not _is_title_case(words) or nickname or fold(title) in english_list("peoples") or match[1][-1] == " ":
            continue
        if any(map(str.isalpha, title)) and len(title) > 1 and fold(title).rstrip("!?") not in english_list("openers"):
            kind = "name" if re.search(r"(?:known as|called|nicknamed|name|:) \Z", before) else "work"
            yield Name(match.start(1), match.start(1) + len(title), kind, title)


def _is_title_case(words: list[str]) -> bool:
    if not any(word[0].islower() and word not in _SMALL_WORDS for word in words):
        return len(words) <= _LONGEST_NAME_WORDS
    # Other languages capitalise only a title's first word.
    return len(words) <= 4 and not any(is_ordinary(fold(word)) for word in words)


def _is_no_name(keys: list[str]) -> bool:
    if len(keys) == 1:
        parts = keys[0].split("-")
        return len(keys[0].rstrip(".")) < 2 or all(map(is_ordinary, parts)) or bool(NUMERAL.fullmatch(keys[0].upper()))
    peoples = english_list("peoples")
    if keys[-1].removesuffix("s") in peoples or " ".join(keys) in peoples:
        return " ".join(keys) in peoples or all(key in peoples or key in english_list("regions") for key in keys[:-1])
    office = keys[-1] in english_list("offices") and keys[0] not in english_list("given_names") and "award" not in keys
    return office or len(keys) > _LONGEST_NAME_WORDS or all(key in english_list("calendar") for key in keys)


def _judge(text: str, words: list[Word]) -> tuple[Name, bool] | None:
    """The name that these words make, and whether its capitals prove it one."""
    opens = opens_sentence(text, words[0].start)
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


def _type_of(text: str, words: list[Word], start: int, end: int) -> str:
    if fold(text[start:end]) in english_list("places"):
        return "place"
    defined = english_kind(text, end)
    head = next((word for word, after in pairwise(words) if after.link[:2] in ("of", "fo")), words[-1])
    if len(words) > 1 and NUMERAL.fullmatch(head.key.upper()) and words[-2].key == "war":
        return "event"
    given = words[0].key in english_list("given_names")
    kind = word_types("english_words", "heads").get(head.key)
    if defined in ("work", "person") or (defined and not kind):
        return defined
    if kind and not (given and len(words) == 2 and head.key in ("hall", "hill", "park", "street", "bridge", "house")):
        return kind
    if words[0].key in english_list("place_openers") and len(words) > 1:
        return "place"
    before = text[max(start - _LOOK_BEHIND, 0) : start]
    noun = _WORD_BEFORE.search(fold(before))
    if noun and (kind := word_types("english_words", "kinds").get(noun[1])):
        return kind
    titled = words[0].key in english_list("ranks") or (noun and noun[1] in english_list("offices"))
    initial = len(words) > 1 and any(len(word.key) == 2 and word.key[1] == "." for word in words[:-1])
    descended = any(word.link in ("bin", "ibn", "von") for word in words)
    if given or titled or initial or descended or _PERSON_BEFORE.search(before):
        return "person"
    return "place" if _PLACE_BEFORE.search(before) else "name"


def _plain_people(text: str, names: list[Name]) -> set[str]:
    """Pairs of capitalised words that are not English words, unless some use of the pair says that it is a thing."""
    people: set[str] = set()
    things: set[str] = set()
    for start, end, kind, name in names:
        if kind == "name" and _PAIR.fullmatch(name):
            words = fold(name).split()
            thing = _THING_BEFORE.search(text, max(start - _LOOK_BEHIND, 0), start) or _THING_AFTER.match(text, end)
            listed = any(word in english_list("brands") or word in english_list("places") for word in words)
            english = any(
                is_ordinary(word) or word.endswith(("tion", "ment", "ness", "ity", "ism", "ics")) for word in words
            )
            (things if thing or listed or english else people).add(name)
    return people - things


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
    types = dict.fromkeys(_plain_people(text, names), "person") | types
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
    return len(words) <= 3 and not any(is_ordinary(fold(word)) or word.isupper() for word in words)
