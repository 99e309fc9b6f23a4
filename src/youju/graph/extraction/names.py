"""Find the names in one source: choose the finders for each stretch, settle overlaps and spread what they find."""

import re
from collections.abc import Iterable, Iterator, Sequence

from youju.graph.extraction.aliases import birth_years, find_aliases
from youju.graph.extraction.biography import beside_places, likely_names, tells_of_lives
from youju.graph.extraction.classical import classical_people, foreign_names, listed_names
from youju.graph.extraction.english import english_names
from youju.graph.extraction.found import Alias, Name, Names
from youju.graph.extraction.lexicon import is_han, is_ordinary, known_names, listed
from youju.graph.extraction.modern import modern_names
from youju.graph.extraction.places import classical_places, homes_and_halls
from youju.graph.extraction.short_forms import short_form, with_full_names
from youju.graph.extraction.stretches import Stretches, stretches_of
from youju.graph.extraction.subject import find_subject
from youju.graph.extraction.tagged import Tagged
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
        self.taken = bytearray(length)

    def add(self, names: Iterable[Name]) -> None:
        taken = self.taken
        for name in names:
            start, end = name[0], name[1]
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                self.names.append(name)

    def absorb(self, folded: str, whole: Name) -> None:
        """Puts this name in place of its parts, wherever it is written out: 观塘明渠 for 观塘."""
        key = fold(whole.name)
        if len(key) < 3 or not is_han(key):
            return
        kept, widened = [], []
        for name in self.names:
            start = folded.find(key, max(name.end - len(key), 0), name.start + len(key))
            if start < 0 or name.end - name.start == len(key):
                kept.append(name)
            else:
                self.taken[name.start : name.end] = bytes(name.end - name.start)
                widened += [whole._replace(start=start, end=start + len(key)), name]
        self.names = kept
        # A part comes back only where a neighbour reaches into the whole.
        self.add(sorted(widened, key=lambda name: name.start - name.end))
        self.names.sort()


def find_names(text: str, folded: str, title: str, aliases: Sequence[str], earlier: Names | None = None) -> Names:
    """The names in a source. `title` may be a first line, a file name or ""; `aliases` are those of its subject.

    A later section is given what was found `earlier`, since only the opening says what a source is about.
    """
    stretches = stretches_of(folded)
    found = _Mentions(len(text))
    candidates = list(_candidates(text, folded, stretches))
    found.add(_wikilinks(text, folded, candidates))
    found.add(bracketed_works(text, folded))
    # The longer of two that overlap wins. Titles wait, since one may be part of a name: 大德寺.
    found.add(sorted((name for name in candidates if name.type != "title"), key=lambda name: name[0] - name[1]))
    if stretches.classical and tells_of_lives(folded, found.names):
        found.add(list(beside_places(text, folded, found.names)))
        for start, end in stretches.classical:
            found.add(likely_names(text, folded, start, end))
    found.names.sort()
    found.names[:], short_forms = with_full_names(folded, found.names)

    if earlier:
        subject, qualifier = earlier.subject and earlier.subject._replace(start=0, end=0), ""
    else:
        subject, qualifier = find_subject(text, folded, title, found.names)
    if subject and _is_title(subject.name):
        subject = None
    if subject and not earlier and stretches.modern and (subject.type != "concept" or subject.start == 0):
        found.absorb(folded, subject)
    surname = _surname(subject)
    if subject and surname:
        found.names[:] = [
            subject._replace(start=name.start, end=name.end) if fold(name.name) == surname else name
            for name in found.names
        ]
    stated = [Alias(subject.name, alias, True) for alias in aliases] if subject else []
    other_names = [
        alias
        for alias in dict.fromkeys(stated + find_aliases(text, folded, found.names, subject))
        if alias.alias and alias.alias != alias.name and not _is_title(alias.alias)
    ]
    terms = find_terms(text, folded, stretches)
    forms = _forms(folded, found.names, subject, other_names)
    if subject and surname:
        forms.setdefault(surname, (subject.type, subject.name))
    proposed = [term for term in terms.proposed if fold(term) not in forms]
    forms = {fold(term): ("concept", term) for term in terms.sure} | forms
    found.add(_spread(folded, forms, found.taken))
    found.add(name for name in candidates if name.type == "title")
    mentions = sorted(found.names)

    qualifiers = birth_years(folded, mentions)
    if subject and qualifier:
        qualifiers[subject.name] = qualifier
    return Names(mentions, subject, list(dict.fromkeys(other_names + short_forms)), qualifiers, proposed)


def _surname(subject: Name | None) -> str:
    """The last part of a foreign name in Chinese, which stands for the person in an article about them."""
    if not subject or subject.type != "person":
        return ""
    *given, last = re.split("[·•‧]", fold(subject.name))
    return last if given and len(last) > 1 and is_han(last) and not is_ordinary(last) else ""


def _is_title(name: str) -> bool:
    return fold(name) in listed("titles_after", "titles_alone")


