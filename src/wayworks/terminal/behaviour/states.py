"""What a passenger knows when choosing: the axes of a policy table."""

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

PROFILES = STATE_SHAPE[0] * STATE_SHAPE[1]  # the stage and the minutes to departure on entering
ATE, SHOPPED, RELIEVED = 1, 2, 4  # the bits of a memory. A meal or a rest clears the last.
MEMORIES = 8
FIELDS = 9  # the mean action of a group, as in `field_number`


@step
def profile_number(stage: int, left_s: int) -> int:
    """The first two axes of a state."""
    period = 0
    for edge in MINUTES_LEFT_EDGES:
        period += left_s >= 60 * edge
    return stage * STATE_SHAPE[1] + period


@step
def state_number(
    stage: int, left_s: int, nearest: int, process_s: float, food_s: float, toilet_s: float
) -> int:
    """A situation, in the order of `STATE_SHAPE`."""
    busy = 4 * (process_s > BUSY_PROCESS_S) + 2 * (food_s > BUSY_AMENITY_S) + (toilet_s > BUSY_AMENITY_S)
    return (profile_number(stage, left_s) * STATE_SHAPE[2] + nearest) * 8 + busy


@step
def field_number(processing: float, resting: float) -> int:
    """From the shares of a group's present members who are at check-in or security, and who are resting."""
    return 3 * ((processing > 0.1) + (processing > 0.25)) + (resting > 0.25) + (resting > 0.45)
