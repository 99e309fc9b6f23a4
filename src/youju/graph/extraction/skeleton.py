"""A source as patterns see it: folded, without markup or soft line breaks, each name one character for its type."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from youju.graph.extraction.found import Name
from youju.text.sentences import sentences

# Unicode keeps these code points free for a program's own use.
MARK = {
    kind: chr(0xFDD0 + number)
    for number, kind in enumerate(("person", "place", "organization", "work", "concept", "event", "name", "title"))
}
MARKS = "".join(MARK.values())
PAUSES = ",;:。.!?\n|"

_MARKUP = re.compile(
    f'[《》〈〉"*`\r\\[\\]{MARKS}]'
    r"(?:(?<=\[)(?:\[[^\[\]|\n]{1,80}\||\^?\d{1,3}\])|(?<=\])\([^()\s]{1,300}\))?"
)
_LONE_BREAK = re.compile(r"\n(?<!\n\n)(?<!\n\r\n)[ \t]*+(?=\S)")
_UNDERSCORES = re.compile(r"_(?<![a-z0-9_]_)_?|__?(?![a-z0-9])")

_Cut = tuple[int, int, str, Name | None]


class Skeleton:
    def __init__(self, source: str, folded: str, mentions: list[Name]) -> None:
        self.source = source
        self.folded = folded
        self.names: dict[int, Name] = {}  # By place in the skeleton.
        cuts: list[_Cut] = [(name[0], name[1], MARK.get(name[2], MARK["name"]), name) for name in mentions]
        if marks := [(*match.span(), "", None) for match in _markup(folded)] + list(_soft_breaks(source)):
            cuts += marks
            cuts.sort(key=lambda cut: cut[0])
        # A line break at each end spares the patterns a test for the ends.
        parts, here, there = ["\n"], [1], [0]
        done, length = 0, 1
        for start, end, mark, name in cuts:
            if start < done:
                if name is None or end <= done:
                    continue
                start = done
            parts.append(folded[done:start] + mark)
            length += start - done
            if name:
                self.names[length] = name
            length += len(mark)
            here.append(length)
            there.append(end)
            done = end
        self.text = "".join([*parts, folded[done:], "\n"]).replace("\u3000", " ")
        self._here, self._there = here, there

    def offset(self, place: int) -> int:
        """Where a character of the skeleton is in the source."""
        index = max(bisect_right(self._here, place) - 1, 0)
        return min(max(self._there[index] + place - self._here[index], 0), len(self.source))

    def span(self, start: int, end: int) -> tuple[int, int]:
        last = self.names.get(end - 1)
        return self.offset(start), last.end if last else min(self.offset(end - 1) + 1, len(self.source))


def _markup(folded: str) -> Iterator[re.Match[str]]:
    yield from _MARKUP.finditer(folded)
    if "_" in folded:
        yield from _UNDERSCORES.finditer(folded)


def _soft_breaks(source: str) -> Iterator[_Cut]:
    """Line breaks inside a sentence. Each reads as a space, or as nothing in Chinese."""
    if not _LONE_BREAK.search(source):
        return
    for start, end in sentences(source):
        for match in _LONE_BREAK.finditer(source, start, end):
            yield match.start(), match.end(), " " if source[match.end()] < "\u3000" else "", None
