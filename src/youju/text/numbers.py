"""Read numbers, however they are written, so that 一九六七, 1967 and 1,967 compare as equal."""

import re
from collections.abc import Iterator
from decimal import Decimal

_DIGITS = {
    character: value for value, some in enumerate("〇零○ 一 二两 三 四 五 六 七 八 九".split()) for character in some
}
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = {word: value for value, word in enumerate(_SMALL)} | {word: 10 * value for value, word in enumerate(_TENS, 2)}
_WORDS |= {word: value for value, word in enumerate([*_ORDINALS, *(f"{word}th" for word in _SMALL[13:])], 1)}
_WORDS |= {f"{word[:-1]}ieth": _WORDS[word] for word in _TENS}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_FIGURES = r"[0-9]{1,3}(?:,[0-9]{3}){1,6}(?![0-9])(?:\.[0-9]{1,20})?|[0-9]{1,24}(?:\.[0-9]{1,20})?"
_WORD, _SCALE = ("(?:{})\\b".format("|".join(words)) for words in (_WORDS, _SCALES))
# After any other number, raised digits are more often the mark of a note.
_POWER = f"(?:({_FIGURES}) ?[×x*] ?)?10(−?[⁰¹²³⁴-⁹]{{1,2}})"
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹−", "0123456789-")
_NUMBER = re.compile(
    f"(?:(?<![\\w)%])[-−](?=[0-9]))?(?:{_POWER}|{_FIGURES})"
    f"(?:(?:st|nd|rd|th)\\b| {_SCALE}|(?:[百千万亿]{{1,2}}[0-9]{{0,4}}){{0,3}})"
    f"|[{''.join(_DIGITS)}十百千廿卅][{''.join(_DIGITS)}十百千万亿廿卅]{{0,24}}"
    f"|\\b{_WORD}(?:(?:[ -]|(?<=d) and )(?:{_SCALE}|(?<=[yd][ -]){_WORD})){{0,6}}"
)
_PART = re.compile(f"{_FIGURES}|[a-z]+|[^\\W\\da-z]|○")
# A lone 一 or "one" is mostly an article or a part of a word.
_COUNTS_ONE = re.compile(r"第一|(?<![这那同每前后上下])一[年月日岁卷世名次]|one (?:year|month|day|percent|per)")
_BOUNDS = {
    bound: (re.compile(f"(?:{chinese}|\\b(?:{english}))[为有是了达 $£€]*$"), re.compile(after))
    for bound, chinese, english, after in (
        (
            "less",
            "不到|不足|少于|低于|至多|不超过",
            "(?:less|fewer|no more) than|under|below|up to|at most",
            r"\w{0,2}以[下内]",
        ),
        ("more", "超过|逾|多于|高于|至少", "(?:more|greater) than|over|above|at least", r"[多余]|\w{0,2}以上| or more"),
        (
            "about",
            "(?<![条合公盟纽和签契])约[在于]?|(?<![附最靠邻])近",
            "about|around|roughly|approximately|nearly|almost",
            r"\w{0,2}左右",
        ),
    )
}
_YEAR = r"(?:年|世纪)(?:\w{1,2}月)?(?:\w{1,3}日)?"
_SIDES = {
    side: (re.compile(f"(?:{before}) ?$"), re.compile(after))
    for side, before, after in (
        ("bc", "[公西纪]元前|(?<![以之此目年])前", r" ?b\.?c\b| ?bce\b"),
        ("before", r"(?<!最)早于|\b(?:before|prior to)", _YEAR + "[以之]?前(?![后往来夕期秦])"),
        ("after", r"(?<!最)晚于|\bafter", _YEAR + "(?:[以之]后|后(?![来期秦]))"),
    )
}


def numbers_in(folded: str) -> Iterator[tuple[int, int, str]]:
    """The offsets and value of each number in folded text."""
    for match in _NUMBER.finditer(folded):
        start, end = match.span()
        if match[0] in ("一", "one") and not any(_COUNTS_ONE.match(folded, at) for at in (start, max(start - 1, 0))):
            continue
        if match[2]:
            value = _value((match[1] or "1") + folded[match.end(2) : end]).scaleb(int(match[2].translate(_LOWERED)))
        else:
            value = _value(match[0])
        yield start, end, "-" * (match[0][0] in "-−") + f"{value.normalize():f}"


def _value(written: str) -> Decimal:
    if all(character in _DIGITS for character in written):
        return Decimal("".join(str(_DIGITS[character]) for character in written))
    total = group = current = Decimal(0)
    for part in _PART.findall(written.replace("廿", "二十").replace("卅", "三十")):
        scale = _UNITS.get(part) or _SCALES.get(part)
        if scale is None:
            current += Decimal(part.replace(",", "")) if part[0].isdigit() else _DIGITS.get(part, _WORDS.get(part, 0))
        elif scale > 1000 or part == "thousand":
            total = (total + group + current) * scale if total < scale else total + (group + current) * scale
            group = current = Decimal(0)
        else:
            group, current = group + (current or 1) * scale, Decimal(0)
    return total + group + current


def side_of(folded: str, start: int, end: int) -> dict[str, str]:
    """Whether the year at these offsets is BC, and whether the time meant is before or after it; with the words."""
    if not re.fullmatch(r"[0-9]{3,4}", folded[start:end]) and not folded.startswith(("年", "世纪", " bc"), end):
        return {}
    found = {
        side: before.search(folded, max(start - 12, 0), start) or after.match(folded, end)
        for side, (before, after) in _SIDES.items()
    }
    return {side: match[0].strip() for side, match in found.items() if match}


def bound_of(folded: str, start: int, end: int) -> tuple[str, str]:
    """How the number at these offsets is bounded (about, more or less), and the words that say so."""
    for bound, (before, after) in _BOUNDS.items():
        if match := before.search(folded, max(start - 20, 0), start) or after.match(folded, end):
            return bound, match[0].strip()
    return "", ""
