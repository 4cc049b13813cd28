"""One key for an airline, whether it is given by name, IATA code or ICAO code."""

import re
from functools import lru_cache

from wayworks.common.tables.headers import folded, squashed
from wayworks.terminal.schedule.airline_codes import AIRLINES, ALL_CARGO, GROUPS

_GENERIC = r"\b(?:air ?lines?|airways|international|intl|inc|co|corp|ltd|limited|llc|plc|ag|sa|company)\b"


def _stem(name: str) -> str:
    """`delta` from `Delta Air Lines Inc.`."""
    return squashed(re.sub(_GENERIC, "", folded(name).replace(".", ""))).upper()


_ROWS = [entry.split(maxsplit=2) for entry in re.split(r"[;\n]", AIRLINES + ALL_CARGO) if entry.strip()]
_BY_NAME = {_stem(name): key for key, _, names in _ROWS for name in names.split("/")}
_BY_CODE = {code: key for key, icao, _ in _ROWS for code in (key, icao)}
_CARGO = {entry.split()[0] for entry in re.split(r"[;\n]", ALL_CARGO) if entry.strip()}
_GROUP_OF = {key: group for group, keys in GROUPS.items() for key in keys.split()}


@lru_cache(maxsize=4096)
def known_airline(text: str) -> str | None:
    """The key of an airline that the table has. `KLM (KL)` and `KL - KLM` are read too."""
    for part in (text, *re.split(r"[()]| - ", text)):
        if key := _BY_CODE.get(squashed(part).upper()) or _BY_NAME.get(_stem(part)):
            return key
    return None


def airline_code(text: str) -> str:
    """The key that an airline's name and codes share: its IATA code. Other text gives its squashed self."""
    return known_airline(text) or squashed(text).upper()


def carries_only_cargo(text: str) -> bool:
    return airline_code(text) in _CARGO or re.search(r"(?i)\b(?:sky)?cargo\b|\bfreight", text) is not None


def codeshare_group(key: str) -> str | None:
    """Airlines of two different groups are rivals, and seldom sell each other's flights."""
    return _GROUP_OF.get(key)
