"""The first text of a file that is made in the page."""

from typing import Any

import tomlkit
from pydantic import BaseModel

from wayworks.terminal.layout import Terminal
from wayworks.terminal.studio.editing.clock import clock_of
from wayworks.terminal.studio.editing.fields import Field, model_fields

STAFF = b"""\
# Who can be rostered. These are common rules: change them to yours.
format = 1
staff_per_server = 4

[[shifts]]
name = "full"
hours = 8
break_min = 30

[[shifts]]
name = "part"
hours = 4
most_share = 0.25
"""


def what_if_bytes(name: str) -> bytes:
    return tomlkit.dumps({"format": 1, "name": name.strip()[:100]}).encode(errors="replace")


def terminal_bytes(terminal: Terminal, comment: str) -> bytes:
    """In the newest format, with only what differs from the defaults."""
    document = tomlkit.document().add(tomlkit.comment(comment)).add("format", terminal.format)
    root = Field("", "table", children=model_fields(Terminal))
    for key, value in _table(terminal, root).items():
        is_list = isinstance(value, list) and key not in ("processes", "journeys")
        document[key] = _one_a_line(value) if is_list else value
    return document.as_string().encode()


def _table(model: BaseModel, table: Field) -> dict[str, Any]:
    values = {}
    for field in table.children:
        value, info = getattr(model, field.key), type(model).model_fields[field.key]
        is_default = value is None or (value == info.default and field.key not in ("servers", "service_s"))
        if field.key in model.model_fields_set and not is_default and (written := _value(value, field)) != {}:
            values[field.key] = written
    return values


def _value(value: Any, field: Field) -> Any:
    if field.kind == "time":
        return clock_of(value)
    if field.kind == "rows":
        return [_table(each, field) for each in value]
    return _table(value, field) if field.kind == "table" else value


def _one_a_line(rows: list[Any]) -> Any:
    return tomlkit.value("[\n" + "".join(f"  {_inline(row)},\n" for row in rows) + "]")


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{ "
            + ", ".join(f"{tomlkit.key(key).as_string()} = {_inline(each)}" for key, each in value.items())
            + " }"
        )
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return tomlkit.item(int(value) if isinstance(value, float) and value.is_integer() else value).as_string()
