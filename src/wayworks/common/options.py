"""What every part's commands share: a few flags, and how a command ends."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from wayworks.common import declared
from wayworks.common.console import say
from wayworks.common.declared import flag_for
from wayworks.common.errors import InputError, quoted

if TYPE_CHECKING:
    from wayworks.common.report import Reported

Folder = Annotated[Path, Argument(metavar="DIR", help="Where to write the files.")]
Host = Annotated[str, flag_for(declared.Host)]
Port = Annotated[int, flag_for(declared.Port)]
Token = Annotated[str | None, flag_for(declared.Token)]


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
