"""The controllers, behind one interface."""

from wayworks.fleet.control.controllers import Controller, Tuner, controller_for, relay_policy

__all__ = ["Controller", "Tuner", "controller_for", "relay_policy"]
