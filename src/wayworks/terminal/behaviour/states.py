"""What a passenger knows when choosing: 768 states, the rows of a policy table."""

from math import prod

from wayworks.common.compiled import step

TO_CHECK_IN, TO_SECURITY, AIRSIDE = range(3)  # stages; the first two equal the action that ends them
MINUTES_LEFT_EDGES = (45, 55, 65, 80, 95, 115, 140)
BUSY_PROCESS_S = 300  # expected waits, so that the thresholds scale with a facility's size
BUSY_AMENITY_S = 60

# Stage, minutes to departure, nearest kind of amenity, and whether the next process,
# the nearest restaurant and the nearest toilet are busy.
STATE_SHAPE = (3, len(MINUTES_LEFT_EDGES) + 1, 4, 2, 2, 2)
STATES = prod(STATE_SHAPE)
ACTIONS = 6


@step
def state_number(
    stage: int, left_s: int, nearest: int, process_s: float, food_s: float, toilet_s: float
) -> int:
    """The row for a situation, in the order of `STATE_SHAPE`."""
    period = 0
    for edge in MINUTES_LEFT_EDGES:
        period += left_s >= 60 * edge
    busy = 4 * (process_s > BUSY_PROCESS_S) + 2 * (food_s > BUSY_AMENITY_S) + (toilet_s > BUSY_AMENITY_S)
    return ((stage * STATE_SHAPE[1] + period) * STATE_SHAPE[2] + nearest) * 8 + busy
