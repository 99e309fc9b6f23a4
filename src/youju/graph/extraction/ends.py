"""Read the names or the value that fill one end of a matched pattern."""

import re

from youju.graph.extraction.found import Name
from youju.graph.extraction.notation import ASIDE, LETTER, SEPARATOR, End, Notation
from youju.graph.extraction.skeleton import MARK, MARKS, Skeleton
from youju.text.fold import fold
from youju.text.sentences import unwrapped

_WORK = MARK["work"]
_BETWEEN = f"{ASIDE}{SEPARATOR}?|{SEPARATOR}|(?<={_WORK})(?={_WORK})"
_KNOWN = '(?:(?>{descriptor}|{place_descriptor}) ?){0,4}[「“"]?({any})[」”"]?(?: ?{honorific}|{unit})?'
_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž][\w'-]+(?: [A-ZÀ-ÞĀ-Ž][\w'-]+)*"
_TAGS = {"place": ("ns", "nrt"), "organization": ("nt",), "concept": ("n", "nz", "nr", "l")}
_NAME_TAGS = ("nr", "ns", "nt", "nz", "x")


def tagged(piece: str) -> list[tuple[str, str]]:
    import rjieba

    return list(rjieba.tag(piece))


class Ends:
    def __init__(self, skeleton: Skeleton, notation: Notation) -> None:
        self._skeleton = skeleton
        self._regex = notation.regex

    def read(self, end: End, start: int, stop: int) -> list[Name]:
        if end.types[0] in ("date", "class"):
            return self._value(end, start, stop)
        if end.types == ("work",) and self._skeleton.text[start:stop] == f"{MARK['name']} and {MARK['name']}":
            return [self._made(start, stop, "work")]  # Pride and Prejudice is one title.
        found = []
        for between in self._regex(_BETWEEN).finditer(self._skeleton.text, start, stop):
            found.append(self._one(end, start, between.start()))
            start = between.end()
        found.append(self._one(end, start, stop))
        return [name for name in found if name]

    def fitted(self, end: End, name: Name) -> Name | None:
        """The name if it can be this end, with the type that the pattern implies."""
        if name.type != "name" and name.type not in end.types:
            return None
        if name.type == "name" and end.types == ("person",) and any(map(str.isdigit, name.name)):
            return None
        written = self._skeleton.folded[name.start : name.end] or fold(name.name)
        if self._regex("{doubtful}").match(written):
            return None
        if end.ending and not self._regex(f"{{{end.ending}}}$").search(written):
            return None
        return name._replace(type=end.types[0]) if name.type == "name" and len(end.types) == 1 else name

    def _value(self, end: End, start: int, stop: int) -> list[Name]:
        text = self._skeleton.text
        if end.types[0] == "class" and self._regex("{not_in_class}").search(text, start, stop):
            return []
        if end.types[0] == "date" and text[stop - 1] == ")":
            stop = text.rindex("(", start, stop)
        name = self._made(start, stop, "value")
        return [name] if len(name.name) > 1 else []

    def _one(self, end: End, start: int, stop: int) -> Name | None:
        if start >= stop:
            return None
        if known := self._regex(_KNOWN).fullmatch(self._skeleton.text, start, stop):
            name = self._skeleton.names[known.start(1)]
            # A catalogue puts the dynasty first, where it looks like a surname: 宋施护译.
            dated = self._regex("(?<=[(,卷]){catalogue_dynasty}..+(?=等?[译撰述])")
            if len(name.name) == name.end - name.start and dated.match(self._skeleton.folded, name.start, name.end + 2):
                name = name._replace(start=name.start + 1, name=name.name[1:])
            return self.fitted(end, name)
        return self.new(end, start, stop) if end.may_be_new else None

    def new(self, end: End, start: int, stop: int) -> Name | None:
        """A name that the finders missed, if these words look like one."""
        text = self._skeleton.text
        if text[start] < "\u3000":
            name = self._made(start, stop, "name")
            plain = self._regex(_CAPITALISED).fullmatch(name.name) and not self._regex("{not_in_name}").match(
                text, start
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


def _begins_as_name(piece: str) -> bool:
    """Tells 青云书院 from 私立学校."""
    if piece[0] in MARKS:
        return len(piece) > 2 and not any(tag == "v" for word, tag in tagged(piece[1:]) if len(word) > 1)
    words = tagged(piece)
    named = words[0][1].startswith(_NAME_TAGS) or (len(words) > 1 and words[0][1] == "n")
    return named and not any(tag in ("v", "p", "d") for _, tag in words[1:])
