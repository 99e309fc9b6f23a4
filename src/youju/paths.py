"""One spelling for each path, so that paths can be stored and compared as text."""

import os
import re
import sys

from youju.errors import InvalidInput

# Where this holds, a name is the same as text and on disk.
IS_UTF_8 = sys.getfilesystemencoding() == "utf-8"
# Two bytes of GBK or Big5 are often valid UTF-8 by chance, but seldom spell a wide character or a Latin word.
_MEANT_AS_UTF_8 = "[^\0-\u07ff]|[A-Za-z][À-ɏ]|[À-ɏ][A-Za-z]"


def locale_encoding() -> str:
    """The terminal's. The C locale says nothing about bytes outside ASCII, which are then taken for UTF-8."""
    import codecs
    import locale

    name = codecs.lookup(locale.getencoding()).name
    return "utf-8" if name == "ascii" or sys.platform in ("win32", "darwin") else name


def respelt(argument: str) -> str:
    """Arguments are decoded by the C library, whose GBK and Big5 have characters that Python cannot encode again."""
    if IS_UTF_8 or argument.isascii():
        return argument
    import ctypes

    encode = ctypes.pythonapi.Py_EncodeLocale
    encode.restype = ctypes.c_char_p
    return os.fsdecode(encode(ctypes.c_wchar_p(argument), None) or argument)


def as_text(spelt: str) -> str:
    """What a path or an argument from the system says, whether it is in UTF-8 or in the locale's encoding."""
    if spelt.isascii() or (IS_UTF_8 and printable(spelt) == spelt):
        return spelt
    return os.sep.join(map(_name_as_text, spelt.split(os.sep)))


def _name_as_text(name: str) -> str:
    try:
        data = os.fsencode(name)
    except UnicodeError:
        return name
    text = data.decode(errors="surrogateescape")
    if printable(text) == text and (IS_UTF_8 or re.search(_MEANT_AS_UTF_8, text)):
        return text
    return data.decode(locale_encoding(), "surrogateescape")


def _in_utf_8(text: str) -> str:
    """The system's spelling of a name that must be the same bytes in every locale."""
    return text if IS_UTF_8 else os.fsdecode(text.encode(errors="surrogateescape"))


def on_disk(text: str, *, new_in_utf_8: bool = False) -> str:
    """The reverse of `as_text`: each name as it exists. A new one is in the locale's encoding, if that can hold it."""
    if text.isascii() or printable(text) != text or (IS_UTF_8 and locale_encoding() == "utf-8"):
        return text
    folder, name = os.path.split(text)
    folder = on_disk(folder, new_in_utf_8=new_in_utf_8)
    spellings = [os.path.join(folder, _in_utf_8(name))]
    try:
        spellings.insert(new_in_utf_8, os.path.join(folder, os.fsdecode(name.encode(locale_encoding()))))
    except UnicodeError:
        return spellings[0]
    return next(filter(os.path.lexists, spellings), spellings[0])


def stored_path(path: str | os.PathLike[str]) -> str:
    """As a library holds it: the same in every locale."""
    return as_text(absolute(path))


def absolute(path: str | os.PathLike[str]) -> str:
    """As the system spells it."""
    named = as_text(os.fspath(path))
    if not named or "\0" in named or printable(named) != named:
        raise InvalidInput(
            f"{named!r} is not a usable path. Name a file or folder whose name is valid Unicode.",
            f"{named!r} 不是可用的路径。请指定一个名称为有效 Unicode 的文件或文件夹。",
        )
    # A link to a folder is that folder, but a link to a file keeps the name and suffix that the user sees.
    named = on_disk(as_text(os.path.abspath(os.path.expanduser(on_disk(named)))))
    if os.path.isfile(named):
        return os.path.join(os.path.realpath(os.path.dirname(named)), os.path.basename(named))
    return os.path.realpath(named)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def printable(text: str) -> str:
    """With ? for each lone surrogate, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()
