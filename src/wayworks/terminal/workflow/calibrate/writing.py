"""Fitted values into a terminal file's document, which keeps all else as its user wrote it."""

from typing import Any

import tomlkit
from tomlkit.items import AoT, Item, Table

from wayworks.terminal.layout.fitted import PLAIN, Fitted
from wayworks.terminal.layout.format1 import CHECK_IN
from wayworks.terminal.queue_fit.fitting import Fit
from wayworks.terminal.workflow.calibrate.places import Subject

_REMARKS = {
    "service_by_class": "multiples of service_s",
    "usual_servers": "service_s holds with so many open",
    "server_power": "capacity grows as the open servers to this power",
    "usual_wait_min": "and for those who have queued for so long",
    "speed_up": "servers are this share faster after an hour's wait than after none",
    "delay_min": "added to every wait",
    "delay_by_class": "multiples of delay_min",
    "delay_by_hour": "the same for each hour from midnight, on every day or from Monday",
    "day_spread": "how much days and hours differ: 0.1 is about 10%",
    "log_lag_min": "a log's servers open this long after their row of flights starts",
    "log_bunch": "a log's passengers come in bunches of so many",
}


def is_format_1(document: Any) -> bool:
    return "processes" not in document


def write_classes(document: Any, mix: dict[str, float]) -> None:
    """For a file that has none."""
    document.setdefault("passengers", tomlkit.table())["classes"] = as_item(mix)


def write_fit(document: Any, subject: Subject, fit: Fit) -> None:
    """The facility's service time, and its entry in `fitted`, in place of any earlier one."""
    if "service" in fit.told and is_format_1(document) and subject.process.name != CHECK_IN:
        facility_in(document, subject)["passengers_per_lane_hour"] = round(3600 / fit.queue.service_s, 3)
    elif "service" in fit.told:
        facility_in(document, subject)["service_s"] = fit.queue.service_s

    fitted = fit.queue.fitted
    if "service" not in fit.told and _effects(fitted) == _effects(subject.prior.fitted):
        return  # an entry would claim that its waits rest on measurements
    entry = _entry_in(document, subject)
    for key, value in fitted:
        is_needed = value != getattr(PLAIN, key) or (key == "usual_servers" and fitted.server_power < 1)
        if key in entry or is_needed:
            item = tomlkit.item(as_item(value))
            if key not in entry and isinstance(entry, Table) and key in _REMARKS:
                item.comment(_REMARKS[key])
            entry[key] = item


def _effects(fitted: Fitted) -> dict[str, Any]:
    return {key: value for key, value in fitted if not key.startswith("log_")}


def facility_in(document: Any, subject: Subject) -> Any:
    if is_format_1(document):
        facilities = document["checkin" if subject.process.name == CHECK_IN else "checkpoints"]
    else:
        facilities = _called(document["processes"], subject.process.name)["facilities"]
    return _called(facilities, subject.facility.name)


def as_item(value: Any) -> Any:
    """Tables inline, and a list of tables or of lists with one on each line."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        return table
    if isinstance(value, list | tuple):
        rows = tomlkit.array()
        rows.extend(map(as_item, value))
        return rows.multiline(len(value) > 1 and isinstance(value[0], dict | tuple))
    return value


def _entry_in(document: Any, subject: Subject) -> Any:
    entries, process = document.setdefault("fitted", tomlkit.aot()), subject.process.name
    for entry in entries:
        if _text(entry["place"]) == subject.facility.name and _text(entry.get("process", process)) == process:
            return entry
    entries.append(tomlkit.table() if isinstance(entries, AoT) else tomlkit.inline_table())
    return entries[-1]


def _called(entries: Any, name: str) -> Any:
    return next(each for each in entries if _text(each["name"]) == name)


def _text(name: Any) -> str:
    """As `Terminal` reads a name, which may be a number."""
    return str(name.unwrap() if isinstance(name, Item) else name).strip()
