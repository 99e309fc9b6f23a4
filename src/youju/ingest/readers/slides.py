"""PPTX: each slide as a page, with its title first and the speaker's notes last."""

from collections.abc import Iterable, Iterator

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.slide import Slide
from pptx.text.text import TextFrame

from youju.ingest.readers.archives import check_archive
from youju.ingest.readers.document import Document
from youju.ingest.readers.layout import joined, one_line, paged, row_line
from youju.ingest.readers.metadata import metadata_of, real_author, real_title

_ON_EVERY_SLIDE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER)


def read(path: str) -> Document:
    check_archive(path)
    deck = pptx.Presentation(path)
    slides = list(deck.slides)
    text, starts = paged((joined(_slide_blocks(slide)) for slide in slides), between="\n\n")
    properties = deck.core_properties
    # The properties often keep the title of the template, so the first slide's comes first.
    cover = slides[0].shapes.title if slides else None
    title = one_line(" ".join(_blocks([cover]))) if cover is not None else ""
    metadata = metadata_of({"author": real_author(properties.author)})
    return Document(text, title or real_title(properties.title), metadata=metadata, pages=starts)


def _slide_blocks(slide: Slide) -> Iterator[str]:
    title = slide.shapes.title
    yield from _blocks(sorted(slide.shapes, key=lambda shape: shape != title))
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
        yield from _paragraphs(notes)


def _blocks(shapes: Iterable[BaseShape]) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _blocks(shape.shapes)
        elif isinstance(shape, GraphicFrame) and shape.has_table:
            yield from (row_line(cell.text for cell in row.cells) for row in shape.table.rows)
        elif isinstance(shape, Shape) and not _is_on_every_slide(shape):
            yield from _paragraphs(shape.text_frame)


def _is_on_every_slide(shape: Shape) -> bool:
    return shape.is_placeholder and shape.placeholder_format.type in _ON_EVERY_SLIDE


def _paragraphs(frame: TextFrame) -> list[str]:
    return [paragraph.text.replace("\v", "\n") for paragraph in frame.paragraphs]
