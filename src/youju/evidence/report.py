"""The words of a report on a draft."""

from typing import TYPE_CHECKING

from youju.language import say

if TYPE_CHECKING:
    from youju.evidence.draft import DraftReport, Quotation

MARKS = {"supported": "✓", "contradicted": "✗", "unknown": "?"}


def status_name(status: str) -> str:
    return say(status, {"supported": "有据", "contradicted": "与原文相悖", "unknown": "无法确认"}[status])


def about_quotation(quotation: "Quotation") -> str:
    text, location = quotation.text, quotation.location
    if location is None:
        return say(f"✗ “{text}” is in no source.", f"✗ “{text}”不见于任何资料。")
    if quotation.match == "approximate":
        return say(
            f"✗ “{text}” reads “{location.quote}” in {location.place}.",
            f"✗ “{text}”原文作“{location.quote}”（{location.place}）。",
        )
    return say(f"✓ “{text}” is in {location.place}.", f"✓ “{text}”见 {location.place}。")


def summary(report: "DraftReport") -> str:
    return say(
        "Sentences: {supported} supported, {contradicted} contradicted, {unknown} unknown. "
        "Quotations: {quotations}, of which {misquoted} differ or were not found.",
        "有据 {supported} 句，与原文相悖 {contradicted} 句，无法确认 {unknown} 句。"
        "引文 {quotations} 处，其中 {misquoted} 处有出入或未找到。",
    ).format(**report.counts)
