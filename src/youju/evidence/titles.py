"""A work's title stands inside those of its sequels and commentaries, which are other works by other people."""

import re

_BEFORE = re.compile("(?:[续注补]|新修|[《、\\d\\s]大?[宋明])$")
_AFTER = re.compile(
    "[新略义玄集纂直]?[疏钞抄注]|论释|[玄演要通]义|文句|[述义]记|玄赞|[集要直略]解|音义|科文|讲[记义]|[二三四续]集"
)
_TITLE_ENDINGS = ("经", "论", "传", "录", "记", "集", "律", "史", "书")


def is_only_in_other_titles(name: str, folded: str) -> bool:
    """As 高僧传 is in 续高僧传, and 肇论 in 肇论新疏."""
    places = list(re.finditer(re.escape(name), folded)) if name.endswith(_TITLE_ENDINGS) else []
    return bool(places) and all(
        _BEFORE.search(folded, max(one.start() - 3, 0), one.start()) or _AFTER.match(folded, one.end())
        for one in places
    )
