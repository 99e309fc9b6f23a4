"""What must agree between a claim and its source, however alike their words: numbers, names, quotations and stance."""

import re
from collections.abc import Iterator
from itertools import takewhile

from youju.evidence.alignment import Alignment
from youju.evidence.findings import Finding
from youju.evidence.lexicon import (
    ALIKE,
    ARTICLES,
    FRAMING,
    GENERALIZING,
    JOINING,
    NOT_DENYING,
    OPPOSITE,
    SWEEPING,
    UNITS,
    WEAKENING,
    wordings,
)
from youju.evidence.reading import Mark, Reading, Term, keys_of
from youju.evidence.ties import is_run_on
from youju.language import say
from youju.text.fold import fold
from youju.text.numbers import bound_of
from youju.text.terms import is_word, key_of

QUOTED = re.compile(
    r'「([^「」]+)」|『([^『』]+)』|“([^“”]+)”|‘([^‘’]+)’(?!\w)|"([^"]+)"|《([^《》]+)》|(?<!\w)\'([^\']+)\'(?!\w)'
)
_LONGEST_NAME = 4
_ONE_OF_THE_MOST = re.compile(r"(最)\w{1,16}之一|\b(?:one of|among) the (most|best|\w+est)\b")
_SPEECH = re.compile(r"\w{0,2}[：:，,]?\s*(?:「\w[^」]*|『\w[^』]*|“\w[^”]*)")
_POINTING_BACK = re.compile(r"(?:[但然按]|but |however,? )?(?:[此其该]说|这|this\b|that\b)")
_ROUGHLY = frozenset((*wordings("约"), *wordings(key_of("about"))))
_ONE_AMONG = re.compile(r"之一|其中|\b(?:one|among)\b")


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(text))


def numbers(aligned: Alignment) -> Iterator[Finding]:
    claim, source = aligned.claim, aligned.source
    for at, token in enumerate(claim.tokens):
        if not token.is_number or aligned.where[at] == "title":
            continue
        there, unit = aligned.to[at], _unit(claim, at)
        if there is not None and unit and _unit(source, there) not in ("", unit):
            there = None
        # A number belongs to the words beside it, so a rival is looked for where the source has those.
        beside = [place for near in _neighbours(aligned, at) if (place := aligned.to[near]) is not None]
        clauses = {source.tokens[place].clause for place in beside}
        if there is not None and (source.tokens[there].clause in clauses or _is_loose(aligned, there, unit)):
            continue
        rivals = [
            other
            for other, one in enumerate(source.tokens)
            if one.is_number
            and (one.clause in clauses or (not aligned.distance(other) and (there is None or aligned.distance(there))))
            and other not in aligned.used
            and one.key != token.key
            and _unit(source, other) == unit
            and (len(one.key) == len(token.key) or (unit != "年" and (unit or there is None)))
        ]
        said = claim.said(at, at + 1 + bool(unit))
        if rivals:
            nearest = min(
                rivals, key=lambda other: min((abs(other - one) for one in beside or aligned.used), default=0)
            )
            yield Finding("other_number", said, source.said(nearest, nearest + 1 + bool(unit)))
        elif there is None:
            yield Finding("number", said)


def _is_loose(aligned: Alignment, there: int, unit: str) -> bool:
    """A bare number in the anchor, other than a year, may be a day, a score or part of a name."""
    return not unit and not aligned.distance(there) and not re.fullmatch(r"#\d{4} ", aligned.source.keys[there])


def _neighbours(aligned: Alignment, at: int) -> list[int]:
    """The first tokens of the verbs and nouns nearest to a number. The subject does not tell one date from another."""
    words = [
        term.first for term in aligned.content if term.kind in ("verb", "noun") and not term.first <= at + 1 < term.stop
    ]
    after = [first for first in words if first > at][:2]
    # With no such word, as in 此经有六百卷, a count is of the name before it.
    names = [term.first for term in aligned.content if term.kind == "name" and _unit(aligned.claim, at) != "年"]
    return after or [first for first in words or names if first < at][-1:]


def _unit(text: Reading, at: int) -> str:
    following = text.key(at + 1, at + 2)
    return following.replace("号", "日").replace("名", "人").replace(" percent ", "%") if following in UNITS else ""


def bounds(aligned: Alignment) -> Iterator[Finding]:
    """About 300, more than 300 and 300 are three facts, though the last implies the first."""
    claim, source = aligned.claim, aligned.source
    for token, there in zip(claim.tokens, aligned.to, strict=True):
        if token.is_number and there is not None:
            ours, our_words = bound_of(claim.folded, token.start, token.end)
            ours = ours or "about" * bool(claim.find([key_of("approximate")]))
            stated = [
                bound_of(source.folded, source.tokens[at].start, source.tokens[at].end)
                for at in source.places.get(token.key, ())
                if source.tokens[at].sentence == source.tokens[there].sentence
            ]
            if stated and not any(theirs == ours or (ours, theirs) == ("about", "") for theirs, _ in stated):
                yield Finding("hedge_dropped", stated[0][1]) if stated[0][1] else Finding("hedge_added", our_words)


