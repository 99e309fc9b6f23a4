"""The one place where a model's reply becomes data, and where the shape of that data is said."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from youju.models.failures import CallFailed
from youju.paths import printable

# A shape is str, int, bool, or dict for any object; a tuple of the strings allowed; [shape]; or {key: shape}.
Shape = Any

LONGEST_REPLY = 200_000
_MOST_STARTS = 20
_END_OF_THINKING = "</think>"
_DECODER = json.JSONDecoder(strict=False)
_TYPE_NAMES = {str: "string", int: "integer", bool: "boolean", dict: "object"}


def read_reply(content: str, finish_reason: str, shape: Shape) -> Any:
    """Raises CallFailed unless the reply is whole and has the shape. Keys beyond the shape are dropped."""
    if finish_reason in ("content_filter", "sensitive"):
        raise CallFailed("moderated", finish_reason)
    spoken = _after_thinking(content)
    if finish_reason == "length" or spoken.startswith("<think>") or len(spoken) > LONGEST_REPLY:
        raise CallFailed("reply", "truncated")
    if not spoken:
        raise CallFailed("reply", "empty")
    for value, _, _ in _objects(spoken, 0):
        with suppress(ValueError, RecursionError):
            return _conformed(value, shape)
    raise CallFailed("reply", "not the JSON asked for")


def _after_thinking(content: str) -> str:
    """Some templates open the thinking in the prompt, so that only its end is in the reply."""
    before, tag, after = content.rpartition(_END_OF_THINKING)
    # The reply may itself quote the tag.
    for at in (content.find(tag), 0) if tag else ():
        for _, start, end in _objects(content, at):
            if start < len(before) < end:
                return content[start:].strip()
    return after.strip()


def _objects(text: str, at: int) -> Iterator[tuple[Any, int, int]]:
    """With their offsets. Fences and remarks may stand round them."""
    for _ in range(_MOST_STARTS):
        if (start := text.find("{", at)) < 0:
            return
        try:
            value, at = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            at = start + 1
        else:
            yield value, start, at


def _conformed(value: Any, shape: Shape) -> Any:
    if isinstance(shape, dict) and isinstance(value, dict):
        return {key: _conformed(value.get(key), inner) for key, inner in shape.items()}
    if isinstance(shape, list) and isinstance(value, list):
        return [_conformed(one, shape[0]) for one in value]
    if shape is dict and isinstance(value, dict):
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    if shape is int and isinstance(value, str) and (digits := re.fullmatch(r"\[?E?(\d{1,9})\]?", value)):
        return int(digits[1])
    if shape is str and isinstance(value, str):
        return printable(value)
    if (value in shape) if isinstance(shape, tuple) else (type(value) is shape):
        return value
    raise ValueError(shape)


def json_schema(shape: Shape) -> dict[str, object]:
    if isinstance(shape, dict):
        properties = {key: json_schema(inner) for key, inner in shape.items()}
        return {"type": "object", "properties": properties, "required": list(shape), "additionalProperties": False}
    if isinstance(shape, list):
        # A second item is the most entries: it stops a small model from running on to its limit.
        return {"type": "array", "items": json_schema(shape[0])} | ({"maxItems": shape[1]} if shape[1:] else {})
    return {"type": "string", "enum": list(shape)} if isinstance(shape, tuple) else {"type": _TYPE_NAMES[shape]}
