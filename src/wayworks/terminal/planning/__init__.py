"""The cheapest servers for some queues, over many draws of their demand. Start reading at `search.py`."""

from wayworks.terminal.planning.fluid import fluid_excess, fluid_losses
from wayworks.terminal.planning.problem import STEP_MIN, Allowance, Losses, Problem
from wayworks.terminal.planning.search import search

__all__ = ["STEP_MIN", "Allowance", "Losses", "Problem", "fluid_excess", "fluid_losses", "search"]
