"""Check a claim against the documents and the confirmed memories. An agent's unconfirmed words support nothing."""

from youju.evidence.checker import check, merit
from youju.evidence.verify import Verdict, verify
from youju.language import say, speaking
from youju.memory.context import Context
from youju.memory.recall import matching
from youju.memory.types import Memory, described, evidence_in
from youju.search.query import language_of
from youju.store.store import Store, View

_MEMORIES_READ = 4


def verify_with_memory(store: Store, context: Context, claim: str, view: View) -> Verdict:
    documents, sight = verify(claim, view), context.sight()
    rows = [one.row for one in matching(store, sight, claim, 10).matches if one.row.confirmed][:_MEMORIES_READ]
    with speaking(language_of(claim)):
        checks = [(check(claim, one.text, f"{one.title}。{one.speaker}"), one) for one in described(store, rows, sight)]
        verdicts = [documents]
        for checked, memory in sorted(checks, key=lambda pair: merit(pair[0]), reverse=True):
            evidence = tuple(evidence_in(memory, *sentence) for sentence in checked.sentences)
            if checked.status == "supported" and not _is_outdated(claim, memory):
                verdicts.append(
                    Verdict(
                        claim, "supported", say("A confirmed memory states it.", "已确认的记忆是这样说的。"), evidence
                    )
                )
            elif checked.status == "supported":
                reason = say(
                    f"Memory {memory.superseded_by} has superseded this.", f"这已被记忆 {memory.superseded_by} 取代。"
                )
                verdicts.append(Verdict(claim, "unknown", reason, evidence))
            elif checked.status == "contradicted" and checked.finding and not memory.outdated:
                verdicts.append(Verdict(claim, "contradicted", checked.finding.reason, evidence))
        settled = {one.status: one for one in reversed(verdicts) if one.status != "unknown"}
        if len(settled) > 1:
            reason = say("The sources disagree. ", "各资料说法不一。") + settled["contradicted"].reason
            return Verdict(claim, "unknown", reason, settled["supported"].evidence + settled["contradicted"].evidence)
        return next(iter(settled.values()), verdicts[-1])


def _is_outdated(claim: str, memory: Memory) -> bool:
    """Whether the claim rests on the superseded words, and not on the rest of the memory."""
    rest = memory.text
    for words in memory.outdated:
        rest = rest.replace(words, "")
    return bool(memory.outdated) and check(claim, rest, f"{memory.title}。{memory.speaker}").status != "supported"
