"""Errors that a person reads. Each names the cause and the next step, in English and in Chinese."""

from youju.language import say


class YoujuError(Exception):
    def __init__(self, english: str, chinese: str) -> None:
        super().__init__(english, chinese)
        self.english = english
        self.chinese = chinese

    def __str__(self) -> str:
        return say(self.english, self.chinese)


class InvalidInput(YoujuError):
    """A question, option or file of settings that cannot be used as given."""


class NameTaken(InvalidInput):
    """An upload that would replace another."""


class UnreadableFile(YoujuError):
    """A file, or one row of it, that yields no text. The message leaves out the file's name."""


class EmptyFile(UnreadableFile):
    """A file that was read without fault and holds nothing."""


class MissingFolder(YoujuError):
    """A path to add that is absent, unreadable or suddenly empty."""


class UnknownSource(YoujuError):
    """A name that matches no source, or more than one."""


class LibraryUnavailable(YoujuError):
    """The library cannot be opened, read or written."""


class DamagedIndex(LibraryUnavailable):
    """The search index cannot be read. It can always be rebuilt."""


class ConnectionLost(LibraryUnavailable):
    """PostgreSQL does not answer. A transaction that was under way was kept whole or not at all."""


class SearchUnavailable(LibraryUnavailable):
    """OpenSearch does not answer, or refuses. What is written meanwhile is indexed later."""


class NotAllowed(YoujuError):
    """The person lacks the role for it."""


class MissingExtra(YoujuError):
    """A part of youju that is installed apart."""

    @classmethod
    def named(cls, extra: str) -> "MissingExtra":
        command = f'pip install "youju[{extra}]"'
        return cls(f"This needs an extra. Run: {command}", f"此功能须另行安装。请运行：{command}")


class UnknownEntity(YoujuError):
    """A name that matches no entity, or several equally."""

    candidates: tuple[object, ...] = ()
