"""Options that are declared once, as the fields of a frozen dataclass, for the API and the command line.

    @dataclass(frozen=True, kw_only=True, eq=False)
    class ForecastOptions(RunOptions):
        days: Annotated[int, Option("How many days to forecast.", metavar="N", ge=1, le=800)] = 1

`verb` gives a function of the API these keywords, and `command` gives them to a Typer command. `--help`
imports the declarations, so libraries load only once they are used, and heavy types are named in quotes.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache, wraps
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Literal,
    ParamSpec,
    Self,
    TypeVar,
    cast,
    get_args,
    get_origin,
)

from wayworks.common.errors import InputError, quoted, suggestion

if TYPE_CHECKING:
    from wayworks.common.parallel import Workers
    from wayworks.common.settings import Options
    from wayworks.common.tables import Reading

Keywords = ParamSpec("Keywords")
Given = TypeVar("Given", bound="Declared")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Option:
    """An option's help and limits. Its type and default are those of its field."""

    help: str
    metavar: str | None = None
    unless_given: str | None = None  # what a default of None stands for
    panel: str | None = None  # its heading in `--help`
    flag: str | None = None  # for a mapping or a list, the flag that is repeated for each of its entries
    envvar: str | None = None  # where the command line looks if it is not given
    ge: float | None = None
    gt: float | None = None
    le: float | None = None
    parse: Callable[[Any, Mapping[str, Any]], Any] | None = None  # also takes the options declared before it
    check: Callable[[Any], Any] | None = None  # once the type is right. Both raise ValueError, and skip None.


@dataclass(frozen=True)
class InputFile(Option):
    """A path on the command line. Python may also give what its reader takes, and the reader checks it."""

    metavar: str | None = "FILE"
    position: Literal["several", "one", "flag"] = "several"  # how the command line takes a positional field


@dataclass(frozen=True)
class NameOrFile(InputFile):
    """The name of something built in, or a file that stands in for it."""


@dataclass(frozen=True, eq=False)
class Declared:
    """A command's options. Only its files may be given by position."""

    @classmethod
    def option(cls, name: str) -> Option:
        """The declaration of one field."""
        return get_args(cls.__dataclass_fields__[name].type)[1]

    @classmethod
    def given(cls, *arguments: Any, **keywords: Any) -> Self:
        """From a user's values, checked."""
        for name in keywords:
            if name not in (known := cls.__dataclass_fields__):
                raise InputError(
                    f"Options: the key {quoted(name)} is not known here. {suggestion(name, known)}"
                )
        return cls(*arguments, **keywords).checked()

    def checked(self) -> Self:
        """With each value parsed. The first fault is an `InputError`, under its name on the command line."""
        model = _validator(type(self))
        return replace(
            self, **dict(model.given(**{name: getattr(self, name) for name in model.model_fields}))
        )

    @property
    def files(self) -> tuple[Path, ...]:
        """The inputs that are files, which a result must never replace."""
        from wayworks.common.results import files_among

        names = (each.name for each in fields(self) if isinstance(self.option(each.name), InputFile))
        return files_among(*(getattr(self, name) for name in names))


READING = "Reading tables"
Seed = Annotated[int, Option("The same seed gives the same result.", ge=0)]
Columns = Annotated[
    Mapping[str, str] | None,
    Option(
        "Name the header of a column that is not recognised. An empty one ignores it. Repeatable.",
        "NAME=HEADER",
        flag="--column",
        panel=READING,
    ),
]
DateOrder = Annotated[str | None, Option("How to read 01/02/2026.", "dmy|mdy|ymd", panel=READING)]
Encoding = Annotated[
    str | None, Option("Text encoding, such as cp1251.", unless_given="detected", panel=READING)
]
Host = Annotated[str, Option("Any other address needs a token.")]
Port = Annotated[int, Option("0 takes any that is free.")]
Token = Annotated[str | None, Option("A secret that visitors must give.", envvar="WAYWORKS_TOKEN")]


@dataclass(frozen=True, kw_only=True, eq=False)
class RunOptions(Declared):
    """What every command that computes takes. Neither where nor on how many threads changes the result."""

    seed: Seed = 0
    threads: Annotated[int | None, Option("Cores to use.", unless_given="all", ge=1, le=256)] = None
    cluster: Annotated[str | None, Option("A Dask scheduler, to run the work on.", "ADDRESS")] = None

    @property
    def workers(self) -> "Workers":
        from wayworks.common.parallel import Workers

        return Workers(self.threads, self.cluster)


@dataclass(frozen=True, kw_only=True, eq=False)
class ReadOptions(Declared):
    """How to read tables. Each is needed only where a file cannot speak for itself."""

    columns: Columns = None
    encoding: Encoding = None
    sheet: Annotated[str | None, Option("The worksheet, if several hold a table.", panel=READING)] = None

    @property
    def reading(self) -> "Reading":
        from wayworks.common.tables import Reading

        return Reading(columns=self.columns or {}, encoding=self.encoding, sheet=self.sheet)


