"""Choose who gets a message: one agent, any that fits, or all that fit."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from youju.errors import InvalidInput
from youju.federation import registry
from youju.federation.courier import Courier, Unanswered
from youju.federation.message import Message
from youju.federation.offers import Offer, Request
from youju.federation.peers import Settings
from youju.federation.replies import Delivery, Reply
from youju.language import say
from youju.store.store import Store
from youju.threads import in_thread

Result = TypeVar("Result")


class Router:
    def __init__(self, store: Store, settings: Settings, courier: Courier) -> None:
        self._store = store
        self._settings = settings
        self._courier = courier
        self.unanswered: dict[str, str] = {}

    async def deliver(self, message: Message, request: Request) -> Delivery:
        peers = self._settings.peers
        if len(request.via) >= self._settings.hops:
            raise InvalidInput("The task has been handed on too many times.", "任务转交的次数已达上限。")
        if message.subject == "agent":
            if message.agent not in peers:
                raise InvalidInput(
                    f"{message.agent} is not a peer. Add it under [federation.peers] in the settings.",
                    f"{message.agent} 不是已配置的对方。请在设置的 [federation.peers] 下添加。",
                )
            known = {} if peers[message.agent].url else {one.id: one.url for one in await self.offers()}
            chosen, self.unanswered = {message.agent: peers[message.agent].url or known.get(message.agent, "")}, {}
        else:
            offers = await self.offers()
            fitting = [one for one in offers if one.meets(message.dimensions, request.needs)]
            if not fitting:
                self.unanswered |= {one.id: say("It offers only: ", "对方只有：") + one.described() for one in offers}
            # A specialist first, and then the longer context.
            fitting.sort(key=lambda one: (len(one.dimensions), -one.profile.context_length, one.id))
            chosen = {one.id: one.url for one in fitting if one.id not in request.via}
        if message.subject == "all":
            replies = await asyncio.gather(*(self._try(peer, url, message, request) for peer, url in chosen.items()))
        else:
            replies = []
            for peer, url in chosen.items():
                if not any(one and one.status == "done" for one in replies):
                    replies.append(await self._try(peer, url, message, request))
            replies = [one for one in replies if one and one.status == "done"] or replies
        return Delivery(message.printed(), tuple(filter(None, replies)), self.unanswered)

    async def offers(self) -> list[Offer]:
        """Of configured peers alone. With no registry, or one that is down, their cards are read."""
        peers, listed = self._settings.peers, None
        if self._settings.registry == self._settings.id:
            listed = registry.living(self._store)
        elif self._settings.registry:
            with suppress(Unanswered):
                listed = await self._courier.registry()
        if listed is None:
            return list(filter(None, await asyncio.gather(*map(self._card, peers))))
        found = [one.model_copy(update={"url": peers[one.id].url or one.url}) for one in listed if one.id in peers]
        for name in peers.keys() - {one.id for one in found}:
            self.unanswered[name] = say("The registry has no heartbeat from it.", "注册表没有收到它的心跳。")
        return found

    async def _card(self, peer: str) -> Offer | None:
        try:
            return await self._courier.card(peer)
        except Unanswered as error:
            self.unanswered[peer] = str(error)
            return None

    async def _try(self, peer: str, url: str, message: Message, request: Request) -> Reply | None:
        try:
            reply = await self._courier.deliver(peer, url, message, request)
        except Unanswered as error:
            self.unanswered[peer] = str(error)
            return None
        if not reply.is_answer:
            self.unanswered[peer] = reply.note or reply.status
        return reply if reply.is_answer else None


def deliver(store: Store, settings: Settings, message: Message, request: Request) -> Delivery:
    return _routed(store, settings, lambda router: router.deliver(message, request))


def survey(store: Store, settings: Settings) -> tuple[list[Offer], dict[str, str]]:
    """The peers that are up, and why the others are not."""

    async def look(router: Router) -> tuple[list[Offer], dict[str, str]]:
        return await router.offers(), router.unanswered

    return _routed(store, settings, look)


def _routed(store: Store, settings: Settings, work: Callable[[Router], Awaitable[Result]]) -> Result:
    async def run() -> Result:
        async with Courier(store, settings) as courier:
            return await work(Router(store, settings, courier))

    # A thread holds one event loop, and a notebook's is running already.
    return in_thread(lambda: asyncio.run(run())) if _is_in_event_loop() else asyncio.run(run())


def _is_in_event_loop() -> bool:
    with suppress(RuntimeError):
        return asyncio.get_running_loop().is_running()
    return False
