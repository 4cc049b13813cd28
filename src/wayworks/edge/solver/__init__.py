"""The solver: prices give a lower bound, a local search a decision, and a search of the gap a proof."""

from wayworks.edge.solver.stages import Solution, allocate, solve, solve_exhaustively

__all__ = ["Solution", "allocate", "solve", "solve_exhaustively"]
