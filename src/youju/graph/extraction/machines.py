"""Machines and services in technical notes: their names, their addresses, and what runs where."""

import re
from functools import cache

from youju.graph.extraction.found import Alias, Name, Names, Statement
from youju.text.sentences import sentences

SYSTEM = "system"

_HINTS = (
    "服务器",
    "主机",
    "ip",
    "域名",
    "地址",
    "运行",
    "部署",
    "托管",
    "server",
    "host",
    "address",
    "runs on",
    "deployed on",
)
_NAME = r"(?<![\0-~](?<![\s(,:;`*]))[a-z][a-z0-9_-]{1,30}(?![a-z0-9_-]|\.[a-z0-9])"
_ADDRESS = (
    r"(?<![a-z0-9.@/-])(?:(?:[0-9]{1,3}\.){3}[0-9]{1,3}|(?:[a-z0-9-]{1,40}\.){1,6}(?:com|org|net|cn|io|dev|edu"
    r"|gov|tw|hk|uk|de|jp|local|lan|internal|example))(?![a-z0-9-]|\.[a-z0-9])"
)
_MACHINE = "(?:服务器|主机|节点|server|host|machine)"
_LINK = (
    r"(?:[\s(),:、/`*]|的|是|为|和|或|内网|公网|外网|地址|域名|主机名|ipv?4?|'s|its|has|with|the|and|is|at"
    r"|address|host ?name|domain)"
)
_NOT_NAMES = frozenset(
    """the a an this that our my your their its it is are was and or of to at on in by for with which who each every
        any one
    ip dns http https web mail proxy new old local remote main server host machine address name domain see visit
    from""".split()
)


@cache
def _patterns() -> tuple[re.Pattern[str], list[re.Pattern[str]]]:
    guests = f"(?P<guests>{_NAME}(?: ?(?:、|和|, and|,|and) ?{_NAME}){{0,8}})"
    host = f"(?:{_MACHINE} ?)?(?P<host>{_NAME})(?: ?{_MACHINE})?"
    return re.compile(f"(?P<name>{_NAME})(?: ?{_MACHINE})?(?P<rest>(?:{_LINK}{{1,14}}{_ADDRESS}){{1,6}})"), [
        re.compile(f"{guests} ?(?:都|均)?(?:运行|部署|托管|跑)在 ?{host} ?上"),
        re.compile(f"{host} ?(?:上(?:运行|部署|跑)|托管)[着了]? ?{guests}"),
        re.compile(
            f"{guests} (?:runs?|(?:is|are) (?:hosted|deployed)) on (?:the )?(?:{_MACHINE} (?P<host>{_NAME})"
            f"|(?P<other>{_NAME}) {_MACHINE})"
        ),
    ]


def with_machines(text: str, folded: str, names: Names) -> tuple[Names, list[Statement]]:
    """Adds what the general rules miss, since a machine's name is seldom capitalised."""
    if not (any(map(folded.__contains__, _HINTS)) and re.search("[a-z]{2}", folded)):
        return names, []
    from youju.text.stance import markers_in

    found: dict[int, Name] = {}
    aliases, statements = list(names.aliases), []
    addressed, hosting = _patterns()

    def name(start: int, end: int) -> Name | None:
        if folded[start:end] in _NOT_NAMES:
            return None
        return found.setdefault(start, Name(start, end, SYSTEM, text[start:end]))

    for start, end in sentences(text):
        said = folded[start:end]
        if not any(map(said.__contains__, _HINTS)) or said.endswith("?") or any(markers_in(said)):
            continue
        for match in addressed.finditer(folded, start, end):
            if owner := name(*match.span("name")):
                places = re.compile(_ADDRESS).finditer(folded, *match.span("rest"))
                aliases += [Alias(owner.name, text[one.start() : one.end()], identifying=False) for one in places]
        for match in (match for pattern in hosting for match in pattern.finditer(folded, start, end)):
            if host := name(*match.span("host" if match["host"] else "other")):
                guests = (name(*one.span()) for one in re.compile(_NAME).finditer(folded, *match.span("guests")))
                statements += [Statement(host, "hosts", guest, start, end) for guest in guests if guest]
    # In 内网 IP 192.0.2.10, IP names nothing.
    names = names._replace(mentions=[one for one in names.mentions if one.name.lower() not in _NOT_NAMES or not found])
    others = [
        one for one in names.mentions if not any(one.start < own.end and own.start < one.end for own in found.values())
    ]
    return names._replace(mentions=sorted([*others, *found.values()]), aliases=aliases), statements
