"""Fitting a process to measured waits."""
