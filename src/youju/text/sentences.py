"""Cut text into sentences to quote, and into passages to index. Offsets are into the text as given."""

import re
from collections.abc import Iterator

# Sizes are in UTF-8 bytes, which makes one Han character worth three Latin letters.
PASSAGE_BYTES = 2000
LONGEST_SENTENCE_BYTES = 420
# Old Chinese editions put a full stop after every few characters; such scraps are quoted together.
_SCRAP_CHARACTERS = 9
_SCRAPS_TOGETHER = 36
_SHORTEST_WRAPPED_LINE_BYTES = 28

_CLOSERS = "」』”’）〕】》)\\]\"'"
_ABBREVIATIONS = (
    "Mr Ms Dr St Jr Sr Mt Ft No no vs ca cf pp ed Co Lt fl ch",
    "Mrs Rev Ven Gen Col Gov Sen Inc Ltd Vol vol Fig fig Jan Feb Aug Oct Nov Dec e.g i.e",
    "Prof Capt Bros Sept",
)
_NOT_ABBREVIATED = "".join(f"(?<!\\b(?:{group.replace('.', '[.]').replace(' ', '|')})\\.)" for group in _ABBREVIATIONS)
_NOTE_MARK = "(?:[⁰¹²³⁴-⁹]++(?:[,⁻][⁰¹²³⁴-⁹]++)*+)?+"
_STOP = (
    f"[。！？｡!?][。！？!?]*[{_CLOSERS}]*{_NOTE_MARK}(?![,，、a-z=&]| [a-z])"
    f"|\\.(?<!\\b[A-Z]\\.)(?<!^\\d\\.){_NOT_ABBREVIATED}[{_CLOSERS}]*{_NOTE_MARK}(?:\\[\\w+\\])*(?=\\s+[^\\sa-z,;:)])"
)
_SENTENCE_END = re.compile(_STOP, re.MULTILINE)
_LINE_BREAK = re.compile(r"[\n\r\f\u2029]\s*")
_BLOCK_START = re.compile(r"[#>|]|[-*+•] |\d{1,3}[.、)] |[（(]?[一二三四五六七八九十]+[、）)]")
_PAUSES = [re.compile(pause) for pause in ("[；;]", "[，：．]|[,:](?!\\d)", r"[、\s]")]
_PASSAGE_ENDS = [
    re.compile(f"[。！？][{_CLOSERS}]*+\n"),
    re.compile(f"[。！？][。！？]*+[{_CLOSERS}]*+"),
    _SENTENCE_END,
]
_PASSAGE_ENDS += [re.compile("\n"), *_PAUSES]

Range = tuple[int, int]


def sentences(text: str, *, join_scraps: bool = True) -> list[Range]:
    """The text's sentences, without the space around them. Hard-wrapped lines are read as one."""
    found: list[Range] = []
    for block_start, block_end in _blocks(text):
        start = block_start
        ends = [match.end() for match in _SENTENCE_END.finditer(text, block_start, block_end)]
        for end, following in zip(ends, [*ends[1:], block_end], strict=False):
            scraps = end - start <= _SCRAP_CHARACTERS or 0 < following - end <= _SCRAP_CHARACTERS
            if not (join_scraps and scraps and following - start <= _SCRAPS_TOGETHER):
                _append(found, text, start, end)
                start = end
        _append(found, text, start, block_end)
    return found


def _append(found: list[Range], text: str, start: int, end: int) -> None:
    piece = text[start:end]
    stripped = piece.strip()
    if not stripped:
        return
    start += piece.index(stripped[0])
    end = start + len(stripped)
    if len(stripped) * 3 <= LONGEST_SENTENCE_BYTES or len(stripped.encode()) <= LONGEST_SENTENCE_BYTES:
        found.append((start, end))
        return
    middle = _cut_near(text, (start + end) // 2, len(stripped) // 3, _PAUSES)
    _append(found, text, start, middle)
    _append(found, text, middle, end)


def _blocks(text: str) -> Iterator[Range]:
    """Paragraphs, headings, list items and table rows."""
    breaks = list(_LINE_BREAK.finditer(text))
    starts = [0, *(match.end() for match in breaks)]
    lines = [text[start : match.start()].rstrip() for start, match in zip(starts, breaks, strict=False)]
    lines.append(text[starts[-1] :])
    widths = [len(line.encode()) for line in lines]
    block_start = 0
    for number, match in enumerate(breaks):
        # A wrapped line is about as wide as the lines around it; a heading is much narrower.
        full = widths[number] >= max(_SHORTEST_WRAPPED_LINE_BYTES, 0.7 * widths[number + 1])
        if not _runs_on(lines[number], lines[number + 1], full=full, blank=match[0].count("\n") > 1):
            yield block_start, match.start()
            block_start = match.end()
    yield block_start, len(text)


def _runs_on(line: str, following: str, *, full: bool, blank: bool) -> bool:
    if not line or line[0] in "#|" or _BLOCK_START.match(following):
        return False
    if line[-1] in "，、,":
        return True
    if blank:
        # Digitised books often keep the printed page's breaks, even inside a sentence.
        return line[-1].isalpha() and len(line) > 20 and ("，" in line or "。" in line)
    return full or following[:1].islower() or (line[-1].isalpha() and "，" in line)


def _cut_near(text: str, target: int, reach: int, ends: list[re.Pattern[str]]) -> int:
    """The nearest place of the best kind within reach of the target."""
    for pattern in ends:
        if places := [match.end() for match in pattern.finditer(text, target - reach, target + reach + 8)]:
            nearest = min(places, key=lambda place: abs(place - target))
            if nearest <= target + reach:
                return nearest
    return target


def passages(text: str) -> Iterator[Range]:
    """Stretches of about equal size that together are the whole text, cut between sentences."""
    start = 0
    while True:
        sample = text[start : start + PASSAGE_BYTES // 4]
        size = PASSAGE_BYTES * len(sample) // max(len(sample.encode()), 1)
        parts = round((len(text) - start) / max(size, 1))
        if parts <= 1:
            yield start, len(text)
            return
        end = _cut_near(text, start + (len(text) - start) // parts, size // 4, _PASSAGE_ENDS)
        yield start, end
        start = end
