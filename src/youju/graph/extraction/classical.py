"""People in classical Chinese, found by the words around a name and by the characters that names are made of."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from youju.graph.extraction.found import Name
from youju.graph.extraction.lexicon import (
    IDEOGRAPH,
    SURNAMES,
    character_class,
    characters,
    grammar,
    is_common,
    is_han,
    known_names,
    listed,
    listed_words,
)
from youju.graph.extraction.word_sets import WORDS_KEPT

_LONGEST_FOREIGN_NAME = 8
_FOREIGN_PLACES = "国城山河村林园寺池洲"


class _Patterns:
    def __init__(self) -> None:
        never = "".join(sorted(grammar()))
        given = character_class("given", "monk_tails")
        heads = character_class("monk_heads", "other_monk_heads")
        sounds, sure = character_class("sounds"), character_class("sure_sounds")
        surname = f"(?:{'|'.join(sorted(listed('double_surnames')))}|[{character_class(*SURNAMES)}])"
        dynasty, posthumous = character_class("dynasties"), character_class("posthumous")
        free = f"(?![{never}])[{IDEOGRAPH}]"
        self.sounds = re.compile(f"[{sounds}]{{2,{_LONGEST_FOREIGN_NAME}}}")
        self.sure_sound = re.compile(f"[{sure}]")
        self.loanword = re.compile("|".join(sorted(listed("loanwords"))))
        self.monk = re.compile(f"[{character_class('monk_heads')}]{free}|[{heads}][{given}]")
        self.layman = re.compile(
            f"{surname}{free}(?:[{given}](?<![{never}等公])|之(?=[撰著曰])|{free}(?=[^{IDEOGRAPH}]|[者等曰字撰]))?"
        )
        self.ruler = re.compile(f"(?:[{dynasty}]?孝?[{posthumous}]皇?帝|[{dynasty}][{posthumous}]{{1,2}}王)$")
        self.foreign = re.compile(f"[{sure}][{sounds}]+")
        # Each match begins at the one character that is worth a look, so that the scan stays fast.
        self.cue = re.compile(
            f"[释竺帝王公师字{character_class('monk_heads')}](?:"
            f"(?<=[释竺])(?=[{heads}]{free})"
            f"|(?<=[{character_class('monk_heads')}])(?=[{character_class('monk_tails')}])"
            f"|(?<=[{posthumous}皇]帝)|(?<=[{posthumous}{character_class('states')}]王)"
            f"|(?<=[{given}{character_class(*SURNAMES)}]公)|(?<=[{character_class('monk_tails')}]师)"
            f"|(?<=字)(?=[{given}]{{2}}))"
        )


_patterns = cache(_Patterns)


def person(text: str, start: int, end: int) -> Name:
    return Name(start, end, "person", text[start:end])


@lru_cache(WORDS_KEPT)
def is_foreign(word: str) -> bool:
    patterns = _patterns()
    if not (patterns.sounds.fullmatch(word) and patterns.sure_sound.search(word)) or patterns.loanword.search(word):
        return False
    return not is_common(word) if len(word) == 2 else len(set(word)) > 1


@lru_cache(WORDS_KEPT)
def is_monk(word: str) -> bool:
    return bool(_patterns().monk.fullmatch(word)) and word not in known_names() and not is_common(word)


def _foreign_start(folded: str, end: int) -> int:
    """Where the run of sounds that ends here begins, less a first character that is more likely a word."""
    start, sounds = end, characters("sounds")
    while start > 0 and end - start <= _LONGEST_FOREIGN_NAME and folded[start - 1] in sounds:
        start -= 1
    while start < end and (folded[start] in "彼至也他都加师支地利那比么多" or folded[start - 1 : start + 1] == "丘尼"):
        if folded[start] in "那多" and end - start < 5:
            break
        start += 1
    return start


def _before_title(text: str, folded: str, end: int, title: str) -> Name | None:
    """玄奘 in 玄奘法师. A single character is no name without its title: 远法师."""
    if end < 1 or not is_han(folded[end - 1]):
        return None
    start = _foreign_start(folded, end)
    if end - start >= 2 and is_foreign(folded[start:end]):
        return person(text, start, end)
    if title in listed("titles_of_anyone"):
        return None
    pair = folded[max(end - 2, 0) : end].rjust(2)
    if _is_chan_name(folded, end):
        return person(text, end - 3, end)
    if is_monk(pair):
        return person(text, end - 2, end)
    if pair in listed("common") or pair in known_names() or pair[1] in grammar():
        return None
    if (opens(folded, end - 1) and pair[0] not in "山师") or pair[0] in characters("never_in_names"):
        alone = title in listed("titles_of_monks") and _may_be_given(text, folded, end - 1)
        return person(text, end - 1, end + len(title)) if alone else None
    if pair[1] in "大老本诸众" or is_common(pair):
        return None
    fits = [character in characters("given", "monk_tails", "scenic") or _is_rare(character) for character in pair]
    if all(fits) and (opens(folded, end - 2) or (title == "禅师" and pair[0] not in characters("scenic"))):
        return person(text, end - 2, end)
    if title == "法师" and pair[0] not in characters("given", "scenic") and _may_be_given(text, folded, end - 1):
        return person(text, end - 1, end + len(title))
    return None


def _may_be_given(text: str, folded: str, at: int) -> bool:
    """Whether this one character can stand for a person, as 远 does in 远公."""
    # Folding makes the name 雲 look like the verb 云.
    if text[at] == "雲":
        return True
    if folded[at] in characters("never_in_names", "describing"):
        return False
    return folded[at] in characters("given", "monk_tails", *SURNAMES) or _is_rare(folded[at])


def _is_chan_name(folded: str, end: int) -> bool:
    """A Chan master goes by his seat or style and the last character of his name: 大慧杲, 密庵杰."""
    if end < 3 or not folded.startswith(("禅师", "和尚"), end) or opens(folded, end - 2) or not opens(folded, end - 3):
        return False
    seat, own = folded[end - 3 : end - 1], folded[end - 1]
    if seat[0] in "释僧唐宋元明清" or not _fits_given_name(own):
        return False
    return all(character in characters("given", "scenic") or character in "庵叟堂翁" for character in seat)


def opens(folded: str, start: int) -> bool:
    """Whether a person is expected here."""
    return start <= 0 or not is_han(folded[start - 1]) or folded[start - 1] in characters("before_people")


def _fits_given_name(character: str) -> bool:
    return character in characters("given", "monk_tails") or _is_rare(character)


def _is_rare(character: str) -> bool:
    """Rare characters are kept for names. The common ones are those of the first level of GB 2312."""
    return is_han(character) and not b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"


def _monk_at(text: str, folded: str, start: int) -> Name | None:
    patterns = _patterns()
    if (run := patterns.sounds.match(folded, start)) and len(run[0]) > 2:
        word = run[0].rstrip("也者至比")
        if len(word) > 2 and is_foreign(word):
            return person(text, start, start + len(word))
    start = past_monk(folded, start)
    if is_monk(folded[start : start + 2]) and not _runs_into_word(folded, start + 2):
        return person(text, start, start + 2)
    return None


def past_monk(folded: str, start: int) -> int:
    """僧 begins some names, but in 僧慧远 it only says "the monk"."""
    return start + (folded[start : start + 1] == "僧" and is_monk(folded[start + 1 : start + 3]))


def _runs_into_word(folded: str, end: int) -> bool:
    return folded[end - 1 : end + 1] in listed("common", "titles_after", "titles_alone")


def layman_at(text: str, folded: str, start: int) -> Name | None:
    match = _patterns().layman.match(folded, start)
    if not match or is_common(match[0][:2]) or match[0][:2] in known_names() or match[0][1] in "州郡县氏王":
        return None
    if match[0][:2] not in listed("double_surnames") and not all(map(_fits_given_name, match[0][1:])):
        return None
    return person(text, start, match.end())


def listed_names(text: str, folded: str) -> Iterator[Name]:
    """Well-known names, the names that a title or an office marks, and the first use of each title."""
    known, offices, before_monks = known_names(), listed("offices"), listed("before_monks")
    after, titles = listed("titles_after"), listed("titles_after", "titles_alone")
    unseen, anyone, sounds = set(titles), listed("titles_of_anyone"), characters("sounds")
    heads = characters("monk_heads", "other_monk_heads", "sounds")
    for word, start, end in listed_words(folded):
        if word in known:
            kind = known[word][0]
            # A prince goes by the name of his fief.
            if (
                kind == "place"
                and folded[end : end + 1] == "王"
                and len(word) == 2
                and not layman_at(text, folded, end)
            ):
                kind, end = "person", end + 1
            elif kind == "person" and len(word) > 3 and word[-2:] in after:
                end -= 2
                yield Name(end, end + 2, "title", text[end : end + 2])
            yield Name(start, end, kind, text[start:end])
            continue
        # Most titles stand alone, and are passed over here for speed.
        may_follow = word in after and (word not in anyone or sounds.issuperset(folded[start - 2 : start]))
        if may_follow and (before := _before_title(text, folded, start, word)):
            yield before
        elif word in before_monks and folded[end : end + 1] in heads and (monk := _monk_at(text, folded, end)):
            yield monk
        if word in offices and (layman := layman_at(text, folded, end)):
            yield layman
        if word in unseen:
            unseen.remove(word)
            yield Name(start, end, "title", text[start:end])


def _ordained(text: str, folded: str, at: int) -> Name | None:
    """释 is the surname of every monk, and no part of his name. 竺 is."""
    if folded[at - 1 : at + 1] in listed("ending_in_surname"):
        return None
    monk = _monk_at(text, folded, at + 1)
    if not monk:
        heads_biography = (at == 0 or not is_han(folded[at - 1])) and folded[at + 3 : at + 5].strip("。,者")[:1] == "姓"
        if not heads_biography:
            return None
        monk = person(text, at + 1, at + 3)
    elif folded[at + 1] not in characters("monk_heads") and not (opens(folded, at) or folded[at - 1] in "门僧"):
        return None
    return Name(at, monk.end, "person", monk.name if folded[at] == "释" else text[at : monk.end])


def _ruler(text: str, folded: str, at: int) -> Name | None:
    if match := _patterns().ruler.search(folded, max(at - 4, 0), at + 1):
        return None if folded.startswith("帝释", at) else person(text, *match.span())
    if folded[at] == "王" and folded[at - 1] in characters("states") and not _runs_into_word(folded, at + 1):
        return person(text, at - 1, at + 1)
    return None


def _respected(text: str, folded: str, at: int) -> Name | None:
    """远公 and 琳师."""
    word = folded[at - 1 : at + 1]
    if not _may_be_given(text, folded, at - 1):
        return None
    # 文忠公 is a posthumous title, and no one called 忠.
    if not opens(folded, at - 1) and (folded[at - 2] in characters("posthumous") or is_common(folded[at - 2 : at])):
        return None
    if is_common(word) or word in listed("no_respect") or is_common(folded[at : at + 2]):
        return None
    return person(text, at - 1, at + 1)


def _styled(text: str, folded: str, at: int) -> Name | None:
    """The name that opens a biography: 王维，字摩诘."""
    end = at - 1 if at and folded[at - 1] in ",。" else at
    for start in (end - 3, end - 2):
        is_first = start == 0 or (start > 0 and not is_han(folded[start - 1]))
        if is_first and folded[start] in characters(*SURNAMES) and layman_at(text, folded, start):
            rest = set(folded[start + 1 : end])
            is_name = all(map(is_han, rest)) and not rest & (characters("never_in_names") | {"氏", "公"})
            return person(text, start, end) if is_name else None
    return None


def stands_apart(folded: str, start: int, end: int) -> bool:
    """Whether neither end of the span belongs to a word with its neighbour."""
    return not any(
        all(map(is_han, pair)) and len(pair) == 2 and is_common(pair)
        for pair in (folded[max(start - 1, 0) : start + 1] if start else "", folded[end - 1 : end + 1])
    )


def _uncued_monk(text: str, folded: str, at: int) -> Name | None:
    return person(text, at, at + 2) if is_monk(folded[at : at + 2]) and stands_apart(folded, at, at + 2) else None


_AT_CUE: dict[str, Callable[[str, str, int], Name | None]] = {
    "释": _ordained,
    "竺": _ordained,
    "帝": _ruler,
    "王": _ruler,
    "公": _respected,
    "师": _respected,
    "字": _styled,
}


def classical_people(text: str, folded: str, start: int, end: int) -> Iterator[Name]:
    for match in _patterns().cue.finditer(folded, start, end):
        if name := _AT_CUE.get(match[0], _uncued_monk)(text, folded, match.start()):
            yield name


def foreign_names(text: str, folded: str, start: int, end: int) -> Iterator[Name]:
    """Indic names, where the next word says that they are a king, a speaker, a country or a river."""
    for match in _foreign_cue().finditer(folded, start, end):
        cue = match.start()
        first = _foreign_start(folded, cue)
        if not is_foreign(folded[first:cue]):
            continue
        if match[0] in _FOREIGN_PLACES:
            yield Name(first, cue + 1, "place", text[first : cue + 1])
        elif match[0] == "王":
            yield person(text, first, cue + 1)
        elif cue - first > 2:
            yield person(text, first, cue)


@cache
def _foreign_cue() -> re.Pattern[str]:
    sounds = character_class("sounds")
    return re.compile(f"[{_FOREIGN_PLACES}王曰译](?<=[{sounds}]{{2}}.)")
