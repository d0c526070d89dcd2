"""A column of times or durations. The whole column settles what one value cannot."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import partial
from typing import TypeVar, get_args

from dateutil import parser

from paragate.corpus.cells import CellError, quoted
from paragate.corpus.options import DateOrder

Value = TypeVar("Value")

_ZONE_HOURS = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d{1,2})(?!\d),?(.*)")
# dateutil reads GMT+0100 as an hour behind; without the GMT it reads the offset as meant.
_JAVASCRIPT_ZONE = re.compile(r"(GMT|UTC)(?=[+-]\d)| \([^()]*\)$")
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
# Two of them, so that a part left to the default shows as a difference.
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))


class LineError(CellError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def read_times(
    lines: Mapping[str, int], order: DateOrder | None, usual: DateOrder | None = None
) -> dict[str, datetime]:
    """Takes each value with the first line that has it. A time with no zone is taken as UTC."""
    orders = [order] if order else get_args(DateOrder)
    if not any(_NUMERIC_DATE.match(_plain(text)) for text in lines):
        orders = orders[:1]
    return _agreed(
        lines,
        {name: partial(_time, order=name) for name in orders},
        preferred=usual,
        invalid="is not a date in the order of the others; write it as 2024-03-31 14:30:00"
        if len(orders) > 1
        else "is not a date and time; write it as 2024-03-31 14:30:00",
        ambiguous="could have the day or the month first; use --date-order dmy, mdy or ymd",
    )


def read_seconds(lines: Mapping[str, int], *, may_use_decimal_comma: bool) -> dict[str, float]:
    has_commas = may_use_decimal_comma or any("," in text for text in lines)
    return _agreed(
        lines,
        {point: partial(_seconds, point=point) for point in ".,"},
        preferred=None if has_commas else ".",
        invalid="is not a number of seconds",
        ambiguous="could have a decimal mark or a thousands mark; write it as 1234 or 1.2",
    )


def _agreed(
    lines: Mapping[str, int],
    conventions: Mapping[str, Callable[[str], Value]],
    *,
    preferred: str | None,
    invalid: str,
    ambiguous: str,
) -> dict[str, Value]:
    """The column's values, if all the conventions that can read it give the same ones."""
    readings: dict[str, dict[str, Value]] = {}
    unreadable = []
    for name, read in conventions.items():
        values = {}
        for text in lines:
            try:
                values[text] = read(_plain(text))
            except (ValueError, ArithmeticError):
                unreadable.append(text)
                break
        else:
            readings[name] = values
    if not readings:
        text = max(unreadable, key=lines.__getitem__)
        raise LineError(lines[text], f"{quoted(text)} {invalid}")
    if preferred in readings:
        return readings[preferred]
    first, *others = readings.values()
    for text, line in lines.items():
        if any(other[text] != first[text] for other in others):
            raise LineError(line, f"{quoted(text)} {ambiguous}")
    return first


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _time(text: str, order: str) -> datetime:
    time = _time_in_any_zone(text, order)
    if not 1970 <= time.year < 2200:
        raise ValueError(text)
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _time_in_any_zone(text: str, order: str) -> datetime:
    if _NUMBER.fullmatch(text) and not re.fullmatch(r"\d{8}", text):
        return _counted_time(float(text.replace(",", ".")))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if date := _NUMERIC_DATE.match(text):
        part = dict(zip(order, map(int, date.group(1, 3, 4)), strict=True))
        year = part["y"] + 2000 if part["y"] < 100 else part["y"]
        if part["m"] > 12 or len(date[1 if order == "ymd" else 4]) < 2:
            raise ValueError(text)
        text = f"{year}-{part['m']:02}-{part['d']:02} {date[5]}"
    text = _JAVASCRIPT_ZONE.sub("", text)
    first, second = (parser.parse(text, default=day, tzinfos=_zone) for day in _DEFAULTS)
    if first != second:
        raise ValueError(text)
    return first


def _counted_time(number: float) -> datetime:
    """Spreadsheets count days, Unix seconds and JavaScript milliseconds. The ranges never meet."""
    if 30_000 < number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1_000):
        if 1e9 < number / per_second < 5e9:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError(number)


def _zone(name: str | None, offset: int | None) -> timezone:
    if offset is not None or name is None:
        return timezone(timedelta(seconds=offset or 0))
    if name not in _ZONE_HOURS:
        raise ValueError(name)
    return timezone(timedelta(hours=_ZONE_HOURS[name]))


def _seconds(text: str, point: str) -> float:
    if clock := _CLOCK.fullmatch(text):
        return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])
    mark = "[ '.]" if point == "," else "[ ',]"
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{mark}\d{{3}})+"
    number = re.fullmatch(rf"(?=.*\d)({whole})(?:[{point}](\d*))?([eE][+-]?\d{{1,2}})?", text)
    if not number or len(text) > 40:
        raise ValueError(text)
    return float(f"{re.sub(mark, '', number[1])}.{number[2] or 0}{number[3] or ''}")
