"""The columns of a schedule: the headers that they go by, and the values that they hold."""

import re
from collections.abc import Sequence

import polars as pl

from wayworks.common.tables import Column, Hint, any_order
from wayworks.common.tables.headers import Kind
from wayworks.common.tables.kinds import are_dates, are_numbers, are_times, are_weekdays, mostly
from wayworks.common.tables.weekdays import DAY_NAMES
from wayworks.terminal.schedule.aircraft import typical_seats
from wayworks.terminal.schedule.airlines import known_airline
from wayworks.terminal.schedule.airports import look_up
from wayworks.terminal.schedule.identity import designator
from wayworks.terminal.schedule.traffic import ARRIVES, DEPARTS, SERVICE_WORDS, STATUS_WORDS

DEPARTURE = "dep|dept|departs?|departures?|departing|outbound|offblocks?"
_ARRIVAL = "arr|arrv|arrives?|arrivals?|arriving|inbound|[io]nblocks?"
_LEAVES = "dep|std|sobt|takeoff|abflug|salida|partida|parten|vertrek|avgang|起飞|出发"
_LANDS = "arr|^sta(?![rnt])|sibt|landing|ankunft|llegada|chegada|aankomst|ankomst|到达|降落"
_SCHEDULED = "sch|schd|sched|scheduled?|planned|published|crs|filed"
_ESTIMATED, _ACTUAL = "est|estimated?|expected|revised", "act|actual|real"
_TIME = "time|tm|datetime|dateandtime|timestamp"
_LOCAL, _UTC = "local|lt|lcl|loc", "utc|gmt|zulu|z"
_FILLER = "of|at|flight|flt|fl|gate"
_NUMBER = "no|nr|num|nbr|number"
_CARRIER = "al|airlines?|carrier"
_AIRPORT = "airport|apt|station|stn|iata|icao|code"
_PERIOD = f"date|day|period|operation|of|valid|{_LOCAL}|{_UTC}"
NO_FLIGHT_TIME = "delay|elapsed|taxi|wheels|durat|board|check|open|clos|updat|creat|blk|bucket|bin$|hour$"
_NOT_AS_PLANNED = "act|real|(?<!d)est|expect|revised"

_are_airports = mostly(r".*[^\W\d]{2}.*")
_are_flights = mostly(lambda cell: designator(cell)[1] and not re.search(r"\d[:/.-]\d", cell))


def are_airport_codes(cells: Sequence[str]) -> bool:
    """Some airlines' codes are airports' too."""
    if not mostly("[a-z]{3,4}")(cells) or mostly(known_airline)(cells):
        return False
    return 3 * look_up(pl.Series(cells).str.to_uppercase(), "country").count() > 2 * len(cells)


def _are_services(cells: Sequence[str]) -> bool:
    """Kinds of traffic, of which one is plainly named. A few such words may instead be reasons for delays."""
    is_named = any(re.fullmatch(SERVICE_WORDS, cell, re.IGNORECASE) for cell in cells)
    return is_named and mostly(f".*(?:{SERVICE_WORDS}|charter|scheduled|aviation|lowcost).*")(cells)


def _hint(*needed: str, without: str = "$^", holds: Kind | None = None) -> Hint:
    """Any header with a word from each `needed` group in it."""
    return Hint(f"(?!.*(?:{without}))" + "".join(f"(?=.*(?:{words}))" for words in needed) + ".*", holds)


def _sided(arrival: bool, *needed: str, also: str) -> tuple[str, ...]:
    """`Arr flight` and `A flight`, or the same for departures."""
    words, short = (_ARRIVAL, "a|in") if arrival else (DEPARTURE, "d|out")
    plain = any_order(*needed, also=also)
    return any_order(words, *needed, also=also), f"(?:{short}){plain}", plain + short.partition("|")[2]


