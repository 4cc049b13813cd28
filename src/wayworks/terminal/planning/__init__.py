"""The cheapest lanes or desks for a queue, over many draws of its demand."""

from wayworks.terminal.planning.search import Frontier, Problem, search

__all__ = ["Frontier", "Problem", "search"]
