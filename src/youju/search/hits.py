"""Search results: the matching sentence of each good passage."""

from dataclasses import dataclass

from youju.search.matching import Match
from youju.search.phrases import Phrase
from youju.search.query import FUNCTION_TOKENS, parse_query
from youju.search.ranking import may_hop, rank
from youju.search.terms import Terms
from youju.store.store import View
from youju.text.fold import fold
from youju.text.sentences import Range
from youju.text.spans import Span
from youju.text.terms import BAR, JOINING_MARKS, is_word, placed_words
from youju.text.words import words

_BETWEEN = JOINING_MARKS + " \t\r\n\u3000"


@dataclass(frozen=True)
class Hit(Span):
    score: float
    highlights: tuple[Range, ...]  # Offsets into `quote`.


class Hits(list[Hit]):
    note = ""  # Why the search was not whole, if it was not.


def search(text: str, view: View, limit: int) -> Hits:
    terms = Terms(parse_query(text), view)
    matches = rank(terms, view, limit)
    if limit > 1 and may_hop(terms, matches):
        from youju.search.hops import with_hops

        matches = with_hops(terms, view, matches, limit)
    hits = Hits(hits_of(matches, terms, view, limit))
    hits.note = " ".join(filter(None, [*view.notes, view.caveat]))
    return hits


def hits_of(matches: list[Match], terms: Terms, view: View, limit: int) -> list[Hit]:
    phrases = [Phrase(phrase) for phrase in terms.query.phrases]
    units = _units(terms)
    hits: list[Hit] = []
    shown: set[int] = set()
    for match in _meaningful(matches, terms, units):
        # A title stands with every passage of its source, and alone it is worth one hit.
        if match.passage.source_id in shown and not match.close_piece and not any(unit in match.key for unit in units):
            continue
        shown.add(match.passage.source_id)
        hits.append(_phrase_hit(match, phrases, view) if phrases else _hit(match, units))
        if len(hits) == limit:
            break
    return hits


def _units(terms: Terms) -> list[str]:
    """The smallest pieces of the query that mean something: words, pairs of characters, and characters typed alone."""
    sequence = (BAR, *terms.query.sequence, BAR)
    alone = [
        token
        for before, token, after in zip(sequence, sequence[1:], sequence[2:], strict=False)
        if token != BAR and (is_word(token) or all(near == BAR or is_word(near) for near in (before, after)))
    ]
    pairs = [first + second for first, second in terms.query.pairs if not (is_word(first) or is_word(second))]
    return [unit for unit in alone + pairs if unit not in FUNCTION_TOKENS] or alone


def _meaningful(matches: list[Match], terms: Terms, units: list[str]) -> list[Match]:
    """Drops passages that share only stray characters with the query, and all of them if it is nonsense."""
    close = [match for match in matches if match.close_piece]
    matches = [
        match
        for match in matches
        if match.hopped or match.close_piece or any(unit in match.counts or unit in match.in_heading for unit in units)
    ]
    chunks = [chunk for chunk in "".join(terms.query.sequence).split(BAR) if chunk]
    for match in matches:
        key = match.key + BAR + match.heading_key
        if any(map(key.__contains__, chunks)) or terms.longest_run(key) >= 3:
            return matches
        if any(is_word(unit) and unit in key for unit in units):
            return matches
    # In a large collection almost any two characters meet somewhere, so a lone pair must be a word.
    known = (
        [word.key for word in words(terms.query.text) if len(word.key) > 1 and word.in_dictionary] if matches else []
    )
    return [
        match
        for match in matches
        if match in close or any(word in match.key or word in match.heading_key for word in known)
    ]


def _hit(match: Match, units: list[str]) -> Hit:
    holding = [number for number, held in enumerate(match.in_sentence) if not held.isdisjoint(units)]
    best = match.best if match.best in holding or not holding else max(holding, key=match.sentence_covers.__getitem__)
    start, end = match.close_piece if match.close_piece and not holding else match.sentences[best]
    # Unpunctuated text is cut by length alone, and the cut may fall inside the match.
    if best and fold(match.passage.text[start - 1 : start + 1]) in units:
        start = match.sentences[best - 1][0]
    if match.sentences[best + 1 :] and fold(match.passage.text[end - 1 : end + 1]) in units:
        end = match.sentences[best + 1][1]
    span = match.passage.span(start, end)
    return Hit(**span, score=round(match.score, 3), highlights=highlights(span["quote"], units))


def _phrase_hit(match: Match, phrases: list[Phrase], view: View) -> Hit:
    found = [phrase.find(match.passage, view) for phrase in phrases]
    passage = max((passage for passage, _ in found), key=lambda passage: len(passage.text))
    ranges = sorted(place for _, places in found for place in places)

    def touched(place: Range) -> list[int]:
        return [n for n, (start, end) in enumerate(match.sentences) if start < place[1] and end > place[0]] or [0]

    place = max(ranges, key=lambda place: match.sentence_covers[touched(place)[0]])
    numbers = touched(place)
    start, end = min(place[0], match.sentences[numbers[0]][0]), max(place[1], match.sentences[numbers[-1]][1])
    inside = [(first - start, last - start) for first, last in ranges if start <= first and last <= end]
    return Hit(**passage.span(start, end), score=round(match.score, 3), highlights=_joined(inside))


def highlights(quote: str, units: list[str]) -> tuple[Range, ...]:
    folded = fold(quote)
    ranges = []
    if any(map(is_word, units)):
        ranges = [(start, end) for token, start, end in placed_words(quote) if token in units]
    for unit in units:
        at = -1
        while not is_word(unit) and (at := folded.find(unit[0], at + 1)) >= 0:
            rest = folded[at + 1 :].lstrip(_BETWEEN) if unit[1:] else folded[at:]
            if rest.startswith(unit[-1]):
                ranges.append((at, len(folded) - len(rest) + 1))
    return _joined(sorted(ranges))


def _joined(ranges: list[Range]) -> tuple[Range, ...]:
    joined: list[Range] = []
    for start, end in ranges:
        if joined and start <= joined[-1][1]:
            start, previous_end = joined.pop()
            end = max(end, previous_end)
        joined.append((start, end))
    return tuple(joined)
