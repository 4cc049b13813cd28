"""From a command's options to its result. Each command has a folder, which starts at `run.py`."""
