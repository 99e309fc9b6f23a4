"""Tell a name or a noun phrase, which a source may well contain, from a claim."""

import re

from youju.evidence.lexicon import ARTICLES, JOINING, PREPOSITIONS
from youju.evidence.reading import Reading, read
from youju.graph.keys import name_key
from youju.graph.network import Network
from youju.graph.phrasing import SECOND
from youju.graph.relation_types import RelationTypes
from youju.graph.resolve import exactly, names_within, without_honorific
from youju.text.terms import is_word
from youju.text.words import Word, words

# Tokens. The segmenter takes many verbs for nouns, so a longer text is given the benefit of the doubt.
_LONGEST_PHRASE = 12
_LINKS = JOINING | {"的", "之"}
_BEFORE_NOUN = JOINING | ARTICLES | PREPOSITIONS | {" s "}
# Not concepts: a note's title may be a whole sentence.
_NAMED = ("person", "place", "organization", "work")
# The segmenter runs these into the names beside them.
_LINKING_VERB = re.compile("[是为在于有称叫姓]|[又亦原本别俗]名|居(?!士)")
# A dynasty or 大 before a name.
_PREFIX = re.compile("大?[秦汉魏吴晋梁隋唐宋辽金元明清]?[代朝]?")


def is_only_a_name(claim: str, network: Network) -> bool:
    said, key = read(claim), name_key(claim)
    if len(said.tokens) > _LONGEST_PHRASE or re.fullmatch(r"\W*", claim):
        return False
    if any(one.type in _NAMED for one in exactly(key, network.identities)):
        return True
    if all(map(is_word, said.keys)):
        return not _may_have_verb(said)
    # 玄奘，洛州人 has no verb, and is a statement.
    return said.tokens[0].clause == said.tokens[-1].clause and _is_all_nouns(key, network)


def _may_have_verb(said: Reading) -> bool:
    """English has no tags here, so any word may be one unless its place shows it to be a noun."""
    for number, term in enumerate(said.terms):
        if term.kind == "name" or term.key in _BEFORE_NOUN:
            continue
        is_after_link = bool(number) and said.terms[number - 1].key in _BEFORE_NOUN
        is_head = said.key(term.stop, term.stop + 1) == " of " and term.kind == "noun" and not number
        # In "the Indian monk Bodhidharma" a verb, or else its subject, would end in -s.
        has_no_s = not any(said.written(one).endswith("s") for one in said.terms[max(number - 1, 0) : number + 1])
        if not (is_after_link or is_head or (said.keys[0] in ARTICLES and term.kind == "noun" and has_no_s)):
            return True
    return False


def _is_all_nouns(key: str, network: Network) -> bool:
    starts = {word.start for word in words(key)}
    spans = sorted(span for span in names_within(key, network.identities) if span[0] in starts)
    cuts = [0, *(at for span in spans for at in span), len(key)]
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        if _LINKING_VERB.search(key, start, end):
            return False
        for word in words(key[start:end]):
            if not start and _PREFIX.fullmatch(key[: word.start + len(word.text)]):
                continue
            stop = start + word.start + len(word.text)
            is_last = stop == len(key) or key[stop] in _LINKS
            if word.key not in _LINKS and not _is_noun(word, network.types, is_last=is_last):
                return False
    return True


def _is_noun(word: Word, types: RelationTypes, *, is_last: bool) -> bool:
    """张三导演某片 has a verb, and 某片的导演 has none. 玄奘洛州人 is a statement."""
    cues = types.cues.get(word.key, ())
    is_verb = types.read(word.key + SECOND) or any(cue.is_loose and cue.role.endswith("verbs") for cue in cues)
    if not is_last and (len(word.key) == 1 or is_verb):
        return False
    is_listed = any(cue.role in ("subjects", "objects") for cue in cues)
    return is_listed or not without_honorific(word.key) or (word.tag.startswith(("n", "b")) and word.key != "人")
