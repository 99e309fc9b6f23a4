"""Whether a sentence is one of the source's, abridged. Whatever is not known to be harmless is refused.

Clauses keep their order and their subjects. Whole clauses may go, and from a clause only the parts that `_may_go`
lists. A date may move within its clause.
"""

import re
from functools import cache
from typing import NamedTuple

from youju.evidence.alignment import Alignment
from youju.evidence.clauses import clauses_back, is_person, is_titled, is_verb, lead_of, terms_in
from youju.evidence.lexicon import COPULAS, HONORIFICS, IDLE, PERSONS, PREPOSITIONS, PRONOUNS, RELATIVES
from youju.evidence.reading import Reading, Term

_DATE = re.compile(
    r"[于在]?(?:[0-9〇零一二三四五六七八九]{3,4}年)(?:\w{1,2}月(?:\w{1,3}日)?)?(?![的之以前后代间至到起初末底左多\-–—~])"
    r"|\bin [0-9]{3,4}\b(?![,.]?[0-9]|[-–]| (?:bce?|or|and|to)\b)"
)
_BOUNDED = tuple("前至到约自从-–—~和或、")
_COUNTER = re.compile("一[个座位名部种所家条项]")
_PLACE = re.compile(r"在[^的]{2,8}|(?:in|at|near) .+")
_LISTED = re.compile(r"[、和与及]?(?:《[^《》]+》[、和与及]?)+")
_LIMITING = re.compile(r"[最只仅才不没未无非]|唯一|首|第|\b(?:first|last|only|most|\w+est|not|no|never)\b|n't")
_SPEECH = re.compile(r"[:“「『\"]|(?:[说称云曰言道]|认为|表示|指出|记载|主张|发誓|梦见|\b(?:said|says|wrote)),")
_ALIAS = re.compile("[俗本原又别一]名|[又亦也]称|俗姓|[意音]译|[名字号][^,]{1,2},")
_DESCRIBING = re.compile("[即是为有共称名号叫题]|[又人世俗]称|包括|位于|建于|记载|收录|用[于来以]|[便属]于")
# After these, the next clause may be about the object.
_HANDING_ON = frozenset("把 将 让 使 请 派 劝 令 命 派遣 邀请 命令 要求".split())
_AND = " and "


class Unit(NamedTuple):
    """A clause, or one of the predicates that "and" joins."""

    places: range
    kept: tuple[int, ...]  # Without its date and its idle words.
    date: str


def is_abridged(aligned: Alignment) -> bool:
    claim, source = aligned.claim, aligned.source
    ours, theirs = _units(claim, None), _units(source, aligned.anchor)
    subject: list[str] = []
    reached = 0
    for number, unit in enumerate(ours):
        for at in range(reached, len(theirs)):
            runs_on = bool(number) and at == reached
            if unit.date and not theirs[at].date.startswith(unit.date):
                continue
            if not runs_on and _is_governed(aligned, theirs[reached:at], theirs[at]):
                continue
            if _says(aligned, unit, theirs[at], None if runs_on else subject):
                reached = at + 1
                break
        else:
            return False
        subject = _keys(claim, lead_of(claim, unit.places)) or subject
    return bool(ours)


def _keys(text: Reading, terms: list[Term]) -> list[str]:
    return [text.keys[at] for term in terms for at in term.places]


def _units(text: Reading, sentence: int | None) -> list[Unit]:
    dates = {
        at
        for found in _DATE.finditer(text.folded)
        if not text.folded.endswith(_BOUNDED, 0, found.start())
        for at in range(*text.between(*found.span()))
    }
    groups: list[list[int]] = []
    for at, token in enumerate(text.tokens):
        if sentence in (None, token.sentence):
            joins = token.key == _AND and at + 1 < len(text.keys) and is_verb(text.term_at(at + 1))
            if not groups or joins or token.clause != text.tokens[at - 1].clause:
                groups.append([])
            groups[-1].append(at)
    units, fronted = [], ""
    for group in groups:
        group = group[text.keys[group[0]] == _AND :]
        dated = [at for at in group if at in dates and not text.tokens[at].is_aside]
        date = "".join(text.keys[at] for at in dated if text.keys[at] not in PREPOSITIONS)
        kept = tuple(at for at in group if at not in dated and text.term_at(at).key not in IDLE)
        # Two dates in one clause belong to two things, so neither may move.
        if date.count("年") > 1 or sum(text.keys[at] == " in " for at in dated) > 1:
            date, kept = "", tuple(sorted((*kept, *dated)))
        if kept:
            units.append(Unit(range(group[0], group[-1] + 1), kept, date or fronted))
        fronted = "" if kept else date or fronted
    return units


def _is_governed(aligned: Alignment, skipped: list[Unit], unit: Unit) -> bool:
    """Whether a clause that was left out sets the scene or the speaker for this one: 在小说中, "In the legend"."""
    source = aligned.source
    if not skipped:
        return False
    if _SPEECH.search(source.folded, source.tokens[skipped[0].places.start].start, source.tokens[unit.kept[0]].start):
        return True
    first = source.term_at(skipped[0].kept[0])
    if aligned.title.find([source.keys[at] for at in skipped[0].kept if not source.tokens[at].is_aside]):
        return False
    return first.key in PREPOSITIONS or not any(
        is_verb(one) for unit in skipped for one in terms_in(source, unit.places)
    )


