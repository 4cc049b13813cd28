"""The columns of a schedule, and the headers that they go by."""

from wayworks.common.tables import Column, any_order

_DEPARTURE = "dep|dept|departs?|departures?|departing|outbound|offblocks?"
_ARRIVAL = "arr|arrives?|arrivals?|arriving|inbound"
_SCHEDULED = "sch|schd|sched|scheduled?|planned|published|crs"
_TIME = "time|tm|datetime|dateandtime|timestamp"
_LOCAL = "local|lt|lcl|loc"
_UTC = "utc|gmt|zulu|z"
_FILLER = "of|at|flight|flt|fl|gate"
_NUMBER = "no|nr|num|nbr|number"
_CARRIER = "al|airlines?|carrier"
_AIRPORT = "airport|apt|station|stn|iata|icao|code"


def _scheduled_time(*clock: str, also: str = "") -> tuple[str, ...]:
    words = "|".join(filter(None, [_TIME, _FILLER, also]))
    return (
        any_order("std|sobt|sto", *clock, also=f"{words}|{_DEPARTURE}|sta"),
        any_order(_SCHEDULED, _DEPARTURE, *clock, also=words),
        any_order(_SCHEDULED, _TIME, *clock, also=words),
        any_order(_DEPARTURE, _TIME, *clock, also=words),
        any_order(_SCHEDULED, *clock, also=_TIME),
        any_order(_DEPARTURE, *clock, also=_TIME),
        any_order(_TIME, *clock, also=_TIME),
    )


def _other_time(codes: str, words: str, *clock: str, also: str = _LOCAL) -> tuple[str, ...]:
    return (
        any_order(codes, *clock, also=f"{_TIME}|{also}"),
        any_order(words, _DEPARTURE, *clock, also=f"{_TIME}|{_FILLER}|{also}"),
        any_order(words, *clock, also=f"{_TIME}|{also}"),
    )


def _date(*clock: str) -> tuple[str, ...]:
    words = f"{_SCHEDULED}|{_FILLER}|op|ops|operation|operating|travel|service|std"
    return any_order("date", _DEPARTURE, *clock, also=words), any_order("date", *clock, also=words)


_ESTIMATED = ("etd|eobt|tobt", "est|estimated?|expected|revised")
_ACTUAL = ("atd|aobt", "act|actual")
_PERIOD = f"date|day|period|operation|of|{_LOCAL}|{_UTC}"

