"""Read a source a section at a time, since the working memory is many times the size of what is read."""

from collections.abc import Sequence
from itertools import pairwise

from youju.graph.extraction.found import Name, Names, Statement
from youju.graph.extraction.machines import with_machines
from youju.graph.extraction.matching import Patterns
from youju.graph.extraction.names import find_names
from youju.graph.extraction.relations import find_statements

_PASSAGES_IN_A_SECTION = 1000  # About 2 MB, so most books are one section.


def read_in_sections(
    text: str, folded: str, title: str, aliases: Sequence[str], passage_starts: list[int], patterns: Patterns
) -> tuple[Names, list[Statement]]:
    whole, statements = Names([], None, [], {}, []), list[Statement]()
    for start, end in pairwise([*passage_starts[::_PASSAGES_IN_A_SECTION], len(text)]):
        section = text[start:end], folded[start:end]
        names = find_names(*section, title, aliases, whole if start else None)
        found = find_statements(*section, names, patterns)
        names, hosting = with_machines(*section, names)
        if not start:
            whole, statements = names, found + hosting
            continue
        whole.mentions.extend(_moved(name, start) for name in names.mentions)
        whole.aliases.extend(names.aliases)
        whole.terms.extend(names.terms)
        whole.qualifiers.update(names.qualifiers | whole.qualifiers)
        statements += [
            Statement(_moved(subject, start), predicate, _moved(other, start), first + start, last + start)
            for subject, predicate, other, first, last in found + hosting
        ]
    return whole, statements


def _moved(name: Name, by: int) -> Name:
    """One that stands nowhere in the text stays so."""
    return Name(name.start + by, name.end + by, name.type, name.name) if name.end else name
