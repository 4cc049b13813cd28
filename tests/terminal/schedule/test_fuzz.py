"""However a schedule is damaged, the only outcomes are departures or an input error."""

import datetime as dt

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.damage import damaged
from tests.terminal.schedule.test_ssim import leg
from wayworks import InputError
from wayworks.common.files import Upload
from wayworks.terminal.schedule import read_schedule

TABLES = (
    "date,time,flight,to,seats,aircraft,status\n2027-03-09,06:00,XA1,BGO,180,320,\n"
    "09MAR27,6:05 PM,XB 22,OSL,,B738,Delayed\n",
    "Carrier;Flight;From;To;Effective;Discontinued;Days;STD\nXA;1;OSL;BGO;01MAR27;31MAR27;1.3.5.7;0630\n",
)
RECORDS = (
    "1AIRLINE STANDARD SCHEDULE DATA SET",
    "2UXA",
    leg(),
    leg("08MAR2700XXX00", "1234567", "2", cabin="C12Y150"),
    "5 XA",
)
SSIM = "\n".join(f"{each:200}" for each in RECORDS)
WHOLE = (*TABLES, SSIM)


def check(text):
    """A text that was not damaged must be read."""
    try:
        departures = read_schedule(Upload("schedule", text.encode())).departures(
            dt.date(2027, 3, 1), dt.date(2027, 3, 31)
        )
    except InputError:
        assert text not in WHOLE
        return
    assert departures.height or text not in WHOLE
    assert not departures["departure"].has_nulls()
    assert (departures["seats"] > 0).all()


@settings(max_examples=60)
@given(st.sampled_from(TABLES).flatmap(damaged))
@example(TABLES[0])
@example(TABLES[1])
def test_a_damaged_table(text):
    check(text)


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([2, 3]),
            st.integers(0, 76) | st.integers(170, 194),
            st.text("0129 +-XMARJé", min_size=1, max_size=4),
        ),
        max_size=3,
    )
)
@example([])
def test_ssim_with_damaged_fields(edits):
    records = [f"{each:200}" for each in RECORDS]
    for row, place, text in edits:
        records[row] = records[row][:place] + text + records[row][place + len(text) :]
    check("\n".join(records))


@given(damaged(SSIM))
@example(SSIM)
def test_ssim_with_shifted_records(text):
    check(text)
