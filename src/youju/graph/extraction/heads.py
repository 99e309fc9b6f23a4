"""Cut a skeleton into clauses, and read what stands at the head of each."""

import re
from enum import Enum, auto
from typing import NamedTuple

from youju.graph.extraction.ends import Ends, tagged
from youju.graph.extraction.found import Name
from youju.graph.extraction.notation import ASIDE, SEPARATOR, Notation
from youju.graph.extraction.skeleton import MARKS, Skeleton
from youju.text.fold import fold

_NOT_ABBREVIATED = r"(?<!\b[a-z]\.)(?<!\b(?:mr|ms|dr|st|mt)\.)(?<!\b(?:mrs|rev|ven)\.)(?<!prof\.)"
STOP = f"[。!?\n.](?:(?<!\\.)|{_NOT_ABBREVIATED}(?=\\s))"
# A pause, or an aside to step over. Opening with one class of characters makes the scan quick.
_BREAKS = (
    r"[(,;:|。!?\n.](?:(?<=\()[^()\n]{0,90}\)|((?<=\n)\n*|(?<=[;|。!?])|(?<=:)(?!\d\d)|(?<=,)(?!\d{3}(?!\d)| \d{4})"
    f"|(?<=\\.){_NOT_ABBREVIATED}(?=\\s)))"
)
_ADVERBS = r"(?:[ #>-]|\d{1,3}[.、] |{adverb})*+"
_NAME = (
    '(?:(?>{lead_descriptor}|{descriptor}) ?){0,5}[「“"]?{any}[」”"]?'
    f"(?: ?{{honorific}}|{{unit}})?{ASIDE}?(?! ?{{any}})"
)
_NAMES = f"{_NAME}(?:(?!, ){SEPARATOR}{_NAME}){{0,8}}"
_DESCRIBED = "(?:[^的]{1,16}的)?(.{0,14}?)({person}|{name}|{organization}(?!.{0,9}{person})){honorific}?(?!{any})"
_NOUN_TAGS = ("n", "t", "f", "c", "d")
_VERB_TAGS = ("v", "p", "d", "c", "t")


class Head(Enum):
    NAMED = auto()
    OMITTED = auto()
    HE = auto()
    IT = auto()
    THIS = auto()  # 本书, 本站: the subject of the source.
    OTHER = auto()


class Clause(NamedTuple):
    start: int
    end: int
    after: str  # The punctuation before it.


