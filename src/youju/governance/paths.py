"""The checkpoint for paths: where an agent may read and write, once every link is resolved."""

import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from youju.language import say
from youju.paths import as_text, is_within, on_disk

# core: refused, and no exemption can allow it. refuse: refused, unless an exemption covers this very action.
Outcome = Literal["allow", "confirm", "refuse", "core"]

_SECRET_NAME = re.compile(
    r"\.(?:ssh|gnupg|aws|azure|kube|docker|netrc|pgpass|npmrc|pypirc|git-credentials|password-store|claude(?:\.json)?|mcp\.json|hermes|dsh)"
    r"|\.env(?:rc|\..*)?|.*\.(?:env|pem|key|p12|pfx|kdbx|keystore)|id_(?:rsa|dsa|ecdsa|ed25519)|(?:keys|secrets?|credentials?)(?:\.(?:toml|json|ya?ml|txt))?"
    r"|\.\w*_history|\.git|\.config|gcloud"
)
_SYSTEM = (
    "/etc",
    "/proc",
    "/sys",
    "/dev",
    "/boot",
    "/run",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/usr",
    "/var/lib",
    "/var/log",
)
# Another program runs these by itself.
_RUN_BY_OTHERS = re.compile(
    r"\..*|.*\.(?:pth|desktop|service)|makefile|conftest\.py|setup\.py|package\.json|(?:claude|agents)\.md"
)


class Ruling(NamedTuple):
    outcome: Outcome
    reason: str = ""


ALLOWED = Ruling("allow")


def strictest(rulings: Sequence[Ruling]) -> Ruling:
    return max([ALLOWED, *rulings], key=lambda one: ("allow", "confirm", "refuse", "core").index(one.outcome))


class PathRules:
    def __init__(
        self, workspace: str, readable: Sequence[str], protected: Sequence[str], sources: Sequence[str]
    ) -> None:
        """`protected` can never be read or written. `sources` are the folders that the library follows."""
        self.workspace = os.path.realpath(workspace)
        self.readable = [os.path.realpath(os.path.expanduser(one)) for one in readable]
        self.protected = [os.path.realpath(one) for one in protected]
        self.sources = list(map(on_disk, sources))
        self.code = [os.path.realpath(one) for one in (os.path.dirname(os.path.dirname(__file__)), sys.prefix)]

    def resolved(self, path: str) -> str:
        return os.path.realpath(on_disk(os.path.join(as_text(self.workspace), as_text(os.path.expanduser(path)))))

    def is_secret(self, path: str) -> bool:
        # Some file systems ignore case, and Windows a dot or a space at the end of a name.
        below = os.path.relpath(path, self.workspace) if is_within(path, self.workspace) else path
        return any(is_within(path.casefold(), one.casefold()) for one in self.protected) or any(
            _SECRET_NAME.fullmatch(part.rstrip(". ").partition(":")[0]) for part in below.casefold().split(os.sep)
        )

    def to_read(self, path: str) -> Ruling:
        if self.is_secret(path) or _is_system(path, self.workspace):
            return Ruling("core", say(f"{path} is protected.", f"{path} 受保护，不可访问。"))
        if os.path.lexists(path) and not os.path.isdir(path) and not _is_plain(path):
            # A second name for a file may be a key's.
            return Ruling(
                "core", say(f"{path} is not a plain file with one name.", f"{path} 不是只有一个名字的普通文件。")
            )
        if not any(is_within(path, one) for one in (self.workspace, *self.readable)):
            return _outside(path)
        return ALLOWED

    def to_write(self, path: str) -> Ruling:
        rulings, exists = [self.to_read(path)], os.path.lexists(path)
        is_source = any(is_within(path, one) for one in self.sources)
        if any(is_within(path, one) for one in self.code) or (exists and is_source):
            rulings.append(
                Ruling("core", say(f"{path} belongs to youju or to the library.", f"{path} 属于有据程序或文库。"))
            )
        if not is_within(path, self.workspace):
            rulings.append(_outside(path))
        if exists:
            rulings.append(Ruling("confirm", say("It replaces a file.", "这会覆盖已有的文件。")))
        if is_source:
            rulings.append(
                Ruling("confirm", say("The library would take it for a source.", "文库会把它当作资料收入。"))
            )
        if any(map(_RUN_BY_OTHERS.fullmatch, os.path.relpath(path, self.workspace).casefold().split(os.sep))):
            rulings.append(
                Ruling("confirm", say("Another program may run this file.", "其他程序可能会自动运行这个文件。"))
            )
        return strictest(rulings)

    def secrets_within(self, folder: str) -> Iterator[str]:
        """What a sandbox must hide."""
        for top, folders, files in os.walk(folder):
            for name in [*folders, *files]:
                path = os.path.join(top, name)
                if not os.path.islink(path) and (self.is_secret(path) or (name in files and not _is_plain(path))):
                    yield path
                    folders[:] = [one for one in folders if one != name]


def _is_plain(path: str) -> bool:
    status = os.lstat(path)
    return stat.S_ISREG(status.st_mode) and status.st_nlink == 1


def _is_system(path: str, workspace: str) -> bool:
    """A workspace may lie deep in such a folder, as /usr/src/app does."""
    return any(
        is_within(path, one) and not (is_within(path, workspace) and is_within(os.path.dirname(workspace), one))
        for one in _SYSTEM
    )


def _outside(path: str) -> Ruling:
    return Ruling("refuse", say(f"{path} is outside the workspace.", f"{path} 不在工作区之内。"))
