"""The project file: which file is which input, and the options that were chosen for each command."""

from dataclasses import fields
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from wayworks.common.declared import Declared, InputFile
from wayworks.common.errors import quoted, suggestion
from wayworks.common.settings import Settings, format_version
from wayworks.terminal import options
from wayworks.terminal.studio.project.roles import ROLES

PROJECT_FILE = "wayworks.toml"
FORMAT = 1
SHARED = "inputs"
COMMANDS: dict[str, type[Declared]] = {
    "forecast": options.ForecastOptions,
    "plan": options.PlanOptions,
    "backtest": options.BacktestOptions,
    "size": options.SizeOptions,
    "calibrate": options.CalibrateOptions,
}

_OF_THE_MACHINE = ("threads", "cluster")
_LAST = ("seed", "runs", "gap")  # in a form
_OF_THE_VIEW = ("date", "days", "as_of", "amend", "queues")


def _plain(declared: type[Declared]) -> list[str]:
    names = sorted(
        (each.name for each in fields(declared) if each.name not in _OF_THE_MACHINE), key=_LAST.__contains__
    )
    return [name for name in names if not isinstance(declared.option(name), InputFile)]


def shared_keys(declared: type[Declared]) -> list[str]:
    """The options that a command takes from `inputs`. One that reads no schedule takes none."""
    shared = set(_plain(options.ForecastOptions)) - set(_OF_THE_VIEW)
    return [
        name for name in _plain(declared) if name in shared and issubclass(declared, options.InputOptions)
    ]


def section_keys(section: str) -> tuple[type[Declared], list[str]]:
    """The options that a table of the file may hold, and where they are declared."""
    if section == SHARED:
        return options.ForecastOptions, shared_keys(options.ForecastOptions)
    declared = COMMANDS[section]
    others = {*shared_keys(declared), *_OF_THE_VIEW * issubclass(declared, options.ForecastOptions)}
    return declared, [name for name in _plain(declared) if name not in others]


def section_for(command: str, option: str) -> str | None:
    """The table in which a command's option is saved, if it is."""
    if option in shared_keys(COMMANDS[command]):
        return SHARED
    return command if option in section_keys(command)[1] else None


class ProjectFile(Settings):
    """Options go by their names in the API."""

    format: Annotated[int, format_version(FORMAT)] = FORMAT
    files: dict[str, list[str]] = Field(default_factory=dict)
    inputs: dict[str, Any] = Field(default_factory=dict)
    plan: dict[str, Any] = Field(default_factory=dict)
    backtest: dict[str, Any] = Field(default_factory=dict)
    size: dict[str, Any] = Field(default_factory=dict)
    calibrate: dict[str, Any] = Field(default_factory=dict)

    def options(self, command: str) -> dict[str, Any]:
        """All that were chosen for a command."""
        shared = shared_keys(COMMANDS[command])
        return {key: value for key, value in self.inputs.items() if key in shared} | getattr(
            self, command, {}
        )

    def check_values(self, section: str) -> None:
        """As a command would, so that a form can refuse a value before it is saved."""
        declared, _ = section_keys(section)
        unread = {
            each.name: None for each in fields(declared) if isinstance(declared.option(each.name), InputFile)
        }
        declared.given(**unread, **getattr(self, section))

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        known = {"files": list(ROLES)} | {section: section_keys(section)[1] for section in SECTIONS}
        for section, keys in known.items():
            for key in getattr(self, section):
                if key not in keys:
                    raise ValueError(f"{section} has no key {quoted(key)}. {suggestion(key, keys)}")
        return self


SECTIONS = [name for name in ProjectFile.model_fields if name not in ("format", "files")]