class Heads:
    def __init__(self, skeleton: Skeleton, notation: Notation, subject: Name | None) -> None:
        self._skeleton = skeleton
        self._text = skeleton.text
        self._regex = notation.regex
        self._ends = Ends(skeleton, notation)
        self._subject = subject
        self._subject_key = fold(subject.name) if subject else ""
        # Either part of a foreign name may stand for it.
        self._subject_forms = [self._subject_key, *(part for part in re.split("[·•‧]", self._subject_key) if part[1:])]

    def skip(self, start: int, end: int) -> int:
        match = self._regex(_ADVERBS).match(self._text, start, end)
        return match.end() if match else start

    def clauses(self, place: int, reach: int) -> list[Clause]:
        start, after = max(place - reach, 0), "…"
        # Nothing before the last paragraph matters.
        paragraph = self._text.rfind("\n", start, place)
        start = max(self._text.rfind("\n", start, max(paragraph - 3, 0)), start)
        found = []
        for match in self._regex(_BREAKS).finditer(self._text, start, place):
            if match[1] is not None:
                if match.start() > start:
                    found.append(Clause(start, match.start(), after))
                start, after = match.end(), match[0][0]
        return [*found, Clause(start, place, after)]

    def head(self, start: int, end: int) -> tuple[Head, list[Name], int]:
        """What stands at the head of a clause, and where the rest begins."""
        text = self._text
        bare = start + (text[start] == " ")
        # A name may begin like an adverb: 前 in 前总统.
        for first in dict.fromkeys((min(self.skip(start, end), end), bare)):
            if self._subject and (rest := self._after_subject(first, end)):
                return Head.NAMED, [self._subject], rest
            if match := self._regex(_NAMES).match(text, first, end):
                names = [self._last_name(*span) for span in self._items(*match.span())]
                return Head.NAMED, names, match.end()
            for head in (Head.THIS, Head.HE, Head.IT):
                if match := self._regex(f"{{{head.name.lower()}}}").match(text, first, end):
                    return head, [], match.end()
        return Head.OMITTED, [], self.skip(start, end)

    def _after_subject(self, start: int, end: int) -> int:
        """Where the source's subject ends, if it is spelt out here but was not found as one name; else 0."""
        skeleton, there = self._skeleton, self._skeleton.offset(start)
        form = next((form for form in self._subject_forms if skeleton.folded.startswith(form, there)), "")
        for stop in range(start + 2, min(start + len(form), end) + 1):
            if skeleton.span(start, stop)[1] == there + len(form):
                if form != self._subject_key and self._text[stop] in "·•‧":
                    return 0
                aside = self._regex(ASIDE).match(self._text, stop, end)
                return aside.end() if aside else stop
        return 0

    def _items(self, start: int, end: int) -> list[tuple[int, int]]:
        return [match.span() for match in self._regex(_NAME).finditer(self._text, start, end)]

    def _last_name(self, start: int, end: int) -> Name:
        aside = self._text.find("(", start, end)
        places = range((aside if aside > start else end) - 1, start - 1, -1)
        names = [self._skeleton.names[place] for place in places if self._text[place] in MARKS]
        return next((name for name in names if name.type != "title"), names[0])

    def checked(self, clause: Clause) -> tuple[Head, list[Name]]:
        """The head of a whole clause, which must be followed by a predicate: in 玄奘的弟子, it is not 玄奘."""
        text = self._text
        if self._regex(" ?{description}").fullmatch(text, clause.start, clause.end):
            return Head.OMITTED, []
        head, names, rest = self.head(clause.start, clause.end)
        verb = self.skip(rest, clause.end)
        if verb >= clause.end or self._regex("{predicate}").match(text, verb, clause.end):
            return head, names
        if text[verb] < "\u3000":
            shape = "[a-z]+(?:ed|s) (?:{english_stop}|{any})" if head is Head.OMITTED else "[a-z]"
            return (head, names) if self._regex(shape).match(text, verb) else (Head.OTHER, [])
        if self._regex("{another_head}").match(text, verb, clause.end):
            return Head.OTHER, []
        if head is Head.HE or (names and names[-1].type == "person" and text[verb] not in MARKS):
            return head, names
        if names and self._regex("{force}$").search(fold(names[-1].name)) and text[verb] not in MARKS:
            return head, names
        return (head, names) if self.is_verb(verb, clause.end) else (Head.OTHER, [])

    def is_verb(self, start: int, end: int) -> bool:
        if start >= end or self._regex("{another_head}").match(self._text, start, end):
            return False
        tag = tagged(self._text[start : min(start + 6, end)])[0][1]
        return tag.startswith(_VERB_TAGS) and tag != "vn"

    def described(self, clause: Clause) -> tuple[list[Name], int]:
        """A name after words that only describe it: 著名话剧演员陈静. And where its verb begins."""
        start = self.skip(clause.start, clause.end)
        match = self._regex(_DESCRIBED).match(self._text, start, clause.end)
        if not match or self._text[start] < "\u3000":
            return [], 0
        plain = not self._regex("{main_clause}").search(self._text, start, match.start(1))
        if plain and self._ends.describes(*match.span(1)):
            return [self._skeleton.names[match.start(2)]], self.skip(match.end(), clause.end)
        return [], 0

    def late_head(self, own: Clause) -> tuple[Head, list[Name]]:
        """A subject that follows other words with no comma: "With two friends he", "when Ada", 年迈的玄奘."""
        opening = "(?s:.*)(?:{opener} |(?<![a-z])(?=s?he ))|(?!.*(?:{main_clause}))[^(]{1,14}的(?=.{0,4}?{any})"
        late = self._regex(opening).match(self._text, own.start, own.end)
        if late:
            head, names, rest = self.head(late.end(), own.end)
            if head in (Head.NAMED, Head.HE) and self.skip(rest, own.end) == own.end:
                return head, names
        return Head.OTHER, []

    def beside_verb(self, own: Clause) -> list[Name]:
        """A name that stands between its description, or a time, and the verb: 契丹族首领某某建立."""
        text = self._text
        for match in self._regex("({person}|{organization}|{name}|{place}){honorific}?").finditer(text, *own[:2]):
            start = match.start()
            if start == own.start or self.skip(match.end(), own.end) < own.end or text[start - 1] < "\u3000":
                continue
            if self._regex("{takes_actor}").search(text, own.start, start):
                return []
            described = self._regex("{before_actor}$").search(text, own.start, start)
            if described or (text[start - 1] not in MARKS and tagged(text[own.start : start])[-1][1] in _NOUN_TAGS):
                return [self._skeleton.names[start]]
        return []

    def is_circumstance(self, head: Head, names: list[Name], start: int, end: int) -> bool:
        """Whether the words between a person and the verb only say where, how or why."""
        unsaid = head is Head.OMITTED and self._subject is not None and self._subject.type == "person"
        if head is not Head.HE and not unsaid and not (names and names[0].type in ("person", "organization")):
            return False
        opening = self._regex("{preposition}").search(self._text, start, end)
        if not opening or self.skip(start, opening.start()) < opening.start():
            # Or they are an earlier verb of the same actor: 抱病前往.
            opening = self._regex("{letter}").match(self._text, self.skip(start, end), end)
            if not opening or not self.is_verb(opening.start(), end) or unsaid or self._text[end - 1] in MARKS:
                return False
        if unsaid and opening[0] not in "在于":
            return False
        # In 于德军占领巴黎后, the verb is inside the phrase.
        if opening[0] in "在于" and self._regex("[^,。;\n]{0,30}[后时前间][,。]").match(self._text, end):
            return False
        phrase = self._text[opening.start() : end]
        return bool(
            0 < len(phrase) < 20
            and not self._regex("{changes_actor}|的$").search(phrase)
            and not any(tag == "v" and len(word) > 1 for word, tag in tagged(phrase)[-1:])
        )

    def last_conjunction(self, start: int, end: int) -> re.Match[str] | None:
        found = self._regex("{conjunction}").finditer(self._text, start, end)
        return next((match for match in found if self.skip(match.end(), end) == end), None)

    def alone(self, clause: Clause) -> list[Name]:
        """The name that is all of a clause, as in a heading."""
        _, names, rest = self.head(clause.start, clause.end)
        return names if len(names) == 1 and self._regex("[ 传]*").fullmatch(self._text, rest, clause.end) else []
