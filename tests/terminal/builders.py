"""Small terminals, schedules and parties for tests."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import polars as pl

from wayworks.terminal import Behaviour, Terminal
from wayworks.terminal.demand import Draw, punctuality_s
from wayworks.terminal.demand.parties import NO_FLIGHT, PARTY
from wayworks.terminal.engine import Day, Model, assign_gates, build_model, prepare_day, prepare_traffic
from wayworks.terminal.schedule import read_schedule
from wayworks.terminal.workflow.shared.flights import expect_flights

DATE = dt.date(2027, 3, 9)
STEADY = {"level_spread": 0, "known_level_spread": 0, "flight_load_spread": 0, "show_up_shift_spread": 0}


def layout(checkpoint=None, **sections):
    """A hall, a checkpoint and a gate in a row, as the plain values of a terminal file."""
    return {
        "zones": [
            {"name": "Hall", "kind": "hall", "corner": [0, 0], "size": [40, 20]},
            {"name": "Security", "kind": "security", "corner": [40, 0], "size": [20, 20]},
            {"name": "Pier", "kind": "gates", "corner": [60, 0], "size": [100, 20]},
        ],
        "walkways": [{"between": ["Hall", "Security"]}, {"between": ["Security", "Pier"]}],
        "entrances": [{"name": "Door", "zone": "Hall", "position": [0, 10]}],
        "checkpoints": [{"name": "Main", "zone": "Security", "lanes": 4, **(checkpoint or {})}],
        "gates": [{"name": "1", "zone": "Pier", "position": [160, 10]}],
        **sections,
    }


def small_terminal(checkpoint=None, **sections):
    return Terminal.checked(layout(checkpoint, **sections), name="terminal.toml")


def flights(*times, date=DATE, **columns):
    """A schedule of one day's flights, with 100 passengers each unless the columns say otherwise."""
    loads = {} if "seats" in columns else {"passengers": 100}
    return pl.DataFrame({"date": str(date), "departure": times, **loads, **columns})


@dataclass
class Rig:
    """A day that is ready for the engine."""

    model: Model
    day: Day

    def draw(self, seed):
        delays_s = punctuality_s(np.zeros(0), self.model.terminal.arrivals.punctuality_min)
        return prepare_traffic(self.model, self.day, delays_s=delays_s).parties(Draw(seed))

    def clock_s(self, hours):
        """A time of day on the engine's clock."""
        first = self.day.flights["departure"][0]
        since_first = dt.datetime.combine(self.day.date, dt.time()) + dt.timedelta(hours=hours) - first
        return self.day.plan.flights["departs_s"][0] + int(since_first.total_seconds())

    def singles(self, enters_s, *, seed=0, **fields):
        """People who travel alone on the last flight, and skip every step that some may."""
        parties = np.zeros(len(enters_s), PARTY)
        parties["stream"] = np.random.default_rng(seed).integers(2**63, size=len(parties))
        usual = {"flight": self.day.flights.height - 1, "pace_s_m": 1, "size": 1, "inbound": NO_FLIGHT}
        steps = self.model.terminal.all_journeys[fields.get("journey", 0)].steps
        usual["steps"] = sum(1 << n for n, step in enumerate(steps) if not step.optional)
        for name, value in {"enters_s": enters_s, **usual, **fields}.items():
            parties[name] = value
        return parties


def rig(terminal, schedule, *, date=DATE, behaviour=None, interval_min=10):
    model = build_model(terminal, behaviour or Behaviour.built_in())
    expected = expect_flights(read_schedule(schedule, airport=terminal.airport), terminal, [date], None)
    departures, arrivals = (assign_gates(model, each) for each in (expected.departures, expected.arrivals))
    return Rig(model, prepare_day(model, departures, date, arrivals=arrivals, interval_min=interval_min))
