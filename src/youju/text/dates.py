"""Find the days that a text speaks of. 上周 and "last May" are counted from the day on which it was said."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from youju.text.fold import fold

Days = tuple[date, date]

_MONTHS = "january february march april may june july august september october november december".split()
_SHORT_MONTHS = [name[:3] for name in _MONTHS]
_WEEKDAYS = {
    name: number for number, name in enumerate("monday tuesday wednesday thursday friday saturday sunday".split())
}
_WEEKDAYS |= dict(zip("一二三四五六日天", (0, 1, 2, 3, 4, 5, 6, 6), strict=True))
_DAYS = {
    "大前天": -3,
    "前天": -2,
    "昨天": -1,
    "昨晚": -1,
    "昨日": -1,
    "今天": 0,
    "今晚": 0,
    "今早": 0,
    "今日": 0,
    "明天": 1,
}
_DAYS |= {"明晚": 1, "大后天": 3, "后天": 2, "day before yesterday": -2, "yesterday": -1, "last night": -1}
_DAYS |= {"today": 0, "tonight": 0, "this morning": 0, "day after tomorrow": 2, "tomorrow": 1}
_INSIDE_WORDS = {"前天": "(?<![目以之从此眼])前天", "今天": "(?<![如当至])今天", "明天": "(?<![说证表聪])明天"}
_INSIDE_WORDS |= {"后天": "(?<![以之然最])后天(?![免性形因环培养努的])"}
_STEPS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下下": 2, "下": 1, "前": -2, "去": -1, "今": 0, "明": 1, "后": 2}
_STEPS |= {"last": -1, "past": -1, "this": 0, "next": 1}
_UNITS = {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year", "weekend": "week"}
_COUNT = "[0-9]{1,4}|[〇零一二两三四五六七八九十]{1,4}"


class Period(NamedTuple):
    words: str
    first: date
    last: date
    is_of_any_year: bool  # "In July" names no year, and the nearest July is only a guess.


def periods_in(text: str, today: date) -> list[Period]:
    folded, found = fold(text), list[tuple[int, int, Days, bool]]()
    for pattern, read in _readers(folded):
        for match in re.finditer(pattern, folded):
            if not any(start < match.end() and match.start() < end for start, end, *_ in found):
                with suppress(ValueError, OverflowError):  # No such day.
                    is_bare = read is _named and not any(map(match.groupdict().get, ("year", "step", "near")))
                    found.append((*match.span(), read(match, today), is_bare))
    return [Period(text[start:end], *days, is_bare) for start, end, days, is_bare in sorted(found)]


_DAY, _YEAR = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?\b", r"(?:,? (?P<year>[12][0-9]{3})\b)?"


def _readers(folded: str) -> Iterator[tuple[str, Callable[[re.Match[str], date], Days]]]:
    """Only the patterns that the text could match, since each takes longer to compile than to run."""

    def has(words: str) -> bool:
        return any(map(folded.__contains__, words.split()))

    if has("19 20") and has("- / ."):
        yield (
            r"(?<![0-9a-z.-])(?P<year>[12][0-9]{3})[-/.](?P<month>[01]?[0-9])[-/.](?P<day>[0-3]?[0-9])(?![0-9])",
            _named,
        )
    if has("月"):
        yield (
            f"(?:(?P<year>{_COUNT})年|(?P<step>[前去今明后])年)?(?P<month>{_COUNT})月份?(?:(?P<day>{_COUNT})[日号])?",
            _named,
        )
    if short := "|".join(name for name in _SHORT_MONTHS if f"{name} " in folded):
        yield rf"\b{_DAY} (?P<month>{short}) (?P<year>[12][0-9]{{3}})\b", _named
        yield rf"\b(?P<month>{short}) {_DAY},? (?P<year>[12][0-9]{{3}})\b", _named
    if month := "|".join(filter(folded.__contains__, _MONTHS)):
        yield rf"\b{_DAY}(?: of)? (?P<month>{month})\b{_YEAR}", _named
        yield rf"\b(?P<month>{month}) {_DAY}{_YEAR}", _named
        yield (
            rf"\b(?:(?P<near>last|this|next) |in |of |since |during |(?!may\b(?! "
            rf"[12][0-9]{{3}})))(?P<month>{month})\b{_YEAR}",
            _named,
        )
    if has("前 后 ago"):
        yield (
            rf"(?P<count>{_COUNT})个?(天|周|星期|月|年)[以之]?[前后]|\b(?P<words>\w+) (day|week|weekend|month"
            rf"|year)s? ago\b",
            _ago,
        )
    if days := "|".join(
        _INSIDE_WORDS.get(name, name) if name > "~" else rf"\b{name}\b" for name in _DAYS if name in folded
    ):
        yield days, lambda match, today: _shifted(today, "day", _DAYS[match[0]])
    if has("周 星期 礼拜 月 年"):
        weeks = "(?<![晚早马以之线网路])(上上?|这|本|下下?)个?(周|星期|礼拜|月)([一二三四五六日天末])?"
        yield f"{weeks}|(?<![以之此目从先过然])([前去今明后])(年)", _relative
    if has("last past this next") and has("week month year day"):
        yield rf"\b(last|past|this|next) (week|month|year|weekend|{'|'.join(list(_WEEKDAYS)[:7])})\b", _relative
    if has("19 20 年"):
        chinese = "(?<![0-9])((?:19|20)[0-9]{2}|[一二][〇零九][〇零一二三四五六七八九]{2})年"
        yield rf"{chinese}|\b(?:in|since|of) ((?:19|20)[0-9]{{2}})\b", _year


def _number(written: str) -> int:
    if written.isdigit() and written.isascii():
        return int(written)
    from youju.text.numbers import numbers_in

    values = [value for *_, value in numbers_in(written if written.isascii() else f"第{written}")]
    return 1 if written in ("a", "one") else int(values[0] if values else written)


def _named(match: re.Match[str], today: date) -> Days:
    parts = match.groupdict()
    month = (
        _SHORT_MONTHS.index(parts["month"][:3]) + 1 if parts["month"][:3] in _SHORT_MONTHS else _number(parts["month"])
    )
    if parts["year"]:
        year = _number(parts["year"])
        year += 2000 * (year < 100)
    elif step := parts.get("step"):
        year = today.year + _STEPS[step]
    elif near := parts.get("near"):
        year = today.year - (near == "last" and month >= today.month) + (near == "next" and month <= today.month)
    else:
        # A bare month is behind us, unless it is about to come.
        ahead = (month - today.month) % 12
        year = today.year + (today.month - 1 + (ahead if ahead <= 3 else ahead - 12)) // 12
    if parts.get("day"):
        return _shifted(date(year, month, _number(parts["day"])), "day", 0)
    return _shifted(date(year, month, 1), "month", 0)


def _year(match: re.Match[str], _: date) -> Days:
    return _shifted(date(_number(match[1] or match[2]), 1, 1), "year", 0)


def _ago(match: re.Match[str], today: date) -> Days:
    count, unit = _number(match["count"] or match["words"]), match[2] or match[4]
    if count > 200:
        raise ValueError(count)  # 2020年以前 is no count of years.
    return _shifted(today, _UNITS.get(unit, unit), count if match[0].endswith("后") else -count)


def _relative(match: re.Match[str], today: date) -> Days:
    word, unit, *rest = filter(None, match.groups())
    step, weekday = _STEPS[word], rest[0] if rest else unit
    if unit in _WEEKDAYS and step:
        # "Last Friday" is the latest one, even in this week.
        return _shifted(today, "day", step * ((step * (_WEEKDAYS[unit] - today.weekday()) - 1) % 7 + 1))
    first, last = _shifted(today, "week" if unit in _WEEKDAYS else _UNITS.get(unit, unit), step)
    if weekday in ("末", "weekend") and unit != "月":
        return last - timedelta(1), last
    return _shifted(first, "day", _WEEKDAYS[weekday]) if weekday in _WEEKDAYS and unit != "月" else (first, last)


def _shifted(day: date, unit: str, steps: int) -> Days:
    """The whole day, week, month or year that lies so many from this day's."""
    if unit == "day":
        return day + timedelta(steps), day + timedelta(steps)
    if unit == "week":
        monday = day + timedelta(7 * steps - day.weekday())
        return monday, monday + timedelta(6)
    if unit == "year":
        return date(day.year + steps, 1, 1), date(day.year + steps, 12, 31)
    first, following = (divmod(12 * day.year + day.month - 1 + steps + more, 12) for more in (0, 1))
    return date(first[0], first[1] + 1, 1), date(following[0], following[1] + 1, 1) - timedelta(1)
