"""What a feature's properties say, in the words of IMDF, OpenStreetMap, SFO Museum or a planner."""

import re
from collections.abc import Mapping
from typing import Any

from wayworks.common.errors import quoted
from wayworks.common.tables.headers import folded
from wayworks.terminal.layout.zones import Area

Properties = Mapping[str, Any]  # keys are in lower case

_NAME_KEYS = ("name", "wof:name", "name:en", "label", "title", "ref", "alt_name")
_LEVEL_KEYS = ("level", "sfo:level", "ordinal", "floor", "storey", "level_number", "floor_number")
_CAPACITY_KEYS = ("servers", "lanes", "desks", "booths", "capacity", "seats")
_CATEGORY_KEYS = (
    *("category", "sfomuseum:placetype", "placetype", "kind", "type", "use", "class", "feature_type"),
    *("aeroway", "amenity", "room", "highway", "indoor"),
)
# In OpenStreetMap, these keys themselves say what a feature is.
_FLAG_KEYS = ("shop", "entrance", "door", "stairs", "building", "barrier")
_AREA_KEYS = ("area", "side", "zone", "security_zone", *_CATEGORY_KEYS)
_AIRSIDE_KEYS = ("sfomuseum:post_security", "post_security", "airside", "sterile", "secure")
_YES, _NO = ("1", "1.0", "yes", "true", "y"), ("0", "0.0", "no", "false", "n")

# The first that matches counts. A facility's role is the name of its process or section.
_ROLES = (
    ("closed", r"non ?public|employees ?only|private|parking|barrier (?!border|checkpoint|security)\w+"),
    ("closed", r"entrance (emergency|service|exit|no)|door emergency|emergency ?exit"),
    ("restaurants", r"restaurants?|cafe|bar|pub|fast food|food( court|service)?|eatingdrinking|coffee"),
    ("shops", r"shop(s|ping)?|retail|duty free|occupant"),
    ("toilets", r"toilets?|restrooms?|wc"),
    ("stairs", r"stairs?|stair(case|way|well)|steps|escalators?|elevators?|lifts?"),
    ("immigration", r"immigration|passports?|border"),
    ("security", r"(?<!pre )(?<!post )(?<!after )(?<!before )security|checkpoint|screening"),
    ("check-in", r"check ?in|bag ?drop|ticketing"),
    ("reclaim", r"bag(gage)? ?(claim|carousel|belt|hall)|reclaim|carousel|belt"),
    ("gates", r"gates?|boardinggate|gatearea|hold ?room"),
    ("rest_areas", r"seating|seats|lounge|waiting ?(room|area)|rest area"),
    ("entrances", r"entrances?|entry|pedestrian principal"),
    ("door", r"door|opening"),
    (
        "closed",
        r"wall|column|structure|opentobelow|unenclosedarea|office|storage|road|vegetation"
        r"|runway|taxiway|apron|aerodrome|hangar|jet bridge|venue|geofence|fixture|kiosk|detail|anchor",
    ),
    ("outline", r"level|footprint|building|terminal"),
    ("room", r"room"),
)
_POLYGONS_BY_NAME = ("check-in", "security", "immigration", "reclaim", "gates", "toilets", "stairs")
_NAMED_AREAS: dict[Area, str] = {
    "landside": r"land ?side|(pre|before) security",
    "airside": r"air ?side|(post|after) security|piers?|boarding ?area|satellite|departure lounge",
    "arrivals": r"customs",
}


def text(value: Any) -> str:
    """On one line, with nothing unprintable. IMDF gives a text for each language."""
    if isinstance(value, dict):
        value = value.get("en") or next(iter(value.values()), None)
    if value is None or isinstance(value, dict | list):
        return ""
    return " ".join("".join(each if each.isprintable() else " " for each in str(value)[:200]).split())


def words(phrase: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(phrase).lower()))


def name_of(properties: Properties, role: str | None) -> str:
    """A gate is called what schedules call it: `A1`, not `Gate A1`."""
    if role == "gates":
        name = _first(properties, ("ref", *_NAME_KEYS))
        return re.sub(r"(?i)^gates? (?=\S*\d)", "", name)[:90].strip()
    return _first(properties, _NAME_KEYS)[:90].strip()


def category_of(properties: Properties) -> str:
    flags = [f"{key} {text(properties[key])}" for key in _FLAG_KEYS if text(properties.get(key))]
    limits = [text(properties.get(key)) for key in ("access", "restriction")]
    return words(
        " ".join(
            [text(properties.get(key)) for key in _CATEGORY_KEYS]
            + [flag for flag in flags if flag not in ("shop no", "stairs no", "building no")]
            + [limit for limit in limits if limit in ("private", "employeesonly")]
        )
    )


def role_of(properties: Properties, *, is_polygon: bool) -> str | None:
    """By its category, or else its name: but a point of another category, `ATM by gate 5`, is no gate."""
    category, name = category_of(properties), words(name_of(properties, None))
    role, named = _role_in(category), _role_in(name)
    if (role, named) == ("security", "immigration"):
        return named
    if is_polygon:
        return named if role in (None, "room") and named in _POLYGONS_BY_NAME else role
    if category in ("", "point", "node", "poi"):
        return "gates" if re.fullmatch(r"[a-z]? ?\d{1,3}[a-z]?", name) else named
    return role


def area_of(properties: Properties) -> Area | None:
    """The side of security that its properties state."""
    for key in _AREA_KEYS:
        for area in _NAMED_AREAS:
            if words(text(properties.get(key))).replace(" ", "") == area:
                return area
    flag = _first(properties, _AIRSIDE_KEYS).lower()
    return "airside" if flag in _YES else "landside" if flag in _NO else None


def area_named(name: str) -> Area | None:
    return next((area for area, pattern in _NAMED_AREAS.items() if _matches(pattern, words(name))), None)


def levels_of(properties: Properties) -> tuple[float, ...]:
    """From `2`, `L2`, `Ground`, `B1` or, for stairs, `0;1` and `0-2`. None, if it gives none."""
    key = next((key for key in _LEVEL_KEYS if properties.get(key) not in (None, "")), None)
    if key is None:
        return ()
    given = properties[key]
    given = ";".join(map(text, given)) if isinstance(given, list) else text(given)
    spelled = re.sub(r"^b(asement)? ?(?=\d)", "-", re.sub(r"^(g|gf|ground( floor)?)$", "0", given.lower()))
    numbers = [float(each) for each in re.findall(r"(?:(?<!\d)-)?\d+(?:\.\d+)?", spelled)]
    if not numbers or max(map(abs, numbers)) > 20:
        raise ValueError(f"its {key} is {quoted(given)}. Write a number from -20 to 20.")
    if re.fullmatch(r"-?\d+--?\d+", spelled):
        numbers += range(int(min(numbers)), int(max(numbers)))
    return tuple(sorted(set(numbers)))


def capacity_of(properties: Properties) -> int | None:
    given = _first(properties, _CAPACITY_KEYS)
    return int(float(given)) if re.fullmatch(r"[1-9]\d{0,4}(\.0*)?", given) else None


def _first(properties: Properties, keys: tuple[str, ...]) -> str:
    return next(filter(None, (text(properties.get(key)) for key in keys)), "")


def _role_in(phrase: str) -> str | None:
    return next((role for role, pattern in _ROLES if _matches(pattern, phrase)), None)


def _matches(pattern: str, phrase: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", phrase))
