"""This agent's settings, its peers, and the keys that it shares with them."""

import re
import secrets
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from youju.addresses import is_private_line
from youju.errors import InvalidInput
from youju.federation.message import AGENT_ID
from youju.saving import save
from youju.settings_file import Types, bad_setting, checked_table, read_text, section, settings_path

REMOTE_TOOLS = ("ask", "查知识", "web_search", "delegate")
_KEY_LENGTH = 43
_KEYS: dict[str, Types] = {
    **dict.fromkeys(("id", "url", "registry", "forward_to", "family", "issuer", "issuer_key", "ca_file"), str),
    **dict.fromkeys(("dimensions", "tools"), list),
    **dict.fromkeys(("steps", "hops"), int),
    **dict.fromkeys(("heartbeat_seconds", "reply_seconds"), (int, float)),
    "peers": dict,
}
_PEER_KEYS: dict[str, Types] = {"url": str, "collections": list, "token_variable": str}


class Peer(NamedTuple):
    url: str = ""
    collections: tuple[str, ...] = ()  # What is shared with it. Empty for nothing.
    token_variable: str = ""  # Holds a bearer token to send in place of a seal.


class Settings(NamedTuple):
    id: str
    peers: dict[str, Peer]
    url: str = ""
    registry: str = ""
    forward_to: str = ""
    family: str = ""
    issuer: str = ""
    issuer_key: str = ""
    ca_file: str = ""
    dimensions: tuple[str, ...] = ()
    tools: tuple[str, ...] = ("ask",)
    steps: int = 4
    hops: int = 2
    heartbeat_seconds: float = 20
    reply_seconds: float = 120


def has_peers() -> bool:
    return bool(section("federation", _KEYS).get("peers"))


def read_settings() -> Settings:
    given = section("federation", _KEYS)
    tables = checked_table(given.get("peers", {}), "federation.peers.", dict.fromkeys(given.get("peers", {}), dict))
    peers = {
        name: Peer(**checked_table(table, f"federation.peers.{name}.", _PEER_KEYS)) for name, table in tables.items()
    }
    settings = Settings(**{"id": "", **given, "peers": peers})
    for key, name in {"id": settings.id, **{f"peers.{name}": name for name in peers}}.items():
        if not re.fullmatch(AGENT_ID, name):
            raise bad_setting(f"federation.{key}", "needs a short name with no spaces", "须是不含空格的简短名称")
    for key, url in {"url": settings.url, **{f"peers.{name}.url": one.url for name, one in peers.items()}}.items():
        if url and not is_private_line(url):
            raise bad_setting(
                f"federation.{key}", "must begin with https://, or be on loopback", "须以 https:// 开头，或是本机地址"
            )
    for key, name in {"registry": settings.registry, "forward_to": settings.forward_to}.items():
        if name not in ("", settings.id, *peers):
            raise bad_setting(f"federation.{key}", "must name one of the peers", "须是已配置的对方")
    if not set(settings.tools) <= set(REMOTE_TOOLS):
        raise bad_setting(
            "federation.tools", f"may hold: {', '.join(REMOTE_TOOLS)}", f"可用：{'、'.join(REMOTE_TOOLS)}"
        )
    return settings


def _key_file(peer: str) -> Path:
    return Path(settings_path()).with_name("keys") / f"{quote(peer)}.key"


def keys_of(peer: str) -> list[str]:
    """The oldest first."""
    try:
        return [key for key in read_text(str(_key_file(peer))).split() if len(key) == _KEY_LENGTH]
    except (FileNotFoundError, InvalidInput):
        return []


def add_key(peer: str, key: str | None) -> str:
    """With no `key`, a new one is made."""
    key = secrets.token_urlsafe(32) if key is None else key.strip()
    if not re.fullmatch(f"[!-~]{{{_KEY_LENGTH}}}", key):
        raise InvalidInput(
            "That is no key. Copy the whole line that `youju peers key` printed at the other end.",
            "这不是有效的密钥。请完整复制对方 `youju peers key` 输出的那一行。",
        )
    _keep(peer, [*(one for one in keys_of(peer) if one != key), key])
    return key


def retire_keys(peer: str) -> None:
    _keep(peer, keys_of(peer)[-1:])


def _keep(peer: str, keys: list[str]) -> None:
    (path := _key_file(peer)).parent.mkdir(0o700, parents=True, exist_ok=True)
    save(path, "".join(f"{key}\n" for key in keys), mode=0o600)
