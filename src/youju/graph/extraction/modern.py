"""People, places, organisations and events in modern Chinese."""

from youju.graph.extraction.found import Name

_TYPES = {"nr": "person", "nrfg": "person", "nrt": "person", "ns": "place", "nt": "organization"}


def modern_names(text: str, folded: str, start: int, end: int) -> list[Name]:
    import rjieba

    found = []
    for word, tag in rjieba.tag(folded[start:end]):
        if tag in _TYPES and len(word) > 1:
            found.append(Name(start, start + len(word), _TYPES[tag], text[start : start + len(word)]))
        start += len(word)
    return found
