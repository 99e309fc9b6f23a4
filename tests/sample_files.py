"""Build small files of each format for tests."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject, NumberObject


def written(path: Path, content: str | bytes) -> str:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


Placed = tuple[float, float, float, str]  # x, y, the type's size and the text.


def pdf(pages: Sequence[str | Sequence[Placed]], *, title: str = "", password: str | None = None) -> bytes:
    """A PDF whose font maps one byte to each character used. An empty password locks it for its owner only.

    Chinese characters are one em wide, and the others 0.6. A tab leaves a hole of that width.
    """
    placed = [lines_from(760, page) if isinstance(page, str) else page for page in pages]
    characters = sorted({character for page in placed for *_, text in page for character in text})
    spare = iter(range(128, 256))
    codes = {character: ord(character) if character.isascii() else next(spare) for character in characters}
    pairs = " ".join(f"<{code:02x}> <{character.encode('utf-16-be').hex()}>" for character, code in codes.items())
    wide = {code for character, code in codes.items() if "\u2e80" <= character < "\ufb00" or character >= "\uff00"}
    writer = PdfWriter()
    font = _dictionary(
        Type=NameObject("/Font"),
        Subtype=NameObject("/Type1"),
        BaseFont=NameObject("/Courier"),
        Encoding=_dictionary(Differences=ArrayObject([NumberObject(128), *[NameObject("/x")] * 128])),
        FirstChar=NumberObject(0),
        LastChar=NumberObject(255),
        Widths=ArrayObject(NumberObject(1000 if code in wide else 600) for code in range(256)),
        ToUnicode=writer._add_object(
            _stream(f"1 begincodespacerange <00> <ff> endcodespacerange {len(codes)} beginbfchar {pairs} endbfchar")
        ),
    )
    for texts in placed:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = _dictionary(Font=_dictionary(F=font))
        shown = (f"BT /F {size} Tf {x} {y} Td [{_runs(text, codes)}] TJ ET" for x, y, size, text in texts)
        page.replace_contents(_stream(" ".join(shown)))
    writer.add_metadata({"/Title": title})
    if password is not None:
        writer.encrypt(password, "owner")
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def _runs(text: str, codes: Mapping[str, int]) -> str:
    return " -600 ".join(f"<{bytes(map(codes.__getitem__, run)).hex()}>" for run in text.split("\t"))


def lines_from(y: float, text: str, *, x: float = 40) -> list[Placed]:
    return [(x, y - 14 * number, 10, line) for number, line in enumerate(text.splitlines())]


def _dictionary(**entries: object) -> DictionaryObject:
    return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})


def _stream(content: str) -> DecodedStreamObject:
    stream = DecodedStreamObject()
    stream.set_data(content.encode())
    return stream


def epub(chapters: Mapping[str, str], *, encrypted: str = "") -> bytes:
    """The spine has the chapters in the order given; the manifest and the archive have them sorted."""
    items = "".join(
        f'<item id="{name}" href="text/{name}%20.xhtml" media-type="application/xhtml+xml"/>'
        for name in sorted(chapters)
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    members = {
        "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
        '<rootfiles><rootfile full-path="book/package.opf"/></rootfiles></container>',
        "book/package.opf": '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        "<metadata><dc:title>高僧傳</dc:title><dc:creator>慧皎</dc:creator></metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    for name in sorted(chapters):
        members[f"book/text/{name} .xhtml"] = (
            '<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml">'
            f'<head><title/><script src="a.js"/></head><body>{chapters[name]}</body></html>'
        )
    if encrypted:
        members["META-INF/encryption.xml"] = f'<encryption><CipherReference URI="{encrypted}"/></encryption>'
    return zipped(members)
