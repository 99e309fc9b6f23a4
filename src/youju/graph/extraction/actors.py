"""Find who or what a clause speaks of: the name at its head, or what a pronoun or an omitted subject stands for.

Every step accepts only words that it knows to be harmless, and gives up on anything else.
"""

from enum import Enum, auto
from typing import NamedTuple

from youju.graph.extraction.ends import Ends, tagged
from youju.graph.extraction.found import Name
from youju.graph.extraction.notation import ASIDE, SEPARATOR, End, Notation
from youju.graph.extraction.skeleton import MARKS, Skeleton
from youju.text.fold import fold

_REACH = 500  # How far back, in characters, the one spoken of is looked for.
_MOST_CLAUSES = 30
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


class Actors:
    def __init__(self, skeleton: Skeleton, notation: Notation, subject: Name | None) -> None:
        self._skeleton = skeleton
        self._text = skeleton.text
        self._regex = notation.regex
        self._ends = Ends(skeleton, notation)
        self._subject = subject
        self._subject_key = fold(subject.name) if subject else ""

    def before(self, end: End, place: int) -> list[Name]:
        """Those of whom the words that begin at this place are said."""
        if self._text[place - 1] in MARKS and self._text[place] in MARKS:
            return []
        if not (self._subject or end.may_be_new) and not self._regex("{any}").search(
            self._text, max(place - 200, 0), place
        ):
            return []
        own = self._clauses(place, 160)[-1]
        head, names, rest = self._head(own.start, place)
        if self._skip(rest, place) < place and not self._is_circumstance(head, names, rest, place):
            # In "he left Ulm and founded", the second verb shares the head of the first.
            joined = self._regex("{conjunction}" + _ADVERBS + "$").search(self._text, rest, place)
            head, names = self._checked(own._replace(end=joined.start())) if joined else self._late_head(own)
        if head is Head.OTHER and end.may_be_new:
            return self._new(end, own)
        if head is Head.OTHER:
            return []
        if head is not Head.NAMED:
            names = self._meant(head, end, own, place)
        if self._is_subject(names) and names[0].type == "concept" and "concept" not in end.types:
            # An article's subject is taken for a concept when nothing shows its type.
            names = [names[0]._replace(type="name")]
        return [fitted for name in names if (fitted := self._ends.fitted(end, name))]

    def _late_head(self, own: Clause) -> tuple[Head, list[Name]]:
        """A subject that follows other words with no comma: "With two friends he", "when Ada", 年迈的玄奘."""
        opening = "(?s:.*)(?:{opener} |(?<![a-z])(?=s?he ))|(?!.*(?:{main_clause}))[^(]{1,14}的(?=.{0,4}?{any})"
        late = self._regex(opening).match(self._text, own.start, own.end)
        if late:
            head, names, rest = self._head(late.end(), own.end)
            if head in (Head.NAMED, Head.HE) and self._skip(rest, own.end) == own.end:
                return head, names
        return Head.OTHER, []

    def _is_circumstance(self, head: Head, names: list[Name], start: int, end: int) -> bool:
        """Whether the words between a person and the verb only say where, how or why."""
        if head is not Head.HE and not (names and names[0].type == "person"):
            return False
        opening = self._regex("(?>{adverb}){0,4}(?={preposition})").match(self._text, start, end)
        phrase = self._text[opening.end() : end] if opening else ""
        return bool(
            0 < len(phrase) < 16
            and not self._regex("{changes_actor}|的$").search(phrase)
            and not any(tag == "v" and len(word) > 1 for word, tag in tagged(phrase)[-1:])
        )

    def _skip(self, start: int, end: int) -> int:
        match = self._regex(_ADVERBS).match(self._text, start, end)
        return match.end() if match else start

    def _clauses(self, place: int, reach: int) -> list[Clause]:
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

    def _head(self, start: int, end: int) -> tuple[Head, list[Name], int]:
        """What stands at the head of a clause, and where the rest begins."""
        text = self._text
        bare = start + (text[start] == " ")
        # A name may begin like an adverb: 前 in 前总统.
        for first in dict.fromkeys((min(self._skip(start, end), end), bare)):
            if self._subject and (rest := self._after_subject(self._subject, first, end)):
                return Head.NAMED, [self._subject], rest
            if match := self._regex(_NAMES).match(text, first, end):
                names = [self._last_name(*span) for span in self._items(*match.span())]
                return Head.NAMED, names, match.end()
            for head in (Head.THIS, Head.HE, Head.IT):
                if match := self._regex(f"{{{head.name.lower()}}}").match(text, first, end):
                    return head, [], match.end()
        return Head.OMITTED, [], self._skip(start, end)

    def _after_subject(self, subject: Name, start: int, end: int) -> int:
        """Where the source's subject ends, if it is spelt out here but was not found as one name; else 0."""
        skeleton, there = self._skeleton, self._skeleton.offset(start)
        if not skeleton.folded.startswith(self._subject_key, there):
            return 0
        for stop in range(start + 2, min(start + len(subject.name), end) + 1):
            if skeleton.span(start, stop)[1] == there + len(subject.name):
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

    def _checked(self, clause: Clause) -> tuple[Head, list[Name]]:
        """The head of a whole clause, which must be followed by a predicate: in 玄奘的弟子, it is not 玄奘."""
        text = self._text
        if self._regex(" ?{description}").fullmatch(text, clause.start, clause.end):
            return Head.OMITTED, []
        head, names, rest = self._head(clause.start, clause.end)
        verb = self._skip(rest, clause.end)
        if verb >= clause.end or self._regex("{predicate}").match(text, verb, clause.end):
            return head, names
        if text[verb] < "\u3000":
            shape = "[a-z]+(?:ed|s) (?:{english_stop}|{any})" if head is Head.OMITTED else "[a-z]"
            return (head, names) if self._regex(shape).match(text, verb) else (Head.OTHER, [])
        if self._regex("{another_head}").match(text, verb, clause.end):
            return Head.OTHER, []
        if head is Head.HE or (names and names[-1].type == "person" and text[verb] not in MARKS):
            return head, names
        tag = tagged(text[verb : min(verb + 6, clause.end)])[0][1]
        return (head, names) if tag.startswith(_VERB_TAGS) and tag != "vn" else (Head.OTHER, [])

    def _new(self, end: End, own: Clause) -> list[Name]:
        start = self._skip(own.start, own.end)
        match = self._regex(f"(.{{2,40}}?){ASIDE}?{_ADVERBS}").fullmatch(self._text, start, own.end)
        name = self._ends.new(end, *match.span(1)) if match else None
        return [name] if name else []

    def _meant(self, head: Head, end: End, own: Clause, place: int) -> list[Name]:
        if head is Head.THIS:
            return [self._subject] if self._subject and self._subject.type != "person" else []
        clauses = self._clauses(place, _REACH)[-_MOST_CLAUSES:]
        if head is Head.OMITTED and self._text[place] < "\u3000" and self._text[place] != "(":
            return self._in_apposition(clauses, end)
        if head is Head.OMITTED and own.after == "\n" and self._regex("[^,。;\n]{0,20}\n").match(self._text, place):
            # A short line such as 某禅师法嗣 heads what follows; it says nothing of the line above.
            return []
        if head is Head.HE and "person" not in end.types:
            return []
        return self._walk_back(head, clauses)

    def _in_apposition(self, clauses: list[Clause], end: End) -> list[Name]:
        """English omits a subject only after a comma: "Ulm, which is in", "Ada was born in Ulm, and died in"."""
        if len(clauses) < 2 or clauses[-1].after != ",":
            return []
        text, own, previous = self._text, clauses[-1], clauses[-2]
        if self._regex(" (?:who|which) ").match(text, own.start):
            # In "the son of Ada, who", either could be meant.
            last_name = self._regex(f"(?<! of )(?<! in )(?<! at )(?<! and )({{any}}){ASIDE}?$")
            named = last_name.search(text, previous.start, previous.end)
            return [self._skeleton.names[named.start(1)]] if named else []
        if self._regex(" (?:and|but) ").match(text, own.start):
            head, names = self._checked(previous)
            return self._meant(head, end, previous, previous.end) if head in (Head.HE, Head.IT) else names
        if len(clauses) > 2 and previous.after == "," and self._regex(" {apposition}").match(text, previous.start):
            previous = clauses[-3]
        opening = clauses[clauses.index(previous) - 1]
        in_list = previous.after == "," and self._skip(opening.start, opening.end) < opening.end
        return [] if in_list else self._alone(previous)

    def _alone(self, clause: Clause) -> list[Name]:
        """The name that is all of a clause, as in a heading."""
        _, names, rest = self._head(clause.start, clause.end)
        return names if len(names) == 1 and self._regex("[ 传]*").fullmatch(self._text, rest, clause.end) else []

    def _walk_back(self, wanted: Head, clauses: list[Clause]) -> list[Name]:
        # Past a clause about something else, only the source's own subject is safe.
        interrupted = False
        sentences_back = 0
        for index in range(len(clauses) - 1, 0, -1):
            after, previous = clauses[index].after, clauses[index - 1]
            if after == "\n":
                return (
                    [] if interrupted and wanted is not Head.HE else self._of_paragraph(previous, wanted, interrupted)
                )
            if after in ":|!?" or previous.after == "…":
                return []
            sentences_back += after not in ",;"
            head, names = self._earlier_head(previous, wanted, sentences_back)
            if names:
                safe = not interrupted and self._carries_over(names, previous, wanted, sentences_back)
                return names if safe or self._is_subject(names) else []
            if head is Head.OTHER:
                kin = sentences_back <= 1 and self._regex("{kin}").search(self._text, previous.start, previous.end)
                if wanted is Head.OMITTED and (kin or not sentences_back):
                    return []
                interrupted = True
            elif head is Head.THIS and wanted is not Head.HE:
                return [self._subject] if self._subject else []
            elif head is not Head.OMITTED and wanted is Head.OMITTED:
                wanted = head
        return self._of_paragraph(None, wanted, interrupted) if clauses[0].start <= 3 else []

    def _earlier_head(self, clause: Clause, wanted: Head, sentences_back: int) -> tuple[Head, list[Name]]:
        """The head of an earlier clause, leaving out names that cannot be meant."""
        head, names = self._checked(clause)
        kinds = {name.type for name in names}
        if kinds and wanted is not Head.OMITTED:
            possible = "name" in kinds or ("person" in kinds) == (wanted is Head.HE)
            return (head, names) if possible else (Head.OMITTED, [])
        if self._regex("{introduces}").search(self._text, clause.start, clause.end):
            return Head.OTHER, []
        # A life goes on past a sentence about a place or a work.
        in_biography = sentences_back and self._subject and self._subject.type == "person"
        return (Head.OTHER, []) if in_biography and kinds and not kinds & {"person", "name"} else (head, names)

    def _carries_over(self, names: list[Name], clause: Clause, wanted: Head, sentences_back: int) -> bool:
        """Whether a head other than the source's subject is surely the one meant."""
        if len(names) > 1 and names[0].type != "person":
            return False
        if wanted is Head.HE and self._subject and self._subject.type == "person":
            return False
        # A new sentence goes on from the head of the last one, not from a later clause of it.
        return not sentences_back or (clause.after != "," and (wanted is not Head.OMITTED or not self._subject))

    def _of_paragraph(self, previous: Clause | None, wanted: Head, interrupted: bool) -> list[Name]:
        """What a paragraph that names nobody is about: its heading, or else the subject of an article."""
        if previous and previous.after == "\n" and (names := self._alone(previous)):
            return names if not interrupted or self._is_subject(names) else []
        if not self._subject:
            return []
        if (wanted is Head.HE or interrupted) and self._subject.type != "person":
            return []
        in_article = previous is None or self._text[previous.start] == "#" or wanted is Head.HE
        return [self._subject] if in_article else []

    def _is_subject(self, names: list[Name]) -> bool:
        return self._subject is not None and len(names) == 1 and fold(names[0].name) == self._subject_key
