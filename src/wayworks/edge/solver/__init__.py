"""The solver: prices give a lower bound, a local search a decision, and a search of the gap a proof."""

from wayworks.edge.solver.stages import Solution, allocate, solve, solve_exhaustively, solve_greedily
from wayworks.edge.solver.timer import Timer

__all__ = ["Solution", "Timer", "allocate", "solve", "solve_exhaustively", "solve_greedily"]
