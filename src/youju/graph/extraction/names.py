"""Find the names in one source: choose the finders for each stretch, settle overlaps and spread what they find."""

import re
from collections.abc import Iterable, Iterator, Sequence

from youju.graph.extraction.aliases import birth_years, find_aliases
from youju.graph.extraction.classical import classical_people, foreign_names, listed_names
from youju.graph.extraction.english import english_names
from youju.graph.extraction.found import Alias, Name, Names
from youju.graph.extraction.lexicon import is_han, known_names, listed
from youju.graph.extraction.modern import modern_names
from youju.graph.extraction.places import classical_places, homes_and_halls
from youju.graph.extraction.stretches import Stretches, stretches_of
from youju.graph.extraction.subject import find_subject
from youju.graph.extraction.terms import find_terms
from youju.graph.extraction.works import bare_works, bracketed_works
from youju.text.fold import fold

_WIKILINK = re.compile(r"(?<!!)\[\[([^\[\]|#\n]{1,120})(?:#[^\[\]|\n]{0,120})?(?:\|[^\[\]\n]{1,120})?\]\]")
# Up to this many names, one search for each is faster than building an automaton.
_FEW_NAMES = 24


class _Mentions:
    """Names that do not overlap. Whichever comes first keeps its place."""

    def __init__(self, length: int) -> None:
        self.names: list[Name] = []
        self._taken = bytearray(length)

    def add(self, names: Iterable[Name]) -> None:
        taken = self._taken
        for name in names:
            start, end = name[0], name[1]
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                self.names.append(name)


def find_names(text: str, folded: str, title: str, aliases: Sequence[str]) -> Names:
    """The names in a source. `title` may be a first line, a file name or ""; `aliases` are those of its subject."""
    stretches = stretches_of(folded)
    found = _Mentions(len(text))
    found.add(_wikilinks(text))
    found.add(bracketed_works(text, folded))
    candidates = list(_candidates(text, folded, stretches))
    found.add(sorted((name for name in candidates if name.type != "title"), key=lambda name: name[0] - name[1]))
    found.names.sort()

    subject, qualifier = find_subject(text, folded, title, found.names)
    stated = [Alias(subject.name, alias, True) for alias in aliases] if subject else []
    other_names = [
        alias
        for alias in dict.fromkeys(stated + find_aliases(text, folded, found.names, subject))
        if alias.alias and alias.alias != alias.name and not _is_title(alias.alias)
    ]
    found.add(_spread(folded, _forms(folded, found.names, subject, other_names)))
    found.add(name for name in candidates if name.type == "title")
    mentions = sorted(found.names)

    qualifiers = birth_years(folded, mentions)
    if subject and qualifier:
        qualifiers[subject.name] = qualifier
    return Names(mentions, subject, other_names, qualifiers, find_terms(text, folded, stretches))


def _is_title(name: str) -> bool:
    return fold(name) in listed("titles_after", "titles_alone")


def _wikilinks(text: str) -> Iterator[Name]:
    if "[[" in text:
        for match in _WIKILINK.finditer(text):
            if name := match[1].rpartition("/")[2].strip():
                start = match.start(1) + match[1].rindex(name)
                yield Name(start, start + len(name), "name", name)


def _candidates(text: str, folded: str, stretches: Stretches) -> Iterator[Name]:
    """Between two of equal length that overlap, the earlier wins."""
    for start, end in stretches.latin:
        yield from english_names(text, start, end)
    if not (stretches.classical or stretches.modern):
        return
    yield from listed_names(text, folded)
    yield from bare_works(text, folded)
    for start, end in stretches.modern:
        yield from modern_names(text, folded, start, end)
        yield from classical_places(text, folded, start, end, endings="寺")
    for start, end in stretches.classical:
        yield from foreign_names(text, folded, start, end)
        yield from classical_places(text, folded, start, end)
        yield from homes_and_halls(text, folded, start, end)
        yield from classical_people(text, folded, start, end)


def _forms(folded: str, mentions: list[Name], subject: Name | None, aliases: list[Alias]) -> dict[str, tuple[str, str]]:
    """The type and name that each written form stands for in this source."""
    forms: dict[str, tuple[str, str]] = {}
    known = known_names()
    for start, end, kind, name in mentions:
        form = folded[start:end]
        if form in known or form in forms or (kind == "work" and len(form) < 3):
            continue
        forms[form] = kind, name
        if kind == "person" and form[0] == "释":
            forms.setdefault(form[1:], (kind, name))
    if subject:
        forms[fold(subject.name)] = subject.type, subject.name
    if aliases:
        kinds = {name: kind for kind, name in forms.values()}
        for alias in aliases:
            forms.setdefault(fold(alias.alias), (kinds.get(alias.name, "name"), alias.name))
    return {form: meaning for form, meaning in forms.items() if len(form) > 1}


def _spread(folded: str, forms: dict[str, tuple[str, str]]) -> Iterator[Name]:
    for start, end in sorted(_occurrences(folded, list(forms)), key=lambda span: span[0] - span[1]):
        if is_han(folded[start]) or not (folded[start - 1 : start].isalnum() or folded[end : end + 1].isalnum()):
            yield Name(start, end, *forms[folded[start:end]])


def _occurrences(folded: str, forms: list[str]) -> Iterator[tuple[int, int]]:
    if len(forms) > _FEW_NAMES:
        from ahocorasick_rs import AhoCorasick, Implementation

        automaton = AhoCorasick(forms, implementation=Implementation.NoncontiguousNFA)
        for _, start, end in automaton.find_matches_as_indexes(folded, overlapping=True):
            yield start, end
        return
    for form in forms:
        start = folded.find(form)
        while start >= 0:
            yield start, start + len(form)
            start = folded.find(form, start + 1)
