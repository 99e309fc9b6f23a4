"""The dimensions (维度): a few ways of thinking, each with the metaprompts that call it up."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from youju.errors import EmptyFile, InvalidInput, UnreadableFile
from youju.ingest.readers.plain import text_in
from youju.language import say
from youju.memory.ranking import units_of
from youju.store.shelf import Shelf
from youju.store.store import Store
from youju.text.terms import key_of

FOLDER = "dimensions"
MOST_DIMENSIONS = 64
_LISTS = ("parents", "generates", "restrains", "metaprompts", "conflicts", "examples", "cues")
_WEIGHT_OF_A_VOTE = 0.1


@dataclass(frozen=True)
class Dimension:
    name: str
    title: str
    description: str
    metaprompts: tuple[str, ...]
    category: str = "derived"
    parents: tuple[str, ...] = ()
    title_en: str = ""
    description_en: str = ""
    trigram: str = ""
    generates: tuple[str, ...] = ()  # 相生: what it calls up.
    restrains: tuple[str, ...] = ()  # 相克: what it holds in check.
    conflicts: tuple[str, ...] = ()
    weight: float = 1.0
    examples: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()  # Words in a request that call for it. An English one matches a word's beginning.
    evaluation: tuple[dict[str, Any], ...] = ()

    def metaprompt_for(self, task: str) -> str:
        """The one that shares most with the task, or else the first; with what the task's own wording calls for."""
        asked = set(units_of(key_of(task)))
        chosen = max(self.metaprompts, key=lambda one: len(asked.intersection(units_of(key_of(one)))))
        manner = [said for sign, said in _MANNERS if re.search(sign, task, re.IGNORECASE)]
        return " ".join([f"{self.name}·{self.title}：{self.description}", chosen, *manner])


_MANNERS = (
    (r"简[短要洁单]|一句话|尽快|马上|\b(?:brief|short|quick)", "（请写得简短 / Be brief.）"),
    (r"详细|详尽|深入|\b(?:detail|thorough)", "（请写得详尽 / Be thorough.）"),
    (r"孩子|初学|外行|通俗|\b(?:child|beginner|layman|simple)", "（请避免术语 / Use no jargon.）"),
)


def parse(text: str, where: object) -> Dimension:
    try:
        # A file that went through a word processor has bullets, full-width colons and curly quotes.
        text = re.sub(r"(?m)^([A-Za-z_]+)(?:：|:[\xa0\u3000])", r"\1: ", re.sub(r"(?m)^([^\S\n]*)• ", r"\1- ", text))
        # A few aliases of aliases can stand for more text than there is memory.
        if "*" in text and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise ValueError("*alias")
        fields = yaml.safe_load(text)
        fields = {str(name).lower(): value for name, value in fields.items() if value is not None}
        for name in _LISTS:
            listed = fields.get(name, [])
            fields[name] = tuple(str(one).strip("“”") for one in (listed if isinstance(listed, list) else [listed]))
        cases = tuple(
            {"task": str(one["task"]), "expects": list(map(str, one["expects"]))}
            for one in fields.get("evaluation", ())
        )
        words = {name: str(fields[name]) for name in ("name", "title", "description")}
        given: dict[str, Any] = fields | words | {"evaluation": cases, "weight": float(fields.get("weight", 1))}
        dimension = Dimension(**given)
        if not (dimension.metaprompts and re.fullmatch(r"\w{1,20}", dimension.name)):
            raise ValueError("name, metaprompts")
    except (yaml.YAMLError, AttributeError, TypeError, KeyError, ValueError, RecursionError) as error:
        cause = str(error).splitlines()[0].replace("Dimension.__init__() ", "")
        cause = f"no {cause}" if isinstance(error, KeyError) else cause
        where = f"{where}:{mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else where
        raise InvalidInput(
            f"{where} is no dimension ({cause}). It needs a short name, a title, a description and metaprompts.",
            f"{where} 不是有效的维度（{cause}）。须有简短的 name，以及 title、description 和 metaprompts。",
        ) from None
    return dimension


def as_yaml(dimension: Dimension) -> str:
    fields = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in vars(dimension).items()
        if value != ""
    }
    return yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)


def _own(shelf: Shelf, without: str = "") -> dict[str, tuple[Dimension, str]]:
    found = {}
    for name in shelf.names(FOLDER):
        if name == without or not re.fullmatch(r"[^/]*/[^/]*\.ya?ml(?:\.txt)?", name.lower()):
            continue
        path = shelf.shown(name)
        try:
            dimension = parse(text_in(shelf.read(name) or b""), path)
        except EmptyFile:
            continue
        except UnreadableFile as error:
            raise InvalidInput(f"{path}: {error.english}", f"{path}：{error.chinese}") from None
        found[dimension.name] = dimension, name
    return found


@cache
def _built_in() -> dict[str, Dimension]:
    order = "开 藏 起 照 转 析 止 通 创制 明达 决行".split()
    found = [parse(path.read_text(encoding="utf-8"), path) for path in Path(__file__).with_name(FOLDER).glob("*.yaml")]
    return {one.name: one for one in sorted(found, key=lambda one: order.index(one.name))}


def defined(shelf: Shelf) -> dict[str, Dimension]:
    """The library's own files stand in for the built-in ones of the same name."""
    return checked(_built_in() | {name: one for name, (one, _) in _own(shelf).items()})


def check_change(shelf: Shelf, file: str, new: Dimension | None) -> None:
    """Raises unless all would be sound with `new` in this file, or with the file gone."""
    others = {name: one for name, (one, _) in _own(shelf, without=file).items()}
    checked(_built_in() | others | ({new.name: new} if new else {}))


def file_of(shelf: Shelf, name: str) -> str:
    own = _own(shelf).get(name)
    return own[1] if own else f"{FOLDER}/{name}.yaml"


def checked(dimensions: dict[str, Dimension]) -> dict[str, Dimension]:
    if len(dimensions) > MOST_DIMENSIONS:
        raise InvalidInput("There are at most 64 dimensions. Remove one first.", "维度至多六十四个。请先去掉一个。")
    require(dimensions, dimensions)
    return dimensions


def require(dimensions: dict[str, Dimension], names: Iterable[str]) -> None:
    """Raises unless each is a dimension with a sound lineage."""
    for name in names:
        lineage(dimensions, name)


def lineage(dimensions: dict[str, Dimension], name: str, below: tuple[str, ...] = ()) -> str:
    """Such as 创制(开+止), down to the base dimensions."""
    if name not in dimensions or name in below:
        raise InvalidInput(
            f"{' ← '.join((*below, name))}: {name} is no dimension, or descends from itself. Use: "
            f"{' '.join(dimensions)}.",
            f"{' ← '.join((*below, name))}：{name} 不是维度，或派生自它自己。可用：{' '.join(dimensions)}。",
        )
    parents = "+".join(lineage(dimensions, one, (*below, name)) for one in dimensions[name].parents)
    return f"{name}({parents})" if parents else name


def weighted(store: Store) -> dict[str, Dimension]:
    """With people's feedback in the weights, the heaviest first."""
    votes = store.tasks.tallies("", "dimension")
    found = [
        replace(one, weight=round(min(max(one.weight + _WEIGHT_OF_A_VOTE * votes.get(name, 0), 0.1), 2), 2))
        for name, one in defined(store.shelf).items()
    ]
    return {one.name: one for one in sorted(found, key=lambda one: -one.weight)}


def label(dimension: Dimension) -> str:
    return f"{dimension.name} {say(dimension.title_en or dimension.title, dimension.title)}"
