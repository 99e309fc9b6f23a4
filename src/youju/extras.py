"""The parts of youju that are installed apart."""

from typing import Literal

from youju.errors import MissingExtra

Extra = Literal["cluster", "embed", "federation", "langchain", "metrics", "vectors"]

_MODULES: dict[Extra, tuple[str, ...]] = {
    "cluster": ("psycopg", "opensearchpy", "numpy"),
    "embed": ("sentence_transformers", "usearch"),
    "federation": ("a2a",),
    "langchain": ("langchain_core",),
    "metrics": ("rustworkx",),
    "vectors": ("usearch",),
}


def is_installed(extra: Extra) -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, _MODULES[extra]))


def require(extra: Extra) -> None:
    if not is_installed(extra):
        raise MissingExtra.named(extra)
