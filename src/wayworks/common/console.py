"""What a command prints: messages, and progress when someone is watching."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# Hears a label and the share done, in place of the bar.
progress_listener: ContextVar[Callable[[str, float], None] | None] = ContextVar("progress", default=None)

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # users' text must not steer the terminal


def say(text: str) -> None:
    """Print a result on standard output."""
    print(_CONTROL.sub(" ", text), flush=True)


def warn(text: str) -> None:
    """Print a notice or an error on standard error."""
    print(_CONTROL.sub(" ", text), file=sys.stderr, flush=True)


def with_progress(items: Iterable[T], *, total: int, label: str) -> Iterator[T]:
    """Yield the items, with a progress bar if standard error is a terminal."""
    if tell := progress_listener.get():
        tell(label, 0)
        for done, item in enumerate(items, 1):
            tell(label, min(done / max(total, 1), 1))
            yield item
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(items, label, total=total, console=Console(stderr=True), transient=True)
    else:
        yield from items
