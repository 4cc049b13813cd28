"""The steps of `calibrate`, in order."""

from wayworks.terminal.options import CalibrateOptions
from wayworks.terminal.results import Calibration


def run_calibration(options: CalibrateOptions) -> Calibration:
    raise NotImplementedError
