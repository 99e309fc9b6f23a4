"""Of whom a thing is said. A claim must not credit one party with what the source says another is or does."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from youju.evidence.alignment import Alignment
from youju.evidence.clauses import clauses_back, is_person, is_titled, is_verb, lead_of, terms_in
from youju.evidence.findings import Finding
from youju.evidence.lexicon import (
    ARTICLES,
    COPULAS,
    FRAMING,
    IDLE,
    JOINING,
    PASSIVE,
    PERSONS,
    PREPOSITIONS,
    RECEIVING,
    RELATIVES,
)
from youju.evidence.reading import Reading, Term
from youju.text.terms import is_word, key_of

_AND, _OF = " and ", " of "
_WHERE = key_of("where")
_SERVING = frozenset("把将向给对替为")
_POINTING = frozenset(map(key_of, "该 此 这 本 其 他 她 它 this his her its".split()))
_OWNING = ("的", "之", " s ")
# With more words than this, their number and order are evidence enough.
_SHORT = 4


def _places(aligned: Alignment, term: Term) -> list[int]:
    """Where the anchor has the word, or its like."""
    found = aligned.source.find(aligned.claim.keys[term.first : term.stop])
    found += [there] if (there := aligned.to[term.first]) is not None else []
    return [at for at in found if not aligned.distance(at)]


def doers(aligned: Alignment) -> Iterator[Finding]:
    claim = aligned.claim
    for block in aligned.blocks:
        if block.length == len(claim.keys) and block.at == aligned.source.clause_of(block.at).start:
            return
    party: list[Term] = []
    for term in aligned.content:
        is_party = term.kind == "name" or aligned.where[term.first] == "title"
        is_party = is_party or (not term.first and is_titled(aligned.title, claim, term))
        if is_party and (not party or party[-1].stop == term.first):
            party.append(term)
        elif party and term.kind != "number":
            if _is_said_of(aligned, party, term):
                others = [_other_doer(aligned, party, term, there) for there in _places(aligned, term)]
                if others and others[0] and all(others):
                    yield Finding(
                        "subject", aligned.source.written(others[0]), claim.said(party[0].first, party[-1].stop)
                    )
            party = [term] if is_party else []


def _is_said_of(aligned: Alignment, party: list[Term], word: Term) -> bool:
    claim = aligned.claim
    first, stop = party[0].first, party[-1].stop
    clause, link = claim.clause_of(first), claim.keys[stop : word.first]
    if link == ["被"] and all(aligned.source.key(at - 1, at) == "被" for at in _places(aligned, word)):
        link = []  # Passive in both.
    if word.first not in clause or any(key in _OWNING or key in JOINING or key in PASSIVE for key in link):
        return False
    if not COPULAS.isdisjoint(link):
        # A passive, or 是…的, has its subject at the other end.
        is_turned = word.kind == "verb" or claim.keys[-1] == "的" or not PASSIVE.isdisjoint(claim.keys[stop:])
        return first == clause.start and not is_turned
    return first == clause.start or (not link and claim.key(first - 1, first) == "由")


def _other_doer(aligned: Alignment, party: list[Term], word: Term, there: int) -> Term | None:
    claim, source = aligned.claim, aligned.source
    own = {
        at + step
        for term in party
        for at in source.find(claim.keys[term.first : term.stop])
        for step in range(len(term.places))
    }
    own |= {at for term in party for one in term.places if (at := aligned.to[one]) is not None}
    later = [at for at in source.clause_of(there) if at > there and at in own]
    if later and (word.kind != "verb" or source.keys[later[0] - 1] in PASSIVE):
        return None
    is_next = word.first == party[-1].stop
    is_action = word.kind == "verb" or (is_next and (is_word(word.key) or word.tag in ("d", "m")))

    def is_other(term: Term) -> bool:
        is_alias = aligned.where[party[0].first] == "title" and is_titled(aligned.title, source, term)
        is_short_form = term.key in claim.key(party[0].first, party[-1].stop)
        is_party = is_person(term) or (is_action and term.kind == "name" and term.first not in aligned.used)
        return is_party and own.isdisjoint(term.places) and not (is_alias or is_short_form)

    for number, clause in enumerate(clauses_back(source, there)):
        terms = terms_in(source, clause)
        if not own.isdisjoint(clause):
            between = range(max(own.intersection(clause)) + 1, clause.stop)
            return _nearer_doer(aligned, between, is_other) or (_served_by(source, clause, own) if not number else None)
        lead = lead_of(source, clause)
        opening = terms[0].key if terms else ""
        is_relative = opening in RELATIVES and opening != _WHERE  # A clause of place has a subject of its own.
        if (is_relative or (opening in ARTICLES and not lead[1:] and not number)) and clause.start:
            # A relative clause or an apposition tells of the name before it.
            before = source.term_at(clause.start - 1)
            is_joined = source.tokens[before.first].sentence == source.tokens[there].sentence
            if is_joined and (is_relative or not any(map(is_verb, terms))):
                return before if is_other(before) else None
        is_inserted = clause.start and source.tokens[clause.start - 1].sentence == source.tokens[there].sentence
        if number and is_inserted and opening in ARTICLES and not any(map(is_verb, terms)):
            continue  # An apposition between the subject and its verb.
        if lead:
            last = next((term for term in lead if term.key in PERSONS and term != lead[-1]), lead[-1])
            last = lead[-1] if is_person(lead[-1]) or not own.isdisjoint(range(last.first, lead[-1].stop)) else last
            is_subject = last.stop < clause.stop or not number
            is_subject = is_subject and aligned.used.get(last.first, word.stop) != word.first - len(last.places)
            is_modifier = last.stop == there and not is_action
            # The title is not the subject of a clause that has one of its own.
            is_own_subject = is_action and last.kind == "noun" and _is_another_thing(aligned, party, lead)
            return last if (is_other(last) or is_own_subject) and is_subject and not is_modifier else None
    return None


def _is_another_thing(aligned: Alignment, party: list[Term], lead: list[Term]) -> bool:
    keys = {aligned.source.keys[at] for term in lead for at in term.places}
    is_implied = all(aligned.where[term.first] == "title" for term in party) and is_person(party[-1])
    return is_implied and keys.isdisjoint({*_POINTING, *aligned.claim.keys} - ARTICLES)


def _nearer_doer(aligned: Alignment, between: range, is_other: Callable[[Term], bool]) -> Term | None:
    """The party is in the clause, but as in 玄奘的弟子 or 由玄奘口述、辩机笔录 another stands nearer."""
    source = aligned.source
    terms = [term for term in terms_in(source, between) if aligned.used.keys().isdisjoint(term.places)]
    if not terms or not between:
        return None
    if terms[0].key in _OWNING and terms[1:] and terms[1].key in PERSONS and terms[0].first == between.start:
        return terms[1]
    # The party has a predicate of its own, and after "and" or 、 comes another subject.
    for before, term in pairwise(terms):
        if not is_other(term):
            continue
        if before.key == _AND and term.stop == between.stop and any(map(is_verb, terms_in(source, between))):
            return term
        if "、" in source.gap_before(term.first) and before.first == between.start and not is_person(before):
            return term
    return None


def _served_by(source: Reading, clause: range, own: set[int]) -> Term | None:
    """In 桓伊为慧远建造 the party is only the one for whom it is done."""
    first, last = min(own.intersection(clause)), max(own.intersection(clause))
    is_served = first - 2 > clause.start and source.keys[first - 1] in _SERVING and last + 1 == clause.stop
    if is_served and is_person(other := source.term_at(first - 2)):
        return other._replace(stop=min(other.stop, first - 1))
    return None


def bystanders(aligned: Alignment) -> Iterator[Finding]:
    """The claim's subject is only an object in the source: Huxley in "Darwin met Huxley and lived in Downe"."""
    claim, source = aligned.claim, aligned.source
    # The source's words say where the name ends, since a short claim is often cut wrongly: 道安在庐山.
    names = [
        term
        for term in source.terms
        if term.kind in ("name", "noun")
        and not aligned.distance(term.first)
        and source.keys[term.first : term.stop] == claim.keys[: len(term.places)]
        and (term.kind == "name" or len(term.places) > 1)
    ]
    rest = range(len(names[0].places), claim.clause_of(0).stop) if names else range(0)
    if not rest or claim.keys[rest.start] in (*_OWNING, *JOINING, *COPULAS, *PASSIVE):
        return
    placed = (aligned.to[at] for at in rest if claim.keys[at] not in FRAMING)
    deeds = [there for there in placed if there is not None and not aligned.distance(there)]
    others = [_acting_on(source, name.places, deeds) for name in names]
    if others[0] and all(others):
        yield Finding("subject", source.written(others[0]), claim.said(0, rest.start))