def _scheduled(name: str, *, arrival: bool, utc: bool) -> Column:
    side, codes = (_ARRIVAL, "sta|sibt") if arrival else (DEPARTURE, "std|sobt|sto")
    own, other = (_LANDS, _LEAVES) if arrival else (_LEAVES, _LANDS)
    without = f"{other}|{_NOT_AS_PLANNED}|{NO_FLIGHT_TIME}" + ("" if utc else "|utc|gmt")
    words, patterns = f"{_TIME}|{_FILLER}" + (f"|{_UTC}" if utc else ""), []
    for clock in [(_UTC,)] if utc else [(_LOCAL,), ()]:
        patterns += [
            any_order(codes, *clock, also=f"{words}|{side}" + ("" if arrival else "|sta")),
            any_order(_SCHEDULED, side, *clock, also=words),
            *([] if arrival else [any_order(_SCHEDULED, _TIME, *clock, also=words)]),
            *_sided(arrival, _TIME, *clock, also=words)[:2],
            *([] if arrival else [any_order(_SCHEDULED, *clock, also=_TIME)]),
            Hint(any_order(side, *clock, also=_TIME)),
            *([] if arrival else [any_order(_TIME, *clock, also=_TIME)]),
        ]
    clock, planned = ["utc|gmt"] if utc else [], "sched|plan|previst|prevu|program|计划"
    patterns += [_hint(own, planned, *clock, without=without), _hint(own, *clock, without=without)]
    if not arrival:
        patterns += [_hint(planned, *clock, without=without)]
        patterns += (
            []
            if utc
            else [
                "(?:uhr)?zeit|heure|hora(?:rio)?|orario|tijd?|tid|时间",
                Hint("(?:hour)?start(?:date)?(?:time)?"),
            ]
        )
    return Column(name, tuple(patterns), are_times)


def _reported(name: str, codes: str, words: str, *, arrival: bool) -> tuple[Column, Column]:
    """An estimated or actual time, in UTC and local."""
    side, own, other = (_ARRIVAL, _LANDS, _LEAVES) if arrival else (DEPARTURE, _LEAVES, _LANDS)

    def patterns(*clock: str, also: str, without: str) -> tuple[str, ...]:
        return (
            any_order(codes, *clock, also=f"{_TIME}|{also}"),
            any_order(words, side, *clock, also=f"{_TIME}|{_FILLER}|{also}"),
            *([] if arrival else [any_order(words, *clock, also=f"{_TIME}|{_FILLER}|{also}")]),
            _hint(f"(?<!d)(?:{words})", own, *clock, without=f"{other}|{NO_FLIGHT_TIME}|{without}"),
        )

    utc, local = patterns(_UTC, also=_UTC, without="local"), patterns(also=_LOCAL, without="utc|gmt")
    if words == _ACTUAL:  # a plain time that is left beside a scheduled one
        local += (any_order(side, _TIME, also=_TIME),)
    return Column(f"{name}_utc", utc[:-1], are_times), Column(name, local, are_times)


def _date(*clock: str) -> tuple[str, ...]:
    words = f"{_SCHEDULED}|{_FILLER}|op|ops|operation|operating|travel|service|std"
    return any_order("date", DEPARTURE, *clock, also=words), any_order("date", *clock, also=words)


def _each_way(
    name: str,
    *needed: str,
    also: str,
    plain: tuple[str, ...],
    holds: Kind | None = None,
    shown_by: Kind | None = None,
) -> tuple[Column, Column]:
    """A column that a rotation has twice. The one with the plain name serves rows of either direction."""
    return (
        Column(f"arriving_{name}", _sided(True, *needed, also=also), holds),
        Column(name, (*_sided(False, *needed, also=also), *plain), holds, shown_by),
    )


def _airport(name: str, words: str, side: str, loosely: str, others: str) -> Column:
    patterns = (
        others,
        any_order(f"{words}|{side}", "iata|code", also=_AIRPORT),
        any_order(words, also=_AIRPORT),
        any_order(side, _AIRPORT, also=_AIRPORT),
        any_order(f"{words}|{side}", "place|city", also=_AIRPORT),
        any_order(f"{words}|{side}", "name", also=f"{_AIRPORT}|place|city"),
        _hint(loosely, holds=are_airport_codes),
        Hint(side),
    )
    return Column(name, patterns, _are_airports)


_OTHER_DAY_NAMES = ("seg", "ter|tues", "qua", "qui|thur|thurs", "sex", "sab", "dom")
_PAX, _SEATS = "pax|passengers?", "seats?"
_ABROAD = "di|id|domint|intdom|dom(?:estic)?int(?:l|ernational)|int(?:l|ernational)dom(?:estic)?"

