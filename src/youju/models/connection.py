"""One call to one server that speaks OpenAI's protocol."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import httpx2

from youju.addresses import is_on_loopback
from youju.models.failures import CallFailed
from youju.models.providers import Provider, failure_of
from youju.models.replies import Shape, json_schema
from youju.models.setup import Model
from youju.threads import in_thread

# The last is for an address or key with characters that HTTP cannot carry.
_NEVER_REACHED = (httpx2.ConnectError, httpx2.InvalidURL, httpx2.LocalProtocolError, UnicodeError)


class Completion(NamedTuple):
    content: str
    finish_reason: str
    prompt_tokens: int  # 0 where the server does not count.
    reply_tokens: int


@lru_cache(maxsize=16)
def _client(base_url: str) -> httpx2.Client:
    return httpx2.Client(base_url=base_url, follow_redirects=False, trust_env=not is_on_loopback(base_url))


def complete(model: Model, key: str, messages: Sequence[object], shape: Shape, most: int, seconds: float) -> Completion:
    provider = model.provider
    body: dict[str, object] = {"model": model.name, "messages": messages, provider.length_field: most}
    if provider.temperature is not None:
        body["temperature"] = provider.temperature
    if provider.json_mode == "json_object":
        body["response_format"] = {"type": "json_object"}
    elif provider.json_mode == "json_schema":
        schema = {"name": "reply", "schema": json_schema(shape)}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    reply = _post(provider, key, "/chat/completions", {**body, **provider.body}, seconds)
    try:
        choice = reply["choices"][0]
        content = choice["message"].get("content") or ""
        content = content.replace(key, "…") if len(key) >= 8 else content[:]
        counts = (_count(reply, name) for name in ("prompt_tokens", "completion_tokens"))
        return Completion(str(content), str(choice.get("finish_reason")), *counts)
    except (LookupError, TypeError, AttributeError):
        raise CallFailed("reply", "not a chat completion") from None


def embed(model: Model, key: str, texts: Sequence[str], seconds: float) -> tuple[list[list[float]], int]:
    """The vectors, and the tokens counted."""
    body = {"model": model.name, "input": list(texts), "encoding_format": "float"}  # Not all speak base64.
    reply = _post(model.provider, key, "/embeddings", body, seconds)
    try:
        rows = sorted(reply["data"], key=lambda row: row.get("index", 0))
        return [row["embedding"] for row in rows], _count(reply, "prompt_tokens")
    except (LookupError, TypeError, AttributeError):
        raise CallFailed("reply", "not a list of vectors") from None


def _count(reply: Any, name: str) -> int:
    count = usage.get(name) if isinstance(usage := reply.get("usage"), dict) else 0
    return count if isinstance(count, int) and 0 < count < 2**31 else 0


def _post(provider: Provider, key: str, path: str, body: dict[str, Any], seconds: float) -> Any:
    def send() -> httpx2.Response:
        headers = {"accept": "application/json"} | ({"authorization": f"Bearer {key}"} if key else {})
        return _client(provider.base_url).post(path, json=body, headers=headers, timeout=seconds)

    failed = None
    try:
        # The client's limit is on each read, so a server that trickles bytes would never meet it.
        response = in_thread(send, seconds)
    except (TimeoutError, httpx2.TimeoutException):
        failed = CallFailed("transient", f"no reply in {seconds:.2g} s")
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        never_reached = isinstance(error, _NEVER_REACHED)
        failed = CallFailed("account" if never_reached else "transient", f"no connection to {provider.base_url}")
    if failed:
        raise failed  # Out here, so that the error, which holds the request's headers, is not chained to it.
    return _body(provider, key, response)


def _body(provider: Provider, key: str, response: httpx2.Response) -> Any:
    try:
        body = json.loads(response.content)
    except (ValueError, RecursionError):
        body = None
    error = body.get("error") if isinstance(body, dict) else None
    if response.is_success and not error:
        return body
    fields = error if isinstance(error, dict) else body if isinstance(body, dict) else {}
    codes = [str(fields[name]) for name in ("code", "type") if fields.get(name)]
    codes = [code for code in codes if re.fullmatch(r"[\w.]{1,40}", code) and not (key and key[-8:] in code)]
    wait = response.headers.get("retry-after", "")
    raise CallFailed(
        failure_of(provider, response.status_code, codes),
        " ".join(dict.fromkeys([str(response.status_code), *codes])),
        retry_after=int(wait) if re.fullmatch("[0-9]{1,6}", wait) else 0,
    )
