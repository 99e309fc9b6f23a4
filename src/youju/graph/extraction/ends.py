"""Read the names or the value that fill one end of a matched pattern."""

import re

from youju.graph.extraction.found import Name
from youju.graph.extraction.notation import ASIDE, LETTER, SEPARATOR, VALUES, End, Notation
from youju.graph.extraction.skeleton import MARK, MARKS, Skeleton
from youju.text.fold import fold
from youju.text.lines import unwrapped

_WORK = MARK["work"]
_BETWEEN = f"{ASIDE}{SEPARATOR}?|{SEPARATOR}|(?<={_WORK})(?={_WORK})|,"
_KNOWN = ".*({any})[」”]?(?: ?{honorific}|{unit}|{volumes})?"
_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž][\w'-]+(?: [A-ZÀ-ÞĀ-Ž][\w'-]+)*"
_TAGS = {"place": ("ns", "nrt"), "organization": ("nt",), "concept": ("n", "nz", "nr", "l")}
_MISTAKEN_FOR = {
    "person": ("place", "organization", "work"),
    "place": ("organization", "person", "work"),
    "organization": ("place", "work"),
    "concept": ("place", "organization"),
}
_NAME_TAGS = ("nr", "ns", "nt", "nz", "x")


def tagged(piece: str) -> list[tuple[str, str]]:
    import rjieba

    return list(rjieba.tag(piece))


