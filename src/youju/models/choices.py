"""The settings that an administrator may change from a browser. Addresses and keys are not among them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from youju.errors import InvalidInput
from youju.models.setup import ROLES, Role, Setup, known_providers, model_named
from youju.saving import save
from youju.settings_file import read_text, settings_path, switch


@dataclass(frozen=True)
class Choices:
    path: str
    offline: bool
    roles: dict[Role, list[str]]
    providers: list[str]
    fixed: list[str]  # What the environment or the command line has set, and the file cannot change.


def choices(setup: Setup, *, started_offline: bool) -> Choices:
    fixed: list[str] = [
        role for role in ROLES if os.environ.get(f"YOUJU_{role.upper()}_MODEL") or os.environ.get("YOUJU_MODEL")
    ]
    fixed += ["offline"] * (started_offline or switch("YOUJU_OFFLINE") is not None)
    roles = {role: list(map(str, models)) for role, models in setup.roles.items()}
    return Choices(settings_path(), started_offline or setup.offline, roles, list(known_providers()), fixed)


def choose(offline: bool | None, roles: Mapping[Role, Sequence[str]]) -> None:
    providers, path = known_providers(), Path(settings_path()).resolve()
    for name in (name for names in roles.values() for name in names):
        model_named(name, providers)
    if len(roles.get("embed", ())) > 1:
        raise InvalidInput("Name one model for vectors.", "向量只能指定一个模型。")
    try:
        settings = tomlkit.parse(read_text(str(path)) if path.exists() else "")
        if offline is not None:
            settings.setdefault("models", tomlkit.table())["offline"] = offline
        for role, names in roles.items():
            settings.setdefault("roles", tomlkit.table())[role] = list(names)
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, tomlkit.dumps(settings))
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path} ({error.strerror}). Edit it on the server.",
            f"无法写入 {path}（{error.strerror}）。请在服务器上直接修改。",
        ) from error
