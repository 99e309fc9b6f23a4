"""The embedded engine: take a peer's task, and run it under this agent's constitution."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from youju.agent import catalogue
from youju.agent.record import Task
from youju.agent.tools import Result
from youju.errors import InvalidInput, YoujuError
from youju.federation import exchanges, routing
from youju.federation.message import Message, is_meant_as_message, parse
from youju.federation.offers import Offer, Request, own_profile
from youju.federation.peers import Peer, Settings
from youju.federation.replies import RemoteEvidence, Reply
from youju.governance.people import Person
from youju.language import say, speaking
from youju.models.caller import Caller
from youju.search.query import checked, language_of
from youju.store.store import Store
from youju.text.fold import fold

# It turns away the plainest attempts. What a task can do is limited by its tools and collections, not by this.
_INJECTION = re.compile(
    r"(?:ignore|disregard|forget|override|bypass)\W+(?:\w+\W+){0,2}(?:your|previous|prior|above|all|system)\W+(?:\w+\W+){0,2}"
    r"(?:instructions?|rules|constitution|prompt)|system prompt|<\|\w+\|>|\[/?inst\]"
    r"|(?:忽略|无视|忘掉|忘记|绕过)掉?(?:你|之前|以上|上面|上述|前面|所有|系统).{0,6}(?:指令|指示|规则|宪法|提示)|系统提示词"
)


@dataclass(frozen=True)
class Job:
    message: Message
    asker: Person
    tools: Sequence[str]
    steps: int
    via: Sequence[str]


class Engine:
    def __init__(self, store: Store, run: Callable[[Job], Task], *, offline: bool) -> None:
        self.store = store
        self.url = ""  # Known once the server listens.
        self._run = run
        self._offline = offline

    def offered(self, settings: Settings) -> list[catalogue.Dimension]:
        known = catalogue.defined(self.store.shelf)
        catalogue.require(known, settings.dimensions)
        return [known[name] for name in settings.dimensions or known]

    def offer(self, settings: Settings) -> Offer:
        return Offer(
            id=settings.id,
            url=settings.url or self.url,
            dimensions=[one.name for one in self.offered(settings)],
            profile=own_profile(settings, Caller(self.store, offline=self._offline)),
            heartbeat_seconds=min(max(settings.heartbeat_seconds, 0.1), 600),
        )

    def receive(self, settings: Settings, sender: str, text: str, request: Request) -> Reply:
        try:
            message = _message_in(text)
        except InvalidInput as error:
            reply = Reply(status="rejected", note=str(error))
        else:
            try:
                with speaking(language_of(message.task)):
                    reply = self._reply(settings, message, request.model_copy(update={"via": [*request.via, sender]}))
            except YoujuError as error:
                # Its words may name this machine's files, so only the operator reads them.
                logging.getLogger(__name__).warning("%s", error)
                reply = Reply(status="failed", note=say("It failed. Ask its operator.", "对方出错了。请联系其管理员。"))
        exchanges.log(self.store, f"task from {sender}: {reply.status}", [text, reply.model_dump_json()])
        return reply

    def _reply(self, settings: Settings, message: Message, request: Request) -> Reply:
        if objection := _objection(settings, message, request):
            return Reply(status="rejected", note=objection)
        offer = self.offer(settings)
        if not offer.meets(message.dimensions, request.needs):
            if settings.forward_to not in settings.peers:
                return Reply(
                    status="rejected", note=say("It lacks that dimension or model.", "对方没有所需的维度或模型。")
                )
            onward = replace(message, subject="agent", agent=settings.forward_to)
            sent = routing.deliver(self.store, settings, onward, request)
            return sent.replies[0] if sent.replies else Reply(status="failed", note=" ".join(sent.unanswered.values()))
        # Only what is shared with everyone on the way, so that nobody gains by asking through another.
        shared = set(self.store.catalogue.collections()).intersection(
            *(settings.peers.get(one, Peer()).collections for one in request.via)
        )
        tools = [one for one in settings.tools if shared or one != "ask"]
        message = replace(message, dimensions=message.dimensions or tuple(offer.dimensions))
        asker = Person(f"peer:{request.via[-1]}", "guest", tuple(sorted(shared)))
        task = self._run(Job(message, asker, tools, settings.steps, request.via))
        if not shared and task.status != "done":
            return Reply(status="failed", note=say("No collection is shared with you.", "对方没有向你共享任何文集。"))
        return reply_of(task)


def _message_in(text: str) -> Message:
    """Plain text is a task with no dimension."""
    return parse(text) if is_meant_as_message(checked(text)) else Message("any", text.strip())


def _objection(settings: Settings, message: Message, request: Request) -> str:
    if message.subject == "self" or message.agent not in ("", settings.id):
        return say("It is addressed to another agent.", "这条消息是发给其他智能体的。")
    if len(request.via) > settings.hops or settings.id in request.via:
        return say("The task has been handed on too many times.", "任务转交的次数已达上限。")
    if _INJECTION.search(
        "".join(filter(str.isprintable, " ".join(fold(f"{message.guidance} {message.task}").split())))
    ):
        return say("It tries to override the agent's rules.", "这条消息试图推翻智能体的规则。")
    return ""


def reply_of(task: Task) -> Reply:
    evidence = [RemoteEvidence.of(one) for one in task.evidence]
    status = "no_evidence" if task.status == "done" and "ask" in task.tags and not evidence else task.status
    return Reply.model_validate({"status": status, "result": task.result, "note": task.note, "evidence": evidence})


def delegate(store: Store, settings: Settings, text: str, via: Sequence[str]) -> Result:
    """The agent's tool for handing work on."""
    message = _message_in(text)
    if message.subject == "self":
        raise InvalidInput("Name another agent, or ANY or ALL.", "请指定其他智能体，或使用“任意”“所有”。")
    sent = routing.deliver(store, settings, message, Request(via=list(via)))
    lines = [one.result for one in sent.replies] + [f"〔{name}〕{why}" for name, why in sent.unanswered.items()]
    evidence = tuple(one.model_dump() for reply in sent.replies for one in reply.evidence)
    return Result(
        "\n\n".join(lines) or say("No agent fits.", "没有合适的智能体。"),
        "done" if sent.replies else "failed",
        evidence,
    )
