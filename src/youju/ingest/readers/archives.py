"""Checks on the zip archives that DOCX, PPTX, XLSX and EPUB files are, made before anything is unpacked."""

import mmap
import zipfile

from youju import settings
from youju.ingest.readers import problems

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# Office wraps a protected file in the container of its old formats. The names of the streams tell the two apart.
_OLD_STREAMS = [f"{name}\0".encode("utf-16-le") for name in ("WordDocument", "Workbook", "PowerPoint Document")]
_PASSWORD_FLAG = 1


def check_archive(path: str) -> None:
    if unpacked_bytes(path) > settings.MAX_UNPACKED_BYTES:
        raise problems.too_large_unpacked()


@problems.explained()
def unpacked_bytes(path: str) -> int:
    """Raises `UnreadableFile` unless it is an archive that needs no password."""
    with open(path, "rb") as file:
        if file.read(len(_OLE_SIGNATURE)) == _OLE_SIGNATURE:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                is_old = any(content.find(name) >= 0 for name in _OLD_STREAMS)
            raise problems.old_office() if is_old else problems.encrypted()
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
    if any(member.flag_bits & _PASSWORD_FLAG for member in members):
        raise problems.encrypted()
    return sum(member.file_size for member in members)
