"""Numbers, times and states as the pages write them."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from paragate.checks.languages import LANGUAGES
from paragate.checks.results import LABELS
from paragate.platforms.registry import PLATFORMS
from paragate.services.projects.guide import USUAL
from paragate.web.dashboard.charts import ticks
from paragate.web.dashboard.diffs import diff, marked_slots

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))

# Each state's name, and what it means.
STATES = {
    "confirmed": ("Paid", "The platform or your webhook has acknowledged it"),
    "pay": ("Cleared to pay", "Decided, and not yet acknowledged"),
    "pending": ("Pending", "Being checked, or in its settle window"),
    "unverified": ("Unverified", "Nobody has confirmed who sent it"),
    "hold": ("On hold", "Waits for a reviewer"),
    "returned": ("Closed", "Closed unpaid on the platform, and paid only if you choose"),
    "reject": ("Rejected", "Will not be paid"),
}
LABEL_MEANINGS = {
    "cheating": "No real attempt",
    "semantic": "Says something else",
    "linguistic": "Grammar or choice of words",
    "misspelling": "A typo",
    "answering": "Replies to the prompt",
    "translation": "In another language",
}
FILTERS = {"sure": "All but the surely wrong", "strict": "Only the surely right"}
STRICTNESS = {"1-in-100": "Careful", "1-in-30": "Firm", "1-in-10": "Strict"}


def number(value: float) -> str:
    return f"{value:,.0f}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def percent(share: float) -> str:
    """Never rounds some down to none, or most up to all."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def money(amount: Decimal, currency: str) -> str:
    places = 2 if amount == round(amount, 2) else 4
    return f"{amount:,.{places}f}\N{NO-BREAK SPACE}{currency}"


def duration(seconds: float) -> str:
    unit, size = next((one for one in _UNITS if seconds >= 2 * one[1]), _UNITS[-1])
    return counted(round(seconds / size), unit)


def relative(moment: datetime, now: datetime) -> str:
    if timedelta(0) <= now - moment < timedelta(minutes=2):
        return "just now"
    length = duration(abs(now - moment).total_seconds())
    return f"in {length}" if moment > now else f"{length} ago"


def in_path(name: str) -> str:
    return quote(name, safe="")


HELPERS: dict[str, Any] = {
    "FILTERS": FILTERS,
    "LABELS": LABELS,
    "LABEL_MEANINGS": LABEL_MEANINGS,
    "LANGUAGES": LANGUAGES,
    "PLATFORMS": PLATFORMS,
    "STATES": STATES,
    "STRICTNESS": STRICTNESS,
    "USUAL_WORDING": USUAL,
    **{
        helper.__name__: helper
        for helper in (
            counted,
            diff,
            duration,
            in_path,
            marked_slots,
            money,
            number,
            percent,
            relative,
            ticks,
        )
    },
}
