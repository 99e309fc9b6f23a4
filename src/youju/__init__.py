"""youju (有据): answers from your documents, in the sources' own words."""

from typing import TYPE_CHECKING

from youju.errors import YoujuError

if TYPE_CHECKING:
    from youju.library import Library

__all__ = ["Library", "YoujuError"]


def __getattr__(name: str) -> object:
    # On use, so that workers and `youju --help` do not load the engines.
    if name == "Library":
        from youju.library import Library

        return Library
    raise AttributeError(f"module 'youju' has no attribute {name!r}")
