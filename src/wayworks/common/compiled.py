"""Numba as the parts use it: `kernel` for what Python calls, `step` for what a kernel calls.

Neither may allocate an array. That lets Numba drop its reference counting (`_nrt=False`), which
otherwise costs an atomic operation per array each time that a step is handed a tuple of them.
"""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import config, event

from wayworks.common.console import warn
from wayworks.common.files import cache_folder, can_write_in

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one element of a structured array, whose fields Numba reads as attributes
Records = Any  # such an array

_PACKAGE = Path(__file__).parents[1]
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
_NUMBA: Any = config  # its settings are made at import, where no type checker sees them
_kernels: set[object] = set()


def step(function: Function) -> Function:
    """Compile a small function into the kernels that call it."""
    return cast(Function, njit(**_OPTIONS, **_INLINED)(function))


def kernel(function: Function) -> Function:
    """Compile a function on first use and keep it on disk. It releases the GIL.

    Numba's own cache misses edits to a step in another file, so the folder is named after the source.
    """
    part = Path(inspect.getfile(function)).relative_to(_PACKAGE).parts[0]
    chosen = _NUMBA.CACHE_DIR
    _NUMBA.CACHE_DIR = str(Path(chosen or cache_folder()) / f"{part}-{_fingerprint(part)}")
    try:
        compiled = njit(cache=can_write_in(Path(_NUMBA.CACHE_DIR)), nogil=True, **_OPTIONS)(function)
    finally:
        _NUMBA.CACHE_DIR = chosen
    _kernels.add(compiled)
    return cast(Function, compiled)


@cache
def _fingerprint(part: str) -> str:
    """A hash of all of a part's source, and of `common`. A kernel may read a constant from any of it."""
    paths = [path for folder in (part, "common") for path in sorted((_PACKAGE / folder).rglob("*.py"))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()[:16]


class _CompileNotice(event.Listener):
    """Explains the pause, once, when a kernel is not in the cache."""

    said = False

    def on_start(self, event: Any) -> None:
        if not self.said and event.data["dispatcher"] in _kernels:
            self.said = True
            warn("Compiling for this machine. This happens once, and takes some seconds.")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
