"""The one TOML file of settings. It lives outside every library, so that a library from elsewhere cannot steer keys."""

import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from youju.errors import InvalidInput
from youju.text.encoding import text_of_file, with_newlines

Table = dict[str, Any]
Types = type | tuple[type, ...]

_SECTIONS: dict[str, Types] = dict.fromkeys(
    ("models", "roles", "providers", "memory", "agent", "federation", "cluster"), dict
)
_EXAMPLES = {bool: "true", int: "10", float: "1.5", str: '"text"', list: '["text"]', dict: "[table]"}


def settings_path() -> str:
    if named := os.environ.get("YOUJU_SETTINGS"):
        return os.path.expanduser(named)
    # By hand, since the hook reads it at every prompt and platformdirs takes longer to import than Python to start.
    folder = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or os.path.expanduser("~/.config")
    return os.path.join(folder, "youju", "settings.toml")


def section(name: str, keys: Mapping[str, Types] | None = None) -> Table:
    """One [table] of the settings; empty when there is none."""
    path = settings_path()
    if not (os.environ.get("YOUJU_SETTINGS") or os.path.exists(path)):
        return {}
    table: Table = checked_table(read_toml(path), "", _SECTIONS).get(name, {})
    return table if keys is None else checked_table(table, f"{name}.", keys)


def read_toml(path: str) -> Table:
    import tomllib

    try:
        return _parsed(read_text(path))
    except OSError as error:
        cause = str(error.strerror)
    except tomllib.TOMLDecodeError as error:
        # Only the place: the rest of the message may quote a key.
        cause = "not TOML " + str(error).rpartition("(")[2].rstrip(")")
    raise InvalidInput(
        f"Cannot read {path} ({cause}). Save it there as TOML, with text in quotation marks.",
        f"无法读取 {path}（{cause}）。请在该处保存为 TOML，文字须加英文引号。",
    )


def read_text(path: str) -> str:
    with open(path, "rb") as file:
        data = file.read()
    # The hook reads the settings at every prompt, and the decoder takes as long to import as Python to start.
    return with_newlines(data.decode()) if data.isascii() else text_of_file(data, path)


@lru_cache(4)
def _parsed(text: str) -> Table:
    """The file is read at every use, so that an edit holds at once. Callers must not change the result."""
    import tomllib

    return tomllib.loads(text)


def checked_table(table: Table, prefix: str, keys: Mapping[str, Types]) -> Table:
    for key, value in table.items():
        if key not in keys:
            raise bad_setting(
                prefix + key, f"is not a setting. Use: {', '.join(keys)}", f"不是设置项。可用：{'、'.join(keys)}"
            )
        types = kinds if isinstance(kinds := keys[key], tuple) else (kinds,)
        if type(value) not in types or (type(value) in (int, float) and not 0 <= value < 1e12):
            example = _EXAMPLES[types[0]] + " (no quotation marks)" * (isinstance(value, str) and types[0] is not dict)
            raise bad_setting(prefix + key, f"needs a value such as {example}", f"的值应形如 {example}")
    return table


def bad_setting(name: str, english: str, chinese: str) -> InvalidInput:
    path = settings_path()
    return InvalidInput(f"In {path}, `{name}` {english}.", f"{path} 中的 `{name}` {chinese}。")


def switch(variable: str) -> bool | None:
    """An environment variable that turns something on or off; None when it is not set."""
    value = os.environ.get(variable, "").strip().lower()
    return value not in ("0", "false", "no", "off") if value else None
