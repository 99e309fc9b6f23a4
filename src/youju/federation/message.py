"""The protocol's one sentence: [主体] 激活 [维度组合] [用引导 "元词"] 任务：<描述>."""

import re
from dataclasses import dataclass
from typing import Literal

from youju.errors import InvalidInput
from youju.language import Language, current_language
from youju.search.query import checked

Subject = Literal["self", "agent", "any", "all"]

AGENT_ID = r"[\w.-]{1,40}"
_SUBJECTS: dict[Subject, tuple[str, ...]] = {
    "agent": ("智能体：", "AGENT:", "智能體："),
    "self": ("我", "ME", "SELF", "I"),
    "any": ("任意", "ANY"),
    "all": ("所有", "ALL"),
}
_ACTIVATE = r"(?:激活|ACTIVATE\b|WITH(?=\s*维度))"
_GUIDED = r"(?:用引[导導]|\bWITH)\s*(?=[\"＂“「])"
_TASK = r"(?:任[务務]|\bTASK)\s*[:：]"
_OPEN, _CLOSE = r"[\[［【]?\s*", r"\s*[\]］】]?"
_AND = "[+＋,，、]"


@dataclass(frozen=True)
class Message:
    subject: Subject
    task: str
    dimensions: tuple[str, ...] = ()
    guidance: str = ""
    agent: str = ""  # With the subject "agent".

    def printed(self, language: Language | None = None) -> str:
        is_english = (language or current_language()) == "en"
        activate, guided, task = ("ACTIVATE", "WITH", "TASK: ") if is_english else ("激活", "用引导", "任务：")
        quoted = re.sub(r'["\\]', r"\\\g<0>", self.guidance)
        parts = [_SUBJECTS[self.subject][is_english] + self.agent, activate, "+".join(self.dimensions)]
        return " ".join(filter(None, [*parts, quoted and f'{guided} "{quoted}"', task + self.task]))


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*+(?:{pattern})", re.IGNORECASE | re.DOTALL).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def need(self, pattern: str, english: str, chinese: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        self.take("")
        place = f"{self.text[max(self.at - 20, 0) : self.at]}▶{self.text[self.at : self.at + 20]}"
        raise InvalidInput(
            f"Expected {english} at character {self.at + 1}: {place}",
            f"第 {self.at + 1} 个字符处应为{chinese}：{place}",
        )


def is_meant_as_message(text: str) -> bool:
    """Whether a fault in it should be pointed out, and not taken for plain language."""
    opening = rf"\s*{_OPEN}(?:(?:智能[体體]|AGENT)\s*[:：]|(?:我|任意|所有|ME|SELF|ANY|ALL){_CLOSE}\s*{_ACTIVATE})"
    return bool(re.match(opening, text, re.IGNORECASE) or re.search(f"{_ACTIVATE}.*{_TASK}", text, re.IGNORECASE))


def parse(text: str) -> Message:
    reader, agent, guidance = _Reader(checked(text)), "", ""
    reader.take(_OPEN)
    subjects = "|".join(
        f"(?P<{subject}>{'|'.join(re.sub('[:：]', '[ ]*[:：]', word) for word in words)})"
        for subject, words in _SUBJECTS.items()
    )
    found = reader.need(subjects, "ME, AGENT:ID, ANY or ALL", "主体（我、智能体：标识、任意或所有）")
    subject = next(one for one in _SUBJECTS if found[one])
    if subject == "agent":
        spaced, joined = rf"{AGENT_ID}(?={_CLOSE}\s+{_ACTIVATE})", rf"{AGENT_ID}?(?=激活)"
        agent = reader.need(f"{spaced}|{joined}|{AGENT_ID}", "an agent's id", "智能体的标识")[0].strip()
    reader.take(_CLOSE)
    reader.need(_ACTIVATE, "ACTIVATE", "“激活”")
    dimensions = _dimensions(reader)
    if reader.take(_OPEN + _GUIDED):
        quoted = reader.need(
            r'"((?:[^"\\]|\\.)*)"|[“＂]([^”＂]*)[”＂]|「([^」]*)」', "words within quotation marks", "成对引号中的元词"
        )
        guidance = re.sub(r'\\(["\\])', r"\1", quoted[1] or "") or quoted[2] or quoted[3] or ""
        reader.take(_CLOSE)
    reader.need(_TASK, "TASK:", "“任务：”")
    return Message(subject, reader.need(r"\S.*", "the task", "任务的描述")[0].strip(), dimensions, guidance, agent)


def _dimensions(reader: _Reader) -> tuple[str, ...]:
    # A name ends where a keyword begins, since Chinese needs no space between them.
    name = rf"(?:维度\s*[:：]\s*)?((?:(?!{_GUIDED}|{_TASK})\w){{1,20}})"
    if not (first := reader.take(_OPEN + name)):
        return ()
    names = [first[1]]
    while reader.take(_AND):
        names.append(reader.need(name, "a dimension", "维度")[1])
    reader.take(_CLOSE)
    return tuple(names)
