"""A call of the API on a project's files as they are now, its answer, and the command that gives the same."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from wayworks.common.declared import InputFile
from wayworks.common.errors import InputError
from wayworks.common.files import Upload
from wayworks.common.report import Reported
from wayworks.terminal import api
from wayworks.terminal.layout import Scenario
from wayworks.terminal.options import ForecastOptions
from wayworks.terminal.studio.project import ROLES, Project, Role
from wayworks.terminal.studio.project.choices import COMMANDS
from wayworks.terminal.studio.project.roles import MODELS
from wayworks.terminal.workflow.forecast.run import run_forecast
from wayworks.terminal.workflow.forecast.summary import beside_baseline
from wayworks.terminal.workflow.shared.preparation import open_study
from wayworks.terminal.workflow.shared.rosters import with_rosters
from wayworks.terminal.workflow.shared.scenarios import with_scenario
from wayworks.terminal.workflow.shared.study import Study


@dataclass(frozen=True)
class _OnDisk(Upload):
    """For the one reader that takes only a path."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)


class _Pairs(dict[str, Any]):
    """An option that is a mapping, and never changed."""

    def __hash__(self) -> int:  # pyright: ignore[reportIncompatibleVariableOverride]
        return hash(tuple(sorted(self)))


@dataclass(frozen=True)
class Call:
    """It holds its files' bytes, so equal calls have equal answers whatever happens on the disk.

    Its terminal may be a call of `calibrate`, and is then the one that this fits.
    """

    command: str
    given: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, project: Project, command: str) -> Self:
        """With each of the project's files and choices that the command takes."""
        taken = COMMANDS[command].__dataclass_fields__
        files = {role.option: _files(project, role) for role in ROLES.values() if role.option in taken}
        return cls(command, ()).changed(**files, **project.choices.options(command))

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.given)

    def changed(self, **options: Any) -> Self:
        """With some options set or, by None, left out."""
        given = (self.options | options).items()
        return type(self)(
            self.command, tuple((key, _frozen(value)) for key, value in given if value is not None)
        )

    def typed(self) -> str:
        """The command to run in the project's folder."""
        first, call = [], self
        if isinstance(fit := self.options.get("terminal"), Call):
            first, call = [fit.typed()], self.changed(terminal="results/terminal-calibrate/terminal.toml")
        return " && ".join([*first, shlex.join(["wayworks", "terminal", self.command, *call._words()])])

    def _words(self) -> Iterator[str]:
        declared, given = COMMANDS[self.command], self.options
        for own in sorted(fields(declared), key=lambda each: each.kw_only is True):
            option, value = declared.option(own.name), given.get(own.name, own.default)
            if own.name not in given or value == own.default:
                continue
            flag = option.flag or f"--{own.name.replace('_', '-')}"
            if isinstance(value, bool):
                yield flag if value else f"--no-{flag[2:]}"
                continue
            values = value if isinstance(value, tuple) else [value]
            for each in (
                [f"{key}={text}" for key, text in value.items()] if isinstance(value, Mapping) else values
            ):
                is_file = isinstance(option, InputFile)
                text = f"./{each}" if is_file and str(each).startswith("-") else str(each)
                yield from (
                    [text] if is_file and not own.kw_only and option.position != "flag" else [flag, text]
                )


def _files(project: Project, role: Role) -> Upload | tuple[Upload, ...] | None:
    files = project.files(role)
    if role.endings is MODELS:
        files = [_OnDisk(each.name, each.data, project.folder.path(each.name)) for each in files]
    return (tuple(files) if role.several else files[0]) if files else None


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        return _Pairs(value)
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@lru_cache(maxsize=24)
def answer(call: Call) -> Reported:
    """A what-if shares its baseline's study and runs, so that it costs only its own."""
    options = call.options
    if "schedule" in COMMANDS[call.command].__dataclass_fields__ and "schedule" not in options:
        raise InputError("There is no flight schedule yet. Add one in Files.")
    if isinstance(fit := options.get("terminal"), Call):
        return answer(call.changed(terminal=fitted_terminal(fit)))
    if call.command != "forecast":
        return getattr(api, call.command)(**options)
    if "scenario" not in options:
        return run_forecast(study_of(call))
    scenario, plain = Scenario.of(options["scenario"]), call.changed(scenario=None)
    changed, baseline = with_scenario(study_of(plain), scenario), answer(plain)
    assert isinstance(baseline, api.Forecast)
    return beside_baseline(run_forecast(changed), baseline, scenario.name)


def fitted_terminal(call: Call) -> Upload:
    try:
        fit = answer(call)
    except InputError as error:
        problem = f"the terminal cannot be fitted to them. {error.problem}"
        raise InputError(
            problem, place="The measured waits", remedy="Settle that in Measured waits."
        ) from error
    assert isinstance(fit, api.Calibration)
    return Upload("terminal.toml", fit.terminal_toml.encode())


@lru_cache(maxsize=4)
def study_of(call: Call) -> Study:
    """Of a forecast with no what-if. Rosters share the rest, so that an edit needs no new fit of demand."""
    if roster := call.options.get("servers"):
        return with_rosters(study_of(call.changed(servers=None)), servers=roster)
    return open_study(ForecastOptions.given(**call.options))
