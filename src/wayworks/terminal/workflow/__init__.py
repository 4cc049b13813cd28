"""Each command from start to end, in a folder that starts at `run.py`."""
