"""The calls and tokens that something took."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens


NO_USAGE = Usage()
