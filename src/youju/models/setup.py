"""Which model serves each role, from the settings file and the environment."""

import os
import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args
from urllib.parse import urlsplit

from youju.errors import InvalidInput
from youju.models.providers import OTHER_HOSTS, PRESETS, JsonMode, Provider
from youju.settings_file import Types, bad_setting, checked_table, read_toml, section, settings_path, switch

Role = Literal["route", "write", "review", "extract", "embed"]
ROLES: tuple[Role, ...] = get_args(Role)
# An embedder that runs in this process.
LOCAL = Provider("local", "", embed_batch=128)

_NUMBER = (int, float)
_MODELS: dict[str, Types] = {"offline": bool, "call_seconds": _NUMBER, "question_seconds": _NUMBER, "key_file": str}
_PROVIDER: dict[str, Types] = {
    **dict.fromkeys(("preset", "base_url", "key_variable", "json_mode"), str),
    **dict.fromkeys(("context_tokens", "embed_batch"), int),
    "body": dict,
}
_LEAST_CONTEXT = 1024


class Model(NamedTuple):
    provider: Provider
    name: str

    def __str__(self) -> str:
        return f"{self.provider.name}/{self.name}"


@dataclass(frozen=True)
class Setup:
    roles: dict[Role, tuple[Model, ...]]  # A model, then its fallbacks.
    offline: bool
    call_seconds: float
    question_seconds: float
    key_file: str

    def key_of(self, provider: Provider) -> str:
        if not provider.key_variable:
            return ""
        key = os.environ.get(provider.key_variable, "")
        if not key and os.path.exists(self.key_file):
            keys = {name.lower(): value for name, value in read_toml(self.key_file).items()}
            key = str(keys.get(provider.name.lower()) or keys.get(provider.key_variable.lower(), ""))
        if not re.fullmatch("[!-~]*", key := key.strip()):
            raise InvalidInput(
                f"The key for {provider.name} has a space or a character outside ASCII. Copy it again.",
                f"{provider.name} 的密钥含有空格或非 ASCII 字符。请重新复制。",
            )
        return key


def read_setup(library: str) -> Setup:
    limits = section("models", _MODELS)
    named = section("roles", dict.fromkeys(("default", *ROLES), (str, list)))
    providers = known_providers()
    roles: dict[Role, tuple[Model, ...]] = {}
    for role in ROLES:
        # A chat model is seldom an embedder, so the general name serves that role only when no other is given.
        general = os.environ.get("YOUJU_MODEL") if role != "embed" or "embed" not in named else None
        if chosen := os.environ.get(f"YOUJU_{role.upper()}_MODEL") or general:
            roles[role] = tuple(_from_environment(one.strip(), providers) for one in chosen.split(",") if one != "none")
        else:
            listed = named.get(role, [] if role == "embed" else named.get("default")) or []
            roles[role] = tuple(
                model_named(one, providers) for one in ([listed] if isinstance(listed, str) else listed)
            )
    if len(named.get("embed", "")) > 1 and isinstance(named["embed"], list):
        raise bad_setting(
            "roles.embed",
            "takes one model, as two models' vectors do not compare",
            "只能指定一个模型，不同模型的向量无法比较",
        )
    key_file = os.environ.get("YOUJU_KEY_FILE") or limits.get("key_file", "keys.toml")
    key_file = os.path.join(os.path.dirname(settings_path()), os.path.expanduser(key_file))
    if (os.environ.get("YOUJU_KEY_FILE") or "key_file" in limits) and not os.path.exists(key_file):
        raise InvalidInput(
            f"The key file {key_file} does not exist. Check its path.", f"密钥文件 {key_file} 不存在。请检查路径。"
        )
    if os.path.exists(key_file) and os.path.realpath(key_file).startswith(library + os.sep):
        raise InvalidInput(
            f"The key file {key_file} is inside the library, which gets copied and shared. Move it elsewhere.",
            f"密钥文件 {key_file} 位于文库之内，而文库会被复制和分享。请把它移到别处。",
        )
    return Setup(
        roles,
        bool(limits.get("offline") if (offline := switch("YOUJU_OFFLINE")) is None else offline),
        _number("YOUJU_CALL_SECONDS") or limits.get("call_seconds") or 40,
        _number("YOUJU_QUESTION_SECONDS") or limits.get("question_seconds") or 90,
        key_file,
    )


