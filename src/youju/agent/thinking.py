"""Have the model think in one dimension."""

from collections.abc import Sequence

from youju.agent import citing
from youju.agent.record import Event
from youju.agent.tools import Result, cut_mark
from youju.language import say
from youju.models.caller import Caller, Prompt
from youju.store.store import Store
from youju.text.tokens import estimated_tokens

_REPLY_TOKENS = 700


def own_words() -> str:
    return say("(A model's own words, not from the library.)", "（以下为模型所写，并非出自文库。）")


def think(
    caller: Caller, constitution: str, metaprompt: str, task: str, used: Sequence[Event], library: Store
) -> Result:
    """Where it draws on the library, only what the library's evidence states is kept."""
    # Another library's evidence cannot be checked here, so its agent's words are passed on as they came.
    remote = [result for result in used if any("origin" in one for one in result["evidence"])]
    cited = [one for result in used if result not in remote for one in result["evidence"]]
    passed_on = tuple(one for result in remote for one in result["evidence"])
    instructions = (
        f"Think as this dimension, and answer in the task's language. {metaprompt}\n宪法 / "
        f"Constitution:\n{constitution}"
    )
    if cited:
        instructions += "\nWrite short sentences in the material's own words. Any other sentence is discarded."
    room = caller.room("write") - estimated_tokens(instructions + task) - _REPLY_TOKENS - 100
    material = [_cut(result["text"].replace(own_words(), ""), max(room, 0) // len(used)) for result in used]
    prompt = Prompt(instructions, {"text": "…"}, {"task": task, "material": material}, {"text": str}, _REPLY_TOKENS)
    text = caller.ask("write", prompt, keep_if=lambda _: False)[0]["text"].strip()
    memories = tuple(ref for result in used for ref in result["memories"])
    other = "\n".join(one["text"] for one in used if not one["evidence"] and own_words() not in one["text"])
    if cited:
        text, evidence = citing.checked_against(text, cited, library, other)
        text = "\n\n".join([text, *(result["text"] for result in remote)])
        return Result(text, evidence=(*evidence, *passed_on), memories=memories)
    if any(result.get("is_from_library") for result in used):
        # The library had no answer, and the model's knowledge must not pass for one.
        return Result("\n".join(result["text"] for result in used if result.get("is_from_library")), evidence=passed_on)
    is_cut = any(one.endswith(cut_mark()) for one in material)
    said = f"{own_words()}\n{citing.uncited(text, other)}{cut_mark() * is_cut}"
    return Result(said, "done" if text else "failed", memories=memories)


def _cut(text: str, tokens: int) -> str:
    kept = text[: 4 * tokens]
    while estimated_tokens(kept) > tokens:
        kept = kept[: len(kept) * 9 // 10]
    return kept + cut_mark() * (kept != text)
