import datetime as dt

import airportsdata
import holidays
import pytest

from wayworks import InputError
from wayworks.terminal.calibration import make_calendar
from wayworks.terminal.calibration.regions import _REGION_CODES


def calendar(country=None, *, airport=None, timezone=None, destinations=()):
    return make_calendar(
        country, {}, years=range(2027, 2028), airport=airport, timezone=timezone, destinations=destinations
    )


def played(calendar, first, days):
    dates = (first + dt.timedelta(days=day) for day in range(days))
    return " ".join(
        ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"][calendar.kind(date).plays] for date in dates
    )


def test_around_a_long_weekend_days_play_other_weekdays():
    assert played(calendar("US"), dt.date(2027, 5, 28), 6) == "Fri Sat Sat Sun Mon Wed"  # Memorial Day
    assert (
        played(calendar("US"), dt.date(2027, 11, 22), 8) == "Mon Thu Fri Sat Sat Sat Sun Mon"
    )  # Thanksgiving
    assert played(calendar("none"), dt.date(2027, 11, 22), 7) == "Mon Tue Wed Thu Fri Sat Sun"


@pytest.mark.parametrize(
    ("facts", "country"),
    [
        ({"country": "de-by", "airport": "OSL"}, "DE-BY"),
        ({"airport": "OSL", "destinations": ["ATL"]}, "NO"),
        ({"timezone": "Asia/Tokyo"}, "JP"),
        ({"destinations": ["ATL", "ORD", "YYZ"]}, "US"),
        ({"destinations": ["AGP", "PMI", "CDG", "FRA"]}, None),
    ],
)
def test_the_country_is_given_or_inferred(facts, country):
    assert calendar(**facts).country == country


def test_an_unknown_country_is_refused():
    with pytest.raises(InputError, match="Write a code like US"):
        calendar("Atlantis")


@pytest.mark.parametrize(
    ("airport", "region", "holiday"),
    [
        ("LHR", "GB-ENG", dt.date(2027, 3, 29)),  # Easter Monday
        ("ZRH", "CH-ZH", dt.date(2027, 3, 29)),
        ("EDI", "GB-SCT", dt.date(2027, 8, 2)),
        ("FRA", "DE-HE", dt.date(2027, 5, 27)),  # Corpus Christi
        ("MAD", "ES-MD", dt.date(2027, 3, 25)),  # Maundy Thursday
        ("BWI", "US", dt.date(2027, 11, 25)),
    ],
)
def test_an_airport_keeps_its_regions_holidays(airport, region, holiday):
    found = calendar(airport=airport)
    assert (found.country, holiday in found.holidays) == (region, True)


def test_every_listed_region_is_known_to_both_libraries():
    airports = {(each["country"], each["subd"]) for each in airportsdata.load("IATA").values()}
    for country, codes in _REGION_CODES.items():
        assert {(country, name) for name in codes} <= airports
        assert set(codes.values()) <= set(holidays.country_holidays(country).subdivisions)


def test_a_working_weekend_day_in_china_is_no_day_off():
    china = make_calendar("CN", {}, years=range(2026, 2027), airport=None, timezone=None, destinations=())
    assert played(china, dt.date(2026, 2, 13), 3) == "Thu Fri Sat"  # the Spring Festival starts on the 15th
    assert played(china, dt.date(2026, 2, 28), 2) == "Fri Sun"


def test_swedish_sundays_are_no_holidays():
    assert calendar("SE").kind(dt.date(2027, 9, 12)) == calendar("none").kind(dt.date(2027, 9, 12))