def _acting_on(source: Reading, name: range, deeds: list[int]) -> Term | None:
    """Who has the name for an object, and goes on to do the deeds."""
    clause = source.clause_of(name.start)
    if name.start == clause.start or not deeds or min(deeds) < name.stop:
        return None
    governor, rest = source.term_at(name.start - 1), source.keys[name.stop : min(deeds)]
    while (
        is_word(governor.key)
        and governor.first > clause.start
        and not (is_verb(governor) or governor.key in PREPOSITIONS)
    ):
        if governor.key in JOINING or governor.key in RELATIVES:
            return None
        governor = source.term_at(governor.first - 1)  # Past "the famous" of "met the famous Huxley".
    owner = source.term_at(max(governor.first - 1, clause.start))
    if governor.key == _OF and owner.key in PERSONS and RELATIVES.isdisjoint(rest):
        return owner
    is_governed = governor.stop <= name.start and (is_verb(governor) or governor.key in PREPOSITIONS)
    is_apart = min(deeds) not in clause or rest[:1] == [_AND]
    if not (is_governed and is_apart) or any(key in RELATIVES or key in _POINTING or key in COPULAS for key in rest):
        return None
    sentence = source.tokens[name.start].sentence
    before = (term for term in source.terms if term.stop <= governor.first)
    opener = next((term for term in before if source.tokens[term.first].sentence == sentence), None)
    return opener if opener and opener.kind == "name" and is_person(opener) else None


