"""What was measured in the terminal, and the days that were out of the ordinary."""

from wayworks.terminal.observations.counts import COUNT_COLUMNS, Counts, read_counts, read_process_counts
from wayworks.terminal.observations.occupancy import OCCUPANCY_COLUMNS, Occupancy, read_occupancy
from wayworks.terminal.observations.special_days import SPECIAL_DAY_COLUMNS, read_special_days

__all__ = [
    "COUNT_COLUMNS",
    "OCCUPANCY_COLUMNS",
    "SPECIAL_DAY_COLUMNS",
    "Counts",
    "Occupancy",
    "read_counts",
    "read_occupancy",
    "read_process_counts",
    "read_special_days",
]
