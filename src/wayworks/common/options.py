"""Command-line options that mean the same in every part, and how a command ends."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from wayworks.common.console import say
from wayworks.common.errors import InputError, quoted

if TYPE_CHECKING:
    from wayworks.common.report import Reported

READING = "Reading tables"

Out = Annotated[Path, Option(metavar="DIR", help="Folder for the results.")]
Folder = Annotated[Path, Argument(metavar="DIR", help="Where to write the files.")]
Seeds = Annotated[int, Option(metavar="N", help="How many times to repeat it, for the spread.")]
Host = Annotated[str, Option(help="Any other address needs a token.")]
Token = Annotated[str | None, Option(envvar="WAYWORKS_TOKEN", help="A secret that visitors must give.")]
Port = Annotated[int, Option(help="0 takes any that is free.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Threads = Annotated[int | None, Option(help="Cores to use.", show_default="all")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler, to run the work on.")]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="NAME=HEADER",
        help="Read a column whose header is not recognised. NAME= ignores one. Repeatable.",
        rich_help_panel=READING,
    ),
]
DateOrder = Annotated[
    str | None, Option(metavar="dmy|mdy|ymd", help="How to read 01/02/2026.", rich_help_panel=READING)
]
Encoding = Annotated[
    str | None,
    Option(help="Text encoding, such as cp1251.", show_default="detected", rich_help_panel=READING),
]
Sheet = Annotated[
    str | None, Option(help="Worksheet to read, if several hold a table.", rich_help_panel=READING)
]


def deliver(verb: Callable[..., "Reported"], kind: type["Reported"], *, out: Path, **options: Any) -> None:
    """Call a verb of the API with a command's options, save its result, and print the findings."""
    from wayworks.common.results import REPORT, files_among

    if "columns" in options:
        options["columns"] = column_headers(options["columns"])
    kind.check_folder(
        out, files_among(*(value for value in options.values() if isinstance(value, Path | list)))
    )
    result = verb(**options)
    result.save(out)
    say(f"{result}\nOpen {out / REPORT}. The tables are beside it.")


def announce_starters(paths: Sequence[Path], *next_commands: str) -> None:
    """Say what `init` wrote, and what to run next. In a command, `{0}` stands for the first file."""
    written = [shlex.quote(path.as_posix()) for path in paths]
    say(
        "\n  ".join(
            [f"Wrote {', '.join(written)}. Next:", *(line.format(*written) for line in next_commands)]
        )
    )


def column_headers(pairs: list[str] | None) -> dict[str, str]:
    """Turn repeated `--column NAME=HEADER` options into a mapping."""
    headers = {}
    for pair in pairs or []:
        name, equals, header = pair.partition("=")
        if not equals:
            raise InputError(f'--column {quoted(pair)} has no "=". Write it as --column NAME=HEADER.')
        if headers.setdefault(name := name.strip().lower(), header.strip()) != header.strip():
            raise InputError(f"--column {name} is given twice. Keep one, and rename the other in its file.")
    return headers
