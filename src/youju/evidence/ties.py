"""Whether a source ties a claim's words together. In a short claim the names carry nearly all the weight, and a large
library has almost any two names in one sentence."""

from collections.abc import Iterator
from itertools import pairwise

from youju.evidence.alignment import Alignment
from youju.evidence.clauses import terms_in
from youju.evidence.findings import Finding
from youju.evidence.lexicon import COPULAS, DEEDS, FRAMING, IMPLIED, LOCATING, RELATION_WORDS, kindred, wordings
from youju.evidence.reading import Reading, Term, keys_of, read
from youju.evidence.titles import is_only_in_other_titles
from youju.text.terms import is_word, key_of

# Words of content. With more, their number and order are evidence enough.
_SHORT = 4
# Tokens. So long a clause of Han characters is unpunctuated text, where only nearness shows what belongs together.
_RUN_ON = 30
_NEAR = 6
# How many characters a longer form of a name may have among its own: 法华经 in 妙法莲华经.
_INSERTED = 4
_PLAIN_DEED = 20  # Tokens.
_WHERE = key_of("where")


def subject_of(claim: Reading) -> Term | None:
    """The first name. The segmenter takes 法显 for a verb, so the opening word of a short Chinese claim counts too."""
    terms = [term for term in claim.terms if term.kind != "framing"]
    if 1 < len(terms) <= _SHORT and not terms[0].first and terms[0].kind != "number" and len(terms[0].places) > 1:
        return terms[0]
    return next((term for term in terms if term.kind == "name"), None)


def has_subject(aligned: Alignment) -> bool:
    subject = subject_of(aligned.claim)
    return subject is None or _is_named(aligned, subject)


def ties(aligned: Alignment) -> Iterator[Finding]:
    """A short claim needs its predicate in the source, its names whole, and each verb with its own place."""
    claim = aligned.claim
    if len(aligned.content) > _SHORT or all(term.kind != "name" for term in aligned.content):
        return
    said = [term for term in aligned.content if term.kind not in ("name", "number") and term != subject_of(claim)]
    if said and not any(aligned.where[term.first] == "title" or _places(aligned, term) for term in said):
        yield Finding("words", claim.written(said[0]))
    for name in aligned.content:
        if (name.kind == "name" or name == subject_of(claim)) and not _is_named(aligned, name):
            yield Finding("name", claim.written(name))
    for verb, place in _located(aligned):
        pairs = ((one, other) for one in _places(aligned, verb) for other in _places(aligned, place))
        if not any(_is_place_of(aligned, *pair) for pair in pairs):
            yield Finding("scattered")
    if len(said) == 1 and said[0].kind == "noun" and _is_only_hinted(aligned, said[0]):
        yield Finding("relation", claim.written(said[0]))
    if not said:
        yield from _bare_links(aligned)
    if _sprawls(aligned):
        yield Finding("scattered")


def _is_only_hinted(aligned: Alignment, noun: Term) -> bool:
    """The source has another word for the relation, in a clause that names neither party."""
    if noun.key not in RELATION_WORDS or aligned.where[noun.first] != "alike":
        return False
    tokens = aligned.source.tokens
    named = {tokens[one.start].clause for term in aligned.content if term != noun for one in _places(aligned, term)}
    return named.isdisjoint(tokens[one.start].clause for one in _places(aligned, noun))


def deeds(aligned: Alignment) -> Iterator[Finding]:
    """That someone wrote or translated a thing needs that verb, with that doer: 龙树造，罗什译 credits two people."""
    claim, source = aligned.claim, aligned.source
    verb = next((term for term in aligned.content if term.key in DEEDS), None)
    if not verb or verb in (aligned.content[0], aligned.content[-1]) or aligned.where[verb.first] == "title":
        return
    if len(claim.tokens) > _PLAIN_DEED or claim.tokens[-1].clause or not FRAMING.isdisjoint(claim.keys[: verb.first]):
        return
    if claim.keys[verb.stop] in LOCATING:  # 创立于 tells when or where, and not who.
        return
    if not (places := _places(aligned, verb)):
        yield Finding("relation", claim.written(verb))
    own = [there for there in aligned.to[: verb.first] if there is not None]
    own += [one.start for one in _occurrences(aligned, claim.keys[: verb.first])]
    others = [_signing(source, place.start, own) for place in places]
    if own and others and others[0] and all(others):
        yield Finding("subject", source.written(others[0]), claim.said(0, verb.first))
    title = claim.key(verb.stop, len(claim.keys)).lstrip("了过")
    cited = "".join(source.folded[slice(*source.sentences[number])] for number in aligned.sentences)
    if is_only_in_other_titles(title, cited) and title not in aligned.title.folded:
        yield Finding("name", title)


