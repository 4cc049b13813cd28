"""Flying a mission: one run for each sequence of links."""

from wayworks.fleet.flight.runs import Flight, fly

__all__ = ["Flight", "fly"]
