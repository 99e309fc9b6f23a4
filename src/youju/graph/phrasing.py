"""The grammar of the words that join two names, in a table's cell or in a plain claim."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from youju.graph.keys import name_key

# Where the second name stands. A table's cell leaves it out.
SECOND = "\ue000"

# "A's father is B", "A is the father of B", "A was taught by B", "A and B are friends", "A taught B"; and a word alone.
Form = Literal["has", "is", "passive", "both", "verb", "bare"]

_BE = "(?:is|was|are|were)"
_FORMS: tuple[tuple[Form, str], ...] = (
    ("has", "[的之]?{word}(?:之一)?(?:就?是|为|叫|有)@?"),
    ("has", f"s {{word}} {_BE}@?"),
    ("has", "ha[sd] (?:an? )?{word}@?"),
    ("has", f"(?:the )?{{word}} of {_BE}@"),
    ("is", "(?:曾经?)?[是为乃系]@?[的之]?(?![由被在于所]){word}(?:之一|也)?"),
    ("is", "[的之]{word}"),
    ("is", f"(?:{_BE} )?(?:an? |the |one of the )?{{word}} of@?"),
    ("is", f"{_BE}@s {{word}}"),
    ("passive", "(?:是?由|被|是|为(?=@?所))@?所?(?![在于]){word}[的了过]?"),
    ("passive", f"(?:{_BE} )?{{word}} by@?"),
    ("both", "[和与跟]@[是为]?{word}(?:关系)?"),
    ("both", f"and@{_BE} {{word}}"),
    ("verb", "(?:曾经?|是)?{at}@年?{word}[的了过]?"),
    ("verb", f"(?:曾经?|{_BE} )?{{word}}{{at}}(?:@年?)?"),
    ("bare", "{word}"),
    ("verb", f"(?:曾经?|{_BE} (?=[a-z]+ [a-z]))?{{word}}(?:了|过|的是)?@?"),
    ("verb", "(?:曾经?)?{word}@"),  # 到过 is one word.
)
_PARTS = {
    "{word}": f"(?P<word>[^{SECOND}]+?)(?<![的了])",
    "{at}": "(?P<at>[于在]| in| at| on)",
    "@": SECOND,
}
_PATTERNS = [(form, re.compile(re.sub("{word}|{at}|@", lambda part: _PARTS[part[0]], one))) for form, one in _FORMS]
# Tables, like classical texts, give these by one character.
_IN_FULL = dict(
    zip("父母子女夫妻兄弟姐妹师徒", "父亲 母亲 儿子 女儿 丈夫 妻子 兄长 弟弟 姐姐 妹妹 老师 徒弟".split(), strict=True)
)


class Phrasing(NamedTuple):
    form: Form
    word: str  # Folded, and not stemmed.
    at: str  # The preposition that leads to a place or a time.


def phrasings(wording: str) -> Iterator[Phrasing]:
    """Each way to read it, the likeliest first."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", wording)  # bornIn
    text = SECOND.join(map(name_key, spaced.split(SECOND)))
    text = text.replace(f"拜{SECOND}为师", f"师从{SECOND}").replace(f" the{SECOND}", SECOND)
    for form, pattern in _PATTERNS:
        # 创建了 is a verb, with or without a name after it.
        if (found := pattern.fullmatch(text)) and not (form == "bare" and text.endswith("过")):
            yield Phrasing(form, _IN_FULL.get(found["word"], found["word"]), found.groupdict().get("at") or "")