def _signing(source: Reading, verb: int, own: list[int]) -> Term | None:
    """Another name just before the verb, with a comma between it and ours. Within brackets that ends no clause."""
    name = source.term_at(max(verb - 1, 0))
    if name.kind != "name" or name.stop != verb or source.gap_before(verb):
        return None
    between = (source.said(min(at, verb), max(at, verb) + 1) for at in own)
    return name if all(any(mark in one for mark in "，,；;") for one in between) else None


def _bare_links(aligned: Alignment) -> Iterator[Finding]:
    """A verb that elsewhere only frames a statement is the statement in 慧远来自庐山."""
    claim = aligned.claim
    if len(aligned.content) == 2 and aligned.content[1].kind == "name":
        for term in terms_in(claim, range(aligned.content[0].stop, aligned.content[1].first)):
            is_verb = term.tag == "v" and term.key not in COPULAS and term.key not in IMPLIED
            if is_verb and not _places(aligned, term):
                yield Finding("words", claim.written(term))


def is_about(aligned: Alignment, finding: Finding) -> bool:
    """Whether the source speaks of the claim's matter, so that a difference between the two means something."""
    claim = aligned.claim
    if finding.cause == "subject" and finding.words and _is_ours(claim, finding.words):
        return False
    if _sprawls(aligned):
        return False
    rest = [term for term in aligned.content if not _is_difference(claim, term, finding)]
    if any(term.kind == "name" and not _is_named(aligned, term) for term in rest):
        return False
    others = [term for term in rest if term.kind == "name" and term != subject_of(claim)]
    if others and all(aligned.where[term.first] in ("near", "far") for term in others):
        return False
    if len(aligned.content) > _SHORT:
        return 2 * sum(map(aligned.is_absent, rest)) < len(rest)
    for term in rest:
        # Only the subject may be left to a neighbouring sentence.
        places = [one for one in _places(aligned, term) if term == subject_of(claim) or not aligned.distance(one.start)]
        if not places and aligned.where[term.first] != "title":
            return False
    for verb, place in _located(aligned):
        # The source's opposite stands in for the verb.
        rivals = _occurrences(aligned, read(finding.other).keys) if verb not in rest else []
        pairs = ((one, other) for one in rivals or _places(aligned, verb) for other in _places(aligned, place))
        if place in rest and not any(_is_place_of(aligned, *pair) for pair in pairs):
            return False
    return True


def _is_ours(claim: Reading, words: str) -> bool:
    return bool(claim.find(read(words).keys))


def _is_difference(claim: Reading, term: Term, finding: Finding) -> bool:
    said = claim.written(term)
    if finding.cause in ("opposite", "replaced", "other_number"):
        return said in finding.words or finding.words in said
    return finding.cause == "subject" and said in finding.other


def _occurrences(aligned: Alignment, keys: list[str]) -> list[range]:
    source = aligned.source
    return [range(at, at + len(keys)) for at in source.find(keys) if source.tokens[at].sentence in aligned.sentences]


def _places(aligned: Alignment, term: Term) -> list[range]:
    """Where the cited sentences have the word or its like. Scattered characters, or the 于 of 生于, are not it."""
    keys = aligned.claim.keys[term.first : term.stop]
    core = keys[:-1] if len(keys) > 1 and keys[-1] in LOCATING else keys
    found = _occurrences(aligned, core)
    for other in [*wordings(term.key), *kindred(term.key)][1:] if term.kind != "name" else ():
        found += _occurrences(aligned, keys_of(other))
    own = [aligned.to[at] for at in range(term.first, term.first + len(core))]
    placed = sorted(at for at in own if at is not None)
    is_enough = len(placed) == len(core) or (len(placed) > 1 and term.kind == "name")
    if is_enough and placed[-1] - placed[0] < len(core) + _INSERTED:
        found.append(range(placed[0], placed[-1] + 1))
    return found