COLUMNS = (
    Column("date_utc", _date(_UTC), are_dates),
    Column("date_local", _date(_LOCAL), are_dates),
    Column("arrival_date", _sided(True, "date", also=f"{_SCHEDULED}|{_FILLER}|{_LOCAL}"), are_dates),
    _scheduled("arrival_utc", arrival=True, utc=True),
    _scheduled("arrival", arrival=True, utc=False),
    _scheduled("departure_utc", arrival=False, utc=True),
    _scheduled("departure", arrival=False, utc=False),
    Column(
        "date",
        (
            *_date(),
            "ddate|datum|fecha|data|dato|日期|航班日期|dof|dayofflight|operatingday",
            Hint(f"{DEPARTURE}|(?:{_SCHEDULED}|flight|{DEPARTURE})+(?:day|dt)"),
        ),
        are_dates,
    ),
    *_reported("arrival_estimated", "eta|eibt", _ESTIMATED, arrival=True),
    *_reported("arrival_actual", "ata|aibt", _ACTUAL, arrival=True),
    *_reported("estimated", "etd|eobt|tobt", _ESTIMATED, arrival=False),
    *_reported("actual", "atd|aobt", _ACTUAL, arrival=False),
    Column(
        "first_day",
        (
            any_order(
                "eff|effective|first|start|begin|from", "eff|effective|date|day|period|valid", also=_PERIOD
            ),
            "eff|effective",
            Hint("first|begin.*|.*from|.*(?:start|inicio|debut|desde).*"),
        ),
        are_dates,
    ),
    Column(
        "last_day",
        (
            any_order("disc|discontinued?|until|till|expiry", also=f"{_PERIOD}|eff|effective"),
            any_order("last|end|to$|^to", "eff|effective|date|day|period|valid", also=_PERIOD),
            Hint("last|.*(?:to|end)|(?:fi[mn]|ende|hasta).*"),
        ),
        are_dates,
    ),
    Column(
        "weekdays",
        (
            any_order(
                "days|dow|doop|weekdays?|dayof(?:week|operation)",
                also=f"op|ops|operating|operation|of|the|week|{_LOCAL}",
            ),
            "freq|frequency|pattern",
        ),
        are_weekdays,
    ),
    *(
        Column(day, (f"{day}|{day[:3]}|{other}|(?:op)?day{number}",))
        for number, (day, other) in enumerate(zip(DAY_NAMES, _OTHER_DAY_NAMES, strict=True), 1)
    ),
    Column("year", ("year",)),
    Column("month", ("month",)),
    Column("day", ("dayofmonth", "day")),
    Column(
        "direction",
        (
            "ad|da|arrdep|deparr|arrivaldeparture|departurearrival|direction|dir|inout|adflag|adi|movementtype",
            Hint(".*(?:direction|movement|arr.*dep|dep.*arr|bound).*|ad(?:ind.*|code)|leg|mvt|mov|io|nature"),
        ),
        mostly(f"{ARRIVES.pattern}|{DEPARTS.pattern}"),
        shown_by=mostly(r"arr(?:ivals?)?|dep(?:artures?)?|inbound|outbound"),
    ),
    Column(
        "operator",
        (
            any_order("op|operating|operated|operator", also=f"{_CARRIER}|ac|by|code|iata|flight|{_NUMBER}"),
            f"opcar|(?:main|master)flight(?:{_NUMBER})?",
        ),
    ),
    *_each_way(
        "carrier",
        _CARRIER,
        also="code|iata|icao",
        plain=(
            any_order(_CARRIER, "code|iata|designator", also="mkt|marketing|flight|reporting"),
            any_order(_CARRIER, also="mkt|marketing|flight|published|reporting|op|unique|icao|code|1"),
            any_order(_CARRIER, "name", also="mkt|marketing"),
            "compagnie|fluggesellschaft|aerolinea|航空公司",
            _hint("airline|carrier|compa|empresa"),
        ),
        holds=mostly(r".*[^\W\d].*"),
        shown_by=mostly(lambda cell: len(cell) > 4 and known_airline(cell)),
    ),
    *_each_way(
        "flight",
        "flight|flt",
        also=_NUMBER,
        plain=(
            any_order("flight|flt|fl", _NUMBER, also=f"mkt|marketing|reporting|op|1|{_CARRIER}"),
            "flight|flt",
            "flight(?:code|designator|iata|name)|flug(?:nummer|nr)?|vol|vuelo|vlucht|航班号?",
            "flightid|callsign",
            _hint("flight|flt|vuelo|voo|vol", _NUMBER, without=_LANDS),
        ),
        holds=_are_flights,
        shown_by=mostly(lambda cell: all(parts := designator(cell)) and known_airline(parts[0] or "")),
    ),
    Column(
        "other_airport",
        (
            any_order("other|remote", _AIRPORT, also="city"),
            any_order("origin|orig|org|from", "destination|dest|des|to", also=f"or|{_AIRPORT}"),
            "city",
        ),
        _are_airports,
    ),
    _airport(
        "origin",
        "origin|orig|from",
        DEPARTURE,
        "orig|source|dep|from",
        "origin|orig|org|from|adep|origen|herkunft|provenance",
    ),
    _airport(
        "destination",
        "destination|dest|to",
        _ARRIVAL,
        "dest|arr|^to",
        "destination|dest|dst|to|ades|ziel|destino|bestemming|目的地",
    ),
    Column("airport", ("airport(?:code|iata)?|station",)),
    Column("route", ("route|routing|sector|citypair",)),
    *_each_way(
        "seats",
        _SEATS,
        also="total",
        plain=(
            any_order(_SEATS, also=f"total|capacity|count|of|available|aircraft|per|flight|{_NUMBER}"),
            "(?:aircraft|pax|passenger|seating)?capacity|cap|sitze|sitzplatze|sieges|asientos|座位数?",
            Hint("(?:max|ac|sched|scheduled|installed|offered)seats|seats(?:offered|installed)|.*assentos"),
        ),
    ),
    Column("cabin", ("acv|cabins?|(?:aircraft|cabin|seat)?config(?:uration)?(?:version)?",)),
    *_each_way(
        "connecting",
        "connecting|transfers?|connections",
        also=_PAX,
        plain=(any_order("connecting|transfers?|connections", also=_PAX),),
    ),
    *_each_way(
        "passengers",
        _PAX,
        also="total|booked",
        plain=(
            any_order(_PAX, also=f"total|booked|expected|forecast|est|estimated|count|of|{_NUMBER}"),
            "booked|bookings|passagiere|passagers|pasajeros|旅客人?数",
        ),
        holds=are_numbers,
    ),
    Column(
        "aircraft",
        (
            any_order(
                "aircraft|acft|ac|equip|equipment|eqp|eqpt",
                "type|code|model|subtype",
                also="iata|icao|specific",
            ),
            "aircraft(?:name)?|acft|ac|equip|equipment|eqp|eqpt|plane|model|flugzeug(?:typ)?|avion|机型",
            _hint("aircraft|acft|equip|aeronave"),
        ),
        mostly(lambda cell: typical_seats(cell) is not None),
        shown_by=mostly(
            lambda cell: re.match(r"(?i)airbus|boeing|embraer|[ab][37]\d\d", cell) and typical_seats(cell)
        ),
    ),
    Column("registration", (f"(?:aircraft|ac)?(?:reg|registration)|tail(?:{_NUMBER})?",)),
    *_each_way("gate", "gate", also=_NUMBER, plain=(f"(?:b|boarding)?gates?(?:{_NUMBER}|id|code)?|登机口",)),
    Column("stand", (f"(?:parking)?(?:stand|bay)(?:{_NUMBER}|id)?",)),
    *_each_way(
        "terminal", "term|terminal", also="code", plain=(f"term(?:inal)?(?:{_NUMBER}|code|id|name)?|航站楼",)
    ),
    *_each_way(
        "international",
        _ABROAD,
        also="flag",
        plain=(f"(?:is)?(?:{_ABROAD}|international|intl|domestic)(?:flag|flight)?",),
    ),
    Column(
        "service",
        ("(?:service|svc)(?:type)?(?:code)?|stc|tipo(?:de)?servic[io]+",),
        shown_by=_are_services,
    ),
    Column("type", ("(?:flight|flt|traffic|operation)type|nature", "type")),
    Column("cargo", ("(?:is)?(?:cargo|freighter)(?:flight|flag)?",)),
    Column("codeshare", ("(?:is)?codeshare[ds]?(?:flag|status|indicator|flights?|info)?",)),
    Column("cancelled", ("(?:is)?cancell?ed(?:flag)?",)),
    Column(
        "status",
        ("(?:flight)?status|statut|estado", "remarks?", _hint("status|situa")),
        mostly(r".*[^\W\d]{3}.*"),
        shown_by=mostly(f"(?:{STATUS_WORDS}).*"),
    ),
)

# In order of preference: scheduled over actual, then local over UTC.
TIMES = ("departure", "departure_utc", "estimated", "estimated_utc", "actual", "actual_utc")
ARRIVAL_TIMES = ("arrival", "arrival_utc", *(f"arrival_{time}" for time in TIMES[2:]))
DATES = ("date_local", "date", "date_utc")
EACH_WAY = tuple(each.name.removeprefix("arriving_") for each in COLUMNS if each.name.startswith("arriving_"))
