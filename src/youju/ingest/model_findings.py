"""What a model is asked of a passage, and which of its findings the passage's words carry."""

import re
from collections.abc import Sequence
from typing import Any

from youju.graph.keys import name_key, relation_key
from youju.graph.model import ENTITY_TYPES
from youju.graph.relation_types import ASSOCIATED, CLAIM, RelationTypes
from youju.models.caller import Prompt
from youju.store.records import End, NameRow, Passage, RelationRow
from youju.text.fold import HAN, fold
from youju.text.lines import unwrapped
from youju.text.sentences import Range, sentences
from youju.text.stance import markers_in

_MOST_FINDINGS = 8
_LONGEST_NAME = 80
_LONGEST_QUOTE = 600
_PRONOUNS = frozenset("他 她 它 其 我 你 此 他们 她们 它们 我们 he she it they we i you this that".split())


def prompt_for(passage: Passage, types: RelationTypes) -> Prompt:
    instructions = (
        f"List up to {_MOST_FINDINGS} relations that the passage plainly states between named things, and the main "
        "claims that it makes about a named thing or term. Copy every name, and every quote, from the passage letter "
        "for letter. A quote is the sentence that states it. Leave out what is denied, doubted or only reported.\n"
        f"A relation reads `subject relation object`, and is one of: {', '.join(types.ids)}.\n"
        f"A type is one of: {', '.join(ENTITY_TYPES)}."
    )
    relation = dict.fromkeys(("subject", "subject_type", "relation", "object", "object_type", "quote"), str)
    claim = dict.fromkeys(("subject", "subject_type", "quote"), str)
    example = {"relations": [dict.fromkeys(relation, "…")], "claims": [dict.fromkeys(claim, "…")]}
    shape = {"relations": [relation, _MOST_FINDINGS], "claims": [claim, _MOST_FINDINGS // 2]}
    return Prompt(instructions, example, {"title": passage.title, "passage": passage.text}, shape, 1500)


def grounded(
    reply: Any, passage: Passage, names: Sequence[NameRow], types: RelationTypes
) -> tuple[list[RelationRow], int]:
    """The rows to store, all of them in the passage's own characters, and how many findings were discarded."""
    reader = _Reader(passage, names, types)
    rows = [*map(reader.relation, reply["relations"]), *map(reader.claim, reply["claims"])]
    return [row for row in rows if row], rows.count(None)


class _Reader:
    def __init__(self, passage: Passage, names: Sequence[NameRow], types: RelationTypes) -> None:
        self._passage = passage
        self._folded = fold(passage.text)
        self._sentences = sentences(passage.text)
        self._names = {row.key: row for row in names if row.role != "term"}
        self._types = types

    def relation(self, found: dict[str, str]) -> RelationRow | None:
        quote, quoted_to = self._quote(found["quote"])
        subject, object_ = (self._end(found[end], found[f"{end}_type"]) for end in ("subject", "object"))
        if not (quote and subject and object_) or subject.key == object_.key:
            return None
        places = [self._place(end.name, quote) for end in (subject, object_)]
        stated = [place for place in places if place]
        if not stated or self._is_qualified(quote, max(quoted_to, *(end for _, end in stated))):
            return None
        # A kind that is not ours would put the model's own words on a page.
        predicate, is_turned = self._types.read(found["relation"]) or (ASSOCIATED, False)
        return self._row(*((object_, predicate, subject) if is_turned else (subject, predicate, object_)), quote)

    def claim(self, found: dict[str, str]) -> RelationRow | None:
        """A claim is its whole sentence, so that any denial or doubt stays with it."""
        quote, subject = self._quote(found["quote"])[0], self._end(found["subject"], found["subject_type"])
        if not (quote and subject):
            return None
        said = unwrapped(self._passage.text[quote[0] : quote[1]])
        return self._row(subject, CLAIM, End(name_key(said), "", said, "value"), quote)

    def _row(self, subject: End, predicate: str, object_: End, quote: Range) -> RelationRow:
        span = self._passage.span(*quote)
        placed = (span["quote"], span["start"], span["line"], span["page"])
        return RelationRow(relation_key(subject, predicate, object_), subject, predicate, object_, "B", *placed)

    def _place(self, words: str, within: Range) -> Range | None:
        """In either script, with any spacing, and never inside a longer word."""
        if not (letters := [one for one in fold(words) if not one.isspace()]):
            return None
        edge = f"[^\\W{HAN}]"
        pattern = f"(?<!{edge}(?={edge}))" + r"\s*".join(map(re.escape, letters)) + f"(?!(?<={edge}){edge})"
        found = re.compile(pattern).search(self._folded, *within)
        return found.span() if found else None

    def _quote(self, words: str) -> tuple[Range | None, int]:
        """Widened to whole sentences, so that no denial is cut off; and where the words themselves end."""
        place = (
            self._place(words.strip().rstrip("。."), (0, len(self._folded)))
            if 4 <= len(words) <= _LONGEST_QUOTE
            else None
        )
        touched = [one for one in self._sentences if place and one[0] < place[1] and place[0] < one[1]]
        return ((touched[0][0], touched[-1][1]), place[1]) if place and touched else (None, 0)

    def _end(self, name: str, kind: str) -> End | None:
        name = name.strip(' 《》“”「」"')
        place = self._place(name, (0, len(self._folded))) if len(name) <= _LONGEST_NAME else None
        if not place or not (key := name_key(name)) or key in _PRONOUNS:
            return None
        if known := self._names.get(key):
            return End(known.key, known.qualifier, known.name, known.type)
        kind = "value" if key[0].isdigit() else kind.lower() if kind.lower() in ENTITY_TYPES else "name"
        return End(key, "", unwrapped(self._passage.text[place[0] : place[1]]), kind)

    def _is_qualified(self, quote: Range, last_end: int) -> bool:
        """A denial or a doubt before the later end, or words after it that take the sentence back."""
        said = self._folded[quote[0] : quote[1]]
        return said.endswith("?") or any(one.looks_back or quote[0] + one.start < last_end for one in markers_in(said))
