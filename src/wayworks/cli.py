"""The `wayworks` command. Heavy libraries load inside the commands, so that `--help` is instant."""

import errno
import gc
import io
import signal
import sys
from typing import Annotated

import typer

from wayworks import InputError, __version__
from wayworks.common.console import warn
from wayworks.edge.cli import app as edge
from wayworks.fleet.cli import app as fleet
from wayworks.joints.cli import app as joints
from wayworks.terminal.cli import app as terminal

_REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: ". Free some space, or choose another disk with --out.",
    errno.EACCES: ". Close any program that has it open, or choose another folder with --out.",
}

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.add_typer(terminal, name="terminal")
app.add_typer(joints, name="joints")
app.add_typer(edge, name="edge")
app.add_typer(fleet, name="fleet")


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"wayworks {__version__}")
        raise typer.Exit


@app.callback()
def _wayworks(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Forecasts and decisions from the files that you already have. Every part has a demo."""


def main() -> None:
    """Run the command. Bad input exits with status 2, and a failing disk with status 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    gc.set_threshold(100_000)  # at the usual 700, collecting while libraries load is a tenth of a forecast
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a kill tidies up as Ctrl-C does
    try:
        app(prog_name="wayworks")
    except InputError as error:
        warn(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        warn(f"Error: {error}{_REMEDIES.get(error.errno, '')}")
        sys.exit(1)
    except MemoryError:
        warn("Error: there is not enough memory. Give the input in parts, or use fewer --threads.")
        sys.exit(1)
    finally:
        gc.freeze()  # or Python would search all of their objects again as it exits
