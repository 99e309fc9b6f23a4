"""Plain text, and the one place where bytes become text."""

from charset_normalizer import from_bytes

from youju.ingest.readers import problems
from youju.ingest.readers.document import Document

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]


def decode(data: bytes) -> str:
    """The text without its byte order mark, line ends untouched. Raises `UnreadableFile` for binary data."""
    matches = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        # Many short samples take half the default's time, and still meet Chinese that follows pages of ASCII.
        steps=8,
        chunk_size=128,
        threshold=1.0,  # The default refuses classical Chinese for its dense punctuation and rare characters.
        preemptive_behaviour=False,  # A declared charset often outlives a conversion.
    )
    # The scores tie on a short text, and bytes are seldom valid UTF-8 by chance.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None or "\0" in (text := str(match)):
        raise problems.binary()
    return text.removeprefix("\ufeff")


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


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