def _says(aligned: Alignment, ours: Unit, theirs: Unit, subject: list[str] | None) -> bool:
    """`subject` is the one that the claim has reached; None where both texts run on from the same clause."""
    claim, source = aligned.claim, aligned.source
    said, kept = [claim.keys[at] for at in ours.kept], theirs.kept
    opening = source.term_at(kept[0])
    is_pronoun = opening.key in PRONOUNS and source.key(opening.stop, opening.stop + 1) != "们"
    is_open = is_pronoun or not lead_of(source, theirs.places)
    if opening.key == "即" and subject is not None:
        return False
    if _fits(source, said, kept):
        if subject is None or not (is_open or opening.key in RELATIVES):
            return True
        return not subject or subject in _subjects(aligned, theirs, is_pronoun)
    return is_open and any(
        said[: len(name)] == name and _fits(source, said[len(name) :], kept[is_pronoun:])
        for name in _subjects(aligned, theirs, is_pronoun)
    )


def _subjects(aligned: Alignment, unit: Unit, is_pronoun: bool) -> list[list[str]]:
    """The ways to name the subject of a clause that names none."""
    source, title = aligned.source, aligned.title
    titled = [title.keys[slice(*title.between(*name.span()))] for name in re.finditer("[^。]+", title.text)]
    titled = [keys for keys in titled if keys]
    # In 玄奘建塔，称为大雁塔 the second clause is about the first one's object.
    describes = not is_pronoun and _DESCRIBING.match(source.folded, source.tokens[unit.kept[0]].start)
    for clause in clauses_back(source, unit.places.start):
        if clause and _ALIAS.match(source.folded, source.tokens[clause.start].start):
            continue
        terms, lead = terms_in(source, clause), lead_of(source, clause)
        if any(term.key in _HANDING_ON or (describes and term.kind == "verb") for term in terms) and not is_pronoun:
            return []
        if not lead:
            continue
        if all(term.key in PRONOUNS for term in lead):
            break
        if all(is_titled(title, source, term) for term in lead):
            return [_keys(source, lead), *titled]
        if is_pronoun or lead[0].key in RELATIVES:
            return []
        whole = tuple(at for term in lead for at in term.places)
        parts = (whole[first:stop] for first in range(len(whole)) for stop in range(first + 1, len(whole) + 1))
        return [keys for part in parts if _fits(source, keys := [source.keys[at] for at in part], whole)]
    # After a sentence about someone else, "he" may be either.
    start = next(one for one, token in enumerate(source.tokens) if token.sentence == aligned.anchor)
    for clause in clauses_back(source, start - 1) if start else ():
        lead = lead_of(source, clause)
        if lead and (is_person(lead[-1]) or lead[-1].kind == "name") and not is_titled(title, source, lead[-1]):
            return []
    return titled


def _fits(source: Reading, said: list[str], kept: tuple[int, ...]) -> bool:
    @cache
    def fits(ours: int, theirs: int) -> bool:
        if theirs == len(kept):
            return ours == len(said)
        if ours < len(said) and said[ours] == source.keys[kept[theirs]] and fits(ours + 1, theirs + 1):
            return True
        return any(
            (stop == len(kept) or said[ours : ours + 1] == [source.keys[kept[stop]]])
            and _may_go(source, kept, theirs, stop)
            and fits(ours, stop)
            for stop in range(theirs + 1, len(kept) + 1)
        )

    return bool(said) and fits(0, 0)


def _may_go(source: Reading, kept: tuple[int, ...], first: int, stop: int) -> bool:
    start, end = kept[first], kept[stop - 1] + 1
    clause = source.clause_of(start)
    if all(source.tokens[at].is_aside for at in range(start, end)):
        return not any(source.tokens[at].is_aside for at in (start - 1, end) if at in clause)
    if source.key(start, end) in HONORIFICS and first:
        # The segmenter takes many a monk's name for a common noun, or runs it into the title.
        named = source.term_at(start - 1)
        return is_person(named) or (start - clause.start == 2 and source.keys[end - 1] == "师")
    if source.term_at(start).first != start or source.term_at(end - 1).stop != end:
        return False
    # What is denied, or is the first or the only, is so within all of its limits.
    if _LIMITING.search(source.folded, source.tokens[clause.start].start, source.tokens[clause.stop - 1].end):
        return False
    words, terms = (
        source.folded[source.tokens[start].start : source.tokens[end - 1].end],
        terms_in(source, range(start, end)),
    )
    before = source.term_at(kept[first - 1]) if first else None
    after = source.term_at(kept[stop]) if stop < len(kept) else None
    if _COUNTER.fullmatch(words):
        return after is not None
    if terms and terms[-1].key in PERSONS and not any(is_verb(one) or one.key in PREPOSITIONS for one in terms):
        return after is not None and after.kind == "name" and (before is None or is_verb(before))
    if _PLACE.fullmatch(words) and all(term.kind == "name" for term in terms[1:]):
        if words[0] == "在":
            return after is not None and is_verb(after)
        return after is None and before is not None and before.key not in COPULAS and not is_verb(before)
    return _is_listed(source, start, end)


def _is_listed(source: Reading, start: int, end: int) -> bool:
    """Works in a list that ends the clause, of which others stay."""
    first = source.tokens[start].start - source.text.endswith("《", 0, source.tokens[start].start)
    last = source.tokens[end - 1].end + source.text.startswith("》", source.tokens[end - 1].end)
    closing = source.tokens[source.clause_of(start).stop - 1].end
    is_beside = source.text[:first].rstrip("、").endswith("》") or source.text[last:].lstrip("、").startswith("《")
    return is_beside and source.text.startswith("》", closing) and bool(_LISTED.fullmatch(source.folded, first, last))
