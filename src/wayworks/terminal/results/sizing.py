"""What `size` returns."""

from wayworks.common.report import Reported


class Sizing(Reported):
    pass
