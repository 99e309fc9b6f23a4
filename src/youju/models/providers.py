"""What differs between the servers that speak OpenAI's protocol, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

JsonMode = Literal["json_schema", "json_object", "none"]
# transient: try again. account: nothing will work until a person acts. moderated: this text is refused.
# request: this call is refused as it stands. reply: the model answered with something unusable.
Failure = Literal["transient", "account", "moderated", "request", "reply"]


def _codes(**by_failure: str) -> dict[str, str]:
    return {code: failure for failure, codes in by_failure.items() for code in codes.lower().split()}


@dataclass(frozen=True)
class Provider:
    name: str
    base_url: str
    key_variable: str = ""
    needs_key: bool = False
    json_mode: JsonMode = "none"  # No mode works everywhere, so an unknown server is asked in the prompt alone.
    context_tokens: int = 4096
    embed_batch: int = 32
    temperature: float | None = 0.0
    length_field: str = "max_tokens"
    body: Mapping[str, object] = field(default_factory=dict)
    # The code in an error's body decides before its status.
    codes: Mapping[str, str] = field(
        default_factory=lambda: _codes(
            account="insufficient_quota", moderated="content_filter content_policy_violation"
        )
    )


PRESETS = {
    provider.name: provider
    for provider in (
        Provider(
            "dashscope",
            "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "DASHSCOPE_API_KEY",
            needs_key=True,
            json_mode="json_object",
            context_tokens=32_000,
            embed_batch=10,  # An eleventh text is refused.
            body={"enable_thinking": False},  # Some models refuse to think unless the reply is streamed.
            codes=_codes(
                # Here insufficient_quota is a limit by the minute, and not an empty account.
                transient="Throttling.RateQuota Throttling.AllocationQuota insufficient_quota",
                account="Arrearage AllocationQuota.FreeTierOnly PrepaidBillOverdue PostpaidBillOverdue",
                moderated="DataInspectionFailed data_inspection_failed",
            ),
        ),
        Provider(
            "zhipu",
            "https://open.bigmodel.cn/api/paas/v4",
            "ZHIPU_API_KEY",
            needs_key=True,
            json_mode="json_object",
            context_tokens=32_000,
            temperature=0.01,  # Zero has been refused.
            # Status 429 stands for throttling, arrears and a locked account alike.
            codes=_codes(
                transient="1302 1303 1305 1312 1120 1234",
                account="1000 1001 1002 1003 1004 1110 1111 1112 1113 1121 1304 1308 1309 1310",
                moderated="1301",
                request="1210 1211 1212 1213 1214 1215 1261",
            ),
        ),
        Provider(
            "deepseek",
            "https://api.deepseek.com",
            "DEEPSEEK_API_KEY",
            needs_key=True,
            json_mode="json_object",
            context_tokens=32_000,
            body={"thinking": {"type": "disabled"}},
        ),
        Provider(
            "openai",
            "https://api.openai.com/v1",
            "OPENAI_API_KEY",
            needs_key=True,
            json_mode="json_object",
            context_tokens=32_000,
            # Reasoning models refuse a temperature, and the older name of the limit.
            temperature=None,
            length_field="max_completion_tokens",
        ),
        Provider("ollama", "http://localhost:11434/v1", json_mode="json_schema"),
        Provider("lmstudio", "http://localhost:1234/v1", json_mode="json_schema"),  # It refuses json_object.
        Provider("llamacpp", "http://localhost:8080/v1", json_mode="json_schema"),
    )
}
# The same services at other addresses, by the end of the host's name.
OTHER_HOSTS = {".aliyuncs.com": "dashscope", "api.z.ai": "zhipu"}


def failure_of(provider: Provider, status: int, codes: list[str]) -> Failure:
    for code in codes:
        if known := provider.codes.get(code.lower()):
            return known  # type: ignore[return-value]
    if status in (401, 402, 403):
        return "account"
    return "transient" if status in (408, 409, 429) or (status >= 500 and status != 501) else "request"