def objects(aligned: Alignment) -> Iterator[Finding]:
    """甲把乙 for the source's 乙把甲. Read by characters, since the segmenter runs such names into their verbs."""
    claim, source = aligned.claim, aligned.source
    for at, key in enumerate(claim.keys):
        if key not in _SERVING or key == "为" or at - claim.clause_of(at).start < 2:
            continue
        ours, other = claim.keys[at - 2 : at], claim.keys[at + 1 : at + 3]
        if len(other) < 2 or not FRAMING.isdisjoint(other) or source.find([key, *other]):
            continue
        for there in source.find([*other, key]):
            rest = range(there + 3, source.clause_of(there).stop)
            if not aligned.distance(there) and any(one in rest for one in source.find(ours)):
                yield Finding("direction", claim.written(claim.term_at(at - 1)), claim.said(at + 1, at + 3))


def receivers(aligned: Alignment) -> Iterator[Finding]:
    """The claim has 资助麴文泰 for the source's 得到麴文泰的资助."""
    claim, source = aligned.claim, aligned.source
    for verb, other in pairwise(aligned.content):
        is_object = IDLE.issuperset(claim.keys[verb.stop : other.first])
        places = _places(aligned, verb)
        if not is_object or len(places) == 0 or any(term.key in RECEIVING for term in claim.terms):
            continue
        for there in places:
            before = range(source.clause_of(there).start, there)
            getting = [term.stop for term in terms_in(source, before) if term.key in RECEIVING]
            if not getting or not any(getting[-1] <= at < there for at in _places(aligned, other)):
                break
        else:
            yield Finding("scattered")


def identities(aligned: Alignment) -> Iterator[Finding]:
    """That X is Y needs more than X and Y in one sentence: Y whole, and said of X."""
    claim, source = aligned.claim, aligned.source
    copula = next((at for at, key in enumerate(claim.keys) if key in COPULAS and key != "为"), 0)
    left = [term for term in aligned.content if term.first < copula]
    right = [term for term in aligned.content if term.stop > copula + 1]
    if not left or not right or claim.keys[-1] == "的" or claim.tokens[0].clause != claim.tokens[-1].clause:
        return
    if claim.key(copula + 1, copula + 2) in PREPOSITIONS or (right[0].kind == "verb" and is_word(right[0].key)):
        return
    last = len(claim.keys) - 1
    if (there := aligned.to[last]) is not None and (other := _named_after(aligned, there, left)):
        yield Finding("subject", source.written(other), claim.said(left[0].first, left[-1].stop))
    is_plain = all(term.kind != "number" for term in aligned.content) and "的" not in claim.keys[:copula]
    is_short = len(aligned.content) <= _SHORT and len(claim.keys) <= 10 and not is_word(claim.keys[copula])
    is_literal = not aligned.missing and "alike" not in aligned.where
    ends = source.places.get(claim.keys[last], ())
    if is_plain and is_short and is_literal and not any(_is_complement(aligned, copula, at) for at in ends):
        yield Finding("scattered")


def _named_after(aligned: Alignment, there: int, subject: list[Term]) -> Term | None:
    """Whom the source describes with the words that end here: 后秦君主姚兴, "the Indian monk Buddhabhadra"."""
    source = aligned.source
    if there + 1 not in source.clause_of(there) or source.gap_before(there + 1).strip("[ "):
        return None
    name = source.term_at(there + 1)
    is_ours = any(name.key in term.key or term.key in name.key for term in subject)
    is_other = name.first > there and not is_ours and name.first not in aligned.used
    return name if is_other and name.kind == "name" and is_person(name) else None


def _is_complement(aligned: Alignment, copula: int, end: int) -> bool:
    """Whether what follows the claim's copula is a whole phrase of the source that ends at this token."""
    claim, source = aligned.claim, aligned.source
    if aligned.distance(end):
        return False
    clause, start = source.clause_of(end), end + 1
    for at in reversed(range(copula + 1, len(claim.keys))):
        found = [one for one in range(clause.start, start) if source.keys[one] == claim.keys[at]]
        if found:
            start = found[-1]
        elif aligned.where[at] != "title" and claim.term_at(at) in aligned.content:
            return False
    subject = source.find(claim.keys[:copula])
    following = source.term_at(end + 1) if end + 1 in clause else None
    if following and not source.gap_before(end + 1).strip():
        is_over = following.key in JOINING | COPULAS or source.key(end + 1, end + 3) == "之一" or following.key == "等"
        is_over = is_over or (following.key == "也" and following.stop == clause.stop)  # 天竺人也
        if not (is_over or end + 1 in subject or end + 1 in aligned.used):
            return False
    if start == end:
        # One character may be the end of any word.
        return (
            start - 1 in clause and source.keys[start - 1] in COPULAS and _follows(source, subject, copula, start - 1)
        )
    return True


def _follows(source: Reading, subject: list[int], length: int, at: int) -> bool:
    """Whether the copula has the claim's subject and no more: 观色是我 does not state 色是我."""
    start = source.clause_of(at).start
    return at == start or (start in subject and 0 <= at - start - length <= 1)