class Ends:
    def __init__(self, skeleton: Skeleton, notation: Notation) -> None:
        self._skeleton = skeleton
        self._regex = notation.regex

    def read(self, end: End, start: int, stop: int) -> list[Name]:
        if end.types[0] in VALUES:
            return self._value(end, start, stop)
        if end.types == ("work",) and self._skeleton.text[start:stop] == f"{MARK['name']} and {MARK['name']}":
            return [self._made(start, stop, "work")]  # Pride and Prejudice is one title.
        if stop - start == 1 and start in self._skeleton.names:
            return [name] if (name := self._named(end, start)) else []
        spans = []
        for between in self._regex(_BETWEEN).finditer(self._skeleton.text, start, stop):
            spans.append((start, between.start()))
            start = between.end()
        found = []
        for first, last in [*spans, (start, stop)]:
            if name := self._one(end, first, last):
                found.append(name)
            elif self._regex("(?:ing|ed|stars|by|in|with|to|is|was) ").search(self._skeleton.text, first, last):
                break  # In "by Ann and starring Bo, Cy", the list has ended.
        return found

    def fitted(self, end: End, name: Name) -> Name | None:
        """The name if it can be this end, with the type that the pattern implies."""
        if name.type != "name" and name.type not in end.types:
            if not (end.may_be_new and self._may_be_mistyped(name, end.types[0])):
                return None
            name = name._replace(type=end.types[0])
        bare = name.type == "work" and self._skeleton.folded[name.start - 1 : name.start] not in ("《", "〈")
        if end.is_sure and (bare or name.type == "name"):
            return None
        if name.type == "name" and end.types == ("person",) and any(map(str.isdigit, name.name)):
            return None
        written = self._skeleton.folded[name.start : name.end] or fold(name.name)
        if not self._ends_well(end, written) or (name.type == "name" and end.ending.startswith("-")):
            return None
        # A short form has lost the ending that says what it is.
        if len(name.name) > len(written) and end.ending.startswith("-") and not self._ends_well(end, fold(name.name)):
            return None
        if self._regex("{doubtful}").match(written):
            return None
        return name._replace(type=end.types[0]) if name.type == "name" and len(end.types) == 1 else name

    def _ends_well(self, end: End, written: str) -> bool:
        if not end.ending:
            return True
        return end.ending.startswith("-") != bool(self._regex(f"{{{end.ending.lstrip('-')}}}$").search(written))

    def _may_be_mistyped(self, name: Name, wanted: str) -> bool:
        """Whether unmistakable words outweigh the type that the name's shape suggested."""
        if wanted not in _MISTAKEN_FOR.get(name.type, ()) or (name.type == "person" and "·" in name.name):
            return False
        if wanted == "work" or name.name.isascii():
            return name.name.isascii() and not name.name.islower() and (name.type, wanted) != ("place", "person")
        if wanted == "person":
            return not self._regex("(?:{place_ending}|{organization_ending})$").search(fold(name.name)) and (
                name.type != "place" or all(tag != "ns" for _, tag in tagged(fold(name.name)))
            )
        if name.type == "place":
            # 效力于葡萄牙 names a country, not a club.
            return all(tag != "ns" for _, tag in tagged(fold(name.name))[-1:])
        return name.type != "concept" or _is_unfamiliar(fold(name.name))

    def _value(self, end: End, start: int, stop: int) -> list[Name]:
        text = self._skeleton.text
        if end.types[0] == "class" and self._regex("{not_in_class}").search(text, start, stop):
            return []
        if end.types[0] == "date" and text[stop - 1] == ")":
            stop = text.rindex("(", start, stop)
        if end.types[0] == "class" and text.startswith("之一", stop) and "最" in text[start:stop]:
            stop += 2  # One of the oldest is not the oldest.
        name = self._made(start, stop, "value")
        return [name] if len(name.name) > 1 else []

    def _one(self, end: End, start: int, stop: int) -> Name | None:
        if start >= stop:
            return None
        known = self._regex(_KNOWN).fullmatch(self._skeleton.text, start, stop)
        if known and self.describes(start, known.start(1)):
            return self._named(end, known.start(1))
        if end.types == ("place",) and (
            part := self._regex("(?:{place}的?)*({place}|{name})(?:的?{inside}){1,2}").fullmatch(
                self._skeleton.text, start, stop
            )
        ):
            return self.fitted(end, self._skeleton.names[part.start(1)])
        return self.new(end, start, stop) if end.may_be_new else None

    def _named(self, end: End, place: int) -> Name | None:
        name = self._skeleton.names[place]
        # A catalogue puts the dynasty first, where it looks like a surname: 宋施护译.
        dated = self._regex("(?<=[(,卷]){catalogue_dynasty}..+(?=等?[译撰述著造注])")
        if len(name.name) == name.end - name.start and dated.match(self._skeleton.folded, name.start, name.end + 2):
            name = name._replace(start=name.start + 1, name=name.name[1:])
        return self.fitted(end, name)

    def describes(self, start: int, stop: int) -> bool:
        """Whether these words only say what the name after them is: 中超球队, "the French painter"."""
        words = self._skeleton.text[start:stop].rstrip("「“ ")
        if not words or self._regex("(?:(?>{descriptor}|{place_descriptor}) ?){0,5}").fullmatch(words):
            return True
        if self._regex("[a-z]").search(words):
            return bool(self._regex("(?:the|an?|his|her|its|their) |.*(?:{role}|{sort})$").match(words))
        if self._regex("{not_describing}").search(words):
            return False
        if self._regex("{letter}{letter}{sort}").fullmatch(words):
            return True  # The segmenter takes many a genre for a verb: 悬疑电影.
        tags = tagged(self._regex(f"[{MARKS}]").sub("", words))
        if not tags or any(tag[0] in "vpcdr" and tag != "vn" for _, tag in tags):
            return False
        # One character is more likely a part of the name that was cut off.
        return words[-1] in MARKS or (len(tags[-1][0]) > 1 and tags[-1][1] == "n")

    def new(self, end: End, start: int, stop: int) -> Name | None:
        """A name that the finders missed, if these words look like one."""
        text = self._skeleton.text
        if end.ending.startswith("-"):
            name = self.new(end._replace(ending=""), start, stop)
            return name and self.fitted(end, name)
        if text[start] < "\u3000" or text[start + 1] == " ":
            name = self._made(start + 4 * text.startswith("the ", start), stop, "name")
            plain = self._regex(_CAPITALISED).fullmatch(name.name) and not self._regex("{not_in_name}").match(
                fold(name.name)
            )
            return self.fitted(end, name) if plain else None
        if "person" in end.types and (person := self._new_person(start, stop)):
            return self.fitted(end, person)
        address = self._regex(".+(?:{larger}|{smaller}|{place})(?=...)").match(text, start, stop)
        if address and end.types == ("place",):
            start = address.end()  # The last part of an address is the place.
        piece = text[start:stop]
        if not re.fullmatch(f"(?:{LETTER}|[{MARKS}]){{2,14}}", piece) or self._regex("{not_in_name}").search(piece):
            return None
        for kind in end.types:
            ending = end.ending or (f"{kind}_ending" if kind in ("place", "organization") else "")
            if ending and self._regex(f".{{{ending}}}$").search(piece) and _begins_as_name(piece):
                return self._made(start, stop, kind)
        if not end.ending and len(words := tagged(piece)) == 1:
            kinds = [kind for kind in end.types if words[0][1] in _TAGS.get(kind, ())]
            if kinds and ("concept" not in kinds or end.types == ("concept",)):
                return self._made(start, stop, kinds[0])
        if not end.ending and end.types[0] in ("place", "organization") and len(piece) < 7 and _is_unfamiliar(piece):
            return self._made(start, stop, end.types[0])
        return None

    def _new_person(self, start: int, stop: int) -> Name | None:
        shape = f"(?>{{descriptor}})*+({LETTER}{{2,4}}?|{LETTER}{{1,6}}(?:·{LETTER}{{1,6}})+){{honorific}}?"
        match = self._regex(shape).fullmatch(self._skeleton.text, start, stop)
        if not match or self._regex("{not_in_name}").search(match[1]):
            return None
        words = tagged(match[1])
        # A surname and a rare character are no word to the segmenter.
        rare = len(match[1]) <= 3 and self._regex("{surname}").match(match[1]) and words[-1][1] in ("x", "zg", "nr")
        if rare or "·" in match[1] or (len(words) == 1 and words[0][1].startswith(("nr", "x"))):
            return self._made(*match.span(1), "person")
        return None

    def _made(self, start: int, stop: int, kind: str) -> Name:
        first, last = self._skeleton.span(start, stop)
        written = re.sub(r"\[\[[^\[\]|]*\||\]\([^()\s]*\)|[\[\]*`]", "", self._skeleton.source[first:last])
        if written.count("《") != written.count("》"):
            written = written.replace("《", "").replace("》", "")
        return Name(first, last, kind, unwrapped(written))


def _is_unfamiliar(piece: str) -> bool:
    """Whether the segmenter takes this for a name, or knows no word in it."""
    words = tagged(piece)
    if any(tag[0] in "vpdcfmtr" and tag != "vn" for _, tag in words) or any(char in MARKS for char in piece):
        return False
    return all(tag.startswith(_NAME_TAGS) or len(word) == 1 for word, tag in words)


def _begins_as_name(piece: str) -> bool:
    """Tells 青云书院 from 私立学校."""
    if piece[0] in MARKS:
        return len(piece) > 2 and not any(tag == "v" for word, tag in tagged(piece[1:]) if len(word) > 1)
    words = tagged(piece)
    named = words[0][1].startswith(_NAME_TAGS) or (len(words) > 1 and words[0][1] == "n")
    return named and not any(tag in ("v", "p", "d") for _, tag in words[1:])
