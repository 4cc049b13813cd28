import datetime as dt

import pytest

from tests.terminal.schedule.builders import DAY, NEXT_DAY, arrivals, departures, schedule
from wayworks import InputError
from wayworks.terminal.schedule import read_schedule


def leg(
    period="01MAR2731MAR27", days="1      ", rate=" ", time="0630", variation="+0100", service="J", cabin=""
):
    start = f"3 XA  1010101{service}{period}{days}{rate}OSL{time}{time}{variation}  BGO08000800+0100  320"
    return f"{start:172}{cabin:28}"


@pytest.fixture
def flown(write):
    """The departures of March 2027."""

    def flown(*legs, mode="L", line_end="\n"):
        records = ["1AIRLINE STANDARD SCHEDULE DATA SET", "0" * 200, f"2{mode}XA", *legs, "5 XA"]
        path = write(line_end.join(f"{record:200}" for record in records), "schedule.dat")
        return read_schedule(path).departures(dt.date(2027, 3, 1), dt.date(2027, 3, 31))

    return flown


def times(departures):
    return [f"{time:%d %H:%M}" for time in departures["departure"]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", ""])
def test_a_leg_flies_on_its_weekdays(flown, line_end):
    assert times(flown(leg("05MAR2716MAR27"), line_end=line_end)) == ["08 06:30", "15 06:30"]


def test_a_fortnightly_leg_skips_every_other_week(flown):
    assert times(flown(leg("08MAR2731MAR27", rate="2"))) == ["08 06:30", "22 06:30"]


def test_an_open_period_has_no_end(flown):
    assert times(flown(leg("20MAR2700XXX00"))) == ["22 06:30", "29 06:30"]


@pytest.mark.parametrize(
    ("time", "variation", "local"), [("2330", "+0100", "09 00:30"), ("0100", "-0330", "07 21:30")]
)
def test_utc_times_may_fall_on_another_local_day(flown, time, variation, local):
    assert times(flown(leg("08MAR2708MAR27", time=time, variation=variation), mode="U")) == [local]


def test_seats_come_from_the_cabin_and_freighters_are_left_out(flown):
    day = "01MAR2701MAR27"
    found = flown(leg(day, cabin="C12Y150VV320A"), leg(day, time="0700", service="F"))
    assert (found["seats"][0], found["left_out"].to_list()) == (162, [None, "cargo"])


def test_a_damaged_record_is_named(flown):
    with pytest.raises(
        InputError, match=r'row 4, column "first_day, characters 15-21": "31FEB27" is not a date'
    ):
        flown(leg("31FEB2731MAR27"))


def record(*fields):
    """Each field is its first position, counted from 1, and its text."""
    line = " " * 200
    for at, text in fields:
        line = line[: at - 1] + text + line[at - 1 + len(text) :]
    return line


def flight(name="XA    1", *fields):
    """Daily on 15 July, from OSL at 08:00."""
    usual = f"3 {name} 101J15JUL2715JUL271234567 OSL08000800+0200  FRA10001000+0200  320"
    return record((1, usual), (173, "Y180"), *fields)


def element(code, text):
    return record((1, "4"), (29, f"AB{code}OSLFRA{text}"))


def carrier(*records, mode="L", valid="28MAR2730OCT27", end="E"):
    return (
        "\n".join([record((1, f"2{mode}XA"), (15, valid)), *records, record((1, "5 XA"), (194, end))]) + "\n"
    )


def test_an_open_period_ends_with_the_period_of_validity():
    summer = carrier(flight("XA    1", (15, "28MAR2700XXX00")))
    winter = carrier(flight("XA    1", (15, "00XXX0000XXX00"), (40, "08300830")), valid="31OCT2725MAR28")
    found = schedule(summer + winter)
    assert times(found.departures(dt.date(2027, 10, 30), dt.date(2027, 10, 31))) == ["30 08:00", "31 08:30"]
    assert found.last_day == dt.date(2028, 3, 25)


@pytest.mark.parametrize(
    ("own", "sold"),
    [
        ([flight("LH  861"), element("010", "UA    9 /AC 9001")], [flight("UA    9", (73, "32A"))]),
        ([flight("LH  861")], [flight("UA    9", (73, "32A")), element("050", "LH  861")]),
        ([flight("LH  861", (129, "CL"), (149, "S"))], [flight("UA    9", (129, "CL"), (149, "L"))]),
        (
            [flight("LH  861", (129, "CL"), (149, "S"))],
            [flight("UA    9", (129, "CL"), (149, "L")), element("050", "LH  861")],
        ),
    ],
)
def test_a_duplicate_leg_is_no_flight(own, sold):
    assert departures(carrier(*own) + carrier(*sold)) == ["15 08:00 LH861"]
    assert departures(carrier(*sold)) == ["15 08:00 UA9"]


def test_each_leg_keeps_its_terminals():
    content = carrier(flight("XA    1", (53, "1"), (71, "2")), flight("XA    2", (53, "2"), (71, "1")))
    assert departures(content, terminal_code="2") == ["15 08:00 XA2"]
    assert arrivals(content, terminal_code="2", airport="FRA") == ["15 10:00 XA1"]


@pytest.mark.parametrize(
    "content",
    [carrier(flight())[:376], carrier(flight())[:402] + carrier(flight()), carrier(flight(), end="C")],
    ids=["within a leg", "between carriers", "after a carrier"],
)
def test_a_file_that_is_cut_short_is_refused(content):
    with pytest.raises(InputError, match="trailer"):
        schedule(content)


def test_records_may_come_in_blocks_of_five():
    legs = [flight(f"XA {number:4}", (40, f"{number + 6:02}00" * 2)) for number in range(1, 11)]
    first, *_, last = carrier().splitlines()
    blocks = [record((1, "1AIRLINE STANDARD SCHEDULE")), first, "".join(legs[:5]), "".join(legs[5:]), last]
    assert len(departures("\n".join(block.ljust(1000, "0") for block in blocks))) == 10


def test_dates_belong_to_the_aircrafts_time():
    assert departures(carrier(flight("XA    1", (15, "16JUL2716JUL27"), (40, "23550005")))) == [
        "15 23:55 XA1"
    ]


@pytest.mark.parametrize(
    ("records", "seats"),
    [
        ([flight("XA    1", (173, "XX  ")), element("108", "F008J060W024Y152VV77WLONG")], 244),
        ([flight("XA    1", (173, "F008C038BQV145"))], 191),
    ],
)
def test_cabins_of_any_length(records, seats):
    assert schedule(carrier(*records)).departures(DAY, NEXT_DAY)["seats"].to_list() == [seats]


@pytest.mark.parametrize(("mode", "leaves", "lands"), [("L", "1800", "0730"), ("U", "2200", "0530")])
def test_an_overnight_leg_lands_the_next_day(mode, leaves, lands):
    overnight = flight("XA    1", (37, f"JFK{leaves * 2}-0400  OSL{lands * 2}+0200"))
    assert arrivals(carrier(overnight, mode=mode), airport="OSL") == ["16 07:30 XA1"]
