"""Whose fact it is, in a plain claim: a subject and one thing said of it.

The segmenter takes many names for verbs or runs them into their neighbours, so these rules read the characters
around the subject.
"""

import re
from collections.abc import Iterator
from statistics import mode
from typing import NamedTuple

from youju.evidence.alignment import Alignment
from youju.evidence.clauses import clauses_back, is_person, is_titled, lead_of, terms_in
from youju.evidence.findings import Finding
from youju.evidence.lexicon import (
    ARTICLES,
    COPULAS,
    FRAMING,
    HONORIFICS,
    JOINING,
    KIN,
    PARTS,
    PASSIVE,
    PERSONS,
    PREPOSITIONS,
    PROMPTING,
    PRONOUNS,
    RELATION_WORDS,
    RELATIVES,
    SYMMETRIC,
    wordings,
)
from youju.evidence.reading import Reading, keys_of
from youju.evidence.roles import directions
from youju.text.terms import is_word, key_of
from youju.text.words import is_coined

_PLAIN = 14  # Tokens.
_TERSE = 8
_LONGEST_WORD = 4  # Tokens of a listed word.
_OWNING = ("的", "之", " s ")
_OF = key_of("of")
_NAMED_WITH_OF = frozenset(map(key_of, "city town village port state province county kingdom republic island".split()))
_SOMEONES = PERSONS | KIN
_HIS = frozenset(map(key_of, "其 他的 她的 his her its".split()))
_EXCLUDING = re.compile(r"(?:[而并]非|而?不是|(?<=,)非|\brather than|\binstead of|(?:,| and| but) not)\s*")
_ROLE = re.compile(r"(?P<holder>\w{1,6}?)(?:并?不)?[是为乃](?P<owner>\w{1,6})[的之](?P<role>\w{1,3})")
_OWNED_ROLE = re.compile(r"(?P<owner>\w{1,6})[的之](?P<role>\w{1,3}?)(?:并?不)?[是为乃](?P<holder>\w{2,6})")


class Plain(NamedTuple):
    subject: range  # In the claim.
    places: list[range]  # Where the sentence of `said` has it: last before that, and after.
    said: list[int]  # Where the source has what is said of it, in the claim's order.


def _in_anchor(aligned: Alignment, keys: list[str]) -> list[range]:
    return [range(at, at + len(keys)) for at in aligned.source.find(keys) if not aligned.distance(at)]


def _plain(aligned: Alignment) -> Plain | None:
    claim, source = aligned.claim, aligned.source
    if not aligned.content or len(claim.keys) > _PLAIN or claim.tokens[0].clause != claim.tokens[-1].clause:
        return None
    if any(one.length == len(claim.keys) and one.at == source.clause_of(one.at).start for one in aligned.blocks):
        return None
    first = aligned.content[0]
    if first.kind == "number" or not ARTICLES.issuperset(claim.keys[: first.first]):
        return None
    stop = first.stop if is_word(first.key) else max(first.stop, 2)
    stop += len(_listed(claim, stop, HONORIFICS))
    said = [there for there, at in aligned.used.items() if at >= stop]
    if not said or claim.key(stop, stop + 1) in (*_OWNING, *JOINING):
        return None
    keys, tokens = claim.keys[first.first : stop], source.tokens
    sentence = mode(tokens[there].sentence for there in said)
    places = [range(at, at + len(keys)) for at in source.find(keys) if tokens[at].sentence == sentence]
    said = [there for there in said if tokens[there].sentence == sentence]
    nearest = max((one.start for one in places if one.stop <= min(said)), default=0)
    return Plain(range(first.first, stop), [one for one in places if one.start >= nearest], said)


def _listed(text: Reading, at: int, words: frozenset[str]) -> range:
    """The longest of these words that starts here."""
    stops = range(min(at + _LONGEST_WORD, text.clause_of(at).stop), at, -1) if at < len(text.keys) else ()
    return next((range(at, stop) for stop in stops if text.key(at, stop) in words), range(0))


def attributions(aligned: Alignment) -> Iterator[Finding]:
    """Wherever the sentence has the claim's subject, the thing is said of another."""
    if not (plain := _plain(aligned)):
        return
    others = [
        next(
            filter(None, (rule(aligned, plain, place) for rule in (_possession, _prompted, _earlier, _turned))),
            range(0),
        )
        for place in plain.places
    ]
    if other := (others[0] if others and all(others) else _newcomer(aligned, plain)):
        yield Finding(
            "subject",
            aligned.source.said(other.start, other.stop),
            aligned.claim.said(plain.subject.start, plain.subject.stop),
        )


def _is_claimed(aligned: Alignment, word: range) -> bool:
    return any(at in aligned.used for at in word)


