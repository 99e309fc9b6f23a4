"""Read a file of questions whose answers are known."""

from typing import NamedTuple

from youju.errors import InvalidInput
from youju.ingest.records import Record, at_line, read_records, whole_number
from youju.search.query import checked

_QUESTION = "question query q 问题 提问"
_SOURCE = "source doc document file 出处 来源 文件"
_ANSWERS = "answers answer expected 答案 标准答案"


class GoldenQuestion(NamedTuple):
    """With neither source nor answers, the right reply is a refusal."""

    question: str
    source: str
    answers: list[str]


def read_golden(path: str) -> list[GoldenQuestion]:
    records = list(read_records(path, f"{_QUESTION} {_SOURCE} {_ANSWERS}"))
    if not any(record.has(_QUESTION) for record in records) or not any(
        record.has(f"{_SOURCE} {_ANSWERS}") for record in records
    ):
        raise InvalidInput(
            f"{path} has no golden questions. Give it a `question` column, and `source` or `answers` or both.",
            f"{path} 中没有标准问答。需要“问题”一列，以及“出处”“答案”中的至少一列。",
        )
    return [_question(path, record) for record in records]


def _question(path: str, record: Record) -> GoldenQuestion:
    with at_line(path, record):
        if not record.has(_QUESTION):
            raise InvalidInput(
                f"There is no `question` beside {', '.join(record.fields)}. Add it, or remove the row or sheet.",
                f"{'、'.join(record.fields)} 旁边没有“问题”一列。请补上，或删除该行或该工作表。",
            )
        question = checked(str(record.pick(_QUESTION) or ""))
    source, answers = record.pick(_SOURCE), record.pick(_ANSWERS)
    if not isinstance(answers, list):
        answers = [] if answers is None else str(answers).replace("｜", "|").split("|")
    label = "" if source is None else str(source).strip().replace("\\", "/")
    return GoldenQuestion(question, label, [text for answer in answers if (text := whole_number(str(answer).strip()))])
