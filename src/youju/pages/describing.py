"""Which description a page shows: a person's, a model's that its evidence still bears out, or the best sentence."""

import json
from typing import Any

from youju.errors import InvalidInput
from youju.evidence.citing import Cited, support
from youju.governance.audit import digest
from youju.graph.keys import name_key
from youju.models.caller import Caller, Prompt
from youju.pages.page import Draft, Page, with_profile
from youju.pages.profile import as_text, from_fields, parse, split_aliases
from youju.store.profiles import ProfileRow
from youju.store.store import Store
from youju.text.lines import unwrapped
from youju.text.sentences import sentences
from youju.text.spans import Evidence

_LONGEST_PROFILE = 4000
_MOST_SENTENCES = 2
_ALIASES = " aliases"  # After a scope: where each alias names its entities.


def described(store: Store, scope: str, draft: Draft) -> tuple[Page, bool]:
    """The page, and whether a model has yet to see this evidence."""
    held, page = store.profiles.get(scope, draft.page.entity.id), draft.page
    lines = parse(held.text) if held else {}
    if held and held.origin == "person":
        changes: dict[str, Any] = dict(lines, origin="person")
        if "aliases" in lines:
            changes["aliases"] = split_aliases(lines["aliases"])
        return with_profile(page, **changes, **({"evidence": ()} if "description" in lines else {})), False
    if not held or held.digest != _digest(draft):
        return page, bool(draft.evidence)
    evidence = tuple(one for one in draft.evidence if digest(one.quote) in json.loads(held.cited))
    return (
        with_profile(page, description=lines["description"], origin="model", evidence=evidence) if evidence else page
    ), False


def _digest(draft: Draft) -> str:
    return digest(draft.page.entity.name, sorted(one.quote for one in draft.evidence))


def write(store: Store, scope: str, draft: Draft, caller: Caller) -> None:
    """A description that fails the checker is recorded as tried, so that it is not paid for at every view."""
    entity = draft.page.entity
    cited = [(one, passage) for one in draft.evidence if (passage := store.passages.holding(one))]
    instructions = (
        "Describe the entity in one or two short sentences that say what it is, in the language of the evidence. "
        "Begin with its name. Use the evidence's own words: a sentence with a word of your own is discarded."
    )
    data = {"entity": entity.name, "evidence": [unwrapped(one.quote) for one, _ in cited]}
    reply, _ = caller.ask(
        "write", Prompt(instructions, {"description": "…"}, data, {"description": str}, 300), keep_if=lambda _: False
    )
    kept, evidence = _checked(parse(reply["description"][:_LONGEST_PROFILE]).get("description", ""), cited)
    text = as_text(entity.type, draft.page.profile.aliases, kept) if kept else ""
    row = ProfileRow(
        scope,
        entity.id,
        text,
        "model" if kept else "rule",
        _digest(draft),
        json.dumps([digest(one.quote) for one in evidence]),
    )
    store.profiles.put(row, [(passage.source_id, one.quote) for one, passage in cited])


def _checked(text: str, cited: list[Cited]) -> tuple[str, list[Evidence]]:
    said = [text[start:end] for start, end in sentences(text)][:_MOST_SENTENCES]
    passed = {one: evidence for one in said if (evidence := support(one, cited)[0])}
    return unwrapped("\n".join(passed)), [one for evidence in passed.values() for one in evidence]


def edit(store: Store, scope: str, entity_id: str, text: str, *, whole: bool) -> None:
    """Lines left out stay as they were edited before, unless `whole`, or follow the evidence. No text ends the edit."""
    if len(text) > _LONGEST_PROFILE:
        raise InvalidInput(
            f"A profile has at most {_LONGEST_PROFILE:,} characters. Shorten it.",
            f"画像最多 {_LONGEST_PROFILE:,} 个字符。请缩短。",
        )
    if given := parse(text):
        lines = given if whole else _edited(store, scope, entity_id) | given
        store.profiles.put(ProfileRow(scope, entity_id, from_fields(lines), "person", "", "[]"))
    else:
        store.profiles.delete(scope, entity_id)


def _edited(store: Store, scope: str, entity_id: str) -> dict[str, str]:
    held = store.profiles.get(scope, entity_id)
    return parse(held.text) if held and held.origin == "person" else {}


def edited_aliases(store: Store, scope: str, entity_id: str) -> set[str]:
    """As keys."""
    return set(filter(None, map(name_key, split_aliases(_edited(store, scope, entity_id).get("aliases", "")))))


def known_as(store: Store, scope: str, key: str) -> list[str]:
    """The ids of the entities that a person gave this alias."""
    held = store.profiles.get(scope + _ALIASES, key)
    ids: list[str] = json.loads(held.text) if held else []
    return ids


def file_aliases(store: Store, scope: str, entity_id: str, before: set[str]) -> None:
    """Profiles are looked up by entity, so each alias has a row of its own that points back."""
    now = edited_aliases(store, scope, entity_id)
    for key in before | now:
        if ids := sorted({*known_as(store, scope, key), entity_id} - (set() if key in now else {entity_id})):
            store.profiles.put(ProfileRow(scope + _ALIASES, key, json.dumps(ids), "person", "", "[]"))
        else:
            store.profiles.delete(scope + _ALIASES, key)
