"""What a command prints: messages, and progress when someone is watching."""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # users' text must not steer the terminal


def say(text: str) -> None:
    """Print a result on standard output."""
    print(_CONTROL.sub(" ", text), flush=True)


def warn(text: str) -> None:
    """Print a notice or an error on standard error."""
    print(_CONTROL.sub(" ", text), file=sys.stderr, flush=True)


def with_progress(items: Iterable[T], *, total: int, label: str) -> Iterator[T]:
    """Yield the items, with a progress bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import track

    yield from track(items, label, total=total, console=Console(stderr=True), transient=True)
