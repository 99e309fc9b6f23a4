"""Why a call failed. A server's own message is never passed on: it may echo a key, or unchecked text."""

from youju.errors import YoujuError
from youju.models.providers import Failure

_ADVICE: dict[Failure, tuple[str, str]] = {
    "transient": ("is busy or too slow ({}); try again later", "繁忙或响应过慢（{}），请稍后再试"),
    "account": ("cannot be used ({}); check its address, key and balance", "无法使用（{}），请检查地址、密钥和余额"),
    "moderated": ("refused the text in moderation ({})", "的内容审核拒绝了这段文字（{}）"),
    "request": (
        "refused the request ({}); check the model's name and context",
        "拒绝了请求（{}），请检查模型名称和上下文长度",
    ),
    "reply": ("gave no usable reply ({}); try a stronger model", "没有给出可用的回复（{}），请换用更强的模型"),
}


class CallFailed(Exception):
    def __init__(self, failure: Failure, cause: str, *, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.failure = failure
        self.cause = cause
        self.retry_after = retry_after


class ModelUnavailable(YoujuError):
    """No model of a role gave a usable reply, or none may be called."""

    failures: tuple[Failure, ...] = ()


def all_failed(attempts: dict[str, CallFailed]) -> ModelUnavailable:
    english, chinese = (
        [f"{model} {_ADVICE[one.failure][language].format(one.cause)}" for model, one in attempts.items()]
        for language in (0, 1)
    )
    error = ModelUnavailable(". ".join(english) + ".", "；".join(chinese) + "。")
    error.failures = tuple(one.failure for one in attempts.values())
    return error
