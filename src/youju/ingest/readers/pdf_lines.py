"""The lines of a PDF page, mended by where each glyph stands. PDFium's own text goes by the order of drawing."""

import math
import operator
import re
import statistics
import unicodedata
from collections.abc import Iterator
from ctypes import c_double
from itertools import groupby, pairwise
from typing import NamedTuple

import pypdfium2

from youju.ingest.readers.layout import UNSPACED, lowered, raised

NOT_TEXT = re.compile("[\0-\x08\x0b-\x1f\xad\ud800-\udfff\ufeff\uffff]")
HYPHEN = "\ufffe"  # PDFium leaves this for a hyphen that ends a line, and no line break after it.
CHINESE = re.compile(f"[{UNSPACED}\u2e80-\u2fd5]")

_RAW = pypdfium2.raw
_PIECE = re.compile(f"[^\\s{HYPHEN}](?:[^\r\n{HYPHEN}]*[^\\s{HYPHEN}])?{HYPHEN}?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Ligatures, and the radicals that fonts give for the characters of the same shape (⼈ for 人).
_GLYPH_FORMS = re.compile("[\ufb00-\ufb06\u2e80-\u2fd5]")
# Radicals that Unicode does not map to their characters.
_RADICALS = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳", "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟"
)
_SPACE_IN_CHINESE = re.compile(f"[{UNSPACED}\u2e80-\u2fd5“”]{{2}}")
_SMALLEST_POINTS = 2
# Distances are in ems.
_WORD_GAP = 0.12
_SCRIPT_GAP = 0.35  # Typesetters put a quarter between Chinese and Latin.
_CELL_GAP = 0.8
_RISE, _DROP = 0.2, 0.08


class Line(NamedTuple):
    text: str
    left: float
    right: float
    y: float  # Of the baseline, from the foot of the page.
    size: float
    is_prose: bool  # Level, and with no gap as wide as those between a table's cells.


def lines_of(layer: pypdfium2.PdfTextPage) -> list[Line]:
    page = _Page(layer)
    return [line for glyphs in page.printed_lines() if (line := page.line(glyphs)).text]


