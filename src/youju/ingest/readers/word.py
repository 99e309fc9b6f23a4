"""DOCX: the body as it reads with tracked changes accepted, then the footnotes and endnotes."""

import re
from collections.abc import Iterator

from lxml.etree import QName
from lxml.etree import _Element as Element

from youju.ingest.readers.document import Document
from youju.ingest.readers.grid import Cell, span_of, table_blocks
from youju.ingest.readers.layout import joined, lowered, one_line, raised, run_together, struck
from youju.ingest.readers.metadata import metadata_of, real_author, real_title
from youju.ingest.readers.office import name_of, opened

# Deleted and moved-away text, ruby annotations, the second copy of each text box, and tab stops.
_LEFT_OUT = {"del", "moveFrom", "rt", "Fallback", "pPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTE_MARK = re.compile("(?:Foot|End)note(?:Reference|Anchor)")
_STYLE = "{*}pPr/{*}pStyle"
# By a style's name, which unlike its id is the same in every language.
_MARKS = ((re.compile(r"(?:sub)?title|caption|(?:heading|toc) \d|bibliography"), "# "), (re.compile(r".*quote"), "> "))


def read(path: str) -> Document:
    with opened(path, "document") as (document, properties):
        body = document.xml.findall("{*}body")[0]
        notes = [part.xml for kind in ("footnotes", "endnotes") for part in document.linked(kind).values()]
    blocks = [block for parent in (body, *notes) for block in _blocks(parent)]
    titled = (next(_paragraph(one)) for one in body.iterfind("{*}p") if _value(one.find(_STYLE)) == "Title")
    title = real_title(properties.get("title")) or one_line(next(titled, ""))
    return Document(joined(blocks), title, metadata=metadata_of({"author": real_author(properties.get("creator"))}))


def marked_text(path: str) -> str:
    """The body with headings, captions and quotations marked as in Markdown, less its tables."""
    with opened(path, "document") as (document, _):
        body = document.xml.findall("{*}body")[0]
        styles = [style for part in document.linked("styles").values() for style in part.xml.iterfind("{*}style")]
    names = {_value(style, "styleId"): _value(style.find("{*}name")).lower() for style in styles}
    blocks: list[str] = []
    for element in _outermost(body, {"p", "tr"}):
        if name_of(element) == "p":
            name = names.get(_value(element.find(_STYLE)), "")
            mark = next((mark for pattern, mark in _MARKS if pattern.fullmatch(name)), "")
            blocks += [mark + one_line(text) if mark else text for text in _paragraph(element) if text.strip()]
    return "\n\n".join(blocks)


def _value(element: Element | None, attribute: str = "val") -> str:
    return "" if element is None else element.get(f"{{{QName(element).namespace}}}{attribute}", "")


def _outermost(parent: Element, names: set[str]) -> Iterator[Element]:
    """Elements of these names, in order, through any wrappers such as links and content controls."""
    for child in parent:
        name = name_of(child)
        if name in names:
            yield child
        elif name not in _LEFT_OUT:
            yield from _outermost(child, names)


def _blocks(parent: Element) -> Iterator[str]:
    for element in _outermost(parent, {"p", "tbl"}):
        if name_of(element) == "p":
            yield from _paragraph(element)
        else:
            yield from table_blocks([list(_cells(row)) for row in _outermost(element, {"tr"})])


def _cells(row: Element) -> Iterator[Cell]:
    if (skipped := _value(row.find("{*}trPr/{*}gridBefore"))) not in ("", "0"):
        yield Cell([], span_of(skipped))
    is_repeated = _is_on(row.find("{*}trPr/{*}tblHeader"))
    for cell in _outermost(row, {"tc"}):
        merge = cell.find("{*}tcPr/{*}vMerge")
        runs = (run for run in cell.iter("{*}r") if run.findtext("{*}t", "").strip())
        yield Cell(
            list(_blocks(cell)),
            span_of(_value(cell.find("{*}tcPr/{*}gridSpan"))),
            is_continued=merge is not None and _value(merge) != "restart",
            is_head=is_repeated or all(_is_on(run.find("{*}rPr/{*}b")) for run in runs),
        )


def _is_on(switch: Element | None) -> bool:
    return switch is not None and _value(switch) not in ("0", "false", "off")


def _paragraph(paragraph: Element) -> Iterator[str]:
    """The paragraph's own text, then the text boxes anchored in it."""
    pieces: list[str] = []
    boxes: list[str] = []
    for element in _outermost(paragraph, {"t", "txbxContent", *_CHARACTERS}):
        name = name_of(element)
        if name == "txbxContent":
            boxes += _blocks(element)
        else:
            text, run = _CHARACTERS.get(name) or element.text or "", next(element.iterancestors())
            pieces.append(_styled(text, run.find("{*}rPr"), after=pieces[-1] if pieces else ""))
    yield run_together(pieces)
    yield from boxes


def _styled(text: str, look: Element | None, *, after: str) -> str:
    if look is None:
        return text
    if _is_on(look.find("{*}strike")) or _is_on(look.find("{*}dstrike")):
        return struck(text)
    place = _value(look.find("{*}vertAlign"))
    if place == "superscript" or (not place and _NOTE_MARK.fullmatch(_value(look.find("{*}rStyle")))):
        return raised(text)
    return lowered(text, after=after) if place == "subscript" else text
