import datetime as dt
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wayworks.common.tables import any_order
from wayworks.common.tables.dates import parse_date
from wayworks.common.tables.moments import parse_clock
from wayworks.common.tables.values import parse_number

DATES = st.dates(dt.date(1990, 1, 1), dt.date(2060, 1, 1))
PLAIN = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d%b%y", "%d-%b-%Y", "%A, %B %d, %Y", "%a %d %B %Y"]


@given(DATES, st.sampled_from(PLAIN), st.sampled_from([str.upper, str.lower]))
def test_a_date_with_one_reading_needs_no_order(date, spelling, case):
    assert parse_date(case(date.strftime(spelling))) == date


@given(
    DATES,
    st.sampled_from([("%d/%m/%Y", "dmy"), ("%m/%d/%y", "mdy"), ("%d.%m.%y", "dmy"), ("%y-%m-%d", "ymd")]),
)
def test_other_dates_follow_the_order(date, form):
    assert parse_date(date.strftime(form[0]), form[1]) == date


@given(st.times(), st.sampled_from(["%H:%M", "%H%M", "%I:%M %p", "%I:%M%p", "%H:%M:00", "%Hh%M", "%H.%M"]))
def test_times_of_day(time, spelling):
    assert parse_clock(time.strftime(spelling)) == 60 * time.hour + time.minute


@pytest.mark.parametrize(("text", "minute"), [("605", 365), ("24:00", 1440), ("12 am", 0), ("00:30+1", 1470)])
def test_times_from_timetables(text, minute):
    assert parse_clock(text) == minute


@pytest.mark.parametrize("text", ["24:01", "6:60", "13:00 pm", "6", "noonish"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(ValueError, match="not a time of day"):
        parse_clock(text)


@given(st.integers(0, 999_999), st.sampled_from(["", " ", "'"]), st.sampled_from(["", ".0", ",00"]))
def test_whole_numbers_in_any_countrys_spelling(number, thousands, decimals):
    assert parse_number(f"{number:,}".replace(",", thousands) + decimals, most=10**6, whole=True) == number


def test_a_number_with_two_readings_is_a_question():
    with pytest.raises(ValueError, match=r"could be 1\.25 or 1250"):
        parse_number("1.250", most=10_000)


@given(st.lists(st.sampled_from(["sta", "time", "timestamp", "arr", "carrier"]), min_size=1, max_size=4))
def test_a_needed_word_does_not_count_inside_another(words):
    pattern = any_order("sta", "arr", also="time|timestamp|carrier")
    assert bool(re.fullmatch(pattern, "".join(words))) == ({"sta", "arr"} <= set(words))