def overstatements(aligned: Alignment) -> Iterator[Finding]:
    """The claim adds "only" or "all", or leaves out "almost", "vice" or "one of"."""
    claim, source = aligned.claim, aligned.source
    for term in aligned.missing:
        is_superlative = claim.keys[term.first] == "最" and aligned.to[term.first] is None and term.key not in ALIKE
        if is_superlative or (term.key in SWEEPING and aligned.is_absent(term)):
            yield Finding("words", claim.written(term))
    for key in sorted(WEAKENING):
        wanted = keys_of(key)
        for at in source.find(wanted):
            stop, clause = at + len(wanted), source.clause_of(at)
            following = next((one for one in range(stop, clause.stop) if source.keys[one] not in FRAMING), None)
            is_whole = source.term_at(at).first == at and source.key(stop, stop + 1) != "的"
            if following in aligned.used and is_whole and not any(claim.find(keys_of(one)) for one in wordings(key)):
                yield Finding("hedge_dropped", source.said(at, stop))
    if not _ONE_AMONG.search(claim.folded):
        for match in _ONE_OF_THE_MOST.finditer(source.folded):
            if source.between(*match.span(match.lastindex or 0))[0] in aligned.used:
                yield Finding("hedge_dropped", "之一" if match[1] else "one of")


def generalizations(aligned: Alignment) -> Iterator[Finding]:
    for term in aligned.claim.terms:
        if term.key in GENERALIZING and aligned.is_absent(term):
            yield Finding("words", aligned.claim.written(term))


def insertions(aligned: Alignment) -> Iterator[Finding]:
    """A word of the claim's own, set between two that the source has side by side, adds to what it says."""
    claim, source = aligned.claim, aligned.source
    own = [term for term in aligned.missing if term.kind != "number" and term.key not in UNITS | _ROUGHLY]
    for term in own:
        said = claim.written(term)
        if term.kind == "other" and said.endswith("ly") and term.key not in ALIKE:
            yield Finding("words", said)
        elif (gap := _gap(aligned, term)) is not None and all(source.term_at(at).kind == "framing" for at in gap):
            before, after = aligned.to[term.first - 1], aligned.to[term.stop]
            if _modifies(claim, term, not gap or (before is not None and before + 1 == after)):
                yield Finding("words", said)


def _gap(aligned: Alignment, term: Term) -> range | None:
    """What the source has between the term's neighbours, if they keep their order within one clause of each text."""
    clause = aligned.claim.clause_of(term.first)
    placed = {
        at: there
        for at in clause
        if (there := aligned.to[at]) is not None
        and aligned.claim.term_at(at) in aligned.content
        and aligned.claim.term_at(at) not in aligned.missing
    }
    before, after = [placed[at] for at in placed if at < term.first], [placed[at] for at in placed if at >= term.stop]
    if before and after and before[-1] < after[0] < aligned.source.clause_of(before[-1]).stop:
        return range(before[-1] + 1, after[0])
    return None


def _modifies(text: Reading, term: Term, is_tight: bool) -> bool:
    """Most other words in such a place only spell out a link that the source implies."""
    following = text.keys[term.stop]
    if is_word(term.key):
        return is_tight or (text.keys[term.first - 1] in ARTICLES and following not in FRAMING)
    is_purpose = text.key(max(term.first - 2, 0), term.first) == "为了"
    return is_purpose or (term.kind == "other" and len(term.key) > 1 and (is_tight or following in ("的", "地")))


def names(aligned: Alignment) -> Iterator[Finding]:
    for term in aligned.missing:
        if term.kind == "name" and not _is_longer_form(aligned, term):
            yield Finding("name", aligned.claim.written(term))


def strangers(aligned: Alignment) -> Iterator[Finding]:
    """What stands before a claim's first verb is its subject, even if the segmenter sees no name in 悟因 or 觉澄."""
    claim = aligned.claim
    verb = next((term for term in claim.terms if term.first > 1 and aligned.where[term.first] != "missing"), None)
    if not verb or verb.first > _LONGEST_NAME or (verb.kind != "verb" and verb.key not in "是的于在"):
        return
    keys, lacking = claim.keys[: verb.first], [at for at in range(verb.first) if aligned.where[at] == "missing"]
    # One character in common is no likeness: 空海 is not 空谷.
    is_absent = len(keys) - len(lacking) < 2 and any(claim.term_at(at).kind != "framing" for at in lacking)
    if is_absent and all(len(key) == 1 for key in keys):
        yield Finding("name", claim.said(0, verb.first))


