"""PDF: the text layer, page by page, with its lines as they are printed."""

import re
import threading
import unicodedata
from collections import Counter
from contextlib import closing

import pypdfium2

from youju.ingest.readers import problems
from youju.ingest.readers.document import Document
from youju.ingest.readers.layout import UNSPACED, paged
from youju.ingest.readers.metadata import metadata_of, real_author, real_title
from youju.text.encoding import with_newlines

_PDFIUM = threading.Lock()  # PDFium must not run in two threads at once, even on different files.
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# Ligatures, and the radicals that fonts give for the characters of the same shape (⼈ for 人).
_GLYPH_FORMS = re.compile("[\ufb00-\ufb06\u2e80-\u2fd5]")
# Radicals that Unicode does not map to their characters.
_RADICALS = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳", "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟"
)
_NOT_TEXT = re.compile("[\0-\x08\x0b-\x1f\xad\ud800-\udfff\ufeff\uffff]")
# PDFium joins a line that ends in a hyphen to the next, and leaves U+FFFE in the hyphen's place.
_LINE_END_HYPHEN = re.compile(r"([^\W\u3000-\U0010ffff]{0,40}+)\ufffe([^\W\u3000-\U0010ffff]{0,40})")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{UNSPACED}]) +(?=[{UNSPACED}“”])|(?<=[“”]) +(?=[{UNSPACED}])")
_NUMBER_LINE = r"[-–—·第 ]*(?:Page )?(\d{1,4})(?: ?(?:/|of) ?\d+)?[-–—·页頁 ]*"
_LONE_NUMBER = re.compile(rf"\A{_NUMBER_LINE}\n|\n{_NUMBER_LINE}\Z")


def read(path: str) -> Document:
    # Opened here, so that a fault of the system is reported as one.
    with open(path, "rb") as file, _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(file)
        except pypdfium2.PdfiumError as error:
            raise problems.encrypted() if error.err_code in _LOCKED else problems.corrupt() from None
        with closing(pdf):
            pages = [_page_text(pdf, number) for number in range(len(pdf))]
            title, author = _property(pdf, "Title"), _property(pdf, "Author")
    pages = _without_page_numbers(pages)
    words = _unbroken_words(" ".join(pages))
    # A sentence often runs on to the next page, so pages are parted like lines.
    text, starts = paged((_without_hyphenation(page, words) for page in pages), between="\n")
    return Document(text, real_title(title), metadata=metadata_of({"author": real_author(author)}), pages=starts)


def _property(pdf: pypdfium2.PdfDocument, name: str) -> str:
    try:
        return _NOT_TEXT.sub("", pdf.get_metadata_value(name))
    except UnicodeDecodeError:  # A garbled property is no reason to lose the text.
        return ""


def _page_text(pdf: pypdfium2.PdfDocument, number: int) -> str:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
        text = _NOT_TEXT.sub("", with_newlines(layer.get_text_range()).replace("\x02", "\ufffe"))
    text = _GLYPH_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]).translate(_RADICALS), text)
    text = _SPACE_IN_CHINESE.sub("", text.replace("\xa0", " "))
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()


def _without_page_numbers(pages: list[str]) -> list[str]:
    """A number alone on a first or last line is the page's if it keeps step with another page's."""
    found = [(at, match) for at, page in enumerate(pages) for match in _LONE_NUMBER.finditer(page)]
    offsets = Counter(int(match[1] or match[2]) - at for at, match in found)
    kept = list(pages)
    for at, match in reversed(found):
        if offsets[int(match[1] or match[2]) - at] > 1:
            kept[at] = kept[at][: match.start()] + kept[at][match.end() :]
    return kept


def _unbroken_words(text: str) -> set[str]:
    """Words and hyphenated pairs that stand within a line: the document's own dictionary."""
    if "\ufffe" not in text:
        return set()
    text = _LINE_END_HYPHEN.sub(" ", text).lower()
    return {*re.findall(r"\w+", text), *re.findall(r"\b(?=(\w++-\w+))", text)}


def _without_hyphenation(text: str, words: set[str]) -> str:
    def mend(match: re.Match[str]) -> str:
        first, second = match.groups()
        return f"{first}-{second}" if _is_compound(first, second, words) else first + second

    return _LINE_END_HYPHEN.sub(mend, text) if "\ufffe" in text else text


def _is_compound(first: str, second: str, words: set[str]) -> bool:
    """Whether the hyphen is part of the spelling, as in well-known, Sino-Tibetan and GPT-4."""
    if not (first + second).isalpha() or (second[:1].isupper() and not first.isupper()):
        return True
    first, second = first.lower(), second.lower()
    if first + second in words:
        return False
    return f"{first}-{second}" in words or all(len(part) > 3 and part in words for part in (first, second))
