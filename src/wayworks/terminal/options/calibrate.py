"""The options of `calibrate`."""

from dataclasses import dataclass

from wayworks.common.declared import RunOptions


@dataclass(frozen=True, kw_only=True, eq=False)
class CalibrateOptions(RunOptions):
    """Those of `calibrate`."""