def _is_longer_form(aligned: Alignment, name: Term) -> bool:
    """The segmenter may take a dynasty or a verb into a name: 宋孝武帝 for 孝武帝. 王长华 is never 李长华."""
    lacking = [at for at in name.places if aligned.where[at] == "missing"]
    places = [there for at in name.places if (there := aligned.to[at]) is not None]
    if len(lacking) > 1 or len(places) < 3 or is_word(aligned.claim.keys[lacking[0]]) or lacking[0] != name.first:
        return False
    return aligned.source.term_at(places[0]).first == places[0]


def quotations(aligned: Alignment) -> Iterator[Finding]:
    source = aligned.source
    allowed = (
        source.text[start:end] for number, (start, end) in enumerate(source.sentences) if number in aligned.allowed
    )
    said = f"{letters(aligned.title.text)}|{letters(''.join(allowed))}" if QUOTED.search(aligned.claim.text) else ""
    for match in QUOTED.finditer(aligned.claim.text):
        quoted = match[match.lastindex or 0]
        if not re.search(".*?".join(letters(part) for part in re.split(r"…+|\.{3,}", quoted)), said):
            yield Finding("name" if match[0][0] == "《" else "quotation", quoted)


def negations(aligned: Alignment) -> Iterator[Finding]:
    claim, source = aligned.claim, aligned.source
    theirs = [mark for mark in source.marks if mark.stance == "negation"]
    unmatched = []
    for mark in (mark for mark in claim.marks if mark.stance == "negation"):
        places = [there for at in _denied(claim, mark) if (there := aligned.to[at]) is not None]
        own = aligned.to[mark.first]
        same = [one for one in theirs if one.first == own and (not places or places[0] in _denied(source, one))]
        same = same or [one for one in theirs if places and places[0] in _denied(source, one)]
        same = [one for one in same if _is_same_denial(aligned, mark, one, places)]
        if same:
            theirs.remove(same[-1])
        elif aligned.where[mark.first] != "title":
            unmatched.append(mark)
    for mark in unmatched:
        yield Finding("negation_added", _with_next(claim, mark))
    placed = set(aligned.to)
    for mark in theirs:
        denied, clause = _denied(source, mark), source.clause_of(mark.first)
        taken = [at in aligned.used for at in denied]
        has_subject = any(at in aligned.used for at in range(clause.start, mark.first))
        is_skipped = mark.first - 1 in placed and (mark.stop in placed or mark.stop == clause.stop) and has_subject
        if is_skipped or any(taken[:2]) or 2 * sum(taken) >= len(taken) > 0 or (any(taken) and has_subject):
            is_next = bool(taken) and taken[0] and (denied[0] == mark.stop or not is_run_on(source, mark.first))
            is_plain = (is_skipped or is_next) and not _may_be_name(source, mark)
            yield Finding("negation_dropped" if is_plain else "negation_near", _with_next(source, mark))


def _may_be_name(text: Reading, mark: Mark) -> bool:
    """The segmenter is not sure enough of a name for its 弗 or 无 to be passed over, so it settles nothing."""
    term = text.term_at(mark.first)
    is_listed = text.key(term.stop, term.stop + 1) in JOINING
    is_inside = len(term.places) > mark.stop - mark.first and text.keys[mark.first] in (
        "弗",
        "非",
        "无",
        "莫",
        "未",
        "勿",
        "毋",
    )
    return is_inside and (term.kind == "name" or is_listed)


def _is_same_denial(aligned: Alignment, ours: Mark, theirs: Mark, places: list[int]) -> bool:
    """A negation that stands before the claim's subject, or within a name, is not the one after that subject."""
    if ours.first and aligned.to[ours.first] == theirs.first and aligned.to[ours.first - 1] == theirs.first - 1:
        return True
    subject = [aligned.to[at] for at in range(aligned.claim.clause_of(ours.first).start, ours.first)]
    is_crossed = bool(subject and places) and all(at is not None and theirs.first < at < places[0] for at in subject)
    return not is_crossed and (not _may_be_name(aligned.source, theirs) or _may_be_name(aligned.claim, ours))


def _denied(text: Reading, mark: Mark) -> list[int]:
    """The rest of the clause; or, within a name or a noun such as 无线电, only the rest of that."""
    term, stop = text.term_at(mark.first), text.clause_of(mark.first).stop
    if term.stop > mark.stop and (term.key in NOT_DENYING or (term.kind in ("name", "noun") and len(term.places) > 2)):
        stop = term.stop
    is_aside = text.tokens[mark.first].is_aside
    rest = list(takewhile(lambda at: text.tokens[at].is_aside or not is_aside, range(mark.stop, stop)))
    return [at for at in rest if text.keys[at] not in FRAMING] or rest


