"""Tell whether words are denied, doubted, asked, planned or only reported, and so state no relation."""

from youju.graph.extraction.heads import STOP
from youju.graph.extraction.notation import Notation

_REACH = 400
# Old editions put a full stop after every few characters. 或云。 still governs this many characters of them.
_GOVERNED = 12
_AFTERTHOUGHT = 30


def is_hedged(text: str, start: int, end: int, notation: Notation, *, presupposed: bool) -> bool:
    """The text is a skeleton's, where names such as 不空 and May cannot be taken for markers.

    What is presupposed, as in 苏洵之子苏轼认为, is not in doubt for a marker that follows it.
    """
    regex = notation.regex
    first = _sentence_start(text, start, notation)
    stop = regex(STOP).search(text, end, end + _REACH)
    last = stop.end() if stop else end
    pause = regex("[,;]").search(text, end, last)
    clause_start = max(text.rfind(",", first, start), text.rfind(";", first, start), first)
    clause_end = pause.start() if pause else last
    looks_back = bool(regex("{looking_back}").match(text, last + text.startswith(" ", last)))
    return bool(
        text[last - 1] == "?"
        or _is_speech(text, start)
        or regex("{governing}").search(regex("{harmless}").sub("", text[first : end if presupposed else clause_end]))
        or regex("{negation}").search(regex("{harmless}").sub("", text[clause_start:clause_end]))
        or regex("{retraction}").search(text, end, last + _AFTERTHOUGHT * looks_back)
    )


def _sentence_start(text: str, place: int, notation: Notation) -> int:
    start = max(text.rfind("\n", max(place - _REACH, 0), place), place - _REACH, 0)
    governed = -1
    for stop in notation.regex(STOP).finditer(text, start, place):
        if stop[0] == "。" and notation.regex("{governing}$").search(text, max(stop.start() - 4, 0), stop.start()):
            governed = stop.end() + _GOVERNED
        elif stop.start() > governed:
            start = stop.end()
    return start


def _is_speech(text: str, place: int) -> bool:
    start = max(text.rfind("\n", max(place - 2 * _REACH, 0), place), place - 2 * _REACH, 0)
    return any(
        text.rfind(f":{opening}", start, place) > text.rfind(closing, start, place)
        for opening, closing in ("「」", "“”")
    )
