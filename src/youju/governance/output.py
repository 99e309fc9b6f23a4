"""The checkpoint on what comes out of a tool or a model."""

import os
import re
from collections.abc import Sequence

from youju.paths import printable
from youju.settings_file import read_toml
from youju.text.fold import fold
from youju.text.secrets import REMOVED, without_secrets

_SHORTEST_KEY = 8


class OutputFilter:
    def __init__(self, key_file: str, blocked_words: Sequence[str]) -> None:
        keys = [
            value
            for name, value in os.environ.items()
            if re.search("KEY|TOKEN|SECRET|PASSWORD", name) and not os.path.exists(value)
        ]
        keys += map(str, read_toml(key_file).values()) if os.path.exists(key_file) else ()
        self._keys = sorted((key for key in keys if len(key) >= _SHORTEST_KEY), key=len, reverse=True)
        self._blocked = [fold(word) for word in blocked_words if word]

    def __call__(self, text: str) -> str:
        text = printable(text).replace("\0", "")
        for key in self._keys:
            text = text.replace(key, REMOVED)
        for word in self._blocked:
            for found in re.finditer(re.escape(word), fold(text)):
                text = text[: found.start()] + "■" * len(word) + text[found.end() :]
        return without_secrets(text)
