"""Plain text."""

from youju.ingest.readers import problems
from youju.ingest.readers.document import Document
from youju.text.encoding import decode, with_newlines


def text_in(data: bytes) -> str:
    text = with_newlines(decode(data))
    if not text or text.isspace():
        raise problems.empty()
    return text


def read_text(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return text_in(file.readall())


def read(path: str) -> Document:
    return Document(read_text(path), first_line=1)
