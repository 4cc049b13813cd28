"""Fitting a process to measured waits. `fitting.py` is the place to start reading."""
