"""The registry of agents, on the peer that keeps it."""

import time

from youju.addresses import is_on_loopback, is_private_line
from youju.federation import exchanges
from youju.federation.offers import Offer
from youju.federation.peers import Settings
from youju.store.store import Store

_MISSED_HEARTBEATS = 3


def register(store: Store, settings: Settings, sender: str, offer: Offer) -> None:
    """An agent registers only itself. One on another machine may not point others at their own loopback."""
    is_local = not settings.url or is_on_loopback(settings.url)
    if is_private_line(offer.url) and (is_local or not is_on_loopback(offer.url)):
        offer, now = offer.model_copy(update={"id": sender}), time.time()
        with store.writing():
            if sender not in store.peers.registered(now):
                exchanges.log(store, f"registered {sender}")
            store.peers.register(sender, offer.model_dump_json(), now + _MISSED_HEARTBEATS * offer.heartbeat_seconds)


def living(store: Store) -> list[Offer]:
    return list(map(Offer.model_validate_json, store.peers.registered(time.time()).values()))
