"""A part's API loads on first use, so that the command line starts without it."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any


def lazy_api(part: str, names: Sequence[str], **elsewhere: str) -> Callable[[str], Any]:
    """A module's `__getattr__`, which takes these names from the part's `api`, or the module given."""

    def load(name: str) -> Any:
        if name in names:
            return getattr(import_module(f"{part}.{elsewhere.get(name, 'api')}"), name)
        raise AttributeError(f"module {part!r} has no attribute {name!r}")

    return load
