"""The one place where the bytes of a person's file become text."""

from youju.errors import InvalidInput, UnreadableFile

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]
_SHORT_BYTES = 1024


def decode(data: bytes) -> str:
    """The text without its byte order mark, line ends untouched. Raises `UnreadableFile` for binary data."""
    from charset_normalizer import from_bytes

    matches = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        # Many short samples take half the default's time, and still meet Chinese that follows pages of ASCII.
        steps=8,
        chunk_size=128,
        threshold=1.0,  # The default refuses classical Chinese for its dense punctuation and rare characters.
        preemptive_behaviour=False,  # A declared charset often outlives a conversion.
    )
    # The scores tie on a short text. Bytes are seldom valid UTF-8 by chance, but a few of GBK are often valid Big5.
    doubted = "cp950" if len(data) <= _SHORT_BYTES else ""
    match = min(
        matches,
        key=lambda one: ("utf_8" not in one.could_be_from_charset, one.chaos, -one.coherence, one.encoding == doubted),
        default=None,
    )
    if match is None or "\0" in (text := str(match)):
        raise UnreadableFile(
            "It is binary, or not valid text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252. Save it as UTF-8 text.",
            "这是二进制文件，或不是有效的 UTF-8、UTF-16、GB18030、Big5、Windows-1252 文本。请另存为 UTF-8 文本。",
        )
    return text.removeprefix("\ufeff")


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def text_of_file(data: bytes, shown: str) -> str:
    """For a file that a command cannot do without. Raises `InvalidInput`, which names it."""
    try:
        return with_newlines(decode(data))
    except UnreadableFile as problem:
        raise InvalidInput(f"{shown}: {problem.english}", f"{shown}：{problem.chinese}") from None
