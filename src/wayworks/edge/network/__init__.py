"""Nodes, devices and tasks: from tables, or drawn as a scenario says."""
