"""What `learn` took for granted, in sentences."""

from wayworks.common.errors import listed
from wayworks.terminal.learning.sensors import Sensors
from wayworks.terminal.observations import Occupancy
from wayworks.terminal.workflow.learn.observed_days import MOST_DAYS, Observations
from wayworks.terminal.workflow.shared.inputs import Inputs

SCORING_RUNS = 10


def describe(
    inputs: Inputs, occupancy: Occupancy, observed: Observations, sensors: Sensors | None
) -> dict[str, list[str]]:
    """By topic."""
    return {
        "Inputs": [
            occupancy.note,
            f"Days with both flights and occupancy: {len(observed.days)}. "
            f"At most the last {MOST_DAYS} are used.",
            _describe_level(inputs, occupancy, observed),
            _describe_delays(observed.taxi_min),
        ],
        "Scores": [
            "APFD is the share of observed zones and intervals in which the forecast is within 20%, "
            f"or five {'devices' if sensors else 'people'}.",
            f"Forecasts are means of {SCORING_RUNS} runs, "
            f"in intervals of {observed.days[0].day.interval_s // 60} minutes.",
            '"Yesterday" repeats the latest earlier observation at each time of day.',
            _describe_sensors(sensors),
        ],
    }


def _describe_sensors(sensors: Sensors | None) -> str:
    if sensors is None:
        return "Everyone observed is taken to be a departing passenger."
    blur = f", blurred over {sensors.blur_min} minutes" if sensors.blur_min else ""
    return (
        f"Each zone's sensors count a share of its departing passengers{blur}, and a background of staff, "
        "arrivals and fixed devices. Both change with the time of day, and are fitted to the training days."
    )


def _describe_level(inputs: Inputs, occupancy: Occupancy, observed: Observations) -> str:
    levels = [each.draw.guessed_level for each in observed.days]
    if all(each.traffic.is_known for each in observed.days):
        return f"The number of passengers comes from the {'counts' if inputs.any_counts else 'schedule'}."
    if set(levels) == {1}:
        taker = "the sensors' shares" if occupancy.in_devices else "behaviour"
        return f"Passengers are guessed from seats, and any error is learned as {taker}. Add --counts."
    scales = listed(f"{each:.2f}" for each in levels)
    return f"Passengers guessed from seats are scaled to each day's occupancy, by {scales}."


def _describe_delays(taxi_min: int | None) -> str:
    if taxi_min is None:
        return (
            "Flights leave on time, as the schedule has no later actual times. Delays fill piers, so add any."
        )
    less = f", less {taxi_min} minutes from the gate to take-off, which fits best" if taxi_min else ""
    return f"Flights leave at their actual or else their estimated times, on the scored day too{less}."