def _with_next(text: Reading, mark: Mark) -> str:
    return text.said(mark.first, min(mark.stop + 2, text.clause_of(mark.first).stop))


def hedges(aligned: Alignment) -> Iterator[Finding]:
    claim, source = aligned.claim, aligned.source
    ours = {mark.stance: mark for mark in claim.marks if mark.stance != "negation"}
    near = {mark.stance for mark in source.marks if source.tokens[mark.first].sentence in aligned.sentences}
    for stance in ours.keys() - near:
        if not (stance == "plan" and ours[stance].looks_back and aligned.to[ours[stance].stop - 1] is not None):
            yield Finding("hedge_added", claim.written(ours[stance]))
    for mark in source.marks:
        if mark.stance != "negation" and mark.stance not in ours and _governs(aligned, mark):
            yield Finding("hedge_dropped", source.written(mark))


def _governs(aligned: Alignment, mark: Mark) -> bool:
    source = aligned.source
    sentence, clause = source.tokens[mark.first].sentence, source.clause_of(mark.first)
    if mark.looks_back:
        reach = [at for at in aligned.used if _taken_back(source, mark) <= at < mark.first]
    elif mark.stance == "order":
        reach = [at for at in aligned.used if at >= mark.stop and source.tokens[at].sentence <= sentence + 1]
    elif mark.stance == "plan" or (
        mark.stance == "doubt" and mark.first - clause.start > 1 and mark.stop < clause.stop
    ):
        reach = [at for at in aligned.used if mark.stop <= at < clause.stop]
    else:
        # 相传。 in an old edition governs what follows its full stop.
        ends_sentence = len(clause) == mark.stop - mark.first
        speech = _SPEECH.match(source.text, source.tokens[mark.stop - 1].end)
        last = source.tokens[source.between(*speech.span())[1] - 1].sentence if speech else sentence + ends_sentence
        reach = [at for at in aligned.used if at >= mark.stop and source.tokens[at].sentence <= last]
    return len(reach) > 1 or any(len(source.keys[at]) > 1 for at in reach)


def _taken_back(source: Reading, mark: Mark) -> int:
    """Where the retracted words begin: at the clause before, or, if 此说 points back, at that clause's sentence."""
    clause = source.clause_of(mark.first)
    if not clause.start:
        return 0
    before = source.tokens[clause.start - 1].sentence
    if _POINTING_BACK.match(source.folded, source.tokens[clause.start].start):
        return next(at for at, token in enumerate(source.tokens) if token.sentence == before)
    sentence = source.tokens[mark.first].sentence
    # A sentence that says no more, such as 未果。, goes on from the one before.
    goes_on = before == sentence or sum(one.sentence == sentence for one in source.tokens) <= mark.stop - mark.first + 3
    return source.clause_of(clause.start - 1).start if goes_on else clause.start


def predicates(aligned: Alignment) -> Iterator[Finding]:
    """Shared names prove nothing. Most of what is said of them must be the source's too."""
    said = [
        one for one in aligned.content if one.kind not in ("name", "number") and aligned.where[one.first] != "title"
    ]
    absent = list(filter(aligned.is_absent, said))
    # Each clause of a claim asserts something of its own.
    clauses = {aligned.claim.tokens[term.first].clause for term in aligned.content if not aligned.is_absent(term)}
    unfounded = [term for term in absent if aligned.claim.tokens[term.first].clause not in clauses]
    if unfounded or (absent and 2 * len(absent) >= len(said) + (len(aligned.content) > 4)):
        yield Finding("words", say(", ", "、").join(aligned.claim.written(term) for term in absent))


def opposites(aligned: Alignment) -> Iterator[Finding]:
    claim, source = aligned.claim, aligned.source
    for term in claim.terms:
        lacking = [at for at in term.places if aligned.where[at] not in ("anchor", "title", "alike")]
        # Within a word, one character may make the difference: 东晋 and 西晋.
        for key in {term.key, *(claim.keys[at] for at in lacking)} if lacking else ():
            for other in sorted(OPPOSITE.get(key, ())):
                wanted = keys_of(other)
                for there in source.find(wanted):
                    stop = there + len(wanted)
                    is_beside = any(
                        aligned.used.get(at, -9) in range(term.first - 2, term.stop + 2) for at in (there - 1, stop)
                    )
                    is_unused = any(at not in aligned.used for at in range(there, stop))
                    if not aligned.distance(there) and is_unused and (is_beside or len(other) > 1):
                        yield Finding("opposite", claim.written(term), source.said(there, stop))
