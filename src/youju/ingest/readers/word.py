"""DOCX: the body as it reads with tracked changes accepted, then the footnotes and endnotes.

python-docx opens the package. Its paragraphs leave out insertions, text boxes and notes, so the XML is walked here.
"""

import re
from collections.abc import Iterator

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from lxml.etree import _Element as Element

from youju.ingest.readers.archives import check_archive
from youju.ingest.readers.document import Document
from youju.ingest.readers.layout import joined, one_line, row_blocks
from youju.ingest.readers.metadata import metadata_of, real_author, real_title

# Deleted and moved-away text, ruby annotations, the second copy of each text box, and tab stops.
_LEFT_OUT = {"del", "moveFrom", "rt", "Fallback", "pPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# By a style's name, which unlike its id is the same in every language.
_MARKS = ((re.compile(r"(?:sub)?title|caption|(?:heading|toc) \d|bibliography"), "# "), (re.compile(r".*quote"), "> "))


def read(path: str) -> Document:
    check_archive(path)
    document = docx.Document(path)
    blocks = list(_blocks(document.element.body))
    for kind in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES):
        for link in document.part.rels.values():
            if link.reltype == kind:
                blocks += _blocks(parse_xml(link.target_part.blob))
    properties = document.core_properties
    titled = document.element.body.xpath("w:p[w:pPr/w:pStyle/@w:val='Title']")
    title = real_title(properties.title) or one_line(next(_paragraph(titled[0])) if titled else "")
    return Document(joined(blocks), title, metadata=metadata_of({"author": real_author(properties.author)}))


def marked_text(path: str) -> str:
    """The body with headings, captions and quotations marked as in Markdown, less its tables."""
    document = docx.Document(path)
    names = {style.style_id: (style.name or "").lower() for style in document.styles}
    blocks: list[str] = []
    for element in _outermost(document.element.body, {"p", "tr"}):
        if _name(element) == "p":
            style = element.find(f"{qn('w:pPr')}/{qn('w:pStyle')}")
            name = "" if style is None else names.get(style.get(qn("w:val")), "")
            mark = next((mark for pattern, mark in _MARKS if pattern.fullmatch(name)), "")
            blocks += [mark + one_line(text) if mark else text for text in _paragraph(element) if text.strip()]
    return "\n\n".join(blocks)


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _outermost(parent: Element, names: set[str]) -> Iterator[Element]:
    """Elements of these names, in order, through any wrappers such as links and content controls."""
    for child in parent:
        name = _name(child)
        if name in names:
            yield child
        elif name not in _LEFT_OUT:
            yield from _outermost(child, names)


def _blocks(parent: Element) -> Iterator[str]:
    for element in _outermost(parent, {"p", "tr"}):
        if _name(element) == "p":
            yield from _paragraph(element)
        else:
            yield from row_blocks([list(_blocks(cell)) for cell in _outermost(element, {"tc"})])


def _paragraph(paragraph: Element) -> Iterator[str]:
    """The paragraph's own text, then the text boxes anchored in it."""
    pieces: list[str] = []
    boxes: list[str] = []
    for element in _outermost(paragraph, {"t", "txbxContent", *_CHARACTERS}):
        name = _name(element)
        if name == "txbxContent":
            boxes += _blocks(element)
        else:
            pieces.append(_CHARACTERS.get(name) or element.text or "")
    yield "".join(pieces)
    yield from boxes
