"""How far an experiment's hidden terminal is from the one that the learners are given."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from wayworks.terminal.engine import Model
from wayworks.terminal.layout.kinds import AMENITIES


@dataclass(frozen=True)
class Truth:
    """Spreads are standard deviations of logarithms. By default only the choice of activity is hidden."""

    description: str
    stay_spread: float = 0  # of each kind of amenity's mean stay, and half of it for each place
    walk_weight: float = 1  # what a detour counts for in choosing a place
    size_appeal_s: float = 0  # a place that is e times as large is worth this walk
    popularity_s: float = 0  # the spread of each place's own appeal
    load_spread: float = 0  # of each flight's passengers
    level_spread: float = 0  # of each morning's
    shift_spread: float = 0  # of how early everyone for one hour's flights comes

    def terminal(self, model: Model, random: np.random.Generator) -> Model:
        """The model, with other stays and another rule for choosing places."""
        stations, shortlists = model.stations.copy(), model.site.shortlists.copy()
        for kind in AMENITIES:
            own = model.numbers(kind)
            sizes = np.log([model.places[each].opening.max() for each in own])
            stays, popularity = random.normal(size=(2, len(own)))
            stations["service_s"][own] *= np.exp(self.stay_spread * (random.normal() + stays / 2))
            stations["appeal_s"][own] += (
                self.size_appeal_s * (sizes - sizes.mean()) + self.popularity_s * popularity
            )
        shortlists["detour_m"] = shortlists["detour_m"] * self.walk_weight
        habits = model.terminal.passengers.model_copy(update={"show_up_shift_spread": self.shift_spread})
        return replace(
            model,
            terminal=model.terminal.model_copy(update={"passengers": habits}),
            stations=stations,
            site=model.site._replace(shortlists=shortlists),
        )

    def flown(self, flights: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
        """With the passengers who really come."""
        scores = self.level_spread * random.normal() + self.load_spread * random.normal(size=flights.height)
        factors = np.exp(scores - (self.level_spread**2 + self.load_spread**2) / 2)
        return flights.with_columns(pl.col("originating", "connecting") * factors)


TRUTHS = {
    "easy": Truth("It shares the learners' stays, their rule for choosing places, and their demand."),
    "hard": Truth(
        "Its stays differ from the learners' by about 35%. Its passengers choose places more by size and "
        "popularity than by the walk. Each flight's load is about 12% off, each morning's 5%, "
        "and each hour's flights come about 10% early or late.",
        stay_spread=0.3,
        walk_weight=0.3,
        size_appeal_s=25,
        popularity_s=15,
        load_spread=0.12,
        level_spread=0.05,
        shift_spread=0.1,
    ),
}