class _Page:
    """A glyph is an index into PDFium's characters, which include the spaces and line breaks that it guesses."""

    def __init__(self, layer: pypdfium2.PdfTextPage) -> None:
        self._layer, self._raw = layer, layer.raw
        text, every = layer.get_text_range(), range(layer.count_chars())
        if len(text) != len(every):  # It leaves out unmapped glyphs, and may count a rare character as two.
            text = "".join(chr(min(_RAW.FPDFText_GetUnicode(self._raw, at), 0x10FFFF)) for at in every)
        self._text = text.replace("\x02", HYPHEN).replace("\xa0", " ")
        self._characters = list(self._text)
        raw, origin, x, y = self._raw, _RAW.FPDFText_GetCharOrigin, c_double(), c_double()
        self._xs, self._ys = [0.0] * len(every), [0.0] * len(every)
        for at, character in enumerate(self._text):
            if character != " ":
                origin(raw, at, x, y)
                self._xs[at], self._ys[at] = x.value, y.value

    def printed_lines(self) -> Iterator[list[int]]:
        """The glyphs of each, less spaces. PDFium also breaks a line before or after a raised number."""
        line: list[int] = []
        for glyphs in self._pieces():
            if line and not self._is_beside(line[-1], glyphs[0]):
                yield line
                line = []
            line += glyphs
        if line:
            yield line

    def _pieces(self) -> Iterator[list[int]]:
        """PDFium's lines, cut where it has run two into one."""
        text, xs, ys = self._text, self._xs, self._ys
        for piece in _PIECE.finditer(text):
            glyphs, start = [at for at in range(*piece.span()) if text[at] != " "], 0
            if ys[glyphs[0]] - ys[glyphs[-1]] > 1:
                for number, (one, other) in enumerate(pairwise(glyphs), 1):
                    if (step := min(xs[one] - xs[other], ys[one] - ys[other])) > 0 and step > 0.9 * self._size(one):
                        yield glyphs[start:number]
                        start = number
            yield glyphs[start:]

    def line(self, glyphs: list[int]) -> Line:
        first, last = glyphs[0], glyphs[-1]
        text = self._text[first : last + 1]
        xs, ys = [self._xs[at] for at in glyphs], [self._ys[at] for at in glyphs]
        y = statistics.median_low(ys)
        size = self._size(glyphs[ys.index(y, len(ys) // 2 if y == ys[len(ys) // 2] else 0)])
        is_level = max(ys) - min(ys) <= size
        if is_level:
            is_jumbled = min(map(operator.sub, xs[1:], xs), default=0) < -size and not _RIGHT_TO_LEFT.search(text)
            ordered = self._from_left_to_right(glyphs, size) if is_jumbled else glyphs
            is_shifted = max(ys) - min(ys) > _DROP * size and self._mark_shifted(ordered)
            is_shifted |= self._mark_small_figures(text, first)
            is_loose = len(text) > 1.7 * len(glyphs)
            if is_shifted or is_loose or ordered != glyphs or "\n" in text or CHINESE.search(text):
                text = self._spaced(ordered, size, is_reordered=ordered != glyphs)
            first, last = ordered[0], ordered[-1]
            xs.sort()
        is_prose = is_level and max(map(operator.sub, xs[1:], xs), default=0) < 2.6 * size
        return Line(_plain(text), self._xs[first], self._right(last), y, size, is_prose)

    def _size(self, at: int) -> float:
        _RAW.FPDFText_GetMatrix(self._raw, at, matrix := _RAW.FS_MATRIX())
        size = float(abs(_RAW.FPDFText_GetFontSize(self._raw, at)) * math.hypot(matrix.c, matrix.d))
        if size < _SMALLEST_POINTS:  # A bitmap font has a scale of its own.
            _, bottom, _, top = self._layer.get_charbox(at)
            return float(max(size, 1.5 * (top - bottom), 1))
        return size

    def _right(self, at: int) -> float:
        _RAW.FPDFText_GetLooseCharBox(self._raw, at, box := _RAW.FS_RECTF())
        return float(box.right)

    def _is_beside(self, before: int, after: int) -> bool:
        if (ahead := self._xs[after] - self._xs[before]) <= 0:
            return False
        size = max(self._size(before), self._size(after))
        return ahead < 2 * size and abs(self._ys[after] - self._ys[before]) < 0.7 * size

    def _from_left_to_right(self, glyphs: list[int], size: float) -> list[int]:
        """LibreOffice draws a line font by font. Text that is printed over other text keeps its order."""
        # By their ink, since a Chinese bracket that is set tight begins under the glyph before it.
        lefts = {at: self._layer.get_charbox(at)[0] for at in glyphs}
        ordered = sorted(glyphs, key=lefts.__getitem__)
        strangers = ((one, other) for one, other in pairwise(ordered) if other != one + 1)
        return glyphs if any(lefts[other] - lefts[one] < 0.1 * size for one, other in strangers) else ordered

    def _mark_shifted(self, glyphs: list[int]) -> bool:
        """Rewrite the numbers that are set small, above or below the text that they touch."""
        runs = [list(run) for _, run in groupby(glyphs, key=lambda at: round(self._ys[at], 1))]
        for number, run in enumerate(runs):
            before = runs[number - 1][-1] if number else None
            sides = [(before, run[0])] if before is not None else []
            sides += [(after[0], run[-1]) for after in runs[number + 1 : number + 2]]
            for beside, own in sides:
                size, rise = self._size(beside), self._ys[own] - self._ys[beside]
                if self._size(own) < 0.95 * size and abs(self._xs[own] - self._xs[beside]) < 2 * size:
                    text = "".join(self._text[at] for at in run)
                    if rise > _RISE * size:
                        text = raised(text)
                    elif rise < -_DROP * size and beside == before:
                        text = lowered(text, after=self._text[beside])
                    for at, character in zip(run, text, strict=True):
                        self._characters[at] = character
                    break
        return len(runs) > 1

    def _mark_small_figures(self, text: str, first: int) -> bool:
        """Some fonts have raised and lowered digits of their own, whose origin is on the baseline like any other."""
        found = False
        for number in re.finditer("[0-9]+", text):
            start, at = first + number.start(), first + number.end() - 1
            bottom, top = self._extent(at)
            if bottom > 0.4 * (top - bottom) > 0:
                is_signed = start > first and self._text[start - 1] in "-−+"
                while at >= start - is_signed and self._extent(at)[0] > 0.9 * bottom:
                    self._characters[at], at, found = raised(self._text[at]), at - 1, True
            elif at > start and bottom < -0.15 * (top - bottom):
                while at >= start and self._extent(at)[1] < 0.6 * self._extent(start)[1]:
                    self._characters[at], at, found = lowered(self._text[at], after=self._text[start]), at - 1, True
        return found

    def _extent(self, at: int) -> tuple[float, float]:
        """The bottom and top of its ink, from its own baseline."""
        _, bottom, _, top = self._layer.get_charbox(at)
        return bottom - self._ys[at], top - self._ys[at]

    def _spaced(self, glyphs: list[int], size: float, *, is_reordered: bool) -> str:
        """With a space only where one was typed, or where the gap is more than the typesetter's."""
        text = self._text
        gaps = {
            (one, other): (self._xs[other] - self._right(one)) / size
            for one, other in pairwise(glyphs)
            if other != one + 1
        }
        in_chinese, in_latin = self._tracking(glyphs, gaps, size) if gaps else (0, 0)
        spaced = set()
        for (one, other), gap in gaps.items():
            pair = text[one] + text[other]
            has_space = not is_reordered and " " in text[one:other]
            if _SPACE_IN_CHINESE.match(pair):
                is_space = gap - in_chinese > _CELL_GAP
            elif CHINESE.search(pair):
                is_space = gap - in_chinese > _SCRIPT_GAP or (has_space and self._is_typed(text.index(" ", one)))
            else:
                is_space = gap - in_latin > _WORD_GAP or (has_space and not in_latin)
            if is_space:
                spaced.add(one)
        return "".join([self._characters[at] + " " if at in spaced else self._characters[at] for at in glyphs])

    def _is_typed(self, at: int) -> bool:
        return not _RAW.FPDFText_IsGenerated(self._raw, at)

    def _tracking(self, glyphs: list[int], gaps: dict[tuple[int, int], float], size: float) -> tuple[float, float]:
        """What justifying or letter spacing adds between Chinese characters, and between letters or digits."""
        text, steps, latin = self._text, [], []
        for one, other in pairwise(glyphs):
            if "\u3400" <= text[one] <= "\u9fff" and "\u3400" <= text[other] <= "\u9fff":
                steps.append((self._xs[other] - self._xs[one]) / size - 1)
            elif (pair := text[one] + text[other]).isalnum() and max(pair) < "\u2e80":
                latin.append(gaps.get((one, other), 0))
        in_chinese, in_latin = (statistics.median_low(some or [0]) for some in (steps, latin))
        in_chinese = in_chinese if 0 < in_chinese < _CELL_GAP else 0
        # A row of single digits or symbols is not one word.
        is_word = sum(text[at].isalpha() for at in glyphs) > max(0.6 * len(glyphs), 7) and not steps and in_latin < 0.5
        is_spread = in_latin > 0 and (is_word or (in_chinese > 0 and in_latin < in_chinese + _WORD_GAP))
        return in_chinese, in_latin if is_spread else 0


def _plain(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = NOT_TEXT.sub("", re.sub("\xad$", HYPHEN, text))
    return _GLYPH_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]).translate(_RADICALS), text).strip()
