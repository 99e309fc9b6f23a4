"""Find the names in one source."""

import re
from collections.abc import Sequence

from youju.graph.extraction.found import Name, Names


def find_names(text: str, folded: str, title: str, aliases: Sequence[str]) -> Names:
    works = [Name(*m.span(1), "work", text[m.start(1) : m.end(1)]) for m in re.finditer("《([^《》\n]{1,40})》", folded)]
    return Names(works, None, [], {}, [])
