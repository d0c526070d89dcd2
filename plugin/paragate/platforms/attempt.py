"""How one try at telling a platform went."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Literal

import aiohttp

TIMEOUT = aiohttp.ClientTimeout(total=20)
_LONGEST_WAIT = timedelta(days=1)


@dataclass(frozen=True, kw_only=True)
class Attempt:
    result: Literal["delivered", "retry", "throttled", "refused", "gone"]
    detail: str
    retry_after: timedelta = timedelta(0)
    platform_status: str | None = None  # what stands in the way there


def retry_after(response: aiohttp.ClientResponse) -> timedelta:
    """The header holds seconds or a date."""
    value = response.headers.get("Retry-After", "0").strip()
    try:
        if value.isdecimal():
            return min(timedelta(seconds=int(value)), _LONGEST_WAIT)
        return min(parsedate_to_datetime(value) - datetime.now(UTC), _LONGEST_WAIT)
    except (ValueError, TypeError, OverflowError):
        return timedelta(0)
