"""Writing to the terminal. Text from documents passes through `shown`, so that it cannot steer the terminal."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import click

from youju.language import say
from youju.paths import locale_encoding
from youju.settings import DEFAULT_COLLECTION
from youju.text.lines import unwrapped
from youju.text.sentences import Range
from youju.text.spans import Span

if TYPE_CHECKING:
    from youju.ingest.report import AddReport, Progress, Skipped
    from youju.library import Library

# Exit statuses. "No evidence" is a result, and exits with 0.
INCOMPLETE = 1
REFUSED = 2
PAUSED = 3
INTERRUPTED = 130

_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F)], "\ufffd")
_CONTROLS |= {ord("\r"): "", ord("\f"): "\n", ord("\v"): "\n"}


def shown(text: str) -> str:
    return text.translate(_CONTROLS)


def one_line(text: str) -> str:
    return shown(unwrapped(text))


def warn(message: str) -> None:
    click.echo(f"youju: {one_line(message)}", err=True)


def print_json(result: object, *, indent: int | None = 2) -> None:
    def fields(value: Any) -> dict[str, object]:
        return {name: getattr(value, name) for name in value.__dataclass_fields__}

    # Escapes keep it valid UTF-8 on a terminal that has another encoding.
    is_escaped = sys.stdout.isatty() and locale_encoding() != "utf-8"
    click.echo(json.dumps(result, default=fields, ensure_ascii=is_escaped, indent=indent))


def heading(span: Span) -> str:
    place = span.place + collection_of(span)
    return f"{click.style(one_line(span.title), bold=True)}  {click.style(one_line(place), fg='cyan')}"


def collection_of(span: Span) -> str:
    return "" if span.collection == DEFAULT_COLLECTION else f" ({span.collection})"


def warn_if_partial(library: "Library") -> None:
    if caveat := library.caveat():
        warn(caveat)


def highlighted(quote: str, ranges: Sequence[Range]) -> str:
    """Colour on a terminal, and 【brackets】 where colour would be lost."""
    marked = shown(quote[: ranges[0][0]] if ranges else quote)
    for (start, end), following in zip(ranges, [*(start for start, _ in ranges[1:]), len(quote)], strict=False):
        marked += emphasised(one_line(quote[start:end])) + shown(quote[end:following])
    return unwrapped(marked)


def emphasised(text: str) -> str:
    return click.style(text, fg="red", bold=True) if sys.stdout.isatty() else f"【{text}】"


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """Appears on a terminal once there is something to read, and ends when all is read."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if not bars:
                label, hidden = say("Reading", "正在读取"), not sys.stderr.isatty()
                bars.append(
                    stack.enter_context(click.progressbar(length=total, label=label, file=sys.stderr, hidden=hidden))
                )
            bars[0].update(done - bars[0].pos)
            if done >= total:
                stack.close()

        yield advance


def print_quote(span: Span) -> None:
    place = click.style(one_line(span.place + collection_of(span)), fg="cyan")
    click.echo(f"    {one_line(span.quote)}\n    — {place}")


def print_skipped(skipped: Sequence["Skipped"], *, err: bool = False) -> None:
    for one in skipped:
        click.echo(one_line(say(f"Skipped {one.path}: ", f"已跳过 {one.path}：") + one.reason), err=err)


def print_report(report: "AddReport", *, err: bool = False) -> None:
    print_skipped(report.skipped, err=err)
    line = say(
        f"{report.added:,} added, {report.changed:,} changed, {report.removed:,} removed, "
        f"{report.unchanged:,} unchanged, {len(report.skipped):,} skipped",
        f"新增 {report.added:,}，更新 {report.changed:,}，移除 {report.removed:,}，"
        f"未变 {report.unchanged:,}，跳过 {len(report.skipped):,}",
    )
    if count := len(report.ignored):
        line += say(f" (pictures and other media ignored: {count:,})", f"（另忽略图片等非文档 {count:,} 个）")
    click.echo(line, err=err)
    if report.note:
        warn(report.note)
