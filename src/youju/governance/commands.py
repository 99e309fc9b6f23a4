"""The checkpoint for commands. Only a few, with a few options, are known to be harmless."""

import os
import re
import shlex
from collections.abc import Sequence

from youju.governance.paths import ALLOWED, PathRules, Ruling, strictest
from youju.language import say

SEARCH_PATH = os.pathsep.join(("/usr/local/bin", "/usr/bin", "/bin")) if os.name == "posix" else os.defpath

# The options that neither write, nor run a program, nor read a file that is not named, nor enter a folder.
_HARMLESS = {
    "ls": "-[1alhtrS]+",
    "cat": "-n",
    "head": r"-[nc]?\d*",
    "tail": r"-[nc]?\d*",
    "wc": "-[lwcm]+",
    "grep": "-[icnvwxlohFE]+",
    "sort": "-[nruf]+",
    "cut": "-[dfc].{0,20}",
    "echo": "-n",
    "pwd": "",
}
# These would let the agent raise its rights, approve itself, or get a shell.
_NEVER = re.compile(
    r"sudo|su|doas|pkexec|youju|(?:ba|z|da|k|c|tc|fi|a)?sh|busybox|cmd|powershell|pwsh|env|printenv|xargs|eval|exec|nohup|setsid|nsenter|unshare"
    r"|bwrap|chroot|mkfs.*|dd|fdisk|u?mount|shutdown|reboot|halt|poweroff|systemctl|crontab|at|passwd|chown|kill(?:all)?|pkill"
)
_NOT_WITHOUT_EXEMPTION = re.compile(
    "curl|wget|ssh|scp|sftp|rsync|ftp|telnet|nc|ncat|socat|docker|podman|shred|ln|chmod"
)
_SHELL_WORD = re.compile(r"\d?[<>|&;]+.*|.*(?:\$\(|`).*", re.DOTALL)


def words_of(command: object) -> list[str]:
    """Raises ValueError for anything that is no command."""
    words = shlex.split(command) if isinstance(command, str) else command
    if not (isinstance(words, list) and words and all(isinstance(one, str) and "\0" not in one for one in words)):
        raise ValueError(command)
    return words


def rule_on(words: list[str], paths: PathRules, harmless: Sequence[str]) -> Ruling:
    name = os.path.basename(words[0]).casefold().removesuffix(".exe")
    target = os.path.basename(paths.resolved(words[0])).casefold() if os.sep in words[0] else name
    if (
        _NEVER.fullmatch(name)
        or _NEVER.fullmatch(target)
        or any(re.fullmatch(r"(?:-m)?youju(?:\.\w+)*", one) for one in words[1:])
    ):
        return Ruling("core", say(f"{words[0]} is never run.", f"不会运行 {words[0]}。"))
    if any(map(_SHELL_WORD.fullmatch, words)):
        return Ruling(
            "core",
            say(
                "There is no shell: no pipes, redirection or substitution.",
                "命令不经过 shell，不能使用管道、重定向或替换。",
            ),
        )
    options = [one for one in words[1:] if one.startswith("-")]
    is_trusted = only_reads(words) or shlex.join(words) in harmless
    named = [one for one in words[1:] if one not in options] + [
        re.sub(r"^--[\w-]+=|^-\w", "", one) for one in options if re.search("[=/]", one)
    ]
    rulings = (
        []
        if words[0] == "echo"
        else [(paths.to_read if is_trusted else paths.to_write)(paths.resolved(one)) for one in named]
    )
    # For a command that is not harmless, its own confirmation covers the files that it may change.
    rulings = [one for one in rulings if one.outcome != "confirm"]
    if _NOT_WITHOUT_EXEMPTION.fullmatch(name) or (
        name == "rm" and any(re.match(r"-\w*[rR]|--rec", one) for one in options)
    ):
        rulings.append(Ruling("refuse", say(f"The rules forbid {words[0]}.", f"规则禁止运行 {words[0]}。")))
    return strictest(
        [
            *rulings,
            ALLOWED
            if is_trusted
            else Ruling("confirm", say("It is not known to be harmless.", "无法确定这条命令无害。")),
        ]
    )


def only_reads(words: list[str]) -> bool:
    return words[0] in _HARMLESS and all(
        re.fullmatch(_HARMLESS[words[0]], one) for one in words[1:] if one.startswith("-")
    )
