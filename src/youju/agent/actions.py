"""Turn a planned step into the exact call: results filled in, paths resolved and wording checked."""

import re
from collections.abc import Callable

from youju.agent import citing
from youju.agent.planning import REFERENCE
from youju.agent.record import Event, Record
from youju.agent.thinking import own_words
from youju.agent.tools import OUTWARD, Action, cut_mark
from youju.errors import InvalidInput
from youju.evidence.verify import Verdict
from youju.governance.output import OutputFilter
from youju.governance.paths import PathRules
from youju.settings import OWN_OUTPUT_MARK

_LONGEST_FILLED = 1_000_000
_STEERING = ("path", "command")


class Actions:
    def __init__(
        self, record: Record, paths: PathRules, output: OutputFilter, verify: Callable[[str], Verdict]
    ) -> None:
        self._record = record
        self._paths = paths
        self._output = output
        self._verify = verify

    def of(self, step: Event, used: dict[int, Event]) -> Action:
        args, tool = dict(step["args"]), step["tool"]
        is_steered = any(
            REFERENCE.search(str(value)) for name, value in args.items() if name in _STEERING or tool in OUTWARD
        )
        if any(one["text"].endswith(cut_mark()) for one in used.values()):
            raise InvalidInput(
                "Not done: the text that it uses was too long to read whole. Split the file, or use a command.",
                "未执行：所用的文字过长，没有读全。请拆分文件，或改用命令。",
            )
        if sum(len(used[int(one)]["text"]) for one in REFERENCE.findall(str(args))) > _LONGEST_FILLED:
            raise InvalidInput("Not done: it is over a million characters.", "未执行：内容超过一百万字。")
        if tool == "write_file":
            args["content"] = self._wording(args["path"], args["content"])
        for name, value in args.items():
            # The note on whose words they are would spoil a table or a program.
            is_value = name != "content" or (tool == "write_file" and not citing.is_prose(args["path"]))
            args[name] = (
                [_filled(one, used, is_value=True).strip() for one in value]
                if name == "command"
                else _filled(value, used, is_value=is_value)
            )
        if "content" in args:
            args["content"] = self._output(args["content"])
        if "path" in args:
            args["path"] = self._paths.resolved(args["path"].strip())
        return Action(tool, args, is_steered)

    def _wording(self, path: str, content: str) -> str:
        """The plan's own words in a file. Where the task draws on the library, they must pass the checker."""
        if not any(one.get("tool") in citing.TOOLS for one in self._record.steps):
            return citing.uncited(content, self._record.events[0]["input"]) if citing.is_prose(path) else content
        parts = REFERENCE.split(content)
        checked = [citing.checked_wording(part, self._verify) for part in parts[::2]]
        if any(withheld for _, withheld in checked) and not (parts[1:] and citing.is_prose(path)):
            raise InvalidInput(
                "Not written: the library does not support what the model planned to write.",
                "未写入：模型打算写的内容在文库中没有依据。",
            )
        parts[::2] = [text for text, _ in checked]
        parts[1::2] = [f"{{{{{number}}}}}" for number in parts[1::2]]
        # The mark keeps a brief from being read back as evidence for itself.
        return f"{OWN_OUTPUT_MARK}\n" * citing.is_prose(path) + "".join(parts)


def _filled(text: str, used: dict[int, Event], *, is_value: bool) -> str:
    """In one pass, so that a result which itself holds {{1}} is not filled again."""

    def result(found: re.Match[str]) -> str:
        said: str = used[int(found[1])]["text"]
        return said.replace(f"{own_words()}\n", "") if is_value else said

    return REFERENCE.sub(result, text)
