"""A form's edits, and how they change a TOML text. Comments and all that is not edited stay as written."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import pydantic
import tomlkit
from tomlkit.items import AoT, Array, InlineTable

from wayworks.common.errors import InputError
from wayworks.terminal.studio.editing.fields import Field


class Edit(pydantic.BaseModel):
    """Set the value at a path, add a row to the list there, remove the row there, or rewrite the file."""

    action: Literal["set", "add", "remove", "rewrite"]
    path: Annotated[tuple[str | pydantic.NonNegativeInt, ...], pydantic.Field(max_length=12)] = ()
    text: str = ""


class StrayEditError(InputError):
    """No form of the file as it stands would make this edit."""

    def __init__(self) -> None:
        super().__init__("That edit does not fit the file. Edit it as text, or reload the page.")


def edited(text: str, root: Field, edits: Sequence[Edit]) -> str:
    """The text after each edit in turn."""
    try:
        document = tomlkit.parse(text)
        for edit in edits:
            _apply(document, root, edit.path, edit)
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise StrayEditError from error
    return document.as_string()


def _apply(table: Any, parent: Field, path: Sequence[Any], edit: Edit) -> None:
    """A table or a list that is left empty goes too, since to have none is its default."""
    key, *rest = path
    if (field := parent.child(key)) is None:
        raise KeyError(key)
    if field.is_leaf:
        if edit.text.strip():
            table[key] = _inline(field.value(edit.text))
        else:
            table.pop(key, None)
        return
    if key not in table:
        table[key] = _empty(field, table)
    if field.kind == "table":
        _apply(table[key], field, rest, edit)
    else:
        _apply_to_rows(table[key], field, rest, edit)
    if not table[key] and (field.kind == "rows" or isinstance(table[key], InlineTable)):
        del table[key]


def _apply_to_rows(rows: Array | AoT, field: Field, path: Sequence[Any], edit: Edit) -> None:
    if not path:
        rows.append(tomlkit.table() if isinstance(rows, AoT) else tomlkit.inline_table())
    elif len(path) == 1:
        del rows[path[0]]
    else:
        if not isinstance(rows[path[0]], Mapping):
            rows[path[0]] = _inline(dict(field.table(rows[path[0]])))
        _apply(rows[path[0]], field, path[1:], edit)


def _empty(field: Field, parent: Any) -> Any:
    if field.kind == "rows":
        return tomlkit.array().multiline(not isinstance(parent, InlineTable))
    return tomlkit.table() if isinstance(parent, tomlkit.TOMLDocument) else tomlkit.inline_table()


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table
