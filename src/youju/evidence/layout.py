"""What a text's layout says: which cells and sections a claim is about, and what was struck out.

What cannot speak to the claim is blanked, so that offsets stay as they are.
"""

import re
from typing import NamedTuple

from youju.evidence.reading import Reading, read
from youju.graph.keys import name_key
from youju.graph.resolve import without_honorific
from youju.text.fold import HAN, fold
from youju.text.sentences import Range

_STRUCK = re.compile(r"(?<!~)~~(?=[^~\s])[^~\n]+~~(?!~)")
_ROW = re.compile(r"^\| .*: .* \|$", re.MULTILINE)
_CELL = re.compile(r"(?<=\| )([^|:\n]{1,60}): ([^|\n]+?)(?= \|)")
_LONGEST_VALUE = 16  # Tokens. A longer cell is prose, and is read as such.
_NAMING = re.compile(r"(?:[姓人书经寺题篇品法]?名[称字号]?|人物|标题|(?:full )?name|title)")
_HEADING = re.compile(r"(?:\A|(?<=\n\n)|^#{1,6} )([^\W\d][\w ·.]{1,40}(?<!\.))(?=\n)", re.MULTILINE)


class _Cell(NamedTuple):
    span: tuple[int, int]
    column: Reading
    value: Reading


def narrowed(claim: Reading, text: str) -> str:
    if "~~" in text:
        text = _STRUCK.sub(lambda struck: " " * len(struck[0]), text)
    return _ROW.sub(lambda row: _narrowed_row(claim, row[0]), text) if "| " in text else text


def section_of(claim: Reading, text: str, sentence: Range, title: str) -> tuple[range, str]:
    """The part of the text that goes with the sentence, and its title. A person's name as a heading begins one."""
    start, end, heading, person = 0, len(text), title, ""
    for found in _HEADING.finditer(text) if "\n" in text else ():
        if name := _person(found[1]):
            if found.start() > sentence[0]:
                end = found.start()
                break
            start, person, heading = found.start(), name, title if name in name_key(title) else found[1]
    # What has no subject there is said of that person, so nobody else is borrowed from a sentence nearby.
    is_about_another = heading != title and person not in name_key(claim.text)
    return range(*sentence) if is_about_another else range(start, end), heading


def _person(heading: str) -> str:
    key = name_key(heading)
    if 1 < len(bare := without_honorific(key)) < len(key):
        return bare
    return key if re.fullmatch(f"[{HAN}]{{2,4}}", key) and [one.tag for one in read(heading).terms] == ["nr"] else ""


def _narrowed_row(claim: Reading, row: str) -> str:
    cells = [_Cell(found.span(), read(found[1]), read(found[2])) for found in _CELL.finditer(row)]
    cells = [cell for cell in cells if 0 < len(cell.value.keys) <= _LONGEST_VALUE]
    if len(cells) < 2:
        return row
    kept = _cells_in_question(claim, cells)
    for start, end in (cell.span for cell in cells if cell not in kept):
        row = row[:start] + " " * (end - start) + row[end:]
    return row


def _cells_in_question(claim: Reading, cells: list[_Cell]) -> list[_Cell]:
    """None, unless the claim is about what the row is about, and gives no column another's value."""
    subject = max(cells, key=_names_the_row)
    given = {cell: places for cell in cells if (places := _places_of(cell.value, claim))}
    taken = {at for places in given.values() for at in places}
    named = {
        cell: at
        for cell in cells
        for at in claim.find(cell.column.keys)
        if cell != subject and not taken.issuperset(range(at, at + len(cell.column.keys)))
        if cell.column.folded.removesuffix("s") in claim.folded  # "Translated" has the stem of "Translator".
    }
    if subject not in given:
        return []
    others = [places for cell, places in given.items() if cell != subject and places != given[subject]]
    if any(_owns(claim, places, at, len(cell.column.keys)) for cell, at in named.items() for places in others):
        return []
    always = [subject, *(cell for cell in cells if cell.value.marks)]
    if not given.keys() >= named.keys():
        return [*always, *named]
    is_crossed = sorted(named, key=named.__getitem__) != sorted(named, key=lambda cell: given[cell].start)
    return [] if is_crossed else [*always, *given]


def _names_the_row(cell: _Cell) -> tuple[bool, bool]:
    return bool(_NAMING.fullmatch(fold(cell.column.text))), not cell.value.tokens[0].is_number


def _places_of(value: Reading, claim: Reading) -> range:
    """The claim's tokens that give the value, or else one of its words."""
    if found := claim.find(value.keys):
        return range(found[0], found[0] + len(value.keys))
    parts = (term for term in claim.terms if term.kind != "framing" and len(term.key) > 1)
    return next((term.places for term in parts if value.find(claim.keys[term.first : term.stop])), range(0))


def _owns(claim: Reading, owner: range, column: int, length: int) -> bool:
    """As in "A 的师父", "A's teacher" and "the teacher of A"."""
    before, after = claim.key(owner.stop, column), claim.key(column + length, owner.start)
    is_value = claim.tokens[owner.start].is_number  # "A height of 40 metres".
    return before in ("的", " s ") or (after in (" of ", " of  the ") and not is_value)
