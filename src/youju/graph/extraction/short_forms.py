"""Tie the short forms of classical Chinese (远公, 武帝, 罗什) to the full names that they stand for."""

from functools import lru_cache

from youju.graph.extraction.classical import is_foreign
from youju.graph.extraction.found import Alias, Name
from youju.graph.extraction.lexicon import (
    SURNAMES,
    characters,
    is_common,
    known_names,
    listed,
)
from youju.graph.extraction.word_sets import WORDS_KEPT


@lru_cache(WORDS_KEPT)
def short_form(form: str, kind: str) -> str:
    """What the rest of a source may call this name, or "": 宝唱 for 释宝唱, 国清 for 国清寺."""
    if kind == "person" and form[0] == "释":
        return form[1:]
    if kind == "person" and len(form) >= 4 and is_foreign(form):
        return "" if is_common(form[-2:]) or form[-2:] in listed("common_sounds") else form[-2:]
    if kind == "place" and form[-1] in "寺县郡" and len(form) > 2:
        stem = form[-3:-1] if len(form) == 4 and form[0] == "大" else form[:-1]
        return "" if is_common(stem) or stem in known_names() or stem in listed("also_doctrine") else stem
    return ""


@lru_cache(WORDS_KEPT)
def _keys(form: str) -> list[str]:
    """The vague forms that could stand for this full name."""
    if form[-1] == "帝" or form[-2:] in listed("temple_names"):
        return [form[1:]] if form[0] in characters("dynasties") else []
    return [form[-1], form[0] + "公"] if form[0] in characters(*SURNAMES) else [form[-1]]


@lru_cache(WORDS_KEPT)
def _is_vague(form: str) -> bool:
    is_ruler = form in listed("temple_names") or (form[-1] == "帝" and form[0] in characters("posthumous"))
    return is_ruler or form[1:] in ("公", "师") or form[1:] in listed("titles_of_monks")


@lru_cache(WORDS_KEPT)
def _usual(form: str, kind: str) -> str:
    """The best-known name of the same thing. A scripture is often cited without its last character: 《法华》."""
    for ending in ("", "经", "律", "论") if kind == "work" else ("",):
        known_kind, name = known_names().get(form + ending, ("", ""))
        if known_kind == kind:
            return name
    return form


def _owners(people: dict[str, str]) -> dict[str, str]:
    """The name behind each vague form that only one of these people could go by."""
    vague = list(filter(_is_vague, people))
    if not vague:
        return {}
    names: dict[str, set[str]] = {}
    for form in people.keys() - set(vague):
        for key in _keys(form):
            names.setdefault(key, set()).add(people[form])
    owners = {}
    for form in vague:
        candidates = names.get(form) or names.get(form[0] if form[-1] in "公师尚上" else "", set())
        if len(candidates) == 1:
            owners[form] = min(candidates)
    return owners


def with_full_names(folded: str, mentions: list[Name]) -> tuple[list[Name], list[Alias]]:
    """The mentions, each under the fullest name that the source has for it, and the well-known aliases among them."""
    written = {folded[start:end]: (kind, name) for start, end, kind, name in reversed(mentions)}
    full, aliases = {}, []
    for form, (kind, name) in written.items():
        usual = _usual(form, kind)
        if usual == form:
            continue
        # 《道德》 is the 道德经, but 道德 elsewhere is not.
        identifying = kind != "work" or not is_common(form) or form in listed("also_doctrine")
        if usual in written:
            full[form] = written[usual][1]
            aliases.append(Alias(full[form], name, identifying))
        else:
            aliases.append(Alias(name, usual, identifying))
    people = {form: full.get(form, name) for form, (kind, name) in written.items() if kind == "person"}
    full = _owners(people) | full
    # Every Mr Zhang of a library would become one person.
    unclaimed = {form for form in people if form[1:] == "公" and form not in full and form[0] in characters(*SURNAMES)}
    if full or unclaimed:
        mentions = [
            mention._replace(name=full[form]) if form in full else mention
            for mention in mentions
            if (form := folded[mention.start : mention.end]) not in unclaimed
        ]
    return mentions, aliases[::-1]
