"""The package that a DOCX or PPTX file is: XML parts in a zip archive, joined by typed links (ECMA-376, part 2)."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from youju.ingest.readers import problems
from youju.ingest.readers.archives import check_archive

_NO_MEMORY = 2  # libxml2's code, which lxml reports as a fault of the syntax.


def name_of(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


class Part:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive = archive
        self._name = name

    @cached_property
    def xml(self) -> etree._Element:
        try:
            return etree.fromstring(self._archive.read(self._name), etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise MemoryError if error.code == _NO_MEMORY else error from None  # type: ignore[attr-defined]

    def linked(self, kind: str) -> dict[str, "Part"]:
        """By the link's id. `kind` is the last word of its type."""
        folder, file = posixpath.split(self._name)
        links = posixpath.join(folder, "_rels", f"{file}.rels")
        if links not in self._archive.NameToInfo:
            return {}
        names = {
            link.get("Id", ""): posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
            for link in Part(self._archive, links).xml
            if link.get("Type", "").endswith(f"/{kind}")
        }
        # Writers differ on whether a name in the archive is percent-encoded.
        held = self._archive.NameToInfo
        return {id_: Part(self._archive, name if name in held else unquote(name)) for id_, name in names.items()}


@contextmanager
def opened(path: str, root: str) -> Iterator[tuple[Part, dict[str, str | None]]]:
    """The main part, whose root element must be named `root`, and the properties, such as title and creator."""
    check_archive(path)
    with ZipFile(path) as archive:
        package = Part(archive, "")
        main = next(iter(package.linked("officeDocument").values()), None)
        if main is None or name_of(main.xml) != root:
            raise problems.corrupt()
        yield main, {name_of(one): one.text for part in package.linked("core-properties").values() for one in part.xml}
