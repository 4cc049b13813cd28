"""What `calibrate` returns."""

from wayworks.common.report import Reported


class Calibration(Reported):
    pass
