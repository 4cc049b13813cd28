"""Typical seats for an aircraft type, given as an IATA code, an ICAO code or a name."""

import re
from functools import lru_cache

from wayworks.common.tables.values import without_number_format

# Seats, codes, and a pattern for the name without its spaces. The first that fits is taken.
_TYPES = (
    (115, "221 BCS1", "A220-?1|CS100|BD-?500-?1A10"),
    (140, "220 223 BCS3", "A220|CS300|BD-?500"),
    (120, "318", "A318"),
    (138, "319 31N A19N 31A 31B", "A319"),
    (170, "320 32A 32S", "A320(?!.*NEO|-2..N)"),
    (180, "32N A20N", "A320"),
    (200, "321 32B", "A321(?!.*NEO|-2..N)"),
    (210, "32Q A21N", "A321"),
    (240, "310 312 313 AB6 AB3 A306", "A3[01]0"),
    (260, "332 338 A332 A338", "A330-?[28]"),
    (295, "330 333 339 A333 A339", "A330"),
    (330, "345 346 A345 A346", "A340-?[56]"),
    (275, "340 342 343 A342 A343", "A340"),
    (345, "351 35K A35K", "A350-?10"),
    (315, "350 359 A359", "A350"),
    (510, "380 388 A388", "A380"),
    (112, "717 B712", "717"),
    (120, "732 735 736 73E B732 B735 B736", "737-?[256]"),
    (138, "733 73C B733", "737-?3"),
    (155, "734 B734", "737-?4"),
    (142, "73G 73W 7M7 B737 B37M", "737-?(?:MAX-?)?7"),
    (205, "7MJ B3XM", "737-?(?:MAX-?)?10"),
    (182, "739 73J 7M9 B739 B39M", "737-?(?:MAX-?)?9"),
    (175, "737 738 73H 7S8 7M8 B738 B38M", "737"),
    (390, "747 744 748 74H 74E B744 B748", "747"),
    (235, "753 75T B753", "757-?3"),
    (190, "757 752 75W B752", "757"),
    (225, "767 762 763 764 76W B762 B763 B764", "767"),
    (360, "773 77W 779 B773 B77W B779", "777-?[39]"),
    (305, "777 772 77L B772 B77L", "777"),
    (325, "781 78J 78X B78X", "787-?10"),
    (285, "789 B789", "787-?9"),
    (245, "787 788 B788", "787"),
    (150, "M80 M81 M82 M83 M87 M88 M90", "MD-?[89]\\d"),
    (37, "ER3 E135", "(?:ERJ|EMB|EMBRAER)-?135"),
    (50, "ERJ ER4 ERD E145 E45X", "(?:ERJ|EMB|EMBRAER)-?14[05]"),
    (78, "E75 E7W E75L E75S", "(?:E|ERJ|EMB|EMBRAER)-?(?:175|170-?200)"),
    (72, "E70", "(?:E|ERJ|EMB|EMBRAER)-?170"),
    (132, "295 E295", "195-?E2"),
    (118, "E95", "(?:E|ERJ|EMB|EMBRAER)-?(?:195|190-?200)"),
    (100, "E90 290 E290 EMJ", "(?:E|ERJ|EMB|EMBRAER)-?190"),
    (100, "CRK CRJX", "CRJ-?1000"),
    (80, "CR9 CRA CRJ9", "CRJ-?900|CL-?600-?2D"),
    (68, "CR7 CRJ7", "CRJ-?70[05]|CL-?600-?2C"),
    (50, "CRJ CR1 CR2 CR5 CRJ1 CRJ2", "CRJ-?(?:[12]00|550)|CL-?600-?2B"),
    (48, "AT4 AT5 AT43 AT45 AT46", "ATR-?42"),
    (70, "ATR AT7 AT72 AT75 AT76", "ATR-?72"),
    (76, "DH4 DH8D", "Q400|(?:DASH|DHC)-?8-?4"),
    (50, "DH3 DH8C F50 S20 SB20", "Q300|(?:DASH|DHC)-?8-?3|FOKKER50|SAAB2000"),
    (37, "DH1 DH2 DH8 DH8A DH8B", "(?:DASH|DHC)-?8"),
    (100, "100 F100 SU9 SU95 AR1 AR8 RJ85 RJ1H 146", "FOKKER100|SUPERJET|SSJ|BAE146|AVRO"),
    (82, "F70 C27 C09 AJ27", "FOKKER70|ARJ-?21|C909"),
    (164, "919", "C919"),
    (33, "SF3 SF34 D38 D328 EM2 J41", "SAAB340|DORNIER328|EMB-?120"),
    (19, "DHT DHC6 BEH B190 D28 L4T L410 J32", "TWINOTTER|DHC-?6|1900|DORNIER228"),
    (9, "CN1 CNC C208 CNA C402 PL2 PC12 BNI", "CARAVAN|CESSNA|PC-?12|ISLANDER"),
)
_SEATS_BY_CODE = {code: seats for seats, codes, _ in _TYPES for code in codes.split()}
_NO_CABIN = re.compile(
    r"FREIGHT|CARGO|(?:[\d)-]|ER|LR|BC|BDS|\dS)F\)?$|^(?:7[3-7][FXY]|73P|74N|75C|76V|33[XY]|AB[FXY]|M1F)$"
)
_SURFACE = ("BUS", "TRN", "TRS", "RFS", "LMO", "LCH")


@lru_cache(maxsize=4096)
def typical_seats(aircraft: str) -> int | None:
    """0 for a freighter, a bus or a train, and None for a type that is not known."""
    name = without_number_format(aircraft).upper().replace(" ", "").rstrip(".")
    if _NO_CABIN.search(name) or name in _SURFACE:
        return 0
    if name in _SEATS_BY_CODE:
        return _SEATS_BY_CODE[name]
    name = name.replace("AIRBUS3", "A3")
    return next((seats for seats, _, pattern in _TYPES if re.search(pattern, name)), None)


def cabin_seats(cabin: str) -> int | None:
    """The seats in a cabin string such as `J12Y333`. The version after `VV` and any pallets do not count."""
    text = re.sub(r"[ /,+]|VV.*|(?:PP|LL)\d*", "", cabin.upper())
    if re.fullmatch(r"[A-Z]\d{1,3}(?:[A-Z]+\d{1,3})*[A-Z]*|(?:\d{1,3}[A-Z])+", text):
        return sum(map(int, re.findall(r"\d+", text)))
    return None
