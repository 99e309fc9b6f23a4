"""One spelling for each path, so that paths can be stored and compared as text."""

import os

from youju.errors import InvalidInput


def absolute(path: str | os.PathLike[str]) -> str:
    named = os.fspath(path)
    if not named or "\0" in named or printable(named) != named:
        raise InvalidInput(
            f"{named!r} is not a usable path. Name a file or folder whose name is valid Unicode.",
            f"{named!r} 不是可用的路径。请指定一个名称为有效 Unicode 的文件或文件夹。",
        )
    # A link to a folder is that folder, but a link to a file keeps the name and suffix that the user sees.
    named = os.path.abspath(os.path.expanduser(named))
    if os.path.isfile(named):
        return os.path.join(os.path.realpath(os.path.dirname(named)), os.path.basename(named))
    return os.path.realpath(named)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def printable(path: str) -> str:
    return path.encode(errors="replace").decode()
