"""Keep text from being read as Markdown."""

import re

from youju.text.lines import unwrapped

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!$%=]|^[-+]|(?<=\d)[.)](?= )|:(?=//)")


def plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return _MARKUP.sub(r"\\\g<0>", unwrapped(text))
