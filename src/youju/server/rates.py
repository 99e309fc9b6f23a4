"""Each token's limit on requests."""

import math
import time

from youju.governance.people import Person


class Rates:
    """A token may spend a minute's requests at once, and earns them back evenly."""

    def __init__(self) -> None:
        self._left: dict[str, tuple[float, float]] = {}

    def seconds_to_wait(self, person: Person) -> int:
        """0 if the request may go ahead, and then it is counted."""
        if not (most := person.per_minute):
            return 0
        now = time.monotonic()
        left, then = self._left.get(person.token_id, (most, now))
        left = min(most, left + (now - then) * most / 60)
        self._left[person.token_id] = left - (left >= 1), now
        return 0 if left >= 1 else math.ceil((1 - left) * 60 / most)