COLUMNS = (
    Column("date_utc", _date(_UTC)),
    Column("date_local", _date(_LOCAL)),
    Column("date", (*_date(), "datum|fecha|data|dato|日期|航班日期|dof|dayofflight|operatingday")),
    Column("departure_utc", _scheduled_time(_UTC, also=_UTC)),
    Column(
        "departure",
        (
            *_scheduled_time(_LOCAL),
            *_scheduled_time(),
            "abflug(?:zeit)?|(?:uhr)?zeit|heure(?:dedepart)?|hora(?:desalida)?|"
            "salida|vertrek(?:tijd)?|(?:计划)?起飞(?:时间)?",
        ),
    ),
    Column("estimated_utc", _other_time(*_ESTIMATED, _UTC, also=_UTC)),
    Column("estimated", _other_time(*_ESTIMATED)),
    Column("actual_utc", _other_time(*_ACTUAL, _UTC, also=_UTC)),
    Column("actual", _other_time(*_ACTUAL)),
    Column(
        "first_day",
        (any_order("eff|effective|first|start|begin|(?<=[a-z])from|fromdate", also=f"{_PERIOD}|valid"),),
    ),
    Column(
        "last_day",
        (
            any_order(
                "disc|discontinued?|last|end|until|till|expiry|(?<=[a-z])to$|todate",
                also=f"{_PERIOD}|valid|eff|effective",
            ),
        ),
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
    ),
    Column("year", ("year",)),
    Column("month", ("month",)),
    Column("day", ("dayofmonth", "day")),
    Column(
        "direction",
        (
            "ad|da|arrdep|deparr|arrivaldeparture|departurearrival|direction|dir|movement(?:type)?|inout|adflag|adi",
        ),
    ),
    Column(
        "operator",
        (any_order("op|operating|operated|operator", also=f"{_CARRIER}|by|code|iata|flight|{_NUMBER}"),),
    ),
    Column(
        "carrier",
        (
            any_order(_CARRIER, "code|iata|designator", also="mkt|marketing|flight|reporting"),
            any_order(_CARRIER, also="mkt|marketing|flight|published|reporting|op|unique|icao"),
            any_order(_CARRIER, "name", also="mkt|marketing"),
            "compagnie|fluggesellschaft|aerolinea|航空公司",
        ),
    ),
    Column("arriving_flight", (any_order(_ARRIVAL, "flight|flt", also=_NUMBER),)),
    Column(
        "flight",
        (
            any_order(_DEPARTURE, "flight|flt", also=_NUMBER),
            any_order("flight|flt|fl", _NUMBER, also=f"mkt|marketing|reporting|op|{_CARRIER}"),
            "flight|flt",
            "flight(?:code|designator|iata)|flug(?:nummer|nr)?|vol|vuelo|vlucht|航班号?",
            "flightid|callsign",
        ),
    ),
    Column(
        "origin",
        (
            "origin|orig|org|from|adep",
            any_order(f"origin|orig|from|{_DEPARTURE}", "iata|code", also=_AIRPORT),
            any_order(f"origin|orig|from|{_DEPARTURE}", also=f"{_AIRPORT}|place"),
        ),
    ),
    Column(
        "destination",
        (
            "destination|dest|dst|to|ades",
            any_order(f"destination|dest|to|{_ARRIVAL}", "iata|code", also=_AIRPORT),
            any_order(f"destination|dest|to|{_ARRIVAL}", also=f"{_AIRPORT}|place|city"),
            "ziel|destino|bestemming|目的地",
        ),
    ),
    Column(
        "arrival",
        (
            any_order("sta|sibt", also=f"{_TIME}|{_LOCAL}"),
            any_order(_ARRIVAL, also=f"{_SCHEDULED}|{_TIME}|{_LOCAL}"),
        ),
    ),
    Column("route", ("route|routing|sector|citypair",)),
    Column(
        "seats",
        (
            any_order(_DEPARTURE, "seats", also="total"),
            any_order("seats?", also=f"total|capacity|count|of|available|aircraft|per|flight|{_NUMBER}"),
            "(?:aircraft|pax|passenger|seating)?capacity|cap|sitze|sitzplatze|sieges|asientos|座位数?",
        ),
    ),
    Column("cabin", ("acv|cabins?|(?:aircraft|cabin|seat)?config(?:uration)?(?:version)?",)),
    Column("connecting", (any_order("connecting|transfers?|connections", also="pax|passengers"),)),
    Column(
        "passengers",
        (
            any_order(_DEPARTURE, "pax|passengers", also="total|booked"),
            any_order(
                "pax|passengers?", also=f"total|booked|expected|forecast|est|estimated|count|of|{_NUMBER}"
            ),
            "booked|bookings|passagiere|passagers|pasajeros|旅客人?数",
        ),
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
        ),
    ),
    Column("registration", (f"(?:aircraft|ac)?(?:reg|registration)|tail(?:{_NUMBER})?",)),
    Column("gate", (f"(?:{_DEPARTURE}|boarding)?gate(?:{_NUMBER})?",)),
    Column("service", ("(?:service|svc)(?:type)?(?:code)?|stc",)),
    Column("type", ("(?:flight|flt|traffic)type|nature", "type")),
    Column("cargo", ("(?:is)?(?:cargo|freighter)(?:flight|flag)?",)),
    Column("codeshare", ("(?:is)?codeshared?(?:flag|status|indicator)?",)),
    Column("cancelled", ("(?:is)?cancell?ed(?:flag)?",)),
    Column("status", ("(?:flight)?status|statut|estado", "remarks?")),
)

# In order of preference: scheduled over actual, then local over UTC.
TIMES = ("departure", "departure_utc", "estimated", "estimated_utc", "actual", "actual_utc")
DATES = ("date_local", "date", "date_utc")
