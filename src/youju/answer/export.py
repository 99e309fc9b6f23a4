"""An evidence pack: an answer with everything needed to check it."""

import json
import re
from dataclasses import asdict
from pathlib import Path

from youju.answer.types import Answer
from youju.errors import InvalidInput
from youju.language import say, speaking
from youju.text.sentences import unwrapped
from youju.text.spans import Span

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!$%=]|^[-+]|(?<=\d)[.)](?= )|:(?=//)")


def as_json(answer: Answer) -> str:
    return json.dumps(asdict(answer), ensure_ascii=False, indent=2) + "\n"


def as_markdown(answer: Answer) -> str:
    with speaking(answer.language):
        blocks = [f"# {plain(answer.question)}"]
        evidence = [one for sentence in answer.sentences for one in sentence.evidence]
        for number, one in enumerate(evidence, 1):
            blocks += _entry(f"## [{number}] {plain(one.title)}", one)
            blocks[-1] += say(f"\n- Tier: {one.tier}", f"\n- 证据层级：{one.tier}")
        blocks += [say("## Coverage", "## 覆盖说明"), plain(answer.coverage.note)]
        for lead in answer.leads:
            blocks += _entry(say("## Lead, not evidence: ", "## 线索（并非证据）：") + plain(lead.title), lead)
    return "\n\n".join(blocks) + "\n"


def _entry(heading: str, span: Span) -> list[str]:
    facts = [
        say("- Source: ", "- 出处：") + plain(span.place),
        say("- Collection: ", "- 文集：") + plain(span.collection),
        say("- Characters: ", "- 字符位置：") + f"{span.start}–{span.end}",
    ]
    return [heading, f"> {plain(span.quote)}", "\n".join(facts)]


def plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return _MARKUP.sub(r"\\\g<0>", unwrapped(text))


_FORMATS = {".md": as_markdown, ".markdown": as_markdown, ".json": as_json}


def write_pack(answer: Answer, path: Path) -> None:
    """The suffix chooses the format. An existing file is never replaced: it may be a source."""
    render = _FORMATS.get(path.suffix.lower())
    if render is None:
        raise InvalidInput(
            f"Cannot tell the format of {path}. End its name with .md or .json.",
            f"无法判断 {path} 的格式。文件名请以 .md 或 .json 结尾。",
        )
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(render(answer))
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path}: {error.strerror}. Name a new file in a folder that exists.",
            f"无法写入 {path}：{error.strerror}。请在已有的文件夹中指定一个新文件名。",
        ) from error
