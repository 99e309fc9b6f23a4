"""Which description a page shows: a person's, a model's that its evidence still bears out, or the best sentence."""

import json
from typing import Any

from youju.errors import InvalidInput
from youju.evidence.citing import Cited, support
from youju.governance.audit import digest
from youju.models.caller import Caller, Prompt
from youju.pages.page import Draft, Page, with_profile
from youju.pages.profile import as_text, parse, split_aliases
from youju.store.profiles import ProfileRow
from youju.store.store import Store
from youju.text.lines import unwrapped
from youju.text.sentences import sentences
from youju.text.spans import Evidence

_LONGEST_PROFILE = 4000
_MOST_SENTENCES = 2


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


def edit(store: Store, scope: str, entity_id: str, text: str) -> None:
    """Lines that the person leaves out go on following the evidence. No text at all ends the edit."""
    if len(text) > _LONGEST_PROFILE:
        raise InvalidInput(
            f"A profile has at most {_LONGEST_PROFILE:,} characters. Shorten it.",
            f"画像最多 {_LONGEST_PROFILE:,} 个字符。请缩短。",
        )
    if text.strip():
        store.profiles.put(ProfileRow(scope, entity_id, text.strip(), "person", "", "[]"))
    else:
        store.profiles.delete(scope, entity_id)
