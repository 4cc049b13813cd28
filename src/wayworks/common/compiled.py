"""Numba as the parts use it: `kernel` for what Python calls, `step` for what a kernel calls.

Neither may allocate an array. That lets Numba drop its reference counting (`_nrt=False`), which
otherwise costs an atomic operation per array each time that a step is handed a tuple of them.
"""

from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

from wayworks.common.console import warn
from wayworks.common.kernel_cache import KernelCache
from wayworks.common.step_compiler import StepCompiler

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one element of a structured array, whose fields Numba reads as attributes
Records = Any  # such an array

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True, "pipeline_class": StepCompiler}
_kernels: set[object] = set()


def step(function: Function) -> Function:
    """Compile a small function into the kernels that call it."""
    return cast(Function, njit(**_OPTIONS, **_INLINED)(function))


def kernel(function: Function) -> Function:
    """Compile a function on first use and keep it on disk. It releases the GIL."""
    compiled: Any = njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    _kernels.add(compiled)
    return cast(Function, compiled)


def working_clock_s() -> float:
    """A clock for time limits. It stands still while Numba compiles a kernel, or loads one from disk."""
    return (_pauses.since or perf_counter()) - _pauses.total_s


class _Pauses(event.Listener):
    """Adds up the time for which any thread holds Numba's compiler lock, or waits for it."""

    depth, since, total_s = 0, 0.0, 0.0

    def on_start(self, event: Any) -> None:
        self.depth += 1
        self.since = self.since or perf_counter()

    def on_end(self, event: Any) -> None:
        self.depth -= 1
        if not self.depth:
            self.total_s, self.since = self.total_s + perf_counter() - self.since, 0.0


class _CompileNotice(event.Listener):
    """Explains the pause, once, when a kernel is not in the cache."""

    said = False

    def on_start(self, event: Any) -> None:
        if not self.said and event.data["dispatcher"] in _kernels:
            self.said = True
            warn("Compiling for this machine. This happens once, and takes some seconds.")

    def on_end(self, event: Any) -> None:
        pass


_pauses = _Pauses()
event.register("numba:compiler_lock", _pauses)
event.register("numba:compile", _CompileNotice())
