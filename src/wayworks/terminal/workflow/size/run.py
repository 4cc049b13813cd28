"""The steps of `size`, in order."""

from wayworks.terminal.options import SizeOptions
from wayworks.terminal.results import Sizing


def run_sizing(options: SizeOptions) -> Sizing:
    raise NotImplementedError
