"""Find the subject of a clause, as far as word order shows it."""

from collections.abc import Iterator

from youju.evidence.lexicon import AUXILIARIES, COPULAS, IDLE, PERSONS, PREPOSITIONS
from youju.evidence.reading import Reading, Term
from youju.text.terms import is_word


def terms_in(text: Reading, places: range) -> list[Term]:
    return list(dict.fromkeys(text.term_at(at) for at in places if not text.tokens[at].is_aside))


def is_verb(term: Term) -> bool:
    return term.kind == "verb" or term.key in COPULAS or term.key in AUXILIARIES or term.tag == "v"


def is_person(term: Term) -> bool:
    is_named = term.kind == "name" and (is_word(term.key) or term.tag.startswith(("nr", "x")))
    return is_named or term.key in PERSONS


def lead_of(text: Reading, places: range) -> list[Term]:
    """The words before the predicate, without dates and adverbs. None, if the clause leaves its subject out."""
    lead: list[Term] = []
    for term in terms_in(text, places):
        if is_verb(term) or term.key in PREPOSITIONS:
            break
        is_date = term.kind == "number" or term.tag in ("t", "m") or term.key in ("年", "月", "日", "岁")
        if not (is_date or term.key in IDLE or term.tag in ("d", "c")):
            lead.append(term)
    return lead


def clauses_back(text: Reading, at: int) -> Iterator[range]:
    """The clause as far as this token, then those before it in its sentence."""
    start = text.clause_of(at).start
    yield range(start, at)
    while start and text.tokens[start - 1].sentence == text.tokens[at].sentence:
        yield (clause := text.clause_of(start - 1))
        start = clause.start


def is_titled(title: Reading, text: Reading, term: Term) -> bool:
    """Whether the word is the title or a part of it, as 罗什 is of 鸠摩罗什."""
    return bool(title.find(text.keys[term.first : term.stop]))
