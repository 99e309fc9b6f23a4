"""EPUB: the chapters in the order of the spine."""

import posixpath
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from youju.ingest.readers import html, problems
from youju.ingest.readers.archives import check_archive
from youju.ingest.readers.document import Document
from youju.ingest.readers.layout import joined
from youju.ingest.readers.metadata import metadata_of, real_author, real_title
from youju.text.encoding import decode, with_newlines

_ENCRYPTION = "META-INF/encryption.xml"


def read(path: str) -> Document:
    check_archive(path)
    with ZipFile(path) as book:
        package_name = _xml(book, "META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path", "")
        package = _xml(book, package_name)
        chapters = _chapters(package, posixpath.dirname(package_name))
        # Books without DRM list their obfuscated fonts here too, so only the chapters count.
        if _encrypted_names(book).intersection(chapters):
            raise problems.encrypted()
        sources = (with_newlines(decode(book.read(name))) for name in chapters)
        text = joined(html.parse(source).text for source in sources if source.strip())
    fields = {
        "author": [real_author(creator.text) for creator in package.findall(".//{*}creator")],
        "date": package.findtext(".//{*}date"),
    }
    return Document(text, real_title(package.findtext(".//{*}title")), metadata=metadata_of(fields))


def _xml(book: ZipFile, name: str) -> etree._Element:
    return etree.fromstring(book.read(name), etree.XMLParser(resolve_entities=False, recover=True))


def _chapters(package: etree._Element, folder: str) -> list[str]:
    names = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in package.findall(".//{*}item")
        if not item.get("media-type", "").startswith("image/")
    }
    spine = [reference.get("idref") for reference in package.findall(".//{*}itemref")]
    return list(dict.fromkeys(names[item] for item in spine if item in names))


def _encrypted_names(book: ZipFile) -> set[str]:
    if _ENCRYPTION not in book.namelist():
        return set()
    return {unquote(cipher.get("URI", "")) for cipher in _xml(book, _ENCRYPTION).findall(".//{*}CipherReference")}
