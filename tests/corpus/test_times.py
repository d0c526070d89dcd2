from datetime import UTC, datetime

import pytest

from paragate.corpus.entries import time_order
from paragate.errors import InvalidInputError

MARCH_4 = datetime(2024, 3, 4, 18, tzinfo=UTC)


def with_column(name, *values, separator=","):
    rows = [("source", "paraphrase", name), *(("Play jazz", "Go", f'"{v}"') for v in values)]
    return "\n".join(map(separator.join, rows))


@pytest.mark.parametrize(
    "values",
    [
        ["2024-03-04T19:00:00+01:00"],
        ["2024/03/04 18:00"],
        ["Mon Mar 04 10:00:00 PST 2024"],
        ["Mon Mar 04 2024 19:00:00 GMT+0100 (Central European Standard Time)"],
        ["4 Mar 2024 6:00 PM"],
        ["45355.75"],
        ["1709575200"],
        ["1709575200000"],
        ["04/03/2024 18:00", "25/03/2024 09:00"],
        ["3/4/24 18:00", "3/25/24 9:00"],
        ["04.03.2024 18:00", "25.03.2024"],
    ],
)
def test_times_are_read_as_platforms_and_spreadsheets_write_them(read, values):
    assert read(with_column("submitted_at", *values))[0].at == MARCH_4


def test_an_ambiguous_date_is_never_guessed(read):
    content = with_column("submitted_at", "03/03/2024 09:00", "04/03/2024 18:00")
    with pytest.raises(InvalidInputError, match=r"Line 3: .*'04/03/2024 18:00'.*--date-order"):
        read(content)
    assert read(content, date_order="dmy")[1].at == MARCH_4
    assert read(content, date_order="mdy")[1].at.month == 4


@pytest.mark.parametrize("value", ["10:15", "March 4", "soon", "3/25/2024", "4 Mar 2024 6:00 XYZ"])
def test_a_partial_or_contradicting_time_is_a_bad_row(read, value):
    with pytest.raises(InvalidInputError, match="Line 3"):
        read(with_column("submitted_at", "25/03/2024", value))


@pytest.mark.parametrize(
    ("values", "seconds"),
    [
        (["1.250"], 1.25),
        (["1,250", "4.5"], 1250),
        (["1.250", "4,5"], 1250),
        (["1\u00a0250,5"], 1250.5),
        (["1.25e3"], 1250),
        (["0:20:50"], 1250),
        (["n/a"], None),
    ],
)
def test_the_whole_column_settles_how_seconds_are_written(read, values, seconds):
    assert read(with_column("seconds", *values))[0].written.seconds == seconds


@pytest.mark.parametrize("value", ["1,250", "1.250", "-3", "inf", "about 40"])
def test_unclear_seconds_are_a_bad_row(read, value):
    with pytest.raises(InvalidInputError, match="Line 2: in 'seconds'"):
        read(with_column("seconds", value, separator=";"))


def test_a_set_with_no_time_stays_behind_the_one_before_it(read):
    entries = read(with_column("submitted_at", "2024-03-05", "", "2024-03-04"))
    assert time_order(entries) == [2, 0, 1]
