"""The options of `size`."""

from dataclasses import dataclass

from wayworks.terminal.options.inputs import InputOptions


@dataclass(frozen=True, kw_only=True, eq=False)
class SizeOptions(InputOptions):
    """Those of `size`."""