def _possession(aligned: Alignment, plain: Plain, place: range) -> range:
    """觉澄的弟弟, 宝林寺的钟楼, "a pupil of Zhilang": the subject only owns the one of whom the sentence speaks."""
    source, deed = aligned.source, min(plain.said)
    clause = source.clause_of(place.start)
    if deed < place.stop or place.stop > clause.stop or source.keys[source.clause_of(deed).start] in PRONOUNS:
        return range(0)
    if source.key(place.start - 1, place.start) == _OF and place.start - 2 in clause:
        head = range(place.start - 2, place.start - 1)
        key, between = source.keys[head.start], source.keys[place.stop : deed]
        is_thing = key not in _NAMED_WITH_OF and _is_event(aligned, plain) and COPULAS.issuperset(between)
        is_another = (is_thing or key in _SOMEONES | PARTS) and RELATIVES.isdisjoint(between)
        return head if is_another and not _is_claimed(aligned, head) else range(0)
    start = place.stop + len(_listed(source, place.stop, HONORIFICS))
    is_owner = source.key(start, start + 1) in _OWNING
    start += is_owner
    if start not in clause:
        return range(0)
    head = _listed(source, start, _SOMEONES | PARTS)
    if len(head) == 1 and not is_word(source.keys[start]) and source.term_at(start).stop > head.stop:
        head = head if source.keys[start - 1] == "之" else range(0)  # 子 may open 子公司.
    if head and (is_owner or len(head) > 1):
        return range(0) if _is_claimed(aligned, head) or deed < head.stop else head
    # In 慧远的同门慧永 the name shows that the word before it is for a person.
    word = source.term_at(start)
    name = source.term_at(word.stop) if word.stop in clause and word.stop < deed else word
    if is_owner and name != word and word.kind == "noun" and (is_person(name) or is_coined(name.key)):
        return range(0) if _is_claimed(aligned, range(start, name.stop)) else name.places
    # Any other thing counts only as the subject of the claim's own verb.
    thing = range(start, deed)
    is_deed = _is_event(aligned, plain) or (
        aligned.used[deed] == plain.subject.stop and source.term_at(deed).kind == "verb"
    )
    is_thing = (
        is_owner and deed in clause and all(one.kind in ("noun", "name", "framing") for one in terms_in(source, thing))
    )
    return thing if is_thing and is_deed and source.keys[deed - 1] not in ("是", "为", "有") else range(0)


def _is_event(aligned: Alignment, plain: Plain) -> bool:
    """Whether the claim goes on with a verb and its time or place: 建于, "was built in"."""
    rest = aligned.claim.keys[plain.subject.stop :]
    is_passive = rest[0] in COPULAS and is_word(rest[0]) and not PREPOSITIONS.isdisjoint(rest[2:3])
    is_dated = rest[0] in ("在", "于") and aligned.claim.key(plain.subject.stop + 2, plain.subject.stop + 3) == "年"
    return is_passive or is_dated or ("于" in rest[1:3] and rest[0] not in "位属")


def _newcomer(aligned: Alignment, plain: Plain) -> range:
    """其父是洛阳人，曾任太守 tells of the father, though the title or an earlier clause has the claim's subject."""
    source, deed = aligned.source, min(plain.said)
    subject = aligned.claim.key(plain.subject.start, plain.subject.stop)
    # 曰阿难多闻第一: the one who is spoken of stands just before the words.
    spoken = source.term_at(max(deed - 1, 0))
    is_spoken_of = spoken.stop == deed and is_person(spoken) and source.key(spoken.first - 1, spoken.first) in PROMPTING
    if is_spoken_of and spoken.first - 1 in source.clause_of(deed) and not _is_claimed(aligned, spoken.places):
        return range(0) if spoken.key in subject or subject in spoken.key else spoken.places
    for clause in filter(None, clauses_back(source, deed)):
        whole = source.clause_of(clause.start)
        if any(place.start in whole for place in plain.places):
            break
        his = _listed(source, clause.start, _HIS)
        head = _listed(source, clause.start + len(his), _SOMEONES | PARTS)
        if head and (his or len(head) > 1) and head.stop < whole.stop:
            is_ours = _is_claimed(aligned, head) or (
                not his and is_titled(aligned.title, source, source.term_at(head.stop))
            )
            return range(0) if is_ours or source.key(head.start, head.stop) in subject else head
        name, *rest = terms_in(source, clause) or [source.term_at(clause.start)]
        # A monk's name may be a common noun, as 海印 is. It shows by taking the place of the subject before the verb.
        is_noun = name.tag == "n" and name.stop == deed and is_coined(subject) and source.term_at(deed).kind == "verb"
        is_named = name.stop == deed and is_person(name) and bool(plain.places) and subject not in name.key
        if (
            deed in whole
            and name.stop <= deed
            and (is_noun or is_named or is_coined(name.key))
            and all(one.kind == "framing" for one in rest)
        ):
            is_ours = _is_claimed(aligned, name.places) or not FRAMING.isdisjoint(name.key) or name.key in subject
            return range(0) if is_ours or COPULAS.intersection(source.keys[name.stop : deed]) else name.places
        if lead_of(source, clause):
            break
    return range(0)