def _wikilinks(text: str, folded: str, candidates: list[Name]) -> Iterator[Name]:
    """A link names an entity for certain, and the other finders may know of what kind."""
    if "[[" not in text:
        return
    by_start = {name.start: name for name in reversed(candidates)}
    for match in _WIKILINK.finditer(text):
        if name := match[1].rpartition("/")[2].strip():
            start = match.start(1) + match[1].rindex(name)
            end = start + len(name)
            other = by_start.get(start)
            if other and (other.end == end or (other.type == "person" and _is_title(folded[other.end : end]))):
                yield other
            else:
                yield Name(start, end, "title" if _is_title(name) else "name", name)


def _tidied(text: str, folded: str, names: list[Name]) -> Iterator[Name]:
    """The modern finder's names, spelt as the classical finders spell them."""
    titles, common = listed("titles_after", "titles_alone"), listed("common")
    for name in names:
        form = folded[name.start : name.end]
        if form in titles:
            yield name._replace(type="title")
        elif name.type == "person" and len(form) == 3 and form[0] == "释" and form[1] != "迦":
            yield name._replace(name=text[name.start + 1 : name.end])
        elif form not in common and not (form[0] in "于在到至往从" and form[1:] in known_names()):
            yield name


def _straddles(folded: str, name: Name) -> bool:
    """Whether a listed name is only the meeting of two modern words: 始兴 in 开始兴起."""
    start, end = name.start, name.end
    if end - start > 2 or name.type != "place":
        return False
    if not (is_ordinary(folded[max(start - 1, 0) : start + 1]) or is_ordinary(folded[end - 1 : end + 1])):
        return False
    first = max(start - 4, 0)
    around = Tagged(folded[first : end + 4])
    parted = start + 1 - first in around.starts
    return parted and (around.cuts_word(start - first) or around.cuts_word(end - first))


def _candidates(text: str, folded: str, stretches: Stretches) -> Iterator[Name]:
    """Between two of equal length that overlap, the earlier wins."""
    for start, end in stretches.latin:
        yield from english_names(text, start, end)
    if not (stretches.classical or stretches.modern):
        return
    names = listed_names(text, folded)
    yield from names if stretches.classical else (name for name in names if not _straddles(folded, name))
    yield from bare_works(text, folded)
    for start, end in stretches.modern:
        yield from _tidied(text, folded, modern_names(text, folded, start, end))
        yield from classical_places(text, folded, start, end, endings="寺")
    for start, end in stretches.classical:
        yield from foreign_names(text, folded, start, end)
        yield from classical_places(text, folded, start, end)
        yield from homes_and_halls(text, folded, start, end)
        yield from classical_people(text, folded, start, end)


def _forms(folded: str, mentions: list[Name], subject: Name | None, aliases: list[Alias]) -> dict[str, tuple[str, str]]:
    """The type and name that each written form stands for in this source."""
    forms: dict[str, tuple[str, str]] = {}
    shortened: dict[str, tuple[str, str]] = {}
    known, everyday = known_names(), listed("common", "generic")
    for start, end, kind, name in mentions:
        form = folded[start:end]
        if form in known or form in forms or (kind == "work" and len(form) < 3):
            continue
        # 弘法 is a person only before his title.
        if kind == "person" and form in everyday:
            continue
        forms[form] = kind, name
        if short := short_form(form, kind):
            shortened.setdefault(short, (kind, name))
    forms = shortened | forms
    if subject:
        forms[fold(subject.name)] = subject.type, subject.name
    if aliases:
        kinds = {name: kind for kind, name in forms.values()}
        for alias in aliases:
            forms.setdefault(fold(alias.alias), (kinds.get(alias.name, "name"), alias.name))
    return {form: meaning for form, meaning in forms.items() if len(form) > 1}


def _spread(folded: str, forms: dict[str, tuple[str, str]], taken: bytearray) -> Iterator[Name]:
    free = [(start - end, start, end) for _, start, end in _occurrences(folded, list(forms)) if not taken[start]]
    for _, start, end in sorted(free):
        if not (_splits_word(folded, start) or _splits_word(folded, end)):
            yield Name(start, end, *forms[folded[start:end]])


def _splits_word(folded: str, at: int) -> bool:
    pair = folded[at - 1 : at + 1]
    return len(pair) == 2 and pair.isalnum() and not (is_han(pair[0]) or is_han(pair[1]))


def _occurrences(folded: str, forms: list[str]) -> list[tuple[int, int, int]]:
    """The number of the form, and its offsets."""
    if len(forms) > _FEW_NAMES:
        from ahocorasick_rs import AhoCorasick, Implementation

        automaton = AhoCorasick(forms, implementation=Implementation.NoncontiguousNFA)
        return automaton.find_matches_as_indexes(folded, overlapping=True)
    found = []
    for number, form in enumerate(forms):
        start = folded.find(form)
        while start >= 0:
            found.append((number, start, start + len(form)))
            start = folded.find(form, start + 1)
    return found
