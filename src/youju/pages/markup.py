"""A page as Markdown, and as HTML. Whatever a source, a name or a model says stays text in both."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from youju.graph.model import Entity, Relation
from youju.language import say
from youju.pages.page import Page
from youju.pages.profile import type_name
from youju.settings import OWN_OUTPUT_MARK
from youju.text import markdown
from youju.text.wikilinks import unlinked

if TYPE_CHECKING:
    from jinja2 import Environment

# Where an entity's page is; None if it has none.
Address = Callable[[Entity], str | None]


@cache
def templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("youju.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"t": say, "type_name": type_name, "origin_note": origin_note}
    environment.filters["unlinked"] = unlinked
    return environment


def origin_note(origin: str) -> str:
    notes = {
        "model": say("Written by a model, and checked against: ", "由模型写成，已对照原文核对："),
        "person": say("Edited by a person.", "经人编辑。"),
    }
    return notes.get(origin, say("Quoted from: ", "引自："))


def _plain(text: str) -> str:
    return markdown.plain(unlinked(text))


def as_html(page: Page, address: Address) -> str:
    return templates().get_template("entity.html").render(page=page, address=address)


def as_markdown(page: Page, address: Address) -> str:
    def link(entity: Entity) -> str:
        if entity.id == page.entity.id:
            return f"**{_plain(entity.name)}**"
        target, label = address(entity), re.sub(r"[\[\]|<>`*\\$%=~&#^]", " ", str(entity))
        return (
            _plain(entity.name) if target is None else f"[[{target}]]" if target == label else f"[[{target}|{label}]]"
        )

    def triple(one: Relation) -> str:
        arrow, quote = "→" if one.directed else "—", one.evidence[0]
        return (
            f"- {link(one.subject)} —{_plain(one.label)}{arrow} {link(one.object)} ({one.tier})\n  > "
            f"{_plain(quote.quote)} — {_plain(quote.place)}"
        )

    def more(count: int) -> list[str]:
        return [say(f"- … and {count:,} more", f"- ……另有 {count:,} 项")] * bool(count)

    profile = page.profile
    about = origin_note(profile.origin) + _plain("; ".join(one.place for one in profile.evidence))
    lines = [
        f"【{say('Type', '类型')}】{_plain(type_name(profile.type))}",
        *[f"【{say('Aliases', '别名')}】{_plain(' · '.join(profile.aliases))}"] * bool(profile.aliases),
        *[f"【{say('Description', '说明')}】{_plain(profile.description)}"] * bool(profile.description),
    ]
    sections = {
        say("Relations", "关系"): [*map(triple, page.relations), *more(page.more_relations)],
        say("Mentions", "出处"): [
            *(f"- {_plain(one.title)} ({_plain(one.source)}) ×{one.count}" for one in page.mentions),
            *more(page.more_sources),
        ],
        say("Memories", "记忆"): [
            f"- {one.at[:10]} {_plain(one.text)}" + say(" (earlier)", "（已过时）") * bool(one.outdated)
            for one in page.memories
        ],
        say("Backlinks", "反向链接"): [f"- {link(one)}" for one in page.backlinks],
    }
    # JSON is YAML, and keeps a name from being read as a list or a tag.
    properties = (
        f"---\naliases: {json.dumps(profile.aliases, ensure_ascii=False).replace('<', chr(92) + 'u003c')}\n---\n"
        f"{OWN_OUTPUT_MARK}"
    )
    blocks = [
        properties,
        f"# {_plain(str(page.entity))}",
        "  \n".join(lines),
        *[about] * bool(profile.evidence or profile.origin == "person"),
    ]
    return (
        "\n\n".join(blocks + [f"## {title}\n\n" + "\n".join(items) for title, items in sections.items() if items])
        + "\n"
    )
