"""Read from a memory the values that a later one may supersede: where someone lives, what a thing's port is."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from youju.text.fold import fold
from youju.text.stance import markers_in
from youju.text.terms import BAR, key_of

_RULES = tomllib.loads(Path(__file__).with_name("facts.toml").read_text(encoding="utf-8"))
_LONGEST_TEXT = 2000
_CLAUSE = re.compile(r"(?:[^,;。!?\n.]|\.(?=\S)|(?<=\d),(?=\d))+[?]?")
_VAGUE = re.compile(r"[他她它这那你]|(?:he|she|it|they|this|that|there|you)\b")
_SELF = re.compile(r"^(?:我们?家?|本人|(?:这个?|本)?(?:项目|仓库)$|(?:i|my|we|our)\b)")
_IDLE = re.compile(r"^the |'s\b|的新?|新(?=..$)|\bnew\b")


class Fact(NamedTuple):
    slot: str
    value: str
    words: str  # Empty for a fact that only ends others.
    replaces: bool
    is_whole: bool
    asked_by: str  # More words to find the memory by.


class _Stated(NamedTuple):
    subject: str
    relation: str
    value: str
    replaces: bool = True
    only_ends: bool = False


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\{([a-z]+)\}", lambda part: _RULES["parts"][part[1]], pattern))


def _has(words: str, text: str) -> bool:
    return any(_compiled(pattern).search(text) for pattern in _RULES["words"][words])


def _first(patterns: list[str], clause: str) -> re.Match[str] | None:
    """Patterns of the other language are never compiled."""
    fitting = (
        one for one in patterns if clause.isascii() == (one.isascii() and "{who}" not in one and "{now}" not in one)
    )
    return next(filter(None, (_compiled(f"{one}(?:去?了|啦| now)?").fullmatch(clause) for one in fitting)), None)


def facts_in(text: str, speaker: str, dates: list[str]) -> list[Fact]:
    """`dates` are the text's words for dates, which are no part of a subject or of a place's name."""
    folded, opening = fold(text).replace("’", "'"), _compiled(_RULES["words"]["opening"][0])
    clauses = (
        [one for one in _CLAUSE.finditer(folded) if opening.sub("", one[0].strip())]
        if len(text) <= _LONGEST_TEXT
        else []
    )
    facts, who, doubted_to = [], "我", -1
    for clause in clauses:
        said, words = opening.sub("", clause[0].strip()), text[clause.start() : clause.end()].strip()
        stances = {marker.stance for marker in markers_in(said)}
        if stances - {"negation"}:
            doubted_to = clause.end() + len(re.split(r"[。!?\n]|\. ", folded[clause.end() :])[0])
        is_open = said.endswith("?") or clause.start() < doubted_to or _has("not_now", said)
        for one in () if is_open else _stated(said, words, who, dates, is_denied=bool(stances)):
            subject = key_of(_IDLE.sub("", _SELF.sub(lambda _: speaker or "我", one.subject))).replace(BAR, "")
            asked_by = _RULES["relations"].get(one.relation.split(" ")[0], {}).get("asked_by", "")
            slot, value = f"{key_of(speaker)}\t{subject}\t{one.relation}", key_of(one.value).strip(BAR)
            facts.append(Fact(slot, value, "" if one.only_ends else words, one.replaces, len(clauses) == 1, asked_by))
        # A clause with no subject goes on about the one before, which is known only if it was the speaker.
        is_speaker = re.match(r"我(?![的们妈爸哥姐弟妹儿女朋同老家])", said) or (who and said in map(fold, dates))
        who = "我" if is_speaker and not _has("for_a_while", said) else ""
    return facts


def _stated(clause: str, written: str, who: str, dates: list[str], *, is_denied: bool) -> Iterator[_Stated]:
    if match := _first(_RULES["words"]["gives_up"], clause):
        yield _Stated(match["who"] or who, f"uses {match['value']}", "no", only_ends=True)
    if is_denied:
        return
    if match := _first(_RULES["words"]["uses"], clause):
        yield _Stated(match["who"], f"uses {match['value']}", "yes")
    undated = clause
    for words in dates:
        undated = re.sub(f" *{re.escape(fold(words))} *", " " * clause.isascii(), undated, count=1).strip()
    for relation, rules in _RULES["relations"].items():
        if match := _first(rules["patterns"], undated):
            subject, value = match["who"].strip() or who, match["value"].strip()
            if subject and not _VAGUE.match(subject) and not _has("for_a_while", clause) and _is_name(value, written):
                is_fine = relation == "home" and _has("within_a_city", value)
                yield _Stated(subject, f"{relation} part" if is_fine else relation, value)
                # Moving to another city ends an address too, and a new district ends no city.
                if match.groupdict().get("change") and not is_fine:
                    yield _Stated(subject, f"{relation} part", value, only_ends=True)
            return
    if (match := _first(_RULES["words"]["attributes"], clause)) and not _VAGUE.match(thing := match["who"].strip()):
        value, is_change = match["value"].strip(), bool(match.groupdict().get("change"))
        single = next(
            (one for one in _RULES["single"] if any(_compiled(each).search(thing) for each in one["things"])), None
        )
        if not _SELF.fullmatch(thing) and (not single or _compiled(single["value"]).search(value)):
            yield _Stated(thing, "", value, bool(single or is_change))


def _is_name(value: str, written: str) -> bool:
    if not written.isascii():
        return not _has("unnamed", value)
    at = fold(written).rfind(value.removeprefix("the "))
    return written[at].isupper() if not written.islower() else not re.match(r"(?:an?|the|my|home|night)\b", value)
