"""Wait for a call that runs in a thread of its own."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import TypeVar

Result = TypeVar("Result")


def in_thread(call: Callable[[], Result], seconds: float | None = None) -> Result:
    """Raises TimeoutError after `seconds`. Unlike a pool's thread, this one does not keep the program from ending."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    return outcome.result(seconds)
