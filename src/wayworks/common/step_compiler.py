"""Compiling a step only as far as the kernels that call it need.

Numba would optimise each step whole and make machine code of it, and then do both again in every caller. That
is a third of a first run, and a step's own machine code is never run.
"""

from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class StepCompiler(Compiler):
    """Numba's usual passes, into a library that is only ever linked into another."""

    def __init__(self, typing_context: Any, target_context: Any, library: Any, *others: Any) -> None:
        library = _LinkedLibrary(target_context.codegen(), "step")
        super().__init__(typing_context, target_context, library, *others)


class _LinkedLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """The kernel's own pass covers all that is inlined into it."""

    def _finalize_final_module(self) -> None:
        """Numba writes to a function's environment, so that variable alone goes to the engine."""
        self._finalize_dynamic_globals()
        variables = (str(each) for each in self._final_module.global_variables if "NumbaEnv" in each.name)
        self._environment = binding.parse_assembly("\n".join(variables))
        codegen: Any = self._codegen
        codegen._add_module(self._environment)
        codegen._engine.finalize_object()
        self._finalized = True
