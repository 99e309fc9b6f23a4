"""PDF: the text layer, page by page."""

import threading
from contextlib import closing

import pypdfium2

from youju.ingest.readers import problems
from youju.ingest.readers.document import Document
from youju.ingest.readers.layout import paged
from youju.ingest.readers.metadata import metadata_of, real_author, real_title
from youju.ingest.readers.pdf_flow import flowed
from youju.ingest.readers.pdf_lines import NOT_TEXT, Line, lines_of

_PDFIUM = threading.Lock()  # PDFium must not run in two threads at once, even on different files.
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)


def read(path: str) -> Document:
    # Opened here, so that a fault of the system is reported as one.
    with open(path, "rb") as file, _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            raise problems.encrypted() if error.err_code in _LOCKED else problems.corrupt() from None
        with closing(pdf):
            pages = [_lines(pdf, number) for number in range(len(pdf))]
            title, author = _property(pdf, "Title"), _property(pdf, "Author")
    text, starts = paged(flowed(pages), between="")
    return Document(text, real_title(title), metadata=metadata_of({"author": real_author(author)}), pages=starts)


def _property(pdf: pypdfium2.PdfDocument, name: str) -> str:
    try:
        return NOT_TEXT.sub("", pdf.get_metadata_value(name))
    except UnicodeDecodeError:  # A garbled property is no reason to lose the text.
        return ""


def _lines(pdf: pypdfium2.PdfDocument, number: int) -> list[Line]:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
        return lines_of(layer)
