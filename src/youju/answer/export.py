"""An evidence pack: an answer with everything needed to check it."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from youju.answer.types import Answer
from youju.answer.wording import translation_label
from youju.errors import InvalidInput
from youju.evidence.report import MARKS, about_quotation, status_name, summary
from youju.language import say, speaking
from youju.settings import OWN_OUTPUT_MARK
from youju.text.markdown import plain
from youju.text.spans import Span

if TYPE_CHECKING:
    from youju.evidence.draft import DraftReport


def as_json(answer: "Answer | DraftReport") -> str:
    return json.dumps(asdict(answer), ensure_ascii=False, indent=2) + "\n"


def as_markdown(answer: "Answer | DraftReport") -> str:
    if not isinstance(answer, Answer):
        return _draft_as_markdown(answer)
    with speaking(answer.language):
        blocks = [OWN_OUTPUT_MARK, f"# {plain(answer.question)}"]
        for number, sentence in enumerate(answer.sentences, 1):
            quoted_from = [one.title for one in sentence.evidence if one.quote == sentence.text]
            blocks.append(f"## [{number}] {plain(sentence.reading or next(iter(quoted_from), sentence.text))}")
            if sentence.translation:
                blocks.append(translation_label() + plain(sentence.translation))
            for one in sentence.evidence:
                blocks += _entry(one)
                blocks[-1] += say(f"\n- Tier: {one.tier}", f"\n- 证据层级：{one.tier}")
        blocks += [say("## Coverage", "## 覆盖说明"), plain(answer.coverage.note)]
        for lead in answer.leads:
            blocks += [say("## Lead, not evidence: ", "## 线索（并非证据）：") + plain(lead.title), *_entry(lead)]
    return "\n\n".join(blocks) + "\n"


def _draft_as_markdown(report: "DraftReport") -> str:
    blocks = [OWN_OUTPUT_MARK, f"# {plain(Path(report.path).name)}", summary(report)]
    for one in report.sentences:
        blocks.append(f"## {MARKS[one.verdict.status]} {plain(one.text)}")
        blocks.append(f"**{status_name(one.verdict.status)}** {plain(one.verdict.reason)}")
        blocks += [block for evidence in one.verdict.evidence for block in _entry(evidence)]
        blocks += [plain(about_quotation(quotation)) for quotation in one.quotations]
    return "\n\n".join(blocks) + "\n"


def _entry(span: Span) -> list[str]:
    facts = [
        say("- Source: ", "- 出处：") + plain(span.place),
        say("- Collection: ", "- 文集：") + plain(span.collection),
        say("- Characters: ", "- 字符位置：") + f"{span.start}–{span.end}",
    ]
    return [f"> {plain(span.quote)}", "\n".join(facts)]


_FORMATS = {".md": as_markdown, ".markdown": as_markdown, ".json": as_json}


def check_pack_path(path: Path) -> None:
    """The suffix chooses the format. An existing file is never replaced: it may be a source."""
    if path.suffix.lower() not in _FORMATS or path.exists() or not path.parent.is_dir():
        raise InvalidInput(
            f"Cannot export to {path}. Name a new .md or .json file in a folder that exists.",
            f"无法导出到 {path}。请在已有的文件夹中指定一个新的 .md 或 .json 文件。",
        )


def write_pack(answer: "Answer | DraftReport", path: Path) -> None:
    check_pack_path(path)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(_FORMATS[path.suffix.lower()](answer))
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path}: {error.strerror}. Name a place that you may write to.",
            f"无法写入 {path}：{error.strerror}。请指定一个可写入的位置。",
        ) from error
