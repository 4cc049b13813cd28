"""Numba's cache on disk, made to notice an edit to anything that a kernel uses, and to mend itself."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.core import config
from numba.core.caching import FunctionCache, NullCache

from wayworks.common.cache import cache_folder, can_write_in

_NUMBA: Any = config  # its settings are made at import, where no type checker sees them


class _KernelCache(FunctionCache):
    """Numba's own key has only the kernel's bytecode, and so misses a step or a constant in another file."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        source = b"\0".join(_ingredients(self._py_func, set()))
        return *super()._index_key(sig, codegen), hashlib.sha256(source).hexdigest()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first load all of its compiler, which a kernel that never allocates can do without."""
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk only costs the next run its compiling
            super().save_overload(sig, data)


def cache_for(function: Callable[..., Any]) -> Any:
    """In the user's cache folder, unless NUMBA_CACHE_DIR names another. None if it cannot be written."""
    chosen = _NUMBA.CACHE_DIR
    _NUMBA.CACHE_DIR = str(Path(chosen or cache_folder()) / "kernels")
    try:
        return _KernelCache(function) if can_write_in(Path(_NUMBA.CACHE_DIR)) else NullCache()
    finally:
        _NUMBA.CACHE_DIR = chosen


def _ingredients(function: Any, seen: set[object]) -> Iterator[bytes]:
    """A function's code, and that of the steps and the constants that Numba compiles into it."""
    seen.add(function)
    codes = list(_nested(function.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    for code in codes:
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        yield code.co_code + repr((constants, code.co_names)).encode()
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    for value in (*(function.__defaults__ or ()), *cells, *_look_up(names, function.__globals__)):
        step = getattr(value, "py_func", None)
        if step is None:
            yield _described(value)
        elif step not in seen:
            yield from _ingredients(step, seen)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _look_up(names: list[str], namespace: dict[str, Any]) -> Iterator[object]:
    """A name may also be an attribute of one of our modules, as in `records.WALKING`."""
    for value in (namespace[name] for name in names if name in namespace):
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.startswith("wayworks."):
            yield from _look_up(names, vars(value))


def _described(value: object) -> bytes:
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if callable(value):  # a library's function, or a named tuple
        return repr((getattr(value, "__name__", None), getattr(value, "_fields", None))).encode()
    return repr(value).encode()
