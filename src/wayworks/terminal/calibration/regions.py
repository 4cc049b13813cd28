"""Whose holidays an airport keeps."""

from collections import Counter
from collections.abc import Iterable

from wayworks.common.tables.headers import squashed

_DOMESTIC_SHARE = 0.6
_NATIONAL_ONLY = {"US"}  # a state's own holidays close little but its offices

# The regions that `airportsdata` names otherwise than `holidays` does.
_REGION_CODES = {
    "AT": {"Carinthia": "2", "Lower-Austria": "3", "Upper-Austria": "4", "Styria": "6", "Tyrol": "7"},
    "BR": {"Federal-District": "DF"},
    "CH": {"Geneva": "GE", "Grisons": "GR", "Lucerne": "LU", "Saint-Gallen": "SG"},
    "DE": {"Bavaria": "BY", "Hesse": "HE", "Saxony": "SN", "Thuringia": "TH"},
    "ES": {
        "Canary-Islands": "CN",
        "Comunidad de Madrid": "MD",
        "Comunidad Foral de Navarra": "NC",
        "Comunidad Valenciana": "VC",
        "Principado de Asturias": "AS",
        "Región de Murcia": "MC",
    },
    "PT": {"Açores": "20", "Lisbon": "11", "Madeira": "30"},
}


def infer_region(
    airport: str | None, timezone: str | None, destinations: Iterable[str], years: range
) -> str | None:
    """The airport's own, like `CH-ZH`. Or else its time zone's country, or the one where most flights go."""
    import airportsdata

    known = airportsdata.load("IATA")
    if airport in known:
        return _with_region(known[airport]["country"], known[airport]["subd"], years)
    in_zone = Counter(each["country"] for each in known.values() if each["tz"] == timezone)
    flown_to = Counter(known[code]["country"] for code in destinations if code in known)
    for country, count in (in_zone or flown_to).most_common(1):
        if count >= _DOMESTIC_SHARE * (in_zone or flown_to).total():
            return country
    return None


def _with_region(country: str, region: str, years: range) -> str:
    """The country alone, unless the region has other holidays."""
    import holidays

    if country in _NATIONAL_ONLY:
        return country
    try:
        national = holidays.country_holidays(country, years=years)
    except NotImplementedError:
        return country
    own = {code: code for code in national.subdivisions}
    names = own | national.subdivisions_aliases | _REGION_CODES.get(country, {})
    code = {squashed(name): code for name, code in names.items()}.get(squashed(region))
    differs = code and set(holidays.country_holidays(country, code, years)) != set(national)
    return f"{country}-{code}" if differs else country