def _prompted(aligned: Alignment, plain: Plain, place: range) -> range:
    """In 昙济劝慧朗前往天竺 and 迦叶言阿难多闻第一 the subject only speaks."""
    source, deed = aligned.source, min(plain.said)
    start = place.stop + len(_listed(source, place.stop, HONORIFICS))
    start += source.key(start, start + 1) in ("曾", "又", "便", "遂", "乃")
    verb = _listed(source, start, PROMPTING)
    if not verb or deed not in source.clause_of(place.start) or _is_claimed(aligned, verb):
        return range(0)
    other = range(verb.stop, deed)
    words = [at for at in other if source.keys[at] not in FRAMING]
    is_named = sum(1 + is_word(source.keys[at]) for at in words) > 1
    return range(words[0], words[-1] + 1) if is_named and source.key(verb.stop, verb.stop + 2) != "自己" else range(0)


def _earlier(aligned: Alignment, plain: Plain, place: range) -> range:
    """The subject comes in only after the thing has been said of the one who opens the sentence."""
    source, first = aligned.source, min(plain.said)
    link = aligned.claim.keys[plain.subject.stop]
    if link in COPULAS | PASSIVE | PREPOSITIONS and not _is_event(aligned, plain):
        return range(0)
    if place.start <= (last := max(plain.said)):
        return range(0)
    if source.key(last + 1, last + 2) == "的" and last + 2 < place.start and _is_event(aligned, plain):
        described = source.term_at(last + 2)  # 圆寂于福州的觉澄
        return described.places if described.stop < place.start and is_coined(described.key) else range(0)
    is_apart = " and " in source.keys[last : place.start] or "、" in source.said(last, place.start + 1)
    if source.tokens[place.start].clause <= source.tokens[last].clause and not is_apart:
        return range(0)
    opening = [*clauses_back(source, first)][-1]
    opener = source.term_at(opening.start)
    is_someone = opener.kind == "name" or is_coined(opener.key)
    # Only a name that a verb follows opens the sentence as its subject: not "Nearby, …".
    is_subject = bool(opening) and opener.stop < source.clause_of(opening.start).stop and opener.kind != "framing"
    return opener.places if is_someone and is_subject and opener.first not in plain.said else range(0)


def _turned(aligned: Alignment, plain: Plain, place: range) -> range:
    """The subject is the object of the claim's verb, and the claim's object stands before it or is the title."""
    source, verb, last = aligned.source, plain.said[0], plain.said[-1]
    key = aligned.claim.term_at(plain.subject.stop).key
    is_implied = aligned.where[-1] == "title" and last < place.start <= last + 2
    is_directed = key in RELATION_WORDS or is_implied or is_coined(source.term_at(last).key)
    is_same = key == source.term_at(verb).key and key not in SYMMETRIC and is_directed
    is_turned = (last < verb or is_implied) and verb < place.start and place.start in source.clause_of(verb)
    is_active = (PASSIVE | COPULAS).isdisjoint(source.keys[source.clause_of(verb).start : place.start])
    # With the title for its subject, the source's own words for the deed are all there is to show.
    other = range(verb, place.stop) if is_implied else source.term_at(last).places
    return other if is_same and is_turned and is_active else range(0)


def parallels(aligned: Alignment) -> Iterator[Finding]:
    """明照撰有甲，海印撰有乙: each clause has the verb, with a subject and an object of its own."""
    if not (plain := _plain(aligned)) or not plain.places:
        return
    claim, source = aligned.claim, aligned.source
    last = next((term for term in reversed(aligned.content) if len(term.key) > 1), aligned.content[-1])
    verb = claim.keys[plain.subject.stop : min(last.first, plain.subject.stop + 2)]
    if not verb or not any(source.keys[one.stop : one.stop + len(verb)] == verb for one in plain.places):
        return
    others = []
    for place in _in_anchor(aligned, claim.keys[last.first : last.stop]):
        clause = source.clause_of(place.start)
        own = [one.start for one in _in_anchor(aligned, verb) if clause.start <= one.start < place.start]
        lead = lead_of(source, range(clause.start, own[-1])) if own else []
        is_someone = own and (
            is_coined(source.key(clause.start, own[-1])) or (lead and lead[0].kind in ("name", "noun"))
        )
        is_other = is_someone and all(one.start not in clause for one in plain.places)
        others.append(source.said(clause.start, own[-1]) if is_other else "")
    if others and all(others):
        yield Finding("subject", others[0], claim.said(plain.subject.start, plain.subject.stop))