def verb(
    options: Callable[Keywords, Given],
) -> Callable[[Callable[[Given], Answer]], Callable[Keywords, Answer]]:
    """Turn a function of checked options into one of their fields, with its signature and help."""
    declared = cast(type[Given], options)

    def decorate(function: Callable[[Given], Answer]) -> Callable[Keywords, Answer]:
        @wraps(function)
        def call(*arguments: Keywords.args, **keywords: Keywords.kwargs) -> Answer:
            return function(declared.given(*arguments, **keywords))

        parameters = _parameters(declared)
        lines = (f"    {each.name}: {_described(declared.option(each.name))}" for each in parameters)
        raises = "\nRaises:\n    InputError: With the place, the problem and the remedy."
        call.__doc__ = "\n".join([inspect.getdoc(function) or "", "\nArgs:", *lines, raises])
        _sign(call, parameters, inspect.signature(function).return_annotation)
        return call

    return decorate


def command(
    options: type[Declared], *, out: str | None
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a Typer command of `**keywords` these options, and `--out` if it has a default folder."""
    import typer

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        parameters = [_for_typer(each, options.option(each.name)) for each in _parameters(options)]
        if out:
            kind = Annotated[Path, typer.Option(metavar="DIR", help="Folder for the results.")]
            parameters.append(
                inspect.Parameter("out", inspect.Parameter.KEYWORD_ONLY, default=Path(out), annotation=kind)
            )
        _sign(function, parameters, None)
        return function

    return decorate


def flag_for(declaration: Any) -> Any:
    """Typer's option for one declaration, for a command that has no class of options."""
    return _flag(*get_args(declaration))


def _parameters(options: type[Declared]) -> list[inspect.Parameter]:
    """With their plain types. What must be given leads, and then a class's own come before its bases'."""
    names = dict.fromkeys(name for each in options.__mro__ for name in inspect.get_annotations(each))
    given = inspect.signature(options).parameters
    parameters = []
    for name in names:
        kind = get_args(given[name].annotation)[0]
        parameters.append(given[name].replace(annotation=getattr(kind, "__forward_arg__", kind)))
    return sorted(parameters, key=lambda each: (each.kind, each.default is not each.empty))


def _sign(function: Any, parameters: list[inspect.Parameter], returns: Any) -> None:
    function.__signature__ = inspect.Signature(parameters, return_annotation=returns)
    function.__annotations__ = {each.name: each.annotation for each in parameters}


def _described(option: Option) -> str:
    return f"{option.help} Default: {option.unless_given}." if option.unless_given else option.help


def _for_typer(parameter: inspect.Parameter, option: Option) -> inspect.Parameter:
    """Typer only makes paths and numbers, so that both interfaces refuse a value in the same words."""
    import typer

    is_positional = parameter.kind is not parameter.KEYWORD_ONLY
    if is_positional and isinstance(option, InputFile) and option.position != "flag":
        files = typer.Argument(
            metavar=option.metavar, help=option.help, show_default=option.unless_given or False
        )
        plain = list[Path] if option.position == "several" else Path
        return parameter.replace(annotation=Annotated[plain, files])
    return parameter.replace(
        annotation=Annotated[_plain_type(parameter.annotation, option), _flag(parameter.annotation, option)]
    )


def _flag(kind: Any, option: Option) -> Any:
    import typer

    return typer.Option(
        *filter(None, [option.flag]),
        metavar=option.metavar or "|".join(_choices(kind)) or None,
        help=option.help,
        show_default=option.unless_given or True,
        rich_help_panel=option.panel,
        envvar=option.envvar,
    )


def _plain_type(kind: Any, option: Option) -> Any:
    if isinstance(option, InputFile):
        return str if isinstance(option, NameOrFile) else Path
    if option.flag:
        return list[str]
    return next((each for each in (str, bool, int, float) if each in (kind, *get_args(kind))), str)


def _choices(kind: Any) -> list[str]:
    literals = (each for each in (kind, *get_args(kind)) if get_origin(each) is Literal)
    return [choice for each in literals for choice in get_args(each)]


@cache
def _validator(options: type[Declared]) -> "type[Options]":
    """A pydantic model of the options that are not files. A choice may be in any letter case."""
    from pydantic import AfterValidator, Field, create_model

    from wayworks.common.settings import Lowered, Options

    def rule(kind: Any, option: Option) -> Any:
        def finish(value: Any, info: Any) -> Any:
            if value is not None and option.parse:
                value = option.parse(value, info.data)
            return option.check(value) if value is not None and option.check else value

        limits = Field(ge=option.ge, gt=option.gt, le=option.le)
        if option.parse:
            return Annotated[Any, limits, AfterValidator(finish)]
        return Annotated[kind, limits, *[Lowered] * bool(_choices(kind)), AfterValidator(finish)]

    declared = {each.name: get_args(each.type) for each in fields(options)}
    rules = {name: rule(*each) for name, each in declared.items() if not isinstance(each[1], InputFile)}
    return create_model(options.__name__, __base__=Options, **rules)
