"""Rate limits for one web process. They count sessions and addresses, never workers' ids."""

import math
import time
from collections.abc import Hashable

from cachetools import LRUCache

from paragate.errors import TooManyRequestsError


class Throttle:
    """A bucket for each key, which holds `burst` and refills at `per_second`."""

    def __init__(self, what: str, *, burst: float, per_second: float) -> None:
        self._what, self._burst, self._per_second = what, burst, per_second
        self._empty_at: LRUCache[Hashable, float] = LRUCache(100_000)

    def take(self, key: Hashable, cost: float = 1) -> None:
        now = time.monotonic()
        full = now - self._burst / self._per_second
        empty_at = max(self._empty_at.get(key, full), full) + cost / self._per_second
        if empty_at > now:
            wait = math.ceil(empty_at - now)
            message = f"Too many {self._what}. Try again in {wait} s."
            raise TooManyRequestsError(message, retry_after=str(wait))
        self._empty_at[key] = empty_at
