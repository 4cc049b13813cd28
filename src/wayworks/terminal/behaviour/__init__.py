"""What passengers choose to do next, as a table of probabilities."""

from wayworks.terminal.behaviour.policy import Behaviour

__all__ = ["Behaviour"]