def _number(variable: str) -> float:
    if not re.fullmatch(r"\d{1,8}(\.\d+)?", value := os.environ.get(variable) or "0"):
        raise InvalidInput(f"{variable} is {value!r}. Give a number.", f"{variable} 的值是 {value!r}。请给出数字。")
    return float(value)


def known_providers() -> dict[str, Provider]:
    providers = PRESETS | {LOCAL.name: LOCAL}
    tables = section("providers")
    for name, table in checked_table(tables, "providers.", dict.fromkeys(tables, dict)).items():
        fields = dict(checked_table(table, f"providers.{name}.", _PROVIDER))
        preset = fields.pop("preset", "")
        if name in PRESETS and not preset:
            base = PRESETS[name]
        else:
            # Another name has another key, though it may behave like a preset.
            variable = re.sub(r"\W", "_", name).upper() + "_API_KEY"
            base = replace(_like(preset, fields.get("base_url", "")), name=name, key_variable=variable, needs_key=False)
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", fields.get("key_variable", "A")):
            advice = ("must name an environment variable, and not be the key", "应是环境变量的名称，而不是密钥本身")
            raise bad_setting(f"providers.{name}.key_variable", *advice)
        if fields.get("json_mode", "none") not in get_args(JsonMode):
            modes = ", ".join(get_args(JsonMode))
            raise bad_setting(f"providers.{name}.json_mode", f"must be one of: {modes}", f"须是 {modes} 之一")
        providers[name] = _checked(replace(base, **fields), f"providers.{name}.base_url")
    return providers


def _like(preset: str, url: str) -> Provider:
    """The named preset, or else the one that the address belongs to."""
    if preset and preset not in PRESETS:
        raise InvalidInput(
            f"There is no preset called {preset!r}. Use: {', '.join(PRESETS)}.",
            f"没有名为 {preset!r} 的预设。可用：{'、'.join(PRESETS)}。",
        )
    address = re.sub(r"^\w+://|/.*", "", url)
    usual = {urlsplit(one.base_url).netloc.removeprefix("localhost"): name for name, one in PRESETS.items()}
    found = preset or next((name for end, name in (usual | OTHER_HOSTS).items() if address.endswith(end)), "")
    return PRESETS[found] if found else Provider("", url)


def _checked(provider: Provider, setting: str) -> Provider:
    # The address appears in messages, so it must have no room for a secret.
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[\w./~%:-]*)?", provider.base_url):
        raise InvalidInput(
            f"{setting} must look like https://host/v1, with no password or query in it.",
            f"{setting} 应形如 https://host/v1，且不含密码和查询参数。",
        )
    return replace(
        provider, context_tokens=max(provider.context_tokens, _LEAST_CONTEXT), embed_batch=max(provider.embed_batch, 1)
    )


def _from_environment(name: str, providers: dict[str, Provider]) -> Model:
    if not (url := os.environ.get("YOUJU_BASE_URL", "").strip()) or name.startswith(f"{LOCAL.name}/"):
        return model_named(name, providers)
    like = _like(os.environ.get("YOUJU_PRESET", ""), url)
    context = int(_number("YOUJU_CONTEXT_TOKENS")) or like.context_tokens
    provider = replace(
        like, name="server", base_url=url, key_variable="YOUJU_API_KEY", needs_key=False, context_tokens=context
    )
    return Model(_checked(provider, "YOUJU_BASE_URL"), name)


def model_named(named: object, providers: dict[str, Provider]) -> Model:
    provider, _, name = str(named).partition("/")
    if provider not in providers or not name:
        raise InvalidInput(
            f"The model {named!r} names no provider. Write provider/model with one of {', '.join(providers)}, "
            "or set YOUJU_BASE_URL.",
            f"模型 {named!r} 没有指明服务商。请写成 服务商/模型（可用：{'、'.join(providers)}），"
            "或设置 YOUJU_BASE_URL。",
        )
    return Model(providers[provider], name)
