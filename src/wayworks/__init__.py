"""Wayworks: forecasts and decisions from the files that you already have."""

from wayworks.common.errors import InputError

__all__ = ["InputError", "__version__"]
__version__ = "0.4.0"
