"""The fields of a form, from a file's pydantic model or a command's declared options."""

import csv
import datetime as dt
import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import tomlkit
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from tomlkit.exceptions import TOMLKitError

from wayworks.common.declared import Declared
from wayworks.terminal.layout.facilities import UNLIMITED, Clock
from wayworks.terminal.studio.editing import appearance
from wayworks.terminal.studio.editing.clock import clock_of, typed_clock
from wayworks.terminal.studio.wording import label

Kind = Literal["text", "number", "time", "choice", "flag", "list", "map", "nested", "table", "rows"]

_CLOCK = get_args(Clock)[1]


@dataclass(frozen=True)
class Field:
    """A key of a file. A table and rows have `children`; any other is typed as one line of text."""

    key: str
    kind: Kind
    numeric: bool = False  # also of a list's or a map's values
    choices: tuple[str, ...] = ()
    children: tuple["Field", ...] = ()
    default: str = ""
    help: str = ""
    synonym: str = ""  # another key that a file may have in its place
    is_synonym: bool = False
    is_rare: bool = False

    @property
    def label(self) -> str:
        return label(self.key)

    @property
    def is_leaf(self) -> bool:
        return self.kind not in ("table", "rows")

    @property
    def is_tabular(self) -> bool:
        return self.key in appearance.TABULAR

    @property
    def slider(self) -> tuple[float, float, float] | None:
        return appearance.SLIDERS.get(self.key)

    @property
    def hint(self) -> str:
        return self.default or appearance.HINTS.get(self.kind, "")

    @property
    def noun(self) -> str:
        """What one of its rows is called."""
        return appearance.NOUNS.get(self.key, self.label.lower().removesuffix("s"))

    def row_name(self, row: Mapping[str, Any], number: int, owner: str) -> str:
        return str(row.get("name") or f"{owner} {self.noun} {number}".strip())

    def key_in(self, table: Mapping[str, Any]) -> str:
        return self.synonym if self.synonym in table else self.key

    def rows(self, value: Any) -> list[Mapping[str, Any]]:
        return [self.table(each) for each in value] if isinstance(value, list) else []

    def child(self, key: str | int) -> "Field | None":
        return next((each for each in self.children if each.key == key), None)

    def table(self, value: Any) -> Mapping[str, Any]:
        """A name alone stands for a table's first key, as in a journey's steps."""
        return value if isinstance(value, Mapping) else {self.children[0].key: value} if value else {}

    def text(self, value: Any) -> str:
        """A value of the file, as it is typed."""
        if isinstance(value, Mapping):
            return _joined([f"{key} = {self.text(each)}" for key, each in value.items()])
        if isinstance(value, list | tuple):
            return (
                tomlkit.item(value).as_string()
                if self.kind == "nested"
                else _joined(list(map(self.text, value)))
            )
        if isinstance(value, dt.time):
            return f"{value:%H:%M}"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "" if value is None else str(value).removesuffix(".0" * isinstance(value, float))

    def value(self, text: str) -> Any:
        """What was typed, for the file. What cannot be read stays text, for its checks to refuse."""
        text = text.strip()
        if self.kind == "time":
            return typed_clock(text) or text
        if self.kind == "flag":
            return {"yes": True, "no": False}.get(text, text)
        if self.kind == "list":
            return [self._scalar(each) for each in _split(text)]
        if self.kind == "map" and all("=" in each for each in _split(text)):
            pairs = (each.partition("=") for each in _split(text))
            return {key.strip(): self._scalar(each.strip()) for key, _, each in pairs}
        if self.kind == "nested":
            with suppress(TOMLKitError):
                return tomlkit.value(text)
        return self._scalar(text)

    def _scalar(self, text: str) -> Any:
        for number in (int, float) if self.numeric else ():
            with suppress(ValueError):
                return number(text)
        return text


def _joined(texts: list[str]) -> str:
    return ", ".join(
        '"{}"'.format(each.replace('"', '""')) if "," in each or '"' in each else each for each in texts
    )


def _split(text: str) -> list[str]:
    rows = csv.reader(io.StringIO(text, newline=None), skipinitialspace=True)
    return [cell.strip() for row in rows for cell in row if cell.strip()]


@cache
def model_fields(model: type[BaseModel]) -> tuple[Field, ...]:
    """All but `format`, which is not the user's to set."""
    known = model.model_fields
    synonyms = {key: other for key, other in appearance.SYNONYMS.items() if {key, other} <= known.keys()}
    return tuple(
        replace(_from_model(key, info), synonym=synonyms.get(key, ""), is_synonym=key in synonyms.values())
        for key, info in known.items()
        if key != "format"
    )


def option_field(declared: type[Declared], key: str) -> Field:
    option, own = declared.option(key), declared.__dataclass_fields__[key]
    field = _typed(key, own.type)
    return replace(
        field,
        default=option.unless_given or field.text(own.default),
        help=appearance.HELP.get(key, option.help),
    )


def _from_model(key: str, info: FieldInfo) -> Field:
    field = Field(key, "time") if _CLOCK in info.metadata else _typed(key, info.annotation)
    default = None if info.is_required() or info.default_factory or not field.is_leaf else info.default
    if field.kind == "time" and isinstance(default, int):
        default = clock_of(default)
    shown = "" if default == UNLIMITED else "Daily" if key == "days" else field.text(default)
    return replace(
        field,
        is_rare=key in appearance.RARE and not info.is_required(),
        default=shown,
        help=appearance.HELP.get(key, ""),
    )


def _typed(key: str, annotation: Any) -> Field:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return Field(key, "time") if _CLOCK in arguments else _typed(key, arguments[0])
    if origin in (Union, UnionType):
        kinds = [_typed(key, each) for each in arguments if each is not NoneType]
        return next((each for each in kinds if each.kind in ("map", "list")), kinds[0])
    if origin is Literal:
        return Field(key, "choice", isinstance(arguments[0], int), choices=tuple(map(str, arguments)))
    if origin in (dict, Mapping):
        return Field(key, "map", numeric=_typed(key, arguments[1]).numeric)
    if origin in (tuple, list, Sequence):
        item = _typed(key, arguments[0])
        kinds_by_item: dict[Kind, Kind] = {"table": "rows", "list": "nested"}
        return replace(item, kind=kinds_by_item.get(item.kind, "list"), choices=())
    return _plain(key, annotation)


def _plain(key: str, annotation: Any) -> Field:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return Field(key, "table", children=model_fields(annotation))
    if annotation is bool:
        return Field(key, "flag", choices=("yes", "no"))
    return Field(key, "number", numeric=True) if annotation in (int, float) else Field(key, "text")