def _is_named(aligned: Alignment, name: Term) -> bool:
    """Long names come in parts, but two characters far apart are not a name."""
    if aligned.where[name.first] == "title" or _places(aligned, name):
        return True
    # The segmenter may also have run the next word into it: 道安避 of 道安避地.
    has_start = bool(_occurrences(aligned, aligned.claim.keys[name.first : name.stop][:2]))
    return name not in aligned.missing and (has_start or len(name.places) > 3 or is_word(name.key))


def _located(aligned: Alignment) -> Iterator[tuple[Term, Term]]:
    """Each verb with the name or year that says where or when: 生于洛州, 在洛州出生, "born in 1856"."""
    keys, subject = aligned.claim.keys, subject_of(aligned.claim)
    for one, other in pairwise(aligned.content):
        if one == subject or "title" in (aligned.where[one.first], aligned.where[other.first]):
            continue
        if other.kind == "name" or (other.kind == "number" and is_word(one.key)):
            # The segmenter takes many verbs for nouns, but only a verb comes before 于, or between "was" and "in".
            is_verb = one.kind == "verb" or keys[one.stop] == "于"
            is_verb = is_verb or (is_word(one.key) and aligned.claim.key(one.first - 1, one.first) in COPULAS)
            if is_verb and one.kind != "name" and not LOCATING.isdisjoint(keys[one.stop - 1 : one.stop + 1]):
                yield one, other
        elif one.kind == "name" and one.first and keys[one.first - 1] in ("在", "于"):
            is_last = other.kind != "number" and other.places == range(one.stop, len(keys))
            if other.kind == "verb" or is_last:
                yield other, one


def _is_place_of(aligned: Alignment, verb: range, place: range) -> bool:
    source = aligned.source
    first, last = sorted((verb, place), key=lambda one: one.start)
    between = range(first.stop, last.start)
    terms = [term for term in terms_in(source, between) if term.first >= first.stop and term.stop <= last.start]
    clauses = source.tokens[last.start].clause - source.tokens[first.start].clause
    if source.tokens[first.start].sentence != source.tokens[last.start].sentence:
        return False
    if is_word(source.keys[verb.start]):
        # An address or a date may have commas: born on July 10, 1856, in Smiljan, Croatia.
        if first == place and source.tokens[place.start].is_number:
            return True  # A date that comes first holds for all that follows.
        if any(term.kind == "verb" for term in terms):
            return False
        is_fronted = not clauses and source.key(place.start - 1, place.start) in LOCATING
        return first == verb or is_fronted or source.key(place.stop, place.stop + 1) == _WHERE
    if clauses or (is_run_on(source, verb.start) and len(between) > _NEAR):
        return False
    # In 生于洛州而居长安 the place has a verb of its own, and in 诸生…终于庐山 a preposition of its own.
    is_acting = any(term.kind == "verb" and term.key not in FRAMING for term in terms)
    if first == place:
        return not is_acting
    return not is_acting and not any(source.keys[at] in ("于", "在") for at in between[2:])


def is_run_on(text: Reading, at: int) -> bool:
    clause = text.clause_of(at)
    if len(clause) <= _RUN_ON or is_word(text.keys[at]):
        return False
    around = range(max(clause.start + 1, at - _RUN_ON), min(clause.stop, at + _RUN_ON))
    return all(not text.gap_before(one).strip("()（） \n[]/+-*") for one in around)


def _sprawls(aligned: Alignment) -> bool:
    """Whether neighbours in a short claim are found only far apart, in text with no punctuation."""
    if len(aligned.content) > _SHORT:
        return False
    places = [
        _places(aligned, term) or _occurrences(aligned, aligned.claim.keys[term.first : term.stop][:2])
        for term in aligned.content
        if aligned.where[term.first] != "title"
    ]
    for ours, theirs in pairwise(filter(None, places)):
        pairs = [(one, other) for one in ours for other in theirs]
        if all(
            max(one.start - other.stop, other.start - one.stop) > _NEAR
            and (is_run_on(aligned.source, one.start) or is_run_on(aligned.source, other.start))
            for one, other in pairs
        ):
            return True
    return False
