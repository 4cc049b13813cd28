"""Compiled kernels on disk.

Numba's own cache misses an edit to a step in another file, fails on a damaged file, can mix up two signatures
that are saved at once, and loads the whole compiler before it reads anything.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import config, serialize, sigutils, types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from wayworks import __version__
from wayworks.common.cache import cache_folder, keep, recall


class KernelCache(NullCache):
    """A file for each signature, which starts with a hash of all that was compiled into it."""

    def __init__(self, function: Any) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        stored, source = recall(self._path(sig, target_context.codegen())), self._source_hash()
        if not stored.startswith(source):
            return None
        return CompileResult._rebuild(target_context, *pickle.loads(stored.removeprefix(source)))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # addresses in this process
            keep(self._path(sig, cres.codegen), self._source_hash() + serialize.dumps(cres._reduce()))

    def _path(self, sig: Any, codegen: Any) -> Path:
        """Two installations, or two machines that share a home folder, each have their own."""
        arguments = _described_types(sigutils.normalize_signature(sig)[0])
        key = repr((self._function.__code__.co_filename, sys.version, codegen.magic_tuple(), arguments))
        folder = Path(getattr(config, "CACHE_DIR", "") or cache_folder()) / "kernels"
        return folder / f"{self._function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.nbc"

    def _source_hash(self) -> bytes:
        versions = f"{__version__} {numba.__version__}".encode()
        return hashlib.sha256(b"\0".join([versions, *_ingredients(self._function, set())])).digest()


def _described_types(kinds: Any) -> list[object]:
    """With the order of a named tuple's fields, which its type's name leaves out."""
    return [
        (getattr(kind, "fields", None), _described_types(kind))
        if isinstance(kind, types.BaseTuple)
        else str(kind)
        for kind in kinds
    ]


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
