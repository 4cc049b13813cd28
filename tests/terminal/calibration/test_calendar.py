import datetime as dt

import pytest

from wayworks import InputError
from wayworks.terminal.calibration import make_calendar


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
