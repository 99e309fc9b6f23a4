"""PPTX: each slide as a page, with its title first and the speaker's notes last."""

from collections.abc import Iterable, Iterator

from lxml.etree import _Element as Element

from youju.ingest.readers.document import Document
from youju.ingest.readers.grid import Cell, span_of, table_blocks
from youju.ingest.readers.layout import joined, lowered, one_line, paged, raised, run_together, struck
from youju.ingest.readers.metadata import metadata_of, real_author, real_title
from youju.ingest.readers.office import Part, name_of, opened

_TITLES = ("title", "ctrTitle")
_TRUE = ("1", "true")
_ON_EVERY_SLIDE = ("sldNum", "dt", "ftr")


def read(path: str) -> Document:
    with opened(path, "presentation") as (deck, properties):
        parts = deck.linked("slide")
        # Of an entry's two ids, the link's is the one with a namespace.
        entries = deck.xml.iterfind("{*}sldIdLst/{*}sldId")
        slides = [parts[str(id_)] for entry in entries for name, id_ in entry.items() if str(name).endswith("}id")]
        text, starts = paged((joined(_slide_blocks(slide)) for slide in slides), between="\n\n")
        # The properties often keep the title of the template, so the first slide's comes first.
        cover = [shape for slide in slides[:1] for shape in _shapes(slide) if _role(shape) in _TITLES]
    title = one_line(" ".join(_blocks(cover[:1]))) or real_title(properties.get("title"))
    return Document(text, title, metadata=metadata_of({"author": real_author(properties.get("creator"))}), pages=starts)


def _shapes(part: Part) -> list[Element]:
    return part.xml.findall("{*}cSld/{*}spTree/*")


def _role(shape: Element) -> str:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "")


def _slide_blocks(slide: Part) -> Iterator[str]:
    yield from _blocks(sorted(_shapes(slide), key=lambda shape: _role(shape) not in _TITLES))
    for notes in slide.linked("notesSlide").values():
        yield from _blocks(shape for shape in _shapes(notes) if _role(shape) == "body")


def _blocks(shapes: Iterable[Element]) -> Iterator[str]:
    for shape in shapes:
        name = name_of(shape)
        if name == "grpSp":
            yield from _blocks(shape)
        elif name == "graphicFrame":
            yield from table_blocks([list(_cells(row)) for row in shape.iterfind(".//{*}tr")])
        elif name == "sp" and _role(shape) not in _ON_EVERY_SLIDE:
            yield from _paragraphs(shape)


def _cells(row: Element) -> Iterator[Cell]:
    for cell in row.iterfind("{*}tc"):
        if cell.get("hMerge") not in _TRUE:
            text = one_line("\n".join(_paragraphs(cell)))
            yield Cell([text], span_of(cell.get("gridSpan")), is_continued=cell.get("vMerge") in _TRUE)


def _paragraphs(holder: Element) -> Iterator[str]:
    for paragraph in holder.iterfind("{*}txBody/{*}p"):
        pieces = [""]
        for one in paragraph.iter("{*}t", "{*}br"):
            pieces.append("\n" if name_of(one) == "br" else _text(one, after=pieces[-1]))
        yield run_together(pieces)


def _text(element: Element, *, after: str) -> str:
    text = element.text or ""
    style = next((dict(one.items()) for one in element.itersiblings("{*}rPr", preceding=True)), {})
    if style.get("strike", "noStrike") != "noStrike":
        return struck(text)
    baseline = style.get("baseline", "")
    if baseline[:1] in ("", "0"):
        return text
    return lowered(text, after=after) if baseline[0] == "-" else raised(text)
