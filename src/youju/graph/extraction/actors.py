"""Find who or what a clause speaks of: the name at its head, or what a pronoun or an omitted subject stands for.

Every step accepts only words that it knows to be harmless, and gives up on anything else.
"""

from youju.graph.extraction.ends import Ends
from youju.graph.extraction.found import Name
from youju.graph.extraction.heads import Clause, Head, Heads
from youju.graph.extraction.notation import ASIDE, End, Notation
from youju.graph.extraction.skeleton import MARKS, Skeleton
from youju.text.fold import fold

_REACH = 500  # How far back, in characters, the one spoken of is looked for.
_MOST_CLAUSES = 30


class Actors:
    def __init__(self, skeleton: Skeleton, notation: Notation, subject: Name | None) -> None:
        self._skeleton = skeleton
        self._text = skeleton.text
        self._regex = notation.regex
        self._ends = Ends(skeleton, notation)
        self._heads = Heads(skeleton, notation, subject)
        self._subject = subject
        self._subject_key = fold(subject.name) if subject else ""

    def before(self, end: End, place: int) -> list[Name]:
        """Those of whom the words that begin at this place are said."""
        if end.is_topic:
            return self._topic(end, place)
        if self._text[place - 1] in MARKS and self._text[place] in MARKS:
            return []
        if not (self._subject or end.may_be_new) and not self._regex("{any}").search(
            self._text, max(place - 200, 0), place
        ):
            return []
        own = self._heads.clauses(place, 160)[-1]
        head, names, rest = self._heads.head(own.start, place)
        if self._heads.skip(rest, place) < place and not self._heads.is_circumstance(head, names, rest, place):
            # In "he left Ulm and founded", the second verb shares the head of the first.
            joined = self._heads.last_conjunction(rest, place)
            head, names = (
                self._heads.checked(own._replace(end=joined.start())) if joined else self._heads.late_head(own)
            )
            if head is Head.OTHER and not joined:
                names, verb = self._heads.described(own)
                head = Head.NAMED if verb >= place else Head.OTHER
            if head is Head.OTHER and not joined and (names := self._heads.beside_verb(own)):
                head = Head.NAMED
        if head in (Head.OTHER, Head.OMITTED) and end.types[0] == "work" and (works := self._work_described(place)):
            head, names = Head.NAMED, works
        if head is Head.OTHER and end.may_be_new:
            return self._new(end, own)
        if head is Head.OTHER:
            return []
        if head is not Head.NAMED:
            names = self._meant(head, end, own, place)
            # A name from another clause is a guess already, so its type must fit.
            end = end._replace(may_be_new=False)
        if self._is_subject(names) and names[0].type == "concept" and "concept" not in end.types:
            # An article's subject is taken for a concept when nothing shows its type.
            names = [names[0]._replace(type="name")]
        return [fitted for name in names if (fitted := self._ends.fitted(end, name))]

    def _topic(self, end: End, place: int) -> list[Name]:
        """The source's subject, unless the sentence has named another of its kind."""
        if not self._subject or self._subject.type not in end.types:
            return []
        start = max(self._text.rfind(stop, max(place - _REACH, 0), place) for stop in "。\n")
        for index in range(max(start, place - _REACH, 0), place):
            name = self._skeleton.names.get(index)
            if name and name.type in (self._subject.type, "name") and fold(name.name) not in self._subject_key:
                return []
        return [fitted] if (fitted := self._ends.fitted(end, self._subject)) else []

    def _work_described(self, place: int) -> list[Name]:
        """In "X is a film directed by Ann, starring Bo and based on Y", every participle is said of X."""
        if self._text[place] >= "\u3000":
            return []
        clauses = self._heads.clauses(place, 300)
        start = next((clause.start for clause in reversed(clauses) if clause.after != ","), place)
        head, names, rest = self._heads.head(start, place)
        told = self._regex(" ?{is} (?:an?|the) ").match(self._text, rest, place)
        if not told or self._regex("{work}|{another_work}").search(self._text, rest, place):
            return []
        return [self._subject] if head in (Head.IT, Head.THIS) and self._subject else names

    def _new(self, end: End, own: Clause) -> list[Name]:
        start = self._heads.skip(own.start, own.end)
        stops = range(start + 2, min(start + 40, own.end) + 1)
        stop = next((stop for stop in stops if self._heads.skip(stop, own.end) == own.end), 0)
        name = self._ends.new(end, start, stop) if stop else None
        return [name] if name else []

    def _meant(self, head: Head, end: End, own: Clause, place: int) -> list[Name]:
        if head is Head.THIS:
            return [self._subject] if self._subject and self._subject.type != "person" else []
        clauses = self._heads.clauses(place, _REACH)[-_MOST_CLAUSES:]
        if head is Head.OMITTED and self._text[place] < "\u3000" and self._text[place] != "(":
            return self._in_apposition(clauses, end) or self._before_comma(own, place)
        if head is Head.OMITTED and own.after == "\n" and self._regex("[^,。;\n]{0,20}\n").match(self._text, place):
            # A short line such as 某禅师法嗣 heads what follows; it says nothing of the line above.
            return []
        if head is Head.HE and "person" not in end.types:
            return []
        return self._walk_back(head, clauses, of_place=end.types == ("place",))

    def _before_comma(self, own: Clause, place: int) -> list[Name]:
        """A sentence such as "Born in Ulm, Ada…" speaks of the head of the next clause."""
        opening = self._regex("born [^.;\n]{1,80}?, ({person}|s?he) [a-z]")
        match = opening.match(self._text, place) if own.after in ".\n…" else None
        if match and match[1] in MARKS:
            return [self._skeleton.names[match.start(1)]]
        return [self._subject] if match and self._subject and self._subject.type == "person" else []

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
            head, names = self._heads.checked(previous)
            return self._meant(head, end, previous, previous.end) if head in (Head.HE, Head.IT) else names
        if len(clauses) > 2 and previous.after == "," and self._regex(" {apposition}").match(text, previous.start):
            previous = clauses[-3]
        opening = clauses[clauses.index(previous) - 1]
        in_list = previous.after == "," and self._heads.skip(opening.start, opening.end) < opening.end
        return [] if in_list else self._heads.alone(previous)

    def _walk_back(self, wanted: Head, clauses: list[Clause], *, of_place: bool) -> list[Name]:
        # Only a place has neighbours or a capital, so clauses about its area or people do not interrupt.
        of_place = of_place and self._subject is not None and self._subject.type == "place"
        # Past a clause about something else, only the source's own subject is safe.
        interrupted = False
        sentences_back = 0
        for index in range(len(clauses) - 1, 0, -1):
            after, previous = clauses[index].after, clauses[index - 1]
            if after == "\n":
                return (
                    [] if interrupted and wanted is not Head.HE else self._of_paragraph(previous, wanted, interrupted)
                )
            if previous.after == "…" and wanted is Head.HE and not interrupted:
                return self._of_paragraph(None, wanted, interrupted)
            if after in ":|!?" or previous.after == "…":
                return []
            sentences_back += after not in ",;"
            head, names = self._earlier_head(previous, wanted, sentences_back)
            if names:
                safe = not interrupted and self._carries_over(names, previous, wanted, sentences_back)
                return names if safe or self._is_subject(names) else []
            if head is Head.OTHER and of_place and not self._regex("{place}").search(self._text, *previous[:2]):
                continue
            if head is Head.OTHER:
                kin = sentences_back <= 1 and self._regex("{kin}").search(self._text, previous.start, previous.end)
                if wanted is Head.OMITTED and (kin or (not sentences_back and self._brings_in_another(previous))):
                    return []
                interrupted = True
            elif head is Head.THIS and wanted is not Head.HE:
                return [self._subject] if self._subject else []
            elif head is not Head.OMITTED and wanted is Head.OMITTED:
                wanted = head
        return self._of_paragraph(None, wanted, interrupted) if clauses[0].start <= 3 else []

    def _brings_in_another(self, clause: Clause) -> bool:
        """Whether a clause with a head of its own could hand that head on to the next."""
        if (
            not self._subject
            or self._subject.type not in ("person", "organization")
            or self._text[clause.end - 1] < "\u3000"
        ):
            return True
        return bool(self._regex("{another_actor}").search(self._text, clause.start, clause.end))

    def _earlier_head(self, clause: Clause, wanted: Head, sentences_back: int) -> tuple[Head, list[Name]]:
        """The head of an earlier clause, leaving out names that cannot be meant."""
        head, names = self._heads.checked(clause)
        if head is Head.OTHER:
            described, verb = self._heads.described(clause)
            if described and described[0].type == "person" and self._heads.is_verb(verb, clause.end):
                head, names = Head.NAMED, described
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
        if previous and previous.after == "\n" and (names := self._heads.alone(previous)):
            return names if not interrupted or self._is_subject(names) else []
        if not self._subject:
            return []
        if (wanted is Head.HE or interrupted) and self._subject.type != "person":
            return []
        in_article = previous is None or self._text[previous.start] == "#" or wanted is Head.HE
        return [self._subject] if in_article else []

    def _is_subject(self, names: list[Name]) -> bool:
        return self._subject is not None and len(names) == 1 and fold(names[0].name) == self._subject_key
