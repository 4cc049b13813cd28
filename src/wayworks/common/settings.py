"""TOML files into frozen pydantic models, with errors that name the place."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from wayworks.common.errors import InputError, quoted, suggestion
from wayworks.common.files import File, PathLike, decode, read_bytes

MAX_SETTINGS_MB = 5

Lowered = BeforeValidator(lambda name: name.strip().lower() if isinstance(name, str) else name)


class Settings(BaseModel):
    """A table of a settings file. Unknown keys are refused, with the nearest known one."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                # A newer format has new keys, so its number is the fault to report.
                if "format" in given and (field := cls.model_fields.get("format")):
                    TypeAdapter(Annotated[int, *field.metadata]).validate_python(given["format"])
                raise ValueError(
                    f"the key {quoted(key)} is not known here. {suggestion(key, cls.model_fields)}"
                )
        return given

    @classmethod
    def of(cls, given: "File | Mapping[str, Any] | Self | None") -> Self:
        """From a file, from plain values, or the defaults."""
        if isinstance(given, Settings):
            return cls.model_validate(given)
        if given is None or isinstance(given, Mapping):
            return cls.checked(dict(given or {}), name=f"The {cls.__name__.lower()}")
        return cls.load(given)

    @classmethod
    def load(cls, path: File) -> Self:
        """Read and check a TOML file."""
        text = decode(read_bytes(path, most_mb=MAX_SETTINGS_MB), name=str(path))
        try:
            given = tomllib.loads("\n".join(text.splitlines()))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}: this is not valid TOML: {error}. Check the quotes, commas and brackets there."
            ) from error
        return cls.checked(given, name=str(path))

    @classmethod
    def checked(cls, given: dict[str, Any], *, name: str) -> Self:
        """Check plain values, and report the first fault as an `InputError`."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(explain_fault(name, given, error.errors()[0])) from None


def format_version(newest: int) -> AfterValidator:
    """For the `format` key of a stored file."""

    def check(version: int) -> int:
        if not 1 <= version <= newest:
            raise ValueError(f"format {version} is from a newer Wayworks. Upgrade Wayworks to open it.")
        return version

    return AfterValidator(check)


class ScenarioFile(Settings):
    """Settings that name other files."""

    FILES: ClassVar[tuple[tuple[str, str], ...]]  # the table and the key of each

    @classmethod
    def opened(cls, given: "PathLike | Mapping[str, Any] | Self | None") -> Self:
        """The files that a scenario file names are looked for beside it."""
        scenario = cls.of(given)
        for (table, key), name in zip(cls.FILES, scenario.files, strict=True):
            if name and isinstance(given, str | os.PathLike):
                scenario = scenario.changed(table, **{key: Path(given).parent / name})
        return scenario

    @property
    def files(self) -> list[Path | None]:
        return [getattr(getattr(self, table), key) for table, key in self.FILES]

    def changed(self, table: str, **keys: Any) -> Self:
        """With some keys of one table set anew, and checked."""
        old = getattr(self, table)
        return self.model_copy(update={table: old.checked(dict(old) | keys, name=table)})


class Options(Settings):
    """A command's options, whether they come from the command line or from Python."""

    @classmethod
    def given(cls, **options: Any) -> Self:
        """Check the options, and report the first fault under its name on the command line."""
        try:
            return cls.model_validate(options)
        except ValidationError as error:
            fault = error.errors()[0]
            option = f"--{str(fault['loc'][0]).replace('_', '-')}" if fault["loc"] else "Options"
            raise InputError(f"{option}: {_explain(fault)}") from None


def explain_fault(name: str, given: Any, fault: Any) -> str:
    """One of pydantic's faults, with the way to it."""
    return f"{', '.join([name, *_place(given, fault['loc'])])}: {_explain(fault)}"


def _explain(fault: Any) -> str:
    """One of pydantic's faults as a problem and its remedy."""
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] == "missing":
        return "this is missing. Add it."
    if fault["type"] == "too_short":
        return f"there are too few. Give at least {fault['ctx']['min_length']}."
    if fault["type"] == "too_long":
        return f"there are too many. Give at most {fault['ctx']['max_length']:,}."
    wanted = fault["msg"].replace("Input", "It").replace("valid tuple", "list in [brackets]")
    return f"{quoted(fault['input'])} cannot be used. {wanted}."


def _place(given: Any, keys: tuple[int | str, ...]) -> list[str]:
    """The way to a value, with list entries called by their names."""
    words: list[str] = []
    for key in keys:
        if isinstance(key, int):
            given = given[key] if isinstance(given, list) and key < len(given) else None
            name = given.get("name") if isinstance(given, dict) else None
            words[-1] += f" {quoted(name)}" if name else f" entry {key + 1}"
        else:
            given = given.get(key) if isinstance(given, dict) else None
            words.append(key)
    return words
