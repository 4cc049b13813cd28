"""The steps of `calibrate`."""
