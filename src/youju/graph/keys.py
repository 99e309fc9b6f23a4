"""Keys that come from content alone, so that the order in which things were added never matters."""

import hashlib
import re

from youju.store.records import End
from youju.text.fold import HAN, INVISIBLE, fold

_NOT_LETTERS = re.compile(r"(?:[^\w+#]|_)+")
_IDLE = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])|^the (?=.)")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")


def name_key(name: str) -> str:
    """The same for every script, case, width and punctuation of a name."""
    folded = fold(name)
    if folded.isalnum():
        return folded
    return _IDLE.sub("", _NOT_LETTERS.sub(" ", _INVISIBLE.sub("", folded)).strip()).replace("#", "♯")


def relation_key(subject: End, predicate: str, object_: End) -> str:
    content = "\t".join((subject.key, subject.qualifier, predicate, object_.key, object_.qualifier))
    return hashlib.sha256(content.encode()).hexdigest()[:12]
