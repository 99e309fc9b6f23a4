"""What the models are asked while a question is answered."""

from collections.abc import Sequence

from youju.evidence.citing import Cited
from youju.models.caller import Prompt
from youju.text.lines import unwrapped
from youju.text.spans import Evidence
from youju.text.tokens import estimated_tokens

MOST_SENTENCES = 5
INTENTS = {
    "text": "a fact, reason, date, amount or anything else that a passage could state",
    "relations": "who or what stands in some relation to a named person, place or work",
    "connect": "how two named things are connected",
    "compare": "how named things are alike or differ",
    "explain": "what or who one named thing is",
    "rank": "which entities matter most in the whole collection",
    "bridges": "which entities join separate groups in the whole collection",
    "communities": "which groups or themes the whole collection has",
    "size": "how large the collection or its graph is",
    "help": "a greeting, or how to use this tool",
}
_INSTRUCTION_TOKENS = 250
_REPLY_TOKENS = 600


def routing(question: str) -> Prompt:
    listed = "\n".join(f"- {intent}: {meaning}" for intent, meaning in INTENTS.items())
    instructions = f"Say what a reader's question about a collection of documents asks for.\n{listed}"
    return Prompt(instructions, {"intent": "text"}, {"question": question}, {"intent": tuple(INTENTS)}, 200)


def fitting(cited: list[Cited], question: str, room: int) -> list[Cited]:
    """The best evidence that leaves room for a reply, and for that reply to come back in a revision."""
    left = room - _INSTRUCTION_TOKENS - estimated_tokens(question) - min(2 * _REPLY_TOKENS, room // 2)
    kept = []
    for one in cited:
        if (left := left - estimated_tokens(one[0].title + one[0].quote) - 15) < 0:
            break
        kept.append(one)
    return kept


def _numbered(cited: Sequence[Cited]) -> list[dict[str, object]]:
    return [
        {"number": number, "title": evidence.title, "text": unwrapped(evidence.quote)}
        for number, (evidence, _) in enumerate(cited, 1)
    ]


def writing(question: str, cited: Sequence[Cited], refused: Sequence[tuple[str, str]]) -> Prompt:
    instructions = (
        "Answer the question from the numbered evidence alone, in one to three short sentences in its language. "
        "Each sentence states one fact, and lists the numbers of the evidence that states it. Use the evidence's own "
        "words: a sentence with a word of your own is discarded. Keep every name, number, negation and hedge as it is."
    )
    data: dict[str, object] = {"evidence": _numbered(cited), "question": question}
    if refused:
        instructions += " The sentences under `refused` were discarded. Write the answer again without their faults."
        data["refused"] = [{"text": text[:200], "fault": problem[:150]} for text, problem in refused[:MOST_SENTENCES]]
    shape = {"sentences": [{"text": str, "evidence": [int, 3]}, MOST_SENTENCES]}
    return Prompt(instructions, {"sentences": [{"text": "…", "evidence": [1]}]}, data, shape, _REPLY_TOKENS)


def reviewing(sentences: Sequence[tuple[str, Sequence[Evidence]]]) -> Prompt:
    instructions = (
        "For each numbered sentence, say whether its evidence states all of it: the same people in the same parts, "
        "and the same numbers, negations and certainty. Use nothing else that you know. In doubt, say false."
    )
    data = [
        {"number": number, "sentence": text, "evidence": [f"{one.title}: {unwrapped(one.quote)}" for one in evidence]}
        for number, (text, evidence) in enumerate(sentences, 1)
    ]
    shape = {"verdicts": [{"sentence": int, "supported": bool}, len(data)]}
    example = {"verdicts": [{"sentence": 1, "supported": True}]}
    return Prompt(instructions, example, {"sentences": data}, shape, 200 + 20 * len(data))


def translating(cited: Sequence[Cited], language: str) -> Prompt:
    target = "Chinese" if language == "zh" else "English"
    instructions = f"Translate the text of each piece of evidence into {target}. Add nothing."
    shape = {"translations": [{"evidence": int, "text": str}, len(cited)]}
    example = {"translations": [{"evidence": 1, "text": "…"}]}
    most = 100 + 2 * sum(estimated_tokens(evidence.quote) for evidence, _ in cited)
    return Prompt(instructions, example, {"evidence": _numbered(cited)}, shape, most)
