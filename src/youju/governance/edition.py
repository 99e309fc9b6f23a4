"""The agent's settings."""

import os
from typing import NamedTuple

from youju.settings_file import Types, bad_setting, section

_KEYS: dict[str, Types] = {
    **dict.fromkeys(("edition", "amendments", "search_url"), str),
    **dict.fromkeys(("readable", "harmless", "blocked_words"), list),
    "steps": int,
    **dict.fromkeys(("command_seconds", "task_seconds"), (int, float)),
}
_CHOICES = {"edition": ("personal", "organisation"), "amendments": ("none", "suggest", "propose")}


class AgentSettings(NamedTuple):
    edition: str = "personal"
    amendments: str = "none"
    search_url: str = ""
    readable: tuple[str, ...] = ()  # Folders beside the workspace that may be read.
    harmless: tuple[str, ...] = ()  # Whole command lines that need no confirmation.
    blocked_words: tuple[str, ...] = ()
    steps: int = 12
    command_seconds: float = 30
    task_seconds: float = 600

    @property
    def is_organisation(self) -> bool:
        return self.edition == "organisation"


def agent_settings() -> AgentSettings:
    given = {
        key: tuple(map(str, value)) if isinstance(value, list) else value
        for key, value in section("agent", _KEYS).items()
    }
    given["edition"] = str(os.environ.get("YOUJU_EDITION") or given.get("edition", "personal")).replace(
        "organiz", "organis"
    )
    for key, choices in _CHOICES.items():
        if given.get(key, choices[0]) not in choices:
            raise bad_setting(
                f"agent.{key}", f"must be one of: {', '.join(choices)}", f"须是 {'、'.join(choices)} 之一"
            )
    return AgentSettings(**given)  # type: ignore[arg-type]
