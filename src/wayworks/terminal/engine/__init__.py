"""The agent-based engine. `loop.py` is the place to start reading."""

from wayworks.terminal.engine.day import Day, Staffing, prepare_day
from wayworks.terminal.engine.gates import assign_gates
from wayworks.terminal.engine.model import Model, build_model
from wayworks.terminal.engine.past import Past, Throughput
from wayworks.terminal.engine.run import Outcome, simulate, simulate_with_log
from wayworks.terminal.engine.traffic import Traffic, prepare_traffic

__all__ = [
    "Day",
    "Model",
    "Outcome",
    "Past",
    "Staffing",
    "Throughput",
    "Traffic",
    "assign_gates",
    "build_model",
    "prepare_day",
    "prepare_traffic",
    "simulate",
    "simulate_with_log",
]