def holders(aligned: Alignment) -> Iterator[Finding]:
    """甲是乙的师弟 needs a 师弟 that is said of 甲: not 甲的师弟, nor one in a clause about someone else."""
    said = "".join(aligned.claim.keys)
    found = _ROLE.fullmatch(said) or _OWNED_ROLE.fullmatch(said)
    if not found or found["role"] in SYMMETRIC:
        return
    source = aligned.source
    names = [range(at, at + len(found["holder"])) for at in source.find(list(found["holder"]))]
    roles = [place for key in wordings(found["role"]) for place in _in_anchor(aligned, keys_of(key))]

    def is_held(role: range) -> bool:
        clause, key = source.clause_of(role.start), source.key(role.start, role.stop)
        if wordings(found["role"]).get(key):
            return True  # The converse, as 老师 is of 弟子, is a matter of direction.
        if any(one.stop + 1 == role.start and source.keys[one.stop] in _OWNING for one in names):
            return False
        if key not in _SOMEONES:
            return True
        opening = "".join(source.keys[clause.start : role.start])
        if opening.startswith(found["owner"] + "是") and role.stop == clause.stop:
            return False
        if any(one.start in clause for one in names):
            return True
        is_before = names[0].start < role.start or bool(aligned.title.find(list(found["holder"])))
        is_predicate = opening.startswith(found["owner"]) or not COPULAS.isdisjoint(opening) or not opening
        return is_before and is_predicate and not (role.stop in clause and source.keys[role.stop] == "是")

    if names and roles and not any(map(is_held, roles)) and not any(directions(aligned)):
        yield Finding("relation", found["role"])


def afterthoughts(aligned: Alignment) -> Iterator[Finding]:
    """In a very short claim, a name that only comes up later is not the one of whom the thing was said."""
    claim, source, plain = aligned.claim, aligned.source, _plain(aligned)
    if not plain or len(claim.keys) > _TERSE or is_word(claim.keys[-1]) or claim.keys[plain.subject.stop] in FRAMING:
        return
    keys, last = claim.keys[plain.subject.start : plain.subject.stop], max(plain.said)
    places = source.find(keys)
    is_later = places and places[0] > last and not aligned.title.find(keys)
    if (
        is_later
        and any(source.gap_before(at).strip() for at in range(last + 1, places[0] + 1))
        and places[0] > last + 3
    ):
        yield Finding("scattered")


def exclusions(aligned: Alignment) -> Iterator[Finding]:
    """由法云创建，而非法雨 rules out the one that it names last."""
    claim, source = aligned.claim, aligned.source
    if _EXCLUDING.search(claim.folded) or any(mark.stance == "negation" for mark in claim.marks):
        return
    for found in _EXCLUDING.finditer(source.folded, *source.sentences[aligned.anchor]):
        first = source.between(found.end(), found.end() + 1)[0]
        rest = range(first, source.clause_of(first).stop) if first < len(source.keys) else range(0)
        words = [at for at in rest if source.keys[at] not in FRAMING]
        if words and claim.find(source.keys[words[0] : words[-1] + 1]):
            yield Finding("negation_near", source.text[found.start() : source.tokens[words[-1]].end].strip(",， "))


def scraps(aligned: Alignment) -> Iterator[Finding]:
    """One character is found anywhere. 众生有我 needs 有我 just after its subject, and not as the start of 有我慢."""
    claim, source = aligned.claim, aligned.source
    if not 3 < len(claim.keys) <= _TERSE or claim.keys[-2] != "有" or len(claim.keys[-1]) > 1:
        return
    subject = claim.keys[:-2]
    ends = {at + len(subject) for at in source.find(subject)}
    for at in source.find(claim.keys[-2:]) + source.find(["无", claim.keys[-1]]):  # A denial has its own rule.
        is_whole = at + 2 == source.clause_of(at).stop or source.keys[at + 2] in FRAMING or source.gap_before(at + 2)
        if is_whole and (not ends.isdisjoint(range(at - 2, at + 1)) or aligned.title.find(subject)):
            return
    verb = claim.term_at(len(subject))
    if not claim.marks and (verb.first == len(subject) or is_coined(verb.key)):
        yield Finding("words", claim.said(len(subject), len(claim.keys)))
