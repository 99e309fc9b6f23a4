"""The seal (印信): an HMAC over sender, recipient, body, time and nonce."""

import hashlib
import hmac
import json
import os
import time
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

HEADER = "youju-seal"
WINDOW_SECONDS = 60


class Seal(NamedTuple):
    sender: str
    recipient: str
    at: int
    nonce: str
    marks: tuple[str, ...] = ()  # One for each key held, so that two peers need not change keys at the same moment.

    @classmethod
    def on(cls, body: bytes, sender: str, recipient: str, keys: Sequence[str], nonce: str = "") -> "Seal":
        """A reply takes the nonce that `reply_nonce` gives, which ties it to its request."""
        seal = cls(sender, recipient, int(time.time()), nonce or os.urandom(16).hex())
        return seal._replace(marks=tuple(seal._mark(body, key) for key in keys))

    @classmethod
    def read(cls, header: str) -> "Seal | None":
        try:
            sender, recipient, at, nonce, *marks = header.split(" ")
            is_sound = header.isascii() and len(header) < 2000 and len(at) < 13
            return cls(unquote(sender), unquote(recipient), int(at), nonce, tuple(marks)) if is_sound else None
        except ValueError:
            return None

    def header(self) -> str:
        return " ".join([quote(self.sender), quote(self.recipient), str(self.at), self.nonce, *self.marks])

    def reply_nonce(self) -> str:
        return f"re:{self.nonce}"

    def fault(self, body: bytes, recipient: str, keys: Sequence[str]) -> str:
        """Why it does not hold; "" if it does."""
        own = [self._mark(body, key) for key in keys]
        if not any(hmac.compare_digest(one, mark) for one in own for mark in self.marks):
            return "altered"
        if self.recipient != recipient:
            return "misaddressed"
        return "expired" if abs(time.time() - self.at) > WINDOW_SECONDS else ""

    def _mark(self, body: bytes, key: str) -> str:
        sealed = json.dumps([*self[:4], hashlib.sha256(body).hexdigest()])
        return hmac.digest(key.encode(), sealed.encode(), "sha256").hex()
